"""The roles of the columns in a table whose words stand in a grid of concepts and languages.

One column, the *key*, names the rows. Each name across the top heads a *group*: a column of words,
and perhaps others beside it. In a wide table the key has the concepts, and a group is a language.
In a transposed table it is the other way round.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lingpy_em.data.table import ORIGINAL, header_key, unused
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import is_code
from lingpy_em.formats.tables.cells import most
from lingpy_em.formats.wordlists.grid_header import TRANSCRIPTIONS, Header
from lingpy_em.formats.wordlists.named_columns import roles_named
from lingpy_em.formats.wordlists.options import TRANSPOSED, Reading
from lingpy_em.phonetics.sounds import IPA_LETTER
from lingpy_em.support.errors import InputError, Misreading, some

SETS, LOAN, SPELLING = headers.SETS[0], headers.LOAN[0], "spelling"
#: For a role that an option names, its header in the long table.
_HEADERS = {"set": SETS, "loan": LOAN, "donor": headers.DONOR}
_NUMBER = re.compile(r"[A-Z]{0,3}[-\d.,/ ]*\d[a-z]?[.)?]?")


class Group(NamedTuple):
    name: str
    #: Its first column; and that of its forms, unless it has only segments or a spelling.
    start: int
    form: int | None
    #: Its other columns, by the header that each gets in the long table.
    beside: dict[str, int]

    @property
    def words(self) -> int | None:
        """The column that shows where it has a word."""
        others = (self.beside.get(name) for name in (headers.SEGMENTS[0], SPELLING))
        return next((at for at in (self.form, *others) if at is not None), None)


class Grid(NamedTuple):
    header: Header
    transposed: bool
    #: The key, and then any further columns that are part of a language's name.
    keys: list[int]
    groups: list[Group]
    #: The columns that go with every word of their row, by the header that each gets.
    shared: dict[str, int]
    #: The columns that an option names, each with that role.
    named: dict[int, str]

    @property
    def row_kind(self) -> str:
        return "language" if self.transposed else "concept"

    @property
    def group_kind(self) -> str:
        return "concept" if self.transposed else "language"


def grid_of(header: Header, reading: Reading) -> Grid:
    named = roles_named(header.table, reading, header.lower)
    grid = Grid(header, reading.layout == TRANSPOSED, [], [], {}, named)
    grid = grid._replace(keys=_keys(grid))
    columns: dict[tuple[int, str] | None, list[tuple[int, str]]] = defaultdict(list)
    for at, owner, label in _owners(grid):
        columns[owner].append((at, label))
    loose = columns.pop(None, [])
    # Where the user names some groups, the others are none.
    chosen = {at for at, role in named.items() if role == grid.group_kind}
    chosen = chosen or {at for at, role in named.items() if role == "form"}
    for owner, own in columns.items():
        assert owner is not None
        places = {at for at, _ in own}
        if all(named.get(at) == "exclude" for at in places) or (chosen and not places & chosen):
            loose += [(at, f"{owner[1]} {label}".strip()) for at, label in own]
        else:
            grid.groups.append(_group(grid, owner[1], own, reading))
    for at, label in sorted(loose):
        grid.shared[unused(_long_header(grid, at, label), grid.shared)] = at
    return grid._replace(groups=_with_spellings_apart(grid, reading))


def _is_other(grid: Grid, label: str) -> bool:
    """Whether the header says that its column holds no words to compare."""
    if grid.transposed:
        return bool(headers.NOT_A_CONCEPT.fullmatch(label))
    return bool(headers.NOT_A_LANGUAGE.search(label) or headers.ROOT.fullmatch(label))


def _keys(grid: Grid) -> list[int]:
    header, table = grid.header, grid.header.table
    if said := [at for at, role in grid.named.items() if role == grid.row_kind]:
        if said[1:] and not grid.transposed:
            raise InputError(f"{table.name}: --concept-column takes one column here")
        return said
    free = [at for at in range(len(table.header)) if at not in grid.named]
    if not free:
        raise InputError(f"{table.name}: the options leave no column for the {grid.row_kind}s")
    # Further to the right, "language" is one of the concepts.
    near = free[:10] if grid.transposed else free
    for name in map(header_key, headers.LANGUAGE if grid.transposed else headers.CONCEPT):
        for at in near:
            if name in (header_key(header.upper[at]), header_key(header.lower[at])):
                dialects = (x for x in near if headers.is_among(header.label(x), headers.DIALECT))
                repeats = grid.transposed and len(set(header.cells(at))) < len(header.cells(at))
                return [at, *(x for x in dialects if x != at and repeats)]
    if header_key(header.upper[free[0]]) == "cogid":  # the shared task's tables have no concepts
        return free[:1]
    wordy = [at for at in free if not most(header.cells(at), _NUMBER.fullmatch)]
    if grid.transposed:  # subgroups stand before their languages
        first_named = next((at for at in wordy if header.label(at)), 0)
        preferred = [at for at in reversed(wordy) if at < first_named]
    else:
        preferred = [at for at in wordy if re.search("(?i)gloss|meaning", header.label(at))]
    return (preferred + [at for at in wordy if not _is_other(grid, header.label(at))] + free)[:1]


def _owners(grid: Grid) -> Iterator[tuple[int, tuple[int, str] | None, str]]:
    """Each column besides the keys: its group's first column and name, and its label there."""
    header, uses = grid.header, Counter(grid.header.upper)
    bases = {re.sub(r"(?i)[\W_]+IPA\W*$", "", name) for name in header.upper}
    several = [role for role, n in Counter(grid.named.values()).items() if n > 1]
    by_name: dict[str, tuple[int, str]] = {}
    left = None
    for at, (upper, lower) in enumerate(zip(header.upper, header.lower, strict=True)):
        if at in grid.keys:
            left = None
            continue
        role = grid.named.get(at)
        holds_words = role == grid.group_kind or _holds_words(grid, at)
        continues = not upper or (bool(lower) and at > 0 and upper == header.upper[at - 1])
        # One of several columns such as "Notes" goes with the group before it.
        is_one_of_several = uses[upper] > 1 or (role in _HEADERS and role in several)
        has_role = not holds_words or headers.is_among(upper, TRANSCRIPTIONS)
        if left and (continues or (is_one_of_several and has_role and not lower)):
            yield at, left, lower or upper
        elif not lower and (parts := _name_and_role(grid, at, bases)):
            left = by_name.setdefault(parts[0], (at, parts[0]))
            yield at, left, parts[1]
        elif upper and holds_words:
            earlier = by_name.get(upper)
            is_new = not earlier or header.upper[earlier[0]] == upper
            left = by_name[upper] = (at, upper) if is_new or not earlier else earlier
            yield at, left, lower
        else:
            left = left if upper and not lower else None
            yield at, None, header.label(at)


