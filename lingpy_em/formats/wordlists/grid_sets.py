"""The experts' sets in a grid: beside the words, in rows of codes, in one column, or a row each.

Codes and roots become numbers that hold in the whole list, so that an output needs no option.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lingpy_em.data.table import header_key
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import ids_from, is_code, label_from, refuse_strange_ids
from lingpy_em.formats.tables.cells import cell, is_blank, most, names_in
from lingpy_em.formats.wordlists.grid import SETS, Grid
from lingpy_em.formats.wordlists.options import PER_ROW, Reading
from lingpy_em.support.errors import InputError, Misreading, some

#: In a string of codes, for a word that is not judged.
_NO_CODE = "*?-–0."


class GridSets(NamedTuple):
    """Those that do not stand in a column beside each word."""

    #: By row and group: the text that names the sets of these words within their concept.
    codes: dict[int, list[str]]
    #: The rows that hold codes, and not words; or the column that holds them.
    rows: frozenset[int] = frozenset()
    column: int | None = None
    is_row_a_set: bool = False
    notes: Sequence[str] = ()


def sets_in(grid: Grid, reading: Reading) -> GridSets:
    header, table = grid.header, grid.header.table
    beside = [group.beside[SETS] for group in grid.groups if SETS in group.beside]
    for at in beside:
        _check(grid, at)
    found = _rows_of_codes(grid)
    column = grid.shared.get(
        SETS, None if beside or found.codes else _column_of_roots(grid, reading)
    )
    if bool(beside) + bool(found.codes) + (column is not None) > 1:
        columns = some([table.title(at) for at in (*beside, column) if at is not None], 4)
        columns += ", and in rows of codes" * bool(found.codes)
        raise InputError(
            f"{table.name}: there are sets in {columns}; "
            "keep one kind, and name the columns of the other by --exclude-column"
        )
    if column is not None and grid.transposed:
        raise InputError(
            f"{table.name}: {table.title(column)} has one cell for a whole language, so it holds "
            "no sets; each concept needs its own column of sets"
        )
    if column is not None:
        return _in_column(grid, column, reading)
    if reading.set_ids == PER_ROW or header_key(header.label(grid.keys[0])) == "cogid":
        if grid.transposed or beside or found.codes:
            raise InputError(f"{table.name}: --set-ids {PER_ROW} is for a wide table without ids")
        # By their words, so that the order of the rows has no bearing on the numbers.
        words = [[cell(row, group.words) for group in grid.groups] for row in table.rows]
        order = sorted(range(len(words)), key=words.__getitem__)
        codes = {row: [str(n)] * len(grid.groups) for n, row in enumerate(order, 1)}
        return GridSets(codes, is_row_a_set=True)
    return found


def _check(grid: Grid, at: int) -> None:
    table = grid.header.table
    refuse_strange_ids(
        [cell(row, at) for row in table.rows], table.reference(at), False, table.place
    )


def _rows_of_codes(grid: Grid) -> GridSets:
    """A sheet has them below nearly every row of words, or not at all."""
    table = grid.header.table
    rows = [[cell(row, group.words) for group in grid.groups] for row in table.rows]
    coded = [most([x for x in row if label_from(ids_from(x))], is_code) for row in rows]
    below = [i for i in range(1, len(rows)) if coded[i] and not coded[i - 1]]
    if len(below) < max(2, len(rows) / 3):
        return GridSets({})
    cells = [text for i in below for text in rows[i]]
    refuse_strange_ids(cells, "", False, lambda n: table.place(below[n // len(grid.groups)]))
    if not look_like_sets([rows[i] for i in below], grid.transposed):
        raise InputError(
            f"{table.name}, rows {some(table.numbers_of(below), 3)}: these hold no words, nor do "
            "their codes look like the ids of cognate sets; delete them"
        )
    note = "Sets read from the row of codes below each row of words"
    return GridSets({i - 1: rows[i] for i in below}, frozenset(below), notes=[note])


def _has_repeats(grid: Grid, reading: Reading) -> bool:
    """Whether more concepts have several rows than a few homonyms explain."""
    uses = Counter(names_in(grid.header.table.rows, grid.keys[0], reading.fill_down))
    return sum(n > 1 for n in uses.values()) > max(1, len(uses) / 10)


def _column_of_roots(grid: Grid, reading: Reading) -> int | None:
    """A root beside a concept's only row says nothing of which words come from it."""
    roots = (at for name, at in grid.shared.items() if headers.ROOT.fullmatch(name))
    found = next((at for at in roots if at not in grid.named), None)
    return found if _has_repeats(grid, reading) else None


