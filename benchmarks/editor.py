"""How long a linguist waits in the editor, with the real command and a real browser.

python -m benchmarks.editor [LIST...]
"""

import shutil
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from testbed import data
from testbed.browser import ready
from testbed.editor import Editor, settled
from testbed.tools import show

ANSWERS, PROTOFORMS = 40, 5
#: The seconds of thought before each key. The longer ones let the background start its work.
PAUSES = 0.5, 2, 3, 5, 8
#: From a key until the browser has drawn the next view, in milliseconds.
_TIMED = """async (key) => {
  const start = performance.now();
  const shown = new Promise((done) => main.addEventListener("shown", done, { once: true }));
  dispatchEvent(new KeyboardEvent("keydown", { key }));
  await shown;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def _answers(page: Page) -> list[float]:
    waits = []
    for key, pause in islice(zip(cycle("yn"), cycle(PAUSES)), ANSWERS):
        page.wait_for_timeout(1000 * pause)
        waits.append(ready(page).evaluate(_TIMED, key))
    return waits


def _protoforms(page: Page) -> list[float]:
    """The linguist accepts our guess for the most instructive set, and waits for the new laws."""
    waits = []
    for _ in range(PROTOFORMS):
        box = settled(page).get_by_label("Proto-form", exact=True).first
        box.fill((box.get_attribute("placeholder") or "").lstrip("?*"))
        start = time.perf_counter()
        box.press("Enter")
        page.wait_for_function("() => !isDeciding && !server.progress.isReconstructed")
        page.wait_for_function(
            "() => server.progress.isReconstructed && !server.isViewOld", polling=100, timeout=0
        )
        waits.append(time.perf_counter() - start)
    return waits


def _row(browser: Browser, source: Path) -> list:
    with TemporaryDirectory() as folder, browser.new_page() as page:
        start, words = time.perf_counter(), (source, "--sets", "anew", "--output", "work")
        with Editor(Path(folder), *words) as editor:
            editor.open(page, "questions")
            opening, answers = time.perf_counter() - start, _answers(page)
            is_small = page.evaluate("core.languages.length") < 100
            laws = median(_protoforms(editor.open(page, "protoforms"))) if is_small else None
        start = time.perf_counter()
        with Editor(Path(folder), "work") as editor:
            editor.open(page)
            again = time.perf_counter() - start
    return [source.stem, opening, again, *np.percentile(answers, [50, 90, 100]), laws]


def main() -> None:
    usual = data.folder("suite") / "indoeuropean.tsv", data.folder("large") / "bowernpny.tsv"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rows = [_row(browser, Path(x).resolve()) for x in sys.argv[1:] or usual]
    header = ["list", "first start, s", "later start, s", "key: median, ms", "9 of 10", "slowest"]
    show("The editor", [*header, "fresh laws, s"], rows, 1)


if __name__ == "__main__":
    main()
