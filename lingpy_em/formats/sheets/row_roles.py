"""Proposing the roles of a grid's rows: its headers, its rows of sets, and its remarks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from lingpy_em.data.reading import FAMILIES, HEADER, KEPT, LABELS, SETS, UNUSED
from lingpy_em.data.table import clean, header_key
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.glosses import glossed_in, languages_of, of_glosses
from lingpy_em.formats.columns.ids import is_code
from lingpy_em.formats.columns.kinds import CLEARLY, NUMBER, Kind, kind_of
from lingpy_em.formats.sheets.grid import Grid
from lingpy_em.formats.tables.cells import is_blank, most, repeats_above
from lingpy_em.formats.tables.rows import Merged, Record, Sheet, filled, from_first_full
from lingpy_em.formats.wordlists.options import TRANSPOSED, Options
from lingpy_em.support.errors import InputError

#: The header is among so many rows. Those above it number the columns, or group them.
_TOP = 6
#: A header has a corner and two names. A title with a date has less.
_NARROWEST = 3
#: One row of codes may be a concept such as "I". From this many on, they are a habit.
_FEWEST_SET_ROWS = 2
#: A sheet with rows of sets has one below nearly every row of words: half of all, or not much less.
_SHARE_OF_SET_ROWS = 1 / 3


def header_rows(sheet: Sheet, options: Options) -> list[dict[int, str]]:
    """For each block, the roles of the one or two rows of its header."""
    transposed, said = options.layout == TRANSPOSED, options.header_rows
    records = [record for record in sheet.records if filled(record[1])]
    numbers = [number for number, _ in records]
    if said[1:] and said[1:] != numbers[numbers.index(said[0]) + 1 :][:1]:
        raise InputError(f"{sheet.name}: the two rows of a header must follow each other")
    coded = _columns_of_codes([cells for number, cells in records if number > sheet.header])
    starts = [numbers.index(said[0] if said else _first_header(sheet, records, coded, transposed))]
    for at in range(starts[0] + 2, len(records) - 1):  # the last row heads nothing
        if at > starts[-1] + 1 and _is_new(records, at, starts[-1], coded, transposed):
            starts.append(at)
    found = [{numbers[at]: HEADER} for at in starts]
    for at, roles in zip(starts, found, strict=True):
        for number, cells in records[at + 1 : at + 2]:
            if said[1:] or names_roles(cells) or (not said and _names_more(cells, records[at][1])):
                roles[number] = LABELS
    return found


def _columns_of_codes(rows: Sequence[list[str]]) -> set[int]:
    uses: Counter[int] = Counter()
    codes: Counter[int] = Counter()
    for at, text in (cell for cells in rows for cell in enumerate(cells) if not is_blank(cell[1])):
        uses[at] += 1
        codes[at] += is_code(text.strip())
    return {at for at in uses if codes[at] > CLEARLY * uses[at]}


def _names(cells: Sequence[str], coded: set[int]) -> list[str]:
    """Without the corner. Above the sets, a header may have anything."""
    return [text for at, text in enumerate(map(clean, cells)) if text and at and at not in coded]


def _first_header(sheet: Sheet, records: list[Record], coded: set[int], transposed: bool) -> int:
    first = next(iter(from_first_full([x for x in records if x[0] <= sheet.header])), None)
    top = [x for x in records if x[0] >= (first[0] if first else sheet.header)][:_TOP]
    top = [x for x in top if not names_roles(x[1])] or top
    if transposed:  # of stacked blocks, the first may be too narrow to count as full
        rows = [x for x in records if x[0] <= top[-1][0] and filled(x[1]) >= _NARROWEST]
        if found := of_glosses({number: _names(cells, coded) for number, cells in rows}):
            return found[0]
    corners = headers.LANGUAGE if transposed else headers.CONCEPT
    if any(n == sheet.header and headers.is_among(x, corners) for n, cells in top for x in cells):
        return sheet.header
    # It names each column, as neither a title nor a row of subgroups does.
    candidates = top[:1]
    for record in top[1:]:
        if kind_of(_names(record[1], coded)) != Kind.NAMES:
            break
        if record[1][0].strip() and not describes(record[1]):
            candidates.append(record)
    return max(candidates, key=lambda x: len({t for t in x[1][1:] if not is_code(t)}))[0]


def _is_new(records: list[Record], at: int, start: int, coded: set[int], transposed: bool) -> bool:
    """Whether the row is a header again, with other names or with the same in another order.

    :param start: Where the header before it is.
    """
    header, cells, below = (records[i][1] for i in (start, at, at + 1))
    names, earlier = _names(cells, coded), _names(header, coded)
    if not names or list(map(clean, cells)) == list(map(clean, header)):
        return False
    same_corner = header_key(cells[0]) == header_key(header[0])

    def starts_anew() -> bool:
        """The row below has a name that the block above has had, and this row has none such."""
        keys = {clean(x[0]) for _, x in records[start + 1 : at]} - {""}
        return clean(below[0]) in keys and clean(cells[0]) not in keys

    if transposed:
        # The corner may stand behind a column that numbers the rows.
        same_corner |= bool(cells[1].strip()) and cells[1] == header[1] and is_code(cells[0])
        if not (same_corner or starts_anew()):
            return False
        return bool(glossed_in(names)) and glossed_in(names) == glossed_in(earlier)
    if names[1:] and most(names, set(earlier).__contains__):
        return True
    if same_corner:
        return bool(cells[0].strip()) and kind_of(names) == Kind.NAMES
    return (
        all(x[0].isupper() for x in names)
        and (headers.is_among(cells[0], headers.CONCEPT) or starts_anew())
        and kind_of(names) == Kind.NAMES != kind_of(_names(below, coded))
    )


def names_roles(cells: Sequence[str]) -> bool:
    """Whether the row has a header such as IPA several times, as only a header's second row has."""
    usual = headers.TRANSCRIPTIONS + headers.FORM
    return any(n > 1 and headers.is_among(x, usual) for x, n in Counter(map(clean, cells)).items())


