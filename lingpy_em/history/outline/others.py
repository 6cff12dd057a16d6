"""What the other patterns say of a move, once each has a probable way down the tree.

These are the rules of the comparative method. A change is regular, so it takes all patterns with
its sound. Two patterns that have one sound may part only if their environments differ, so a merger
is not undone. Sisters often drift the same way (Sapir 1921), and seldom back.
"""

from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.inventory import NOTHING, Words
from lingpy_em.history.change.series import numbered_series
from lingpy_em.history.outline.evidence import MoveEvidence
from lingpy_em.history.outline.moves import Moves
from lingpy_em.history.outline.splits import PatternSplits
from lingpy_em.history.reconstruction.choices import Inputs
from lingpy_em.numeric.arrays import Floats, Indices, starts_of
from lingpy_em.numeric.kernel import kernel

#: A less probable move is no rival of another pattern's.
_RIVAL = 0.05


class _Rivals(NamedTuple):
    """The probable moves of all patterns, in the order of a number for a node and a sound."""

    starts: Indices
    pattern: Indices
    outcome: Words
    weight: Floats


class OtherPatterns:
    def __init__(self, evidence: MoveEvidence, shares: Floats) -> None:
        """:param shares: By pattern, node and two places, the probability of that move."""
        self._evidence, self._shares = evidence, shares
        # By pattern, node and place: the probability of that sound above the branch, and below.
        self._sources, self._outcomes = shares.sum(3), shares.sum(2)
        tried, nodes, parents = evidence.cells.tried, evidence.nodes, evidence.parents
        size = len(evidence.cells.inventory.sounds)
        pattern, node, old, new = map(np.ascontiguousarray, np.nonzero(shares > 1e-4))
        own, passing = shares[pattern, node, old, new], evidence.passing[pattern, node]
        source, outcome = tried[pattern, old], tried[pattern, new]
        shift, words = evidence.shifts[pattern, old, new], own * passing

        def on_branches(keys: np.ndarray, count: int) -> Floats:
            sums = np.bincount(node * count + keys, words, len(nodes) * count)
            return sums.reshape(-1, count).astype(np.float32)

        def rivals(sounds: Words, weights: Floats) -> _Rivals:
            rows = np.flatnonzero(own > _RIVAL)
            keys = node[rows] * size + sounds[rows]
            starts = starts_of(np.bincount(keys, minlength=len(nodes) * size))
            rows = rows[np.argsort(keys, kind="stable")]
            return _Rivals(starts, pattern[rows], outcome[rows], weights[rows])

        # The words on each branch: by shift, by source, by outcome, and by series. 0 is no series.
        self._words = on_branches(shift, len(evidence.source))
        self._from, self._to = on_branches(source, size), on_branches(outcome, size)
        self._series = 1 + numbered_series(
            evidence.cells.inventory, evidence.source, evidence.outcome
        )
        self._in_series = on_branches(self._series[shift], self._series.max() + 1)
        self._in_series[:, 0] = 0
        # By branch and shift: whether it is a change there; and how often below, above and beside.
        self._changes = _shown(self._words) * (evidence.source != evidence.outcome)
        self._below = np.maximum(nodes.sums_below(self._changes) - self._changes, 0)
        self._above, self._in_daughters = np.zeros((2, *self._changes.shape), np.float32)
        for n, parent in enumerate(parents[1:], 1):
            self._above[n] = self._above[parent] + self._changes[parent]
            self._in_daughters[parent] += self._changes[n]
        # By pattern and two places: its own changes, and those branches that only it gives one.
        self._own_changes, self._only_own = shares.sum(1), np.zeros(evidence.shifts.shape)
        alone = _shown(self._words[node, shift]) - _shown(self._words[node, shift] - words)
        np.add.at(self._only_own, (pattern, old, new), alone)
        # By pattern and node: whether it is lost there, and whether it becomes another sound.
        self._lost, self._shifted = np.zeros((2, len(tried) + 1, len(nodes)))
        np.add.at(self._lost, (pattern, node), own * (old != new) * (outcome == NOTHING))
        np.add.at(self._shifted, (pattern, node), own * (old != new) * (outcome != NOTHING))
        self._leaving = rivals(source, (own * np.minimum(passing, 2) / 2).astype(np.float32))
        self._arriving = rivals(outcome, own)

    def inputs(self, moves: Moves) -> Inputs:
        return self._on_branch(moves) | self._elsewhere(moves) | self._contrasts(moves)

    def _same(self, moves: Moves) -> np.ndarray:
        """Count the words of other patterns that make each move."""
        evidence, (pattern, node, _, old, new) = self._evidence, moves
        own = self._shares[pattern, node, old, new] * evidence.passing[pattern, node]
        return np.maximum(self._words[node, evidence.shifts[pattern, old, new]] - own, 0)

    def _on_branch(self, moves: Moves) -> Inputs:
        evidence, (pattern, node, _, old, new) = self._evidence, moves
        source, outcome = evidence.cells.tried[pattern, old], evidence.cells.tried[pattern, new]
        shift, passing = evidence.shifts[pattern, old, new], evidence.passing[pattern, node]
        same, staying = self._same(moves), self._same(moves._replace(new=old))
        of_source = self._from[node, source] - passing * self._sources[pattern, node, old]
        words = {
            "same": same,
            "staying": staying,
            "otherwise": of_source - staying - same * (old != new),
            "merging": self._to[node, outcome]
            - passing * self._outcomes[pattern, node, new]
            - same,
            "having": self._from[node, outcome] - passing * self._sources[pattern, node, new],
            "series": self._in_series[node, self._series[shift]] - self._words[node, shift],
        }
        partner = evidence.adjacency.partners[pattern]  # the last row is for NONE
        return {name: np.log1p(np.maximum(x, 0)) for name, x in words.items()} | {
            "earlier": self._shares[pattern, node, old, new],
            "old_at_root": self._outcomes[pattern, 0, old],
            "new_at_root": self._outcomes[pattern, 0, new],
            "partner_lost": self._lost[partner, node],
            "partner_shifted": self._shifted[partner, node],
        }

    def _elsewhere(self, moves: Moves) -> Inputs:
        """Count the branches that have the same change, or its reverse."""
        evidence, (pattern, node, parent, old, new) = self._evidence, moves
        shift, back = evidence.shifts[pattern, old, new], evidence.shifts[pattern, new, old]
        here, repeats, rates = self._changes[node, shift], self._below[0], self._changes.sum(1)
        of_others = repeats[shift] - self._only_own[pattern, old, new]
        own = self._own_changes[pattern, old, new] - self._shares[pattern, node, old, new]
        branches = {
            "parallels": of_others - _shown(self._same(moves)),
            "own_parallels": own * (old != new),
            "reversals": repeats[back] - self._only_own[pattern, new, old],
            "own_reversals": self._own_changes[pattern, new, old] * (old != new),
            "same_above": self._above[node, shift],
            "same_below": self._below[node, shift],
            "same_beside": self._in_daughters[parent, shift] - here,
            "back_above": self._above[node, back],
            "back_below": self._below[node, back],
            "back_here": self._changes[node, back],
            "rate": rates[node] - here,
            "rate_in_family": np.full(len(node), rates[1:].mean()),
            "drift": np.full(len(node), np.maximum(repeats - 1, 0).sum() / (repeats.sum() + 1)),
        }
        return {name: np.log1p(np.maximum(x, 0)) for name, x in branches.items()}

    def _contrasts(self, moves: Moves) -> Inputs:
        """Weigh the splits that a move needs: on its branch, and then further down."""
        evidence, inputs = self._evidence, Inputs()
        source, outcome = (evidence.cells.tried[moves.pattern, x] for x in (moves.old, moves.new))
        for name, sounds, rivals, stops in (
            ("parting", source, self._leaving, moves.node),
            ("sharing", outcome, self._arriving, evidence.nodes.stops[moves.node]),
        ):
            keys = moves.node * len(evidence.cells.inventory.sounds) + sounds
            weights = _weigh_splits(moves, outcome, keys, stops, rivals, evidence.splits)
            names = (f"{name}_{x}" for x in ("with_larger", "with_smaller", "explained"))
            inputs |= zip(names, weights * (sounds != NOTHING), strict=True)
        return inputs


