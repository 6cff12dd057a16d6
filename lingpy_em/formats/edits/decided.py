"""Putting the words, forms, notes and marks of loans that were decided into the table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import ByKind, Lexicon, OwnCells
from lingpy_em.data.word import Word
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.loans import CONFIRMED, IS_INHERITED, IS_LOAN, OVERRULED


def with_decided_cells(lexicon: Lexicon, sheet: Worksheet) -> Lexicon:
    """An output then has them as if the linguist had typed them there."""
    if not (sheet.forms or sheet.loan_marks or sheet.notes):
        return lexicon
    lexicon = _with_words(lexicon, sheet.words[len(lexicon.words) :])
    table, at, transcriptions = lexicon.table, lexicon.columns, list(lexicon.transcriptions)
    for names, needed in (headers.LOAN, sheet.loan_marks), (headers.NOTE, sheet.notes):
        if needed and table.column(names) is None:
            table = table.with_column(names[0], [""] * len(table.rows))
    edits = defaultdict[int, dict[int | None, str]](dict)
    for row, text in sheet.notes.items():
        edits[row][table.column(headers.NOTE)] = text
    for row, text in sheet.forms.items():
        edits[row][at.segments], transcriptions[row] = " ".join(sheet.words[row].segments), ""
        if lexicon.in_ipa:
            edits[row][at.form] = text
    for row, is_loan in sheet.loan_marks.items():
        edits[row][table.column(headers.LOAN)] = IS_LOAN if is_loan else IS_INHERITED
    rows = list(table.rows)
    for row, cells in edits.items():
        rows[row] = [cells.get(column, text) for column, text in enumerate(rows[row])]
    rejected = {row for row, is_loan in sheet.loan_marks.items() if not is_loan}
    words = [sheet.words[n] if n in sheet.forms else word for n, word in enumerate(lexicon.words)]
    loans = lexicon.loans()
    methods = {
        row: CONFIRMED if is_loan else OVERRULED if row in loans else IS_INHERITED
        for row, is_loan in sheet.loan_marks.items()
        if is_loan or row in loans or row not in lexicon.inherited
    }
    return replace(
        lexicon,
        words=words,
        table=replace(table, rows=rows),
        transcriptions=transcriptions,
        inherited=lexicon.inherited.difference(sheet.loan_marks) | rejected,
        mended=lexicon.mended.union(sheet.forms),
        has_new_notes=bool(sheet.notes),
        decided_loans={**lexicon.decided_loans, **methods},
    )


def _with_words(lexicon: Lexicon, new: Sequence[Word]) -> Lexicon:
    """Add a row for each. It has no form as yet, and no set in any of the lexicon's analyses."""
    if not new:
        return lexicon
    table, at, output, words = (
        lexicon.table,
        lexicon.columns,
        lexicon.output,
        [*lexicon.words, *new],
    )

    def grown(sets: Analysis) -> Analysis:
        return replace(sets, words=words, memberships=[*sets.memberships, *[()] * len(new)])

    def both(sets: ByKind) -> ByKind:
        return grown(sets[0]), grown(sets[1])

    # The family is a fact about the language, and each of its rows must have the same.
    family, rows = table.column(headers.FAMILY), list(table.rows)
    of_language = {word.language: row for word, row in zip(lexicon.words, rows, strict=True)}
    for word in new:
        cells = {at.id: str(word.id), at.language: word.language, at.concept: word.concept}
        cells[family] = "" if family is None else of_language[word.language][family]
        rows.append([cells.get(column, "") for column in range(len(table.header))])
    last = max(table.row_numbers)
    table = replace(
        table,
        rows=rows,
        row_numbers=[*table.row_numbers, *range(last + 1, last + 1 + len(new))],
        files=table.files and [*table.files, *[table.name] * len(new)],
    )
    if output:
        output = output._replace(
            written=grown(output.written),
            sets=both(output.sets),
            marks=[*output.marks, *[("", False)] * len(new)],
            own_cells=output.own_cells and [*output.own_cells, *[OwnCells()] * len(new)],
        )
    return replace(
        lexicon,
        words=words,
        table=table,
        given=lexicon.given._replace(sets=both(lexicon.given.sets)),
        output=output,
        transcriptions=[*lexicon.transcriptions, *[""] * len(new)],
    )


def notes_of(lexicon: Lexicon) -> list[str]:
    """Give each word's note, from the column in which a decision would put it."""
    at = lexicon.table.column(headers.NOTE)
    return ["" if at is None else row[at].strip() for row in lexicon.table.rows]
