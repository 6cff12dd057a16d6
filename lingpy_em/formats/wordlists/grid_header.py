"""The header of a table whose words stand in a grid of concepts and languages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lingpy_em.data.table import UNNAMED, Table, clean
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import is_code
from lingpy_em.formats.tables.cells import is_blank
from lingpy_em.formats.tables.rows import Merged
from lingpy_em.formats.wordlists.options import Reading
from lingpy_em.support.errors import Misreading

TRANSCRIPTIONS = headers.SEGMENTS + headers.IPA + headers.ASJP


class Header(NamedTuple):
    #: With only the rows below the header.
    table: Table
    #: For each column, its text in the first row and in the second. Either may be empty.
    upper: list[str]
    lower: list[str]

    def label(self, at: int) -> str:
        return self.upper[at] or self.lower[at]

    def cells(self, at: int) -> list[str]:
        """Those of the column that hold anything."""
        return [row[at].strip() for row in self.table.rows if not is_blank(row[at])]


def header_of(table: Table, reading: Reading) -> Header:
    upper = ["" if name.startswith(UNNAMED) else name for name in table.header]
    said = reading.header_rows[1:]
    if said and said != table.row_numbers[:1]:
        raise Misreading(f"{table.name}: the two rows of a header must follow each other")
    if not (said or (table.rows and _is_lower_row(table.rows[0], upper, reading))):
        return Header(table, upper, [""] * len(upper))
    lower = ["" if isinstance(text, Merged) else clean(text) for text in table.rows[0]]
    remarks = [*table.remarks, "\t".join(lower).strip()]
    body = replace(table, rows=table.rows[1:], row_numbers=table.row_numbers[1:], remarks=remarks)
    return Header(body, upper, lower)


def names_roles(cells: Sequence[str]) -> bool:
    """Whether the row has a header such as IPA several times, as only a header's second row has."""
    uses = Counter(map(clean, cells))
    return any(n > 1 and headers.is_among(x, TRANSCRIPTIONS, headers.FORM) for x, n in uses.items())


def _is_lower_row(cells: list[str], upper: list[str], reading: Reading) -> bool:
    """Without known headers, it must leave the corner empty, and name columns that have no name."""
    if names_roles(cells):
        return True
    corner_is_empty = not cells[0].strip() or isinstance(cells[0], Merged)
    below_nothing = [text for text, name in zip(cells[1:], upper[1:], strict=True) if not name]
    names_some = sum(not is_code(text) for text in below_nothing) > 1
    return corner_is_empty and names_some and reading.header_row is None
