"""What a reading leaves unread. If that looks like words or sets, the command stops."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lingpy_em.data import reading as roles
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import KEPT, UNUSED, Reading
from lingpy_em.data.table import Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.glosses import SAMPLE
from lingpy_em.formats.columns.ids import is_code
from lingpy_em.formats.columns.kinds import CLEARLY, FEWEST, WITH_IPA, Kind, kind_of, look_like_sets
from lingpy_em.formats.sheets.blocks import Part
from lingpy_em.formats.sheets.grid import word_in
from lingpy_em.formats.sheets.homonyms import has_repeats
from lingpy_em.formats.sheets.likeness import follow_likeness
from lingpy_em.formats.sheets.row_roles import header_rows
from lingpy_em.formats.tables.cells import cell, is_blank, most
from lingpy_em.formats.tables.rows import Sheet
from lingpy_em.formats.wordlists.named_columns import roles_named
from lingpy_em.formats.wordlists.options import LONG, PER_CONCEPT, PER_ROW, Options, as_typed
from lingpy_em.phonetics.sounds import IPA_LETTER
from lingpy_em.support.errors import Misreading, some

_IN_READING = "give them a role in the reading, which `inspect --output FILE` writes"
_LABEL = re.compile(r".*[^\W\d][-_:. ]?(\d+|[A-Z])")
#: LingPy writes its own guesses under these headers. They are nobody's judgements.
_GUESSES = re.compile(r"(?i)(sca|lexstat|edit|turchin|infomap|auto(cog)?)_?ids?|sets_by_.*")


def unread_rows(sheet: Sheet, reading: Reading) -> Iterator[Misreading]:
    cells = dict(sheet.records)
    numbers = [number for block in reading.blocks for number in block.numbers(UNUSED)]
    kinds = {number: kind_of(cells[number][1:]) for number in numbers}
    words = [str(number) for number in numbers if kinds[number] == Kind.WORDS]
    codes = [str(number) for number in numbers if kinds[number] == Kind.CODES]
    if not look_like_sets((n, text) for n in codes for text in cells[int(n)][1:] if is_code(text)):
        codes = []
    for what, found in ("words", words), ("sets", codes):
        if found:
            yield _in_rows(sheet.name, found, f"look like {what}, but are not read", _IN_READING)


def _in_rows(name: str, numbers: list[str], problem: str, advice: str) -> Misreading:
    rows = "rows" if numbers[1:] else "row"
    return Misreading(f"{name}, {rows} {some(numbers, 4)}: these cells {problem}", advice=advice)


def unnamed_rows(sheet: Sheet, parts: Sequence[Part], options: Options) -> Iterator[Misreading]:
    """A row that a reading does not name holds words. One that was added later may not."""
    named = {row.number for part in parts for row in part.block.rows}
    heads = {min(rows) for rows in header_rows(sheet, options)}
    found: dict[str, list[str]] = {"sets": [], "a further header": []}
    for part in parts:
        table, has_sets = part.grid.table, bool(part.block.numbers(roles.SETS))
        for number, row in zip(table.row_numbers, table.rows, strict=True):
            cells = [x for group in part.groups if not is_blank(x := word_in(row, group.words))]
            if number in heads and number not in named:
                found["a further header"].append(str(number))
            elif has_sets and number not in named and most(cells, is_code):
                found["sets"].append(str(number))
    for what, numbers in found.items():
        if numbers:
            role = roles.SETS if what == roles.SETS else f'{roles.HEADER}" after "next block'
            advice = f'write "row {numbers[0]} = {role}", or else "= {roles.WORDS}"'
            problem = f"look like {what}, but the reading does not name them"
            yield _in_rows(sheet.name, numbers, problem, advice)


def _are_words(title: str, cells: Sequence[str], places: int, names_remarks: bool) -> bool:
    """Of a line that is kept. Under a header such as Notes, or in few cells, only IPA shows words.

    :param places: The number of cells that it could have.
    """
    if len(cells) <= places / 2 or headers.is_among(title, headers.ORTHOGRAPHY):
        return False
    if headers.ROOT.search(title) or kind_of(cells) != Kind.WORDS:
        return False
    return not (names_remarks or len(cells) < FEWEST) or most(cells, IPA_LETTER.search, WITH_IPA)


def kept_in_grid(part: Part, options: Options) -> Iterator[Misreading]:
    """Of the rows and columns that we propose to keep as remarks, those that hold words."""
    grid, table, noun = part.grid, part.grid.table, part.grid.group_noun
    rows = []
    for row in part.block.rows:
        if row.role == KEPT and (line := grid.below.get(row.number)):
            cells = [x for group in part.groups if not is_blank(x := word_in(line, group.words))]
            if _are_words("", cells, len(part.groups), names_remarks=True):
                rows.append(str(row.number))
    if rows:
        yield _in_rows(table.name, rows, "look like words, but are not read", _IN_READING)
    if getattr(options, f"{noun}_column") or options.form_column:  # the others are none
        return
    remarks = headers.NOT_A_CONCEPT if grid.transposed else headers.NOT_A_LANGUAGE
    found = [
        at
        for at in _proposed_as_kept(part, options)
        if at in part.kept and (title := grid.label(at))
        if _are_words(
            title,
            grid.cells(at),
            len(table.rows),
            grid.transposed or bool(remarks.fullmatch(title)),
        )
    ]
    if found:
        letters = ",".join(map(table.letter, found))
        every = sorted([*found, *(x.columns[0] for x in part.groups)])
        yield Misreading(
            f"{table.name}: the column {some(list(map(table.title, found)))} seems to hold words, "
            "but is not read",
            {f"{noun}_column": [",".join(map(table.letter, every))]},
            otherwise=f"if it is no {noun}, add --exclude-column {letters}",
        )


def _proposed_as_kept(part: Part, options: Options) -> list[int]:
    said = roles_named(part.grid.table, options, part.grid.lower)
    return [at for at, x in enumerate(part.columns) if x.role == KEPT and at not in said]


def kept_words(lexicon: Lexicon) -> list[str]:
    """In a table with a row for each word: the further columns that seem to hold words."""
    table = lexicon.table
    rows, found = table.rows[:: 1 + len(table.rows) // SAMPLE], []
    for at, (_, title, role, _) in enumerate(lexicon.roles):
        if role == KEPT and title in table.header and not headers.has_role(title):
            cells = [x for row in rows if not is_blank(x := cell(row, at))]
            if _are_words(title, cells, len(rows), bool(headers.NOT_A_LANGUAGE.search(title))):
                found.append(title)
    return found


def unread_in_grid(part: Part, options: Options, is_proposed: bool) -> Iterator[Misreading]:
    grid, table = part.grid, part.grid.table
    unused = [at for at, x in enumerate(part.columns) if x.role == UNUSED]
    # A few cells are strays, unless they fill most of a short table.
    full = [
        at
        for at in unused
        if len(grid.cells(at)) >= FEWEST or most([row[at] for row in table.rows], str.strip)
    ]
    words = [at for at in full if grid.kind(at) == Kind.WORDS]
    for group in part.groups:
        if group.words is None and (own := [at for at in group.columns if at in unused]):
            labels = [grid.lower[at] or grid.upper[at] for at in own]
            are_dialects = own[1:] and all(grid.lower.count(label) == 1 for label in labels)
            yield Misreading(
                f"{table.name}: {group.name} has the columns {some(labels)}",
                *([{"header_row": table.header_number + 1}] if are_dialects else []),
                advice="name the one with the words, by --form-column",
            )
            return
    if words:
        letters = ",".join(map(table.letter, words))
        yield Misreading(
            f"{table.name}: column {letters} seems to hold words, but is not read",
            advice=f"write the name of a {grid.group_noun} above them, or Notes; or {_IN_READING}"
            if is_proposed
            else _IN_READING,
        )
    # Before the key, and under headers such as Page, codes number the rows.
    kept = [
        at
        for at in (_proposed_as_kept(part, options) if is_proposed else ())
        if at > part.keys[0] and not headers.NOT_A_LANGUAGE.search(grid.label(at))
    ]
    codes = [at for at in sorted(unused + kept) if grid.kind(at) == Kind.CODES]
    names = part.row_names()
    cells = (
        (str(at) if grid.transposed else name, cell(row, at))
        for at in codes
        for name, row in zip(names, table.rows, strict=True)
    )
    has_sets = any(x.role.startswith(roles.SETS) for x in part.columns)
    of_rows = [
        at
        for at in codes
        if at in unused and at in part.kept and headers.NAMES_SETS.match(grid.label(at))
    ]
    if of_rows and not (has_sets or grid.transposed):
        yield sets_not_read(table, of_rows)
    elif codes and look_like_sets(cells) and not (has_sets and is_proposed and not codes[1:]):
        letters = ",".join(map(table.letter, codes))
        yield Misreading(
            f"{table.name}: the codes in column {letters} look like sets, but are not read",
            *([] if has_sets else [{"set_column": [letters]}]),
            otherwise=f"if they are no sets, add --exclude-column {letters}",
            advice=_IN_READING,
        )
    elif is_proposed and not (has_sets or grid.transposed or options.set_ids):
        yield from _rows_as_sets(part, names)


def _rows_as_sets(part: Part, names: list[str]) -> Iterator[Misreading]:
    """Where many concepts have several rows, these may be sets, synonyms or homonyms."""
    table = part.grid.table
    glosses = part._replace(block=part.block._replace(rows=())).row_names()
    has_sets = part.block.numbers(roles.SETS) or {roles.ROOTS, roles.CODES} & part.shared.keys()
    if has_sets or not has_repeats(glosses):
        return
    rows = defaultdict(list)
    for gloss, row in zip(glosses, table.rows, strict=True):
        rows[gloss].append(row)
    several = [own for gloss, own in rows.items() if gloss and own[1:]]

    def have_gaps(own: list[list[str]]) -> bool:
        """A synonym stands below another word."""
        cells = ([not is_blank(word_in(row, x.words)) for row in own] for x in part.groups)
        return any(any(column) and not column[0] for column in cells)

    parted = Counter(gloss for gloss, name in zip(glosses, names, strict=True) if gloss != name)
    if len(several) > CLEARLY * len(rows) and len(parted) > CLEARLY * len(rows):
        yield Misreading(
            f"{table.name}: the concepts under {table.title(part.keys[0])} repeat, as if each "
            "word had a row",
            {"layout": LONG},
            advice="leave out --layout, and name the columns by --language-column, "
            f"--concept-column and --form-column; if each row is a set, add --set-ids {PER_ROW}",
        )
    elif most([x for x, own in rows.items() if x and own[1:]], parted.__contains__) or most(
        several, have_gaps
    ):
        yield Misreading(
            f"{table.name}: {len(several)} concepts have several rows, as if each row were a set",
            {"set_ids": PER_ROW},
            otherwise=f"if they are synonyms or homonyms, add {as_typed({'set_ids': PER_CONCEPT})}",
        )


def unread_sets(lexicon: Lexicon, table: Table, named: Sequence[int]) -> list[int]:
    """In a table with a row for each word: the columns that are not read, but look like sets.

    :param named: The columns that the user has named in any option.
    """
    found = []
    concepts = [word.concept for word in lexicon.words]
    for at, column in enumerate(() if lexicon.given.filled else lexicon.roles):
        if column.role in (KEPT, UNUSED) and at not in named:
            if headers.has_role(column.header) or _GUESSES.fullmatch(column.header):
                continue
            cells = [cell(row, at) for row in table.rows]
            distinct = {text for text in set(cells) if not is_blank(text)}
            if (
                most(distinct, lambda text: is_code(text) or _LABEL.fullmatch(text))
                and look_like_sets(zip(concepts, cells, strict=True))
                and follow_likeness(lexicon.words, cells)
            ):
                found.append(at)
    return found


def sets_not_read(table: Table, columns: Sequence[int]) -> Misreading:
    first = table.reference(columns[0])
    return Misreading(
        f"{table.name}: the column {some(list(map(table.title, columns)))} seems to hold cognate "
        "sets, but is not read",
        {"set_column": [first]},
        otherwise=f"if it does not, add --exclude-column {first}",
        advice=f"make it {roles.SETS}, or {KEPT}",
    )
