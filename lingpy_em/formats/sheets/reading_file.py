"""A reading as a text file, which the user can change in any editor."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path, PureWindowsPath
from textwrap import wrap
from typing import Any

from lingpy_em.data import reading as roles
from lingpy_em.data.reading import Block, ColumnRole, Reading, RowRole
from lingpy_em.data.table import clean
from lingpy_em.formats.edits.seal import format_version
from lingpy_em.formats.tables.delimited import read_lines
from lingpy_em.formats.wordlists.options import LONG, SETTINGS, Options, as_names
from lingpy_em.support.errors import InputError, did_you_mean
from lingpy_em.support.files import file_errors

_OPENING = """\
# This says how lingpy-em reads your files. Change what is wrong after a sign =, and then
# add --reading with the name of this file to any command. A sign # begins a comment.
# The text in brackets is what the sheet has there. The command stops if the sheet has changed."""
_FILE, _BLOCK, _DOUBT = "file", "next block", "doubt"
_SETTLE = "mend the reading or the sheet, and then delete"
#: After a role or a setting. A name may have a number, as in "Ika #2".
_COMMENT = re.compile(r"(?i)(=[^=]*?|^next block)\s+#(?!\d).*")
_SWITCHES = "fill_down", "ipa", "asjp"
_PLACE = re.compile(r"(?i)(column|row)s? +([\w, -]+?) *(?:\((.*)\))? *= *(.*)")
#: The roles after the sign = line up, unless a header is longer than this.
_WIDTH = 32


def reading_text(readings: Sequence[Reading], doubts: Sequence[str] = ()) -> str:
    lines = [_OPENING, *(f"#\n# Check this: {doubt}" for doubt in doubts)]
    for reading in readings:
        lines += ["", f"{_FILE} = {Path(reading.source).as_posix()}"]
        for doubt in reading.doubts:
            lines += [f"# We could not settle this. Please {_SETTLE} the next line."]
            lines += [f"{_DOUBT} = {doubt}"]
        for name, value in reading.settings.items():
            texts = as_names("yes" if value is True else value)
            lines += (f"{name.replace('_', '-')} = {text}" for text in texts)
        for block in reading.blocks:
            lines += [""] if block is reading.blocks[0] else ["", _BLOCK]
            lines += _block_lines(block)
    layouts = {x.settings.get("layout", LONG) == LONG for x in readings if x.blocks}
    if True in layouts:
        lines += _legend("Where each word has a row, a column may be:", roles.IN_LONG_TABLE)
    if False in layouts:
        lines += _legend("In a wide or transposed sheet, a column may be:", roles.IN_GRID)
        lines.append('# Add "of NAME" if a column belongs to one language, or to one concept.')
        lines += _legend("A row may be:", roles.OF_ROWS)
        lines.append(f'# A line "{_BLOCK}" begins a part of the sheet with a header of its own.')
    settings = ", ".join(name.replace("_", "-") for name in SETTINGS)
    lines += ["", "# These settings mean the same as the options:"]
    lines += [
        *wrap(settings, initial_indent="#   ", subsequent_indent="#   ", break_on_hyphens=False),
        "",
    ]
    return "\n".join(lines)


def _block_lines(block: Block) -> Iterator[str]:
    """The many rows of sets share a line."""
    lines = [(f"row {x.number}", x.start, x.role, x.of) for x in block.rows if x.role != roles.SETS]
    if numbers := block.numbers(roles.SETS):
        lines.append((f"rows {', '.join(map(str, numbers))}", "", roles.SETS, ""))
    lines += [(f"column {x.letter}", x.header, x.role, x.of) for x in block.columns]
    places = [f"{place} ({text})" if text else place for place, text, _, _ in lines]
    width = max((len(x) for x in places if len(x) <= _WIDTH), default=0)
    for place, (_, _, role, of) in zip(places, lines, strict=True):
        yield f"{place:<{width}} = {role}" + (f" of {of}" if of else "")


def _legend(title: str, meanings: Mapping[str, str]) -> list[str]:
    return ["", f"# {title}", *(f"#   {role:<18}{text}" for role, text in meanings.items())]


def is_reading(path: Path) -> bool:
    try:
        return bool(read_readings(path))
    except InputError:
        return path.read_bytes().lstrip(BOM_UTF8).startswith(_OPENING[:20].encode())


