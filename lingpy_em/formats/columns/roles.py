"""What each column of a table with a row for each word was read as, to tell the user."""

from collections.abc import Mapping, Sequence

from lingpy_em.data import reading as roles
from lingpy_em.data.lexicon import Columns
from lingpy_em.data.reading import KEPT, ColumnRole
from lingpy_em.data.table import UNNAMED, Table
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.own_columns import own_positions

_MAIN = roles.LANGUAGES, roles.CONCEPTS, roles.SEGMENTS, roles.FORMS
#: The headers by which a table with a row for each word gives a column its role, the usual first.
HEADERS: Mapping[str, Sequence[str]] = {
    roles.LANGUAGES: headers.LANGUAGE,
    roles.CONCEPTS: headers.CONCEPT + headers.GLOSS_LANGUAGE,
    roles.SEGMENTS: headers.SEGMENTS,
    roles.SETS: [x for x in headers.SETS if x not in headers.PARTIAL],
    roles.MORPHEME_SETS: headers.PARTIAL,
    roles.LOANS: headers.LOAN,
    roles.FAMILIES: headers.FAMILY,
    roles.DOUBTS: [headers.DOUBT],
    roles.ALIGNMENTS: [headers.ALIGNMENT],
    roles.IDS: headers.ID,
    roles.ENTRIES: headers.ENTRY,
}


def roles_of(
    saved: Table, read: Table, columns: Columns, more: Mapping[int, str]
) -> list[ColumnRole]:
    """:param saved: As it is in the file.

    :param read: Without our own columns, and with the usual headers.
    :param more: The roles of its further columns, which their headers do not show.
    """
    sets = [at for name in headers.SETS if (at := read.column([name])) is not None]
    filled = (at for at in sets if any(read.cells(read.header[at])))
    others = {role: read.column(names) for role, names in HEADERS.items() if role not in _MAIN}
    others |= {roles.SETS: next(filled, read.column(headers.SETS)), roles.IDS: columns.id}
    found = {at: role for role, at in others.items()} | dict(zip(columns[1:], _MAIN, strict=True))
    found = {at: role for at, role in more.items() if at not in found} | found
    ours = set(own_positions(saved).values())
    theirs = [at for at in range(len(saved.header)) if at not in ours]
    own = {at: found.get(place, KEPT) for place, at in enumerate(theirs)}
    return [
        ColumnRole(
            saved.letter(at), "" if name.startswith(UNNAMED) else name, own.get(at, roles.OURS)
        )
        for at, name in enumerate(saved.header)
    ]


def columns_read(columns: Sequence[ColumnRole]) -> str:
    read = (x.header or x.letter for role in _MAIN for x in columns if x.role == role)
    return f"Columns read: {', '.join(read)}"


def hints(columns: Sequence[ColumnRole]) -> list[str]:
    """For the columns that were not read, though their headers suggest it."""
    notes = []
    for role, pattern in ("set", headers.MAY_BE_SETS), ("loan", headers.MAY_BE_LOANS):
        unread = [
            x for x in columns if x.role == KEPT and pattern.fullmatch(x.header.split(" / ")[-1])
        ]
        if unread and not any(x.role.startswith(role) for x in columns):
            letters = ",".join(x.letter for x in unread)
            notes.append(f"If {unread[0].header} holds your {role}s, add --{role}-column {letters}")
    return notes


def roles_by_option(named: Mapping[int, str]) -> dict[int, str]:
    """Of the columns that keep their headers though an option names them."""
    said = {"language": roles.LANGUAGES, "donor": roles.DONORS}
    return {at: said[option] for at, option in named.items() if option in said}
