"""Reading wordlists: a row for each word, in a file or a `lingpy.Wordlist`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lingpy_em.data.analysis import Origin
from lingpy_em.data.lexicon import Columns, Lexicon
from lingpy_em.data.table import Table, clean, header_key
from lingpy_em.data.word import WordId
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.judgements import given_in
from lingpy_em.formats.columns.own_columns import (
    COGID,
    COGID_COPY,
    EMID,
    ORIGIN,
    OUR_ALIGNMENT,
    RECORD,
    STAMP,
    OwnColumns,
    parted,
    settings_from,
)
from lingpy_em.formats.edits.record import read_record
from lingpy_em.formats.edits.review import Records
from lingpy_em.formats.edits.version1 import read_version1
from lingpy_em.formats.tables.cells import cell, free_ids, lingpy_id, names_in, unify_names
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.formats.wordlists import wide
from lingpy_em.formats.wordlists.edits import read_edits
from lingpy_em.formats.wordlists.options import Reading
from lingpy_em.formats.wordlists.words import columns_read, words_of
from lingpy_em.support.errors import InputError

if TYPE_CHECKING:
    from lingpy import Wordlist

#: With these, a `forms.csv` is a CLDF Wordlist even without metadata.
FORM_TABLE = ("ID", "Language_ID", "Parameter_ID", "Form")

_CONCEPT = headers.CONCEPT + headers.GLOSS_LANGUAGE
_LONG = Shape({"language": headers.LANGUAGE, "concept": _CONCEPT})


def read_wordlist(path: Path, reading: Reading) -> Lexicon:
    is_wide = reading.layout == "wide"
    table = read_table(path, wide.SHAPE if is_wide else _LONG, reading.sheet)
    # Our outputs are long, and get run again with the options that made them.
    forms = headers.SEGMENTS + reading.transcription.headers
    long = Shape({"language": headers.LANGUAGE, "concept": headers.CONCEPT, "form": forms})
    if is_wide and long.lacking(table.header):
        table, notes = wide.lengthen(table, reading.transcription)
        return from_table(table, reading, columns_notes=notes)
    if is_form_table(table):
        return from_table(table, reading, ["Language_ID"], ["Parameter_ID"])
    return from_table(table, reading)


def is_form_table(table: Table) -> bool:
    return Path(table.name).name == "forms.csv" and set(FORM_TABLE) <= set(table.header)


def table_of(wordlist: "Wordlist") -> Table:
    def text(value: object) -> str:
        if isinstance(value, list | tuple):
            return " ".join(map(str, value))
        return "" if value is None else str(value)

    names = [name.upper() for name in sorted(wordlist.header, key=wordlist.header.get)]
    # `Wordlist.from_cldf` can have a column "id" besides LingPy's own ids.
    header = ["ID", *("FORM_ID" if header_key(name) == "id" else name for name in names)]
    rows = [[str(i), *map(text, wordlist[i])] for i in wordlist]
    return Table("the Wordlist", header, rows, list(wordlist))


def from_lingpy(wordlist: "Wordlist", reading: Reading) -> Lexicon:
    return from_table(
        table_of(wordlist),
        reading,
        language=[wordlist._col_name],
        concept=[wordlist._row_name],
        # LexStat and Alignments can be told to use other columns.
        segments=[getattr(wordlist, "_segments", "TOKENS"), *headers.SEGMENTS],
        form=[getattr(wordlist, "_transcription", "IPA")] if not reading.recorded() else [],
    )


def from_table(
    table: Table,
    reading: Reading | None = None,
    language: Sequence[str] = headers.LANGUAGE,
    concept: Sequence[str] = _CONCEPT,
    segments: Sequence[str] = headers.SEGMENTS,
    form: Sequence[str] = (),
    columns_notes: Sequence[str] = (),
) -> Lexicon:
    """:param columns_notes: On how the columns were taken, if the file had others."""
    reading, (table, own) = reading or Reading(), parted(table)
    language_at, concept_at = table.column(language), table.column(concept)
    if language_at is None or concept_at is None:
        raise _LONG.no_header(table.name, [(1, table.header)])
    segments_at = table.column(segments)
    form_at = table.column([*form, *reading.transcription.headers])
    if segments_at is None and form_at is None:
        raise InputError(f"{table.name}: {_why_no_forms(table)}")
    columns = Columns(table.column(headers.ID), language_at, concept_at, segments_at, form_at)
    languages, concepts = names_in(table.rows, language_at), names_in(table.rows, concept_at)
    languages = unify_names(languages, concepts)
    concepts = unify_names(concepts, languages)
    labels = list(zip(_ids(table, columns.id), languages, concepts, strict=True))
    cells = own.get(RECORD) or [""] * len(labels)
    records = [read_record(text, table.place(row)) for row, text in enumerate(cells)]
    is_output = any(records) or not own.keys().isdisjoint((*EMID, *COGID))
    words, loans, transcriptions, table, on_forms = words_of(
        table, columns, labels, reading, records if is_output else None
    )
    notes = [
        *(columns_notes or [columns_read(table, columns)]),
        *_notes(table, languages),
        *on_forms,
    ]
    given, output, on_edits = given_in(table, words, loans), None, list[str]()
    settings = settings_from(line for line in table.remarks if line.startswith(STAMP))
    if any(records):
        output, on_edits = read_edits(
            table, own, given, Records(words, records, settings, table.place)
        )
    elif is_output:
        _refuse_lost_records(table, own)
        table, output, on_edits = read_version1(table, own, given, settings)
    return Lexicon(
        words,
        given,
        output,
        table,
        columns,
        transcriptions,
        notes=notes + on_edits,
        reading=reading.recorded(words),
    )


def _refuse_lost_records(table: Table, own: OwnColumns) -> None:
    """Without them it reads as version 1, where a concept is the linguist's as a whole."""
    origins = {word for text in own.get(ORIGIN, ()) for word in text.split()}
    edited = not origins.isdisjoint(
        x.value for x in (Origin.CHECKED, Origin.CHANGED, Origin.WITHHELD)
    )
    if edited and not own.keys().isdisjoint((*COGID_COPY, OUR_ALIGNMENT)):
        raise InputError(
            f"{table.name}: the column {RECORD} is gone, so your edits cannot be told from our "
            f"guesses; restore it, or delete {ORIGIN} too to make each marked concept wholly yours"
        )


