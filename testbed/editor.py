"""Running the editor as a user does, and driving its page."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from playwright.sync_api import Page

from testbed.browser import ready

#: In milliseconds. A first detection may have to compile.
PATIENCE = 240_000
_PROGRAM = sys.executable, "-m", "lingpy_em", "edit"
_DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


class Editor:
    """The command, in a process of its own."""

    def __init__(self, folder: Path, *words: object, program: Sequence[str] = _PROGRAM) -> None:
        command = [*program, "--no-browser", *map(str, words)]
        self.process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        )
        assert self.process.stdout and self.process.stderr
        if not (first := self.process.stdout.readline()):
            raise RuntimeError(self.process.communicate()[1])
        self.address = first.split()[-1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def open(self, page: Page, view: str = "") -> Page:
        page.goto(f"{self.address}#{view}")
        return opened(page)


def drop(page: Page, name: str, text: str) -> None:
    page.get_by_text("Drop a wordlist").wait_for()
    page.evaluate(_DROP, [name, text])


def opened(page: Page) -> Page:
    """Wait until the work is open, and its view is shown."""
    page.wait_for_selector("main[data-stage=ready][aria-busy=false]", timeout=PATIENCE)
    return ready(page)


def settled(page: Page) -> Page:
    """In a view of the history, wait until that follows from all decisions."""
    page.wait_for_function(
        "() => server.progress.isReconstructed && !server.isViewOld && !isDeciding",
        timeout=PATIENCE,
    )
    return ready(page)
