"""An output has each word twice, as a form and as segments. Whichever was mended counts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from lingpy_em.cognate_table import Form
from lingpy_em.errors import InputError, some
from lingpy_em.formats.cells import cell
from lingpy_em.formats.own_columns import SEGMENTED
from lingpy_em.formats.record import Record, fingerprint, form_columns
from lingpy_em.formats.transcription import Transcription
from lingpy_em.lexicon import Columns
from lingpy_em.sounds import pronounce
from lingpy_em.table import Table

#: In place of a transcription's name, where form and segments differ and either may be the newer.
UNDECIDED = "undecided"
#: The forms are transcriptions, not spellings, if this share have their segments' sounds.
_TRANSCRIBED = 0.9
#: Without records, the segments are taken for ours if this share of them are what we would cut.
_OURS = 0.8


class Segmented(NamedTuple):
    table: Table
    segments: list[Form]
    #: As `Lexicon.transcriptions`.
    transcriptions: list[str]
    notes: list[str]


def with_form_edits(
    found: Segmented,
    columns: Columns,
    records: Sequence[Record | None],
    transcription: str,
    cut: Callable[[int, str], Form],
    between: str,
) -> Segmented:
    """:param cut: Segments the text of a row's form, by the transcription of that name."""
    table, segments, names = found.table, list(found.segments), list(found.transcriptions)
    if columns.form is None or columns.segments is None:
        return found
    rows, watched = list(table.rows), form_columns(table.header)
    read = next((key for key, at in watched.items() if at == columns.form), "")
    mended, ignored = [], []

    def from_form(row: int) -> Form:
        return cut(row, cell(rows[row], columns.form))

    def agrees(row: int) -> bool:
        return _letters(from_form(row)) == _letters(segments[row])

    @cache
    def are_transcriptions() -> bool:
        others = [row for row in range(len(rows)) if segments[row]]
        return sum(map(agrees, others)) >= _TRANSCRIBED * len(others) - len(edits)

    if not any(records):
        same = [from_form(row) == segments[row] for row in range(len(rows))]
        if SEGMENTED in table.remarks or sum(same) >= _OURS * len(rows):
            names = [
                transcription if same[i] else "" if agrees(i) else UNDECIDED
                for i in range(len(rows))
            ]
    edits = {
        row: [
            key
            for key, at in watched.items()
            if key in record.forms and record.forms[key] != fingerprint(rows[row][at])
        ]
        for row, record in enumerate(records)
        if record and not names[row]
    }
    for row in list(edits):
        record = records[row]
        assert record
        if record.segments != fingerprint(" ".join(segments[row])):  # the segments were mended
            names[row] = transcription if from_form(row) == segments[row] else ""
            del edits[row]
            continue
        names[row] = record.transcription
        # Beside a column of IPA, a spelling has no bearing.
        if record.transcription in ("", UNDECIDED, Transcription.name):
            edits[row] = [key for key in edits[row] if record.forms[key] == record.forms.get(read)]
        if not edits[row]:
            del edits[row]
    for row, keys in edits.items():
        record, key = records[row], read if read in keys else keys[0]
        assert record
        if is_form := record.forms[key] == record.forms.get(read):
            rows[row] = list(rows[row])
            rows[row][columns.form] = rows[row][watched[key]]
        if is_form and names[row] in (transcription, UNDECIDED):
            if segments[row] != (new := from_form(row)):
                mended.append(row)
            segments[row], names[row] = new, transcription
            rows[row][columns.segments] = between.join(new)
        elif is_form and agrees(row):
            continue
        elif names[row] or are_transcriptions():
            option = f" and add --{names[row]}" * (names[row] not in ("", Transcription.name))
            raise InputError(
                f"{table.place(row)}: {table.header[watched[key]]} was changed, but "
                f"{table.header[columns.segments]} was not; change that too, or empty it{option}"
            )
        else:
            ignored.append(row)
    name = table.header[columns.segments]
    findings = {
        "Rows whose form was mended, and is segmented anew": mended,
        f"Rows where {name} was used, but no longer matches the form (empty it to use the form)": (
            sorted([*ignored, *(row for row, how in enumerate(names) if how == UNDECIDED)])
        ),
    }
    notes = [f"{what}: {some(table.numbers_of(x))}" for what, x in findings.items() if x]
    return Segmented(replace(table, rows=rows), segments, names, notes)


def _letters(segments: Form) -> str:
    """What is left once it does not matter how they were cut."""
    return "".join(pronounce(segments).sounds)
