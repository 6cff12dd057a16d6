"""Writing a table that is meant for a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from lingpy_em.formats.tables.cells import as_text
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.support.errors import InputError

#: Excel shows IPA only after a byte-order mark. LingPy and EDICTOR read past it.
ENCODING = "utf-8-sig"
_DELIMITERS = {".tsv": "\t", ".csv": ","}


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
    writer.writerow(header)
    writer.writerows([as_text(cell, "'") for cell in row] for row in rows)
    return text.getvalue()


def sheet_bytes(path: Path, header: Sequence[str], rows: Iterable[list[str]]) -> bytes:
    return sheet_text(path, header, rows).encode(ENCODING)
