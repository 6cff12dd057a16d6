"""What a pattern's own words say of each of its moves.

The small numbers here, such as pseudo-counts, were set by hand. The networks were fitted with them.
"""

import numpy as np

from lingpy_em.history.change.cascade import LEFT, RIGHT
from lingpy_em.history.change.conditioning import Condition, usual_conditions
from lingpy_em.history.change.inventory import EDGE, NOTHING, TONE, VOWEL, Words
from lingpy_em.history.outline.adjacency import Adjacency
from lingpy_em.history.outline.cells import PatternCells
from lingpy_em.history.outline.moves import Moves
from lingpy_em.history.outline.splits import environments, splits_of
from lingpy_em.history.reconstruction.choices import Inputs, log
from lingpy_em.history.reconstruction.evidence import descriptions
from lingpy_em.numeric.arrays import Doubles

#: In nats: the most that the opinion of one site counts; and the misfit that rules a sound out.
_MOST_OPINION, _MISFIT = 30.0, 5.0
_DESCRIBED = "loss", "common", "marks", "voi", "cont", "son"


class MoveEvidence:
    def __init__(self, cells: PatternCells, seen: Words, rarities: Doubles) -> None:
        """
        :param seen: For each slot, what stands around it at the root.
        :param rarities: For each branch, what any exception costs. A short branch has few.
        """
        self.cells, self.seen, self.adjacency = cells, seen[cells.slots], Adjacency(cells)
        own, tried, size = cells.etymologies, cells.tried, len(cells.inventory.sounds)
        self.nodes, self.parents = own.nodes, np.maximum(own.nodes.parents, 0)
        passing = (cells.of_stages(x).pattern for x in own.passing)
        #: By pattern and branch, the sites whose sets pass along it. At the root, it is all.
        self.passing = np.stack([np.bincount(x, minlength=cells.count) for x in passing], 1)
        self.passing[:, 0] = cells.sizes
        words = cells.by_node(np.ones(len(cells.sounds)))
        shown = [cells.by_node(x[cells.recorded.pattern] == cells.sounds) for x in tried.T]
        #: By pattern and node: the languages at or below it; and by place, those with that sound.
        self.languages = own.nodes.sums_below(np.minimum(words, 1), 1)
        self.showing = own.nodes.sums_below(np.dstack([x / words.clip(1) for x in shown]), 1)
        self._misfits = cells.misfits()
        #: By pattern, node and place. A node with no word of the pattern below it has no sound.
        self.is_possible = (self._misfits < _MISFIT) & (self.languages > 0)[:, :, None]
        phones = cells.nodes * size + cells.sounds
        uses = np.bincount(phones, cells.sounds != NOTHING, len(own.nodes) * size)
        self._uses = own.nodes.sums_below(uses.reshape(-1, size))

        pairs = tried.clip(0)[:, :, None].astype(np.int64) * size + tried.clip(0)[:, None, :]
        keys, numbers = np.unique(pairs, return_inverse=True)
        #: For each shift, its two sounds. A sound that stays counts as a shift here.
        self.source, self.outcome = np.divmod(keys, size)
        #: By pattern and two places, the number of that shift.
        self.shifts = numbers.reshape(pairs.shape)
        self.conditioned = self._in_usual_conditions()

        surplus = cells.root_costs() - cells.opinion.costs[cells.slots].min(1, keepdims=True)
        #: By pattern and place, what the networks of the root have against it, in the mean.
        self.doubts = cells.mean(np.minimum(surplus, _MOST_OPINION))
        # So many sites of equal weight would say as much.
        self._voices = 1 / cells.mean(cells.shares)
        self.regularity, holding = cells.regularity(), environments(cells, self.seen)
        self.splits = splits_of(cells, holding, self.regularity)
        described = descriptions(cells.inventory.sounds)
        self._of_sounds = {name: described[name][tried] for name in _DESCRIBED} | {
            "fused": self.adjacency.fused,
            "against": np.log1p(self.doubts),
            "favoured": cells.mean(surplus < 0.1),
        }
        self._of_patterns = self._about_patterns(cells.mean(holding).clip(0.01, 0.99))
        self._of_nodes = {
            "root": np.arange(len(own.nodes)) == 0,
            "top": self.parents == 0,
            "tip": np.array([not x.children for x in own.nodes.clades]),
            "rarity": rarities,
            "rarity_above": rarities[self.parents],
            "sounds_below": self._uses.sum(1) / self._uses[0].sum(),
        }

    def _about_patterns(self, own: Doubles) -> Inputs:
        """:param own: By pattern, the share of its sites in each environment."""
        cells, kinds, seen = self.cells, self.cells.inventory.kinds, self.seen
        left, right = kinds[seen[:, LEFT]], kinds[seen[:, RIGHT]]
        regularity = self.regularity
        usual = self._among_like_sounds(own).clip(0.01, 0.99)
        # The divergence of Kullback and Leibler. A conditioned variant stands in few environments.
        narrowness = own * np.log(own / usual) + (1 - own) * np.log((1 - own) / (1 - usual))
        return {
            "voices": np.log(self._voices),
            "regularity": regularity,
            "narrowness": narrowness.max(1, initial=0),
            "of_vowels": kinds[cells.tried[:, 0]] == VOWEL,
            "of_tones": kinds[cells.tried[:, 0]] == TONE,
            "initial": cells.mean(seen[:, LEFT] == EDGE),
            "final": cells.mean(seen[:, RIGHT] == EDGE),
            "medial": cells.mean((left == VOWEL) & (right == VOWEL)),
            "after_consonant": cells.mean(left > VOWEL),
            "before_consonant": cells.mean(right > VOWEL),
            "breaking": self.adjacency.breakings(),
            "absorbed": self.adjacency.absorbed,
            "regularity_in_family": np.full(cells.count, np.average(regularity, 0, cells.sizes)),
            "draft": cells.drafted > 0.5,
        }

    def _among_like_sounds(self, values: np.ndarray) -> Doubles:
        """Give for each pattern the mean of its row over all sites of its kind."""
        cells, means = self.cells, np.empty(values.shape)
        kinds = np.minimum(cells.inventory.kinds[cells.tried[:, 0]], VOWEL + 1)
        for own in (kinds == kind for kind in np.unique(kinds)):
            means[own] = (values[own].T * cells.sizes[own]).sum(1) / cells.sizes[own].sum()
        return means

    def _in_usual_conditions(self) -> Doubles:
        """Give by pattern and two places how much it favours a usual condition of that shift."""
        inventory, numbers = self.cells.inventory, dict[Condition, int]()
        terms, shifts, conditions = inventory.numbers | inventory.classes, [], []
        for shift in np.flatnonzero(self.source != self.outcome).tolist():
            sides = (inventory.side([x[shift]]) for x in (self.source, self.outcome))
            for condition in (x for x in usual_conditions(*sides) if x[1] in terms):
                shifts.append(shift)
                conditions.append(numbers.setdefault(condition, len(numbers)))
        is_usual = np.zeros((len(self.source), len(numbers)), bool)
        is_usual[shifts, conditions] = True
        seen = self.seen[:, [column for column, _ in numbers]]
        shares = self.cells.mean(inventory.is_in[seen, [terms[term] for _, term in numbers]])
        excess = shares - self._among_like_sounds(shares)
        return (is_usual[self.shifts] * excess[:, None, None]).max(3, initial=0)

    def start(self, moves: Moves) -> Doubles:
        """Give a plain guess at each move's log odds, which a network corrects."""
        pattern, node, _, old, new = moves
        opinion = 0.3 * self.doubts[pattern, new] * np.sqrt(self._voices[pattern])
        return -np.where(node, self._misfits[pattern, node, new] + 4 * (old != new), opinion)

    def inputs(self, moves: Moves) -> Inputs:
        pattern, node, parent, old, new = moves
        source, outcome = self.cells.tried[pattern, old], self.cells.tried[pattern, new]
        costs, totals = self.cells.inventory.costs, self._uses.sum(1)
        inside, near, every = (self.languages[pattern, x] for x in (node, parent, 0))
        inputs = {
            "stays": old == new,
            "cost": np.minimum(costs[source, outcome], 10),
            "cost_back": np.minimum(costs[outcome, source], 10),
            "conditioned": self.conditioned[pattern, old, new],
            "conditioned_back": self.conditioned[pattern, new, old],
            "passing": np.log1p(self.passing[pattern, node]),
            "misfit": self._misfits[pattern, node, new],
            "inside": np.log1p(inside),
            "beside": np.log1p(near - inside),
            "far": np.log1p(every - near),
        }
        for side, place, sound in ("old", old, source), ("new", new, outcome):
            own, nearby, anywhere = (self.showing[pattern, x, place] for x in (node, parent, 0))
            uses, others = self._uses[node, sound], self._uses[0, sound] - self._uses[node, sound]
            inputs |= {f"{side}_{name}": x[pattern, place] for name, x in self._of_sounds.items()}
            inputs |= {
                f"{side}_inside": own / inside,
                f"{side}_beside": (nearby - own) / (near - inside + 0.1),
                f"{side}_far": (anywhere - nearby) / (every - near + 0.1),
                f"{side}_uses_inside": log(uses / (totals[node] + 1), 0.002),
                f"{side}_uses_outside": log(others / (totals[0] - totals[node] + 1), 0.002),
            }
        inputs |= {name: x[pattern] for name, x in self._of_patterns.items()}
        return inputs | {name: x[node] for name, x in self._of_nodes.items()}
