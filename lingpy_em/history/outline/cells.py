"""The patterns that the outline places, with their recorded cells and the sounds they may have."""

from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.ancestors import NONE, Opinion
from lingpy_em.history.change.etymologies import Etymologies
from lingpy_em.history.change.inventory import EDGE, NOTHING, Inventory, Words
from lingpy_em.history.outline.moves import MOST_TRIED
from lingpy_em.numeric.arrays import Doubles, Indices, ranges, starts_of

# These were chosen on simulated families and the tuning lists.
#: A set of one subgroup shows only that subgroup's sound. So the networks' opinion of a site, and
#: its environment, count by its `Etymologies.reach` to this power.
REACH = 2
#: In nats, what a word costs that must break a rule.
SLIP = 3.0
_FEWEST_SITES, _MOST_PATTERNS, _FEWEST_VOTES = 2, 1000, 0.3


class SlotPatterns(NamedTuple):
    #: For each slot, the number of its correspondence pattern, or NONE.
    pattern: Indices
    #: For each slot, how far it is a draft: from 0 if the linguist's forms decide it, to 1.
    drafted: Doubles


class StageCells(NamedTuple):
    """The slots of some stages, as far as they are in a pattern."""

    stage: Indices
    column: Indices
    slot: Indices
    pattern: Indices


class PatternCells:
    """The patterns are numbered from the largest."""

    def __init__(
        self, inventory: Inventory, etymologies: Etymologies, slots: SlotPatterns, opinion: Opinion
    ) -> None:
        pattern = slots.pattern
        self.inventory, self.etymologies, self.opinion = inventory, etymologies, opinion
        own, sizes = etymologies, np.bincount(pattern + 1)[1:]
        self.count = min(int((sizes >= _FEWEST_SITES).sum()), _MOST_PATTERNS)
        ranks = np.append(np.argsort(np.argsort(-sizes, kind="stable")), self.count)[pattern]
        #: For each slot.
        self.pattern = np.where(ranks < self.count, ranks, NONE)
        #: Those that are in a pattern, in the order of the patterns. They are the *sites*.
        self.slots = np.argsort(self.pattern, kind="stable")[(self.pattern == NONE).sum() :]
        patterns, weights = self.pattern[self.slots], own.reach()[self.slots] ** REACH
        #: For each slot in a pattern, its number among the sites.
        self.site = np.zeros(len(pattern), np.int64)
        self.site[self.slots] = np.arange(len(self.slots))
        self.sizes = np.bincount(patterns, minlength=self.count)
        #: For each site, its share in what is said of its pattern.
        self.shares = weights / np.bincount(patterns, weights)[patterns]
        #: For each pattern, how far it is a draft. All its sites are so alike.
        self.drafted = slots.drafted[self.slots[starts_of(self.sizes)[:-1]]]
        self.recorded = self.of_stages(np.flatnonzero(own.is_known & (own.node > 0)))
        #: For each recorded cell.
        self.sounds = own.states[self.recorded.stage, self.recorded.column]
        self.nodes = own.node[self.recorded.stage]
        #: For each recorded cell, one number for its pattern and its node.
        self.keys = self.recorded.pattern * len(own.nodes) + self.nodes
        #: By pattern and place. A sound may be NONE.
        self.tried = self._tried()

    def of_stages(self, stages: Indices) -> StageCells:
        own = self.etymologies
        starts = own.slot_starts[own.set_of[stages]]
        widths = own.slot_starts[own.set_of[stages] + 1] - starts
        slots = ranges(starts, widths)
        columns = slots - np.repeat(starts, widths)
        cells = np.repeat(stages, widths), columns, slots, self.pattern[slots]
        return StageCells(*(x[cells[-1] != NONE] for x in cells))

    def _tried(self) -> Words:
        """Give each pattern the sounds that its languages or the networks favour.

        Each language has nearly one vote, and the networks have two. The first is never a loss.
        """
        size, labels = len(self.inventory.sounds), self.opinion.labels[:, 0]
        votes, own = np.zeros((self.count, size)), 1 / (np.bincount(self.keys)[self.keys] + 1)
        np.add.at(votes, (self.recorded.pattern, self.sounds), own)
        slots = np.flatnonzero((self.pattern != NONE) & (labels != NONE) & (labels < size))
        np.add.at(votes, (self.pattern[slots], labels[slots]), 2 / self.sizes[self.pattern[slots]])
        votes[:, EDGE] = 0
        votes[np.arange(self.count), votes[:, 1:].argmax(1) + 1] += votes.max(1)
        order = np.argsort(-votes.round(6), 1, kind="stable")[:, :MOST_TRIED]
        is_favoured = np.take_along_axis(votes, order, 1) >= _FEWEST_VOTES
        return np.where(is_favoured, order, NONE).astype(np.int32)

    def mean(self, values: np.ndarray) -> Doubles:
        """Give each pattern's mean of some values, which have a row for each site."""
        return np.add.reduceat((values.T * self.shares).T, starts_of(self.sizes)[:-1])

    def by_node(self, values: np.ndarray) -> Doubles:
        """Sum a value of each recorded cell, by pattern and node."""
        size = self.count * len(self.etymologies.nodes)
        return np.bincount(self.keys, values, size).reshape(self.count, -1).astype(float)

    def misfits(self) -> Doubles:
        """Give by pattern, node and place what the node's own words have against that sound."""
        at_nodes = []
        for tried in (x[self.recorded.pattern] for x in self.tried.T):
            costs = self.inventory.costs[tried, self.sounds] + SLIP * (tried != self.sounds)
            at_nodes.append(self.by_node(np.minimum(costs, 2 * SLIP + 2)))
        misfits = np.where((self.tried == NONE)[:, None], np.inf, np.stack(at_nodes, 2))
        return misfits - misfits.min(2, keepdims=True)

    def root_costs(self) -> Doubles:
        """Give by site and place what the networks have against that sound at the root."""
        listed, costs = (x[self.slots] for x in self.opinion)
        wanted = self.tried[self.pattern[self.slots], :, None]
        other = np.where(wanted == NOTHING, costs[:, None, -1:], costs[:, None, -2:-1])
        is_listed = (listed[:, None] == wanted) & (wanted != NONE)
        return np.where(is_listed, costs[:, None, :-2], other).min(2)

    def regularity(self) -> Doubles:
        """Give the chance, for each pattern, that two words of one language have the same sound."""
        reflexes = self.keys * len(self.inventory.sounds) + self.sounds
        _, same, counts = np.unique(reflexes, False, True, True)
        agreeing, others = counts[same] - 1, np.bincount(self.keys)[self.keys] - 1
        weights = 1 / np.maximum(others, 1)
        pairs = np.bincount(self.recorded.pattern, others * weights)
        return np.bincount(self.recorded.pattern, agreeing * weights) / (pairs + 1)
