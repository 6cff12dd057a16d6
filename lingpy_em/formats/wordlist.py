"""Reading wordlists: a row for each word, in a file or a `lingpy.Wordlist`."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from lingpy import Wordlist

from lingpy_em.errors import InputError
from lingpy_em.formats.delimited import read_table
from lingpy_em.lexicon import Columns, Lexicon, Word, WordId
from lingpy_em.sounds import segment_ipa
from lingpy_em.table import Table, clean

# The headers that each column may go by, the preferred first.
LANGUAGE = (
    "DOCULECT", "LANGUAGE", "TAXON", "TAXA", "LANGUAGES", "LANGUAGE_ID", "LANGUAGE_NAME",
    "VARIETY", "DIALECT",
)  # fmt: skip
CONCEPT = (
    "CONCEPT", "GLOSS", "CONCEPTS", "PARAMETER_ID", "MEANING", "CONCEPT_ID", "CONCEPT_NAME",
)  # fmt: skip
SEGMENTS = ("TOKENS", "IPATOKENS", "TOKENIZED_COUNTERPART", "SEGMENTS")
FORM = ("IPA", "FORM", "TRANSCRIPTION", "WORD", "COUNTERPART", "VALUE")
JUDGEMENT = ("COGID", "COGNATESET_ID", "COGNATE_SET", "COGNACY", "COGIDS")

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

    header = ["ID", *(name.upper() for name in sorted(wordlist.header, key=wordlist.header.get))]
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
        raise InputError(f"{table.name}: no column of forms; name one IPA, or TOKENS if segmented")
    words = [
        Word(
            word_id,
            clean(row[language_at]),
            clean(row[concept_at]),
            segments_of(cell(row, columns.segments), cell(row, columns.form)),
        )
        for word_id, row in zip(_ids(table, columns.id), table.rows, strict=True)
    ]
    return Lexicon(words, judgements_in(table), table, columns)


def cell(row: list[str], column: int | None) -> str:
    return "" if column is None else row[column].strip()


def segments_of(segments: str, form: str) -> tuple[str, ...]:
    return tuple(segments.split()) or segment_ipa(form)


def judgements_in(table: Table) -> list[str]:
    column = table.column(JUDGEMENT)
    return [judgement(cell(row, column).split()) for row in table.rows]


def judgement(set_ids: Sequence[str]) -> str:
    """One label for a word's expert sets: words of several sets must agree in all of them.

    A loan (a negative id) counts with its source; 0 and the signs for "missing" mean unjudged.
    """
    labels = [re.sub(r"^-?0*(\d+)(\.0+)?$", r"\1", clean(set_id)) for set_id in set_ids]
    return " ".join(labels) if set(labels) - {"", "0", "?", "-", "NA", "None"} else ""


def lingpy_id(text: str) -> int | None:
    """The id as a number, if LingPy can hold it unchanged."""
    return int(text) if re.fullmatch(r"[1-9][0-9]{0,14}", text) else None


def _ids(table: Table, column: int | None) -> list[WordId]:
    """Numbers where they are numbers; a row without an id gets the next free number."""
    given = [cell(row, column) for row in table.rows]
    free = count(max((lingpy_id(text) or 0 for text in given), default=0) + 1)
    return [lingpy_id(text) or text or next(free) for text in given]