def _shown(words: np.ndarray) -> np.ndarray:
    """Give the chance that a branch has a change, from the words that show it."""
    return words * words / (words * words + 4)


@kernel
def _weigh_splits(
    moves: Moves,
    outcome: Words,
    keys: Indices,
    stops: Indices,
    rivals: _Rivals,
    splits: PatternSplits,
) -> Floats:
    """Give in three rows the most that speaks against a split from a larger pattern, the same for
    a smaller one, and the most that speaks for any.

    A rival parts from a move by another outcome, or by another reflex at a lower node. Those nodes
    end before the move's stop.
    """
    weights, usual = np.zeros((3, len(keys)), np.float32), splits.usual
    for row in range(len(keys)):
        p = moves.pattern[row]
        for k in range(rivals.starts[keys[row]], rivals.starts[keys[row] + 1]):
            q, size = rivals.pattern[k], int(rivals.pattern[k] > p)
            against = max(weights[size, row], rivals.weight[k] * splits.against[p, q])
            in_favour = max(weights[2, row], rivals.weight[k] * splits.in_favour[p, q])
            if against > weights[size, row] or in_favour > weights[2, row]:
                parts, node = rivals.outcome[k] != outcome[row], moves.node[row] + 1
                while node < stops[row] and not parts:
                    parts, node = NONE != usual[p, node] != usual[q, node] != NONE, node + 1
                if parts:
                    weights[size, row], weights[2, row] = against, in_favour
    return weights
