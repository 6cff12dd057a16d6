"""Aligned cognate sets, as the predictor's kernels take them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.align.multiple import ColumnNumbers
from lingpy_em.numeric.arrays import starts_of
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
