"""Writing a table that is meant for a spreadsheet, and reading it back."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from lingpy_em.data.table import Table
from lingpy_em.formats.tables.cells import as_text
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.support.errors import InputError

#: Excel shows IPA only after a byte-order mark. LingPy and EDICTOR read past it.
ENCODING = "utf-8-sig"
_DELIMITERS = {".tsv": "\t", ".csv": ","}
#: It stands before text that a spreadsheet would take for a formula.
_MARK = "'"


def check_name(path: Path) -> None:
    if path.suffix.lower() not in _DELIMITERS:
        raise InputError(f"{path}: the output is a table, so end its name in .tsv or .csv")


def check_notes(path: Path, *headers: Sequence[str]) -> None:
    """Even `force` spares a table with any of these headers once someone has added a column."""
    shared = [name for name in headers[0] if all(name in header for header in headers)]
    try:
        found = read_table(path, Shape({name: [name] for name in shared})).header
    except InputError:  # there is none, or it is something else
        return
    if all(Counter(found) - Counter(header) for header in headers):
        raise InputError(f"{path} has columns of your own; choose another name for the output")


def sheet_text(path: Path | None, header: Sequence[str], rows: Iterable[list[str]]) -> str:
    """With commas if the name ends in `.csv`, and else with tabs."""
    text, delimiter = io.StringIO(), _DELIMITERS.get(path.suffix.lower() if path else "", "\t")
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
