"""Following a reading: from a grid to a table with a row for each word."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lingpy_em.data import reading as roles
from lingpy_em.data.table import ORIGINAL, Table, header_key
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import refuse_strange_ids
from lingpy_em.formats.columns.kinds import NO_CODE, codes_in, with_final_id
from lingpy_em.formats.columns.loans import refuse_strange_loans, with_donors
from lingpy_em.formats.columns.numbering import numbered, with_plain_ids
from lingpy_em.formats.columns.roles import HEADERS
from lingpy_em.formats.sheets.blocks import Group, Part
from lingpy_em.formats.sheets.column_roles import label_in
from lingpy_em.formats.sheets.grid import word_in
from lingpy_em.formats.tables.cells import cell, is_blank, is_no_word
from lingpy_em.formats.tables.rows import Sheet, filled
from lingpy_em.formats.wordlists.options import A_SET, AFTER_FORMS, PER_ROW, STARLING, Options
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM
from lingpy_em.support.names import UniqueNames

_SAME = re.compile(r"""(?i)["”“〃=]|''|,,|id\.|idem|ditto""")
#: STARLING has such a number beside each empty cell.
_NO_SET = re.compile(r"0|-\d+")
#: What follows a root: a remark in brackets, or its own origin.
_AFTER_ROOT = re.compile(r"(?s)\s+(\((?!\?\))|[<\[]).*")
SETS, LOAN = headers.SETS[0], headers.LOAN[0]
#: For each role, its header in the long table.
_HEADERS = {role: names[0] for role, names in HEADERS.items() if role in roles.IN_GRID} | {
    roles.DONORS: headers.DONOR,
    roles.SPELLING: "spelling",
}


class _Entry(NamedTuple):
    """This becomes one row of the long table."""

    number: int
    language: str
    concept: str
    form: str
    #: By their headers there.
    others: dict[str, str]


class Lengthened(NamedTuple):
    #: It keeps every cell.
    table: Table
    #: For each row, the ids that stood beside its word or below it.
    typed_sets: list[str]


def lengthen(sheet: Sheet, parts: Sequence[Part], options: Options) -> Lengthened:
    ways = {way for part in parts for way in _ways_of_sets(part, options)}
    if len(ways) > 1:
        raise InputError(
            f"{sheet.name}: there are sets {' and '.join(sorted(ways))}; keep one kind, and name "
            "the columns of the other by --exclude-column"
        )
    entries = [entry for part in parts for entry in _entries(part, options)]
    spellings: dict[str, str] = {}  # "notes" and "Notes" are one column
    for name in dict.fromkeys(name for entry in entries for name in entry.others):
        spellings.setdefault(header_key(name), name)
    rows = []
    for entry in entries:
        others = {header_key(name): text for name, text in entry.others.items()}
        rows.append([*entry[1:4], *(others.get(key, "") for key in spellings)])
    header = [headers.LANGUAGE[0], headers.CONCEPT[0], _form_header(parts, options)]
    numbers, remarks = [entry.number for entry in entries], list(_remarks(sheet, parts))
    long = Table(sheet.name, [*header, *spellings.values()], rows, numbers, remarks)
    typed = long.cells(SETS)
    long = with_plain_ids(long, options.zero == A_SET, options.set_ids == STARLING)
    if ways & {_BELOW, _IN_CODES, _BY_ROOT, _BY_ROW} and entries:
        # Numbers that hold in the whole list, so that an output needs no option. A spreadsheet
        # capitalises a string of codes, but a root's capitals are sounds.
        fold = str if _BY_ROOT in ways else str.casefold
        ids = numbered([entry.concept for entry in entries], long.cells(SETS), fold)
        long = long.with_cells(long.header.index(SETS), ids)
    if any(x.role == roles.DONORS for part in parts for x in part.columns):
        long = with_donors(long, long.header.index(headers.DONOR))
    return Lengthened(long, typed if ways & {_BESIDE, _BELOW} else [])


_BESIDE, _BELOW, _IN_CODES = "beside the words", "below the words", "in strings of codes"
_AFTER = "after the forms"
_BY_ID, _BY_ROOT, _BY_ROW = "in a column of ids", "in a column of roots", "in whole rows"


