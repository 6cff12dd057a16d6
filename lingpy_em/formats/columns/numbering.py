"""Turning the ids of other habits into ours, in which 0 is no set and -12 is a loan from set 12."""

import re
from collections.abc import Callable, Sequence

from lingpy_em.data.table import ORIGINAL, Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import ids_from
from lingpy_em.formats.columns.loans import IS_LOAN, with_marks
from lingpy_em.support.names import unused


def with_plain_ids(table: Table, from_zero: bool, starling: bool) -> Table:
    """The ids as they were typed stay in a column of their own.

    :param starling: Whether a negative number only says that the word is a loan.
    """
    if not (from_zero or starling) or (at := table.column(headers.SETS)) is None:
        return table
    ids = typed = [row[at].strip() for row in table.rows]
    if starling:
        loans = [any(x.loan for x in ids_from(text)) for text in typed]
        ids = ["" if is_loan else text for text, is_loan in zip(typed, loans, strict=True)]
        table = with_marks(table, [IS_LOAN * x for x in loans]) if any(loans) else table
    if from_zero:
        ids = [re.sub(r"(?<![\w.])\d+", lambda x: str(int(x[0]) + 1), text) for text in ids]
    original = unused(ORIGINAL + headers.SETS[0], table.header)
    return table.with_cells(at, ids).with_column(original, typed)


def numbered(
    concepts: Sequence[str], cells: Sequence[str], fold: Callable[[str], str]
) -> list[str]:
    """Cells of ids that hold within their concepts, with numbers that hold in the whole list."""
    found = [(concept, ids_from(text)) for concept, text in zip(concepts, cells, strict=True)]
    keys = sorted({(concept, fold(x.label)) for concept, ids in found for x in ids if x.label})
    numbers = {key: number for number, key in enumerate(keys, 1)}
    return [
        ", ".join(
            f"{'-' * x.loan}{numbers[concept, fold(x.label)]}{'?' * x.doubtful}"
            for x in ids
            if x.label
        )
        for concept, ids in found
    ]