def _names_more(cells: list[str], header: list[str]) -> bool:
    """Whether the row leaves the corner empty, and names columns that the header does not."""
    below_nothing = [x for x, name in zip(cells[1:], header[1:], strict=False) if not name.strip()]
    corner_is_empty = not cells[0].strip() or isinstance(cells[0], Merged)
    named = sum(not is_code(text) for text in below_nothing)
    return corner_is_empty and named > max(1, len(set(header[1:])) / 2)


def describes(line: Sequence[str]) -> bool:
    """Whether a line tells about the languages. "Village" does so if it has names, not words."""
    name, cells = clean(line[0]), [text.strip() for text in line[1:] if not is_blank(text)]
    has_names = most(cells, _is_no_word, CLEARLY)
    return bool(headers.CODE_OF_LANGUAGE.fullmatch(name)) or (
        has_names and bool(headers.ABOUT_LANGUAGE.fullmatch(name))
    )


def _is_no_word(text: str) -> bool:
    """It begins with a capital or a digit. Stress, brackets and ʔ may stand before any word."""
    telling = (x for x in text if x.isdigit() or (x.lower() != x.upper() and x != "ʔ"))
    return not next(telling, "").islower()


def other_rows(grid: Grid, key: int) -> dict[int, str]:
    """The roles of the rows below the header that hold no words."""
    table = grid.table
    coded = _columns_of_codes(table.rows)
    spoken = [at for at in grid.columns if at != key and at not in coded and grid.label(at)]
    spoken = [at for at in spoken if at > key] or spoken
    lines = {
        number: [clean(row[key]), *(row[at].strip() for at in spoken if not is_blank(row[at]))]
        for number, row in zip(table.row_numbers, table.rows, strict=True)
    }
    sets = _rows_of_sets(lines)
    lines = {number: line for number, line in lines.items() if line[1:] and number not in sets}
    found = dict.fromkeys(sets, SETS) | dict(_remarks(lines, grid.transposed))
    return found if grid.transposed else found | dict.fromkeys(_headings(grid, key), KEPT)


def _headings(grid: Grid, key: int) -> Iterator[int]:
    """Of sections; and footnotes. A gloss that looks like the others only lacks its words."""
    rows = grid.table.rows
    in_capitals = most([row[key] for row in rows if filled(row) > 1], str.isupper)
    for number, row, below in zip_longest(grid.table.row_numbers, rows, rows[1:]):
        text = clean(row[key])
        is_alone = text and filled(row) == 1 and not (below and repeats_above(below[key]))
        stands_out = text.isupper() and text[1:] and not in_capitals
        if is_alone and (stands_out or not languages_of(text)):
            yield number


def _rows_of_sets(lines: dict[int, list[str]]) -> list[int]:
    numbers = list(lines)
    coded = [most(line[1:], is_code) for line in lines.values()]
    below = [numbers[i] for i in range(1, len(lines)) if coded[i] and not coded[i - 1]]
    return below if len(below) >= max(_FEWEST_SET_ROWS, _SHARE_OF_SET_ROWS * len(lines)) else []


def _remarks(lines: dict[int, list[str]], transposed: bool) -> Iterator[tuple[int, str]]:
    """A line has its key first. Only by its kind is one told from the words."""
    kinds = {number: kind_of(line[1:]) for number, line in lines.items()}
    usual = {Kind.WORDS, *(kind for kind, _ in Counter(kinds.values()).most_common(1))}
    at_top = True
    for number, (name, *cells) in lines.items():
        kind = kinds[number]
        is_odd = at_top and kind not in usual
        if names_roles(cells):
            yield number, KEPT
        elif not transposed and describes([name, *cells]):
            yield number, FAMILIES if headers.is_among(name, headers.FAMILY) else KEPT
        elif most(cells, NUMBER.fullmatch if name else is_code) and Kind.CODES not in usual:
            yield number, KEPT if at_top else UNUSED
        elif is_odd and (not name or (transposed and kind == Kind.LABELS)):
            yield number, KEPT
        elif is_odd and kind == Kind.NAMES and not transposed and not languages_of(name):
            yield number, UNUSED
        else:
            at_top = False
