"""From a grid of concepts and languages to a table with a row for each word."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lingpy_em.data.table import ORIGINAL, Table, header_key, unused
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.loans import with_donors
from lingpy_em.formats.tables.cells import cell, is_no_word, most, names_in, repeats_above
from lingpy_em.formats.wordlists import row_sets
from lingpy_em.formats.wordlists.grid import SETS, Grid, Group
from lingpy_em.formats.wordlists.options import PER_ROW, Reading
from lingpy_em.support.errors import InputError, Misreading, some
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM


class _Row(NamedTuple):
    """One of words, with the row of codes below it if it has one."""

    at: int
    name: str
    cells: list[str]
    codes: list[str] | None = None


def lengthen(grid: Grid, reading: Reading) -> tuple[Table, list[str]]:
    """The long table, which keeps every cell; and notes on how the grid was taken."""
    return _Lengthening(grid, reading).result()


class _Lengthening:
    def __init__(self, grid: Grid, reading: Reading) -> None:
        self._grid, self._reading, self._table = grid, reading, grid.table
        self._rows = self._rows_of_words()
        self._shared, self._notes = dict(grid.shared), list[str]()
        self._names = [group.name for group in grid.groups]
        #: The column that names the sets of a row's words, if there is one.
        self._sets_at = -1
        #: How the sets are given, if not as ids that can stand: "codes" or "rows".
        self._sets = self._find_sets()
        self._part_homonyms()

    def _rows_of_words(self) -> list[_Row]:
        grid, rows = self._grid, list[_Row]()
        names = names_in(self._table.rows, grid.key, self._reading.fill_down)
        for at, (name, cells) in enumerate(zip(names, self._table.rows, strict=True)):
            words = [cell(cells, group.form) for group in grid.groups]
            if rows and not rows[-1].codes and row_sets.is_row_of_codes(name, rows[-1].name, words):
                rows[-1] = rows[-1]._replace(codes=words)
            else:
                rows.append(_Row(at, name, cells))
        return rows

    def _find_sets(self) -> str:
        grid, shared, table = self._grid, self._shared, self._table
        beside = any(SETS in group.beside for group in grid.groups)
        names = [row.name for row in self._rows]
        roots = [name for name in shared if row_sets.names_sets(name, names) and not beside]
        excluded = table.columns_named(self._reading.exclude_column, grid.subs)
        if SETS not in shared and roots and shared[roots[0]] not in excluded:
            grid.shared[SETS] = shared[SETS] = shared.pop(roots[0])
            del grid.shared[roots[0]]
        if any(row.codes for row in self._rows):
            self._notes.append("Sets read from the row of codes below each row of words")
            return "codes"
        if SETS in shared and grid.transposed:
            raise InputError(
                f"{table.name}: {table.title(shared[SETS])} has one cell for a whole language, so "
                "it holds no sets; each concept needs its own column of sets"
            )
        if SETS in shared:
            cells, title = grid.cells(shared[SETS]), table.title(shared[SETS])
            if not (length := row_sets.codes_length(cells)):
                self._notes.append(f"Each row is a cognate set, as the column {title} names it")
                if row_sets.are_numbers(cells):
                    return ""
            elif length != len(grid.groups):
                raise Misreading(
                    f"{table.name}: {title} has {length} codes in a cell, but there are "
                    f"{len(grid.groups)} languages ({some(self._names, 8)})",
                    advice="name the columns that the codes are for, by --language-column",
                )
            label = grid.label(at := shared.pop(SETS)) or table.header[at]
            shared[ORIGINAL + label.upper() if headers.has_role(label) else label] = at
            self._sets_at = at
            return "codes" if length else "rows"
        if self._reading.set_ids == PER_ROW or header_key(grid.label(grid.key)) == "cogid":
            return "rows"
        return ""

    def _part_homonyms(self) -> None:
        """Two rows named "fly" are two concepts if most languages have a word in both."""
        grid = self._grid
        by_row = [{i for i, g in enumerate(grid.groups) if self._has(r, g)} for r in self._rows]
        if grid.transposed:
            by_group = [
                {i for i, own in enumerate(by_row) if g in own} for g in range(len(grid.groups))
            ]
            self._names, parted = _apart(self._names, by_group, [False] * len(by_group))
        rows_are_sets = self._sets == "rows" or SETS in self._shared
        tied = [rows_are_sets or repeats_above(row.cells[grid.key]) for row in self._rows]
        names, twins = _apart([row.name for row in self._rows], by_row, tied)
        if grid.transposed and twins and not self._has_dialects():
            raise Misreading(f"{self._table.name}: two rows are named {twins[0]!r}; rename one")
        if not grid.transposed:
            if most(names, lambda name: name.rpartition(" (")[0] in twins) and names[4:]:
                raise Misreading(
                    f"{self._table.name}: the concepts under {self._table.title(grid.key)} repeat, "
                    "as if each word had a row",
                    advice="leave out --layout, and name the columns by --language-column, "
                    "--concept-column and --form-column",
                )
            self._rows = [row._replace(name=x) for row, x in zip(self._rows, names, strict=True)]
            parted = twins
            has_sets = self._sets or any(SETS in x for x in (self._shared, grid.groups[0].beside))
            if not has_sets and len(set(filter(None, names))) < 0.8 * len(
                list(filter(None, names))
            ):
                self._notes.append(
                    "Many concepts have several rows; if each row is a cognate set, "
                    f"add --set-ids {PER_ROW}"
                )
        if parted:
            self._notes.append(
                "Glosses that stand twice were read as different concepts (if they are one, put "
                f"their words in one cell): {some(parted)}"
            )

    def _has_dialects(self) -> bool:
        return any(headers.is_among(name, headers.DIALECT) for name in self._shared)

    def _has(self, row: _Row, group: Group) -> bool:
        text = cell(row.cells, group.form)
        return bool(text.strip("?-–— ")) and not is_no_word(text)

    def result(self) -> tuple[Table, list[str]]:
        grid, table = self._grid, self._table
        # For each further column of the long table, where each group has it.
        sources: dict[str, dict[int, int]] = defaultdict(dict)
        for number, group in enumerate(grid.groups):
            for name, at in group.beside.items():
                same = (x for x in sources if header_key(x) == header_key(name))
                sources[next(same, name)][number] = at
        shared = {unused(name, sources): at for name, at in self._shared.items()}
        rows: list[list[str]] = []
        numbers, codes, misfits = [], [], []
        for row in self._rows:
            kept, first = [row.cells[at] for at in shared.values()], len(rows)
            for number, group in enumerate(grid.groups):
                others = {name: cell(row.cells, own.get(number)) for name, own in sources.items()}
                if (code := self._code(row, number)) is None:
                    misfits.append(row.at)
                for *cells, own_code in self._words(row, group, others, code or ""):
                    rows.append([*self._labels(row, number), *cells, *kept])
                    codes.append(own_code)
            if len(rows) == first:  # a concept without any word stays too
                rows.append([*self._labels(row, 0), *[""] * (1 + len(sources)), *kept])
                codes.append("")
            numbers += [table.row_numbers[row.at]] * (len(rows) - first)
        header = [headers.LANGUAGE[0], headers.CONCEPT[0], self._reading.transcription.headers[0]]
        long = Table(table.name, [*header, *sources, *shared], rows, numbers, table.remarks)
        if self._sets:
            ids = row_sets.numbered([row[1] for row in rows], codes, self._sets == "rows")
            long = long.with_column("", ids).renamed(len(long.header), SETS)
        if self._reading.donor_column:
            long = with_donors(long, long.header.index(headers.DONOR))
        if misfits:
            self._notes.append(
                "Rows left unjudged, without one code for each language: "
                + some(table.numbers_of(misfits))
            )
        return long, self._on_columns() + self._notes

    def _labels(self, row: _Row, group: int) -> tuple[str, str]:
        name = self._names[group]
        return (row.name, name) if self._grid.transposed else (name, row.name)

    def _code(self, row: _Row, group: int) -> str | None:
        """What names the set of a group's words in this row; None if the codes do not fit."""
        if self._sets == "rows" and self._sets_at < 0:
            return "row " + " ".join(cell(row.cells, x.form) for x in self._grid.groups)
        if self._sets_at < 0:
            return row.codes[group] if row.codes else ""
        text = cell(row.cells, self._sets_at)
        if self._sets == "rows" or not text.strip("?-–— "):
            return text
        return row_sets.code_at(text, group) if len(text) == len(self._names) else None

    def _words(self, row: _Row, group: Group, others: dict[str, str], code: str) -> list[tuple]:
        """For each word of one cell: its form, its cells of the columns beside it, and its code."""
        text = cell(row.cells, group.form)
        if not text and not any(others.values()):  # but notes on an empty cell stay
            return []
        whole = is_no_word(text) or len(text) > MAX_CHARACTERS_IN_FORM  # refused later
        forms = [text] if whole else self._reading.transcription.variants(text) or [text]
        place = f"{self._table.place(row.at)}, {group.name}"
        columns = [_for_each(place, name, x, len(forms)) for name, x in others.items()]
        codes = _for_each(place, SETS * (self._sets == "codes"), code, len(forms))
        return list(zip(forms, *columns, codes, strict=True))

    def _on_columns(self) -> list[str]:
        grid, title = self._grid, self._table.title
        key = grid.label(grid.key) or title(grid.key)
        notes = [
            f"{grid.row_kind.capitalize()}s read from the column {key}; "
            f"{grid.group_kind}s from the header: {some(self._names)}"
        ]
        read = {role: [] for role in ("sets", "loans", "kept")}  # type: dict[str, list[str]]
        for role in grid.roles():
            read.get(role.role.split()[0], []).append(role.header or role.letter)
        lists = {
            "Sets read from the columns": read["sets"],
            "Loans read from the columns": read["loans"],
            f"Columns kept, but not read as {grid.group_kind}s": read["kept"],
        }
        return notes + [f"{what}: {some(list(dict.fromkeys(x)))}" for what, x in lists.items() if x]


