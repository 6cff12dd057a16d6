"""From a table's rows to its words, in every format."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.data.lexicon import Columns, languages_named
from lingpy_em.data.table import Table
from lingpy_em.data.word import ExcludedWord, Word, WordId
from lingpy_em.formats.edits.form_edits import Segmented, with_form_edits
from lingpy_em.formats.edits.record import Record
from lingpy_em.formats.spelling.asjp import looks_like_asjp
from lingpy_em.formats.tables.cells import cell, is_no_word
from lingpy_em.formats.wordlists.options import Reading
from lingpy_em.phonetics.form import Form
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM, check_counts, check_limit

#: A word's id, language and concept.
Label = tuple[WordId, str, str]


class Words(NamedTuple):
    words: list[Word]
    #: Whether each form is itself marked as a loan.
    loans: list[bool]
    #: As `Lexicon.transcriptions`.
    transcriptions: list[str]
    #: With the segments that follow from forms that were mended in an output of ours.
    table: Table
    notes: list[str]


def words_of(
    table: Table,
    columns: Columns,
    labels: Sequence[Label],
    reading: Reading,
    records: Sequence[Record | None] | None,
    between: str = " ",
) -> Words:
    """:param records: None, unless the table is from an output of ours.

    :param between: What separates segments.
    """
    transcription, languages = reading.transcription, [language for _, language, _ in labels]
    excluded = set(languages_named(table.name, languages, reading.exclude_language))
    compared = ((language, concept) for _, language, concept in labels if language not in excluded)
    check_counts(table.name, compared)
    cells = [transcription.variants(text) if text else [] for text in _texts(table, columns.form)]
    forms = [variants[0] if variants else "" for variants in cells]
    transcription.survey(forms, languages)
    given = [tuple(text.replace(between, " ").split()) for text in _texts(table, columns.segments)]
    given = transcription.given(given)
    unsegmented = [i for i, form in enumerate(forms) if form and not given[i]]
    if transcription.must_apply and not unsegmented and records is None:
        raise InputError(
            f"{table.name}: every word has segments, so the profile would change nothing; "
            "leave it out, or remove that column"
        )

    def cut(row: int, text: str) -> Form:
        check_limit(table.place(row), len(text), "characters in a form", MAX_CHARACTERS_IN_FORM)
        variants = [] if not text or is_no_word(text) else transcription.variants(text)
        return transcription.segment(variants[0], languages[row]) if variants else ()

    found = Segmented(
        table,
        [
            x or (transcription.segment(form, language) if form else ())
            for x, form, language in zip(given, forms, languages, strict=True)
        ],
        ["" if x else transcription.name for x in given],
        [],
    )
    if records is not None:
        found = with_form_edits(found, columns, records, transcription.name, cut, between)
    words = [
        (ExcludedWord if label[1] in excluded else Word)(*label, segments)
        for label, segments in zip(labels, found.segments, strict=True)
    ]
    findings = {
        "Rows with several forms in a cell, of which the first was used (give each a row)": (
            table.numbers_of(i for i in unsegmented if len(cells[i]) > 1)
        ),
        "Read as words, but suspiciously frequent (for no word, write ?)": _placeholders(words),
    }
    notes = [f"{what}: {some(items)}" for what, items in findings.items() if items]
    if excluded:
        notes.append(f"Languages left unjudged, as asked: {some(sorted(excluded))}")
    if not reading.asjp and looks_like_asjp(
        ["".join(x) or y for x, y in zip(given, forms, strict=True)]
    ):
        notes.append("The forms look like ASJP code; if they are, add --asjp")
    loans = list(map(transcription.is_loan, forms))
    notes += found.notes + transcription.notes()
    return Words(words, loans, found.transcriptions, found.table, notes)


def columns_read(table: Table, columns: Columns) -> str:
    read = columns.language, columns.concept, columns.segments, columns.form
    return f"Columns read: {', '.join(table.header[at] for at in read if at is not None)}"


def _texts(table: Table, column: int | None) -> list[str]:
    texts = [cell(row, column) for row in table.rows]
    for i, text in enumerate(texts):
        if len(text) > MAX_CHARACTERS_IN_FORM:
            check_limit(table.place(i), len(text), "characters in a form", MAX_CHARACTERS_IN_FORM)
    return ["" if is_no_word(text) else text for text in texts]


def _placeholders(words: list[Word]) -> list[str]:
    """Forms that a language has for more concepts than homonymy explains."""
    sizes = Counter(word.language for word in words)
    uses = Counter((word.language, word.segments) for word in words if word.usable)
    return sorted({"".join(form) for (x, form), n in uses.items() if n > 2 + sizes[x] / 20})