def readings_for(given: Any, tables: Sequence[Path]) -> dict[Path, Reading]:
    """Each goes with the table of its name. A single one goes with a single table of any name.

    :param given: The option `reading`.
    """
    if given is None:
        return {}
    if isinstance(given, str | PathLike):
        readings = read_readings(Path(given).expanduser())
    else:
        items = list(given) if type(given) in (list, tuple) else [given]
        if not all(isinstance(item, Reading) for item in items):
            raise InputError(f"reading must be a path, a Reading or a list of them, not {given!r}")
        readings = [checked(item, "the reading") for item in items]
    if len(readings) == len(tables) == 1:
        return {tables[0]: readings[0]}
    found = {}
    for reading in readings:
        name = PureWindowsPath(reading.source).name  # it knows both kinds of slash
        own = [x for x in tables if x.resolve() == Path(reading.source).resolve()]
        if len(own := own or [x for x in tables if x.name == name]) == 1:
            found[own[0]] = reading
        elif not all(map(format_version, tables)):  # our outputs need no reading
            raise InputError(f"the reading is for {reading.source!r}, which is none of the tables")
    return found


def read_readings(path: Path) -> list[Reading]:
    with file_errors(path, "read"):
        lines = read_lines(path, "save it as UTF-8")
    found: list[tuple[str, dict[str, Any], list[tuple[list, list]]]] = []
    for number, line in enumerate(map(clean, lines), 1):
        place = f"{path}, line {number}"
        if not line or line.startswith("#"):
            continue
        if line.partition("=")[0].strip().casefold() != _FILE:
            line = _COMMENT.sub(r"\1", line)
        name, sign, value = map(str.strip, line.partition("="))
        if name.casefold() == _DOUBT:
            raise InputError(f"{place}: {value}; {_SETTLE} this line")
        if name.casefold() == _FILE or not found:  # a reading of one file need not name it
            found.append((value if name.casefold() == _FILE else "", {}, []))
        _, settings, blocks = found[-1]
        if match := _PLACE.fullmatch(line):
            blocks += [] if blocks else [([], [])]
            _add(place, match, *blocks[-1])
        elif line.casefold() == _BLOCK:
            blocks.append(([], []))
        elif not sign:
            raise InputError(f'{place}: expected a line such as "column C = words"')
        elif name.casefold() != _FILE:
            _set(place, settings, name.casefold().replace("-", "_"), value)
    if not found:
        raise InputError(f"{path}: this is no reading; write one with `inspect --output`")
    return [
        checked(Reading(source, settings, [Block(sorted(x), y) for x, y in blocks]), str(path))
        for source, settings, blocks in found
    ]


def _set(place: str, settings: dict[str, Any], name: str, value: str) -> None:
    if name not in SETTINGS:
        known = [x.replace("_", "-") for x in SETTINGS]
        raise InputError(f"{place}: no setting {name!r}{did_you_mean(name, known)}")
    if name in _SWITCHES and value.casefold() not in ("yes", "no"):
        raise InputError(f"{place}: write yes or no")
    if value and name == "exclude_language":
        settings[name] = [*settings.get(name, ()), value]
    elif value:
        settings[name] = value.casefold() == "yes" if name in _SWITCHES else value


def _add(place: str, line: re.Match[str], rows: list[RowRole], columns: list[ColumnRole]) -> None:
    is_row, known = line[1].casefold() == "row", roles.IN_LONG_TABLE | roles.IN_GRID
    known = roles.OF_ROWS if is_row else known
    every = "|".join(sorted(known, key=len, reverse=True))
    if not (role := re.fullmatch(rf"(?i)({every})(?: of (.+))?", line[4])):
        raise InputError(f"{place}: no role {line[4]!r}{did_you_mean(line[4], known)}")
    said = line[3] or "", role[1].lower(), role[2] or ""
    for name in re.split(r"[, ]+", line[2].upper()):
        if not re.fullmatch(r"[1-9]\d{0,8}" if is_row else "[A-Z]{1,3}", name):
            raise InputError(f"{place}: name a row by its number, and a column by its letter")
        if name in [str(x[0]) for x in (rows if is_row else columns)]:
            raise InputError(f"{place}: {line[1].lower()} {name} has a role already")
        if is_row:
            rows.append(RowRole(int(name), *said))
        else:
            columns.append(ColumnRole(name, *said))


def checked(reading: Reading, place: str) -> Reading:
    """Give this same reading, unless a setting or a role does not fit its layout."""
    if reading.doubts:
        raise InputError(f"{place}: {reading.doubts[0]}; {_SETTLE} its doubts")
    try:
        is_long = Options().with_more(reading.settings).layout == LONG
    except (InputError, TypeError) as error:
        raise InputError(f"{place}: {error}") from None
    of_columns = roles.IN_LONG_TABLE if is_long else roles.IN_GRID
    of_rows = (roles.HEADER, roles.WORDS, roles.KEPT, roles.UNUSED) if is_long else roles.OF_ROWS
    for block in reading.blocks:
        wrong = [(f"column {x.letter}", x.role) for x in block.columns if x.role not in of_columns]
        wrong += [(f"row {x.number}", x.role) for x in block.rows if x.role not in of_rows]
        for line, role in wrong:
            raise InputError(
                f"{place}: {line} cannot be {role!r} in this layout; a column may be "
                f"{', '.join(of_columns)}"
            )
    return reading
