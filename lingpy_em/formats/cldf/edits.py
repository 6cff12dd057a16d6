"""Reading the sets in a CLDF dataset of ours, with whatever the linguist has done to them."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from lingpy_em.data.analysis import DOUBTFUL_GUESS, Membership, Origin, SetId, label_of
from lingpy_em.data.gapped import gapless, pattern_of, with_pattern
from lingpy_em.data.lexicon import Output
from lingpy_em.data.table import Table
from lingpy_em.data.word import Span, Word, overlap, span_over
from lingpy_em.formats.cldf.experts import items_of
from lingpy_em.formats.cldf.methods import names_program
from lingpy_em.formats.cldf.tables import (
    CHECKED,
    LOAN,
    METHOD,
    METHODS,
    SLICE,
    OurTables,
)
from lingpy_em.formats.columns.marks import origin_named, says_yes
from lingpy_em.formats.edits.review import (
    SPOILT,
    Records,
    edited_id,
    misaligned,
    retyped,
)
from lingpy_em.formats.edits.version1 import confidence_from
from lingpy_em.support.errors import InputError

_COLUMNS = "Cognateset_ID", SLICE, "Alignment", METHOD, LOAN, CHECKED, "Confidence", "Doubt"
#: The cells of one row of the CognateTable, by header; and under "", its place for messages.
CognateRow = dict[str, str]


def rows_by_word(cognates: Table, words: Sequence[Word]) -> list[list[CognateRow]]:
    """A row whose form was deleted goes with it."""
    columns, found = {name: cognates.cells(name) for name in _COLUMNS}, defaultdict(list)
    for i, form_id in enumerate(cognates.cells("Form_ID")):
        found[form_id].append(
            {name: cells[i] for name, cells in columns.items()} | {"": cognates.place(i)}
        )
    return [found[str(word.id)] for word in words]


def as_aligned(cognates: Table, words: Sequence[Word]) -> list[str]:
    """Give each word's segments as the alignments of its morphemes have them."""
    ordered = (sorted(own, key=lambda x: _slice(x) or ()) for own in rows_by_word(cognates, words))
    return [
        " ".join(x for row in own for x in gapless(row["Alignment"].split())) for own in ordered
    ]


def _slice(row: CognateRow) -> Span | None:
    """A spreadsheet takes `1:4` for a time, and saves it as `01:04` or `1:04:00 AM`."""
    if re.fullmatch(r"\d+(:\d+)?( \d+(:\d+)?)+", row[SLICE]) and (items := items_of(row[SLICE])):
        return span_over({n - 1 for n in items})
    numbers = [int(number) for number in re.findall(r"\d+", row[SLICE])]
    return (numbers[0] - 1, numbers[:2][-1]) if numbers else None


def span_of(word: Word, row: CognateRow) -> Span | None:
    """None if the slice is not within the word."""
    if (span := _slice(row)) is None:
        return word.span
    return span if 0 <= span[0] < span[1] <= len(word.segments) else None


def origin_of(row: CognateRow) -> Origin:
    """A method that the linguist has typed is theirs, unless it names a program."""
    if names_program(row[METHOD]):
        return Origin.GUESS
    return (origin_named(row[METHOD]) if row[METHOD] else None) or Origin.CHANGED


def read_cldf_edits(forms: Table, ours: OurTables, records: Records) -> tuple[Output, list[str]]:
    written = records.written[records.partial]
    rows = rows_by_word(ours.cognates, written.words)

    def place(word: int) -> str:
        return rows[word][0][""] if rows[word] else forms.place(word)

    _refuse_strangers(ours, written.words)
    names = records.names | set(ours.sets.cells("ID"))
    memberships = [_shown(records, word, found, names) for word, found in enumerate(rows)]
    shown = replace(written, memberships=memberships)
    has_marks = ours.cognates.column([CHECKED]) is not None
    texts = [_mark(found) if found and has_marks else None for found in rows]
    kinds = (records.written[False], shown) if records.partial else (shown, records.written[True])
    marks = records.marks(texts, place)
    return records.output(forms, records.written, kinds, marks, place, in_cogid=False)


