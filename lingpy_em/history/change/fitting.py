"""The history that explains the words with the fewest and most natural changes.

It is a cascade of rules on each branch, and a form at each stage. Its cost is the price of the rules,
the cost of the exceptions, and what the root's forms cost by the networks' opinion. It is fitted by
turns (compare Bouchard-Côté et al. 2013, Hruschka et al. 2015):

    inventory, cascade       sounds and words as numbers; deriving a word; the cost of exceptions
    etymologies              the stages of each set
    ancestors                the forms, given the rules
    learning, environments   the rules, given the forms
    order, notation          what the rules show, and their text
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.ancestors import NONE, TRIED, cheapest_forms
from lingpy_em.history.change.cascade import LONGEST, Rule, cascade_of, irregularities, rule_of
from lingpy_em.history.change.etymologies import NO_PARENT, Etymologies
from lingpy_em.history.change.inventory import EDGE, NOTHING, Inventory, Words
from lingpy_em.history.change.learning import BranchWords, Learner
from lingpy_em.history.clades import Clade
from lingpy_em.numeric.arrays import Doubles, Indices
from lingpy_em.support.workers import Workers

# These were chosen on simulated families and the tuning lists.
TURNS = 2
#: Before any rule is known, the share of a branch's sounds that are exceptions.
FIRST_SHARE = 0.1
#: That share is multiplied by the branch's length over the mean length, within these limits.
LENGTHS = 0.02, 2.0
#: Most exceptions of a deep branch are in vowels and endings, and must not hide its consonants' rules.
LEAST_RARITY = 2.5
#: In nats, what an exception costs on average.
USUAL_COST = 6.0
#: A sound is scarce at the root if it has less than this share of the sounds there.
SCARCE = 0.02
#: In nats, what a merger must save to be tried.
MERGER = 12.0
_BATCH = 64


class Opinion(NamedTuple):
    """What is thought of the root's label in each slot, before the tree is asked."""

    #: By slot and place. A label may be NONE.
    labels: Words
    #: In nats. The last two columns are for any other sound, and for none.
    costs: Doubles