def _holds_words(grid: Grid, at: int) -> bool:
    header = grid.header
    if _is_other(grid, header.upper[at]):
        return False
    if grid.transposed and (at < grid.keys[0] or describes(header.upper[at], header.cells(at))):
        return False
    is_taken = grid.named.get(at) in (*_HEADERS, "exclude")
    return bool(header.lower[at]) or not (is_taken or most(header.cells(at), _NUMBER.fullmatch))


def describes(name: str, cells: list[str]) -> bool:
    """Whether the line tells about the languages. "Village" does so if it has names, not words."""
    has_names = most(cells, lambda text: not text[0].islower(), 0.7)
    return bool(headers.CODE_OF_LANGUAGE.fullmatch(name)) or (
        has_names and bool(headers.ABOUT_LANGUAGE.fullmatch(name))
    )


def _name_and_role(grid: Grid, at: int, bases: set[str]) -> tuple[str, str] | None:
    """Of a header such as "German notes"."""
    upper = grid.header.upper[at]
    for gap in reversed(list(re.finditer(r"(?<=[^\s_:(-])[\s_:(.-]+", upper))):
        name, rest = upper[: gap.start()], upper[gap.end() :].rstrip(") ")
        if rest and not _is_other(grid, name):
            is_role = _is_other(grid, rest) or rest.casefold() in ("pl", "pl.", "plural")
            is_role = is_role or most(grid.header.cells(at), is_code)
            if headers.is_among(rest, TRANSCRIPTIONS) or (is_role and name in bases):
                return name, rest
    return None


