"""What a cell in the linguist's column of loans may hold."""

import re
from functools import lru_cache

from lingpy_em.data.table import Table, clean, name_key
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import UNJUDGED
from lingpy_em.formats.columns.marks import FALSE, NO, TICKS, TRUE, YES
from lingpy_em.support.errors import Misreading, some

# The scale of the World Loanword Database ends "1. clearly borrowed", "2. probably borrowed".
_LOAN = re.compile(
    r"(\d\. )?((clear|certain|probabl[ey]|likely|definite)(ly)? ?)?"
    r"(loan(word)?s?|borrow(ed|ing)|lw|lehnwort|entlehnt|emprunt|préstamo|empréstimo|pinjaman"
    r"|заимствование|借词|借詞|(?<=\w)$)(?!\w).*|l|b|(<|from ) ?\w.*"
)
_NO_LOAN = re.compile(
    r"(\d\. )?(inherited|inh|native|indigenous|cognate|erbwort|ererbt|hérité|heredado|nativo|asli"
    r"|(no|very little) evidence|non?-\w+|perhaps|maybe|possibl[ey]|doubtful|uncertain|unlikely"
    r"|probably (not|inherited))(?!\w).*|i"
)


@lru_cache(maxsize=2**10)
def says_loan(text: str) -> bool | None:
    """None if it says neither. A mere suspicion is no mark. A remark may follow the first word."""
    key = name_key(clean(text))
    first = re.split(r"[\s:;(]|,(?!\d)", key)[0]
    if not key or "?" in key or key in UNJUDGED or first in NO | FALSE or _NO_LOAN.fullmatch(key):
        return False
    return True if first in YES | TRUE | TICKS or _LOAN.fullmatch(key) else None


def marked_loans(table: Table) -> list[bool]:
    """For each row. A value that says neither yes nor no is refused."""
    if (at := table.column(headers.LOAN)) is None:
        return [False] * len(table.rows)
    header = table.header[at]
    cells = table.cells(header)
    if strange := list(dict.fromkeys(x for x in cells if says_loan(x) is None)):
        raise Misreading(
            f"{table.place(cells.index(strange[0]))}: under {header}, "
            f"{some(list(map(repr, strange)), 3)} can mean neither yes nor no",
            advice=f"write yes or no; or add --donor-column {table.reference(at)} if every such "
            "text names the source of a loan",
        )
    return [bool(says_loan(text)) for text in cells]


def with_loans(table: Table, loans: list[bool]) -> Table:
    """With these rows marked too, so that an output still has the marks."""
    if (at := table.column(headers.LOAN)) is None:
        return table.with_column(headers.LOAN[0], ("true" * loan for loan in loans))
    cells = (row[at] for row in table.rows)
    return table.with_cells(
        at,
        ("true" if loan and not says_loan(x) else x for x, loan in zip(cells, loans, strict=True)),
    )


def with_donors(table: Table, at: int) -> Table:
    """Any text in this column marks a loan, unless it says no."""
    loans = [says_loan(row[at]) is not False for row in table.rows]
    if at == table.column(headers.LOAN):
        table = table.renamed(at, headers.DONOR)
    return with_loans(table, loans)
