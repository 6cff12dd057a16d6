"""What the target's word has in each column of a set's other words.

This *label* is a segment, a gap, or a *cluster* of segments where the word has more than they do.
What it has before or after them labels the edges.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats, ranges
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.segments import FIRST_SEGMENT, GAP, Numbers, Segments, traits_of
from lingpy_em.reflex.default.sites import AlignedSets, column_starts, some_words, starts

Label = tuple[int, ...]


class Labels(NamedTuple):
    """All segments by their numbers, and then the target's clusters."""

    traits: Numbers
    segments: Numbers
    start: Numbers
    #: How often each is a label of the target.
    uses: Floats


class KnownSets(NamedTuple):
    """The sets in which the target has a word, as questions with their answers."""

    sources: AlignedSets
    column_start: Numbers
    label: Numbers


def labelled(
    aligned: AlignedSets, words: np.ndarray, rank: np.ndarray | None = None, most: int = 0
) -> tuple[AlignedSets, list[Label]]:
    """The sets of these words without them, and the words' labels.

    :param rank: Of each language. With it, each set keeps only its `most` first, in that order.
    """
    after = np.searchsorted(aligned.set_start, words, "right")
    first, sizes = aligned.set_start[after - 1], np.diff(aligned.set_start)[after - 1] - 1
    others = ranges(first, sizes)
    others += others >= np.repeat(words, sizes)
    if rank is not None:
        order = np.lexsort((rank[aligned.language[others]], np.repeat(words, sizes)))
        kept = np.minimum(sizes, most)
        others, sizes = others[order][ranges(starts(sizes)[:-1], kept)], kept
    sources, columns = some_words(aligned, others, starts(sizes))
    ends = column_starts(sources)
    firsts = np.repeat(aligned.word_start[words], np.diff(ends)) + columns
    stops, last = np.roll(firsts, -1), ends[1:] - 1
    # All that follows the others' last segment belongs to FINISH.
    stops[last] = firsts[last]
    firsts[last] = stops[last - 1] = firsts[last - 1] + 1
    cells = aligned.segments[ranges(firsts, stops - firsts)]
    is_segment = cells >= FIRST_SEGMENT
    segments = cells[is_segment].tolist()
    bounds = starts(is_segment)[starts(stops - firsts)].tolist()
    return sources, [tuple(segments[a:b]) for a, b in pairwise(bounds)]


def numbers_of(found: Sequence[Label], segments: Segments) -> tuple[Numbers, list[Label]]:
    """Each one's number, and the label of each number."""
    clusters = sorted({label for label in found if len(label) > 1})
    spelt = [()] * FIRST_SEGMENT + [(s,) for s in range(FIRST_SEGMENT, len(segments))] + clusters
    numbers = {label: number for number, label in enumerate(spelt)} | {(): GAP}
    return np.array([numbers[label] for label in found], np.int32), spelt


def describe_labels(
    used: Numbers, spelt: Sequence[Label], segments: Segments, traits: Numbers
) -> tuple[Labels, list[Form]]:
    """With the form of each. The traits are those of the segments."""
    forms = [tuple([segments.names[s] for s in label]) for label in spelt]
    return Labels(
        np.vstack([traits, traits_of(forms[len(segments) :], len(segments))]),
        np.array([s for label in spelt for s in label], np.int32),
        starts([len(label) for label in spelt]),
        np.bincount(used, minlength=len(spelt)).astype(np.float32),
    ), forms