def _apart(
    names: Sequence[str], filled: Sequence[set[int]], tied: Sequence[bool]
) -> tuple[list[str], list[str]]:
    """The names with numbers where they stand for several things; and those names.

    :param filled: For each line of the grid, where it has words.
    :param tied: Whether the line is marked as a part of the one before.
    """
    senses: dict[str, list[set[int]]] = defaultdict(list)
    numbers = []
    for name, own, is_tied in zip(names, filled, tied, strict=True):
        last = senses[name][-1] if senses[name] else None
        if last is None or (name and not is_tied and 2 * len(own & last) > len(own | last) > 1):
            senses[name].append(set())
        senses[name][-1] |= own
        numbers.append(len(senses[name]))
    parted = [name for name, found in senses.items() if found[1:]]
    pairs = zip(names, numbers, strict=True)
    return [f"{name} ({n})" if senses[name][1:] else name for name, n in pairs], parted


def _for_each(place: str, column: str, text: str, forms: int) -> list[str]:
    """Several sets or marks go with the several forms in turn; anything else goes with all."""
    if forms == 1 or not headers.is_among(column, headers.SETS, headers.LOAN, headers.SEGMENTS):
        return [text] * forms
    parts = [part.strip() for part in re.split(r"[,;\n]|(?<!#N)(?<!\bN)/|\s~\s", text)]
    if len(parts) == forms:
        return parts
    if text and headers.is_among(column, headers.SEGMENTS if len(parts) == 1 else headers.SETS):
        raise InputError(f"{place}: {len(parts)} under {column} for {forms} forms; give one each")
    return [text] * forms
