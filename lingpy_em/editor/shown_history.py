"""The parts of the page that show one history. The editor has more of them than a report."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

from lingpy_em.history.derivations import derivations
from lingpy_em.history.findings import Case
from lingpy_em.report.content import history_parts
from lingpy_em.report.rows import Rows, hundredths
from lingpy_em.report.subject import History


class Reconstructed:
    def __init__(self, history: History, rows: Rows) -> None:
        """:param rows: They must not change."""
        self.history, self._rows = history, rows
        self._changes = {
            x.number: x for family in history.families for x in family.changes.ordered.values()
        }
        self.parts = history_parts(history, rows)
        self.parts.makers.update(changes=self._by_branch, unreconstructed=self._unreconstructed)
        for n in range(len(rows.concepts)):
            self.parts.makers[f"derivations-{n}"] = partial(self._of_concept, n)

    def _by_branch(self) -> dict[str, list]:
        branches = defaultdict(list)
        for x in self._changes.values():
            branches[x.clade].append(
                {
                    "text": x.text,
                    "probability": None if x.given else hundredths(x.probability),
                    "examples": self._cases(x.examples),
                    "exceptions": self._cases(x.exceptions),
                }
            )
        return branches

    def _cases(self, cases: Iterable[Case]) -> list[tuple]:
        return [
            (number, *map("".join, (x.before, x.after, x.reflex)), x.node)
            for x in cases
            if (number := self._rows.set.get(x.protoform.set_id)) is not None
        ]

    def _unreconstructed(self) -> list[int]:
        families = self.history.families
        asked = (x.protoform for family in families for x in family.questions())
        others = (x for family in families for x in family.protoforms if not x.given)
        ids = dict.fromkeys(x.set_id for x in (*asked, *others))
        return [self._rows.set[x] for x in ids if x in self._rows.set]

    def _of_concept(self, concept: int) -> dict[int, Any]:
        return self._derivations.get(self._rows.concepts[concept], {})

    @cached_property
    def _derivations(self) -> dict[str, dict[int, Any]]:
        """By concept and row: each form with its node and its law; and where it goes astray."""
        found: dict[str, dict[int, Any]] = defaultdict(dict)
        for x in (x for family in self.history.families for x in derivations(family.changes)):
            if (row := self._rows.of_member(x.member)) is not None:
                forms = [
                    ("".join(form), clade, "" if change is None else self._changes[change].text)
                    for form, clade, change in x.forms
                ]
                found[x.member.word.concept][row] = forms, x.astray
        return found
