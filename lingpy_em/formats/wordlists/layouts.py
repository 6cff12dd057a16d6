"""Reading a wordlist's file in its layout, and finding the options that it needs."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.own_columns import is_output
from lingpy_em.formats.tables.rows import NO_HEADER, Shape
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.formats.wordlists import doubts
from lingpy_em.formats.wordlists.grid import grid_of
from lingpy_em.formats.wordlists.grid_header import header_of, names_roles
from lingpy_em.formats.wordlists.lengthening import lengthen
from lingpy_em.formats.wordlists.options import LONG, PER_ROW, TRANSPOSED, WIDE, Reading, as_typed
from lingpy_em.formats.wordlists.reader import CONCEPT, from_table, is_form_table
from lingpy_em.support.errors import InputError, Misreading, some

#: How many doubts in a row are followed to find the options.
_MOST_STEPS = 5


class Read(NamedTuple):
    lexicon: Lexicon
    #: Why the reading is not believable.
    doubt: InputError | None


def read_wordlist(path: Path, reading: Reading) -> Read:
    try:
        lexicon, doubt = _read(path, reading)
    except Misreading as error:
        raise _advised(path, reading, error) from None
    return Read(lexicon, doubt and _advised(path, reading, doubt))


def _read(path: Path, reading: Reading) -> tuple[Lexicon, Misreading | None]:
    table = _table(path, reading)
    if is_output(table):  # it gets run again with the options that made it
        return from_table(table, reading), None
    forms = headers.SEGMENTS + reading.transcription.headers
    long = Shape({"language": headers.LANGUAGE, "concept": headers.CONCEPT, "form": forms})
    if reading.layout == LONG or not long.lacking(table.header):
        lexicon, grid = _read_long(table, reading), None
    else:
        grid = grid_of(header_of(table, reading), reading)
        doubts.check_header(grid, reading)
        table, roles, notes = lengthen(grid, reading)
        lexicon = from_table(table, reading.without_layout(), columns_notes=notes)
        lexicon = replace(lexicon, roles=roles)
    return lexicon, doubts.doubt_of(lexicon, reading, grid)


def _table(path: Path, reading: Reading) -> Table:
    row = next(iter(reading.header_rows), None)
    if reading.layout == LONG:
        names = reading.language_column or headers.LANGUAGE, reading.concept_column or CONCEPT
        shape = Shape({"language": names[0], "concept": names[1]}, loose=True, row=row)
    elif row == NO_HEADER:
        raise InputError(f"{path}: this layout needs a header, which names its columns")
    else:
        keys = reading.concept_column or doubts.CORNERS
        keys = keys if reading.layout == WIDE else reading.language_column or headers.LANGUAGE
        shape = Shape({"key": keys}, wide=True, loose=True, row=row)
    if row is not None:
        try:  # an output has its header in the first row
            if is_output(table := read_table(path, shape._replace(row=None), reading.sheet)):
                return table
        except InputError:
            pass
    table = read_table(path, shape, reading.sheet)
    if shape.wide and row is None and table.header_number > 1 and names_roles(table.header):
        return read_table(path, shape._replace(row=table.header_number - 1), reading.sheet)
    return table


def _read_long(table: Table, reading: Reading) -> Lexicon:
    if reading.header_rows[1:] or reading.set_ids == PER_ROW:
        option = "a header of two rows" if reading.header_rows[1:] else f"--set-ids {PER_ROW}"
        raise Misreading(
            f"{table.name}: {option} is not for a table with a row for each word",
            {"layout": WIDE},
            {"layout": TRANSPOSED},
        )
    roles = {"language": headers.LANGUAGE, "concept": CONCEPT}
    lacking = [x for x in Shape(roles).lacking(table.header) if not getattr(reading, f"{x}_column")]
    is_unknown = lacking[1:] and reading.header_row is None
    if is_unknown and doubts.repeats_its_header(table):
        raise doubts.no_header(table, table.header)
    if lacking:
        forms = headers.SEGMENTS + reading.transcription.headers
        options = lacking + ["form"] * (not reading.form_column and table.column(forms) is None)
        columns = [f"{table.letter(at)} {x}" for at, x in enumerate(table.header)]
        # A table with a column of forms, or of both languages and concepts, is no grid.
        is_long = table.column(headers.SEGMENTS + headers.IPA) is not None
        raise Misreading(
            f"{table.name}, row {table.header_number}: the header has no {lacking[0]} column",
            *([] if is_long else ({"layout": layout} for layout in (WIDE, TRANSPOSED))),
            advice=f"add {' and '.join(f'--{role}-column' for role in options)} with a header or "
            f"letter ({some(columns, 6)}); or --layout wide if each language has a column, "
            "or --layout transposed if each has a row",
        )
    if is_form_table(table) and not (reading.language_column or reading.concept_column):
        return from_table(table, reading, ["Language_ID"], ["Parameter_ID"])
    return from_table(table, reading)


class _Solution(NamedTuple):
    options: dict[str, Any]
    lexicon: Lexicon
    #: The doubts that further options settled. The user must be able to disagree with them.
    doubts: list[Misreading]


def _advised(path: Path, reading: Reading, error: Misreading) -> InputError:
    """With all the options that make the table readable and believable, if there are any."""
    found = [x for remedy in error.remedies if (x := _solution(path, reading, remedy))]
    if found[1:]:
        ways = (
            f"{as_typed(x.options)} if the languages are {some(x.lexicon.languages.names, 3)}"
            for x in found
        )
        return InputError(f"{error.problem}; add {', or '.join(ways)}")
    if found:
        last = [error, *found[0].doubts][-1]
        return InputError(last.message(f"add {as_typed(found[0].options)}"))
    if reading.layout != LONG:
        layout, line = (WIDE, "column") if reading.layout == TRANSPOSED else (TRANSPOSED, "row")
        turned = _solution(path, reading, {"layout": layout})
        if turned and doubts.orientation(turned.lexicon) > 0:
            return InputError(f"{path}: each language has a {line}; add {as_typed(turned.options)}")
    return InputError(error.message())


def _solution(path: Path, reading: Reading, remedy: Mapping[str, Any]) -> _Solution | None:
    """This remedy, with those for the doubts that come after it."""
    options, settled = dict(remedy), list[Misreading]()
    for _ in range(_MOST_STEPS):
        try:
            lexicon, doubt = _read(path, reading.with_more(options))
        except Misreading as error:
            doubt = error
        except InputError:
            return None
        if doubt is None:
            return _Solution(options, lexicon, settled)
        if not doubt.remedies or "layout" in options.keys() & doubt.remedies[0]:
            return None
        more = dict(doubt.remedies[0])
        if "exclude_column" in more:
            more["exclude_column"] = [*options.get("exclude_column", ()), *more["exclude_column"]]
        options |= more
        settled.append(doubt)
    return None
