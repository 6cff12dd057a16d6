"""Reading wordlists: a row for each word, in a file or a `lingpy.Wordlist`."""

import re
from collections.abc import Sequence
from pathlib import Path

from lingpy import Wordlist

from lingpy_em.errors import InputError
from lingpy_em.formats import headers, wide
from lingpy_em.formats.cells import cell, free_ids, lingpy_id, unify_names
from lingpy_em.formats.judgements import judgement, loans_in, parts_in, set_ids_in
from lingpy_em.formats.reading import Reading
from lingpy_em.formats.spelling import Spelling
from lingpy_em.formats.table_file import read_table
from lingpy_em.formats.tables import Shape
from lingpy_em.formats.words import words_of
from lingpy_em.lexicon import Columns, Lexicon, WordId
from lingpy_em.table import Table, clean, header_key

#: With these, a `forms.csv` is a CLDF Wordlist even without metadata.
FORM_TABLE = ("ID", "Language_ID", "Parameter_ID", "Form")

_CONCEPT = headers.CONCEPT + headers.GLOSS_LANGUAGE
_LONG = Shape({"language": headers.LANGUAGE, "concept": _CONCEPT})


def read_wordlist(path: Path, reading: Reading) -> Lexicon:
    is_wide, spelling = reading.layout == "wide", reading.spelling()
    table = read_table(path, wide.SHAPE if is_wide else _LONG, reading.sheet)
    # Our outputs are long, and get run again with the options that made them.
    if is_wide and None in (table.column(headers.LANGUAGE), table.column(headers.CONCEPT)):
        table, notes = wide.lengthen(table, spelling)
        lexicon = from_table(table, reading, spelling)
        lexicon.notes[:1] = notes
        return lexicon
    if is_form_table(table):
        return from_table(table, reading, spelling, ["Language_ID"], ["Parameter_ID"])
    return from_table(table, reading, spelling)


def is_form_table(table: Table) -> bool:
    return Path(table.name).name == "forms.csv" and set(FORM_TABLE) <= set(table.header)


def from_lingpy(wordlist: Wordlist, reading: Reading) -> Lexicon:
    def text(value: object) -> str:
        if isinstance(value, list | tuple):
            return " ".join(map(str, value))
        return "" if value is None else str(value)

    names = [name.upper() for name in sorted(wordlist.header, key=wordlist.header.get)]
    # `Wordlist.from_cldf` can have a column "id" besides LingPy's own ids.
    header = ["ID", *("FORM_ID" if header_key(name) == "id" else name for name in names)]
    rows = [[str(i), *map(text, wordlist[i])] for i in wordlist]
    spelling = reading.spelling()
    return from_table(
        Table("the Wordlist", header, rows, list(wordlist)),
        reading,
        spelling,
        language=[wordlist._col_name],
        concept=[wordlist._row_name],
        # LexStat and Alignments can be told to use other columns.
        segments=[getattr(wordlist, "_segments", "TOKENS"), *headers.SEGMENTS],
        form=[getattr(wordlist, "_transcription", "IPA")] if not reading.recorded() else [],
    )


def from_table(
    table: Table,
    reading: Reading = Reading(),  # noqa: B008 (frozen)
    spelling: Spelling = Spelling(),  # noqa: B008
    language: Sequence[str] = headers.LANGUAGE,
    concept: Sequence[str] = _CONCEPT,
    segments: Sequence[str] = headers.SEGMENTS,
    form: Sequence[str] = (),
) -> Lexicon:
    language_at, concept_at = table.column(language), table.column(concept)
    if language_at is None or concept_at is None:
        raise _LONG.no_header(table.name, [(1, table.header)])
    segments_at, form_at = table.column(segments), table.column([*form, *spelling.headers])
    if segments_at is None and form_at is None:
        raise InputError(f"{table.name}: {_why_no_forms(table)}")
    columns = Columns(table.column(headers.ID), language_at, concept_at, segments_at, form_at)
    languages = [clean(row[language_at]) for row in table.rows]
    concepts = [clean(row[concept_at]) for row in table.rows]
    languages = unify_names(languages, concepts)
    concepts = unify_names(concepts, languages)
    labels = list(zip(_ids(table, columns.id), languages, concepts, strict=True))
    words, notes = words_of(table, columns, labels, spelling)
    set_ids = set_ids_in(table, words)
    marked = (spelling.is_loan(cell(row, form_at)) for row in table.rows)
    loans = list(map(max, loans_in(table, set_ids), marked))
    judged = list(map(judgement, set_ids)), parts_in(table, words), loans
    notes = _notes(table, columns) + notes
    return Lexicon(words, *judged, table, columns, notes=notes, reading=reading.recorded())


def _why_no_forms(table: Table) -> str:
    causes = {
        ("PREDICTED",): "this is a list of predictions, not of recorded words",
        headers.ASJP: "the forms are in ASJP code; add --asjp",
        headers.ORTHOGRAPHY: "the forms are not IPA; add --profile, or name their column IPA",
    }
    found = (cause for names, cause in causes.items() if table.column(names) is not None)
    return next(found, "no column of forms; name one IPA, or TOKENS if segmented")


def _notes(table: Table, columns: Columns) -> list[str]:
    read = [table.header[at] for at in columns[1:] if at is not None]
    notes = [f"Columns read: {', '.join(read)}"]
    if hidden := sum(line.startswith("#") and line.count("\t") > 1 for line in table.remarks):
        notes.append(f"Rows skipped because they begin with #: {hidden}")
    return notes


def _ids(table: Table, column: int | None) -> list[WordId]:
    """Numbers where they are numbers; a row without an id gets the next free number."""
    # Data frames write whole numbers as 1.0.
    given = [cell(row, column) for row in table.rows]
    if all(re.fullmatch(r"(\d+\.0)?", text) for text in given):
        given = [text.removesuffix(".0") for text in given]
    free = free_ids(given)
    return [lingpy_id(text) or text or next(free) for text in given]
