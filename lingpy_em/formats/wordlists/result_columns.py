"""The columns in which a wordlist holds an analysis."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from lingpy_em.data.analysis import Alternative, Analysis, Membership, Origin, Stretches, label_of
from lingpy_em.data.gapped import whole_alignment
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import header_key
from lingpy_em.formats.columns.headers import ALIGNMENT
from lingpy_em.formats.columns.marks import CHANGED
from lingpy_em.formats.columns.own_columns import (
    ALIGNMENT_COPY,
    BORID,
    CHECKED,
    COGID,
    COGID_COPY,
    CONFIDENCE,
    DONOR_LOAN,
    EMID,
    MERGER,
    MORPHEMES,
    NEXT_BEST,
    ORIGIN,
    OUR_ALIGNMENT,
    RECORD,
    OwnColumns,
)
from lingpy_em.formats.edits.record import other_kind, records_of, with_lasting_loans


def result_columns(
    lexicon: Lexicon, analysis: Analysis, ids: Sequence[str], others: Mapping[str, Sequence[str]]
) -> OwnColumns:
    """:param ids: The words' ids in the wordlist; and `others`, its other columns."""
    analysis = with_lasting_loans(lexicon, analysis)
    partial, stretches = analysis.partial, analysis.stretches
    columns = {
        EMID[partial]: _shared(id_cell(found, withheld=True) for found in stretches),
        CONFIDENCE: _shared(map(_confidence_cell, analysis.memberships)),
    }
    if cuts := analysis.cuts():
        columns[MORPHEMES] = [
            " + ".join(" ".join(word.stretch(span)) for span, _ in stretches[row]) * (row in cuts)
            for row, word in enumerate(analysis.words)
        ]
    copies = {}
    if fills_cogid(lexicon):
        columns[COGID[partial]] = copies[COGID_COPY[partial]] = _shared(map(id_cell, stretches))
        if other := other_kind(lexicon, analysis):
            cells = (
                id_cell(x) * bool(m)
                for x, m in zip(other.stretches, other.memberships, strict=True)
            )
            columns[COGID[not partial]] = copies[COGID_COPY[not partial]] = list(cells)
        columns[CHECKED] = mark_cells(lexicon, analysis)
    if any(m.alignment for _, m in analysis):
        # Without our alignments, only the linguist's are written.
        every = all(m.alignment is not None for _, m in analysis)
        aligned = [
            " ".join(whole_alignment(word, found)) * (every or any(m.alignment for m in found))
            for word, found in zip(analysis.words, analysis.memberships, strict=True)
        ]
        if header_key(ALIGNMENT) in replaced_columns(lexicon, analysis):
            columns[ALIGNMENT] = copies[ALIGNMENT_COPY] = aligned
        else:
            columns[OUR_ALIGNMENT] = aligned
    columns[ORIGIN] = _shared(map(origin_cell, stretches))
    columns |= _alternatives(NEXT_BEST, stretches, lambda m: m.next_best)
    columns |= _alternatives(MERGER, stretches, lambda m: analysis.mergers.get(m.set_id))
    columns |= loan_columns(analysis)
    return columns | copies | {RECORD: list(records_of(lexicon, analysis, ids, others))}


def loan_columns(analysis: Analysis) -> OwnColumns:
    """Only where families are known, or a donor was named."""
    rows, columns = range(len(analysis.words)), OwnColumns()
    if analysis.borrowings is not None:
        ids = map(analysis.borrowing_ids, rows)
        columns[BORID] = _shared(" ".join(map(str, own)) for own in ids)
    if analysis.suspected_loans is not None:
        loans = list(map(analysis.suspected_loans.get, rows))
        sources = (analysis.words[x.source] if x and x.source is not None else None for x in loans)
        cells = (
            _shared(f"{x.probability:.2f}" if x else "" for x in loans),
            [f"{word.language} {word.spelling}" if word else "" for word in sources],
            [x.reason if x else "" for x in loans],
        )
        columns.update(zip(DONOR_LOAN, cells, strict=True))
    return columns


def replaced_columns(lexicon: Lexicon, analysis: Analysis) -> set[str]:
    """By `header_key`, those of the input whose place ours take. Only CHECKED can hold anything."""
    if not fills_cogid(lexicon):
        return set()
    names = [CHECKED, COGID[analysis.partial]]
    names += [COGID[not analysis.partial]] * bool(other_kind(lexicon, analysis))
    names += [ALIGNMENT] * (not any(lexicon.table.cells(ALIGNMENT)))
    return set(map(header_key, names))


def fills_cogid(lexicon: Lexicon) -> bool:
    """EDICTOR shows only that column, so our sets go there unless it holds the linguist's own."""
    return bool(lexicon.output and lexicon.output.in_cogid) or not lexicon.given.filled


def id_cell(stretches: Stretches, withheld: bool = False) -> str:
    """:param withheld: Whether to show our guess where the linguist has put 0."""
    return " ".join(
        m.label if m and (withheld or m.origin != Origin.WITHHELD) else "0" for _, m in stretches
    )


def origin_cell(stretches: Stretches) -> str:
    cell = " ".join(m.origin.value if m else "none" for _, m in stretches)
    return "" if cell == "none" else cell


def mark_cells(lexicon: Lexicon, analysis: Analysis) -> list[str]:
    marks = (
        [text for text, _ in lexicon.output.marks] if lexicon.output else [""] * len(lexicon.words)
    )
    return [
        text or CHANGED * any(m.origin == Origin.CHANGED for m in found)
        for text, found in zip(marks, analysis.memberships, strict=True)
    ]


def _confidence_cell(memberships: Iterable[Membership]) -> str:
    values = [m.confidence for m in memberships if m.confidence is not None]
    return f"{min(values):.2f}" if values else ""


def _alternatives(
    headers: tuple[str, str], rows: list[Stretches], of: Callable[[Membership], Alternative | None]
) -> OwnColumns:
    """A morpheme without one has 0 in both cells."""

    def cells(text: Callable[[Alternative], str]) -> Iterator[str]:
        for stretches in rows:
            found = [m and of(m) for _, m in stretches]
            yield " ".join([text(x) if x else "0" for x in found]) if any(found) else ""

    return {
        headers[0]: _shared(cells(lambda x: label_of(x.set_id))),
        headers[1]: _shared(cells(lambda x: f"{x.probability:.2f}")),
    }


def _shared(cells: Iterable[str]) -> list[str]:
    """With one object for equal cells, since a long list has few different ones."""
    return list(map(sys.intern, cells))
