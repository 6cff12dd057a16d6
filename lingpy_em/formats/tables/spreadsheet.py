"""Writing a table that is meant for a spreadsheet, and reading it back."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from lingpy_em.data.table import Table
from lingpy_em.formats.tables.cells import as_text
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table

#: Excel shows IPA only after a byte-order mark. LingPy and EDICTOR read past it.
ENCODING = "utf-8-sig"
DELIMITERS = {".tsv": "\t", ".csv": ","}
#: It stands before text that a spreadsheet would take for a formula.
_MARK = "'"


def sheet_text(path: Path | None, header: Sequence[str], rows: Iterable[list[str]]) -> str:
    """The table has commas if the name ends in `.csv`, and else tabs."""
    text, delimiter = io.StringIO(), DELIMITERS.get(path.suffix.lower() if path else "", "\t")
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(_marked, row) for row in chain([header], rows))
    return text.getvalue()


def sheet_bytes(path: Path, header: Sequence[str], rows: Iterable[list[str]]) -> bytes:
    return sheet_text(path, header, rows).encode(ENCODING)


def read_sheet(path: Path, shape: Shape) -> Table:
    """The header and the cells come without the marks that `sheet_text` has put before them."""
    table = read_table(path, shape)
    header, *rows = (list(map(_unmarked, row)) for row in (table.header, *table.rows))
    return replace(table, header=header, rows=rows)


def _needs_mark(cell: str) -> bool:
    """A cell that only looks marked needs one too. A name such as 'Are'are does not."""
    bare = cell.lstrip(_MARK)
    return as_text(bare) != bare


def _marked(cell: str) -> str:
    return _MARK + cell if _needs_mark(cell) else cell


def _unmarked(cell: str) -> str:
    return cell.removeprefix(_MARK) if _needs_mark(cell) else cell
