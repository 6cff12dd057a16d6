"""Putting the forms and the marks of loans that were decided into the table of the words."""

from dataclasses import replace

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.worksheet import Worksheet
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.loans import CONFIRMED, IS_INHERITED, IS_LOAN, OVERRULED


def with_decided_cells(lexicon: Lexicon, sheet: Worksheet) -> Lexicon:
    """An output then has them as if the linguist had typed them there."""
    if not (sheet.forms or sheet.loan_marks):
        return lexicon
    table, at, transcriptions = lexicon.table, lexicon.columns, list(lexicon.transcriptions)
    if sheet.loan_marks and table.column(headers.LOAN) is None:
        table = table.with_column(headers.LOAN[0], [""] * len(table.rows))
    edits = {row: dict[int | None, str]() for row in (*sheet.forms, *sheet.loan_marks)}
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
        decided_loans={**lexicon.decided_loans, **methods},
    )
