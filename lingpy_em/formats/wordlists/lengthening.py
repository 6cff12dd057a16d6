"""From a grid of concepts and languages to a table with a row for each word."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.data.lexicon import ColumnRole
from lingpy_em.data.table import ORIGINAL, Table, header_key, unused
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.loans import refuse_strange_loans, with_donors
from lingpy_em.formats.columns.roles import KEPT, hints
from lingpy_em.formats.tables.cells import cell, is_blank, is_no_word, most, repeats_above
from lingpy_em.formats.tables.rows import Covered
from lingpy_em.formats.wordlists.grid import LOAN, SETS, Grid, Group, describes
from lingpy_em.formats.wordlists.grid_sets import GridSets, numbered, sets_in
from lingpy_em.formats.wordlists.homonyms import numbered_apart
from lingpy_em.formats.wordlists.named_columns import joined_names
from lingpy_em.formats.wordlists.options import PER_ROW, Reading
from lingpy_em.support.errors import InputError, Misreading, some
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM

_SAME = re.compile(r"""(?i)["”“〃=]|''|,,|id\.|idem|ditto""")
_MEANINGS = {
    SETS: "sets",
    LOAN: "loans",
    headers.DONOR: "sources of loans",
    headers.PARTIAL[0]: "sets of morphemes",
    headers.SEGMENTS[0]: "segments",
}


class Lengthened(NamedTuple):
    #: It keeps every cell.
    table: Table
    roles: list[ColumnRole]
    notes: list[str]


def lengthen(grid: Grid, reading: Reading) -> Lengthened:
    table, sets = grid.header.table, sets_in(grid, reading)
    for at in (x[LOAN] for x in (grid.shared, *(g.beside for g in grid.groups)) if LOAN in x):
        refuse_strange_loans(table, at)
    names = joined_names(table, grid.keys, reading.fill_down)
    about = [
        row
        for row, (name, cells) in enumerate(zip(names, table.rows, strict=True))
        if not grid.transposed and describes(name, _words_in(grid, cells))
    ]
    rows = {row: x for row, x in enumerate(names) if row not in sets.rows and row not in about}
    rows, tops, on_names = _with_homonyms_apart(grid, rows, sets)
    long = _long_table(grid, rows, tops, sets, reading)
    for row in [row for row in about if headers.is_among(names[row], headers.FAMILY)][:1]:
        family = {top: _word(table.rows[row], x) for top, x in zip(tops, grid.groups, strict=True)}
        name = unused(headers.FAMILY[0], long.header)
        long = long.with_column(name, map(family.__getitem__, long.cells(headers.LANGUAGE[0])))
    long.remarks.extend("\t".join(table.rows[row]) for row in about)
    key = " and ".join(grid.header.label(at) or table.title(at) for at in grid.keys)
    roles = _roles(grid, sets)
    lists = {
        f"{grid.row_kind.capitalize()}s read from the column {key}; "
        f"{grid.group_kind}s from the header": tops,
        "Sets read from the columns": _titles(roles, "sets"),
        "Loans read from the columns": _titles(roles, "loans"),
        f"Columns kept, but not read as {grid.group_kind}s": _titles(roles, KEPT),
        "Rows kept as remarks, since they describe the languages": [names[row] for row in about],
    }
    notes = [f"{what}: {some(items)}" for what, items in lists.items() if items]
    return Lengthened(long, roles, [*notes, *sets.notes, *on_names, *hints(roles)])


def _word(cells: list[str], group: Group) -> str:
    """A word that is merged over several groups belongs to each."""
    text = "" if group.words is None else cells[group.words]
    return text.text if isinstance(text, Covered) else text.strip()


def _words_in(grid: Grid, cells: list[str]) -> list[str]:
    return [text for group in grid.groups if not is_blank(text := _word(cells, group))]


def _with_homonyms_apart(
    grid: Grid, rows: dict[int, str], sets: GridSets
) -> tuple[dict[int, str], list[str], list[str]]:
    """The names of the rows and of the groups, with notes."""
    table, tops = grid.header.table, [group.name for group in grid.groups]
    has = [[not is_blank(_word(table.rows[row], x)) for x in grid.groups] for row in rows]
    by_row = [{i for i, yes in enumerate(line) if yes} for line in has]
    tied = [sets.is_row_a_set or repeats_above(table.rows[row][grid.keys[-1]]) for row in rows]
    names, parted = numbered_apart(list(rows.values()), by_row, tied)
    notes = []
    if grid.transposed:
        if parted:
            raise Misreading(f"{table.name}: two rows are named {parted[0]!r}; rename one")
        by_group = [{i for i, line in enumerate(has) if line[g]} for g in range(len(tops))]
        tops, parted = numbered_apart(tops, by_group, [False] * len(tops))
    elif names[4:] and most(list(rows.values()), set(parted).__contains__):
        raise Misreading(
            f"{table.name}: the concepts under {table.title(grid.keys[0])} repeat, as if each word "
            "had a row",
            advice="leave out --layout, and name the columns by --language-column, "
            "--concept-column and --form-column",
        )
    elif not (sets.is_row_a_set or sets.codes or any(SETS in x.beside for x in grid.groups)):
        first = {name for name, is_tied in zip(names, tied, strict=True) if not is_tied}
        if len(first) < 0.8 * tied.count(False):
            notes.append(
                f"Many concepts have several rows; if each row is a set, add --set-ids {PER_ROW}"
            )
    if parted:
        notes.append(
            "Glosses that stand twice were read as different concepts (if they are one, put their "
            f"words in one cell): {some(parted)}"
        )
    return dict(zip(rows, names, strict=True)), tops, notes


