import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from lingpy_em.detect.clustering import LINKAGES, agglomerate
from lingpy_em.detect.confidence import confidences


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


def test_confidence_weighs_a_words_set_against_its_other_choices():
    found = confidences(np.float32([0.9, 0.2, 0.4]), np.array([0, 0, 1]))
    own, rivals = 27, np.array([1 / 4, 2 / 3, 3 / 7]) ** 1.5
    assert found[:2] == pytest.approx(own / (1 + own + rivals[:2]))
    assert found[2] == pytest.approx(1 / (1 + rivals[2]))
    assert confidences(np.float32([np.nan]), np.array([0, 1])).tolist() == [1, 1]
