"""Rows and columns of text, as the user gave them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePath

from lingpy_em.support.errors import InputError, did_you_mean
from lingpy_em.support.names import unused

#: From the full-width letters and digits of East Asian keyboards.
NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
#: Opens the name that a column without a header gets.
UNNAMED = "COLUMN_"
#: Opens that of a column whose own name is needed for another, or would give it a role.
ORIGINAL = "ORIGINAL_"


def letters(position: int) -> str:
    """A column's name in a spreadsheet: A for 0, and AA for 26."""
    return (letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


@lru_cache(maxsize=2**10)
def header_key(name: str) -> str:
    """What is left of a header once case and separators are ignored."""
    return re.sub(r"[\s_()\ufeff-]+|[:*?]$", "", name).casefold()


@lru_cache(maxsize=2**14)
def clean(text: str) -> str:
    """A name without the differences that its writer cannot see."""
    visible = text.replace("\u200b", "").replace("\ufeff", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def name_key(name: str) -> str:
    """What is left of a name once case, full-width letters and a final stop are ignored."""
    return (name.translate(NARROW).rstrip(".") or name).casefold()


@dataclass(frozen=True)
class Table:
    #: How messages refer to the table: as a rule, its path.
    name: str
    header: list[str]
    rows: list[list[str]]
    #: Where each row stands in its file, for messages.
    row_numbers: list[int]
    #: The file's other lines: a title, comments, LingPy's metadata.
    remarks: list[str] = field(default_factory=list)
    #: Where each column stands in its file, if any were left out for being empty.
    positions: Sequence[int] = ()
    header_number: int = 1
    #: For each column that we have renamed, what the file calls it.
    titles: Mapping[str, str] = field(default_factory=dict)
    #: For each row, its file, if the table was joined from several.
    files: Sequence[str] = ()

    def column(self, names: Iterable[str]) -> int | None:
        """The position of the first of these columns that the table has."""
        keys = [header_key(name) for name in self.header]
        for name in map(header_key, names):
            if keys.count(name) > 1:
                twice = self.header[keys.index(name)]
                raise InputError(f"{self.name}: two columns are named {twice!r}; rename one")
            if name in keys:
                return keys.index(name)
        return None

    def letter(self, at: int) -> str:
        return letters(self.positions[at] if at < len(self.positions) else at)

    def columns_named(self, texts: Iterable[str], second: Sequence[str] = ()) -> list[int]:
        """By a header, or else by letters: `C`, `C,E` or `C-F`.

        :param second: The second row of the header, if there is one.
        """
        found: list[int] = []
        for text in texts:
            key, headers = header_key(clean(text)), [*enumerate(self.header), *enumerate(second)]
            named = [at for at, name in headers if name == clean(text)]
            named = named or [at for at, name in headers if name and header_key(name) == key]
            if not (named := named or self._lettered(text)):
                hint = did_you_mean(text, [*self.header, *second])
                raise InputError(f"{self.name}: no column {text!r}{hint}")
            found += named
        return list(dict.fromkeys(found))

    def _lettered(self, text: str) -> list[int]:
        own = [(len(x), x) for x in map(self.letter, range(len(self.header)))]
        found = []
        for part in text.upper().replace(" ", "").split(","):
            if not (ends := re.fullmatch(r"([A-Z]{1,3})(?:[-–:]([A-Z]{1,3}))?", part)):
                return []
            first, last = ((len(x), x) for x in (ends[1], ends[2] or ends[1]))
            if not (within := [at for at, x in enumerate(own) if first <= x <= last]):
                return []
            found += within
        return found

    def reference(self, at: int) -> str:
        """How to name the column on a command line."""
        names = [self.titles.get(name, name) for name in self.header]
        name, keys = names[at], list(map(header_key, names))
        if keys.count(keys[at]) == 1 and re.fullmatch(rf"(?!{UNNAMED})\w[\w.]*", name, re.ASCII):
            return name
        letter = self.letter(at)
        return f"{letter}-{letter}" if letter.casefold() in keys else letter

    def title(self, at: int) -> str:
        """How a message names the column."""
        name = self.titles.get(self.header[at], self.header[at])
        return self.letter(at) if name.startswith(UNNAMED) else name

    def numbers_of(self, rows: Iterable[int]) -> list[str]:
        """Each once, though a wide table's row gave several."""
        if self.files:
            places = (f"{self.row_numbers[x]} of {PurePath(self.files[x]).name}" for x in rows)
            return list(dict.fromkeys(places))
        return list(dict.fromkeys(str(self.row_numbers[row]) for row in rows))

    def cells(self, name: str) -> list[str]:
        """Without the spaces around them; all empty if there is no such column."""
        at = self.column([name])
        return ["" if at is None else row[at].strip() for row in self.rows]

    def by_header(self) -> dict[str, list[str]]:
        """The cells of every column, as they were typed."""
        return {name: [row[at] for row in self.rows] for at, name in enumerate(self.header)}

    def with_column(self, name: str, cells: Iterable[str]) -> "Table":
        rows = [[*row, text] for row, text in zip(self.rows, cells, strict=True)]
        return replace(self, header=[*self.header, name], rows=rows)

    def with_cells(self, at: int, cells: Iterable[str]) -> "Table":
        rows = zip(self.rows, cells, strict=True)
        return replace(self, rows=[[*row[:at], text, *row[at + 1 :]] for row, text in rows])

    def renamed(self, at: int, name: str) -> "Table":
        """Another column that has this name is set aside."""
        twins = (i for i, x in enumerate(self.header) if header_key(x) == header_key(name))
        header = self.set_aside(i for i in twins if i != at).header
        titles = {**self.titles, name: self.title(at)}
        return replace(self, header=[*header[:at], name, *header[at + 1 :]], titles=titles)

    def set_aside(self, columns: Iterable[int]) -> "Table":
        """With these columns under names that give them no role."""
        header = list(self.header)
        for at in columns:
            header[at] = unused(ORIGINAL + header[at].upper(), header)
        return replace(self, header=header)

    def place(self, row: int) -> str:
        return f"{self.files[row] if self.files else self.name}, row {self.row_numbers[row]}"
