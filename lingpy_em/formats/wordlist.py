"""Reading wordlists: a row for each word, in a file or a `lingpy.Wordlist`."""

import re
from collections.abc import Sequence
from pathlib import Path

from lingpy import Wordlist

from lingpy_em.errors import InputError, some
from lingpy_em.formats.analysis import SEGMENTED
from lingpy_em.formats.cells import (
    cell,
    free_ids,
    lingpy_id,
    segments_of,
    unify_case,
)
from lingpy_em.formats.delimited import read_table
from lingpy_em.formats.judgements import judgement, loans_in, parts_in, set_ids_in
from lingpy_em.lexicon import Columns, Lexicon, Word, WordId
from lingpy_em.table import Table, clean, header_key

# The headers that each column may go by, the preferred first.
LANGUAGE = (
    "DOCULECT", "LANGUAGE", "TAXON", "TAXA", "LANGUAGES", "LANGUAGE_ID", "LANGUAGE_NAME",
    "VARIETY", "DIALECT",
)  # fmt: skip
CONCEPT = (
    "CONCEPT", "GLOSS", "CONCEPTS", "PARAMETER_ID", "MEANING", "CONCEPT_ID", "CONCEPT_NAME",
)  # fmt: skip
SEGMENTS = ("TOKENS", "IPATOKENS", "TOKENIZED_COUNTERPART", "SEGMENTS")
FORM = (
    "IPA", "PHONETIC", "PHONEMIC", "PRONUNCIATION", "TRANSCRIPTION", "FORM", "WORD", "COUNTERPART",
    "VALUE",
)  # fmt: skip

#: With these, a `forms.csv` is a CLDF Wordlist even without metadata.
FORM_TABLE = ("ID", "Language_ID", "Parameter_ID", "Form")


def read_wordlist(path: Path) -> Lexicon:
    table = read_table(path, {"language": LANGUAGE, "concept": CONCEPT})
    if is_form_table(table):
        return from_table(table, language=["Language_ID"], concept=["Parameter_ID"])
    return from_table(table)


def is_form_table(table: Table) -> bool:
    return Path(table.name).name == "forms.csv" and set(FORM_TABLE) <= set(table.header)


def from_lingpy(wordlist: Wordlist) -> Lexicon:
    def text(value: object) -> str:
        if isinstance(value, list | tuple):
            return " ".join(map(str, value))
        return "" if value is None else str(value)

    names = [name.upper() for name in sorted(wordlist.header, key=wordlist.header.get)]
    # `Wordlist.from_cldf` can have a column "id" besides LingPy's own ids.
    header = ["ID", *("FORM_ID" if header_key(name) == "id" else name for name in names)]
    rows = [[str(i), *map(text, wordlist[i])] for i in wordlist]
    return from_table(
        Table("the Wordlist", header, rows, list(wordlist)),
        language=[wordlist._col_name],
        concept=[wordlist._row_name],
        # LexStat and Alignments can be told to use other columns.
        segments=[getattr(wordlist, "_segments", "TOKENS"), *SEGMENTS],
        form=[getattr(wordlist, "_transcription", "IPA"), *FORM],
    )


def from_table(
    table: Table,
    language: Sequence[str] = LANGUAGE,
    concept: Sequence[str] = CONCEPT,
    segments: Sequence[str] = SEGMENTS,
    form: Sequence[str] = FORM,
) -> Lexicon:
    language_at, concept_at = table.column(language), table.column(concept)
    assert language_at is not None and concept_at is not None
    columns = Columns(
        table.column(["ID"]), language_at, concept_at, table.column(segments), table.column(form)
    )
    if columns.segments is None and columns.form is None:
        if table.column(["PREDICTED"]) is not None:
            raise InputError(f"{table.name}: this is a list of predictions, not of recorded words")
        raise InputError(f"{table.name}: no column of forms; name one IPA, or TOKENS if segmented")
    languages = [clean(row[language_at]) for row in table.rows]
    concepts = [clean(row[concept_at]) for row in table.rows]
    languages = unify_case(languages, concepts)
    concepts = unify_case(concepts, languages)
    forms = [segments_of(cell(r, columns.segments), cell(r, columns.form)) for r in table.rows]
    words = list(map(Word, _ids(table, columns.id), languages, concepts, forms))
    set_ids = set_ids_in(table, words)
    judged = list(map(judgement, set_ids)), parts_in(table, words), loans_in(table, set_ids)
    return Lexicon(words, *judged, table, columns, notes=_notes(table, columns, words))


def _notes(table: Table, columns: Columns, words: list[Word]) -> list[str]:
    read = [table.header[at] for at in columns[1:] if at is not None]
    notes = [f"Columns read: {', '.join(read)}"]
    if hidden := sum(line.startswith("#") and line.count("\t") > 1 for line in table.remarks):
        notes.append(f"Rows skipped because they begin with #: {hidden}")
    if SEGMENTED in table.remarks and columns.form is not None:
        # One of the two was corrected since, and we cannot tell which.
        changed = [
            str(number)
            for word, row, number in zip(words, table.rows, table.row_numbers, strict=True)
            if word.segments != segments_of("", cell(row, columns.form))
        ]
        if changed:
            notes.append(
                "Rows where TOKENS, which was used, no longer matches the form (empty it to "
                f"use the form): {some(changed)}"
            )
    return notes


def _ids(table: Table, column: int | None) -> list[WordId]:
    """Numbers where they are numbers; a row without an id gets the next free number."""
    # Data frames write whole numbers as 1.0.
    given = [cell(row, column) for row in table.rows]
    if all(re.fullmatch(r"(\d+\.0)?", text) for text in given):
        given = [text.removesuffix(".0") for text in given]
    free = free_ids(given)
    return [lingpy_id(text) or text or next(free) for text in given]
