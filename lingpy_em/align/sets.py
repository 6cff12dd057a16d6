"""Aligning the cognate sets of an analysis, in the user's spelling."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from lingpy_em.align.multiple import Aligner, Batch, CognateForms, ColumnNumbers
from lingpy_em.data.analysis import Analysis, Member, Membership, Origin, Place, SetId
from lingpy_em.phonetics.form import BRACKETS, AlignedForm, Form
from lingpy_em.phonetics.sounds import GAP


class SetAligner:
    """It learns from one analysis, and can then align changed sets in the same way."""

    def __init__(self, analysis: Analysis) -> None:
        self._aligner: Aligner | None = None
        self.aligned = self.align(analysis)

    def align(self, analysis: Analysis) -> Analysis:
        """Give every membership an alignment. The linguist's own keep their columns.

        Loans, predictions and withheld words are fitted to the others, and have no bearing on them.
        """
        sets, order = [], []
        for members in _usable_members(analysis).values():
            late = {p: m for p, m in members.items() if not _shapes_the_columns(analysis, p, m)}
            early = {place: m for place, m in members.items() if place not in late}
            rows = [member.membership.given_alignment for member in early.values()]
            forms = _with_columns(list(map(_stretch, early.values())), rows)
            sets.append(CognateForms(forms, list(map(_stretch, late.values()))))
            order += [*early, *late]
        batch = Batch(sets)
        self._aligner = self._aligner or Aligner(batch)
        blocks = _with_gaps(sets, self._aligner.align(batch))
        by_place = dict(zip(order, chain.from_iterable(blocks), strict=True))

        def revise(row: int, m: Membership) -> Membership:
            alignment = by_place.get((row, m.span[0])) or m.alignment
            return m._replace(alignment=alignment or analysis.words[row].stretch(m.span))

        return analysis.revised(revise)


def aligned(analysis: Analysis) -> Analysis:
    return SetAligner(analysis).aligned


def _usable_members(analysis: Analysis) -> dict[SetId, dict[Place, Member]]:
    """A word that is not compared stays as it is, though the linguist may have put it in a set."""
    sets: dict[SetId, dict[Place, Member]] = defaultdict(dict)
    for row, m in analysis:
        if (word := analysis.words[row]).usable:
            sets[m.set_id][row, m.span[0]] = Member(word, m)
    return sets


def _shapes_the_columns(analysis: Analysis, place: Place, member: Member) -> bool:
    (row, _), m = place, member.membership
    return bool(m.given_alignment) or (m.origin != Origin.WITHHELD and analysis.is_reflex(row, m))


def _stretch(member: Member) -> Form:
    return member.word.stretch(member.membership.span)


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


def _with_columns(forms: list[Form], rows: list[Form | None]) -> list[Form]:
    """:param rows: The linguist's, where they gave any. Brackets count as segments."""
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
    brackets = {j: cell for row in theirs for j, cell in enumerate(row) if cell in BRACKETS}
    for form, row in zip(forms, rows, strict=True):
        for j, bracket in brackets.items():
            if row[j] == GAP and not isinstance(form, AlignedForm):
                row[j] = bracket
    return rows
