"""Laying a reading over its sheet. Nothing is guessed here: what does not fit is refused."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from lingpy_em.data import reading as roles
from lingpy_em.data.reading import HEADER, KEPT, UNUSED, Block, ColumnRole, Reading
from lingpy_em.data.table import Table, clean, letters
from lingpy_em.formats.sheets.grid import Grid, start_of
from lingpy_em.formats.tables.cells import is_blank
from lingpy_em.formats.tables.rows import Sheet
from lingpy_em.formats.wordlists.named_columns import joined_names
from lingpy_em.formats.wordlists.options import TRANSPOSED
from lingpy_em.support.errors import InputError, did_you_mean

OF_WORDS = roles.WORDS, roles.SEGMENTS, roles.SPELLING
_ANEW = "if the sheet has changed, mend the reading, or write it anew with `inspect --output`"


class Group(NamedTuple):
    name: str
    #: Its columns by their roles; and the others, which are not read.
    at: dict[str, int]
    kept: list[int]

    @property
    def words(self) -> int | None:
        """The column that shows where it has a word."""
        return next((self.at[role] for role in OF_WORDS if role in self.at), None)

    @property
    def columns(self) -> list[int]:
        return sorted([*self.at.values(), *self.kept])


class Part(NamedTuple):
    """A block of a reading, with the cells that it stands for."""

    block: Block
    grid: Grid
    #: One for each column of the grid.
    columns: list[ColumnRole]
    keys: list[int]
    groups: list[Group]
    #: The columns that go with every word of their row, as in a group.
    shared: dict[str, int]
    kept: list[int]
    fill_down: bool

    def row_names(self) -> list[str]:
        table, given = self.grid.table, {row.number: row.of for row in self.block.rows}
        names = joined_names(table, self.keys, self.fill_down)
        return [given.get(n) or name for n, name in zip(table.row_numbers, names, strict=True)]


def block_starts(reading: Reading) -> list[int]:
    """The number of each block's first row. The first block has all rows above it too."""
    return [0, *(min(row.number for row in x.rows) for x in reading.blocks[1:])]


def parts_of(sheet: Sheet, reading: Reading) -> list[Part]:
    transposed = reading.settings.get("layout") == TRANSPOSED
    for block in reading.blocks:
        check_rows(sheet, block)
    stops = [*block_starts(reading)[1:], None]
    return [
        _part(block, Grid(sheet, block.rows, stop, transposed), reading)
        for block, stop in zip(reading.blocks, stops, strict=True)
    ]


def check_rows(sheet: Sheet, block: Block, needs_header: bool = True) -> None:
    cells = dict(sheet.records)
    if len(block.numbers(HEADER)) > 1 or (needs_header and not block.numbers(HEADER)):
        raise InputError(
            f"{sheet.name}: each block of its reading needs one row that is the header"
        )
    for row in block.rows:
        start = start_of(cells.get(row.number, ()))
        if start != (row.start or start) or (row.role == HEADER and not start):
            raise InputError(
                f"{sheet.name}, row {row.number}: it begins with {start!r}, but the reading has "
                f"{row.start!r}; {_ANEW}"
            )


def columns_of(table: Table, titles: Sequence[str], block: Block) -> list[ColumnRole]:
    """One for each column of the table. One that the reading leaves out is unused."""
    given, found = {x.letter: x for x in block.columns}, []
    for at, title in enumerate(titles):
        column = given.pop(table.letter(at), ColumnRole(table.letter(at), "", UNUSED))
        if column.header and clean(column.header) != title:
            raise InputError(
                f"{table.name}, row {table.header_number}: column {column.letter} has the header "
                f"{title!r}, but the reading has {column.header!r}; {_ANEW}"
            )
        found.append(column._replace(header=title))
    for column in given.values():
        if column.header or column.role not in (KEPT, UNUSED):
            raise InputError(f"{table.name}: column {column.letter} is empty; {_ANEW}")
    return found


def _part(block: Block, grid: Grid, reading: Reading) -> Part:
    table = grid.table
    columns = columns_of(table, list(map(grid.title, grid.columns)), block)
    keys = [at for at, x in enumerate(columns) if x.role == grid.key_role]
    if not keys or (keys[1:] and not grid.transposed):
        raise InputError(f"{table.name}: its reading needs one column of {grid.key_role}")
    shared, groups = Group("", {}, []), list[Group]()
    for at, column in enumerate(columns):
        role, name = column.role, column.of
        if at in keys:
            continue
        if role in OF_WORDS and not (name := name or grid.upper[at]):
            raise InputError(
                f'{table.name}: column {column.letter} has no header, so write "{role} of NAME"'
            )
        if role in (roles.CONCEPTS, roles.LANGUAGES):
            raise InputError(f"{table.name}: in this layout, the header has the {role}")
        if not name and role in shared.at:
            raise InputError(
                f"{table.name}: the columns {table.letter(shared.at[role])} and {column.letter} "
                f"both have the {role} of whole rows; name one by --exclude-column, or in a "
                f'reading write "{role} of NAME"'
            )
        # A second column of one role begins another group of that name.
        group = next((x for x in reversed(groups) if x.name == name), None) if name else shared
        if group is None or role in group.at:
            groups.append(group := Group(name, {}, []))
        if role in (KEPT, UNUSED):
            group.kept.append(at)
        else:
            group.at[role] = at
    fill_down = bool(reading.settings.get("fill_down"))
    return Part(block, grid, columns, keys, groups, shared.at, shared.kept, fill_down)


def refuse_strays(parts: Sequence[Part]) -> None:
    """Sets, loans and the like that the user's reading gives to no words would be lost."""
    for part in parts:
        names = [x.name for x in part.groups if x.words is not None]
        for group in part.groups:
            for role, at in group.at.items() if group.words is None else ():
                problem = (
                    f"no column has the words of {group.name}{did_you_mean(group.name, names)}"
                )
                if group.name in names:
                    problem = "another column has that role already"
                raise InputError(
                    f'{part.grid.table.name}: its reading has "column {part.columns[at].letter} = '
                    f'{role} of {group.name}", but {problem}'
                )


def unused_cells(sheet: Sheet, reading: Reading) -> list[str]:
    """As a spreadsheet names them. Every other cell has a role, by its row or by its column."""
    starts = block_starts(reading)
    found = []
    for block, start, stop in zip(reading.blocks, starts, [*starts[1:], inf], strict=True):
        rows = {row.number: row.role for row in block.rows}
        used = {x.letter for x in block.columns if x.role != UNUSED}
        records = [record for record in sheet.records if start <= record[0] < stop]
        width = max((len(cells) for _, cells in records), default=0)
        unused = [at for at in range(width) if letters(at) not in used]
        header = max(block.numbers(HEADER), default=0)
        for number, cells in records if unused or UNUSED in rows.values() else ():
            role = rows.get(number, roles.WORDS if number > header else KEPT)
            places = range(width) if role == UNUSED else unused if role == roles.WORDS else ()
            found += [
                f"{letters(at)}{number}"
                for at in places
                if at < len(cells) and not is_blank(cells[at])
            ]
    return found
