"""Reading a sheet of any layout: by the user's reading, or else by our proposal."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from lingpy_em.data.reading import HEADER, UNUSED, Reading
from lingpy_em.data.table import Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.own_columns import is_output
from lingpy_em.formats.programs.recognition import sheet_of_program
from lingpy_em.formats.sheets import doubts, long_table, unread
from lingpy_em.formats.sheets.account import accounted
from lingpy_em.formats.sheets.advice import Attempt, Read, advised
from lingpy_em.formats.sheets.blocks import parts_of, refuse_strays
from lingpy_em.formats.sheets.lengthening import lengthen
from lingpy_em.formats.sheets.opening import open_sheet
from lingpy_em.formats.sheets.proposal import propose
from lingpy_em.formats.tables.rows import NO_HEADER, Shape, Sheet, tabulate
from lingpy_em.formats.wordlists.options import COLUMNS, LONG, Options, as_typed
from lingpy_em.formats.wordlists.reader import CONCEPT, from_table
from lingpy_em.support.errors import InputError, Misreading

_MEND = "change the reading"


def read_wordlist(
    path: Path, options: Options, reading: Reading | None = None, named: Sequence[str] = ()
) -> Read:
    """:param named: The columns that options other than those for reading name."""
    if program := sheet_of_program(path):  # its format fixes the layout, and may imply more
        implied = {x: y for x, y in program[1].items() if not getattr(options, x)}
        options = options.with_more(implied | {"layout": LONG})

    def attempt(options: Options, given: Reading | None = None) -> Attempt:
        if program:
            sheet, table = program[0], None if given else tabulate(program[0], Shape({}))
        else:
            sheet, table = open_sheet(path, options, follows=given is not None)
        if table and is_output(table):  # it gets run again with the options that made it
            return Attempt(from_table(table, options), [], None)
        names_concepts = table and (options.concept_column or table.column(CONCEPT) is not None)
        if not (given or names_concepts) and (grouped := list(doubts.of_headings(sheet))):
            return Attempt(None, grouped, None)
        if table or options.layout == LONG:
            return _long(sheet, table, replace(options, layout=LONG), given, named)
        if options.language_name:
            raise InputError(f"{path}: this layout names its languages; leave out --language-name")
        found = given or propose(sheet, options)
        try:
            return _grid(sheet, found, options.with_more(found.settings), given is None)
        except InputError as error:
            return Attempt(None, [Misreading.of(error)], found)

    if reading is None:
        return advised(attempt, options)
    options = _with_reading(path, options, reading)
    if not reading.blocks:  # it has only settings
        return advised(attempt, options)
    settings = options.settings(options.sheet or "")
    lexicon, found, reading = attempt(
        options, reading._replace(source=str(path), settings=settings)
    )
    problems = "; ".join(f"{x.problem}; {_MEND}" if x.remedies else x.message() for x in found)
    return Read(lexicon, [problems] if problems else (), [reading] if reading else ())


def _with_reading(path: Path, options: Options, reading: Reading) -> Options:
    """An option changes a setting of the reading. It cannot change a role."""
    for name in ("header_row", *COLUMNS) if reading.blocks else ():
        if getattr(options, name) not in (None, ()):
            raise InputError(f"{path}: leave out {as_typed({name: True})}, and {_MEND}")
    said = {x: y for x, y in options.settings(options.sheet or "").items() if y != LONG}
    header = next(
        (x.numbers(HEADER)[:1] or [NO_HEADER] for x in reading.blocks), [options.header_row]
    )
    return (
        replace(options, exclude_language=())
        .with_more(reading.settings)
        .with_more(said | {"header_row": header[0]})
    )


def _long(
    sheet: Sheet, table: Table | None, options: Options, given: Reading | None, named: Sequence[str]
) -> Attempt:
    if given:
        lexicon = long_table.follow_long(sheet, given, replace(options, header_row=None))
        said = [at for at, x in enumerate(lexicon.roles) if x.role != UNUSED]
        reading, table, found = given, lexicon.table, list[Misreading]()
    else:
        assert table is not None
        if not options.language_name and long_table.is_of_one_language(table, options):
            options = replace(options, language_name=Path(sheet.name).stem)
        try:
            lexicon = long_table.read_long(table, options)
        except Misreading as error:
            may_be_grid = error.remedies[1:] and options.header_row is None
            if may_be_grid and doubts.repeats_its_header(table):
                error = doubts.no_header(table, table.header)
            return Attempt(None, [error], long_table.propose_long(sheet, table, options, ()))
        said = table.columns_named(options.exclude_column)
        said += [at for at, name in enumerate(table.header) if headers.is_among(name, named)]
        reading = long_table.propose_long(sheet, table, options, lexicon.roles)
        found = _first(
            doubts.of_names(lexicon, options, None),
            [
                *doubts.of_words(lexicon, options, ()),
                *doubts.of_sets(lexicon, options, (), lexicon.table.cells(headers.SETS[0])),
            ],
        )
    if sets := unread.unread_sets(lexicon, table, said):
        found.append(unread.sets_not_read(table, sets))
        (block,) = reading.blocks
        columns = [x._replace(role=UNUSED) if i in sets else x for i, x in enumerate(block.columns)]
        reading = given or reading._replace(blocks=[block._replace(columns=columns)])
    found += [*unread.unread_rows(sheet, reading), *doubts.lost_rows(lexicon)]
    lexicon = accounted(lexicon, sheet, reading)
    return Attempt(lexicon, found, lexicon.readings[0])


def _grid(sheet: Sheet, reading: Reading, options: Options, is_proposed: bool) -> Attempt:
    parts = parts_of(sheet, reading)
    if is_proposed and (found := [x for part in parts for x in doubts.of_header(part, options)]):
        return Attempt(None, found, reading)
    found = [x for part in parts for x in unread.unread_in_grid(part, options, is_proposed)]
    found += unread.unread_rows(sheet, reading)
    if is_proposed:
        found += [x for part in parts for x in unread.kept_in_grid(part, options)]
    else:
        refuse_strays(parts)
        found += unread.unnamed_rows(sheet, parts, options)
    try:
        table, typed = lengthen(sheet, parts, options)
        lexicon = accounted(from_table(table, options.without_layout()), sheet, reading, parts)
    except InputError as error:
        return Attempt(None, (found if is_proposed else []) or [Misreading.of(error)], reading)
    if is_proposed:
        found += doubts.of_words(lexicon, options, parts)
        found += doubts.of_sets(lexicon, options, parts, typed)
    found += doubts.lost_rows(lexicon)
    names = doubts.of_names(lexicon, options, parts[0]) if is_proposed else ()
    return Attempt(lexicon, _first(names, found), lexicon.readings[0])


def _first(decisive: Iterable[Misreading], others: list[Misreading]) -> list[Misreading]:
    """If languages, concepts and words are mixed up, any other doubt may only follow from that."""
    return list(decisive) or others
