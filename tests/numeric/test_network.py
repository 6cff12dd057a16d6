import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from lingpy_em.numeric import shipped
from lingpy_em.numeric.network import Network
from training.network import fit_classifier


@given(st.integers(0, 9), st.lists(st.integers(1, 40), min_size=3, max_size=3))
def test_the_network_against_numpy(rows, sizes):
    rng = np.random.default_rng(rows)
    first, second = (rng.standard_normal((n + 1, m), np.float32) for n, m in (sizes[:2], sizes[1:]))
    inputs, bound = rng.standard_normal((rows, sizes[0]), np.float32), np.ones(sizes[0], np.float32)
    hidden = np.maximum(inputs.clip(-1, 1) @ first[:-1] + first[-1], 0)
    found = Network(-bound, bound, (first, second))(inputs)
    assert found == pytest.approx(hidden @ second[:-1] + second[-1], abs=1e-3)


def test_a_fit_finds_a_rule_that_is_not_linear():
    rng = np.random.default_rng(0)
    lists, x = rng.integers(2, size=20_000), rng.uniform(-3, 3, 20_000)
    labels = rng.random(20_000) < expit(2 * abs(x) - 3 + 2 * lists - 1)
    inputs = np.float32([100 + x, np.full(20_000, 7)]).T
    network = fit_classifier(inputs, labels.astype(np.float32), lists, style=10)
    found = network(np.float32([[97.5, 7], [100.7, 0], [102.5, 7]]))[:, 0]
    assert found == pytest.approx([2, -1.6, 2], abs=0.6)


def test_weights_read_back_and_another_format_is_refused(tmp_path, monkeypatch):
    network = Network(np.float32([0]), np.float32([1]), (np.float32([[2], [3]]),))
    shipped.save_arrays(tmp_path / "w.npz", shipped.network_arrays("n", network, ["x"]))
    read_back = shipped.network_from("n", shipped.load_arrays(tmp_path / "w.npz"), ["x"])
    with pytest.raises(ValueError, match="2 inputs, but weights for 1"):
        read_back(np.float32([[1, 2]]))
    assert read_back(np.float32([[0.5], [9]])).tolist() == [[4], [5]]
    monkeypatch.setattr(shipped, "FORMAT_VERSION", 2)
    with pytest.raises(ValueError, match="has format 1"):
        shipped.load_arrays(tmp_path / "w.npz")


@pytest.mark.parametrize("inputs", [["b", "a"], ["a"], ["a", "b", "c"], ["a", "c"]])
def test_weights_for_other_inputs_are_refused(inputs):
    network = Network(np.float32([0, 0]), np.float32([1, 1]), (np.float32([[2], [3], [4]]),))
    with pytest.raises(ValueError, match="was fitted with the input"):
        shipped.network_from("n", shipped.network_arrays("n", network, ["a", "b"]), inputs)
