"""What the training sets say of one target language."""

import math
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.contexts import (
    ALL_SOURCES,
    CONTEXTS,
    POOLED,
    Keys,
    context_keys,
    counted_trait,
)
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.labels import KnownSets, Labels, describe_labels, labelled, numbers_of
from lingpy_em.reflex.default.segments import FIRST_SEGMENT, GAP, Numbers
from lingpy_em.reflex.default.sites import column_starts, grid_of
from lingpy_em.reflex.default.tally import ONE, Amount, Tally, add, count, fill, mix


class Target(NamedTuple):
    labels: Labels
    known: KnownSets
    keys: Keys
    #: Under (context, source): the total; and under that and the label's trait, its count.
    tally: Tally
    #: By a source's segment and label: see `prior`.
    odds: Floats
    #: For each source: how well its segments predict the labels, and how often they are the same.
    reliability: Floats
    sameness: Floats
    #: Its own number, and `LogOdds.paths`.
    language: int
    paths: Floats


def describe_target(
    dataset: Dataset, language: int, words: Indices, most: int
) -> tuple[Target, list[Form]]:
    """The target's tables, and the form of each label. Each set keeps `most` sources."""
    scores = dataset.scores

    def known_sets(rank: np.ndarray | None) -> tuple[KnownSets, Labels, Floats, list[Form]]:
        sources, found = labelled(dataset.aligned, words, rank, most)
        used, spelt = numbers_of(found, dataset.segments)
        labels, forms = describe_labels(used, spelt, dataset.segments, dataset.traits)
        odds = _odds(scores.general, labels)
        return KnownSets(sources, column_starts(sources), used), labels, odds, forms

    every, labels, odds, _ = known_sets(None)
    pairs = fill(lambda tally: _count_pairs(tally, every), len(every.sources.segments) // 4)
    reliability, sameness = _sources(pairs, every, odds, labels.uses, len(scores.phone))
    known, labels, odds, forms = known_sets(ranks(reliability, dataset))
    keys = context_keys(known.sources, dataset.traits)
    tally = fill(lambda tally: _count(tally, known, keys, labels.traits), 10 * len(keys))
    return Target(
        labels, known, keys, tally, odds, reliability, sameness, language, scores.paths
    ), forms


def ranks(reliability: Floats, dataset: Dataset) -> Indices:
    return np.lexsort((dataset.precedence, -reliability)).argsort()


@kernel
def prior(odds: Floats, uses: Floats, segment: int, label: int) -> float:
    """A label's probability by its use, and its likeness to a source's segment."""
    own = segment if segment >= FIRST_SEGMENT else GAP
    return odds[own, label] * (uses[label] + (label == own))


@kernel
def recount(target: Target, number: int, sign: Amount) -> None:
    """With -1, forget the known set of this number; with 1, learn it again."""
    known = target.known
    _count_set(target.tally, known, target.keys, target.labels.traits, number, sign)
    for label in known.label[known.column_start[number] : known.column_start[number + 1]]:
        target.labels.uses[label] += sign


@kernel
def _count(tally: Tally, known: KnownSets, keys: Keys, traits: Numbers) -> None:
    for number in range(len(known.column_start) - 1):
        if tally[len(tally) - 1]:
            _count_set(tally, known, keys, traits, number, np.int64(1))


@kernel
def _count_set(
    tally: Tally, known: KnownSets, keys: Keys, traits: Numbers, number: int, sign: Amount
) -> None:
    sources, grid = grid_of(known.sources, number)
    cell = known.sources.word_start[known.sources.set_start[number]]
    whole, share = sign * ONE, sign * (ONE // len(sources))
    for k in range(len(sources)):
        for j in range(grid.shape[1]):
            label = known.label[known.column_start[number] + j]
            for context in range(CONTEXTS):
                trait = counted_trait(context, label, grid[k, j], traits)
                key = mix(keys[cell, context], sources[k])
                add(tally, key, whole)
                add(tally, mix(key, trait), whole)
                if context < POOLED:
                    key = mix(keys[cell, context], ALL_SOURCES)
                    add(tally, key, share)
                    add(tally, mix(key, trait), share)
            cell += 1


@kernel
def _odds(general: Floats, labels: Labels) -> Floats:
    odds, likeness = np.zeros((len(general), len(labels.uses)), np.float32), np.exp(general)
    for x in range(len(general)):
        total = 0.0
        for label in range(len(labels.uses)):
            if label == GAP:
                odds[x, label] = 0.2 * likeness[x, GAP] if x != GAP else math.exp(2)
            for i in range(labels.start[label], labels.start[label + 1]):
                odds[x, label] = max(odds[x, label], likeness[x, labels.segments[i]])
            total += odds[x, label] * (labels.uses[label] + (label == x))
        for label in range(len(labels.uses)):
            odds[x, label] /= total + 1e-30
    return odds


@kernel
def _count_pairs(tally: Tally, known: KnownSets) -> None:
    for number in range(len(known.column_start) - 1):
        sources, grid = grid_of(known.sources, number)
        for k in range(len(sources)):
            for j in range(grid.shape[1]):
                key = mix(mix(0, sources[k]), grid[k, j])
                add(tally, key, ONE)
                add(tally, mix(key, known.label[known.column_start[number] + j]), ONE)


@kernel
def _sources(
    pairs: Tally, known: KnownSets, odds: Floats, uses: Floats, languages: int
) -> tuple[Floats, Floats]:
    """`Target.reliability`, with each column's own count left out, and `sameness`."""
    right, same = np.zeros(languages, np.float32), np.zeros(languages, np.float32)
    shared = np.zeros(languages, np.float32)
    for number in range(len(known.column_start) - 1):
        sources, grid = grid_of(known.sources, number)
        for k, source in enumerate(sources):
            for j in range(grid.shape[1]):
                x, label = grid[k, j], known.label[known.column_start[number] + j]
                if x >= FIRST_SEGMENT or label != GAP:
                    key = mix(mix(0, source), x)
                    expected = 0.5 * (prior(odds, uses, x, label) + (x == label))
                    found = count(pairs, mix(key, label)) - 1 + expected
                    right[source] += found / count(pairs, key)
                    same[source] += x == label
                    shared[source] += 1
    for source in range(languages):
        right[source] = (right[source] + 4) / (shared[source] + 10)
        same[source] = (same[source] + 2) / (shared[source] + 5)
    return right, same
