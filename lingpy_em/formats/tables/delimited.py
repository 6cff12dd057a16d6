"""Reading a text table as editors, spreadsheets and LingPy save it."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import webencodings

from lingpy_em.formats.tables.rows import HEADER_WITHIN, Record, Shape, Sheet, is_comment
from lingpy_em.support.errors import InputError
from lingpy_em.support.limits import check_file_size

DELIMITERS = "\t,;"
#: A header is mostly within so many lines. Further down, "meaning" is one of the glosses.
_BELOW_TITLE = 5

# A whole cell of a tab-separated file, as a spreadsheet quotes it.
_QUOTED = re.compile(r'(?<![^\t\n])"([^"\t]*(?:""[^"\t]*)*)"(?![^\t\n])')


def read_delimited(path: Path, shape: Shape) -> Sheet:
    """The header gives the delimiter."""
    lines = read_lines(path, "save the table as 'CSV UTF-8' or .xlsx")
    blocks = lingpy_blocks(lines)
    start, delimiter = _find_header(path, lines, blocks, shape)
    # A title may have any quotation marks, so each line above the header is read by itself.
    above = [
        (i + 1, [x] if i in blocks or is_comment(x) else _cells_of(x, delimiter))
        for i, x in enumerate(lines[:start])
    ]
    rest = [("" if i in blocks else line) for i, line in enumerate(lines)][start:]
    records = [*above, *_records(path, rest, start + 1, delimiter)]
    below = [lines[i] for i in sorted(blocks) if i > start]
    return Sheet(str(path), records, start + 1, delimiter, remarks=below)


def _cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, strict=True), [])
    except csv.Error:
        return line.split(delimiter)


def read_lines(path: Path, remedy: str) -> list[str]:
    """:param remedy: What to do with a file that is no Unicode text."""
    check_file_size(path, path.stat().st_size)
    advice = f"not Unicode text; {remedy}"
    try:  # UTF-16 is known by its mark
        text, _ = webencodings.decode(path.read_bytes(), "utf-8", "strict")
    except UnicodeDecodeError as error:
        row = len(error.object[: error.start + 1].splitlines())
        raise InputError(f"{path}, row {row}: {advice}") from None
    if "\0" in text:
        raise InputError(f"{path}: {advice}")
    return re.split(r"\r\r?\n|[\r\n]", text)


def lingpy_blocks(lines: list[str]) -> set[int]:
    """The lines of the blocks that LingPy keeps beside the words: `<json>` … `</json>`."""
    inside: set[int] = set()
    opened: dict[str, int] = {}
    for i, line in enumerate(lines):
        if line[:1] == "<" and (tag := re.fullmatch(r"<(/?)(\w+)(?: [^\t]*)?>\s*", line)):
            if not tag[1]:
                opened[tag[2]] = i
            elif tag[2] in opened:
                inside.update(range(opened.pop(tag[2]), i + 1))
    return inside


def _find_header(path: Path, lines: list[str], blocks: set[int], shape: Shape) -> tuple[int, str]:
    candidates = (
        (i + 1, re.sub(r'"[^"\t]*"', lambda cell: re.sub("[,;]", " ", cell[0]), line))
        for i, line in enumerate(lines)
        if i not in blocks and line.strip(DELIMITERS + " ") and not is_comment(line)
    )
    top = list(islice(candidates, HEADER_WITHIN))
    views = {x: [(number, line.split(x)) for number, line in top] for x in DELIMITERS}

    def fitness(delimiter: str) -> list[int]:
        """It shows a header that we know, or else cuts the most lines. Glosses have commas too."""
        rows = [cells for _, cells in views[delimiter]]
        first = (cells for cells in rows[:_BELOW_TITLE] if cells[1:] and not shape.wide)
        is_named = any(len(shape.lacking(cells)) < len(shape.required) for cells in first)
        return [is_named, *(sum(len(cells) > n for cells in rows) for n in (2, 1))]

    best = max(views, key=fitness)
    named = {} if shape.wide and shape.loose else views
    found = [(row[0] - 1, x) for x, view in named.items() if (row := shape.named_header(view))]
    if not found and (row := shape.header(views[best])):
        found = [(row[0] - 1, best)]
    if not found:
        raise shape.no_header(str(path), (record for view in views.values() for record in view))
    return min(found)


def _records(path: Path, lines: list[str], first: int, delimiter: str) -> Iterator[Record]:
    """Each row's cells, with the number of the line on which it starts."""
    quoted = delimiter != "\t" or _is_quoted(lines)
    number, width = first, lines[0].count(delimiter) + 1

    def feed() -> Iterator[str]:
        for i, line in enumerate(lines):
            opens_row = quoted and first + i == number
            if opens_row and '"' in line and _has_literal_quote(lines, i, delimiter, width):
                cells = line.replace('"', '""').split(delimiter)
                yield delimiter.join(f'"{cell}"' for cell in cells) + "\n"
            else:
                yield line + "\n"

    reader = csv.reader(
        feed(),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=delimiter != "\t",
        strict=True,
    )
    try:
        for cells in reader:
            if not quoted and 0 < len(cells) < width and re.fullmatch(r'"[^"]+', cells[-1]):
                raise InputError(
                    f"{path}, row {number}: a cell seems to hold a line break; "
                    "remove it, or save the table as 'CSV UTF-8'"
                )
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        hint = '; is a " unpaired?' if quoted else ""
        raise InputError(f"{path}, row {number}: cannot read the row ({error}){hint}") from None


def _has_literal_quote(lines: list[str], i: int, delimiter: str, width: int) -> bool:
    """Whether a whole row has a `"` that quotes no cell, and might swallow the next row."""
    try:
        next(csv.reader([lines[i]], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        following = (lines[k] for k in range(i + 1, len(lines)) if lines[k].strip())
        after = next((line for line in following if not is_comment(line)), lines[i])
        return lines[i].count(delimiter) == width - 1 <= after.count(delimiter)
    return False


def _is_quoted(lines: list[str]) -> bool:
    """In a tab-separated wordlist `"` is text, unless each is where a spreadsheet would put it."""
    text = "\n".join(lines)
    had_cause = any(re.search('[",;\n]', cell) for cell in _QUOTED.findall(text))
    return text.startswith('"') or (had_cause and '"' not in _QUOTED.sub("", text))
