"""EM over the sound correspondences of two languages."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lingpy_em.align.pair_hmm import (
    FIRST_A,
    FIRST_B,
    FIRST_CELL,
    LENGTH_A,
    LENGTH_B,
    MAX_ODDS,
    WEIGHT,
    align,
)  # fmt: skip
from lingpy_em.detect.corpus import LOAN, UNJUDGED, NumberedWords, candidate_pairs
from lingpy_em.detect.default.chance import LEVEL, chance_levels
from lingpy_em.detect.default.languages import Language
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel

# These were set by hand.
#: The family's table counts for as many links of each sound.
SHRINKAGE = 4.0
#: Taken off a pair's log odds in the E-step, besides its level of chance.
CHANCE_MARGIN = 1.2
#: The rounds that fit the prior to two languages' frequencies, and their share of cognates.
BALANCING_ROUNDS, SHARE_ROUNDS = 4, 4
#: That share before the first round, and at most.
INITIAL_SHARE, MAX_SHARE = 0.2, 0.9


class Cells(NamedTuple):
    """Every sound of one word against every sound of the other, for all pairs of two languages."""

    #: The pair HMM's spans.
    spans: Indices
    #: The first cell of each concept, and the end of the last.
    concept_starts: Indices
    #: The two sounds, as places in the inventories.
    x: NDArray[np.uint32]
    y: NDArray[np.uint32]
    #: The product of the two sounds' WEIGHTs.
    weights: Floats


class State(NamedTuple):
    """The outcome of an E-step."""

    #: For each cell.
    odds: Floats
    links: Floats
    #: For each pair: its log odds, and its probability of being cognate.
    scores: Floats
    posteriors: Floats
    #: How much each pair counts in learning: its posterior, unless the linguist has judged it.
    responsibilities: Floats
    #: The `chance_levels` of each pair's two words.
    chance_a: Floats
    chance_b: Floats


class Comparison(NamedTuple):
    """Two languages, or one with itself for its synonyms."""

    a: Language
    b: Language
    #: As `candidate_pairs`.
    pairs: Indices
    cells: Cells
    #: The odds of each two sounds before EM.
    prior: Floats


@kernel
def compare(a: Language, b: Language, similarity: Floats) -> Comparison:
    pairs = candidate_pairs(a.words.concepts, b.words.concepts, a.number == b.number)
    cells = lay_out(a.words, b.words, a.roles, b.roles, pairs)
    return Comparison(a, b, pairs, cells, balance(similarity, a, b))


@kernel
def run_em(comparison: Comparison, iterations: int) -> tuple[State, State]:
    """The first E-step, with the family's table, and the last."""
    a, b, pairs, cells, table = comparison
    x, y, odds = cells.x, cells.y, np.empty(len(cells.x), np.float32)
    for cell in range(len(odds)):
        odds[cell] = table[x[cell], y[cell]]
    last = 0 if a.number == b.number else iterations
    for iteration in range(last + 1):
        if iteration in (0, last):  # chance moves little in between, and is half of the work
            chance_a = chance_levels(a.words, a.roles, b.panel, table, pairs[0])
            chance_b = chance_levels(b.words, b.roles, a.panel, transposed(table), pairs[1])
        state = e_step(comparison, odds, chance_a, chance_b)
        if iteration == 0:
            first = state
        if iteration < last:
            own, counts = expected_links(
                cells, odds, state.links, state.responsibilities, *table.shape
            )
            odds, table = m_step(cells, own, counts, comparison.prior, a.frequencies, b.frequencies)
    return first, state


@kernel
def e_step(comparison: Comparison, odds: Floats, chance_a: Floats, chance_b: Floats) -> State:
    """Align each pair of words under these odds, and weigh it against chance."""
    a, b, pairs, cells, _ = comparison
    scores, links = align(a.roles, b.roles, cells.spans, odds)
    posteriors = mixture_posteriors(scores, chance_a, chance_b)
    responsibilities = as_judged(posteriors, a.judged, b.judged, pairs)
    return State(odds, links, scores, posteriors, responsibilities, chance_a, chance_b)


