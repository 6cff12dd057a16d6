"""What a cell in the linguist's column of loans may hold."""

import re
from functools import lru_cache

from lingpy_em.data.table import Table, clean, name_key
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import UNJUDGED
from lingpy_em.formats.columns.marks import FALSE, NO, TICKS, TRUE, YES
from lingpy_em.support.errors import InputError, some

#: We write these under LOAN for marks that stood elsewhere.
IS_LOAN, IS_INHERITED = "true", "inherited"
#: These are methods in our CLDF tables. The second also beats a mark of the dataset itself.
CONFIRMED, OVERRULED = "expert", "overruled"

# The scale of the World Loanword Database runs from "1. clearly borrowed" to "5. no evidence".
_LOAN = re.compile(
    r"(\d\. )?((very|highly|most|almost) )?((clear|certain|probabl[ey]|likely|definite)(ly)? ?)?"
    r"(loan(word)?s?|borrow(ed|ing)|lw|lehnwort|entlehnt|emprunt|préstamo|empréstimo|pinjaman"
    r"|заимствование|借词|借詞|(?<=\w)$)(( from| ?[<(,;:]).*)?|l|b|(<|from ) ?\w.*"
)
_INHERITED = re.compile(
    r"(\d\. )?(inherited|inh|i|native|indigenous|cognate|erbwort|ererbt|hérité|heredado|nativo|asli"
    r"|(no|very little) evidence( for borrowing)?|(not|no|non)[ -](a )?(loan(word)?|borrowed))"
)
_SUSPICION = re.compile(
    r"(\d\. )?(very )?"
    r"(perhaps|maybe|possibl[ey]|doubtful|uncertain|unlikely|probably (not|inherited))"
    r"( borrowed| (a )?loan)?"
)


def _says_no(key: str) -> bool:
    return not key or key in UNJUDGED | NO | FALSE or bool(_INHERITED.fullmatch(key))


@lru_cache(maxsize=2**10)
def says_loan(text: str) -> bool | None:
    """None if it says neither. A mere suspicion is no mark. A remark may follow a comma."""
    key = name_key(clean(text))
    first, *remark = (x.strip(" )") for x in re.split(r"[:;(]|,(?!\d)", key))
    if _says_no(first) or _SUSPICION.fullmatch(first) or first.endswith("?"):
        return False
    is_yes = first in YES | TRUE | TICKS or _LOAN.fullmatch(key)
    denied = any(x and (_says_no(x) or _SUSPICION.fullmatch(x)) for x in remark)
    return True if is_yes and not denied else None


def refuse_strange_loans(table: Table, at: int) -> None:
    cells = [row[at].strip() for row in table.rows]
    # In a grid, a cell may have a mark for each of several forms.
    unknown = (x for x in cells if says_loan(x) is None)
    if strange := [x for x in dict.fromkeys(unknown) if None in map(says_loan, x.split(","))]:
        raise InputError(
            f"{table.place(cells.index(strange[0]))}: under {table.title(at)}, "
            f"{some(list(map(repr, strange)), 3)} can mean neither yes nor no; write yes or no; "
            f"or add --donor-column {table.reference(at)} if every such text names a loan's source"
        )


def marked_loans(table: Table) -> list[bool]:
    """For each row. A value that says neither yes nor no is refused."""
    if (at := table.column(headers.LOAN)) is None:
        return [False] * len(table.rows)
    refuse_strange_loans(table, at)
    return [bool(says_loan(row[at])) for row in table.rows]


def marked_as_inherited(table: Table) -> frozenset[int]:
    """The rows that say no. A column that is filled throughout says so only for want of a mark."""
    keys = [name_key(clean(text)) for text in _loan_cells(table)]
    is_chosen = "" in keys
    return frozenset(
        row
        for row, key in enumerate(keys)
        if _INHERITED.fullmatch(key) or (is_chosen and denies_loan(key))
    )


def denies_loan(text: str) -> bool:
    key = name_key(clean(text))
    return (
        key in (NO | FALSE) - UNJUDGED
        or bool(_INHERITED.fullmatch(key))
        or key in ("wrong", "rejected", OVERRULED)
    )


def graded_rows(table: Table) -> set[int]:
    """These rows say in words, in any column of loans, that a loan is doubtful or is none."""
    return {
        row
        for header in headers.LOAN
        for row, text in enumerate(table.cells(header))
        if _SUSPICION.fullmatch(key := name_key(clean(text))) or _INHERITED.fullmatch(key)
    }


def with_marks(table: Table, marks: list[str]) -> Table:
    """The rows get these marks, so that an output still has them. A marked loan stays one,
    unless it is `OVERRULED`.
    """
    cells = [
        IS_INHERITED if new == OVERRULED else new if new and not says_loan(old) else old
        for old, new in zip(_loan_cells(table), marks, strict=True)
    ]
    at = table.column(headers.LOAN)
    return table.with_column(headers.LOAN[0], cells) if at is None else table.with_cells(at, cells)


def _loan_cells(table: Table) -> list[str]:
    at = table.column(headers.LOAN)
    return ["" if at is None else row[at] for row in table.rows]


def with_donors(table: Table, at: int) -> Table:
    """Any text in this column marks a loan, unless it says no."""
    marks = ["" if _says_no(name_key(clean(row[at]))) else IS_LOAN for row in table.rows]
    if at == table.column(headers.LOAN):
        table = table.renamed(at, headers.DONOR)
    return with_marks(table, marks)
