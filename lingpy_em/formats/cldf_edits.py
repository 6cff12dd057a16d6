"""Reading the sets in a CLDF dataset of ours, with whatever the linguist has done to them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lingpy_em.analysis import Analysis, LocalId, Membership, Origin, SetId, label_of, set_id_of
from lingpy_em.errors import InputError
from lingpy_em.formats.cldf_tables import (
    CHECKED,
    LOAN,
    METHOD,
    METHODS,
    SLICE,
    OurTables,
    is_automatic,
)
from lingpy_em.formats.edits import SPOILT, Records, misaligned, output_of, retyped, typed_id
from lingpy_em.formats.marks import says_yes
from lingpy_em.formats.version1 import confidence_from, unrecorded_output
from lingpy_em.gapped import pattern_of, with_pattern
from lingpy_em.lexicon import Given, Output
from lingpy_em.set_ids import completed
from lingpy_em.table import Table
from lingpy_em.word import Span, Word

_COLUMNS = "Cognateset_ID", SLICE, "Alignment", METHOD, LOAN, CHECKED, "Confidence"
#: The cells of one row of the CognateTable, by header; and under "", its place for messages.
Row = dict[str, str]


def _rows_by_word(cognates: Table, words: Sequence[Word]) -> list[list[Row]]:
    """A row whose form was deleted goes with it."""
    columns, found = {name: cognates.cells(name) for name in _COLUMNS}, defaultdict(list)
    for i, form_id in enumerate(cognates.cells("Form_ID")):
        found[form_id].append(
            {name: cells[i] for name, cells in columns.items()} | {"": cognates.place(i)}
        )
    return [found[str(word.id)] for word in words]


def _span(word: Word, row: Row) -> Span | None:
    """A spreadsheet takes `1:4` for a time, and saves it as `01:04` or `1:04:00 AM`."""
    numbers = [int(number) for number in re.findall(r"\d+", row[SLICE])]
    if not numbers:
        return word.span
    first, last = numbers[0], numbers[:2][-1]
    return (first - 1, last) if 1 <= first <= last <= len(word.segments) else None


def _origin(row: Row) -> Origin:
    method = row[METHOD].casefold()
    if method == METHODS[Origin.KNOWN] or is_automatic(method):
        return Origin.GUESS
    return Origin.CHECKED if method == METHODS[Origin.CHECKED] else Origin.CHANGED


def read_cldf_edits(
    forms: Table, ours: OurTables, given: Given, records: Records
) -> tuple[Output, list[str]]:
    written = records.written[records.partial]
    rows = _rows_by_word(ours.cognates, written.words)

    def place(word: int) -> str:
        return rows[word][0][""] if rows[word] else forms.place(word)

    memberships = [_shown(records, word, found) for word, found in enumerate(rows)]
    shown = replace(written, memberships=memberships)
    has_marks = ours.cognates.column([CHECKED]) is not None
    texts = [_mark(found) if found and has_marks else None for found in rows]
    output, notes = output_of(
        forms,
        given,
        records.written,
        (records.written[False], shown) if records.partial else (shown, records.written[True]),
        records.marks(texts, place),
        place,
        partial=records.partial,
        in_cogid=False,
        kept_known=records.kept_known,
    )
    return output._replace(excluded=records.excluded), notes


def _mark(rows: list[Row]) -> str:
    """A word has one, though each of its morphemes has a cell."""
    texts = [row[CHECKED] for row in rows if row[CHECKED]]
    return next((text for text in texts if says_yes(text) is not False), next(iter(texts), ""))


def _shown(records: Records, number: int, rows: list[Row]) -> tuple[Membership, ...]:
    word, partial = records.words[number], records.partial
    before = {m.span: m for m in records.written[partial].memberships[number]}
    record, slices = records.records[number], {}
    if record and records.mended[number]:  # the slices still count the segments that it had
        slices = dict(zip((m.span for m in record.memberships[partial]), before, strict=False))
    if lost := records.lost(number, partial):
        typed = [(row["Cognateset_ID"], row[SLICE]) for row in rows]
        if typed == [(label_of(m.set_id), f"{m.span[0] + 1}:{m.span[1]}") for m in lost]:
            records.refuse_loss(number, partial, lambda _: rows[0][""])
            return ()
    found: dict[Span, Membership] = {}
    roomy = word._replace(segments=("",) * 10**3)
    for row in rows:
        span = slices.get(_span(roomy, row) or (0, 0)) or _span(word, row) if partial else word.span
        if span is None or (not partial and _span(word, row) != word.span):
            raise InputError(
                f"{row['']}: {SLICE} must be like 1:3, within the {len(word.segments)} segments "
                f"of {word.spelling!r}" + "; and it needs an output of --partial" * (not partial)
            )
        old = before.get(span)
        if not (new := _membership(records, number, span, old, row)):
            continue
        # A row that was added beside ours takes its place.
        if (other := found.get(span, old)) not in (old, new) and new != old:
            raise InputError(f"{row['']}: {word.spelling!r} is in two sets; delete one row")
        found[span] = new if other == old else found[span]
    for span, old in before.items():
        if not any(span[0] < other[1] and other[0] < span[1] for other in found):
            found[span] = old._replace(origin=Origin.WITHHELD, loan=False)
    return tuple(found[span] for span in sorted(found))


def _membership(
    records: Records, number: int, span: Span, old: Membership | None, row: Row
) -> Membership | None:
    word, text = records.words[number], row["Cognateset_ID"]
    if old and text == label_of(old.set_id):
        set_id, minus = old.set_id, False
    elif text and (typed := typed_id(text, word.concept, row[""], "Cognateset_ID")):
        set_id, minus = typed
        # CLDF can hold any name, which the CognatesetTable may describe.
        if isinstance(set_id, LocalId) and not label_of(set_id).casefold().startswith("new"):
            set_id = set_id_of(label_of(set_id))
    else:
        return None
    if (loan := says_yes(row[LOAN]) if row[LOAN] else bool(old and old.loan)) is None:
        raise InputError(f"{row['']}: {row[LOAN]!r} under {LOAN} is neither true nor false")
    new = retyped(old, Membership(span, set_id, Origin.GUESS, loan or minus))
    if row[METHOD]:
        new = new._replace(origin=_origin(row))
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


def read_cldf_version1(
    ours: OurTables, given: Given, in_forms: Output | None, settings: Mapping[str, Any]
) -> Output:
    """It has no copy of its sets. The table of sets still shows those that were added or emptied.

    :param in_forms: What the FormTable holds, if it came from a wordlist of ours.
    """
    words, partial = given.sets[0].words, bool(settings.get("partial"))
    concepts = dict(zip(ours.sets.cells("ID"), ours.sets.cells("Description"), strict=True))
    used = set(ours.cognates.cells("Cognateset_ID"))
    changed = {concept for key, concept in concepts.items() if key not in used}
    memberships = []
    for word, rows in zip(words, _rows_by_word(ours.cognates, words), strict=True):
        found = {}
        for row in rows:
            if (span := _span(word, row)) and (label := row["Cognateset_ID"]) not in ("", "0"):
                described = f"; {word.concept}; " in f"; {concepts.get(label)}; "
                if not described and _origin(row) == Origin.GUESS:
                    changed.add(word.concept)
                # An id of another concept was typed for a new set.
                key = set_id_of(label, word.concept * (label in concepts and not described))
                pattern = pattern_of(row["Alignment"].split(), word.stretch(span))
                alignment = with_pattern(pattern or "", word.stretch(span))
                found[span] = Membership(span, key, _origin(row), alignment=alignment)._replace(
                    confidence=confidence_from(row["Confidence"])
                )
        memberships.append(tuple(found[span] for span in sorted(found)))
    retired = max((int(key) for key in concepts if key.isdecimal()), default=0)
    sets = Analysis(words, memberships, partial, retired=retired, settings=settings)
    fresh = sorted({m.set_id for _, m in sets if isinstance(m.set_id, LocalId)})
    numbers: dict[SetId, int] = {key: number for number, key in enumerate(fresh, sets.last_id + 1)}
    sets = sets.revised(
        lambda row, m: m._replace(
            set_id=numbers.get(m.set_id, m.set_id),
            origin=Origin.CHANGED if words[row].concept in changed else m.origin,
        )
    )
    output = unrecorded_output(sets, given)
    if in_forms is None:
        return output
    whole, of_morphemes = (
        completed(theirs.revised(lambda _, m: None if m.origin == Origin.GUESS else m), mine)
        for theirs, mine in zip(in_forms.sets, output.sets, strict=True)
    )
    return output._replace(sets=(whole, of_morphemes), marks=in_forms.marks)
