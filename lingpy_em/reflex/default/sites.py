"""Aligned cognate sets, as the predictor's kernels take them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.align.multiple import ColumnNumbers
from lingpy_em.numeric.arrays import Indices, ranges, starts_of
from lingpy_em.numeric.kernel import kernel
from lingpy_em.reflex.default.segments import BEGIN, FINISH, GAP, Numbers, Segments
from lingpy_em.reflex.model import Reflexes


class AlignedSets(NamedTuple):
    """Aligned sets, in flat arrays. A `start` has one entry more than there are words or sets."""

    #: With gaps, and from BEGIN to FINISH.
    segments: Numbers
    word_start: Numbers
    language: Numbers
    set_start: Numbers


def starts(lengths: Sequence[int] | np.ndarray) -> Numbers:
    return starts_of(lengths, np.int32)


def lay_out(sets: Sequence[Reflexes], alignments: ColumnNumbers, segments: Segments) -> AlignedSets:
    forms = [form for reflexes in sets for form in reflexes.values()]
    sizes = np.array(list(map(len, sets)), np.int64)
    word_start = starts(np.repeat(alignments.widths + 2, sizes))
    cells = np.full(word_start[-1], GAP, np.int32)
    cells[word_start[:-1]], cells[word_start[1:] - 1] = BEGIN, FINISH
    places = np.repeat(word_start[:-1], np.array(list(map(len, forms)), int)) + 1
    cells[places + alignments.columns] = [segments.numbers[x] for form in forms for x in form]
    languages = np.array([language for reflexes in sets for language in reflexes], np.int32)
    return AlignedSets(cells, word_start, languages, starts(sizes))


@kernel
def grid_of(aligned: AlignedSets, number: int) -> tuple[Numbers, Numbers]:
    """One set's languages, and a row of cells for each."""
    first, stop = aligned.set_start[number], aligned.set_start[number + 1]
    cells = aligned.segments[aligned.word_start[first] : aligned.word_start[stop]]
    return aligned.language[first:stop], cells.reshape(stop - first, -1)


def column_starts(aligned: AlignedSets) -> Numbers:
    """Where each set's columns start, among those of all."""
    return starts(np.diff(aligned.word_start)[aligned.set_start[:-1]])


def some_sets(aligned: AlignedSets, numbers: Indices) -> AlignedSets:
    sizes = np.diff(aligned.set_start)[numbers]
    return some_words(aligned, ranges(aligned.set_start[numbers], sizes), starts(sizes))[0]


def some_words(
    aligned: AlignedSets, words: np.ndarray, set_start: Numbers
) -> tuple[AlignedSets, Numbers]:
    """These words' sets, without the columns that they leave empty; and the columns kept."""
    cells, widths, kept = _narrowed(aligned, words.astype(np.int32), set_start)
    word_start = starts(np.repeat(widths, np.diff(set_start)))
    return AlignedSets(cells, word_start, aligned.language[words], set_start), kept


@kernel
def _narrowed(
    aligned: AlignedSets, words: Numbers, set_start: Numbers
) -> tuple[Numbers, Numbers, Numbers]:
    old, word_start, room = aligned.segments, aligned.word_start, 0
    for word in words:
        room += word_start[word + 1] - word_start[word]
    cells, kept = np.empty(room, np.int32), np.empty(room, np.int32)
    widths, filled, found = np.empty(len(set_start) - 1, np.int32), 0, 0
    for s in range(len(widths)):
        own, first = words[set_start[s] : set_start[s + 1]], found
        for j in range(word_start[own[0] + 1] - word_start[own[0]]):
            for word in own:
                if old[word_start[word] + j] != GAP:
                    kept[found] = j
                    found += 1
                    break
        widths[s] = found - first
        for word in own:
            for j in kept[first:found]:
                cells[filled] = old[word_start[word] + j]
                filled += 1
    return cells[:filled], widths, kept[:found]
