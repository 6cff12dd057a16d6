"""What the training sets say of one target language.

Its word gives each column of a set's other words a *label*: a segment, a gap, or a *cluster* of
segments where it has more than they do. What it has before or after them labels the edges.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.contexts import (
    ALL_SOURCES,
    ALONE,
    CONTEXTS,
    POOLED,
    Keys,
    counted_trait,
)
from lingpy_em.reflex.default.log_odds import LogOdds
from lingpy_em.reflex.default.segments import FIRST_SEGMENT, GAP, Numbers, Segments
from lingpy_em.reflex.default.sites import AlignedSets, starts
from lingpy_em.reflex.default.tally import ONE, Tally, add, count, fill, mix


class Labels(NamedTuple):
    """All segments by their numbers, and then the target's clusters."""

    traits: Numbers
    segments: Numbers
    start: Numbers
    #: How often each is a label of the target.
    uses: Floats


class LabelledSites(NamedTuple):
    """The target's labelled columns, and the other languages' cells in each."""

    label: Numbers
    #: The number of its set among the target's.
    set: Numbers
    cell_start: Numbers
    #: Where each cell is in the aligned sets, its language, and its phone.
    cell: Numbers
    language: Numbers
    phone: Numbers


class Target(NamedTuple):
    labels: Labels
    columns: LabelledSites
    #: Under (context, source): the total; and under that and the label's trait, its count.
    tally: Tally
    #: For a source's segment, the odds of each other one as its reflex, and their weighted sum.
    odds: Floats
    odds_sum: Floats
    #: For each source: how well its segments predict the labels, and how often they are the same.
    reliability: Floats
    sameness: Floats


def labelled(aligned: AlignedSets, words: Numbers) -> tuple[Numbers, list[tuple[int, ...]]]:
    """For these words, the cells that stand in a column with another word's, and their labels."""
    cells = _shared_cells(aligned, words)
    return cells, list(_labels(aligned, cells))


def _labels(aligned: AlignedSets, cells: Numbers) -> Iterator[tuple[int, ...]]:
    word_stop = aligned.word_start[np.searchsorted(aligned.word_start, cells, "right")]
    stops = np.minimum(np.append(cells[1:], len(aligned.segments)), word_stop)
    # All that follows the others' last segment belongs to FINISH.
    last = cells == word_stop - 1
    firsts = cells.copy()
    before_last = np.roll(last, -1)
    stops[before_last] = cells[before_last] + 1
    firsts[last] = cells[before_last] + 1
    segments = aligned.segments.tolist()
    for first, stop in zip(firsts.tolist(), stops.tolist(), strict=True):
        yield tuple([s for s in segments[first:stop] if s >= FIRST_SEGMENT])


@kernel
def _shared_cells(aligned: AlignedSets, words: Numbers) -> Numbers:
    segments, word_start, _, set_start = aligned
    cells, found, s = np.empty(len(segments), np.int32), 0, 0
    for word in words:
        while set_start[s + 1] <= word:
            s += 1
        for j in range(word_start[word + 1] - word_start[word]):
            for other in range(set_start[s], set_start[s + 1]):
                if other != word and segments[word_start[other] + j] != GAP:
                    cells[found] = word_start[word] + j
                    found += 1
                    break
    return cells[:found]


def describe_target(
    language: int, aligned: AlignedSets, keys: Keys, scores: LogOdds, segments: Segments
) -> tuple[Target, list[Form]]:
    """The target's tables, and the form of each label."""
    words = np.flatnonzero(aligned.language == language).astype(np.int32)
    cells, found = labelled(aligned, words)
    clusters = sorted({label for label in found if len(label) > 1})
    spelt = [()] * FIRST_SEGMENT + [(s,) for s in range(FIRST_SEGMENT, len(segments))] + clusters
    numbers = {label: number for number, label in enumerate(spelt)} | {(): GAP}
    forms = [tuple(segments.names[s] for s in label) for label in spelt]
    column_labels = np.array([numbers[label] for label in found], np.int32)
    labels = Labels(
        segments.traits(forms[len(segments) :]),
        np.array([s for label in spelt for s in label], np.int32),
        starts([len(label) for label in spelt]),
        np.bincount(column_labels, minlength=len(spelt)).astype(np.float32),
    )
    columns = _columns(aligned, words, cells, column_labels, scores.phone)
    tally = fill(lambda tally: _count(tally, columns, aligned.segments, keys, labels.traits))
    odds, odds_sum = _odds(scores.general, labels)
    sources = _sources(tally, columns, aligned.segments, keys, odds, odds_sum, len(scores.phone))
    return Target(labels, columns, tally, odds, odds_sum, *sources), forms


