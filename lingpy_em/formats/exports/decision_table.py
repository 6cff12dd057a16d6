"""The plain table of decisions, and the decisions that a colleague's corrected output shows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from lingpy_em.data.analysis import Analysis, Origin, Place
from lingpy_em.data.decision import Decision
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import clean
from lingpy_em.data.word import Word
from lingpy_em.data.word_names import morpheme_number, name_of
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.spreadsheet import read_sheet
from lingpy_em.support.errors import InputError, some

HEADER = "DECISION", "CONCEPT", "WORDS", "TO", "NOTE", "AUTHOR"


def decision_rows(decisions: Iterable[Decision]) -> list[list[str]]:
    return [[x.kind, x.concept, "; ".join(x.words), x.to, x.note, x.author] for x in decisions]


def read_table_of_decisions(path: Path) -> list[Decision]:
    table = read_sheet(path, Shape.of(*HEADER[:3]))
    decisions = []
    for row, cells in enumerate(zip(*map(table.cells, HEADER), strict=True)):
        kind, concept, words, to, note, author = map(clean, cells)
        if kind or concept or words or to:
            kind = kind.casefold().replace(" ", "-")
            decisions.append(Decision(kind, concept, words, to, note, author, table.place(row)))
    return decisions


class CorrectedCopy:
    """An output that a colleague has corrected, beside the list that it is to be combined with."""

    def __init__(self, copy: Lexicon, lexicon: Lexicon, sets: Analysis) -> None:
        """:param sets: Those of the list. What they settle already is no decision of the copy."""
        if not copy.output:
            raise InputError(f"{copy.table.name}: this is no output of ours, so it shows no edits")
        if copy.output.written.partial != sets.partial:
            advice = "leave out" if sets.partial else "add"
            raise InputError(f"{copy.table.name}: to use its corrections, {advice} --partial")
        self._copy, self._lexicon, self._sets = copy, lexicon, sets
        self._theirs = (
            copy.analysis(sets.partial) if copy.output.kept_known else copy.ours(sets.partial)
        )
        #: For each of the copy's rows, that of the same word in the list.
        self._row_of = same_words(copy.words, lexicon.words)

    def decisions(self) -> list[Decision]:
        return [*self._on_words(), *self._on_sets()]

    def unseen(self) -> list[Decision]:
        """List the sets that were judged in the list, but not yet in the colleague's start."""
        assert self._copy.output
        words, ours = self._lexicon.words, self._sets.by_place()
        seen = {
            frozenset((self._row_of.get(row), start) for row, start in places)
            for places in self._copy.output.written.judged().places().values()
        }
        decisions = []
        for places in self._sets.judged().places().values():
            is_edited = any(ours[place].origin != Origin.KNOWN for place in places)
            if (
                is_edited
                and frozenset(places) not in seen
                and all(words[p[0]].usable for p in places)
            ):
                concept, place = (
                    words[places[0][0]].concept,
                    self._lexicon.table.place(places[0][0]),
                )
                names = [name_of(words[p[0]], concept, _morpheme(self._sets, p)) for p in places]
                decisions.append(Decision("set", concept, sorted(names), place=place))
        return decisions

    def _taken_back(self, row: int, own: int) -> bool:
        """Tell whether the copy lacks a judgement or a mark that the list has for this word."""
        assert self._copy.output
        was, now, ours = (
            any(m.origin not in (Origin.GUESS, Origin.KNOWN) for m in sets)
            for sets in (
                self._copy.output.written.memberships[row],
                self._theirs.memberships[row],
                self._sets.memberships[own],
            )
        )
        return (was and ours and not now) or (
            own in self._sets.loans and row not in self._theirs.loans
        )

    def notes(self) -> list[str]:
        copy, ours = self._copy, self._lexicon.words
        added = [
            row for row, word in enumerate(copy.words) if word.usable and row not in self._row_of
        ]
        differing = [
            row
            for row, own in self._row_of.items()
            if self._lexicon.edited and copy.words[row].segments != ours[own].segments
        ]
        findings = {
            "words that your list lacks, which were left out": added,
            "forms that differ from your corrected list, which were left out": sorted(differing),
            "words without the judgement or the loan's mark that your list keeps": sorted(
                row for row, own in self._row_of.items() if self._taken_back(row, own)
            ),
        }
        return [
            f"{copy.table.name} has {what}, in rows {some(copy.table.numbers_of(rows))}"
            for what, rows in findings.items()
            if rows
        ]

    def _decision(
        self, kind: str, places: list[Place], to: str = "", whole: bool = False
    ) -> Decision:
        names, concept = [], self._copy.words[places[0][0]].concept
        for row, start in places:
            number = None if whole else _morpheme(self._theirs, (row, start))
            names.append(name_of(self._lexicon.words[self._row_of[row]], concept, number))
        return Decision(kind, concept, names, to, place=self._copy.table.place(places[0][0]))

    def _on_words(self) -> Iterator[Decision]:
        copy, lexicon = self._copy, self._lexicon
        for row, own in self._row_of.items():
            word, place = copy.words[row], [(row, 0)]
            # If the list was corrected too, nobody can tell which of two forms is the newer.
            if word.segments != lexicon.words[own].segments and not lexicon.edited:
                yield self._decision("form", place, " ".join(word.segments), whole=True)
            theirs, ours = self._theirs.memberships[row], self._sets.memberships[own]
            if [m.span for m in theirs] == [word.span] and any(m.cuts for m in ours):
                name = name_of(lexicon.words[own], word.concept, 1)
                yield Decision("whole", word.concept, [name], place=copy.table.place(row))
            for span, _ in self._theirs.stretches[row] if row in self._theirs.loans else ():
                if self._theirs.is_loan(row, span) and not self._sets.is_loan(own, span):
                    yield self._decision("loan", [(row, span[0])])
            if row in copy.inherited and own not in lexicon.inherited:
                yield self._decision("inherited", place, whole=True)

    def _on_sets(self) -> Iterator[Decision]:
        theirs, ours = self._theirs.by_place(), self._sets.by_place()
        settled = set(map(frozenset, self._sets.judged().places().values()))
        for every in self._theirs.places().values():
            own = {p: (self._row_of[p[0]], p[1]) for p in every if p[0] in self._row_of}
            places = sorted(own, key=lambda p: (self._copy.words[p[0]].sort_key, p[1]))
            members = [p for p in places if theirs[p].origin != Origin.WITHHELD]
            is_judged = any(theirs[p].origin.is_linguists for p in members)
            if is_judged and frozenset(map(own.get, members)) not in settled:
                yield self._decision("set", members)
            rows = {p: theirs[p].given_alignment for p in members if theirs[p].given_alignment}
            if any(
                own[p] not in ours or ours[own[p]].given_alignment != x for p, x in rows.items()
            ):
                texts = (" ".join(row or ()) for row in rows.values())
                yield self._decision("alignment", list(rows), "; ".join(texts))
            for place in (p for p in places if p not in members):
                if own[place] not in ours or ours[own[place]].origin != Origin.WITHHELD:
                    yield self._decision("withhold", [place])


def _morpheme(sets: Analysis, place: Place) -> int | None:
    return morpheme_number([span for span, _ in sets.stretches[place[0]]], place[1])


def same_words(theirs: list[Word], ours: list[Word]) -> dict[int, int]:
    """Pair their rows. If a language has one word left for a concept in each, it was mended."""
    if [word[1:] for word in theirs] == [word[1:] for word in ours]:
        return {row: row for row, word in enumerate(theirs) if word.usable}
    cells: dict[tuple[str, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, words in enumerate((theirs, ours)):
        for row, word in enumerate(words):
            if word.usable:
                cells[word.language, word.concept][side].append(row)
    same: dict[int, int] = {}
    for rows, own in cells.values():
        forms = {ours[row].segments: row for row in own}
        same |= {row: forms[theirs[row].segments] for row in rows if theirs[row].segments in forms}
        new = [row for row in rows if row not in same]
        old = forms.keys() - {theirs[row].segments for row in rows}
        if len(new) == len(old) == 1:
            same[new[0]] = forms[old.pop()]
    return same