def _group(grid: Grid, name: str, columns: list[tuple[int, str]], reading: Reading) -> Group:
    header, named = grid.header, grid.named
    free = {at: label for at, label in columns if named.get(at) not in (*_HEADERS, "exclude")}
    main = [at for at, label in free.items() if not label and header.upper[at]]
    usual = [
        at
        for key in map(header_key, reading.transcription.headers)
        for at, label in free.items()
        if header_key(label) == key
    ]
    forms = [at for at in free if named.get(at) == "form"] + usual + main
    if not forms and not any(headers.is_among(x, headers.SEGMENTS) for x in free.values()):
        forms = [
            at
            for at, label in free.items()
            if label and header.cells(at) and not headers.NOT_A_LANGUAGE.search(label)
            if not most(header.cells(at), is_code)
        ]
        if forms[1:]:
            labels = [free[at] for at in forms]
            are_dialects = all(header.lower.count(label) == 1 for label in labels)
            raise Misreading(
                f"{header.table.name}: {name} has the columns {some(labels)}",
                *[{"header_row": header.table.header_number + 1}] * are_dialects,
                advice="name the one with the words, by --form-column",
            )
    form, beside = next(iter(forms), None), dict[str, int]()
    for at, label in columns:
        if at != form:
            label = (
                SPELLING if at in main or headers.is_among(label, headers.ORTHOGRAPHY) else label
            )
            beside[unused(_long_header(grid, at, label, beside=True), beside)] = at
    return Group(name, columns[0][0], form, beside)


def _long_header(grid: Grid, at: int, label: str, beside: bool = False) -> str:
    """:param beside: Whether the column belongs to one group."""
    role, said = grid.named.get(at), grid.named.values()
    if role != "exclude":
        if headers.is_among(label, headers.PARTIAL):
            return label
        if role in _HEADERS:
            return _HEADERS[role]
        if beside and headers.is_among(label, headers.SEGMENTS) and "form" not in said:
            return headers.SEGMENTS[0]
        if headers.is_among(label, headers.LOAN) and "loan" not in said:
            return LOAN
        may_be_sets = beside and (not label or headers.MAY_BE_SETS.fullmatch(label))
        has_codes = may_be_sets and most(grid.header.cells(at), is_code)
        if (has_codes or headers.is_among(label, headers.SETS)) and "set" not in said:
            return SETS
    # Any other with a role would take it in the long table. One of ids numbers the concepts.
    is_taken = headers.has_role(label) or headers.is_among(label, [headers.DONOR])
    return ORIGINAL + label.upper() if is_taken else label or grid.header.table.header[at]


def _with_spellings_apart(grid: Grid, reading: Reading) -> list[Group]:
    """Where other languages have a column for their IPA, a plain one without any is a spelling."""
    header = grid.header

    def is_ipa(group: Group) -> bool:
        label = "" if group.form is None else header.lower[group.form] or header.upper[group.form]
        return bool(headers.PHONETIC.fullmatch(label.removeprefix(group.name).strip(" _-:()")))

    if (
        grid.transposed
        or reading.form_column
        or reading.recorded()
        or not any(map(is_ipa, grid.groups))
    ):
        return grid.groups
    return [
        group
        if group.form is None
        or is_ipa(group)
        or any(map(IPA_LETTER.search, header.cells(group.form)))
        else group._replace(form=None, beside=group.beside | {SPELLING: group.form})
        for group in grid.groups
    ]
