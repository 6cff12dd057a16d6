"""From rows of cells, in a text file or a workbook, to a table with a header."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lingpy_em.data.table import Table, clean, header_key
from lingpy_em.support.errors import InputError

#: A row's number in its file, and its cells.
Record = tuple[int, list[str]]

#: The rows, not counting comments, within which the header must stand.
HEADER_WITHIN = 1_000
#: The rows that may stand between a wide table's first full row and its header.
_GROUPINGS = 3
#: Opens the name that a column without a header gets.
UNNAMED = "COLUMN_"


class Shape(NamedTuple):
    """What kind of table to look for."""

    #: For each column that it must have, the headers that it may go by.
    required: Mapping[str, Sequence[str]]
    #: Whether the columns look alike, so that a shifted cell would go unnoticed.
    wide: bool = False
    #: Whether the first full row is the header, if none near it names the required columns.
    loose: bool = False

    def lacking(self, cells: list[str]) -> list[str]:
        keys = {header_key(cell.strip('" ')) for cell in cells}
        roles = self.required.items()
        return [role for role, names in roles if keys.isdisjoint(map(header_key, names))]

    def named_header(self, records: Sequence[Record]) -> Record | None:
        # Further down a wide table, "meaning" is one of the concepts.
        rows = _from_first_full(records)[: _GROUPINGS + 1] if self.loose else records
        return next((record for record in rows if not self.lacking(record[1])), None)

    def header(self, records: Sequence[Record]) -> Record | None:
        found = self.named_header(records)
        return found or (next(iter(_from_first_full(records)), None) if self.loose else None)

    def no_header(self, name: str, records: Iterable[Record]) -> InputError:
        rows = [(len(self.lacking(cells)), number, cells) for number, cells in records]
        if not rows:
            return InputError(f"{name}: the file holds no table")
        if self.loose:
            return InputError(f"{name}: a wide table needs a column of concepts, and two languages")
        _, number, cells = min(rows, key=lambda row: (row[0], -filled(row[2]), row[1]))
        role = self.lacking(cells)[0]
        return InputError(
            f"{name}, row {number}: the header has no {role} column; "
            f"name one {' or '.join(self.required[role][:2])}"
            + ", or add --layout wide if each language has a column"
            * (role == "language")
        )


def filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _from_first_full(records: Sequence[Record]) -> Sequence[Record]:
    """A title fills few cells. The corner of a header may be empty."""
    enough = max(2, 0.6 * max((filled(cells) for _, cells in records), default=0))
    full = (i for i, (_, cells) in enumerate(records) if len(cells) > 2 and filled(cells) >= enough)
    return records[next(full, len(records)) :]


def is_comment(line: str) -> bool:
    """Above the header. A bare `#` heads a column of row numbers."""
    return re.match(r"#(?![\t,;])|@", line) is not None


def tabulate(
    name: str,
    header: list[str],
    body: Iterable[Record],
    remarks: list[str],
    *,
    wide: bool = False,
    delimiter: str = "\t",
) -> Table:
    """:param remarks: The lines above the header. Those below it are added."""
    rows, numbers = [], []
    for number, cells in body:
        if _is_remark(cells, header):
            remarks.append(delimiter.join(cells).rstrip(delimiter))
        elif filled(cells[len(header) :]):
            raise InputError(
                f"{name}, row {number}: {len(cells)} cells, but the header has {len(header)}"
            )
        elif any(map(str.strip, cells)) and cells != header:
            rows.append(cells)
            numbers.append(number)
    if wide:
        _check_lengths(name, header, rows, numbers)
    # Editors trim the tabs at the end of a line.
    rows = [(cells + [""] * len(header))[: len(header)] for cells in rows]
    kept = [i for i, text in enumerate(header) if clean(text) or any(r[i].strip() for r in rows)]
    names = [clean(header[i]) or f"{UNNAMED}{i + 1}" for i in kept]
    return Table(name, names, [[row[i] for i in kept] for row in rows], numbers, remarks)


def _check_lengths(name: str, header: list[str], rows: list[list[str]], numbers: list[int]) -> None:
    """Short rows pass only where it is plain that an editor trimmed every line."""
    odd = [
        (n, len(cells)) for n, cells in zip(numbers, rows, strict=True) if len(cells) != len(header)
    ]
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