def _ways_of_sets(part: Part, options: Options) -> list[str]:
    table, shared = part.grid.table, part.shared
    columns = {roles.CODES: _IN_CODES, roles.SETS: _BY_ID, roles.ROOTS: _BY_ROOT}
    ways = [way for role, way in columns.items() if role in shared]
    if ways and part.grid.transposed:
        title = table.title(next(shared[role] for role in columns if role in shared))
        raise InputError(
            f"{table.name}: {title} has one cell for a whole language, so it holds no sets; each "
            "concept needs its own column of sets"
        )
    if options.set_ids == PER_ROW and not ways:
        if part.grid.transposed:
            raise InputError(f"{table.name}: --set-ids {PER_ROW} is for a wide table")
        ways.append(_BY_ROW)
    if options.set_ids == AFTER_FORMS:
        ways.append(_AFTER)
    if any(roles.SETS in group.at for group in part.groups):
        ways.append(_BESIDE)
    return [*ways, _BELOW] if part.block.numbers(roles.SETS) else ways


def _remarks(sheet: Sheet, parts: Sequence[Part]) -> Iterator[str]:
    """Every line of which the long table does not have all the cells."""
    cells, first = dict(sheet.records), parts[0].grid.table.header_number
    numbers = {number for number in cells if number < first}
    for part in parts:
        words = {group.words for group in part.groups}
        for row in part.block.rows:
            line = enumerate(part.grid.below.get(row.number, ()))
            is_read = row.role == roles.SETS and all(at in words for at, x in line if x.strip())
            if not (is_read or row.role in (roles.WORDS, roles.HEADER)):
                numbers.add(row.number)
    yield from (sheet.line(cells[n]) for n in sorted(numbers) if filled(cells.get(n, [])))
    yield from (remark for part in parts for remark in part.grid.table.remarks)
    yield from sheet.remarks


def _long_headers(part: Part, group: Group, taken: Sequence[str] = ()) -> dict[str, int]:
    """The columns besides its forms, by the header that each gets in the long table."""
    grid, names = part.grid, UniqueNames(taken)
    found = {}
    for at in group.columns:
        role = part.columns[at].role
        label = grid.lower[at] or label_in(grid.upper[at], group.name) or grid.table.header[at]
        label = label if group.name else grid.title(at).replace(" / ", " ") or label
        if role in _HEADERS:
            found[_HEADERS[role]] = at
        elif role != roles.WORDS:  # under a header with a role, it would be read
            has_role = headers.has_role(label) or headers.is_among(label, _HEADERS.values())
            found[names.add(ORIGINAL + label.upper() if has_role else label)] = at
    return found


def _entries(part: Part, options: Options) -> Iterator[_Entry]:
    grid, table = part.grid, part.grid.table
    _refuse_strange_cells(part)
    own = [_long_headers(part, group) for group in part.groups]
    taken = [name for columns in own for name in columns]
    shared = _long_headers(part, Group("", part.shared, part.kept), taken)
    families = [grid.below[n] for n in part.block.numbers(roles.FAMILIES) if n in grid.below]
    codes, of_rows = _codes(part, options)
    for row, (name, cells) in enumerate(zip(part.row_names(), table.rows, strict=True)):
        number, kept = table.row_numbers[row], {x: cells[at] for x, at in shared.items()}
        found = []
        for i, (group, columns) in enumerate(zip(part.groups, own, strict=True)):
            others = {header: cell(cells, at) for header, at in columns.items()}
            code = codes[number][i] if number in codes else ""
            after = {SETS: code} if codes and of_rows else {}
            after |= {headers.FAMILY[0]: word_in(families[0], group.words)} if families else {}
            others |= {SETS: code} if codes and not of_rows else {}
            labels = (name, group.name) if grid.transposed else (group.name, name)
            text, place = word_in(cells, group.at.get(roles.WORDS)), table.place(row)
            for form, beside in _words(f"{place}, {group.name}", text, others, options):
                found.append(_Entry(number, *labels, form, beside | kept | after))
        if not found and part.groups:  # a row without any word stays too
            top = part.groups[0].name
            blank = dict.fromkeys(own[0], "") | kept | ({SETS: ""} if codes else {})
            labels = (name, top) if grid.transposed else (top, name)
            found.append(_Entry(number, *labels, "", blank))
        yield from found


def _refuse_strange_cells(part: Part) -> None:
    """Here, a message can name the column as the file does."""
    table = part.grid.table
    for at, column in enumerate(part.columns):
        if column.role == roles.LOANS:
            refuse_strange_loans(table, at)
        elif column.role in (roles.SETS, roles.ROOTS):
            cells = [cell(row, at) for row in table.rows]
            cells = [_AFTER_ROOT.sub("", x) for x in cells] if column.role == roles.ROOTS else cells
            refuse_strange_ids(cells, table.reference(at), False, table.place)


