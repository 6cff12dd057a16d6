"""One block of a wide or transposed sheet: its header, and the rows of words below it.

One column, the *key*, names the rows. In a wide table the key has the concepts, and a group of
columns is a language. In a transposed table it is the other way round.
"""

from collections.abc import Sequence
from dataclasses import replace

from lingpy_em.data.reading import CONCEPTS, HEADER, LABELS, LANGUAGES, WORDS, RowRole
from lingpy_em.data.table import UNNAMED, clean
from lingpy_em.formats.columns.kinds import Kind, kind_of
from lingpy_em.formats.tables.cells import is_blank
from lingpy_em.formats.tables.rows import Covered, Merged, Shape, Sheet, tabulate

#: So many characters of a row show the user which one it is.
_START = 20


class Grid:
    def __init__(
        self, sheet: Sheet, rows: Sequence[RowRole], stop: int | None, transposed: bool
    ) -> None:
        """:param stop: The number of the first row of the next block."""
        roles = {row.number: row.role for row in rows}
        header = next(number for number, role in roles.items() if role == HEADER)
        whole = tabulate(sheet.part(header, stop), Shape({}, wide=True, loose=True))
        #: All the rows below the header, by their numbers.
        self.below = dict(zip(whole.row_numbers, whole.rows, strict=True))
        body = {n: cells for n, cells in self.below.items() if roles.get(n, WORDS) == WORDS}
        #: It has only the rows of words.
        self.table = replace(whole, rows=list(body.values()), row_numbers=list(body))
        #: For each column, its text in the header's first row and in its second.
        self.upper = ["" if name.startswith(UNNAMED) else name for name in whole.header]
        labels = next((x for n, x in self.below.items() if roles.get(n) == LABELS), None)
        self.lower = [
            "" if isinstance(text, Merged) else clean(text)
            for text in labels or [""] * len(self.upper)
        ]
        self.columns = range(len(self.upper))
        self.transposed = transposed
        self.key_role = LANGUAGES if transposed else CONCEPTS
        #: What a row stands for, and what a group does.
        self.row_noun, self.group_noun = ("concept", "language")[:: -1 if transposed else 1]
        self._kinds: dict[int, Kind] = {}

    def label(self, at: int) -> str:
        return self.upper[at] or self.lower[at]

    def title(self, at: int) -> str:
        """As a reading shows the column's header."""
        return " / ".join(filter(None, (self.upper[at], self.lower[at])))

    def cells(self, at: int) -> list[str]:
        """Those of the column that hold anything."""
        return [row[at].strip() for row in self.table.rows if not is_blank(row[at])]

    def kind(self, at: int) -> Kind:
        if at not in self._kinds:
            self._kinds[at] = kind_of(self.cells(at))
        return self._kinds[at]


def word_in(cells: list[str], at: int | None) -> str:
    """A word that is merged over several groups belongs to each."""
    text = "" if at is None else cells[at]
    return text.text if isinstance(text, Covered) else text.strip()


def start_of(cells: Sequence[str]) -> str:
    return next(filter(None, map(clean, cells)), "")[:_START].rstrip()
