"""What follows from a decision without anyone waiting: the output, the counts and the history."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any

from lingpy_em.api.project import Project
from lingpy_em.api.reporting import history_if_possible
from lingpy_em.editor.desk import Desk
from lingpy_em.editor.folder import HISTORY, ChangedOutside
from lingpy_em.editor.shown import Counts
from lingpy_em.editor.shown_history import Reconstructed
from lingpy_em.support.errors import InputError
from lingpy_em.support.memory import no_cycle_search

#: In seconds. All this work slows the linguist's next key, so it waits for a pause: a short one
#: for what a page is waiting for, a longer one for saving, and the longest for all else.
_SHORT, _BEFORE_SAVING, _LONG = 1, 6, 20
#: The output is saved within this time in any case, and a failed save is tried again after it.
_LONGEST_UNSAVED = 30


class _Outdated(Exception):
    """A later decision has made this work useless."""


def logged_failure() -> str:
    """Print the exception that is being handled, and give what the page is to say of it."""
    logging.getLogger("lingpy_em").exception("The editor has failed")
    return "the editor has failed; the terminal has the details"


class Background:
    """Each of its versions is that of the desk for which the work was last done, or else -1."""

    def __init__(self, desk: Desk, notices: list[str]) -> None:
        """:param notices: Those of the page, to which it may add."""
        self._desk, self._notices, self._is_stopping = desk, notices, False
        self.saved, self.counted, self.reconstructed = -1, 0, -1
        #: Each thread takes one of these together with its frozen project.
        self._rows, self._step = desk.shown.rows, 0
        #: Why the output cannot be saved; and whether another program has changed it.
        self.unsaved, self.is_changed_outside = "", False
        #: The project as it was at `reconstructed`, which has its history already.
        self.with_history: Project | None = None
        self._tried_at = self._looked_at = -float("inf")
        #: When a page last showed the counts, or the history.
        self._wanted_at = dict.fromkeys(("counts", "history"), -float("inf"))
        self._threads = [Thread(target=self._run, args=[x], daemon=True) for x in (True, False)]
        for thread in self._threads:
            thread.start()

    def state(self) -> dict[str, Any]:
        desk = self._desk
        if time.monotonic() > self._looked_at + _SHORT:
            self._looked_at = time.monotonic()
            with suppress(InputError):  # the next save tells of it
                self.is_changed_outside = desk.folder.is_changed_outside()
            if not desk.folder.output.exists():
                self.saved = -1
        return {
            "isSaved": self.saved == desk.version,
            "unsaved": self.unsaved,
            "changedOutside": self.is_changed_outside,
            "counted": self.counted,
            "reconstructed": self.reconstructed,
            "isCounted": self.counted >= desk.sets_version,
            "isReconstructed": self.reconstructed == desk.version,
        }

    def want(self, what: str) -> None:
        if what in self._wanted_at:
            self._wanted_at[what] = time.monotonic()
            self._desk.lock.notify_all()

    def save_soon(self) -> None:
        with self._desk.lock:
            self.saved, self._tried_at, self._looked_at = -1, -float("inf"), -float("inf")
            self._desk.lock.notify_all()

    def stop(self, save: bool = True) -> None:
        with self._desk.lock:
            self._is_stopping = True
            self._desk.lock.notify_all()
        self._threads[0].join()
        if save:
            self._step = self._desk.journal.last_on_words
            self._save(self._desk.project.frozen(), self._desk.version)

    def _run(self, saves: bool) -> None:
        """One thread only saves, so that a long history never holds that up."""
        desk = self._desk
        while True:
            with desk.lock:
                while not ((job := self._due(saves)) or self._is_stopping):
                    desk.lock.wait(_SHORT / 4)
                if self._is_stopping or not job:
                    return
                project, version = desk.project.frozen(), desk.version
                if saves:
                    self._step = desk.journal.last_on_words
                else:
                    self._rows = desk.shown.rows.frozen()
            try:
                job(project, version)
            except _Outdated:
                continue
            except Exception:  # the page would else wait for ever, and never learn why
                self.unsaved = logged_failure()
                with desk.lock:
                    desk.lock.wait_for(lambda: self._is_stopping, _LONGEST_UNSAVED)

    def _due(self, saves: bool) -> Callable[[Project, int], None] | None:
        desk, now = self._desk, time.monotonic()
        pause = now - desk.changed_at
        if saves:
            is_late = now > self._tried_at + _LONGEST_UNSAVED
            is_due = is_late or (pause > _BEFORE_SAVING and not self.unsaved)
            return self._save if is_due and self.saved != desk.version else None
        wanted = {what for what, at in self._wanted_at.items() if now < at + 2 * _SHORT}
        if self.counted < desk.sets_version:
            return self._count if pause > (_SHORT if wanted else _LONG) else None
        is_due = "history" in wanted or pause > _LONG
        return self._reconstruct if is_due and self.reconstructed != desk.version else None

    def _save(self, project: Project, version: int) -> None:
        self._tried_at, folder = time.monotonic(), self._desk.folder
        try:
            if self.saved < self._desk.sets_version or not folder.output.exists():
                folder.save(project, self._step)
            if copy := folder.save_history(project):
                self._notices.append(
                    f"Another program had changed {HISTORY}. That version is kept as {copy}. "
                    "To use it, add it under “Decisions”."
                )
        except ChangedOutside as error:
            self.unsaved, self.is_changed_outside = str(error), True
        except InputError as error:
            self.unsaved = str(error)
        else:
            self.unsaved, self.saved = "", version

    def _count(self, project: Project, version: int) -> None:
        desk = self._desk
        project.watched(lambda *_: self._check(desk.sets_version > version))
        counts = Counts.of(project, self._rows)
        with desk.lock:
            self._check(desk.sets_version > version)
            desk.shown.counts, self.counted = counts, version

    def _reconstruct(self, project: Project, version: int) -> None:
        desk = self._desk
        project.grouping = desk.shown.counts.grouping
        project.watched(lambda *_: self._check(desk.version > version))
        with no_cycle_search():
            history = Reconstructed(history_if_possible(project, project.ancestry), self._rows)
        with desk.lock:
            self._check(desk.version > version)
            project.watched(None)
            desk.shown.history, self.with_history, self.reconstructed = history, project, version

    def _check(self, is_outdated: bool) -> None:
        with self._desk.lock:  # so the work also waits while a decision is being made
            if self._is_stopping or is_outdated:
                raise _Outdated