def _long_table(
    grid: Grid, names: dict[int, str], tops: list[str], sets: GridSets, reading: Reading
) -> Table:
    table = grid.header.table
    # For each further column of the long table, where each group has it.
    beside: dict[str, dict[int, int]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for number, group in enumerate(grid.groups):
        for name, at in group.beside.items():
            beside[spellings.setdefault(header_key(name), name)][number] = at
    shared = {}
    for name, at in grid.shared.items():
        if at == sets.column and name == SETS:  # its codes stay beside their numbers
            label = grid.header.label(at) or table.header[at]
            name = ORIGINAL + label.upper() if headers.has_role(label) else label
        shared[unused(name, beside)] = at
    rows: list[list[str]] = []
    numbers, codes = [], []
    for row, name in names.items():
        cells, first = table.rows[row], len(rows)
        kept = [cells[at] for at in shared.values()]
        for number, (group, top) in enumerate(zip(grid.groups, tops, strict=True)):
            others = {header: cell(cells, own.get(number)) for header, own in beside.items()}
            code = sets.codes[row][number] if row in sets.codes else ""
            labels = (name, top) if grid.transposed else (top, name)
            place = f"{table.place(row)}, {top}"
            for *found, own_code in _words(place, cells, group, others, code, sets, reading):
                rows.append([*labels, *found, *kept])
                codes.append(own_code)
        if len(rows) == first:  # a row without any word stays too
            labels = (name, tops[0]) if grid.transposed else (tops[0], name)
            rows.append([*labels, *[""] * (1 + len(beside)), *kept])
            codes.append("")
        numbers += [table.row_numbers[row]] * (len(rows) - first)
    header = [headers.LANGUAGE[0], headers.CONCEPT[0], _form_header(grid, reading)]
    long = Table(table.name, [*header, *beside, *shared], rows, numbers, list(table.remarks))
    if sets.codes:
        # A spreadsheet capitalises a string of codes, but a root's capitals are sounds.
        ids = numbered([x[1] for x in rows], codes, str if sets.is_row_a_set else str.casefold)
        long = long.with_column(SETS, ids)
    return with_donors(long, long.header.index(headers.DONOR)) if reading.donor_column else long


def _form_header(grid: Grid, reading: Reading) -> str:
    """Beside segments, forms are IPA only if their header says so."""
    labels = (grid.header.lower[x.form] for x in grid.groups if x.form is not None)
    has_segments = any(headers.SEGMENTS[0] in group.beside for group in grid.groups)
    if has_segments and not reading.recorded() and not any(map(headers.PHONETIC.fullmatch, labels)):
        return headers.FORM[0]
    return reading.transcription.headers[0]


def _words(
    place: str,
    cells: list[str],
    group: Group,
    others: dict[str, str],
    code: str,
    sets: GridSets,
    reading: Reading,
) -> list[tuple[str, ...]]:
    """For each word of one cell: its form, its cells of the columns beside it, and its code."""
    text = "" if group.form is None else _word(cells, group)
    if _SAME.fullmatch(text):
        raise InputError(f"{place}: {text!r} may mean the word beside or above it; write the word")
    if not text and not any(others.values()):  # but notes on an empty cell stay
        return []
    whole = is_no_word(text) or len(text) > MAX_CHARACTERS_IN_FORM  # refused later
    forms = [text] if whole else reading.transcription.variants(text) or [text]
    forms = forms if text else [""] * len(re.split("[,;]", others.get(headers.SEGMENTS[0], "")))
    columns = [_for_each(place, name, x, len(forms)) for name, x in others.items()]
    codes = [code] * len(forms) if sets.is_row_a_set else _for_each(place, SETS, code, len(forms))
    return list(zip(forms, *columns, codes, strict=True))


def _for_each(place: str, column: str, text: str, forms: int) -> list[str]:
    """Several sets or marks go with the several forms in turn; anything else goes with all."""
    if forms == 1 or column not in (SETS, LOAN, headers.SEGMENTS[0], headers.PARTIAL[0]):
        return [text] * forms
    between = r"[,;\n]" if column == headers.SEGMENTS[0] else r"[,;\n]|(?<!N)/|\s~\s"
    parts = [part.strip() for part in re.split(between, text)]
    if len(parts) == forms:
        return parts
    if text and column != LOAN and (parts[1:] or column == headers.SEGMENTS[0]):
        what = _MEANINGS[column]
        raise InputError(f"{place}: {what} for {len(parts)} of its {forms} forms; give one each")
    return [text] * forms


def _roles(grid: Grid, sets: GridSets) -> list[ColumnRole]:
    header = grid.header
    found = {at: (_MEANINGS.get(name, KEPT), "") for name, at in grid.shared.items()}
    found |= dict.fromkeys(grid.keys, (f"{grid.row_kind}s", ""))
    found |= {} if sets.column is None else {sets.column: ("sets", "")}
    for group in grid.groups:
        found |= {at: (_MEANINGS.get(name, KEPT), group.name) for name, at in group.beside.items()}
        found |= {} if group.form is None else {group.form: ("words", group.name)}
    return [
        ColumnRole(header.table.letter(at), " / ".join(filter(None, labels)), *found[at])
        for at, labels in enumerate(zip(header.upper, header.lower, strict=True))
    ]


def _titles(roles: Sequence[ColumnRole], role: str) -> list[str]:
    return list(dict.fromkeys(x.header or x.letter for x in roles if x.role == role))
