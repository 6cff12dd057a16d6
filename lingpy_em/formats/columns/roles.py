"""What each column of a table with a row for each word was read as, to tell the user."""

from collections.abc import Mapping, Sequence

from lingpy_em.data.lexicon import ColumnRole, Columns
from lingpy_em.data.table import UNNAMED, Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.own_columns import own_positions

#: The role of a column that is not read.
KEPT = "kept"
_MAIN = "languages", "concepts", "segments", "forms"


def roles_of(
    saved: Table, read: Table, columns: Columns, more: Mapping[int, str]
) -> list[ColumnRole]:
    """:param saved: As it is in the file.

    :param read: Without our own columns, and with the usual headers.
    :param more: The roles of its further columns, which their headers do not show.
    """
    others = {
        "sets": read.column(headers.SETS),
        "sets of morphemes": read.column(headers.PARTIAL),
        "loans": read.column(headers.LOAN),
        "families": read.column(headers.FAMILY),
        "doubts": read.column([headers.DOUBT]),
        "alignments": read.column([headers.ALIGNMENT]),
        "ids": columns.id,
    }
    found = {at: role for role, at in others.items()} | dict(zip(columns[1:], _MAIN, strict=True))
    found = {at: role for at, role in more.items() if at not in found} | found
    ours = set(own_positions(saved).values())
    theirs = [at for at in range(len(saved.header)) if at not in ours]
    roles = {at: found.get(place, KEPT) for place, at in enumerate(theirs)}
    return [
        ColumnRole(
            saved.letter(at), "" if name.startswith(UNNAMED) else name, roles.get(at, "ours")
        )
        for at, name in enumerate(saved.header)
    ]


def columns_read(roles: Sequence[ColumnRole]) -> str:
    read = (x.header or x.letter for role in _MAIN for x in roles if x.role == role)
    return f"Columns read: {', '.join(read)}"


def hints(roles: Sequence[ColumnRole]) -> list[str]:
    """For the columns that were not read, though their headers suggest it."""
    notes = []
    for role, pattern in ("set", headers.MAY_BE_SETS), ("loan", headers.MAY_BE_LOANS):
        unread = [
            x for x in roles if x.role == KEPT and pattern.fullmatch(x.header.split(" / ")[-1])
        ]
        if unread and not any(x.role.startswith(role) for x in roles):
            letters = ",".join(x.letter for x in unread)
            notes.append(f"If {unread[0].header} holds your {role}s, add --{role}-column {letters}")
    return notes


def roles_by_option(named: Mapping[int, str]) -> dict[int, str]:
    """Of the columns that keep their headers though an option names them."""
    roles = {"language": _MAIN[0], "donor": "sources of loans"}
    return {at: roles[role] for at, role in named.items() if role in roles}