def codes_length(cells: Sequence[str]) -> int:
    """Of a column like `aaab`, which has a code for each language in turn; 0 for any other."""
    length = Counter(map(len, cells)).most_common(1)[0][0] if cells else 0
    allowed = {*"abcdefghijklmnopqrstuvwxyz"[:length], *"123456789"[:length], *_NO_CODE}
    fits = most(cells, lambda text: len(text) == length and set(text.casefold()) <= allowed, 0.75)
    return length if length > 1 and fits else 0


def _in_column(grid: Grid, at: int, reading: Reading) -> GridSets:
    table, size, cells = grid.header.table, len(grid.groups), grid.header.cells(at)
    texts, title = [cell(row, at) for row in table.rows], table.title(at)
    are_ids = reading.set_ids or (most(cells, str.isdecimal) and _has_repeats(grid, reading))
    if are_ids or not (length := codes_length(cells)):
        _check(grid, at)
        note = f"Each row is a cognate set, as the column {title} names it"
        if most(cells, lambda text: all(x.label.isdecimal() for x in ids_from(text))):
            return GridSets({}, is_row_a_set=True, notes=[note])  # they can stand as they are
        codes = {row: [text] * size for row, text in enumerate(texts)}
        return GridSets(codes, column=at, is_row_a_set=True, notes=[note])
    if length != size:
        raise Misreading(
            f"{table.name}: {title} has {length} codes in a cell, but there are {size} languages "
            f"({some([group.name for group in grid.groups], 8)})",
            advice="name the columns that the codes are for, by --language-column; "
            f"if a cell is the id of its row's set, add --set-ids {PER_ROW}",
        )
    if misfits := [row for row, x in enumerate(texts) if len(x) != size and not is_blank(x)]:
        raise InputError(
            f"{table.name}, rows {some(table.numbers_of(misfits))}: {title} needs one code for "
            f"each of the {size} languages; write * for a word that is not judged"
        )
    codes = {row: ["" if x in _NO_CODE else x for x in text] for row, text in enumerate(texts)}
    return GridSets({row: x for row, x in codes.items() if len(x) == size}, column=at)


def numbered(
    concepts: Sequence[str], cells: Sequence[str], fold: Callable[[str], str]
) -> list[str]:
    """Cells of ids that hold within their concepts, with numbers that hold in the whole list."""
    found = [(concept, ids_from(text)) for concept, text in zip(concepts, cells, strict=True)]
    keys = sorted({(concept, fold(x.label)) for concept, ids in found for x in ids if x.label})
    numbers = {key: number for number, key in enumerate(keys, 1)}
    return [
        ", ".join(
            f"{'-' * x.loan}{numbers[concept, fold(x.label)]}{'?' * x.doubtful}"
            for x in ids
            if x.label
        )
        for concept, ids in found
    ]


def look_like_sets(lines: Sequence[Sequence[str]], transposed: bool) -> bool:
    """Whether ids are shared, and either are mostly of one concept, or start at 1 in each.

    The classes of nouns, tones and the numbers of pages are not so.

    :param lines: By row and group.
    """
    concepts = [
        [x.label.casefold() for text in line for x in ids_from(text) if x.label]
        for line in (zip(*lines, strict=True) if transposed else lines)
    ]
    uses = Counter(label for labels in concepts for label in set(labels))
    judged = list(filter(None, concepts))
    starts = most(judged, lambda labels: any(re.fullmatch(r"1[a-z]?|a|i", x) for x in labels))
    are_shared = any(len(set(labels)) < len(labels) for labels in judged)
    return are_shared and (starts or most(list(uses.values()), lambda n: n == 1, 0.7))
