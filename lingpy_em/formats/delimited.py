"""Reading a text table as editors, spreadsheets and LingPy save it."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import webencodings

from lingpy_em.errors import InputError
from lingpy_em.table import Table, clean, header_key

DELIMITERS = "\t,;"

#: For each column that a table must have, the headers that it may go by.
Required = Mapping[str, Sequence[str]]


def read_table(path: Path, required: Required, *, wide: bool = False) -> Table:
    """The header is the first line that names the required columns; it also gives the delimiter.

    :param wide: Whether the columns look alike, so that a shifted cell would go unnoticed.
    """
    lines = _read_lines(path)
    blocks = lingpy_blocks(lines)
    start, delimiter = _find_header(path, lines, blocks, required)
    remarks = [line for line in lines[:start] if line.strip(DELIMITERS + " ")]
    # In a tab-separated wordlist `"` is text, unless the writer quoted even the header.
    quoted = delimiter != "\t" or lines[start].startswith('"')
    header = _split(lines[start], delimiter)
    body = [("" if i in blocks else line) for i, line in enumerate(lines)][start + 1 :]
    rows, numbers = [], []
    for number, cells in _records(path, body, start + 2, delimiter, quoted):
        if _is_remark(cells, header):
            remarks.append(delimiter.join(cells).rstrip(delimiter))
        elif any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{path}, row {number}: {len(cells)} cells, but the header has {len(header)}"
            )
        elif not quoted and 0 < len(cells) < len(header) and re.fullmatch(r'"[^"]+', cells[-1]):
            raise InputError(
                f"{path}, row {number}: a cell seems to hold a line break; "
                "remove it, or save the table as 'CSV UTF-8'"
            )
        elif any(cell.strip() for cell in cells) and cells != header:
            rows.append(cells)
            numbers.append(number)
    if wide:
        _check_lengths(path, header, rows, numbers)
    # Editors trim the tabs at the end of a line.
    rows = [(cells + [""] * len(header))[: len(header)] for cells in rows]
    remarks += [lines[i] for i in sorted(blocks) if i > start]
    kept = [i for i, name in enumerate(header) if clean(name) or any(r[i].strip() for r in rows)]
    names = [clean(header[i]) or f"COLUMN_{i + 1}" for i in kept]
    return Table(str(path), names, [[row[i] for i in kept] for row in rows], numbers, remarks)


def _check_lengths(
    path: Path, header: list[str], rows: list[list[str]], numbers: list[int]
) -> None:
    """Short rows pass only where it is plain that an editor trimmed every line."""
    odd = [
        (n, len(cells)) for n, cells in zip(numbers, rows, strict=True) if len(cells) != len(header)
    ]
    trimmed = len(odd) > 1 and all(cells[-1].strip() for cells in rows)
    padded = all(len(cells) == len(rows[0]) > len(header) for cells in rows)
    if odd and not trimmed and not padded:
        number, length = odd[0]
        raise InputError(
            f"{path}, row {number}: {length} cells, but the header has {len(header)}; "
            "a language without a word needs an empty cell"
        )


def _read_lines(path: Path) -> list[str]:
    try:
        text, _ = webencodings.decode(
            path.read_bytes(), "utf-8", "strict"
        )  # or UTF-16, by its mark
    except UnicodeDecodeError as error:
        row = len(error.object[: error.start + 1].splitlines())
        raise InputError(
            f"{path}, row {row}: not Unicode text; save the table as 'CSV UTF-8'"
        ) from None
    return re.split(r"\r*\n|\r", text)


def lingpy_blocks(lines: list[str]) -> set[int]:
    """The lines of the blocks that LingPy keeps beside the words: `<json>` … `</json>`."""
    inside: set[int] = set()
    opened: dict[str, int] = {}
    for i, line in enumerate(lines):
        if tag := re.fullmatch(r"<(/?)(\w+)(?: [^\t]*)?>\s*", line):
            if not tag[1]:
                opened[tag[2]] = i
            elif tag[2] in opened:
                inside.update(range(opened.pop(tag[2]), i + 1))
    return inside


def _find_header(
    path: Path, lines: list[str], blocks: set[int], required: Required
) -> tuple[int, str]:
    wanted = {role: set(map(header_key, names)) for role, names in required.items()}
    closest: tuple[int, list[str]] | None = None
    for i, line in enumerate(lines):
        if i in blocks or not line.strip():
            continue
        for delimiter in DELIMITERS:
            keys = {header_key(cell.strip('" ')) for cell in line.split(delimiter)}
            missing = [role for role, names in wanted.items() if not names & keys]
            # A comment may list the columns; a bare `#` heads a column of row numbers.
            if not missing and not re.match(r"#\s*\w", line):
                return i, delimiter
            if missing and line[0] not in "#@" and (not closest or len(missing) < len(closest[1])):
                closest = i, missing
    if closest is None:
        raise InputError(f"{path}: the file holds no table")
    row, (role, *_) = closest
    raise InputError(
        f"{path}, row {row + 1}: the header has no {role} column; "
        f"name one {' or '.join(required[role][:2])}"
        + (", and give each word a row of its own" if role == "language" else "")
    )


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != "\t"))


def _records(
    path: Path, lines: list[str], first: int, delimiter: str, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the number of the line on which it starts."""
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=delimiter != "\t",
        strict=True,
    )
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        hint = '; is a " unpaired?' if quoted else ""
        raise InputError(f"{path}, row {number}: cannot read the row ({error}){hint}") from None


def _is_remark(cells: list[str], header: list[str]) -> bool:
    """LingPy's comments (`#`, which also hides a row) and metadata (`@key: value`)."""
    if not cells:
        return False
    if not any(cell.strip() for cell in cells[1:]):
        return cells[0].startswith(("#", "@"))
    # In a column of forms or concepts, a full row may well begin with `#`.
    numbered = header_key(header[0]) in ("id", "#")
    return cells[0].startswith("#") and (numbered or len(cells) != len(header))
