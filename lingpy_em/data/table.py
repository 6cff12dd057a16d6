"""Rows and columns of text, as the user gave them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from lingpy_em.support.errors import InputError

_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


def header_key(name: str) -> str:
    """What is left of a header once case and separators are ignored."""
    return re.sub(r"[\s_()\ufeff-]+|[:*]$", "", name).casefold()


@lru_cache(maxsize=2**14)
def clean(text: str) -> str:
    """A name without the differences that its writer cannot see."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).split())


def name_key(name: str) -> str:
    """What is left of a name once case, full-width letters and a final stop are ignored."""
    return (name.translate(_NARROW).rstrip(".") or name).casefold()


class UniqueNames:
    """Gives out names that differ from each other in more than their case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}
        # Counting goes on from here, so that many equal names take linear time.
        self._last_number: dict[str, int] = {}

    def add(self, name: str) -> str:
        """The name, with a number if it is taken."""
        candidate, number = name, self._last_number.get(name.casefold(), 1)
        while candidate.casefold() in self._taken:
            number += 1
            candidate = f"{name}_{number}"
        self._last_number[name.casefold()] = number
        self._taken.add(candidate.casefold())
        return candidate


def unused(name: str, taken: Iterable[str]) -> str:
    """One name that is not taken. For many, keep a `UniqueNames`."""
    return UniqueNames(taken).add(name)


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

    def numbers_of(self, rows: Iterable[int]) -> list[str]:
        """Each once, though a wide table's row gave several."""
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

    def place(self, row: int) -> str:
        return f"{self.name}, row {self.row_numbers[row]}"
