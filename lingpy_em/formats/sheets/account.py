"""Telling the user what became of the cells of a sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lingpy_em.data import reading as roles
from lingpy_em.data.analysis import LocalId
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import KEPT, Reading
from lingpy_em.formats.columns.roles import hints
from lingpy_em.formats.sheets.blocks import Part, unused_cells
from lingpy_em.formats.sheets.unread import kept_words
from lingpy_em.formats.tables.rows import Sheet
from lingpy_em.formats.wordlists.options import PER_CONCEPT, PER_LIST, PER_ROW
from lingpy_em.support.errors import some

#: A glance at these shows whether a sheet was taken the right way round.
_FIRST_CONCEPTS, _LANGUAGES = 5, 60


def accounted(
    lexicon: Lexicon, sheet: Sheet, reading: Reading, parts: Sequence[Part] = ()
) -> Lexicon:
    """With its reading, and with notes on it. :param parts: Those of a grid."""
    if lexicon.given.filled and "set_ids" not in reading.settings:  # not to be guessed again
        first = next((m.set_id for sets in lexicon.given.sets for _, m in sets), None)
        set_ids = PER_CONCEPT if isinstance(first, LocalId) else PER_LIST
        reading = reading._replace(settings={**reading.settings, "set_ids": set_ids})
    notes, columns = lexicon.notes, [x for block in reading.blocks for x in block.columns]
    if parts:  # in place of those on the columns of the long table
        others = [note for note in notes[1:] if note not in hints(lexicon.roles)]
        notes = [*_on_grid(lexicon, reading, parts), *hints(columns), *others]
        columns = [x for part in parts for x in part.columns]
    else:
        notes = [*notes, *_on_long_table(lexicon, reading)]
    if cells := unused_cells(sheet, reading):
        notes = [*notes, f"Cells that were not understood, and are only kept: {some(cells)}"]
    return replace(lexicon, roles=columns, readings=[reading], notes=[*notes, *sheet.notes])


def _on_long_table(lexicon: Lexicon, reading: Reading) -> Iterator[str]:
    if name := reading.settings.get("language_name"):
        yield f"All words are taken for {name}; to change that, add --language-name"
    if titles := kept_words(lexicon):
        yield f"Columns that seem to hold words too, but are only kept: {some(titles)}"


def _on_grid(lexicon: Lexicon, reading: Reading, parts: Sequence[Part]) -> Iterator[str]:
    grid, usable = parts[0].grid, [word for word in lexicon.words if word.usable]
    columns, rows = [x for p in parts for x in p.columns], [x for p in parts for x in p.block.rows]
    concepts = list(dict.fromkeys(word.concept for word in usable))
    yield f"Languages: {some(list(dict.fromkeys(word.language for word in usable)), _LANGUAGES)}"
    yield f"Concepts: {some(concepts, _FIRST_CONCEPTS)}"

    def titles(*wanted: str) -> list[str]:
        return list(dict.fromkeys(x.header or x.letter for x in columns if x.role in wanted))

    below = [x for x in rows if x.number > grid.table.header_number]
    tops = {x.name: p.grid.upper[x.columns[0]] for p in parts for x in p.groups if grid.transposed}
    lists = {
        "Further headers, in rows": [str(x.number) for x in below if x.role == roles.HEADER],
        "Sets read from the columns": titles(roles.SETS, roles.MORPHEME_SETS, roles.CODES),
        "Each row is a cognate set, which is named in the column": titles(roles.ROOTS),
        "Sets read from the rows": [str(x.number) for x in rows if x.role == roles.SETS],
        "Loans read from the columns": titles(roles.LOANS, roles.DONORS),
        f"Columns kept, but not read as {grid.group_noun}s": titles(KEPT),
        "Rows kept as remarks": [f"{x.number} ({x.start})" for x in rows if x.role == KEPT],
        "Glosses that stand twice were read as different concepts (if they are one, put their "
        "words in one cell)": [x.of for x in rows if x.of]
        + [name for name, top in tops.items() if name.startswith(f"{top} (")],
    }
    yield from (f"{what}: {some(items)}" for what, items in lists.items() if items)
    if reading.settings.get("set_ids") == PER_ROW and not titles(roles.SETS, roles.ROOTS):
        yield "Each row is a cognate set"
