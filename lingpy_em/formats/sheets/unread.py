"""What a reading leaves unread. If that looks like words or sets, the command stops."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lingpy_em.data import reading as roles
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import KEPT, UNUSED, Reading
from lingpy_em.data.table import Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.ids import is_code
from lingpy_em.formats.columns.kinds import CLEARLY, FEWEST, Kind, kind_of, look_like_sets
from lingpy_em.formats.sheets.blocks import Part
from lingpy_em.formats.sheets.grid import word_in
from lingpy_em.formats.sheets.homonyms import has_repeats
from lingpy_em.formats.sheets.likeness import follow_likeness
from lingpy_em.formats.tables.cells import cell, is_blank, most
from lingpy_em.formats.tables.rows import Sheet
from lingpy_em.formats.wordlists.options import LONG, PER_CONCEPT, PER_ROW, Options, as_typed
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
            yield Misreading(
                f"{sheet.name}, row{'s' * bool(found[1:])} {some(found, 4)}: these cells look like "
                f"{what}, but are not read",
                advice=_IN_READING,
            )


def unread_in_grid(part: Part, options: Options, is_proposed: bool) -> Iterator[Misreading]:
    grid, table = part.grid, part.grid.table
    unused = [at for at, x in enumerate(part.columns) if x.role == UNUSED]
    enough = min(FEWEST, len(table.rows) // 2 + 1)  # fewer are stray cells
    words = [at for at in unused if grid.kind(at) == Kind.WORDS and len(grid.cells(at)) >= enough]
    for group in part.groups:
        if group.words is None and (own := [at for at in group.columns if at in unused]):
            labels = [grid.lower[at] or grid.upper[at] for at in own]
            are_dialects = own[1:] and all(grid.lower.count(label) == 1 for label in labels)
            yield Misreading(
                f"{table.name}: {group.name} has the columns {some(labels)}",
                *[{"header_row": table.header_number + 1}] * bool(are_dialects),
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
    codes = [at for at in unused if grid.kind(at) == Kind.CODES]
    names = part.row_names()
    cells = (
        (str(at) if grid.transposed else name, cell(row, at))
        for at in codes
        for name, row in zip(names, table.rows, strict=True)
    )
    has_sets = any(x.role.startswith(roles.SETS) for x in part.columns)
    of_rows = [at for at in codes if at in part.kept and headers.NAMES_SETS.match(grid.label(at))]
    if of_rows and not (has_sets or grid.transposed):
        yield sets_not_read(table, of_rows)
    elif codes and look_like_sets(cells) and not (has_sets and is_proposed and not codes[1:]):
        letters = ",".join(map(table.letter, codes))
        yield Misreading(
            f"{table.name}: the codes in column {letters} look like sets, but are not read",
            *[{"set_column": [letters]}] * (not has_sets),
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
    elif len(parted) > len(several) / 2 or most(several, have_gaps):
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
