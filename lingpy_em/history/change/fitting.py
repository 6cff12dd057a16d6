"""The history that explains the words with the fewest and most natural changes.

It is a cascade of rules on each branch, and a form at each stage. Its cost is the price of the
rules, the cost of the exceptions, and what the root's forms cost by the networks' opinion. It is
fitted by turns (compare Bouchard-Côté et al. 2013, Hruschka et al. 2015):

    inventory, cascade       sounds and words as numbers; deriving a word; the cost of exceptions
    etymologies              the stages of each set
    ../outline               the first forms, from whole patterns
    ancestors                the forms, given the rules
    search                   the rules, given the forms; with `learning` and `gains`
    environments             the best conditions for a rule; with `conditioning`
    raising                  a shift of all daughters goes above them
    series                   which shifts are one change
    steps, order             what the rules do to each word, and which order that proves
    notation, parsing        the text of a rule
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import groupby

import numpy as np

from lingpy_em.history.change.ancestors import (
    NEVER,
    NONE,
    TRIED,
    Opinion,
    cheapest_forms,
    spell_stages,
)
from lingpy_em.history.change.cascade import (
    OUTCOME,
    SOURCE,
    Rule,
    cascade_of,
    irregularities,
    is_among,
    surroundings,
)
from lingpy_em.history.change.etymologies import NO_PARENT, Etymologies
from lingpy_em.history.change.inventory import EDGE, NOTHING, VOWEL, Inventory, Words
from lingpy_em.history.change.learning import LENIENT, SETTLED, BranchWords, RuleLearner
from lingpy_em.history.change.raising import raise_shared
from lingpy_em.history.change.search import Search
from lingpy_em.history.clades import Clade
from lingpy_em.history.outline.cells import PatternCells, SlotPatterns
from lingpy_em.history.outline.drawing import Outline
from lingpy_em.history.outline.evidence import MoveEvidence
from lingpy_em.numeric.arrays import Doubles, Indices, starts_of
from lingpy_em.support.workers import Workers

# These were chosen on simulated families and the tuning lists.
#: Before any rule is known, the share of a branch's sounds that are exceptions.
FIRST_SHARE = 0.1
#: That share is multiplied by the branch's length over the mean length, within these limits.
LENGTHS = 0.02, 2.0
#: In nats. A deep branch has many exceptions in vowels and endings, which must not hide its rules.
LEAST_RARITY = 2.5
#: In nats, what an exception costs on average.
USUAL_COST = 6.0
#: A sound is scarce at the root if it has less than this share of the sounds there.
SCARCE = 0.02
#: A word that is not known at a branch's end counts only if this share of the languages there have
#: it. A word of fewer may be a later loan, which would hide the branch's changes. That is not
#: so if the linguist has reconstructed it.
WIDESPREAD = 0.5
#: `FIRST_SHARE` counts as much as so many sounds.
_PRIOR_SOUNDS = 20
_BATCH = 64


class _Turn(Enum):
    """The times at which the rules are learnt."""

    #: From the forms of the outline.
    FIRST = auto()
    #: A word that is known at the root comes by the rules alone. Then a change that is irregular at
    #: one of our inner forms may be found as a rule further down.
    SECOND = auto()
    #: The forms are settled, and the rules are revised.
    LAST = auto()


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
        self.learner, self.fixed = RuleLearner(inventory), fixed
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

    def outline(self, opinion: Opinion, patterns: SlotPatterns) -> Outline | None:
        """Choose the first forms, and begin the outline if there is any pattern."""
        self.choose_forms(opinion, by_columns=True)
        cells = PatternCells(self.inventory, self.etymologies, patterns, opinion)
        if not cells.count:
            return None
        evidence = MoveEvidence(cells, self.surroundings(), _rarity(self.irregular))
        return Outline(evidence, self.fixed)

    def fit(self, opinion: Opinion, patterns: SlotPatterns) -> None:
        if self.etymologies.is_known.all():
            return
        if outline := self.outline(opinion, patterns):
            opinion = outline.draw(self.states, self._workers)
            self._spell_stages()
        for turn in _Turn.FIRST, _Turn.SECOND:
            self._learn_rules(turn)
            self._raise_shared_shifts()
            self._scarcity = self._scarcity_at_root()
            self.choose_forms(opinion)

    def _spellings(self) -> Words:
        return self.inventory.words([[(x, 0) for x in label] for label in self.etymologies.labels])

    def surroundings(self) -> Words:
        """Give what stands around each slot in its set's word at the root."""
        own = self.etymologies
        widths = np.diff(own.slot_starts)
        roots, firsts = (np.repeat(x[:-1], widths) for x in (own.starts, own.slot_starts))
        lengths = self._spellings()[self.states[roots, np.arange(len(roots)) - firsts], 0]
        before = starts_of(lengths)
        starts = np.minimum(1 + before[:-1] - before[firsts], self.words[roots, 0] + 1)
        stops = np.minimum(starts + lengths, self.words[roots, 0] + 1)
        return surroundings(self.words[roots], starts, stops, self.inventory.kinds)

    def settle(self, root: Words) -> None:
        """Make the other forms and the rules fit these labels of the root's slots."""
        if not self.etymologies.is_known.all():
            self.choose_forms(Opinion(root[:, None], np.tile([0, NEVER, NEVER], (len(root), 1))))
        self._learn_rules(_Turn.LAST)

    def rarity(self, branch: int) -> float:
        """Give the nats that any exception costs on this branch."""
        return max(float(_rarity(self.irregular[branch])), LEAST_RARITY)

    def choose_forms(self, opinion: Opinion, by_columns: bool = False) -> None:
        """Revise the forms that are not known. `cheapest_forms` describes the option."""
        own, inventory, paths = self.etymologies, self.inventory, self.nodes.paths
        relied_on = list(map(self._relied_on, range(len(paths))))
        cascades = [cascade_of([x for n in path for x in relied_on[n]]) for path in paths]
        lengths = np.array(list(map(len, cascades)))
        starts, upper = np.cumsum(lengths) - lengths, own.node[own.parent]
        chains = starts[own.node, None] + np.stack([lengths[upper], lengths[own.node]], 1)
        irregular = np.array([self.irregular[path].sum() for path in paths])
        # No word could show an exception above the oldest node that has its set. A root has no
        # branch, so its share is never read.
        shares = (irregular[own.node] - irregular[upper]) * own.is_attested[own.parent]
        spellings = self._spellings()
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
        list(self._workers.map(lambda x: cheapest_forms(x, *arguments), batches, ""))
        self._spell_stages()

    def _spell_stages(self) -> None:
        own, labels = self.etymologies, (self._spellings(), self._stresses, self.inventory.kinds)
        spell_stages(own.set_of, own.slot_starts, own.is_known, self.states, *labels, self.words)

    def _raise_shared_shifts(self) -> None:
        """Work from the tips up, so that a shift can rise by several nodes."""
        for node in range(len(self.nodes) - 1, 0, -1):
            daughters = self.nodes.children[node]
            if len(daughters) > 1 and self.fixed.keys().isdisjoint(daughters):
                words = {n: self.evidence[n][1] for n in daughters}
                stages, above = self.evidence[node]
                known = above.only(above.is_sure & self.etymologies.is_known[stages])
                raise_shared(self.learner, self.rules, node, known, words)

    def _relied_on(self, branch: int) -> list[Rule]:
        """A rule that inserts a vowel would let any form above it drop that vowel for nothing."""
        fixed, kinds = self.fixed.get(branch, ()), self.inventory.kinds
        return [
            rule
            for rule in self.rules[branch]
            if rule[0, SOURCE] or kinds[rule[0, OUTCOME]] != VOWEL or is_among(rule, fixed)
        ]

    def _scarcity_at_root(self) -> Doubles:
        """A word of one branch should not get a sound that the root's other words lack."""
        own = self.etymologies
        counts = self.inventory.counts(self.words[(own.parent == NO_PARENT) & own.is_attested])
        uses = np.array([counts[sound] for sound in self.inventory.sounds])
        scarcity = np.log1p(SCARCE * uses.sum() / (uses + 0.3))
        scarcity[[NOTHING, EDGE]] = 0
        return scarcity

    def _learn_rules(self, turn: _Turn) -> None:
        """Work from the root down, so that a word comes to a branch as those above have left it."""
        own, paths = self.etymologies, self.nodes.paths
        arriving, is_given = self.words[own.parent], own.is_known[own.starts[own.set_of]]
        having = own.known_below()
        lenient = RuleLearner(self.inventory, LENIENT)
        strict = RuleLearner(self.inventory, SETTLED) if turn is _Turn.LAST else self.learner

        def learn(branch: int) -> None:
            stages = own.passing[branch]
            words, targets = arriving[stages], self.words[stages]
            is_sure = own.node[stages] == branch
            fewest = WIDESPREAD * len(self.nodes.clades[branch].languages)
            old = np.flatnonzero(is_sure | is_given[stages] | (having[stages] >= fewest))
            old = old[np.argsort(~is_sure[old], kind="stable")]
            # A word that the list has under several concepts shows its sounds once.
            once = np.sort(old[_distinct(words[old], targets[old])])
            evidence = BranchWords(words[once], targets[once], is_sure[once], self.rarity(branch))
            has_root = bool(2 * is_given[stages].sum() > len(stages))
            learner = lenient if has_root and turn is not _Turn.FIRST else strict
            below = [x for n, laws in self.fixed.items() if branch in paths[n][:-1] for x in laws]
            search = Search(learner, evidence, self.fixed.get(branch, ()), below)
            revisions = learner.standard.revisions if turn is _Turn.LAST else 0
            self.rules[branch] = search.cascade(revisions)
            self.evidence[branch] = stages[once], evidence
            arriving[stages] = self.learner.derived(words, self.rules[branch])
            sure = stages[is_sure]
            if has_root and turn is _Turn.SECOND:
                is_next = np.isin(own.parent, sure[is_given[sure] & ~own.is_known[sure]])
                arriving[is_next] = arriving[own.parent[is_next]]
            costs = irregularities(
                arriving[sure], self.words[sure], self.inventory.costs, LEAST_RARITY
            )
            exceptions = costs.sum() / USUAL_COST + _PRIOR_SOUNDS * self._expected[branch]
            self.irregular[branch] = exceptions / (self.words[sure, 0].sum() + _PRIOR_SOUNDS)

        by_depth = sorted(range(1, len(paths)), key=lambda n: len(paths[n]))
        for _, branches in groupby(by_depth, lambda n: len(paths[n])):
            list(self._workers.map(learn, list(branches), ""))


def _relative_lengths(clades: Sequence[Clade]) -> Doubles:
    """A branch on which few words were replaced is short, so that its sounds change little too."""
    lengths = np.array([clade.length or 0.0 for clade in clades])
    if not lengths[1:].any():
        return np.ones(len(clades))
    is_unknown = [x.length is None and not x.children for x in clades]
    return np.where(is_unknown, 1, np.clip(lengths / lengths[1:].mean(), *LENGTHS))


def _rarity(shares: np.ndarray) -> Doubles:
    return -np.log(np.clip(shares, 0.002, 0.4)).round(2)


def _distinct(words: Words, targets: Words) -> Indices:
    """Give the first place of each pair."""
    places = np.arange(words.shape[1])
    rows = np.hstack([x * (places <= x[:, :1]) for x in (words, targets)])
    keys = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    return np.unique(keys, return_index=True)[1]
