"""Cognate sets as a table: a row for each set, and a column for each language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lingpy_em.phonetics.form import Form
from lingpy_em.support.errors import InputError, did_you_mean


class Row(NamedTuple):
    """One cognate set in a `CognateTable`.

    Attributes
    ----------
    id : str
        The id of the row.
    forms : dict
        For each language that has a word, its segments.
    hidden : tuple of str
        The languages whose word is to be predicted.
    number : int
        The number of the row in its file, or 0 if it comes from no file.
    """

    id: str
    forms: dict[str, Form]
    hidden: tuple[str, ...] = ()
    number: int = 0


@dataclass(frozen=True, repr=False)
class CognateTable:
    """Cognate sets as a table, with a row for each set and a column for each language.

    Attributes
    ----------
    name : str
        How messages refer to the table. Usually this is its path.
    languages : tuple of str
        The languages, in the order of the columns.
    rows : list of Row
        The sets.
    """

    name: str
    languages: tuple[str, ...]
    rows: list[Row]

    def __repr__(self) -> str:
        return f"<CognateTable of {len(self.rows)} rows and {len(self.languages)} languages>"

    def place(self, row: Row) -> str:
        return f"{self.name}, row {row.number}" if row.number else f"{self.name}, set {row.id}"

    def require_languages(self, languages: Sequence[str], source: str) -> None:
        """The same as those of another table, in any order."""
        for name in self.languages:
            if name not in languages:
                hint = did_you_mean(name, set(languages) - set(self.languages))
                raise InputError(f"{self.name}: the language {name!r} is not in {source}{hint}")
        for name in languages:
            if name not in self.languages:
                raise InputError(f"{self.name}: no column for the language {name!r} of {source}")
