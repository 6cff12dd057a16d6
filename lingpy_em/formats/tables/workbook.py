"""Reading a sheet of an Excel workbook. A formula gives the value that was saved with it."""

import datetime
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import openpyxl

from lingpy_em.data.table import Table, clean
from lingpy_em.formats.tables.rows import HEADER_WITHIN, Record, Shape, is_comment, tabulate
from lingpy_em.support.errors import InputError, did_you_mean, some
from lingpy_em.support.files import unpacked_size
from lingpy_em.support.limits import MAX_WORKBOOK_MEGABYTES, check_file_size

SUFFIXES = (".xlsx", ".xlsm")


class _Sheet(NamedTuple):
    visible: bool
    records: list[Record]


def read_workbook(path: Path, shape: Shape, sheet: str | None) -> Table:
    """Without a name, the sheet is the only visible one that has such a table."""
    sheets = _load(path)
    if sheet is None:
        names = [name for name, one in sheets.items() if one.visible]
    elif not (names := [name for name in sheets if name.casefold() == clean(sheet).casefold()]):
        raise InputError(f"{path}: no sheet {sheet!r}{did_you_mean(sheet, sheets)}")
    records = {name: sheets[name].records for name in names}
    tops = {
        name: [row for row in rows[:HEADER_WITHIN] if not is_comment("\t".join(row[1]))]
        for name, rows in records.items()
    }
    found = [name for name in names if shape.named_header(tops[name])]
    found = found or [name for name in names if shape.header(tops[name])]
    if not found and len(names) > 1 and "language" in shape.required:
        raise InputError(
            f"{path}: no sheet has columns named LANGUAGE and CONCEPT; if each language has a "
            "column, add --layout wide; if each has a sheet, put their words on one"
        )
    if not found:
        raise shape.no_header(str(path), (row for top in tops.values() for row in top))
    if len(found) > 1:
        raise InputError(
            f"{path}: the sheets {some(list(map(repr, found)))} each hold a table; "
            "choose one with --sheet, or save it as a file of its own"
        )
    rows, header = records[found[0]], shape.header(tops[found[0]])
    assert header is not None
    start = rows.index(header)
    above = ["\t".join(cells).strip() for _, cells in rows[:start]]
    return tabulate(str(path), header[1], rows[start + 1 :], above)


def _load(path: Path) -> dict[str, _Sheet]:
    try:
        check_file_size(path, unpacked_size(path), MAX_WORKBOOK_MEGABYTES)
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of the styles and extensions that it passes over
            whole, streamed = (
                openpyxl.load_workbook(file, read_only=mode, data_only=True, keep_links=False)
                for mode in (False, True)
            )
            return {
                clean(sheet.title): _Sheet(
                    sheet.sheet_state == "visible", _records(sheet, streamed[sheet.title])
                )
                for sheet in whole.worksheets
            }
    except (InputError, PermissionError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise InputError(
            f"{path}: not an Excel workbook, or one that is damaged or has a password"
        ) from error


def _filled(streamed: Any) -> Iterator[tuple[int, int]]:
    """The row and column of each value.

    A sheet that is loaded whole would make billions of empty cells if the last has so much as a
    colour. A streamed one does not, but knows nothing of merged cells.
    """
    streamed.reset_dimensions()  # or each row is as wide as the file says that the sheet is
    for row, values in enumerate(streamed.iter_rows(values_only=True), 1):
        yield from ((row, column) for column, x in enumerate(values, 1) if x is not None)


def _records(sheet: Any, streamed: Any) -> list[Record]:
    """The rows and columns that hold anything."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for row, column in _filled(streamed):
        if (text := _text(sheet.cell(row, column).value)).strip():
            rows[row][column] = text
    # A concept that is merged over its words' rows belongs to each. So does a header of two rows.
    for merged in sheet.merged_cells.ranges:
        if text := rows.get(merged.min_row, {}).get(merged.min_col, ""):
            for row in range(merged.min_row + 1, merged.max_row + 1):
                if row in rows:
                    rows[row][merged.min_col] = text
    columns = sorted({column for cells in rows.values() for column in cells})
    return [(row, [rows[row].get(column, "") for column in columns]) for row in sorted(rows)]


def _text(value: object) -> str:
    """As the sheet shows it, but for a number's format."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float | datetime.datetime):
        return str(value).removesuffix(".0").removesuffix(" 00:00:00")
    return "" if value is None else str(value)
