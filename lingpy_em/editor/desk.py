"""An open work. A step reaches the journal before anyone is told that it is made."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property
from threading import Condition
from typing import Any

from lingpy_em.data.decision import OF_HISTORY
from lingpy_em.detect.fitted import Fitted
from lingpy_em.detect.questions import Questions, SetQuestion
from lingpy_em.editor.folder import WorkFolder
from lingpy_em.editor.journal import Step
from lingpy_em.editor.projects import project_on
from lingpy_em.editor.shown import Shown
from lingpy_em.editor.unwritten import restore
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import Watcher


class Desk:
    """Hold `lock` to use it. The lock is notified of each change."""

    def __init__(self, folder: WorkFolder, watch: Watcher, fit: Fitted | None = None) -> None:
        self.folder, self.journal, self.lock = folder, folder.journal, Condition()
        self.project = project = project_on(folder.read_start(), folder.options)
        project.watched(watch)
        project.earlier_fit = fit
        #: What the linguist had said before the start, and does not fit it.
        self.misfits = restore(project, self.journal.fact("carried"))
        sheet, steps = (
            project.open_sheet,
            self.journal.steps[self.journal.fixed : self.journal.done],
        )
        for n, step in enumerate(steps):
            watch("Making your decisions again", n / len(steps))
            try:
                project.apply_all(step)
            except InputError as error:
                raise InputError(
                    f"{folder.path}: cannot repeat the decision {step[0]}: {error}; "
                    f"to go on from the saved sets, open a copy of {folder.output}"
                ) from None
        watch("Preparing the page", 0)
        project.watched(None)
        self.questions, self.shown = Questions(project.fitted, sheet), Shown(project)
        if self.journal.fact("first_doubt") is None:
            self.journal.remember(first_doubt=self.questions.doubt)
        folder.keep_options()
        self._first_doubt = self.journal.fact("first_doubt")
        self._skipped = set(map(tuple, self.journal.fact("skipped")))
        #: For each change since the opening, the rows of the page that it has touched.
        self._changes: list[set[int]] = []
        #: The version at which the words or their sets last changed; and when anything last did.
        self.sets_version, self.changed_at = 0, time.monotonic()
        #: The page cannot follow where a word loses rows or gets them back, so it starts anew.
        self.must_reopen = False

    @property
    def version(self) -> int:
        return len(self._changes)

    def decide(self, step: Step) -> None:
        self._make(step, lambda: self.journal.add(step))

    def redo(self) -> None:
        if self.journal.done == len(self.journal.steps):
            raise InputError("there is no decision to make again")
        done = self.journal.done
        self._make(self.journal.steps[done], lambda: self.journal.go_to(done + 1))

    def _make(self, step: Step, record: Callable[[], None]) -> None:
        """A step that the journal cannot record is taken back."""
        rows = self.project.apply_all(step)
        try:
            record()
        except InputError:
            self.project.undo_last(len(step))
            raise
        self._follow(step, rows)

    def undo(self) -> None:
        if self.journal.done == self.journal.fixed:
            raise InputError("there is no decision to take back")
        self.journal.go_to(self.journal.done - 1)
        step = self.journal.steps[self.journal.done]
        self._follow(step, self.project.undo_last(len(step)))

    def _follow(self, step: Step, rows: set[int]) -> None:
        if any(x.kind == "whole" for x in step):
            self.must_reopen = True
            return
        words = self.project.analysis.words
        concepts = {words[row].concept for row in rows if row < len(words)}
        self.questions.follow(concepts | {x.concept for x in step})
        self._changes.append(self.shown.follow(rows))
        if rows or any(x.kind not in OF_HISTORY for x in step):
            self.sets_version = self.version
        vars(self).pop("_question", None)
        self.changed_at = time.monotonic()
        self.lock.notify_all()

    def changed_since(self, version: int) -> set[int]:
        return set[int]().union(*self._changes[version:])

    def next_question(self) -> SetQuestion | None:
        return next((x for x in self.questions.ranked() if _key(x) not in self._skipped), None)

    @cached_property
    def _question(self) -> dict[str, Any] | None:
        """The page asks for it again and again."""
        return (question := self.next_question()) and self.shown.question(question)

    def skip(self, again: bool = False) -> None:
        """Pass over the next question. :param again: Whether to ask all that were passed over."""
        question = None if again else self.next_question()
        skipped = {*self._skipped, _key(question)} if question else set()
        self.journal.remember(skipped=sorted(skipped))
        self._skipped = skipped
        vars(self).pop("_question", None)

    def state(self) -> dict[str, Any]:
        journal = self.journal
        return {
            "version": self.version,
            "steps": journal.done,
            "undo": _cells(journal.steps[journal.fixed : journal.done][-1:]),
            "redo": _cells(journal.steps[journal.done :][:1]),
            "question": self._question,
            "doubt": round(self.questions.doubt),
            "firstDoubt": round(self._first_doubt),
            "skipped": len(self._skipped),
        }


def _key(question: SetQuestion) -> tuple[int, ...]:
    one, other = sorted(group[0] for group in question.groups)
    return *one, *other


def _cells(steps: Sequence[Step]) -> list[tuple]:
    return [decision.cells for step in steps for decision in step]
