"""Aligning the cognate sets of an analysis, in the user's spelling."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from lingpy_em.align.multiple import Aligner, Batch, CognateForms, ColumnNumbers
from lingpy_em.data.analysis import Analysis, Membership, Origin, Place, SetId
from lingpy_em.phonetics.form import BRACKETS, AlignedForm, Form
from lingpy_em.phonetics.sounds import GAP
from lingpy_em.support.memory import no_cycle_search

_Members = dict[Place, Membership]


class SetAligner:
    """It learns from one analysis, and can then align changed sets in the same way."""

    def __init__(self, analysis: Analysis) -> None:
        self._aligner: Aligner | None = None
        self.aligned = self.align(analysis)

    @no_cycle_search()
    def align(self, analysis: Analysis) -> Analysis:
        """Give every membership an alignment. The linguist's own keep their columns.

        Loans, predictions and withheld words are fitted to the others, and have no bearing on them.
        """

        def forms(members: _Members) -> list[Form]:
            return [analysis.words[row].stretch(m.span) for (row, _), m in members.items()]

        sets, order = [], []
        for early, late in _members_of_sets(analysis):
            sets.append(CognateForms(_with_columns(forms(early), early.values()), forms(late)))
            order += [*early, *late]
        batch = Batch(sets)
        self._aligner = self._aligner or Aligner(batch)
        blocks = _with_gaps(sets, self._aligner.align(batch))
        by_place = dict(zip(order, chain.from_iterable(blocks), strict=True))

        def revise(row: int, m: Membership) -> Membership:
            alignment = by_place.get((row, m.span[0])) or m.alignment
            return m._replace(alignment=alignment or analysis.words[row].stretch(m.span))

        return analysis.revised(revise)

    def pairs(self, pairs: Sequence[tuple[Form, Form]]) -> list[tuple[Form, Form]]:
        """Align each two forms, which need be in no set."""
        assert self._aligner
        sets = [CognateForms(pair) for pair in pairs]
        rows = _with_gaps(sets, self._aligner.align(Batch(sets))) if sets else ()
        return [(one, other) for one, other in rows]


def aligned(analysis: Analysis) -> Analysis:
    return SetAligner(analysis).aligned


def _members_of_sets(analysis: Analysis) -> list[tuple[_Members, _Members]]:
    """For each set, give the members that shape its columns, and those that join them late.

    A word that is not compared stays as it is, though the linguist may have put it in a set.
    """
    sets: dict[SetId, tuple[_Members, _Members]] = defaultdict(lambda: ({}, {}))
    for row, m in analysis:
        if analysis.words[row].usable:
            early, late = sets[m.set_id]
            is_evidence = m.origin != Origin.WITHHELD and analysis.is_reflex(row, m)
            (early if is_evidence or m.given_alignment else late)[row, m.span[0]] = m
    return list(sets.values())


def align_forms(sets: Sequence[CognateForms]) -> Iterator[list[Form]]:
    """For each set, rows of one length. Without its gaps, each is its form."""
    batch = Batch(sets)
    return _with_gaps(sets, Aligner(batch).align(batch))


def _with_gaps(sets: Sequence[CognateForms], numbers: ColumnNumbers) -> Iterator[list[Form]]:
    waiting = iter(numbers.columns.tolist())
    for one, width in zip(sets, numbers.widths.tolist(), strict=True):
        forms, rows = [*one.forms, *one.late], []
        for form in forms:
            rows.append([GAP] * width)
            for segment in form:
                rows[-1][next(waiting)] = GAP if segment is _EMPTY_COLUMN else segment
        yield list(map(tuple, _with_brackets(forms, rows)))


class _EmptyColumn(str):
    """Holds the place of a column that the linguist left empty. To the aligner it is a bracket."""


_EMPTY_COLUMN = _EmptyColumn(BRACKETS[0])


def _with_columns(forms: list[Form], memberships: Iterable[Membership]) -> list[Form]:
    """Give these forms the linguist's columns, where they have any. Brackets count as segments."""
    if not any(rows := [m.given_alignment for m in memberships]):
        return forms
    filled = {(len(row), j) for row in rows if row for j, cell in enumerate(row) if cell != GAP}

    def with_columns(row: Form) -> Form:
        cells = {j: x if (len(row), j) in filled else _EMPTY_COLUMN for j, x in enumerate(row)}
        return AlignedForm.of({j: x for j, x in cells.items() if x != GAP}, len(row))

    return [with_columns(row) if row else form for form, row in zip(forms, rows, strict=True)]


def _with_brackets(forms: list[Form], rows: list[list[str]]) -> list[list[str]]:
    """The linguist's brackets hold for the words that they have not aligned too."""
    theirs = sorted(
        row for form, row in zip(forms, rows, strict=True) if isinstance(form, AlignedForm)
    )
    if not theirs:
        return rows
    brackets = {j: cell for row in theirs for j, cell in enumerate(row) if cell in BRACKETS}
    for form, row in zip(forms, rows, strict=True):
        for j, bracket in brackets.items():
            if row[j] == GAP and not isinstance(form, AlignedForm):
                row[j] = bracket
    return rows
