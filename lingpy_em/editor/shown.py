"""The parts of the page, for a project that changes. The words are always up to date."""

from collections.abc import Collection
from typing import Any, NamedTuple

from lingpy_em.align.correspondences import CorrespondenceTable
from lingpy_em.api.project import Project
from lingpy_em.api.reporting import links_in, subject_of
from lingpy_em.api.summary import summary_of
from lingpy_em.detect.iteration import Iteration
from lingpy_em.detect.questions import SetQuestion
from lingpy_em.detect.relatedness.grouping import Grouping
from lingpy_em.editor.shown_history import Reconstructed
from lingpy_em.editor.unwritten import on_tree
from lingpy_em.formats.edits.decided import notes_of
from lingpy_em.formats.tables.cells import written_form
from lingpy_em.history.reflex_search import search_reflex
from lingpy_em.report.content import Parts, counted_parts, fixed_core
from lingpy_em.report.correspondences import columns_of
from lingpy_em.report.evidence import ConceptEvidence, by_concept, candidate_data
from lingpy_em.report.questions import question_data
from lingpy_em.report.rows import Rows, Typed, hundredths
from lingpy_em.report.subject import History
from lingpy_em.support.errors import InputError


class Counts(NamedTuple):
    """What follows from all the sets together, and so takes too long for each decision."""

    parts: Parts
    table: CorrespondenceTable
    grouping: Grouping

    @classmethod
    def of(cls, project: Project, rows: Rows) -> "Counts":
        history = History(project.grouping.of_descent, [], [], [], "")
        subject = subject_of(project, history, summary_of(project))
        table = CorrespondenceTable(subject.analysis)
        return cls(counted_parts(subject, rows, table), table, project.grouping)


class Shown:
    def __init__(self, project: Project) -> None:
        self._project, self.rows = project, Rows(project.analysis)
        self._notes, self._weighed = notes_of(project.as_read), Iteration(project.fitted)
        self._links = links_in(project)
        #: The background replaces these two.
        self.counts = Counts.of(project, self.rows)
        remark = "The proto-forms, the laws and the tree are being made."
        groups = self.counts.grouping.of_descent
        self.history = Reconstructed(History(groups, [], [], [], remark), self.rows.frozen())
        #: The rows that have changed since the opening, and the table that has the others.
        self._changed, self._first_table = set[int](), self.counts.table

    def follow(self, words: Collection[int]) -> set[int]:
        """Take note that these words have changed, and give their rows."""
        size, changed = len(self.rows.placed), self.rows.follow(self._project.analysis, words)
        if len(self.rows.placed) < size:  # the history may name a row that is gone
            self.history = Reconstructed(self.history.history, self.rows.frozen())
        self._changed |= changed
        return changed

    def words(self, numbers: Collection[int] | None = None) -> dict[str, Any]:
        """Give these rows, or all."""
        rows, sheet = self.rows, self._project.sheet
        changed = self._changed if numbers is None else numbers
        wanted = sorted(n for n in changed if n < len(rows.placed))
        sets = {rows.placed[n][1].set_id for n in wanted}
        part = sheet.part(sorted({row for set_id in sets for row, _ in sheet.members(set_id)}))
        table = CorrespondenceTable(part)
        if numbers is not None:
            return rows.words(wanted, table, self._typed)
        table.rows = self._first_table.rows | table.rows
        return rows.words(range(len(rows.placed)), table, self._typed)

    def _typed(self, word: int) -> Typed:
        sheet = self._project.sheet
        typed = sheet.forms.get(word) or written_form(self._project.as_read, word)
        return typed, sheet.notes.get(word, self._notes[word] if word < len(self._notes) else "")

    def question(self, question: SetQuestion) -> dict[str, Any]:
        return question_data([question], self.rows, self._links)[0]

    def steered(self) -> dict[str, Any]:
        """Give what the linguist has said of the history, which that may not have as yet."""
        sheet, rows = self._project.sheet, self.rows
        return {
            "protoforms": {
                rows.set[str(rows.placed[rows.at[place]][1].set_id)]: text
                for place, text in sheet.protoforms.items()
            },
            "tree": [x.cells for x in on_tree(sheet) if x.words],
        }

    def part(self, name: str) -> Any:
        counts, history = self.counts.parts, self.history.parts
        kind, _, number = name.partition("-")
        if make := (counts.makers.get(name) or history.makers.get(name)):
            return make()
        if name == "core":
            return fixed_core(self.rows) | counts.core | history.core
        if name in ("words", "steered"):
            return self.words() if name == "words" else self.steered()
        languages = {str(n): x for n, x in enumerate(self.rows.languages)}
        if kind == "pair" and all(
            pair := [languages.get(x, "") for x in number.partition("-")[::2]]
        ):
            return columns_of(self.counts.table.of_language(pair[0], pair[1:]).get(pair[1], []))
        row, _, language = number.partition("-")
        if kind == "reflex" and language in languages and row in map(str, self.rows.at.values()):
            return self._reflex(int(row), languages[language])
        if number not in map(str, range(len(self.rows.concepts))):
            raise InputError(f"the page has no part {name!r}")
        if kind == "forms":
            return self._forms(self.rows.concepts[int(number)])
        findings = by_concept(self.rows, counts.findings, history.findings)
        groups = self.counts.grouping.of_descent
        return ConceptEvidence(self.rows, self._weighed, groups, findings, self._links).of(
            int(number)
        )

    def _reflex(self, row: int, language: str) -> dict[str, Any]:
        rows, found = self.rows, self._project.cognate_candidates
        families, table = self.history.history.families, self.counts.table
        word = rows.placed[row][0]
        search, words = search_reflex(rows.analysis, word, language, families, table, found)
        return {
            "predicted": "".join(search.predicted),
            "protoform": search.protoform,
            "matches": [
                (hundredths(x.match), candidate_data(other, x.reasons, rows))
                for x, other in zip(search.matches, map(rows.of_word, words), strict=True)
                if other is not None
            ],
        }

    def _forms(self, concept: str) -> dict[int, tuple]:
        rows, words = self.rows, self.rows.analysis.words
        return {
            n: (" ".join(words[i].segments), rows.brackets(n), bool(m.cuts))
            for n, (i, m) in enumerate(rows.placed)
            if words[i].concept == concept
        }