@kernel
def as_judged(posteriors: Floats, judged_a: Indices, judged_b: Indices, pairs: Indices) -> Floats:
    responsibilities = np.empty(len(posteriors), np.float32)
    for pair in range(len(responsibilities)):
        a, b = judged_a[pairs[0, pair]], judged_b[pairs[1, pair]]
        if min(a, b) == LOAN:
            responsibilities[pair] = 0
        else:
            responsibilities[pair] = posteriors[pair] if min(a, b) == UNJUDGED else a == b
    return responsibilities


@kernel
def transposed(table: Floats) -> Floats:
    turned = np.empty((table.shape[1], table.shape[0]), np.float32)
    for x in range(table.shape[0]):
        for y in range(table.shape[1]):
            turned[y, x] = table[x, y]
    return turned


@kernel
def lay_out(
    a: NumberedWords, b: NumberedWords, roles_a: Floats, roles_b: Floats, pairs: Indices
) -> Cells:
    spans = np.empty((pairs.shape[1], 5), np.int64)
    concept_starts = np.empty(pairs.shape[1] + 1, np.int64)
    size = concepts = 0
    for pair in range(len(spans)):
        i, j = pairs[0, pair], pairs[1, pair]
        if pair == 0 or a.concepts[i] != a.concepts[pairs[0, pair - 1]]:
            concept_starts[concepts] = size
            concepts += 1
        spans[pair, FIRST_A], spans[pair, LENGTH_A] = a.starts[i], a.starts[i + 1] - a.starts[i]
        spans[pair, FIRST_B], spans[pair, LENGTH_B] = b.starts[j], b.starts[j + 1] - b.starts[j]
        spans[pair, FIRST_CELL] = size
        size += spans[pair, LENGTH_A] * spans[pair, LENGTH_B]
    concept_starts[concepts] = size

    x, y, weights = np.empty(size, np.uint32), np.empty(size, np.uint32), np.empty(size, np.float32)
    # Unsigned indices spare Numba's test for negative ones.
    cell, sounds_a, sounds_b = np.uint64(0), a.sounds, b.sounds
    for pair in range(len(spans)):
        first_a, first_b = np.uint64(spans[pair, FIRST_A]), np.uint64(spans[pair, FIRST_B])
        for i in range(first_a, first_a + np.uint64(spans[pair, LENGTH_A])):
            sound, weight = sounds_a[i], roles_a[i, WEIGHT]
            for j in range(first_b, first_b + np.uint64(spans[pair, LENGTH_B])):
                x[cell], y[cell], weights[cell] = sound, sounds_b[j], weight * roles_b[j, WEIGHT]
                cell += np.uint64(1)
    return Cells(spans, concept_starts[: concepts + 1], x, y, weights)


@kernel
def balance(similarity: Floats, a: Language, b: Language) -> Floats:
    """Odds p(x, y) / p(x)p(y) that agree with both languages' frequencies (Sinkhorn 1964).

    So a sound that the other language lacks is expected to correspond to the nearest that it has.
    A short list may lack it by accident, so each sound also has an unseen twin on the other side.
    """
    frequencies_a, frequencies_b = a.frequencies, b.frequencies
    unseen_a, unseen_b = 1 / (len(a.roles) + 10), 1 / (len(b.roles) + 10)
    rows, columns = similarity.shape
    scale_a, scale_b = np.ones(rows), np.ones(columns)
    # Both sides move at once, half way, so that neither language comes first.
    for _ in range(BALANCING_ROUNDS):
        sums_b = np.zeros(columns)
        for x in range(rows):
            summed, mass = unseen_b * scale_a[x], scale_a[x] * frequencies_a[x]
            for y in range(columns):
                summed += similarity[x, y] * scale_b[y] * frequencies_b[y]
                sums_b[y] += similarity[x, y] * mass
            scale_a[x] = math.sqrt(scale_a[x] / summed)
        for y in range(columns):
            scale_b[y] = math.sqrt(scale_b[y] / (sums_b[y] + unseen_a * scale_b[y]))
    odds = np.empty((rows, columns), np.float32)
    for x in range(rows):
        for y in range(columns):
            odds[x, y] = min(similarity[x, y] * scale_a[x] * scale_b[y], MAX_ODDS)
    return odds


