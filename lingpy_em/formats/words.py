"""From a table's rows to its words, in every format."""

from collections.abc import Sequence

from lingpy_em.cognate_table import Form
from lingpy_em.errors import InputError, some
from lingpy_em.formats.analysis import PARTIAL, SEGMENTED, WHOLE
from lingpy_em.formats.asjp import Asjp, looks_like_asjp
from lingpy_em.formats.cells import cell, is_no_word
from lingpy_em.formats.spelling import Spelling
from lingpy_em.lexicon import Columns, Word, WordId
from lingpy_em.limits import MAX_CHARACTERS_IN_FORM, check_counts, check_limit
from lingpy_em.table import Table

#: A word's id, language and concept.
Label = tuple[WordId, str, str]


def words_of(
    table: Table, columns: Columns, labels: Sequence[Label], spelling: Spelling, between: str = " "
) -> tuple[list[Word], list[str]]:
    """The words, and notes on their forms. :param between: What separates segments."""
    check_counts(table.name, (label[1:] for label in labels))
    languages = [language for _, language, _ in labels]
    spelling.check_languages(set(languages))
    forms = _texts(table, columns.form)
    given = [tuple(text.replace(between, " ").split()) for text in _texts(table, columns.segments)]
    given = spelling.given(given)
    unsegmented = [i for i, form in enumerate(forms) if form and not given[i]]
    if spelling.must_apply and not unsegmented and table.column([WHOLE, PARTIAL]) is None:
        raise InputError(
            f"{table.name}: every word has segments, so the profile would change nothing; "
            "leave it out, or remove that column"
        )

    def from_form(i: int) -> Form:
        return spelling.segment(next(iter(spelling.variants(forms[i])), ""), languages[i])

    words = [
        Word(*label, given[i] or (from_form(i) if forms[i] else ()))
        for i, label in enumerate(labels)
    ]
    # In our own output, one of the two was corrected since, and we cannot tell which.
    compared = range(len(words)) if SEGMENTED in table.remarks and any(forms) else []
    findings = {
        "Rows with several forms in a cell, of which the first was used (give each a row)": [
            i for i in unsegmented if len(spelling.variants(forms[i])) > 1
        ],
        "Rows where TOKENS was used, but no longer matches the form (empty it to use the form)": [
            i for i in compared if words[i].segments != from_form(i)
        ],
    }
    notes = [f"{what}: {some(table.numbers_of(rows))}" for what, rows in findings.items() if rows]
    if not isinstance(spelling, Asjp) and looks_like_asjp(
        ["".join(x) or y for x, y in zip(given, forms, strict=True)]
    ):
        notes.append("The forms look like ASJP code; if they are, add --asjp")
    return words, notes + spelling.notes()


def _texts(table: Table, column: int | None) -> list[str]:
    texts = [cell(row, column) for row in table.rows]
    for i, text in enumerate(texts):
        if len(text) > MAX_CHARACTERS_IN_FORM:
            check_limit(table.place(i), len(text), "characters in a form", MAX_CHARACTERS_IN_FORM)
    return ["" if is_no_word(text) else text for text in texts]
