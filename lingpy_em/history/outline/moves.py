"""The ways that each pattern may take down the tree, and how probable each is.

A *move* is a pattern's sound at the top of a branch, with its sound at the foot. The two may be the
same. At the root, a move is only a sound. A *place* is that of a sound among those that are tried
for its pattern.
"""

import math
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Doubles, Indices
from lingpy_em.numeric.kernel import kernel

#: The most sounds that are tried for a pattern.
MOST_TRIED = 7
#: In nats. No move is less likely than its branch's best by more, so no product becomes 0.
_WORST = 150.0


class Moves(NamedTuple):
    """They are in the order of the patterns, and then of the nodes."""

    pattern: Indices
    node: Indices
    #: The node above. At the root, it is the root.
    parent: Indices
    #: The places.
    old: Indices
    new: Indices

    @classmethod
    def among(cls, patterns: Indices, is_possible: np.ndarray, parents: Indices) -> "Moves":
        """:param is_possible: For these patterns, by node and place."""
        pairs = is_possible[:, parents, :, None] & is_possible[:, :, None, :]
        pairs[:, 0] &= np.eye(MOST_TRIED, dtype=bool)
        number, node, old, new = map(np.ascontiguousarray, np.nonzero(pairs))
        return cls(patterns[number], node, parents[node], old, new)


@kernel
def probabilities(moves: Moves, scores: Doubles) -> Doubles:
    """Give each move's share of its pattern's ways, by the sum-product rule (Felsenstein 1981).

    :param scores: A way's log odds are the sum of those of its moves.
    """
    shares, nodes, first = np.empty(len(scores)), moves.node.max() + 1, 0
    # By node and place: how well all below fits a sound there; and the same for the branch above.
    below, along = np.empty((nodes, MOST_TRIED)), np.empty((nodes, MOST_TRIED))
    while first < len(scores):
        stop = first
        while stop < len(scores) and moves.pattern[stop] == moves.pattern[first]:
            for k in range(MOST_TRIED):
                below[moves.node[stop], k], along[moves.node[stop], k] = 1.0, 0.0
            stop += 1
        end = stop
        while end > first:
            node, start, best, total = moves.node[end - 1], end, -np.inf, 0.0
            while start > first and moves.node[start - 1] == node:
                start -= 1
                best = max(best, scores[start])
            for row in range(start, end):
                weight = math.exp(max(scores[row] - best, -_WORST))
                shares[row] = weight * below[node, moves.new[row]] + 1e-200
                along[node, moves.old[row]] += shares[row]
            for k in range(MOST_TRIED if node else 0):
                below[moves.parent[start], k] *= along[node, k]
                total += below[moves.parent[start], k]
            for k in range(MOST_TRIED if node else 0):
                below[moves.parent[start], k] /= total
            end = start
        total = 0.0
        for k in range(MOST_TRIED):
            total += along[0, k]
        for row in range(first, stop):
            for k in range(MOST_TRIED):
                below[moves.node[row], k] = 0.0  # from here on, the probability of each sound
        for row in range(first, stop):
            node, old = moves.node[row], moves.old[row]
            shares[row] *= below[moves.parent[row], old] / along[node, old] if node else 1 / total
            below[node, moves.new[row]] += shares[row]
        first = stop
    return shares
