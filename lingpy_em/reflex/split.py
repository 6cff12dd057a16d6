"""The shared task's way to divide cognate sets into training and test (List et al. 2022)."""

from dataclasses import replace
from typing import NamedTuple

from lingpy_em.data.cognate_table import CognateTable, Row
from lingpy_em.support.errors import InputError


class Split(NamedTuple):
    """The three tables of one proportion.

    Attributes
    ----------
    training : CognateTable
        The sets to learn from.
    test : CognateTable
        The other sets. Each has a row for each of its words, in which that word is hidden.
    solutions : CognateTable
        The hidden words, in rows with the same ids.
    """

    training: CognateTable
    test: CognateTable
    solutions: CognateTable


def split_table(table: CognateTable, proportion: float) -> Split:
    """The fullest sets become the test, once for each of their words. Ties go to earlier rows."""
    size = int(len(table.rows) * proportion + 0.5)
    if not 0 < size < len(table.rows):
        raise InputError(
            f"{table.name}: with {len(table.rows)} sets of two languages or more, a proportion of "
            f"{proportion:g} leaves none for {'training' if size else 'the test'}"
        )
    rows = sorted(table.rows, key=lambda row: -len(row.forms))
    test, solutions = [], []
    for position, language in enumerate(table.languages, 1):
        for row in rows[:size]:
            if language in row.forms:
                others = {name: form for name, form in row.forms.items() if name != language}
                test.append(Row(f"{row.id}-{position}", others, (language,)))
                solutions.append(Row(test[-1].id, {language: row.forms[language]}))
    return Split(*(replace(table, rows=part) for part in (rows[size:], test, solutions)))
