"""Our sets under the names that EDICTOR shows, and telling the linguist's work from them later.

Beside `COGID` stands `EM_COGID`, with what we put there. Its presence marks the file as one of
guesses, even after an editor has dropped the comments.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lingpy_em.formats.cells import cell, is_marked
from lingpy_em.table import Table

CHECKED = "CHECKED"
#: For each column that we may fill with guesses, the column that remembers them.
GUESSES = {"COGID": "EM_COGID", "COGIDS": "EM_COGIDS"}
ALIGNMENT, OUR_ALIGNMENT = "ALIGNMENT", "EM_ALIGNMENT"
#: Remembers what we put under ALIGNMENT, and is there only if that column began as ours.
GUESSED_ALIGNMENT = "EM_ALIGNED"


def guessed_columns(table: Table) -> dict[int, int]:
    """Where each column of guesses is, and the column that remembers them."""
    pairs = ((table.column([name]), table.column([ours])) for name, ours in GUESSES.items())
    return {at: ours for at, ours in pairs if at is not None and ours is not None}


def reviewed_concepts(table: Table, concepts: Sequence[str]) -> set[str]:
    """In a file of guesses, those that the linguist has changed, or marked as checked."""
    marks = zip(concepts, table.cells(CHECKED), strict=True)
    reviewed = {concept for concept, mark in marks if is_marked(mark)}
    for columns in guessed_columns(table).items():
        now, then = ([cell(row, at) for row in table.rows] for at in columns)
        grouped, before = _groupings(now, concepts), _groupings(then, concepts)
        for concept in {c for c, a, b in zip(concepts, now, then, strict=True) if a != b}:
            (pattern, others), (old_pattern, old_others) = grouped[concept], before[concept]
            if pattern != old_pattern or not others <= old_others:
                reviewed.add(concept)
    # To move a gap is to work on the set; to mend a typo is not.
    edits = edited_alignments(table, concepts)
    return reviewed | {c for c, now, then in edits if _gapless(now) == _gapless(then)}


def edited_alignments(
    table: Table, concepts: Sequence[str]
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Where a column of our alignments holds another's: the concept, theirs, and ours if any."""
    columns = table.column([ALIGNMENT]), table.column([GUESSED_ALIGNMENT])
    for concept, row in zip(concepts, table.rows, strict=True):
        now, then = (cell(row, at).split() for at in columns)
        if columns[1] is not None and now and now != then:
            yield concept, now, then


def _gapless(alignment: list[str]) -> list[str]:
    """Without EDICTOR's brackets around what is unalignable, too."""
    return [segment for segment in alignment if segment not in ("-", "(", ")")]


def _groupings(cells: list[str], concepts: Sequence[str]) -> dict[str, tuple[list, set[str]]]:
    """For each concept: how its words are grouped, whatever the ids, and with what concepts."""
    numbers: dict[str, dict[str, int]] = defaultdict(lambda: {"0": 0})
    patterns: dict[str, list] = defaultdict(list)
    spans: dict[str, set[str]] = defaultdict(set)
    for text, concept in zip(cells, concepts, strict=True):
        own, pattern = numbers[concept], []
        for set_id in text.split():
            label = set_id.lstrip("-").removesuffix(".0")
            pattern.append((own.setdefault(label, len(own)), set_id.startswith("-")))
            spans[label].add(concept)
        patterns[concept].append(pattern if any(number for number, _ in pattern) else [])
    return {
        concept: (pattern, {c for label in numbers[concept].keys() - {"0"} for c in spans[label]})
        for concept, pattern in patterns.items()
    }