def _refuse_strangers(ours: OurTables, words: Sequence[Word]) -> None:
    known = {str(word.id) for word in words} | set(
        ours.records.cells("Form_ID") if ours.records else ()
    )
    for i, form_id in enumerate(ours.cognates.cells("Form_ID")):
        if form_id not in known:
            raise InputError(f"{ours.cognates.place(i)}: no form has the id {form_id!r}")


def _mark(rows: list[CognateRow]) -> str:
    """A word has one, though each of its morphemes has a cell."""
    texts = [row[CHECKED] for row in rows if row[CHECKED]]
    return next((text for text in texts if says_yes(text) is not False), next(iter(texts), ""))


def _shown(
    records: Records, number: int, rows: list[CognateRow], names: Collection[SetId]
) -> tuple[Membership, ...]:
    word, partial = records.words[number], records.partial
    before = {m.span: m for m in records.written[partial].memberships[number]}
    lost = {(label_of(m.set_id), m.span) for m in records.lost(number, partial)}
    if lost and lost == {(row["Cognateset_ID"], _slice(row)) for row in rows}:
        records.refuse_loss(number, partial, lambda _: rows[0][""])
        return ()
    # The slices of a word that was mended still count the segments that it had.
    record, moved = records.records[number], {}
    if record and records.mended[number]:
        moved = dict(zip((m.span for m in record.memberships[partial]), before, strict=False))
    found: dict[Span, Membership | None] = {}
    for row in rows:
        span = moved.get(_slice(row) or (0, 0)) or span_of(word, row)
        if span is None or not (partial or span == word.span):
            raise InputError(
                f"{row['']}: {SLICE} must be like 1:3, within the {len(word.segments)} segments "
                f"of {word.spelling!r}" + "; and it needs an output of --partial" * (not partial)
            )
        if span in found or any(span[0] == other[0] for other in found):
            raise InputError(f"{row['']}: {word.spelling!r} is in two sets; delete one row")
        found[span] = _membership(records, number, span, before.get(span), row, names)
    for span, old in before.items():
        if not any(overlap(span, other) for other in found):
            found[span] = old._replace(origin=Origin.WITHHELD, loan=False)
    return tuple(filter(None, (found[span] for span in sorted(found))))


def _membership(
    records: Records,
    number: int,
    span: Span,
    old: Membership | None,
    row: CognateRow,
    names: Collection[SetId],
) -> Membership | None:
    """None where the cell was emptied, which asks for a new guess."""
    word, text = records.words[number], row["Cognateset_ID"]
    if not text:
        return None
    if old and text == label_of(old.set_id):
        set_id, minus = old.set_id, False
    elif typed := edited_id(text, word.concept, names, row[""], "Cognateset_ID"):
        set_id, minus = typed
    else:
        return old and old._replace(origin=Origin.WITHHELD, loan=False)
    if old and not records.mended[number]:
        _refuse_new_doubt(row, old)
    if (loan := says_yes(row[LOAN]) if row[LOAN] else bool(old and old.loan)) is None:
        raise InputError(f"{row['']}: {row[LOAN]!r} under {LOAN} is neither true nor false")
    new = retyped(old, Membership(span, set_id, Origin.GUESS, loan or minus))
    if row[METHOD]:
        new = new._replace(origin=origin_of(row))
    if SPOILT.fullmatch(row["Alignment"]):
        return new
    form = word.stretch(span)
    if not row["Alignment"]:
        return new._replace(alignment=None)
    if pattern := pattern_of(row["Alignment"].split(), form):
        return records.realigned(number, old, new, with_pattern(pattern, form))
    if records.mended[number] or not old:
        return new
    raise misaligned(row[""], "Alignment", word)


def _refuse_new_doubt(row: CognateRow, old: Membership) -> None:
    """The column follows from the confidence, so the next run would undo an edit."""
    if (confidence := confidence_from(row["Confidence"])) is None or not row["Doubt"]:
        return
    ours = confidence < DOUBTFUL_GUESS and old.origin == Origin.GUESS
    # Of the linguist's own judgement, it only repeats their doubt.
    if says_yes(row["Doubt"]) != ours and row[METHOD] != METHODS[Origin.KNOWN]:
        raise InputError(
            f"{row['']}: Doubt is worked out from the confidence; put it back, "
            f"and write x or todo under {CHECKED}"
        )
