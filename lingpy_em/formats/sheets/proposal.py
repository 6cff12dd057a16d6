"""Our proposal for the reading of a grid. `doubts.py` says whether it is believable."""

from lingpy_em.data.reading import (
    KEPT,
    ROOTS,
    SETS,
    UNUSED,
    WORDS,
    Block,
    Reading,
    RowRole,
)
from lingpy_em.data.table import header_key
from lingpy_em.formats.columns.ids import is_code
from lingpy_em.formats.columns.kinds import FEWEST, Kind, kind_of
from lingpy_em.formats.sheets.blocks import Part, parts_of
from lingpy_em.formats.sheets.column_roles import ColumnGuess, label_in
from lingpy_em.formats.sheets.grid import Grid, start_of, word_in
from lingpy_em.formats.sheets.homonyms import numbered_apart
from lingpy_em.formats.sheets.row_roles import header_rows, other_rows
from lingpy_em.formats.tables.cells import is_blank, most, repeats_above
from lingpy_em.formats.tables.rows import Sheet, filled, is_comment
from lingpy_em.formats.wordlists.options import PER_ROW, STARLING, TRANSPOSED, Options
from lingpy_em.phonetics.sounds import IPA_LETTER


def propose(sheet: Sheet, options: Options) -> Reading:
    heads, cells = header_rows(sheet, options), dict(sheet.records)
    stops = [*map(min, heads[1:]), None]
    transposed, blocks = options.layout == TRANSPOSED, list[Block]()

    def rows_of(roles: dict[int, str]) -> list[RowRole]:
        """The ids in a row of sets may be corrected, so they do not identify it."""
        return [
            RowRole(number, "" if role == SETS else start_of(cells[number]), role)
            for number, role in sorted(roles.items())
        ]

    for roles, stop in zip(heads, stops, strict=True):
        grid = Grid(sheet, rows_of(roles), stop, transposed)
        others = other_rows(grid, ColumnGuess(grid, options).keys[0])
        if others:
            grid = Grid(sheet, rows_of(roles | others), stop, transposed)
        above = {} if blocks else rows_above(sheet, min(roles))
        blocks.append(Block(rows_of(above | roles | others), ColumnGuess(grid, options).roles()))
    reading = Reading(sheet.name, options.settings(sheet.title), blocks)
    parts = parts_of(sheet, reading)
    if not options.set_ids and (set_ids := _set_ids(parts[0])):
        reading = reading._replace(settings={**reading.settings, "set_ids": set_ids})
    if transposed:
        return reading._replace(blocks=_with_homonyms_in_columns(parts))
    are_tied = reading.settings.get("set_ids") in (PER_ROW, STARLING)
    return reading._replace(blocks=_with_homonyms_in_rows(parts, are_tied, cells))


def rows_above(sheet: Sheet, header: int) -> dict[int, str]:
    """They are titles and the like, unless they have words."""
    cells = dict(sheet.records)

    def has_words(row: list[str]) -> bool:
        texts = [text for text in row[1:] if text.strip() and not is_code(text.strip())]
        shows_it = len(texts) >= FEWEST or (texts[1:] and any(map(IPA_LETTER.search, texts)))
        return bool(shows_it) and kind_of(texts) == Kind.WORDS

    return {
        number: UNUSED if has_words(row) else KEPT
        for number, row in cells.items()
        if number < header and filled(row) and not is_comment(sheet.line(row))
    }


def _set_ids(part: Part) -> str | None:
    """The shared task's tables, and STARLING's, are known by their headers."""
    grid = part.grid
    if header_key(grid.label(part.keys[0])) == "cogid":
        return PER_ROW
    labels = [label_in(grid.upper[x.at[SETS]], x.name) for x in part.groups if SETS in x.at]
    is_starling = header_key(grid.label(part.keys[0])) == "word" and most(labels, "#".__eq__)
    return STARLING if is_starling else None


def _with_homonyms_in_columns(parts: list[Part]) -> list[Block]:
    """Two concepts with one gloss get a name each."""
    groups = [(part, group) for part in parts for group in part.groups]
    languages = {id(part): part.row_names() for part in parts}
    places = [
        {
            name
            for name, row in zip(languages[id(part)], part.grid.table.rows, strict=True)
            if not is_blank(word_in(row, group.words))
        }
        for part, group in groups
    ]
    names = iter(numbered_apart([x.name for _, x in groups], places, [False] * len(groups)))
    blocks = []
    for part in parts:
        own = {at: name for x, name in zip(part.groups, names, strict=False) for at in x.columns}
        columns = [x._replace(of=own.get(at, "")) for at, x in enumerate(part.columns)]
        blocks.append(part.block._replace(columns=columns))
    return blocks


def _with_homonyms_in_rows(
    parts: list[Part], are_tied: bool, cells: dict[int, list[str]]
) -> list[Block]:
    """:param are_tied: Whether the rows of one gloss are known to be one concept."""
    rows = [(part, row) for part in parts for row in part.grid.table.rows]
    places = [{x.name for x in p.groups if not is_blank(word_in(row, x.words))} for p, row in rows]
    tied = [
        are_tied or SETS in part.shared or ROOTS in part.shared or repeats_above(row[part.keys[0]])
        for part, row in rows
    ]
    glosses = [name for part in parts for name in part.row_names()]
    names = zip(glosses, numbered_apart(glosses, places, tied), strict=True)
    blocks = []
    for part in parts:
        own = zip(part.grid.table.row_numbers, names, strict=False)
        more = [RowRole(n, start_of(cells[n]), WORDS, new) for n, (old, new) in own if new != old]
        blocks.append(part.block._replace(rows=sorted([*part.block.rows, *more])))
    return blocks
