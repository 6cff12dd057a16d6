"""The outline's kernels, against brute force."""

from itertools import product

import numpy as np
import pytest

from lingpy_em.history.change.etymologies import Etymologies, Nodes, Witness
from lingpy_em.history.change.inventory import Inventory
from lingpy_em.history.clades import Clade
from lingpy_em.history.outline.moves import MOST_TRIED, Moves, probabilities

TREE = Clade("r", [Clade("x", [Clade("A"), Clade("y", [Clade("B"), Clade("C")])]), Clade("D")])
NODES = Nodes(TREE)
PARENTS = np.maximum(NODES.parents, 0)


def some_moves(rng):
    """Each of three patterns has up to three sounds at a node. The second lacks the clade y."""
    is_possible = np.zeros((3, len(NODES), MOST_TRIED), bool)
    for own in is_possible.reshape(-1, MOST_TRIED):
        own[rng.integers(MOST_TRIED, size=3)] = True
    is_possible[1, 3:6] = False
    return Moves.among(np.array([2, 5, 6]), is_possible, PARENTS)


@pytest.mark.parametrize("spread", [1, 15])
@pytest.mark.parametrize("seed", range(3))
def test_a_move_is_as_probable_as_all_ways_that_take_it(seed, spread):
    rng = np.random.default_rng(seed)
    moves = some_moves(rng)
    scores, expected = rng.normal(0, spread, len(moves.node)), np.zeros(len(moves.node))
    for own in (moves.pattern == x for x in set(moves.pattern)):
        choices = [set(moves.new[own & (moves.node == n)]) or {-1} for n in range(len(NODES))]
        ways = np.array(list(product(*choices)))
        taken = own & (ways[:, moves.node] == moves.new) & (ways[:, moves.parent] == moves.old)
        weights = np.exp(taken @ scores)
        expected += weights @ taken / weights.sum()
    assert probabilities(moves, scores) == pytest.approx(expected)


def test_huge_odds_give_no_overflow():
    rng = np.random.default_rng(0)
    moves = some_moves(rng)
    shares = probabilities(moves, rng.normal(0, 1000, len(moves.node)))
    assert np.bincount(moves.pattern, shares * (moves.node == 1))[[2, 5, 6]] == pytest.approx(1)


def test_a_stage_counts_the_known_forms_at_and_below_it():
    rng, word = np.random.default_rng(0), Witness([("a", 0)], [("a",)])
    sets = [rng.choice(len(NODES), size, replace=False).tolist() for size in (1, 2, 3, 3, 5, 7)]
    own = Etymologies(NODES, [dict.fromkeys(x, word) for x in sets], Inventory({"a"}))
    below = [{NODES.numbers[x.name] for x in clade} for clade in NODES.clades]
    stages = zip(own.set_of, own.node, strict=True)
    assert own.known_below().tolist() == [len(below[node] & {*sets[n]}) for n, node in stages]


def test_a_node_sums_the_values_at_and_below_it():
    values = np.random.default_rng(0).integers(9, size=(2, len(NODES)))
    below = [[NODES.numbers[x.name] for x in clade] for clade in NODES.clades]
    assert NODES.sums_below(values, 1).T.tolist() == [values[:, x].sum(1).tolist() for x in below]
    assert NODES.stops.tolist() == [max(x) + 1 for x in below]
