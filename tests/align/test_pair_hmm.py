"""The kernels of the default model, against brute force."""

import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lingpy_em.align.pair_hmm import END, GAP, START, WEIGHT, align
from lingpy_em.detect.corpus import NumberedWords
from lingpy_em.detect.default.chance import DEVIATION, LEVEL, MEAN, chance_levels, choose_panel
from lingpy_em.numeric.arrays import counting_order
from training.roles import score_slopes

lengths, seeds = st.integers(1, 5), st.integers(0, 10**6)


def chains(roles_a, roles_b, odds):
    """Every chain of links, with its odds."""
    for size in range(1, min(odds.shape) + 1):
        for left in combinations(range(len(roles_a)), size):
            for right in combinations(range(len(roles_b)), size):
                links = list(zip(left, right, strict=True))
                value = math.prod(
                    1 + roles_a[i, WEIGHT] * roles_b[j, WEIGHT] * (odds[i, j] - 1) for i, j in links
                )
                for roles, linked in ((roles_a, left), (roles_b, right)):
                    value *= roles[linked[0], START] * roles[linked[-1], END]
                    value *= math.prod(roles[i + 1 : j, GAP].prod() for i, j in pairwise(linked))
                for (i, j), (k, n) in pairwise(links):
                    value *= math.comb(k - i + n - j - 2, k - i - 1)
                yield links, float(value)


@given(st.lists(st.tuples(lengths, lengths), min_size=1, max_size=3), seeds)
def test_scores_and_links_sum_over_all_chains(shapes, seed):
    rng = np.random.default_rng(seed)
    roles_a, roles_b = rng.uniform(0.05, 0.95, (2, 9, 4)).astype(np.float32)
    spans = np.array([[k, 4 - k, n, m, 25 * k] for k, (n, m) in enumerate(shapes)])
    odds = rng.lognormal(0, 2, 75).astype(np.float32)
    scores, links = align(roles_a, roles_b, spans, odds)
    for score, (a, b, n, m, cell) in zip(scores, spans, strict=True):
        cells, summed, expected = slice(cell, cell + n * m), 0, np.zeros((n, m))
        for chain, value in chains(
            roles_a[a : a + n], roles_b[b : b + m], odds[cells].reshape(n, m)
        ):
            summed += value
            expected[tuple(zip(*chain, strict=True))] += value
        assert score == pytest.approx(math.log(summed), abs=1e-4)
        assert links[cells] == pytest.approx(expected.ravel() / summed, abs=1e-4)


@pytest.mark.parametrize("size", [1, 16, 23])
def test_chance_is_measured_against_the_words_for_other_concepts(size):
    rng = np.random.default_rng(size)

    def language(count):
        starts = np.append(0, np.cumsum(rng.integers(1, 6, count)))
        words = NumberedWords(
            rng.integers(4, size=starts[-1], dtype=np.int32), starts, np.arange(count) // 2
        )
        return words, rng.uniform(0.05, 0.95, (starts[-1], 4)).astype(np.float32)

    (a, roles_a), (b, roles_b) = language(4), language(size)
    table, chosen = rng.lognormal(0, 1, (4, 4)).astype(np.float32), np.array([3, 0, 3])
    found = chance_levels(
        a, roles_a, choose_panel(b, roles_b, rng.permutation(len(b.concepts))), table, chosen
    )
    for word, levels in zip(chosen, found, strict=True):
        own, odds = slice(*a.starts[word : word + 2]), []
        for other in np.flatnonzero(b.concepts != a.concepts[word]):
            theirs = slice(*b.starts[other : other + 2])
            cells = table[np.ix_(a.sounds[own], b.sounds[theirs])]
            odds.append(sum(value for _, value in chains(roles_a[own], roles_b[theirs], cells)))
        count = len(odds) + 1
        mean = (np.log(odds).sum() - 3) / count
        assert levels[MEAN] == pytest.approx(mean, abs=0.03)
        variance = ((np.log(odds) ** 2).sum() + 12) / count - mean**2
        assert levels[DEVIATION] == pytest.approx(variance**0.5, abs=0.03)
        assert levels[LEVEL] == pytest.approx(
            2 * np.log((np.sqrt(odds).sum() + 0.3) / count), abs=1e-4
        )


def test_the_slopes_that_training_follows():
    rng = np.random.default_rng(0)
    outputs, odds = (
        rng.normal(size=(9, 6)).astype(np.float32),
        rng.lognormal(0, 1, 20).astype(np.float32),
    )
    rest = np.array([0, 4, 9]), np.array([[0, 4, 4, 5, 0]]), odds
    _, slopes = score_slopes(outputs, *rest)
    for place in np.ndindex(outputs.shape):
        step = np.zeros_like(outputs)
        step[place] = 0.01
        higher, lower = (score_slopes(outputs + sign * step, *rest)[0][0] for sign in (1, -1))
        assert slopes[place] == pytest.approx((higher - lower) / 0.02, abs=1e-3)


def test_the_counting_order_is_numpy_s_stable_one():
    keys = np.random.default_rng(0).integers(0, 7, 100)
    assert counting_order(keys, 7).tolist() == np.argsort(keys, kind="stable").tolist()
