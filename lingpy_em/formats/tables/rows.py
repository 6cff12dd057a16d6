"""From rows of cells, in a text file or a workbook, to a table with a header."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lingpy_em.data.table import UNNAMED, Table, clean, header_key, letters
from lingpy_em.support.errors import InputError, some

#: A row's number in its file, and its cells.
Record = tuple[int, list[str]]

#: The rows, not counting comments, within which the header must stand.
HEADER_WITHIN = 1_000
#: In place of the header's row.
NO_HEADER = 0
#: The rows that may stand between a table's first full row and its header.
_GROUPINGS = 3


class Merged(str):
    """The text of a cell that is merged with the one above it."""


class Covered(str):
    """An empty cell that is merged with the one to its left."""

    #: That of the merged cell.
    text = ""


class Shape(NamedTuple):
    """What kind of table to look for."""

    #: For each column that it must have, the headers that it may go by.
    required: Mapping[str, Sequence[str]]
    #: Whether the columns look alike, so that a shifted cell would go unnoticed.
    wide: bool = False
    #: Whether the first full row is the header, if no row names the required columns.
    loose: bool = False
    #: The number of the header's row, if the user has given it.
    row: int | None = None

    @classmethod
    def of(cls, *headers: str) -> "Shape":
        """A table that must have columns with just these headers."""
        return cls({name: [name] for name in headers})

    def lacking(self, cells: list[str]) -> list[str]:
        keys = {header_key(cell.strip('" ')) for cell in cells}
        roles = self.required.items()
        return [role for role, names in roles if keys.isdisjoint(map(header_key, names))]

    def named_header(self, records: Sequence[Record]) -> Record | None:
        if self.row is not None:
            records = [record for record in records if record[0] == self.row]
        elif self.wide and self.loose:  # further down, "meaning" is one of the concepts
            records = from_first_full(records)[: _GROUPINGS + 1]
        return next((record for record in records if not self.lacking(record[1])), None)

    def header(self, records: Sequence[Record]) -> Record | None:
        """If the table has none, its first row."""
        if self.row:
            return next((x for x in records if x[0] == self.row and filled(x[1]) > 1), None)
        found = self.named_header(records)
        return found or (next(iter(from_first_full(records)), None) if self.loose else None)

    def no_header(self, name: str, records: Iterable[Record]) -> InputError:
        rows = [(len(self.lacking(cells)), number, cells) for number, cells in records]
        if not rows:
            return InputError(f"{name}: the file holds no table")
        if self.row:
            return InputError(f"{name}: row {self.row} is no header; correct --header-row")
        if self.loose and self.wide:
            return InputError(f"{name}: a table needs a column of concepts, and one of words")
        _, number, cells = min(rows, key=lambda row: (row[0], -filled(row[2]), row[1]))
        role = self.lacking(cells)[0]
        return InputError(
            f"{name}, row {number}: the header has no {role} column; "
            f"name one {' or '.join(self.required[role][:2])}"
        )


def filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def from_first_full(records: Sequence[Record]) -> Sequence[Record]:
    """A title keeps to the left. A header reaches across the table, though it may have gaps."""
    reaches = [
        max((i for i, x in enumerate(cells) if x.strip()), default=0) for _, cells in records
    ]
    widest = max(reaches, default=0)
    enough = max(min(2, widest), widest / 2)
    full = (i for i, x in enumerate(records) if reaches[i] >= enough and filled(x[1]) > 1)
    return records[next(full, len(records)) :]


def is_comment(line: str) -> bool:
    """Above the header. A bare `#` heads a column of row numbers."""
    return re.match(r"#(?![\t,;])|@", line) is not None


class Sheet(NamedTuple):
    """All the rows of a text file, or of one sheet of a workbook."""

    name: str
    records: list[Record]
    #: The number of the row that seems to be the header.
    header: int
    #: Of a text file.
    delimiter: str = ""
    #: Of a workbook's sheet.
    title: str = ""
    #: The lines that LingPy keeps below the words.
    remarks: Sequence[str] = ()
    #: For the user, on what the file has besides.
    notes: Sequence[str] = ()

    def line(self, cells: Sequence[str]) -> str:
        """A row as the text of a remark."""
        between = self.delimiter or "\t"
        return between.join(cells).rstrip("\t,; ").lstrip("" if self.delimiter else between)

    def part(self, header: int, stop: int | None = None) -> "Sheet":
        """From this header to the row before `stop`, without any remarks around."""
        records = [x for x in self.records if header <= x[0] and (stop is None or x[0] < stop)]
        return self._replace(records=records, header=header, remarks=())


def tabulate(sheet: Sheet, shape: Shape) -> Table:
    """The lines above the header, and the comments below it, become remarks."""
    name, header_number = sheet.name, sheet.header
    remarks = [sheet.line(x) for n, x in sheet.records if n < header_number and filled(x)]
    records = [record for record in sheet.records if record[0] >= header_number]
    # A workbook's cells cannot be shifted by a lost delimiter.
    shape, header = shape._replace(wide=shape.wide and bool(sheet.delimiter)), records[0][1]
    if shape.row == NO_HEADER:
        header = [""] * len(header)
    else:
        del records[0]
    rows, numbers = [], []
    for number, cells in records:
        if _is_remark(cells, header):
            remarks.append(sheet.line(cells))
        elif any(map(str.strip, cells)) and cells != header:
            rows.append(cells)
            numbers.append(number)
    width = len(header)
    longer = [n for n, x in zip(numbers, rows, strict=True) if x[width:] and filled(x[width:])]
    # Editors trim the tabs at the end of a line, also those of a last column without a header.
    if longer and shape.wide and shape.loose and len(longer) > len(rows) / 2:
        header = header + [""] * (max(map(len, rows)) - len(header))
    elif longer:
        raise InputError(
            f"{name}, row{'s' * bool(longer[1:])} {some(list(map(str, longer)), 30)}: more cells "
            f"than the header's {len(header)}; remove what stands to the right of column "
            f"{letters(len(header) - 1)}, or give it a header"
        )
    if shape.wide:
        _check_lengths(name, header, rows, numbers)
    width = len(header)
    rows = [x if len(x) == width else (x + [""] * width)[:width] for x in rows]
    kept = [i for i, text in enumerate(header) if clean(text) or any(r[i].strip() for r in rows)]
    names = [clean(header[i]) or f"{UNNAMED}{i + 1}" for i in kept]
    rows = rows if len(kept) == width else [[row[i] for i in kept] for row in rows]
    return Table(name, names, rows, numbers, [*remarks, *sheet.remarks], kept, header_number)


def _check_lengths(name: str, header: list[str], rows: list[list[str]], numbers: list[int]) -> None:
    """Short rows pass only where it is plain that an editor trimmed every line."""
    odd = [
        (n, len(cells))
        for n, cells in zip(numbers, rows, strict=True)
        if len(cells) not in (1, len(header))
    ]  # one cell is the heading of a section
    trimmed = len(odd) > 1 and all(cells[-1].strip() for cells in rows)
    padded = all(len(cells) == len(rows[0]) > len(header) for cells in rows)
    if odd and not trimmed and not padded:
        number, length = odd[0]
        raise InputError(
            f"{name}, row {number}: {length} cells, but the header has {len(header)}; "
            "a language without a word needs an empty cell"
        )


def _is_remark(cells: list[str], header: list[str]) -> bool:
    """LingPy's comments (`#`, which also hides a row) and metadata (`@key: value`)."""
    if not cells or not cells[0].startswith(("#", "@")):
        return False
    if not filled(cells[1:]) or re.match(r"# \S|@\w+:", cells[0]):
        return True
    # In a column of forms or concepts, a full row may well begin with `#`.
    numbered = header_key(header[0]) in ("id", "#")
    return cells[0].startswith("#") and (numbered or len(cells) != len(header))
