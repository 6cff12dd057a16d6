"""Finding each word's sounds among the columns, so that no spelling is taken for IPA beside IPA."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.data.lexicon import Columns
from lingpy_em.data.table import Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.edits.record import Record
from lingpy_em.formats.spelling.transcription import Transcription
from lingpy_em.formats.tables.cells import cell, is_no_word
from lingpy_em.formats.wordlists.options import Options
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import segment_cell, segment_ipa
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM, check_limit


class WordSounds(NamedTuple):
    #: For each row: its segments if any column has them; and its form, unless that is a spelling.
    segments: list[Form]
    forms: list[str]
    #: The rows that have nothing but a spelling.
    spelt: frozenset[int]
    #: By further column, the rows whose sounds are from there.
    taken: dict[int, list[int]]


def sounds_in(
    table: Table,
    columns: Columns,
    options: Options,
    records: Sequence[Record | None],
    given: Sequence[Form],
) -> WordSounds:
    """:param given: Those under the column of segments."""
    segments, forms, taken = list(given), texts_in(table, columns.form), {}
    if (ipa := options.transcription.name) != Transcription.name:
        return WordSounds(segments, forms, frozenset(), {})
    is_ipa = columns.form is None or headers.is_among(table.header[columns.form], headers.IPA)
    # What we cut once, we cut again. Version 1 cut every form, and kept no records.
    ours = {row for row, x in enumerate(records) if x and x.transcription == ipa and forms[row]}
    lacking = [
        row for row, x in enumerate(segments) if not (x or (forms[row] and (is_ipa or row in ours)))
    ]
    phonetic = [at for at, x in enumerate(table.header) if headers.PHONETIC.fullmatch(x)]
    for at in sorted(phonetic, key=lambda at: not headers.SEGMENTED.search(table.header[at])):
        if lacking and at not in columns:
            cut = segment_cell if headers.SEGMENTED.search(table.header[at]) else segment_ipa
            cells = texts_in(table, at)
            for row in lacking:
                segments[row] = cut(cells[row])
            taken[at] = [row for row in lacking if segments[row]]
            lacking = [row for row in lacking if not segments[row]]
    if not any(segments) or ours or (records and not any(records)):  # nothing speaks against IPA
        lacking = [row for row in lacking if not forms[row]]
    others = [
        texts_in(table, at)
        for at, name in enumerate(table.header)
        if lacking and headers.is_among(name, headers.FORM, headers.ORTHOGRAPHY)
    ]
    spellings = {row: forms[row] or next((x[row] for x in others if x[row]), "") for row in lacking}
    spelt = frozenset(row for row, text in spellings.items() if re.search(r"\w", text))
    for row in spelt:
        if not options.ipa:
            forms[row] = ""
        elif not forms[row]:
            segments[row] = segment_ipa(spellings[row])
    taken = {at: rows for at, rows in taken.items() if rows}
    return WordSounds(segments, forms, frozenset() if options.ipa else spelt, taken)


def texts_in(table: Table, column: int | None) -> list[str]:
    """Empty where a cell says that there is no word."""
    texts = [cell(row, column) for row in table.rows]
    for i, text in enumerate(texts):
        if len(text) > MAX_CHARACTERS_IN_FORM:
            check_limit(table.place(i), len(text), "characters in a form", MAX_CHARACTERS_IN_FORM)
    return ["" if is_no_word(text) else text for text in texts]
