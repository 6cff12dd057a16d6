"""From a table's rows to its words, in every format."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.cognate_table import Form
from lingpy_em.errors import InputError, some
from lingpy_em.formats.analysis import PARTIAL, SEGMENTED, WHOLE
from lingpy_em.formats.asjp import looks_like_asjp
from lingpy_em.formats.cells import cell, is_no_word
from lingpy_em.formats.reading import Reading
from lingpy_em.lexicon import Columns, ExcludedWord, Word, WordId, languages_named
from lingpy_em.limits import MAX_CHARACTERS_IN_FORM, check_counts, check_limit
from lingpy_em.table import Table

#: A word's id, language and concept.
Label = tuple[WordId, str, str]


class Words(NamedTuple):
    words: list[Word]
    #: Whether each form is itself marked as a loan.
    loans: list[bool]
    notes: list[str]


def words_of(
    table: Table, columns: Columns, labels: Sequence[Label], reading: Reading, between: str = " "
) -> Words:
    """:param between: What separates segments."""
    transcription, languages = reading.transcription, [language for _, language, _ in labels]
    excluded = set(languages_named(table.name, languages, reading.exclude_language))
    check_counts(table.name, (label[1:] for label in labels if label[1] not in excluded))
    cells = [transcription.variants(text) if text else [] for text in _texts(table, columns.form)]
    forms = [variants[0] if variants else "" for variants in cells]
    transcription.survey(forms, languages)
    given = [tuple(text.replace(between, " ").split()) for text in _texts(table, columns.segments)]
    given = transcription.given(given)
    unsegmented = [i for i, form in enumerate(forms) if form and not given[i]]
    is_output = any(name.lower() in (WHOLE, PARTIAL) for name in table.header)
    if transcription.must_apply and not unsegmented and not is_output:
        raise InputError(
            f"{table.name}: every word has segments, so the profile would change nothing; "
            "leave it out, or remove that column"
        )

    def from_form(i: int) -> Form:
        return transcription.segment(forms[i], languages[i]) if forms[i] else ()

    words = [
        (ExcludedWord if label[1] in excluded else Word)(*label, given[i] or from_form(i))
        for i, label in enumerate(labels)
    ]
    # In our own output, one of the two was corrected since, and we cannot tell which.
    compared = range(len(words)) if is_output and any(forms) else []
    corrected = [i for i in compared if words[i].segments != from_form(i)]
    if SEGMENTED not in table.remarks and len(corrected) > len(words) / 20:
        corrected = []  # the segments are not ours
    findings = {
        "Rows with several forms in a cell, of which the first was used (give each a row)": (
            table.numbers_of(i for i in unsegmented if len(cells[i]) > 1)
        ),
        "Rows where TOKENS was used, but no longer matches the form (empty it to use the form)": (
            table.numbers_of(corrected)
        ),
        "Read as words, but suspiciously frequent (for no word, write ?)": _placeholders(words),
    }
    notes = [f"{what}: {some(items)}" for what, items in findings.items() if items]
    if not reading.asjp and looks_like_asjp(
        ["".join(x) or y for x, y in zip(given, forms, strict=True)]
    ):
        notes.append("The forms look like ASJP code; if they are, add --asjp")
    return Words(words, list(map(transcription.is_loan, forms)), notes + transcription.notes())


def columns_read(table: Table, columns: Columns) -> str:
    return f"Columns read: {', '.join(table.header[at] for at in columns[1:] if at is not None)}"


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
