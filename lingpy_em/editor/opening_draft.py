"""The reading of one file while the user changes it on the page."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lingpy_em.data import reading as roles
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import HEADER, KEPT, LABELS, WORDS, Block, ColumnRole, Reading, RowRole
from lingpy_em.data.table import clean, letters
from lingpy_em.editor.opening_messages import for_page
from lingpy_em.formats.dataset import read_with_doubts
from lingpy_em.formats.edits.seal import format_version
from lingpy_em.formats.programs.recognition import sheet_of_program
from lingpy_em.formats.sheets.advice import Read
from lingpy_em.formats.sheets.blocks import OF_WORDS, block_starts
from lingpy_em.formats.sheets.grid import start_of
from lingpy_em.formats.sheets.long_table import propose_long
from lingpy_em.formats.sheets.opening import open_sheet
from lingpy_em.formats.sheets.proposal import propose
from lingpy_em.formats.tables.rows import Shape, Sheet, filled, tabulate
from lingpy_em.formats.tables.table_file import read_rows
from lingpy_em.formats.tables.workbook import sheet_names
from lingpy_em.formats.wordlists import options as choices
from lingpy_em.formats.wordlists.options import LONG, PER_ROW, Options
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import file_errors

#: A role of the page alone: the row begins a block.
NEXT_HEADER = "header of a further table"
#: All that the page may set, with the type or the values of each. None of these names a file.
_SETTINGS: dict[str, Any] = {
    "set_ids": ("", *choices.SET_IDS),
    "zero": ("", *choices.ZEROS),
    "forms": ("", "ipa", "asjp"),
    "fill_down": bool,
    "language_name": str,
    "exclude_language": list,
}
#: The grid shows so many rows, or fewer of a sheet so wide that they would have more cells.
_ROWS, _FEWEST_ROWS, _CELLS, _LETTERS = 40, 8, 4_000, 60


def field(request: Mapping[str, Any], name: str, allowed: Any) -> Any:
    """A value that the page has sent. :param allowed: Its type, or else all that it may be."""
    value = request.get(name)
    if isinstance(allowed, type):
        fits = type(value) is allowed
    else:
        fits = type(value) in (str, int) and value in allowed
    if not fits or (isinstance(value, list) and not all(isinstance(x, str) for x in value)):
        raise InputError(f"the page has sent no valid {name!r}; reload it")
    return value


class SheetDraft:
    """CLDF, our outputs and a workbook with a sheet for each language have words but no reading."""

    def __init__(self, path: Path, options: Options) -> None:
        """Raises InputError if no reading could mend the file."""
        self.path, self._typed = path, options
        self.reading: Reading | None = None
        self.lexicon: Lexicon | None = None
        #: What we doubted of our proposal; and why the reading gives no words, or loses some.
        self.doubt = self.problem = ""
        self._reset()

    def _reset(self) -> None:
        #: The user's own settings. They outweigh any advice.
        self._said: dict[str, Any] = {}
        self._options, self._has_own_roles, self._first_row = self._typed, False, 0
        self._propose()

    @cached_property
    def _sheets(self) -> list[str]:
        with file_errors(self.path, "read"):
            return sheet_names(self.path)

    @cached_property
    def _of_program(self) -> Sheet | None:
        with file_errors(self.path, "read"):
            found = sheet_of_program(self.path)
        return found[0] if found else None

    @cached_property
    def _sheet(self) -> Sheet:
        return self._open(Options().with_more(self.reading.settings if self.reading else {}))

    def _open(self, options: Options) -> Sheet:
        if self._of_program:
            return self._of_program
        with suppress(InputError):
            return open_sheet(self.path, options, follows=True)[0]
        return read_rows(self.path, Shape({}, loose=True), options.sheet)

    def _read(self, options: Options) -> Read:
        try:
            return read_with_doubts(self.path, options, as_advised=True)
        except InputError as error:
            return Read(None, [str(error)])

    def _propose(self) -> None:
        options = replace(self._options, **self._said)
        found = self._read(options)
        if not (found.lexicon or found.readings):
            if self.path.suffix.lower() == ".json" or format_version(self.path):
                raise InputError(found.doubts[0])
            if options.sheet is None and self._sheets[1:]:
                self._said["sheet"] = self._sheets[0]
                self._propose()
                several = "the workbook has several sheets, and only one is read"
                self.doubt = "; ".join(filter(None, (several, self.doubt)))
                return
        reading = next(iter(found.readings), None)
        is_turned = reading and reading.settings["layout"] != self._said.get("layout")
        if (is_turned and "layout" in self._said) or not (reading or found.lexicon):
            doubts = found.doubts
            if reading:  # they are of the layout that was advised
                doubts = [f"the layout “{reading.settings['layout']}” seems to fit better"]
            found = Read(None, doubts, [reading := self._insist(options)])
        vars(self).pop("_sheet", None)
        self.doubt = self.worded(found.doubts, is_followed=bool(found.lexicon))
        self.reading, self.lexicon, self.problem = reading, found.lexicon, ""
        if not reading:
            self.doubt, self.problem = "", self.worded(found.doubts)
        elif found.doubts or self._said or not found.lexicon:
            self._follow(reading, self._said)

    def _insist(self, options: Options) -> Reading:
        """A reading in just this layout, however badly it fits, so that the user can mend it."""
        sheet = self._open(options)
        with suppress(InputError):
            if options.layout != LONG:
                return propose(sheet, options)
            return propose_long(sheet, tabulate(sheet, Shape({})), options, ())
        block = Block([RowRole(sheet.header, "", HEADER)], [])
        return Reading(sheet.name, options.settings(sheet.title), [block])

    def _follow(self, reading: Reading, settings: Mapping[str, Any]) -> None:
        settings = {x: y for x, y in {**reading.settings, **settings}.items() if y}
        settings.pop("header_row", None)  # the roles of the rows say that
        reading = reading._replace(settings=settings, doubts=())
        found = self._read(Options(reading=reading, one_family=self._typed.one_family))
        self.reading, self.lexicon = next(iter(found.readings), reading), found.lexicon
        self.problem = self.worded(found.doubts)

    def worded(self, messages: Sequence[str], is_followed: bool = False) -> str:
        place = re.compile(re.escape(str(self.path)) + "[:,] ")
        return "; ".join(for_page(place.sub("", x), is_followed) for x in messages)

    def change(self, request: Mapping[str, Any]) -> None:
        """A change that is refused leaves all as it was."""
        actions = {"show": self._show, "reset": lambda _: self._reset(), "sheet": self._turn_to}
        if self.reading:
            actions |= {"layout": self._lay_out, "setting": self._set}
            actions |= {"column": self._name_column, "row": self._name_row}
        before = vars(self) | {"_said": dict(self._said)}
        try:
            actions[field(request, "action", actions)](request)
        except InputError as error:
            self.__dict__ = before
            raise InputError(self.worded([str(error)])) from None

    def _show(self, request: Mapping[str, Any]) -> None:
        self._first_row = field(request, "row", int)

    def _turn_to(self, request: Mapping[str, Any]) -> None:
        self._anew(sheet=field(request, "sheet", self._sheets))

    def _lay_out(self, request: Mapping[str, Any]) -> None:
        self._anew(layout=field(request, "layout", [LONG] if self._of_program else choices.LAYOUTS))

    def _anew(self, **said: Any) -> None:
        """Propose the roles again. Only the sheet and the kind of its forms still hold."""
        old = self.reading.settings if self.reading else {}
        self._said = {x: old[x] for x in ("sheet", "ipa", "asjp", "profile") if x in old} | said
        self._options = Options(one_family=self._typed.one_family)
        self._has_own_roles, self._first_row = False, 0
        self._propose()

    def _set(self, request: Mapping[str, Any]) -> None:
        assert self.reading
        name = field(request, "name", _SETTINGS)
        value = field(request, "value", _SETTINGS[name])
        said = {name: clean(value) or None if isinstance(value, str) else value}
        if name == "forms":
            said = {"ipa": value == "ipa", "asjp": value == "asjp", "profile": None}
        self._said |= said
        # Which rows are one concept, and which columns hold words, may depend on these two.
        if name in ("set_ids", "forms") and not self._has_own_roles:
            self._said["layout"] = self.reading.settings["layout"]
            self._propose()
            return
        blocks = self.reading.blocks
        if (name, value) == ("set_ids", PER_ROW):  # the rows of a gloss are no homonyms then
            blocks = [x._replace(rows=[row._replace(of="") for row in x.rows]) for x in blocks]
        self._follow(self.reading._replace(blocks=blocks), said)

    def _with_roles(self, blocks: Sequence[Block]) -> None:
        assert self.reading
        settings, said = self.reading.settings, dict[str, Any]()
        is_guessed = not (self._said.get("set_ids") or self._options.set_ids)
        if is_guessed and settings.get("set_ids") in (choices.PER_LIST, choices.PER_CONCEPT):
            said["set_ids"] = None  # other columns may hold the sets now
        if any(x.role == roles.LANGUAGES for block in blocks for x in block.columns):
            said["language_name"] = None
        self._has_own_roles, self.doubt = True, ""
        self._follow(self.reading._replace(blocks=blocks), said)

    def _name_column(self, request: Mapping[str, Any]) -> None:
        assert self.reading
        blocks, layout = list(self.reading.blocks), self.reading.settings["layout"]
        at = field(request, "block", range(len(blocks)))
        columns = {x.letter: x for x in self._columns(at).values()}
        old = columns[field(request, "letter", columns)]
        role, name = field(request, "role", _column_roles(layout)), clean(field(request, "of", str))
        is_single = role == roles.CONCEPTS or (
            layout == LONG and role not in (KEPT, roles.UNUSED, roles.LANGUAGES, roles.SOUNDS)
        )
        others = [x for x in columns.values() if x is not old]
        has_twin = any(x.role in OF_WORDS and x.of == old.of for x in others)
        leads = old.role in OF_WORDS and old.of and not has_twin
        for x in others:
            if is_single and x.role == role:
                columns[x.letter] = x._replace(role=KEPT)
            elif leads and x.of == old.of:  # its sets and notes go where the words go
                now = {"of": name} if role in OF_WORDS else {"role": KEPT, "of": ""}
                columns[x.letter] = x._replace(**now)
        columns[old.letter] = old._replace(role=role, of="" if layout == LONG else name)
        blocks[at] = blocks[at]._replace(columns=list(columns.values()))
        self._with_roles(blocks)

    def _name_row(self, request: Mapping[str, Any]) -> None:
        assert self.reading
        blocks, layout = list(self.reading.blocks), self.reading.settings["layout"]
        cells = dict(self._sheet.records)
        number, role = field(request, "row", cells), field(request, "role", _row_roles(layout))
        at = sum(number >= start for start in block_starts(self.reading)[1:])
        block, header = blocks[at], next(iter(blocks[at].numbers(HEADER)), 0)
        if role == LABELS and number <= header:
            raise InputError("the labels are the second row of a header, so they stand below it")
        if role == HEADER or (role == LABELS and not blocks[1:]):
            rows = number if role == HEADER else f"{header}-{number}"
            self._anew(layout=layout, header_row=rows)
            return
        new = [RowRole(number, start_of(cells[number]), HEADER if role == NEXT_HEADER else role)]
        before = [x for x in block.rows if x.number < number]
        after = [x for x in block.rows if x.number > number]
        # A column's header is that of the old rows, and would be refused as a change of the sheet.
        bare = [x._replace(header="") for x in block.columns]
        if role == NEXT_HEADER and number > header:
            unnamed = [x._replace(of="") if x.role in OF_WORDS else x for x in bare]
            blocks[at : at + 1] = [Block(before, block.columns), Block(new + after, unnamed)]
        elif number == header and at and role != NEXT_HEADER:
            above = blocks[at - 1]
            blocks[at - 1 : at + 1] = [above._replace(rows=[*above.rows, *before, *new, *after])]
        elif layout != LONG and (number == header or role == NEXT_HEADER):
            raise InputError("this layout needs a header; give that role to the right row first")
        else:
            is_of_header = role == LABELS or number in (header, *block.numbers(LABELS))
            blocks[at] = Block(before + new + after, bare if is_of_header else block.columns)
        self._with_roles(blocks)

    def _records(self, at: int) -> list[tuple[int, list[str]]]:
        assert self.reading
        start, stop, *_ = [*block_starts(self.reading)[at:], float("inf")]
        return [x for x in self._sheet.records if start <= x[0] < stop]

    def _columns(self, at: int) -> dict[int, ColumnRole]:
        """Those of a block by their positions. One that the reading leaves out is unused."""
        assert self.reading
        given, found = {x.letter: x for x in self.reading.blocks[at].columns}, {}
        rows = [cells for _, cells in self._records(at)]
        for i in range(max(len(cells) for _, cells in self._sheet.records)):
            if letters(i) in given or any(x[i].strip() for x in rows if i < len(x)):
                found[i] = given.get(letters(i), ColumnRole(letters(i), "", roles.UNUSED))
        return found

    def view(self) -> dict[str, Any]:
        found: dict[str, Any] = {"problem": self.problem, "sheets": self._sheets}
        found["doubt"] = "" if self.doubt == self.problem else self.doubt
        if not self.reading:
            return found | {"grid": None}
        settings = {x: y for x, y in self.reading.settings.items() if x != "profile"}
        layout, kinds = settings["layout"], ("ipa", "asjp", "profile")
        excluded = settings.setdefault("exclude_language", [])
        languages = self.lexicon.languages.names if self.lexicon else []
        grid = {
            "settings": settings | {"forms": next(filter(self.reading.settings.get, kinds), "")},
            "hasLayouts": not self._of_program,
            "languages": sorted({*languages, *excluded}),
            "columnRoles": _column_roles(layout),
            "rowRoles": _row_roles(layout),
            "blocks": [self._block_view(at) for at in range(len(self.reading.blocks))],
            "firstRow": self._first_row or 1,
            "lastRow": self._sheet.records[-1][0],
        }
        return found | {"grid": grid}

    def _block_view(self, at: int) -> dict[str, Any]:
        """Its first rows, those with a role of their own, and those that a message names."""
        assert self.reading
        block, columns, records = self.reading.blocks[at], self._columns(at), self._records(at)
        size = max(_FEWEST_ROWS, min(_ROWS, _CELLS // len(columns)) // len(self.reading.blocks))
        given, header = {x.number: x for x in block.rows}, max(block.numbers(HEADER), default=0)
        named = re.findall(r"rows? ([\d, ]+)", f"{self.doubt} {self.problem}")
        shown = {header, *map(int, re.findall(r"\d+", " ".join(named)))}
        shown.update([x.number for x in block.rows if x.role != roles.SETS][:size])
        shown.update([n for n, x in records if n >= self._first_row and any(x)][:size])
        rows = []
        for number, cells in (x for x in records if x[0] in shown and filled(x[1])):
            row = given.get(number) or RowRole(number, "", WORDS if number > header else KEPT)
            role = NEXT_HEADER if at and row.role == HEADER else row.role
            texts = [cells[i][:_LETTERS] if i < len(cells) else "" for i in columns]
            rows.append({"number": number, "role": role, "of": row.of, "cells": texts})
        is_whole = all(n in shown or not any(cells) for n, cells in records)
        heads = [x._asdict() for x in columns.values()]
        return {"columns": heads, "rows": rows, "isWhole": is_whole}


def _column_roles(layout: str) -> dict[str, str]:
    """With what each means. The header of a grid has the languages, or else the concepts."""
    if layout == LONG:
        return roles.IN_LONG_TABLE
    lacking = [roles.LANGUAGES] if layout == choices.WIDE else [roles.CONCEPTS]
    lacking += [] if layout == choices.WIDE else [roles.ROOTS, roles.CODES]
    return {x: y for x, y in roles.IN_GRID.items() if x not in lacking}


def _row_roles(layout: str) -> list[str]:
    return [HEADER, WORDS, KEPT, roles.UNUSED] if layout == LONG else [*roles.OF_ROWS, NEXT_HEADER]
