import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from lingpy_em.detect.clustering import LINKAGES, agglomerate
from lingpy_em.detect.confidence import NO_SET, confidences, placement
from testbed.calibration import well_placed


@given(st.integers(2, 25), st.integers(0, 10**6), st.floats(0.05, 0.95), st.sampled_from(LINKAGES))
def test_the_sets_are_scipys(size, seed, threshold, method):
    values = np.random.default_rng(seed).random(size * (size - 1) // 2, np.float32)
    tree = linkage(1 - values.astype(float), method.replace("upgma", "average"))
    expected = fcluster(tree, 1 - threshold, "distance").tolist()
    by_first_word = list(dict.fromkeys(expected))
    found = agglomerate(values, size, threshold, LINKAGES.index(method))
    assert found.tolist() == [by_first_word.index(label) for label in expected]


@given(st.lists(st.sampled_from([0, 0.7, 1, np.nan]), min_size=28, max_size=28))
def test_with_ties_no_two_sets_are_left_that_belong_together(values):
    labels = agglomerate(np.float32(values), 8, 0.5, LINKAGES.index("upgma"))
    table = np.zeros((8, 8))
    table[np.triu_indices(8, 1)] = np.nan_to_num(values)
    for a in range(labels.max() + 1):
        for b in range(a):
            assert (table + table.T)[np.ix_(labels == a, labels == b)].mean() <= 0.5 + 1e-6


@given(st.integers(1, 12), st.integers(0, 10**6), st.floats(0.2, 0.8))
def test_a_placement_is_that_of_brute_force(size, seed, threshold):
    values = np.random.default_rng(seed).random(size * (size - 1) // 2, np.float32)
    labels, table = agglomerate(values, size, threshold, 1), np.eye(size)
    table[np.triu_indices(size, 1)] = values
    table = np.maximum(table, table.T)
    found, sets = placement(values, labels), range(labels.max() + 1)
    for word, own in enumerate(labels):
        means = {k: table[word, labels == k].mean() for k in sets if k != own}
        assert found.next_sets[word] == max(means, key=means.get, default=NO_SET)
        assert found.next_probabilities[word] == pytest.approx(max(means.values(), default=0), 1e-4)
        assert found.precision[word] == pytest.approx(table[word, labels == own].mean(), 1e-4)
        recall = table[word, labels == own].sum() / table[word].sum()
        assert found.recall[word] == pytest.approx(recall, 1e-4)
    for own in sets:
        means = {k: table[np.ix_(labels == own, labels == k)].mean() for k in sets if k != own}
        assert found.mergers[own] == max(means, key=means.get, default=NO_SET)
        assert found.merger_probabilities[own] == pytest.approx(
            max(means.values(), default=0), 1e-4
        )


def test_a_tight_set_is_doubtful_if_it_may_be_a_third_of_a_larger_one():
    labels = np.repeat([0, 1, 2], 3)
    together = (labels[:, None] == labels)[np.triu_indices(9, 1)]
    clear, unclear = (
        confidences(placement(np.float32(np.where(together, 0.98, across)), labels).inputs)
        for across in (0.02, 0.35)
    )
    assert clear.min() > 0.9 and unclear.max() < 0.7


def test_a_word_is_badly_placed_at_one_half():
    ours, theirs = np.array([0, 0, 0, 1, 1, 2, 3, 4]), np.array([0, 0, 1, 2, 3, 4, 4, 5])
    assert well_placed(ours, theirs).tolist() == [1, 1, 0, 0, 0, 0, 0, 1]
