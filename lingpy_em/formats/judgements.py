"""Reading experts' judgements: whole-word sets, partial sets and loans."""

import re
from collections.abc import Sequence

from lingpy_em.formats.cells import cell
from lingpy_em.lexicon import Part, Word
from lingpy_em.sounds import morpheme_spans
from lingpy_em.table import Table, clean

PARTIAL = ("COGIDS", "PARTIAL_COGNACY")
JUDGEMENT = ("COGID", "COGNATESET_ID", "COGNATE_SET", "COGNACY", *PARTIAL)
LOAN = ("LOAN", "BORROWED")

_UNJUDGED = {"", "0", "?", "-", "NA", "None"}
_NO = {"false", "f", "no", "n", "0.0", *(sign.casefold() for sign in _UNJUDGED)}


def set_ids_in(table: Table, names: Sequence[str] = JUDGEMENT) -> list[list[str]]:
    column = table.column(names)
    return [cell(row, column).split() for row in table.rows]


def judgement(set_ids: Sequence[str]) -> str:
    """One label for a word's expert sets: words of several sets must agree in all of them.

    A loan (a negative id) counts with its source; 0 and the signs for "missing" mean unjudged.
    """
    labels = [re.sub(r"^-?0*(\d+)(\.0+)?$", r"\1", clean(set_id)) for set_id in set_ids]
    return " ".join(labels) if set(labels) - _UNJUDGED else ""


def loans_in(table: Table, set_ids: Sequence[Sequence[str]]) -> list[bool]:
    """The words that a column marks as loans, or whose set ids are all negative."""
    column = table.column(LOAN)
    return [
        cell(row, column).casefold() not in _NO or (bool(ids) and all(map(_negative, ids)))
        for row, ids in zip(table.rows, set_ids, strict=True)
    ]


def _negative(set_id: str) -> bool:
    return re.fullmatch(r"-0*[1-9]\d*(\.0+)?", set_id) is not None


def parts_in(
    table: Table, words: list[Word], names: Sequence[str] = PARTIAL
) -> list[tuple[Part, ...]]:
    return list(map(parts_by_morpheme, words, set_ids_in(table, names)))


def parts_by_morpheme(word: Word, set_ids: Sequence[str]) -> tuple[Part, ...]:
    """A set for each morpheme in turn. Where the numbers disagree, the word is unjudged."""
    for at_tones in (False, True) if set_ids else ():
        spans = morpheme_spans(word.segments, at_tones)
        if len(spans) == len(set_ids):
            parts = (Part(judgement([i]), *span) for i, span in zip(set_ids, spans, strict=True))
            return tuple(part for part in parts if part.label)
    return ()


def part_by_slice(word: Word, set_id: str, numbers: str, of_segments: bool) -> Part | None:
    """From CLDF's `1:3 5`, which counts segments or morphemes from 1. Empty means all."""
    places = [int(number) for number in re.findall(r"\d+", numbers)]
    if not places:
        return Part(judgement([set_id]), 0, len(word.segments)) if judgement([set_id]) else None
    if of_segments:
        spans = [(i, i + 1) for i in range(len(word.segments))]
    else:
        spans = morpheme_spans(word.segments, at_tones=False)
    if not judgement([set_id]) or not 1 <= min(places) <= max(places) <= len(spans):
        return None
    return Part(judgement([set_id]), spans[min(places) - 1][0], spans[max(places) - 1][1])