class Descent:
    def __init__(
        self,
        inventory: Inventory,
        etymologies: Etymologies,
        stresses: Words,
        fixed: Mapping[int, Sequence[Rule]],
        workers: Workers,
    ) -> None:
        """
        :param stresses: For each slot, its sign of stress or 0.
        :param fixed: The linguist's rules, by their branches.
        """
        self.inventory, self.etymologies, self.nodes = inventory, etymologies, etymologies.nodes
        self.learner, self.fixed = Learner(inventory), fixed
        self._stresses, self._workers = stresses, workers.local().silent()
        self.words, self.states = etymologies.words.copy(), etymologies.states.copy()
        #: For each branch: its rules; the share of its sounds that are exceptions; and its words.
        self.rules: list[list[Rule]] = [[] for _ in range(len(self.nodes))]
        self.irregular = FIRST_SHARE * _relative_lengths(self.nodes.clades)
        self._expected = self.irregular.copy()
        self.evidence: dict[int, tuple[Indices, BranchWords]] = {}
        #: By slot and place: the labels that the root may have, and their costs.
        self.root_labels = np.full((len(stresses), TRIED), NONE, np.int32)
        self.root_costs = np.zeros(self.root_labels.shape)
        self._scarcity = np.zeros(0)

    def fit(self, opinion: Opinion) -> None:
        self.choose_forms(opinion, by_columns=True)
        self.rules = [list(self.fixed.get(n, ())) for n in range(len(self.nodes))]
        if self.etymologies.is_known.all():
            return
        if self.fixed:
            self.choose_forms(opinion)
        for turn in range(TURNS):
            self._learn_rules(is_last=False)
            self._scarcity = self._scarcity_at_root()
            mergers = self.choose_forms(opinion)
            if turn + 1 < TURNS and self._try_mergers(mergers):
                self.choose_forms(opinion)

    def settle(self, root: Words) -> None:
        """Make the other forms and the rules fit these labels of the root's slots."""
        if not self.etymologies.is_known.all():
            self.choose_forms(Opinion(root[:, None], np.tile([0, 1e4, 1e4], (len(root), 1))))
        self._learn_rules(is_last=True)

    def rarity(self, branch: int) -> float:
        """Give the nats that any exception costs on this branch."""
        return max(float(_rarity(self.irregular[branch])), LEAST_RARITY)

    def choose_forms(self, opinion: Opinion, by_columns: bool = False) -> Doubles:
        own, inventory, paths = self.etymologies, self.inventory, self.nodes.paths
        cascades = [cascade_of([x for n in path for x in self.rules[n]]) for path in paths]
        lengths = np.array(list(map(len, cascades)))
        starts, upper = np.cumsum(lengths) - lengths, own.node[own.parent]
        chains = starts[own.node, None] + np.stack([lengths[upper], lengths[own.node]], 1)
        irregular = np.array([self.irregular[path].sum() for path in paths])
        shares = np.where(own.parent == NO_PARENT, 1, irregular[own.node] - irregular[upper])
        spellings = inventory.words([[(x, 0) for x in label] for label in own.labels])
        scarcity = np.zeros(len(spellings))
        scarcity[: len(self._scarcity)] = self._scarcity
        arguments = (
            own.starts, own.slot_starts, own.parent, own.is_known, chains, _rarity(shares),
            self.words, self.states, spellings, self._stresses, *opinion, scarcity,
            cascade_of(cascades), inventory.kinds, inventory.is_in, inventory.costs, by_columns,
            self.root_labels, self.root_costs,
        )  # fmt: skip
        sets = np.unique(own.set_of[~own.is_known])
        batches = [sets[n : n + _BATCH] for n in range(0, len(sets), _BATCH)]
        mergers = self._workers.map(lambda x: cheapest_forms(x, *arguments), batches, "")
        return np.concatenate([np.zeros((0, 4)), *mergers])

    def _scarcity_at_root(self) -> Doubles:
        """A word of one branch should not get a sound that the root's other words lack."""
        own = self.etymologies
        counts = self.inventory.counts(self.words[(own.parent == NO_PARENT) & own.is_attested])
        uses = np.array([counts[sound] for sound in self.inventory.sounds])
        scarcity = np.log1p(SCARCE * uses.sum() / (uses + 0.3))
        scarcity[[NOTHING, EDGE]] = 0
        return scarcity

    def _try_mergers(self, rows: Doubles) -> bool:
        """Put first on their branches the unconditioned shifts that would save most."""
        own, size = self.etymologies, len(self.inventory.sounds)
        stage, old, new = rows[:, :3].T.astype(np.int64)
        is_used = own.is_attested[own.parent[stage]] & (old > EDGE) & (old < size) & (new < size)
        keys = (own.node[stage] * size + old) * (size + 1) + new + 1
        keys, inverse = np.unique(keys[is_used], return_inverse=True)
        gains = dict(zip(keys.tolist(), np.bincount(inverse, rows[is_used, 3]), strict=True))
        proposals = []
        for key, gain in gains.items():
            (branch, old), new = divmod(key // (size + 1), size), key % (size + 1) - 1
            if new > EDGE:
                gain += gains.get(key - new - 1, 0) - self.inventory.costs[old, new] - MERGER
                proposals += [(-round(gain, 3), branch, old, new)] * bool(gain > 0)
        taken = defaultdict(set)
        for _, branch, old, new in sorted(proposals):
            parent = self.nodes.parents[branch]
            if {old, new}.isdisjoint(taken[branch] | taken[parent]):
                taken[branch] |= {old, new}
                taken[parent] |= {old, new}
                shift = np.zeros((1, 2 * LONGEST), np.int32)
                shift[0, ::LONGEST] = old, new
                self.rules[branch] = [rule_of(shift), *self.rules[branch]]
        return bool(taken)

    def _learn_rules(self, is_last: bool) -> None:
        """Work from the root down, since a word comes to a branch as the rules above have left it."""
        own, paths = self.etymologies, self.nodes.paths
        arriving = self.words[own.parent]

        def learn(branch: int) -> None:
            stages = own.passing[branch]
            words, targets = arriving[stages], self.words[stages]
            is_sure = own.node[stages] == branch
            # A word that the list has under several concepts shows its sounds once.
            once = _distinct(words, targets, is_sure)
            evidence = BranchWords(words[once], targets[once], is_sure[once], self.rarity(branch))
            self.rules[branch] = self.learner.learn(evidence, self.fixed.get(branch, ()), is_last)
            self.evidence[branch] = stages[once], evidence
            arriving[stages] = self.learner.derived(words, self.rules[branch])
            sure = stages[is_sure]
            costs = irregularities(arriving[sure], self.words[sure], self.inventory.costs, 2.5)
            exceptions = costs.sum() / USUAL_COST + 20 * self._expected[branch]
            self.irregular[branch] = exceptions / (self.words[sure, 0].sum() + 20)

        by_depth = sorted(range(1, len(paths)), key=lambda n: len(paths[n]))
        for _, branches in groupby(by_depth, lambda n: len(paths[n])):
            list(self._workers.map(learn, list(branches), ""))


def _relative_lengths(clades: Sequence[Clade]) -> Doubles:
    """A branch on which few words were replaced is short, so that its sounds change little too."""
    lengths = np.array([clade.length or 0.0 for clade in clades])
    if not lengths[1:].any():
        return np.ones(len(clades))
    return np.clip(lengths / lengths[1:].mean(), *LENGTHS)


def _rarity(shares: np.ndarray) -> Doubles:
    return -np.log(np.clip(shares, 0.002, 0.4)).round(2)


def _distinct(words: Words, targets: Words, is_sure: np.ndarray) -> Indices:
    places = np.arange(words.shape[1])
    rows = np.hstack([*(x * (places <= x[:, :1]) for x in (words, targets)), is_sure[:, None]])
    keys = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    return np.sort(np.unique(keys, return_index=True)[1])
