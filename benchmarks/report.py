"""The report's size, and how long a reader waits for it in a browser.

python -m benchmarks.report [--large]
"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.commands import whole_command
from benchmarks.simulation import write_family
from testbed import data
from testbed.browser import ready
from testbed.tools import show

RUNS = 3
#: From an action until the browser has drawn its result, in milliseconds.
_TIMED = """async (action) => {
  const main = document.querySelector("main"), start = performance.now();
  const shown = new Promise((done) => main.addEventListener("shown", done, { once: true }));
  if (action.typed) {
    const box = document.getElementById("search");
    box.value = action.typed;
    box.dispatchEvent(new Event("input"));
  } else location.hash = action.href;
  await shown;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
#: Each action follows the first link that fits, in the view that the one before has left.
ACTIONS = {
    "to check": "nav a[href='#check']",
    "the most doubtful word": "tbody a",
    "another word": ".words tr:not(.chosen) a",
    "all concepts": "nav a[href='#concepts']",
    "a concept": ".index a",
    "a language": "nav a[href='#language']",
    "a sound law": "a[href*='law=']",
    "its nearest relative": "tbody a[href^='#pair']",
    "their commonest correspondence": "tbody a",
    "patterns": "nav a[href='#patterns']",
    "the largest pattern": "tbody a",
    "tree": "nav a[href='#tree']",
    "a clade": ".tree a:has(.count)",
    "overview": "nav a[href='#overview']",
}
SEARCHES = "a", "hand", "man wa"


def _actions(page: Page) -> dict[str, float]:
    found = {}
    for name, selector in ACTIONS.items():
        if (links := page.locator(selector)).count():
            found[name] = page.evaluate(_TIMED, {"href": links.first.get_attribute("href")})
    return found | {f"search ‘{x}’": page.evaluate(_TIMED, {"typed": x}) for x in SEARCHES}


def in_browser(browser: Browser, report: Path) -> tuple[float, dict[str, float]]:
    """Medians, each run in a new tab: the seconds until the overview is drawn, and each action."""
    opening, runs = [], []
    for _ in range(RUNS):
        page, start = browser.new_page(), time.perf_counter()
        page.goto(report.as_uri())
        ready(page).evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        opening.append(time.perf_counter() - start)
        page.wait_for_timeout(1000)  # a reader looks at the overview first
        runs.append(_actions(page))
        page.close()
    return median(opening), {name: median(run[name] for run in runs) for name in runs[0]}


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        lists = {
            "Indo-European": data.folder("suite") / "indoeuropean.tsv",
            "190 languages": data.folder("large") / "bowernpny.tsv",
        }
        if "--large" in sys.argv:
            write_family(lists.setdefault("1,000 languages", Path(folder, "large.tsv")), 1000)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rows, actions = [], {}
        for name, source in lists.items():
            made = whole_command(source, report := Path(folder, "report.html"), words=["report"])
            opening, actions[name] = in_browser(browser, report)
            rows.append(
                [name, *made, report.stat().st_size / 1e6, opening, max(actions[name].values())]
            )
    header = ["list", "seconds to make", "GB", "MB", "seconds to open", "slowest action, ms"]
    show("The report", header, rows, 2)
    names = actions["Indo-European"]
    show(
        "Milliseconds",
        ["action", *actions],
        ([x, *(own.get(x) for own in actions.values())] for x in names),
        0,
    )


if __name__ == "__main__":
    main()
