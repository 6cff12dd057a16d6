"""An output has each word twice, as a form and as segments. Whichever was mended counts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from lingpy_em.data.lexicon import Columns
from lingpy_em.data.table import Table, header_key
from lingpy_em.formats.columns.own_columns import SEGMENTED
from lingpy_em.formats.edits.record import Record, fingerprint, form_columns
from lingpy_em.formats.spelling.transcription import Transcription
from lingpy_em.formats.tables.cells import cell, segments_text
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import pronounce
from lingpy_em.support.errors import InputError, some

#: In place of a transcription's name, where form and segments differ and either may be the newer.
UNDECIDED = "undecided"
#: The forms are transcriptions, not spellings, if this share have their segments' sounds.
_TRANSCRIBED = 0.8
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
    if columns.form is None or columns.segments is None:
        return found
    words = _Words(found, columns.form, columns.segments, transcription, cut)
    if not any(records):
        words.compare_without_records()
    for row, record in enumerate(records):
        if record and not found.transcriptions[row]:  # else the segments were emptied
            words.take_edit(row, record, between)
    name, table = found.table.header[columns.segments], found.table
    undecided = [row for row, how in enumerate(words.transcriptions) if how == UNDECIDED]
    findings = {
        "Rows whose form was mended, and is segmented anew": words.mended,
        f"Rows where {name} was used, but no longer matches the form (empty it to use the form)": (
            sorted([*words.ignored, *undecided])
        ),
    }
    notes = [f"{what}: {some(table.numbers_of(x))}" for what, x in findings.items() if x]
    table = replace(table, rows=words.rows)
    return Segmented(table, words.segments, words.transcriptions, found.notes + notes)


class _Words:
    def __init__(
        self,
        found: Segmented,
        form_at: int,
        segments_at: int,
        transcription: str,
        cut: Callable[[int, str], Form],
    ) -> None:
        self._table, self._form_at, self._segments_at = found.table, form_at, segments_at
        self._transcription, self._cut = transcription, cut
        self._watched = form_columns(found.table.header)
        self._read = header_key(found.table.header[form_at])
        self.rows, self.segments = list(found.table.rows), list(found.segments)
        self.transcriptions = list(found.transcriptions)
        self.mended: list[int] = []
        self.ignored: list[int] = []

    def _from_form(self, row: int) -> Form:
        return self._cut(row, cell(self.rows[row], self._form_at))

    def _agrees(self, row: int) -> bool:
        return _letters(self._from_form(row)) == _letters(self.segments[row])

    @cached_property
    def _are_transcriptions(self) -> bool:
        rows = [row for row, segments in enumerate(self.segments) if segments]
        return sum(map(self._agrees, rows)) >= _TRANSCRIBED * len(rows)

    def compare_without_records(self) -> None:
        same = [self._from_form(row) == segments for row, segments in enumerate(self.segments)]
        if SEGMENTED in self._table.remarks or sum(same) >= _OURS * len(same):
            self.transcriptions = [
                self._transcription if is_same else "" if self._agrees(row) else UNDECIDED
                for row, is_same in enumerate(same)
            ]

    def take_edit(self, row: int, record: Record, between: str) -> None:
        if record.segments != fingerprint(" ".join(self.segments[row])):  # these were mended
            if self._from_form(row) == self.segments[row]:
                self.transcriptions[row] = self._transcription
            return
        how = self.transcriptions[row] = record.transcription
        if (key := self._edited_column(row, record)) is None:
            return
        if is_form := record.forms[key] == record.forms.get(self._read):
            self.rows[row] = cells = list(self.rows[row])
            cells[self._form_at] = cells[self._watched[key]]
        if is_form and how in (self._transcription, UNDECIDED):
            self.mended += [row] * (self.segments[row] != self._from_form(row))
            self.segments[row], self.transcriptions[row] = self._from_form(row), self._transcription
            cells[self._segments_at] = segments_text(self.segments[row], between)
        elif not (is_form and self._agrees(row)):
            if how or self._are_transcriptions:
                raise self._refusal(row, key, how)
            self.ignored.append(row)

    def _edited_column(self, row: int, record: Record) -> str | None:
        """The one that is read, or its copy; with a profile or ASJP code, any column of forms."""
        in_ipa = record.transcription in ("", UNDECIDED, Transcription.name)
        edited = [
            key
            for key, at in self._watched.items()
            if record.forms.get(key) not in (None, fingerprint(self.rows[row][at]))
            and (not in_ipa or record.forms[key] == record.forms.get(self._read))
        ]
        return self._read if self._read in edited else next(iter(edited), None)

    def _refusal(self, row: int, key: str, how: str) -> InputError:
        header = self._table.header
        option = "" if how in ("", Transcription.name) else f" and add --{how}"
        return InputError(
            f"{self._table.place(row)}: {header[self._watched[key]]} was changed, but "
            f"{header[self._segments_at]} was not; change that too, or empty it{option}"
        )


def _letters(segments: Form) -> str:
    """What is left once it does not matter how they were cut."""
    return "".join(pronounce(segments).sounds)