def _codes(part: Part, options: Options) -> tuple[dict[int, list[str]], bool]:
    """The sets that do not stand beside each word: by the row's number, one for each group.

    The second value says whether each is for all the forms of a cell.
    """
    table, size = part.grid.table, len(part.groups)
    rows = dict(zip(table.row_numbers, table.rows, strict=True))
    if (at := part.shared.get(roles.ROOTS)) is not None:
        return {n: [_AFTER_ROOT.sub("", cell(x, at))] * size for n, x in rows.items()}, True
    if (at := part.shared.get(roles.CODES)) is not None:
        texts = {n: codes_in(cell(x, at), size) for n, x in rows.items() if not is_blank(x[at])}
        if misfits := [str(n) for n, text in texts.items() if len(text) != size]:
            raise InputError(
                f"{table.name}, rows {some(misfits)}: {table.title(at)} needs one code for each of "
                f"the {size} languages ({some([x.name for x in part.groups], 8)}); write * for a "
                "word that is not judged, or name the languages by --language-column; if a cell "
                f"is the id of its row's set, add --set-ids {PER_ROW}"
            )
        return {n: ["" if x in NO_CODE else x for x in text] for n, text in texts.items()}, True
    if options.set_ids == PER_ROW and roles.SETS not in part.shared:
        # By their words, so that the order of the rows has no bearing on the numbers.
        order = sorted(rows, key=lambda n: [cell(rows[n], x.words) for x in part.groups])
        return {n: [f"{table.header_number}x{i}"] * size for i, n in enumerate(order)}, True
    codes, numbers = {}, list(part.grid.below)
    for number in part.block.numbers(roles.SETS):
        above = numbers[numbers.index(number) - 1] if number in numbers[1:] else None
        if above not in rows:
            raise InputError(f"{table.name}, row {number}: no row of words stands above these sets")
        codes[above] = [cell(part.grid.below[number], group.words) for group in part.groups]
    below = part.block.numbers(roles.SETS)
    cells = [text for line in codes.values() for text in line]
    refuse_strange_ids(cells, "", False, lambda n: f"{table.name}, row {below[n // size]}")
    return codes, False


def _form_header(parts: Sequence[Part], options: Options) -> str:
    """Beside segments, forms are IPA only if their header says so."""
    groups = [(part.grid, group.at) for part in parts for group in part.groups]
    labels = (grid.lower[at[roles.WORDS]] for grid, at in groups if roles.WORDS in at)
    has_segments = any(roles.SEGMENTS in at for _, at in groups)
    if has_segments and not options.recorded() and not any(map(headers.PHONETIC.fullmatch, labels)):
        return headers.FORM[0]
    return options.transcription.headers[0]


def _words(
    place: str, text: str, others: dict[str, str], options: Options
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each form of one cell, with its share of the cells beside it."""
    if _SAME.fullmatch(text):
        raise InputError(f"{place}: {text!r} may mean the word beside or above it; write the word")
    if not text and all(is_blank(x) or _NO_SET.fullmatch(x) for x in others.values()):
        return  # but notes on an empty cell stay
    whole = is_no_word(text) or len(text) > MAX_CHARACTERS_IN_FORM  # refused later
    forms = [text] if whole else options.transcription.variants(text) or [text]
    forms = forms if text else [""] * len(re.split("[,;]", others.get(headers.SEGMENTS[0], "")))
    columns = {name: _for_each(place, name, x, len(forms)) for name, x in others.items()}
    if options.set_ids == AFTER_FORMS:
        forms, columns[SETS] = map(list, zip(*map(with_final_id, forms), strict=True))
    for i, form in enumerate(forms):
        yield form, {name: cells[i] for name, cells in columns.items()}


def _for_each(place: str, column: str, text: str, forms: int) -> list[str]:
    """Several sets or marks go with the several forms in turn; anything else goes with all."""
    if forms == 1 or column not in (SETS, LOAN, headers.SEGMENTS[0], headers.PARTIAL[0]):
        return [text] * forms
    between = r"[,;\n]" if column == headers.SEGMENTS[0] else r"[,;\n]|(?<!N)/|\s~\s"
    parts = [part.strip() for part in re.split(between, text)]
    if len(parts) == forms:
        return parts
    if text and column != LOAN and (parts[1:] or column == headers.SEGMENTS[0]):
        what = next(role for role, header in _HEADERS.items() if header == column)
        raise InputError(f"{place}: {what} for {len(parts)} of its {forms} forms; give one each")
    return [text] * forms
