"""From a table's rows to its words, in every format."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.data.languages import LanguageNames
from lingpy_em.data.lexicon import Columns
from lingpy_em.data.table import Table
from lingpy_em.data.word import ExcludedWord, Word, WordId
from lingpy_em.formats.columns import headers
from lingpy_em.formats.edits.form_edits import Segmented, with_form_edits
from lingpy_em.formats.edits.record import Record
from lingpy_em.formats.spelling.asjp import looks_like_asjp
from lingpy_em.formats.spelling.transcription import Transcription
from lingpy_em.formats.tables.cells import cell, is_no_word, items_in
from lingpy_em.formats.wordlists.options import Reading
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import is_unspaced, segment_cell, segment_ipa
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM, check_counts, check_limit

#: A word's id, language and concept.
Label = tuple[WordId, str, str]


class Words(NamedTuple):
    words: list[Word]
    #: Whether each form is itself marked as a loan.
    loans: list[bool]
    #: These three are as in `Lexicon`.
    transcriptions: list[str]
    languages: LanguageNames
    spelt: frozenset[int]
    #: With the segments that follow from forms that were mended in an output of ours.
    table: Table
    notes: list[str]


def words_of(
    table: Table,
    columns: Columns,
    labels: Sequence[Label],
    reading: Reading,
    names: LanguageNames,
    records: Sequence[Record | None],
    between: str = " ",
) -> Words:
    """:param records: Empty, unless the table is from an output of ours.

    :param between: What separates the items of a cell of segments.
    """
    transcription, languages = reading.transcription, [language for _, language, _ in labels]
    excluded = set(names.several(reading.exclude_language, table.name))
    compared = ((language, concept) for _, language, concept in labels if language not in excluded)
    check_counts(table.name, compared)
    given = transcription.given(_segments(table, columns.segments, languages, between, reading))
    texts = _texts(table, columns.form)
    spelt, on_spelling = _take_sounds(table, columns, reading, records, languages, given, texts)
    cells = [transcription.variants(text) if text else [] for text in texts]
    forms = [variants[0] if variants else "" for variants in cells]
    transcription.survey(forms, languages, names)
    unsegmented = [i for i, form in enumerate(forms) if form and not given[i]]
    if transcription.must_apply and not unsegmented and not records:
        raise InputError(
            f"{table.name}: every word has segments, so the profile would change nothing; "
            "leave it out, or name the column of spellings by --form-column"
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
        ["" if x or row in spelt else transcription.name for row, x in enumerate(given)],
        transcription.notes(),
    )
    if records:
        found = with_form_edits(found, columns, records, transcription.name, cut, between)
    words = [
        (ExcludedWord if label[1] in excluded else Word)(*label, segments)
        for label, segments in zip(labels, found.segments, strict=True)
    ]
    findings = {
        "Rows with several forms in a cell, of which the first was used (give each a row)": (
            table.numbers_of(i for i in unsegmented if len(cells[i]) > 1)
        ),
        "Rows with ~ within one word (for two words, put spaces around it)": table.numbers_of(
            i for i in unsegmented if "~" in forms[i] and "+" in found.segments[i]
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
    notes += on_spelling + found.notes
    return Words(words, loans, found.transcriptions, names, spelt, found.table, notes)


def per_concept(reading: Reading, records: Sequence[Record | None]) -> bool | None:
    """What the user says of the ids of their sets, or said in the run that wrote this output."""
    earlier = next((record.per_concept for record in records if record), None)
    return earlier if reading.set_ids is None else reading.per_concept


def _segments(
    table: Table, column: int | None, languages: Sequence[str], between: str, reading: Reading
) -> list[Form]:
    """A language whose cells hardly have spaces has whole forms there, and not segments."""
    texts = _texts(table, column)
    if between != " ":
        joint = " + " if between == "+" else " "
        texts = [joint.join(map(" ".join, items_in(text, between))) for text in texts]
    spaced = Counter(x for x, text in zip(languages, texts, strict=True) if " " in text)
    unspaced = Counter(
        language
        for language, text in zip(languages, texts, strict=True)
        if " " not in text and is_unspaced([text])
    )
    if reading.asjp:
        return [tuple(text.split()) for text in texts]
    return [
        segment_ipa(text) if unspaced[language] > spaced[language] else segment_cell(text)
        for language, text in zip(languages, texts, strict=True)
    ]


def _take_sounds(
    table: Table,
    columns: Columns,
    reading: Reading,
    records: Sequence[Record | None],
    languages: Sequence[str],
    given: list[Form],
    texts: list[str],
) -> tuple[frozenset[int], list[str]]:
    """Change `given` and `texts`, so that no spelling is taken for IPA beside real IPA.

    Returns the rows that have nothing but a spelling, and notes.
    """
    name = reading.transcription.name
    if name != Transcription.name:
        return frozenset(), []
    is_ipa = columns.form is None or headers.is_among(table.header[columns.form], headers.IPA)
    # What we cut once, we cut again. Version 1 cut every form, and kept no records.
    ours = {row for row, x in enumerate(records) if x and x.transcription == name and texts[row]}
    open_rows = [
        row for row, x in enumerate(given) if not (x or (texts[row] and (is_ipa or row in ours)))
    ]
    if not open_rows:
        return frozenset(), []
    notes = []
    phonetic = [at for at, x in enumerate(table.header) if headers.PHONETIC.fullmatch(x)]
    phonetic.sort(key=lambda at: not re.search("(?i)segments|tokens", table.header[at]))
    for at in (at for at in phonetic if at not in columns):
        is_cut = re.search("(?i)segments|tokens", table.header[at])
        cells = _texts(table, at)
        found = {row: (segment_cell if is_cut else segment_ipa)(cells[row]) for row in open_rows}
        for row in filter(found.get, open_rows):
            given[row] = found[row]
        if whose := sorted({languages[row] for row in open_rows if found[row]}):
            notes.append(f"Sounds taken from the column {table.header[at]}: {some(whose)}")
        open_rows = [row for row in open_rows if not found[row]]
    spellings = [
        _texts(table, at)
        for at, x in enumerate(table.header)
        if headers.is_among(x, headers.FORM, headers.ORTHOGRAPHY)
    ]
    spelt = {
        row: text
        for row in open_rows
        if (text := texts[row] or next((x[row] for x in spellings if x[row]), ""))
        and re.search(r"\w", text)
    }
    forms_are_ipa = not any(given) or ours or (records and not any(records))
    if forms_are_ipa and not is_ipa:
        spelt = {row: text for row, text in spelt.items() if not texts[row]}
    for row, text in spelt.items():
        if not reading.ipa:
            texts[row] = ""
        elif not texts[row]:
            given[row] = segment_ipa(text)
    return frozenset() if reading.ipa else frozenset(spelt), notes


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
