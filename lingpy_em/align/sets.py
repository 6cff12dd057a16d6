"""Aligning the cognate sets of an analysis, in the user's spelling."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from lingpy_em.align.multiple import Aligner, Batch, CognateForms
from lingpy_em.data.analysis import Analysis, Membership, Origin, Place
from lingpy_em.phonetics.form import BRACKETS, AlignedForm, Form
from lingpy_em.phonetics.sounds import GAP


def aligned(analysis: Analysis) -> Analysis:
    """With an alignment for every membership. The linguist's own keep their columns.

    Loans, predictions and withheld words are fitted to the others, and have no bearing on them.
    """
    words, placed = analysis.words, analysis.by_place()

    def stretch(place: Place) -> Form:
        return words[place[0]].stretch(placed[place].span)

    def is_late(place: Place) -> bool:
        m = placed[place]
        is_reflex = m.origin != Origin.WITHHELD and analysis.is_reflex(place[0], m)
        return not (is_reflex or m.given_alignment)

    sets, order = [], []
    for places in analysis.places().values():
        # A word that is not compared stays as it is, though the linguist may have put it in a set.
        usable = [place for place in places if words[place[0]].usable]
        late = list(filter(is_late, usable))
        early = sorted(set(usable).difference(late))
        rows = [placed[place].given_alignment for place in early]
        if usable:
            forms = _with_columns(list(map(stretch, early)), rows)
            sets.append(CognateForms(forms, list(map(stretch, late))))
            order += early + late
    found = dict(zip(order, chain.from_iterable(align_forms(sets)), strict=True))

    def revise(row: int, m: Membership) -> Membership:
        place = row, m.span[0]
        return m._replace(alignment=found.get(place) or m.alignment or stretch(place))

    return analysis.revised(revise)


def align_forms(sets: Sequence[CognateForms]) -> Iterator[list[Form]]:
    """For each set, rows of one length. Without its gaps, each is its form."""
    batch = Batch(sets)
    columns, widths = Aligner(batch).align(batch)
    waiting = iter(columns.tolist())
    for one, width in zip(sets, widths.tolist(), strict=True):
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
    """Those of the largest of the linguist's blocks hold for the other words too."""
    widths = [form.width if isinstance(form, AlignedForm) else 0 for form in forms]
    if sizes := Counter(filter(None, widths)):
        largest = max(sizes, key=lambda width: (sizes[width], width))
        model = min(row for row, width in zip(rows, widths, strict=True) if width == largest)
        for row, width in zip(rows, widths, strict=True):
            for j, cell in enumerate(model if width != largest else ()):
                if cell in BRACKETS and row[j] == GAP:
                    row[j] = cell
    return rows
