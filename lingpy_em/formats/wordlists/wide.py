"""From a row for each concept and a column for each language, to a row for each word."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

from lingpy_em.data.table import Table, header_key, unused
from lingpy_em.formats.columns import headers
from lingpy_em.formats.columns.judgements import JUDGEMENT
from lingpy_em.formats.spelling.transcription import Transcription
from lingpy_em.formats.tables.cells import is_no_word
from lingpy_em.formats.tables.rows import UNNAMED, Shape
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.limits import MAX_CHARACTERS_IN_FORM

#: The last ones mark the header's row, but might be languages, and so do not give the column.
SHAPE = Shape({"concept": (*headers.CONCEPT, "ENGLISH", "WORD", "ITEM")}, wide=True, loose=True)

_NUMBER = re.compile(r"[A-Z]{0,3}[-\d.,/ ]*\d[a-z]?")
_IPA_LETTER = re.compile("[\u0250-\u02b8ˈː]")
_ONE_ROW = "if the header has two rows, make them one (German, German notes)"


def lengthen(table: Table, transcription: Transcription) -> tuple[Table, list[str]]:
    """The long table, which keeps every cell; and notes on how the columns were taken."""
    table = _with_ipa_for_spelling(table)
    concept_at, languages = _roles(table)
    beside = _other_columns(table, concept_at, languages)
    shared = {name for name, source in beside.items() if len(set(source.values())) < len(source)}
    rows, numbers = [], []
    for i, number in enumerate(table.row_numbers):
        for language, *cells in _words(table, i, languages, beside, shared, transcription):
            rows.append([language, table.rows[i][concept_at], *cells])
            numbers.append(number)
    header = ["DOCULECT", "CONCEPT", transcription.headers[0]]
    for name in beside:
        # A column of ids numbers the concepts here, and no other may take a role of these three.
        taken = header_key(name) in map(header_key, [*header, *headers.ID, *headers.SEGMENTS])
        header.append(unused(f"ORIGINAL_{name.upper()}", header) if taken else name)
    names = [table.header[at] for at in languages]
    notes = [f"Concepts read from the column {table.header[concept_at]}; words from: {some(names)}"]
    read = {concept_at, *languages}
    if others := [name for at, name in enumerate(table.header) if at not in read]:
        notes.append(f"Columns kept, but not read as languages: {some(others)}")
    return Table(table.name, header, rows, numbers, table.remarks), notes


def _words(
    table: Table,
    index: int,
    languages: list[int],
    beside: dict[str, dict[int, int]],
    shared: set[str],
    transcription: Transcription,
) -> list[list[str]]:
    """For each word of one row: its language, its form, and its cells of the other columns."""
    row, found = table.rows[index], []
    for at in languages:
        text = row[at].strip()
        others = {name: row[source[at]] if at in source else "" for name, source in beside.items()}
        # Notes on a language's empty cell stay too.
        if text or any(cell.strip() for name, cell in others.items() if name not in shared):
            whole = is_no_word(text) or len(text) > MAX_CHARACTERS_IN_FORM  # refused later
            forms = [text] if whole else transcription.variants(text) or [text]
            place = f"{table.place(index)}, {table.header[at]}"
            columns = (_for_each(place, name, cell, len(forms)) for name, cell in others.items())
            found += [[table.header[at], *cells] for cells in zip(forms, *columns, strict=True)]
    # So does a concept without any word.
    blank = (row[source[languages[0]]] if name in shared else "" for name, source in beside.items())
    return found or [[table.header[languages[0]], "", *blank]]


def _for_each(place: str, column: str, cell: str, forms: int) -> list[str]:
    """Several cognate sets go with the several forms in turn; anything else goes with all."""
    sets = [text.strip() for text in re.split("[,;/]", cell)]
    if len(sets) == 1 or header_key(column) not in map(header_key, JUDGEMENT):
        return [cell] * forms
    if len(sets) != forms:
        raise InputError(
            f"{place}: {len(sets)} cognate sets for {forms} of its forms; give one each"
        )
    return sets


def _with_ipa_for_spelling(table: Table) -> Table:
    """Of "German" and "German IPA", the second has the words."""
    header = list(table.header)
    for at, name in enumerate(table.header):
        if (named := re.fullmatch(r"(.+?)[\W_]+IPA\W*", name, re.I)) and named[1] in table.header:
            header[table.header.index(named[1])], header[at] = f"{named[1]} spelling", named[1]
    return replace(table, header=header)


def _roles(table: Table) -> tuple[int, list[int]]:
    """The column of concepts, by its name or else the first of words; and those of languages."""
    wordy = [
        at
        for at, name in enumerate(table.header)
        if not headers.NOT_A_LANGUAGE.search(name) and _share(table, at, _NUMBER.fullmatch) <= 0.5
    ]
    concept_at = table.column(headers.CONCEPT)
    if concept_at is None:
        concept_at = _unnamed_concepts(table, wordy)
    languages = [at for at in wordy if at != concept_at]
    if not languages:
        raise SHAPE.no_header(table.name, [(1, table.header)])
    uses = Counter(header_key(table.header[at]) for at in languages)
    for name in (table.header[at] for at in languages):
        if name.startswith(UNNAMED):
            raise InputError(
                f"{table.name}: column {name.removeprefix(UNNAMED)} has words but no header; "
                f"name its language, or name it NOTES; {_ONE_ROW}"
            )
        if uses[header_key(name)] > 1:
            raise InputError(
                f"{table.name}: two columns are named {name!r}; rename one; {_ONE_ROW}"
            )
    return concept_at, languages


def _unnamed_concepts(table: Table, wordy: list[int]) -> int:
    advice = "name the column of concepts CONCEPT"
    if header_key(table.header[0]) in map(header_key, headers.LANGUAGE):
        raise InputError(f"{table.name}: each concept needs a row, not each language; {advice}")
    glosses = [at for at, name in enumerate(table.header) if re.search(r"(?i)gloss|meaning", name)]
    is_tasks = header_key(table.header[0]) == "cogid"  # the shared task has a row for each set
    at = 0 if is_tasks else next(iter(glosses + wordy), 0)
    if _share(table, at, _IPA_LETTER.search) > 0.2:
        raise InputError(
            f"{table.name}: the column {table.header[at]!r} seems to hold forms; {advice}"
        )
    return at


def _share(table: Table, at: int, test: Callable[[str], object]) -> float:
    cells = [text for row in table.rows if (text := row[at].strip())]
    return sum(bool(test(text)) for text in cells) / max(len(cells), 1)


def _other_columns(
    table: Table, concept_at: int, languages: list[int]
) -> dict[str, dict[int, int]]:
    """By header, and then by language: the column from which that language's words get it.

    "German notes" is German's, as is one of several "Notes" if German is the nearest to its left.
    """
    found: dict[str, dict[int, int]] = defaultdict(dict)
    named = {table.header[at]: at for at in languages}
    for at in sorted(set(range(len(table.header))) - {concept_at, *languages}):
        name, owners = table.header[at], languages
        if ends := [
            gap.start() for gap in re.finditer(r"[\W_]", name) if name[: gap.start()] in named
        ]:
            owners, name = [named[name[: ends[-1]]]], name[ends[-1] :].strip(" _-:()") or name
        elif table.header.count(name) > 1:
            owners = [x for x in languages if x < at][-1:] or languages
        name = next((known for known in found if header_key(known) == header_key(name)), name)
        if not found[name].keys().isdisjoint(owners):
            name = unused(name, found)
        found[name] |= dict.fromkeys(owners, at)
    return found