def _columns(
    aligned: AlignedSets, words: Numbers, cells: Numbers, labels: Numbers, phone: Numbers
) -> LabelledSites:
    word = np.searchsorted(aligned.word_start, cells, "right") - 1
    first = aligned.set_start[np.searchsorted(aligned.set_start, word, "right") - 1]
    sizes = aligned.set_start[np.searchsorted(aligned.set_start, word, "right")] - first - 1
    cell_start = starts(sizes)
    others = np.arange(cell_start[-1]) + np.repeat(first - cell_start[:-1], sizes)
    others += others >= np.repeat(word, sizes)
    cell = aligned.word_start[others] + np.repeat(cells - aligned.word_start[word], sizes)
    language = aligned.language[others]
    sets = np.searchsorted(words, word).astype(np.int32)
    return LabelledSites(
        labels, sets, cell_start, cell, language, phone[language, aligned.segments[cell]]
    )


@kernel
def _count(
    tally: Tally, columns: LabelledSites, cells: Numbers, keys: Keys, traits: Numbers
) -> None:
    label, _, cell_start, cell, language, _ = columns
    for c in range(len(label)):
        share = max(ONE // (cell_start[c + 1] - cell_start[c]), 1)
        for i in range(cell_start[c], cell_start[c + 1]):
            for context in range(CONTEXTS):
                trait = counted_trait(context, label[c], cells[cell[i]], traits)
                key = mix(keys[cell[i], context], language[i])
                add(tally, key, ONE)
                add(tally, mix(key, trait), ONE)
                if context < POOLED:
                    key = mix(keys[cell[i], context], ALL_SOURCES)
                    add(tally, key, share)
                    add(tally, mix(key, trait), share)
        if tally[len(tally) - 1, 1] == 0:
            return


@kernel
def _odds(general: Floats, labels: Labels) -> tuple[Floats, Floats]:
    """The weight of each label, given a source's segment alone: by its use, and their likeness."""
    odds = np.zeros((len(general), len(labels.uses)), np.float32)
    sums = np.zeros(len(general), np.float32)
    for x in range(len(general)):
        own = x if x >= FIRST_SEGMENT else GAP
        for label in range(len(labels.uses)):
            weight = labels.uses[label] * (0.2 if label == GAP and own != GAP else 1.0)
            weight += 1.0 if label == own else 0.0
            if weight > 0:
                best = general[own, GAP] if label == GAP else -9.0
                for i in range(labels.start[label], labels.start[label + 1]):
                    best = max(best, general[own, labels.segments[i]])
                odds[x, label] = weight * math.exp(2.0 if label == own == GAP else best)
                sums[x] += odds[x, label]
    return odds, sums


@kernel
def _sources(
    tally: Tally,
    columns: LabelledSites,
    cells: Numbers,
    keys: Keys,
    odds: Floats,
    odds_sum: Floats,
    languages: int,
) -> tuple[Floats, Floats]:
    """`Target.reliability`, with each column's own count left out, and `sameness`."""
    right, same = np.zeros(languages, np.float32), np.zeros(languages, np.float32)
    shared = np.zeros(languages, np.float32)
    for c in range(len(columns.label)):
        label = columns.label[c]
        for i in range(columns.cell_start[c], columns.cell_start[c + 1]):
            source, x = columns.language[i], cells[columns.cell[i]]
            if x >= FIRST_SEGMENT or label != GAP:
                key = mix(keys[columns.cell[i], ALONE], source)
                prior = 0.5 * (odds[x, label] / odds_sum[x] + (x == label))
                right[source] += (count(tally, mix(key, label)) - 1 + prior) / count(tally, key)
                same[source] += x == label
                shared[source] += 1
    for source in range(languages):
        right[source] = (right[source] + 4) / (shared[source] + 10)
        same[source] = (same[source] + 2) / (shared[source] + 5)
    return right, same
