"""From a row for each concept and a column for each language, to a row for each word."""

import re
from collections import defaultdict

from lingpy_em.errors import InputError, some
from lingpy_em.formats import headers
from lingpy_em.formats.cells import is_no_word
from lingpy_em.formats.spelling import Spelling
from lingpy_em.formats.tables import UNNAMED, Shape
from lingpy_em.limits import MAX_CHARACTERS_IN_FORM
from lingpy_em.table import Table, header_key, unused

SHAPE = Shape({"concept": headers.CONCEPT}, wide=True, loose=True)

_IPA_LETTER = re.compile("[\u0250-\u02b8ˈː]")


def lengthen(table: Table, spelling: Spelling) -> tuple[Table, list[str]]:
    """The long table, which keeps every cell; and notes on how the columns were taken."""
    concept_at, languages = _roles(table)
    beside = _other_columns(table, concept_at, languages)
    own = [
        pair
        for shared in beside.values()
        if len(shared) == len(set(shared.values()))
        for pair in shared.items()
    ]
    rows, numbers = [], []
    for row, number in zip(table.rows, table.row_numbers, strict=True):
        words = [(at, form) for at in languages for form in _forms(row[at], spelling)]
        # A concept without any word stays too, as do notes on a language's empty cell.
        noted = {at for at, column in own if row[column].strip() and not row[at].strip()}
        words += [(at, "") for at in sorted(noted) or languages[: not words]]
        for at, form in words:
            others = [row[source[at]] if at in source else "" for source in beside.values()]
            rows.append([table.header[at], row[concept_at], form, *others])
            numbers.append(number)
    header = ["DOCULECT", "CONCEPT", spelling.headers[0]]
    for name in beside:
        # A column of ids numbers the concepts here, and no other may take a role of these three.
        taken = header_key(name) in map(header_key, [*header, *headers.ID, *headers.SEGMENTS])
        header.append(unused(f"ORIGINAL_{name.upper()}", header) if taken else name)
    names = [table.header[at] for at in languages]
    notes = [f"Concepts read from the column {table.header[concept_at]}; languages: {some(names)}"]
    if others := [x for at, x in enumerate(table.header) if at not in (concept_at, *languages)]:
        notes.append(f"Columns kept, but not read as languages: {some(others)}")
    return Table(table.name, header, rows, numbers, table.remarks), notes


def _forms(cell: str, spelling: Spelling) -> list[str]:
    whole = is_no_word(cell.strip()) or len(cell) > MAX_CHARACTERS_IN_FORM  # refused later
    return (not whole and spelling.variants(cell)) or [cell.strip()] * bool(cell.strip())


def _roles(table: Table) -> tuple[int, list[int]]:
    """The column of concepts, by its name or else the first of words; and those of languages."""
    wordy = [
        at
        for at, name in enumerate(table.header)
        if not headers.NOT_A_LANGUAGE.search(name) and not _is_numbers(table, at)
    ]
    concept_at = table.column(headers.CONCEPT)
    if concept_at is None:
        if table.column(headers.LANGUAGE) is not None:
            raise InputError(
                f"{table.name}: a wide table has a row for each concept, not for each language; "
                "name the column of concepts CONCEPT"
            )
        concept_at = wordy[0] if wordy else 0
        if sum(bool(_IPA_LETTER.search(r[concept_at])) for r in table.rows) > len(table.rows) / 5:
            raise InputError(
                f"{table.name}: the column {table.header[concept_at]!r} seems to hold forms; "
                "name the column of concepts CONCEPT"
            )
    languages = [at for at in wordy if at != concept_at]
    for at in languages:
        name = table.header[at]
        if name.startswith(UNNAMED):
            raise InputError(
                f"{table.name}: column {name.removeprefix(UNNAMED)} has words but no header; "
                "name its language, or name it NOTES"
            )
        table.column([name])  # refuses two of one name
    return concept_at, languages


def _is_numbers(table: Table, at: int) -> bool:
    cells = [text for row in table.rows if (text := row[at].strip())]
    return 2 * sum(re.fullmatch(r"[-\d.,/ ]*\d[a-z]?", text) is not None for text in cells) > len(
        cells
    )


def _other_columns(
    table: Table, concept_at: int, languages: list[int]
) -> dict[str, dict[int, int]]:
    """By header, and then by language: the column from which that language's words get it.

    "German notes" is German's, as is one of several "Notes" if German is the nearest to its left.
    """
    found: dict[str, dict[int, int]] = defaultdict(dict)
    for at, name in enumerate(table.header):
        if at == concept_at or at in languages:
            continue
        owners = [x for x in languages if re.match(re.escape(table.header[x]) + r"[\W_]", name)]
        if owners:
            owner = max(owners, key=lambda x: len(table.header[x]))
            owners, name = [owner], name[len(table.header[owner]) :].strip(" _-:()") or name
        elif table.header.count(name) > 1:
            owners = [x for x in languages if x < at][-1:]
        owners = owners or languages
        name = next((known for known in found if header_key(known) == header_key(name)), name)
        if found[name].keys() & owners:
            name = unused(name, found)
        found[name] |= dict.fromkeys(owners, at)
    return found