def _why_no_forms(table: Table) -> str:
    causes = {
        ("PREDICTED",): "this is a list of predictions, not of recorded words",
        headers.ASJP: "the forms are in ASJP code; add --asjp",
        headers.ORTHOGRAPHY: "the forms are not IPA; add --profile, or name their column IPA",
    }
    found = (cause for names, cause in causes.items() if table.column(names) is not None)
    return next(found, "no column of forms; name one IPA, or TOKENS if segmented")


def _notes(table: Table, languages: list[str]) -> Iterator[str]:
    for name in "DIALECT", "VARIETY":
        if len(set(zip(languages, map(clean, table.cells(name)), strict=True))) > 1.5 * len(
            set(languages)
        ):
            yield f"The column {name} was not used; to compare its varieties, name it DOCULECT"
    is_row = re.compile(r"#\S*[,;].*[,;]|#.*\t.*\t").match
    if hidden := sum(is_row(line) is not None and line[1] != "@" for line in table.remarks):
        yield f"Rows skipped because they begin with #: {hidden}"


def _ids(table: Table, column: int | None) -> list[WordId]:
    """Numbers where they are numbers; a row without an id gets the next free number."""
    # Data frames write whole numbers as 1.0.
    given = [cell(row, column) for row in table.rows]
    if all(re.fullmatch(r"(\d+\.0)?", text) for text in given):
        given = [text.removesuffix(".0") for text in given]
    free = free_ids(given)
    return [lingpy_id(text) or text or next(free) for text in given]