@kernel
def mixture_posteriors(scores: Floats, chance_a: Floats, chance_b: Floats) -> Floats:
    """Each pair's probability of being cognate, with the share of cognates estimated alongside."""
    ratios, posteriors = np.empty(len(scores)), np.empty(len(scores), np.float32)
    for pair in range(len(scores)):
        level = (chance_a[pair, LEVEL] + chance_b[pair, LEVEL]) / 2
        ratios[pair] = math.exp(min(scores[pair] - level - CHANCE_MARGIN, 50.0))
    share = INITIAL_SHARE
    for _ in range(SHARE_ROUNDS):
        summed = 0.0
        for pair in range(len(scores)):
            posteriors[pair] = share * ratios[pair] / (share * ratios[pair] + 1 - share)
            summed += posteriors[pair]
        share = min((summed + 0.5) / (len(scores) + 5), MAX_SHARE)
    return posteriors


@kernel
def expected_links(
    cells: Cells, odds: Floats, links: Floats, posteriors: Floats, rows: int, columns: int
) -> tuple[Floats, Floats]:
    """The expected count that each cell gives to its two sounds, and the table of their sums."""
    own, counts = np.empty(len(odds), np.float32), np.zeros((rows, columns), np.float32)
    spans, weights, x, y = cells.spans, cells.weights, cells.x, cells.y
    for pair in range(len(spans)):
        first = np.uint64(spans[pair, FIRST_CELL])
        for cell in range(first, first + np.uint64(spans[pair, LENGTH_A] * spans[pair, LENGTH_B])):
            # Of a link's factor, only the part that rests on the correspondence counts for it.
            regular = weights[cell] * odds[cell]
            share = regular / (regular + np.float32(1) - weights[cell])
            own[cell] = posteriors[pair] * links[cell] * share
            counts[x[cell], y[cell]] += own[cell]
    return own, counts


@kernel
def m_step(
    cells: Cells,
    own: Floats,
    counts: Floats,
    prior: Floats,
    frequencies_a: Floats,
    frequencies_b: Floats,
) -> tuple[Floats, Floats]:
    """The M-step: the odds for each cell, without its own concept's counts; and the whole table.

    Words that vouched for their own correspondences would make EM drift.
    """
    rows, columns = counts.shape
    sums_a, sums_b = np.zeros(rows, np.float32), np.zeros(columns, np.float32)
    for x in range(rows):
        for y in range(columns):
            sums_a[x] += counts[x, y]
            sums_b[y] += counts[x, y]
    k = np.float32(SHRINKAGE)

    def shrunk(x, y, count, sum_a, sum_b):  # type: ignore[no-untyped-def]  # see `kernel`
        """The product of p(y|x) / p(y) and p(x|y) / p(x). The odds are its root."""
        p_x, p_y, guess = frequencies_a[x], frequencies_b[y], k * prior[x, y]
        count = max(count, np.float32(0))
        product = (count + guess * p_y) * (count + guess * p_x)
        return product / (p_x * p_y * (sum_a + k) * (sum_b + k))

    table = np.empty((rows, columns), np.float32)
    for x in range(rows):
        for y in range(columns):
            table[x, y] = shrunk(x, y, counts[x, y], sums_a[x], sums_b[y])

    odds = np.empty(len(own), np.float32)
    inside = np.zeros((rows, columns), np.float32)
    inside_a, inside_b = np.zeros(rows, np.float32), np.zeros(columns, np.float32)
    xs, ys, starts = cells.x, cells.y, cells.concept_starts
    for concept in range(len(starts) - 1):
        first, end = np.uint64(starts[concept]), np.uint64(starts[concept + 1])
        for cell in range(first, end):
            inside[xs[cell], ys[cell]] += own[cell]
            inside_a[xs[cell]] += own[cell]
            inside_b[ys[cell]] += own[cell]
        for cell in range(first, end):
            i, j = xs[cell], ys[cell]
            odds[cell] = shrunk(
                i, j, counts[i, j] - inside[i, j], sums_a[i] - inside_a[i], sums_b[j] - inside_b[j]
            )
        for cell in range(first, end):
            inside[xs[cell], ys[cell]] = inside_a[xs[cell]] = inside_b[ys[cell]] = 0
    for values in odds, table.reshape(-1):  # in a loop of their own, roots are taken many at once
        for cell in range(len(values)):
            values[cell] = min(np.sqrt(values[cell]), np.float32(MAX_ODDS))
    return odds, table
