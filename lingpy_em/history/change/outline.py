"""The first outline of a history: the sound of each correspondence pattern at each node.

One word at a time cannot leave a bad start, since each would have to pay alone for a new rule. So
whole patterns are placed first, by the rules of the comparative method. A change is paid for once
on its branch, by the first pattern that needs it. Two patterns that have one sound may part only if
their environments differ, so a merger is not undone. `placement.py` searches with these costs.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from lingpy_em.align.patterns import commonest
from lingpy_em.history.change.adjacency import Adjacency
from lingpy_em.history.change.ancestors import NONE, Opinion
from lingpy_em.history.change.cascade import (
    CONDITIONS,
    OUTCOME,
    SOURCE,
    Rule,
    cascade_of,
)
from lingpy_em.history.change.environments import within
from lingpy_em.history.change.etymologies import Etymologies
from lingpy_em.history.change.inventory import EDGE, NOTHING, Inventory, Words
from lingpy_em.history.change.learning import RULE, STRICT
from lingpy_em.history.change.placement import MOST_OPINION, OPINION, SLIP, Costs, placed
from lingpy_em.history.change.series import numbered_series
from lingpy_em.history.change.splits import PatternSites, costs_of_splits
from lingpy_em.numeric.arrays import Doubles, Indices, ranges, starts_of

# These were chosen on simulated families and the tuning lists.
#: A split costs less where a pattern has exceptions, by its regularity to this power.
TRUST = 3.0
#: Two patterns contrast if it would cost more than this for them to part.
APART = 20.0
#: A site's environment counts by the number of its languages to this power.
FULLNESS = 3
#: A set of one subgroup shows only that subgroup's sound. So the networks' opinion of a site, and
#: its environment, count by its `Etymologies.reach` to this power.
REACH = 2
#: What a sound gains in each word if the outline has taken it against the networks.
OVERRULING = 9.0
#: Added for a stop that is voiced at the edge of a word. That mostly takes voiced neighbours.
VOICING = 5.0
#: The sites that a pattern needs; and the sounds that are tried for it.
FEWEST_SITES, _TRIED = 3, 7
_MOST_PATTERNS, _FEWEST_VOTES = 1000, 0.3


class Outline:
    def __init__(self, inventory: Inventory, etymologies: Etymologies, pattern: Indices) -> None:
        """:param pattern: For each slot, the number of its pattern, or NONE."""
        self._inventory, self._etymologies = inventory, etymologies
        sizes = np.bincount(pattern + 1)[1:]
        self._count = min(int((sizes >= FEWEST_SITES).sum()), _MOST_PATTERNS)
        ranks = np.append(np.argsort(np.argsort(-sizes, kind="stable")), self._count)[pattern]
        self._pattern = np.where(ranks < self._count, ranks, NONE)
        #: Those that are in a pattern, in the order of the patterns.
        self._slots = np.argsort(self._pattern, kind="stable")[(self._pattern == NONE).sum() :]
        patterns, weights = self._pattern[self._slots], etymologies.reach()[self._slots] ** REACH
        self._sizes = np.bincount(patterns, minlength=self._count)
        #: For each of those slots, its share in what is said of its pattern.
        self._shares = weights / np.bincount(patterns, weights)[patterns]

    def _cells(self, stages: Indices) -> tuple[Indices, Indices, Indices]:
        """List each slot of these stages that is in a pattern: its stage, column and pattern."""
        starts = self._etymologies.slot_starts[self._etymologies.set_of[stages]]
        widths = self._etymologies.slot_starts[self._etymologies.set_of[stages] + 1] - starts
        slots = ranges(starts, widths)
        kept = self._pattern[slots] != NONE
        columns = slots - np.repeat(starts, widths)
        return np.repeat(stages, widths)[kept], columns[kept], self._pattern[slots[kept]]

    def draw(
        self,
        states: Words,
        opinion: Opinion,
        seen: Words,
        rarities: Doubles,
        fixed: Mapping[int, Sequence[Rule]],
    ) -> Opinion:
        """Give each stage that is not known the sounds of its patterns, in `states`.

        Return the opinion without what it has against these as a whole, which has been weighed.

        :param seen: For each slot, what stands around it at the root.
        :param rarities: For each branch, what any exception costs.
        :param fixed: The linguist's rules, by their branches. A pattern that can use one does
            so, whatever the networks think.
        """
        own, inventory, count = self._etymologies, self._inventory, self._count
        if not count:
            return opinion
        recorded = self._cells(np.flatnonzero(own.is_known & (own.node > 0)))
        stages, columns, patterns = recorded
        sounds, nodes = states[stages, columns], own.node[stages]
        tried = self._tried(patterns, sounds, nodes, opinion)
        at_nodes = np.zeros((count, len(own.nodes), _TRIED))
        # So many sites of equal weight would say as much.
        voices = 1 / np.bincount(self._pattern[self._slots], self._shares**2)
        for k, labels in enumerate(tried.T):
            costs = inventory.costs[labels[patterns], sounds] + SLIP * (labels[patterns] != sounds)
            np.add.at(at_nodes[:, :, k], (patterns, nodes), np.minimum(costs, 2 * SLIP + 2))
            at_nodes[:, 0, k] = self._against(labels, opinion) * voices**OPINION
        at_nodes[np.broadcast_to((tried == NONE)[:, None], at_nodes.shape)] = np.inf
        adjacency = Adjacency(own, inventory, self._pattern, recorded)
        is_draft = not own.is_known[own.starts[:-1]].any()
        _doubt_fusions(at_nodes[:, 0], tried, adjacency, is_draft)
        passing = np.array([np.bincount(self._cells(x)[2], minlength=count) for x in own.passing])
        trust = self._regularity(patterns, sounds, nodes) ** TRUST
        sites = self._sites(stages, columns, sounds)
        splits = costs_of_splits(inventory, sites, seen[self._slots], tried, trust)
        prices = RULE + rarities - np.median(rarities)
        free, shifts = self._free_shifts(fixed, seen), self._shifts(tried, seen)
        of_branches = passing.T.copy(), np.array(own.nodes.parents), prices, rarities, free
        of_patterns = tried, at_nodes, shifts, numbered_series(inventory, tried), splits
        partners, breakings = adjacency.partners, adjacency.breakings()
        chosen = placed(Costs(*of_patterns, partners, breakings, *of_branches))
        stages, columns, patterns = self._cells(np.flatnonzero(~own.is_known))
        states[stages, columns] = chosen[patterns, own.node[stages]]
        roots = chosen[:, 0]
        is_rival = (tried[:, :, None] == roots).any(1) & (roots[:, None] != roots)
        contrasts = (is_rival & (splits > APART)).any(1)
        overruled = self._overruled(opinion, roots, contrasts, trust)
        if not is_draft:
            # The networks have then learnt from the linguist's forms, and yield only to their laws.
            overruled.labels[~np.isin(self._pattern, free[:, 3]), -1] = NONE
        return overruled

    def _free_shifts(self, fixed: Mapping[int, Sequence[Rule]], seen: Words) -> Indices:
        """List each shift of one sound for each pattern that is mostly in its environment.

        A row has the branch, the source, the outcome and the pattern.
        """
        rows, patterns = [], self._pattern[self._slots]
        for branch, rules in fixed.items():
            for row in cascade_of(rules):
                if not (row[SOURCE + 1] or row[OUTCOME + 1]):
                    holding = within(seen[self._slots], row[CONDITIONS:], self._inventory.is_in)
                    fitting = np.flatnonzero(
                        np.bincount(patterns, holding) > STRICT.regularity * self._sizes
                    )
                    rows += [(branch, row[SOURCE], row[OUTCOME], x) for x in fitting]
        return np.array(rows, np.int64).reshape(-1, 4)

    def _regularity(self, patterns: Indices, sounds: Words, nodes: Indices) -> Doubles:
        """Give the chance, for each pattern, that two words of one language have the same sound."""
        keys = patterns * len(self._etymologies.nodes) + nodes
        _, same, counts = np.unique(keys * len(self._inventory.sounds) + sounds, False, True, True)
        agreeing, others = counts[same] - 1, np.bincount(keys)[keys] - 1
        weights = 1 / np.maximum(others, 1)
        pairs = np.bincount(patterns, others * weights)
        return np.bincount(patterns, agreeing * weights) / (pairs + 1)

    def _tried(self, patterns: Indices, sounds: Words, nodes: Indices, opinion: Opinion) -> Words:
        """Give each pattern the sounds that its languages or the networks favour.

        Each language has nearly one vote, and the networks have two. The first is never a loss.
        """
        size, labels = len(self._inventory.sounds), opinion.labels[:, 0]
        keys, votes = patterns * len(self._etymologies.nodes) + nodes, np.zeros((self._count, size))
        np.add.at(votes, (patterns, sounds), 1 / (np.bincount(keys)[keys] + 1))
        slots = np.flatnonzero((self._pattern != NONE) & (labels != NONE) & (labels < size))
        own = self._pattern[slots]
        np.add.at(votes, (own, labels[slots]), 2 / self._sizes[own])
        votes[:, EDGE] = 0
        votes[np.arange(self._count), votes[:, 1:].argmax(1) + 1] += votes.max(1)
        order = np.argsort(-votes.round(6), 1, kind="stable")[:, :_TRIED]
        is_favoured = np.take_along_axis(votes, order, 1) >= _FEWEST_VOTES
        return np.where(is_favoured, order, NONE).astype(np.int32)

    def _costs(self, labels: Words, opinion: Opinion) -> Doubles:
        """Give what its pattern's label costs at the root, for each slot that is in a pattern."""
        listed, costs = (x[self._slots] for x in opinion)
        wanted = labels[self._pattern[self._slots], None]
        other = np.where(wanted == NOTHING, costs[:, -1:], costs[:, -2:-1])
        return np.where(listed == wanted, costs[:, :-2], other).min(1)

    def _against(self, labels: Words, opinion: Opinion) -> Doubles:
        """Give what each pattern's label costs more than the networks' best, in the mean."""
        surplus = self._costs(labels, opinion) - opinion.costs[self._slots].min(1)
        weighted = self._shares * np.minimum(surplus, MOST_OPINION)
        return np.bincount(self._pattern[self._slots], weighted).astype(float)

    def _overruled(
        self, opinion: Opinion, roots: Words, contrasts: np.ndarray, trust: Doubles
    ) -> Opinion:
        """Each pattern's label is added last, so that its new cost replaces any earlier one.

        :param contrasts: For each pattern, whether another has one of its sounds in the same
            environments, so that the two must stay apart.
        """
        labels, costs = np.full(len(opinion.labels), NONE, np.int32), np.zeros(len(opinion.labels))
        patterns = self._pattern[self._slots]
        labels[self._slots] = roots[patterns]
        against, own = self._against(roots, opinion)[patterns], self._costs(roots, opinion)
        # Which sound a pattern has is settled. Whether one word has any may still be in doubt.
        listed = opinion.labels[self._slots] > NOTHING
        best = np.where(listed, opinion.costs[self._slots, :-2], np.inf).min(1)
        is_overruled = ((against > 1) | contrasts[patterns]) & (roots[patterns] != NOTHING)
        is_overruled &= listed[:, 0] & (own < 2 * MOST_OPINION)
        costs[self._slots] = np.minimum(
            own - against, np.where(is_overruled, best - OVERRULING * trust[patterns], np.inf)
        )
        return Opinion(
            np.column_stack([opinion.labels, labels]), np.insert(opinion.costs, -2, costs, 1)
        )

    def _shifts(self, tried: Words, seen: Words) -> Doubles:
        """Give the cost of each shift among a pattern's sounds, in view of where it stands."""
        inventory, patterns = self._inventory, self._pattern[self._slots]
        at_edge = np.bincount(patterns, (seen[self._slots, :2] == EDGE).any(1)) / self._sizes
        voiced, voiceless = (
            inventory.is_in[tried, inventory.classes[x]] for x in ("[voiced stop]", "[voiceless]")
        )
        is_voicing = voiceless[:, :, None] & voiced[:, None, :]
        costs = inventory.costs[tried[:, :, None], tried[:, None, :]]
        return costs + VOICING * at_edge[:, None, None] * is_voicing

    def _sites(self, stages: Indices, columns: Indices, sounds: Words) -> PatternSites:
        """The arguments are for each recorded cell."""
        own = self._etymologies
        slots, nodes = own.slot_starts[own.set_of[stages]] + columns, own.node[stages]
        places = self._pattern[slots] * len(own.nodes) + nodes
        # It takes 0 for a loss and gives -1 for no sound, as the history does.
        sizes = len(self._inventory.sounds), self._count * len(own.nodes)
        usual, _ = commonest(places, sounds.astype(np.int64), np.ones_like(places), *sizes)
        is_usual, site = usual[places] == sounds, np.zeros(len(self._pattern), np.int64)
        site[self._slots] = np.arange(len(self._slots))
        sites, nodes = site[slots[is_usual]], nodes[is_usual]
        languages = np.bincount(site[slots], minlength=len(self._slots)).astype(float)
        return PatternSites(
            starts_of(self._sizes),
            starts_of(np.bincount(sites, minlength=len(self._slots))),
            nodes[np.argsort(sites, kind="stable")],
            usual.reshape(self._count, -1),
            languages**FULLNESS * self._shares,
        )


def _doubt_fusions(at_root: Doubles, tried: Words, adjacency: Adjacency, is_draft: bool) -> None:
    """The networks judge one site at a time, so they may think that the ʃ of sk > ʃ is old.

    A draft may also take that k for an ending of the other languages. So neither the fused sound
    nor the loss of its partner may cost less at the root than the pattern's best other sound.
    """
    is_fused, is_loss = adjacency.fused(tried), tried == NOTHING
    is_partner = np.isin(np.arange(len(tried)), adjacency.partners[is_fused.any(1)])
    for is_doubted in is_fused, is_loss & is_partner[:, None] & is_draft:
        least = np.where(is_doubted | is_loss, np.inf, at_root).min(1, keepdims=True)
        np.maximum(at_root, least, out=at_root, where=is_doubted & np.isfinite(least))
