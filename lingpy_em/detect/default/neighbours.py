"""Weighted means over the words of a concept, at a cost that stops growing with their number."""

from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, load, spread, store

#: The words that stand for all others in one word's mean. Without a cap, the step is cubic.
NEIGHBOURS = 128


class NeighbourSamples(NamedTuple):
    """A row for each word, of which the first `counts` places are filled."""

    words: Indices
    weights: Floats
    counts: Indices


def no_neighbours(size: int) -> NeighbourSamples:
    shape = size, min(size, NEIGHBOURS)
    return NeighbourSamples(
        np.empty(shape, np.int64), np.empty(shape, np.float32), np.zeros(size, int)
    )


@kernel
def choose_neighbours(samples: NeighbourSamples, word: int, weights: Floats, total: float) -> None:
    """Give the word all others of any weight, each with its share of `total`; or else a sample.

    Systematic sampling (Madow 1949) leaves the means unbiased. The heaviest words would not: in a
    large set, they are all of the nearest languages.
    """
    room, candidates, summed = samples.words.shape[1], 0, 0.0
    for weight in weights:
        candidates, summed = candidates + (weight > 0), summed + weight
    # Each word starts elsewhere between two steps, so that their errors do not add up.
    reached, taken, count = (word * 0.6180339887 + 0.5) % 1, 0, 0
    for other in range(len(weights)):
        share = weights[other] / total
        if candidates > room:
            reached += weights[other] / summed * room
            steps = min(int(reached), room) - taken
            share, taken = steps / room * summed / total, taken + steps
        if share > 0:
            samples.words[word, count], samples.weights[word, count] = other, share
            count += 1
    samples.counts[word] = count


@kernel
def means_of_rows(neighbours: NeighbourSamples, table: Floats, out: Floats) -> None:
    """For each word, the weighted sum of its neighbours' rows, which must fill whole lanes."""
    words, weights, counts = neighbours
    width = table.shape[1]
    last = width - LANES
    for a in range(0, width, 4 * LANES):  # this strip of the table stays in the cache
        b, c, d = min(a + LANES, last), min(a + 2 * LANES, last), min(a + 3 * LANES, last)
        for word in range(len(counts)):
            sum_a = sum_b = sum_c = sum_d = spread(0)
            for k in range(counts[word]):
                row, weight = words[word, k] * width, weights[word, k]
                sum_a += load(table, row + a) * weight
                sum_b += load(table, row + b) * weight
                sum_c += load(table, row + c) * weight
                sum_d += load(table, row + d) * weight
            store(out, word * width + a, sum_a)
            store(out, word * width + b, sum_b)
            store(out, word * width + c, sum_c)
            store(out, word * width + d, sum_d)


@kernel
def transpose(table: Floats, turned: Floats) -> None:
    """Of the square that the words fill, in strips for the cache."""
    size = len(table)
    for first in range(0, size, LANES):
        for j in range(size):
            for i in range(first, min(first + LANES, size)):
                turned[j, i] = table[i, j]
