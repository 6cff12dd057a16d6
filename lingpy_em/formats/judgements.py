"""Reading experts' judgements: whole-word sets, partial sets and loans."""

import re
from collections.abc import Sequence

from lingpy_em.cognacy import Cognacy
from lingpy_em.errors import InputError, did_you_mean
from lingpy_em.formats.cells import cell, is_marked
from lingpy_em.formats.proposals import GUESSES, guessed_columns, reviewed_concepts
from lingpy_em.lexicon import ExcludedWord, Lexicon, Part, Word
from lingpy_em.sounds import morpheme_spans
from lingpy_em.table import Table, clean, header_key

PARTIAL = ("COGIDS", "PARTIAL_COGNACY")
JUDGEMENT = ("COGID", "COGNATESET_ID", "COGNATE_SET", "COGNACY", *PARTIAL)
LOAN = ("LOAN", "BORROWED")

_UNJUDGED = {"", "0", "?", "-", "NA", "None"}


def set_ids_in(
    table: Table, words: list[Word], names: Sequence[str] = JUDGEMENT
) -> list[list[str]]:
    """Each word's ids, from the first of these columns that holds any.

    Guesses of ours count only where the linguist has reviewed them.
    """
    for column in (table.column([name]) for name in names):
        set_ids = [cell(row, column).split() for row in table.rows] if column is not None else []
        if column in guessed_columns(table):
            done = reviewed_concepts(table, [word.concept for word in words])
            set_ids = [ids * (w.concept in done) for ids, w in zip(set_ids, words, strict=True)]
        if any(map(judgement, set_ids)):
            return set_ids
    return [[] for _ in words]


def judgement(set_ids: Sequence[str]) -> str:
    """One label for a word's expert sets: words of several sets must agree in all of them.

    A loan (a negative id) counts with its source; 0 and the signs for "missing" mean unjudged.
    """
    labels = [re.sub(r"^-?0*(\d+)(\.0+)?$", r"\1", clean(set_id)) for set_id in set_ids]
    return " ".join(labels) if set(labels) - _UNJUDGED else ""


def loans_in(table: Table, set_ids: Sequence[Sequence[str]], marked: Sequence[bool]) -> list[bool]:
    """Those already marked, those that a column marks, and those with only negative set ids."""
    column = table.column(LOAN)
    return [
        is_loan or is_marked(cell(row, column)) or (bool(ids) and all(map(_negative, ids)))
        for row, ids, is_loan in zip(table.rows, set_ids, marked, strict=True)
    ]


def _negative(set_id: str) -> bool:
    return re.fullmatch(r"-0*[1-9]\d*(\.0+)?", set_id) is not None


def parts_in(table: Table, words: list[Word]) -> list[tuple[Part, ...]]:
    return list(map(parts_by_morpheme, words, set_ids_in(table, words, PARTIAL)))


def parts_by_morpheme(word: Word, set_ids: Sequence[str]) -> tuple[Part, ...]:
    """A set for each morpheme in turn. Where the numbers disagree, the word is unjudged."""
    for at_tones in (False, True) if set_ids else ():
        spans = morpheme_spans(word.segments, at_tones)
        if len(spans) == len(set_ids):
            parts = tuple(part_of([i], *span) for i, span in zip(set_ids, spans, strict=True))
            return parts if any(part.label for part in parts) else ()
    return ()


def part_by_slice(word: Word, set_id: str, numbers: str, of_segments: bool) -> Part | None:
    """From CLDF's `1:3 5`, which counts segments or morphemes from 1. Empty means all."""
    places = [int(number) for number in re.findall(r"\d+", numbers)]
    if not judgement([set_id]):
        return None
    if not places:
        return part_of([set_id], 0, len(word.segments))
    if of_segments:
        spans = [(i, i + 1) for i in range(len(word.segments))]
    else:
        spans = morpheme_spans(word.segments, at_tones=False)
    if not 1 <= min(places) <= max(places) <= len(spans):
        return None
    return part_of([set_id], spans[min(places) - 1][0], spans[max(places) - 1][1])


def part_of(set_ids: Sequence[str], start: int, stop: int) -> Part:
    """A word that is in several sets at once is in one of its own, with an id made of theirs."""
    return Part(judgement(set_ids).replace(" ", "-"), start, stop, all(map(_negative, set_ids)))


def known_in(lexicon: Lexicon, column: str | bool, partial: bool) -> Cognacy:
    """The judgements that detection must keep. :param column: True for the dataset's own."""
    table, words = lexicon.table, lexicon.words
    if column is not True and table.column([str(column)]) is None:
        hint = did_you_mean(str(column), table.header)
        raise InputError(f"{table.name}: no column {column!r} of known judgements{hint}")
    if header_key(str(column)) in map(header_key, ("EMID", "EMIDS", *GUESSES.values())):
        raise InputError(f"{table.name}: {column} holds guesses; name your own column, or COGID")
    if column is True and lexicon.cldf_metadata and any(lexicon.judgements):
        if partial and any(lexicon.parts):
            return lexicon.parts
        if any(len(parts) > 1 for parts in lexicon.parts):
            raise InputError(
                f"{table.name}: the known sets are of morphemes, which needs --partial"
            )
        # Without slices, nothing says which of a form's several sets is for which morpheme.
        set_ids = [label.replace(" ", "-").split() for label in lexicon.judgements]
    else:
        names = [str(column)] if column is not True else PARTIAL * partial + JUDGEMENT
        if table.column(names) is None:
            raise InputError(f"{table.name}: no known judgements; name their column")
        set_ids = set_ids_in(table, words, names)
    known = []
    for row, (word, ids) in enumerate(zip(words, set_ids, strict=True)):
        ids = [] if isinstance(word, ExcludedWord) else ids
        parts = parts_by_morpheme(word, ids) if partial or len(ids) > 1 else ()
        if parts and not partial:
            raise InputError(f"{table.place(row)}: an id for each morpheme needs --partial")
        if judgement(ids) and not parts:
            if partial and word.usable:
                raise InputError(
                    f"{table.place(row)}: --partial needs a known id for each morpheme, "
                    f"but {word.spelling!r} has {' '.join(ids)!r}"
                )
            parts = (part_of(ids, 0, len(word.segments)),)
        known.append(parts)
    return known
