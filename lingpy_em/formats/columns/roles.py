"""What each column of a table with a row for each word was read as, to tell the user."""

from collections.abc import Collection, Sequence

from lingpy_em.data.lexicon import ColumnRole, Columns
from lingpy_em.data.table import UNNAMED, Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.own_columns import own_positions

_MAIN = "languages", "concepts", "segments", "forms"


def roles_of(
    saved: Table, read: Table, columns: Columns, joined: Collection[int] = ()
) -> list[ColumnRole]:
    """:param saved: As it is in the file.

    :param read: Without our own columns, and with the usual headers.
    :param joined: The columns that give the languages' names together.
    """
    others = {
        "sets": read.column(headers.SETS),
        "sets of morphemes": read.column(headers.PARTIAL),
        "loans": read.column(headers.LOAN),
        "doubts": read.column([headers.DOUBT]),
        "alignments": read.column([headers.ALIGNMENT]),
        "ids": columns.id,
    }
    found = {at: role for role, at in others.items()} | dict(zip(columns[1:], _MAIN, strict=True))
    found |= dict.fromkeys(joined, _MAIN[0])
    ours = set(own_positions(saved).values())
    theirs = [at for at in range(len(saved.header)) if at not in ours]
    roles = {at: found.get(place, "kept") for place, at in enumerate(theirs)}
    return [
        ColumnRole(
            saved.letter(at), "" if name.startswith(UNNAMED) else name, roles.get(at, "ours")
        )
        for at, name in enumerate(saved.header)
    ]


def columns_read(roles: Sequence[ColumnRole]) -> str:
    read = (x.header or x.letter for role in _MAIN for x in roles if x.role == role)
    return f"Columns read: {', '.join(read)}"
