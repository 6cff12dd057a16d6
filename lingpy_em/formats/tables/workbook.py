"""Reading a sheet of a workbook. A formula gives the value that was saved with it."""

import datetime
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lingpy_em.data.table import clean
from lingpy_em.formats.tables.rows import (
    HEADER_WITHIN,
    Covered,
    Merged,
    Record,
    Shape,
    Sheet,
    is_comment,
)
from lingpy_em.support.errors import InputError, did_you_mean, some
from lingpy_em.support.files import unpacked_size
from lingpy_em.support.limits import MAX_CELLS, MAX_WORKBOOK_MEGABYTES, check_file_size

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
#: The row and column of a merged cell's first corner, and of its last; all from 0.
_Merge = tuple[tuple[int, int], tuple[int, int]]


class _Page(NamedTuple):
    visible: bool
    records: list[Record]


def read_workbook(path: Path, shape: Shape, sheet: str | None) -> Sheet:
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
    if not found:
        raise shape.no_header(str(path), (row for top in tops.values() for row in top))
    if len(found) > 1:
        raise InputError(
            f"{path}: the sheets {some(list(map(repr, found)))} each hold a table; choose one "
            "with --sheet; if each has one language, head their columns Gloss and IPA"
        )
    header = shape.header(tops[found[0]])
    assert header is not None
    return Sheet(str(path), records[found[0]], header[0], title=found[0])


def sheets_of_lists(path: Path, shape: Shape, languages: Sequence[str]) -> dict[str, bool]:
    """Of a workbook with a sheet for each language: whether each visible sheet is such a list.

    :param languages: The headers that none of them may have.
    """
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        return {}
    pages = {name: x.records[:HEADER_WITHIN] for name, x in _load(path).items() if x.visible}
    found = {name: shape.named_header(rows) for name, rows in pages.items() if rows}
    heads = [header[1] for header in found.values() if header]
    if not heads[1:] or not all(map(Shape({"language": languages}).lacking, heads)):
        return {}
    return {name: bool(header) for name, header in found.items()}


def sheet_names(path: Path) -> list[str]:
    """Those that are visible, and hold anything. Only a workbook has any."""
    pages = _load(path) if path.suffix.lower() in SUFFIXES else {}
    return [name for name, page in pages.items() if page.visible and page.records]


def _load(path: Path) -> dict[str, _Page]:
    size = unpacked_size(path) if zipfile.is_zipfile(path) else path.stat().st_size
    check_file_size(path, size, MAX_WORKBOOK_MEGABYTES)
    too_large = f"{path}: a sheet spans over {MAX_CELLS:,} cells; delete any far from the table"
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            of_ods, sheets = _merges_in_ods(path), {}
            for about in book.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=not of_ods)
                    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
                        raise InputError(too_large)
                    merges = of_ods.get(about.name)
                    if merges is None:
                        merges = sheet.merged_cell_ranges
                    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                    visible = about.visible == SheetVisibleEnum.Visible
                    sheets[clean(about.name)] = _Page(visible, _records(values, merges))
            return sheets
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        unreadable = f"{path}: not a workbook, or one that is damaged or has a password"
        raise InputError(too_large if "limit" in str(error) else unreadable) from error


def _merges_in_ods(path: Path) -> dict[str, list[_Merge]]:
    """By sheet; nothing for other formats, of which calamine gives the merged cells itself."""
    if not (zipfile.is_zipfile(path) and zipfile.Path(path, "content.xml").exists()):
        return {}
    content = ElementTree.fromstring(zipfile.Path(path, "content.xml").read_bytes())
    return {x.attrib[f"{_ODS}name"]: list(_ods_merges(x)) for x in content.iter(f"{_ODS}table")}


def _ods_merges(sheet: ElementTree.Element) -> Iterator[_Merge]:
    top = 0
    for row in sheet.iter(f"{_ODS}table-row"):
        column = 0
        for cell in row:
            down, across = (
                int(cell.get(f"{_ODS}number-{x}-spanned", 1)) - 1 for x in ("rows", "columns")
            )
            if down or across:
                yield (top, column), (top + down, column + across)
            column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        top += int(row.get(f"{_ODS}number-rows-repeated", 1))


def _records(values: list[list], merges: list[_Merge]) -> list[Record]:
    """The rows that hold anything. A concept that is merged over several belongs to each."""
    rows = {i: [x if isinstance(x, str) else _text(x) for x in row] for i, row in enumerate(values)}
    rows = {i: cells for i, cells in rows.items() if any(map(str.strip, cells))}
    for (first, column), (last, right) in merges:
        if first in rows and column < len(rows[first]):
            for i in filter(rows.__contains__, range(first + 1, min(last + 1, len(values)))):
                rows[i][column] = Merged(rows[first][column])
            covered = Covered()
            covered.text = rows[first][column].strip()
            beside = slice(column + 1, right + 1)
            rows[first][beside] = [covered] * len(rows[first][beside])
    return [(i + 1, cells) for i, cells in rows.items()]


def _text(value: object) -> str:
    """As the sheet shows it, but for a number's format."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float | datetime.datetime):
        return str(value).removesuffix(".0").removesuffix(" 00:00:00")
    return str(getattr(value, "value", value))  # an error, such as #N/A, has its text there
