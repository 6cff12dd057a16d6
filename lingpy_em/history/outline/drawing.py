"""Drawing the outline, and handing it on to the words.

One word at a time cannot leave a bad start, since each would have to pay alone for a new rule. So
whole patterns are placed first. A network gives each move its log odds, as in a conditional random
field (Lafferty et al. 2001). The first knows only the pattern's own words. Each later one also
knows how the round before has placed the other patterns (Ross et al. 2011).
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from lingpy_em.history.change.ancestors import NONE, Opinion
from lingpy_em.history.change.cascade import CONDITIONS, OUTCOME, SOURCE, Rule
from lingpy_em.history.change.environments import within
from lingpy_em.history.change.inventory import Words
from lingpy_em.history.change.learning import STRICT
from lingpy_em.history.outline.evidence import MoveEvidence
from lingpy_em.history.outline.leanings import Leanings
from lingpy_em.history.outline.moves import MOST_TRIED, Moves, probabilities
from lingpy_em.history.outline.others import OtherPatterns
from lingpy_em.history.reconstruction.choices import Inputs
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.shipped import Arrays, load_arrays, network_from
from lingpy_em.support.workers import Workers

#: `python -m training.outline` fits the networks of the rounds.
SHIPPED, ROUNDS = Path(__file__).with_name("networks.npz"), ("first", "second", "third")
#: A less probable sound is not tried again at its node.
UNLIKELY = 0.002
#: How much the outline's opinion of the root counts in each word. Chosen on the tuning lists.
WEIGHT = 2.5
#: In nats, what a move gains by a law of the linguist's: in any case; and if all other languages
#: show the law's old sound. No network can outweigh the second.
_LAWFUL, _WITNESSED = 10.0, 100.0
#: About so many moves are weighed together, so that their inputs stay in the processor's cache.
_BATCH = 8192

_shipped = cache(load_arrays)


def rows_of(inputs: Inputs) -> Floats:
    return np.array(list(inputs.values()), np.float32).T


class Outline:
    def __init__(self, evidence: MoveEvidence, fixed: Mapping[int, Sequence[Rule]]) -> None:
        """:param fixed: The linguist's rules, by their branches."""
        self.evidence, self.is_possible = evidence, evidence.is_possible
        self._shares = np.zeros((*self.is_possible.shape, MOST_TRIED), np.float32)
        self._others: OtherPatterns | None = None
        self._leanings, self._lawful = Leanings(evidence), self._lawful_moves(fixed)
        self._by_laws = self._odds_by_laws() if fixed else np.broadcast_to(0.0, self._shares.shape)

    def _lawful_moves(self, fixed: Mapping[int, Sequence[Rule]]) -> np.ndarray:
        """Tell by pattern, node and two places whether the laws make that move in most sites."""
        cells, is_lawful = self.evidence.cells, np.zeros(self._shares.shape, bool)
        for branch, rules in fixed.items():
            sounds = cells.tried.copy()
            for rule in rules:
                before = sounds.copy()
                holding = within(self.evidence.seen, rule[0, CONDITIONS:], cells.inventory.is_in)
                fits = cells.mean(holding) > STRICT.regularity
                for row in (x for x in rule if not (x[SOURCE + 1] or x[OUTCOME + 1])):
                    sounds[fits[:, None] & (before == row[SOURCE])] = row[OUTCOME]
            is_reached = sounds[:, :, None] == cells.tried[:, None, :]
            is_lawful[:, branch] = is_reached & (sounds != cells.tried)[:, :, None]
        return is_lawful & (self.evidence.passing > 0)[:, :, None, None]

    def _odds_by_laws(self) -> Floats:
        """Give what the laws add to each move. None may make a sound just for a law to undo it."""
        showing, languages = self.evidence.showing, self.evidence.languages[:, :, None]
        outside = (showing[:, :1] - showing) / (languages[:, :1] - languages).clip(1)
        below = self.evidence.nodes.sums_below(self._lawful, 1) & ~self._lawful
        odds = -_WITNESSED * below.swapaxes(2, 3)
        odds[:, 0] = 0
        gains = _LAWFUL + _WITNESSED * outside[..., None]
        return np.where(self._lawful, gains, odds).astype(np.float32)

    def moves(self, patterns: Indices) -> Moves:
        return Moves.among(patterns, self.is_possible[patterns], self.evidence.parents)

    def inputs(self, moves: Moves) -> Inputs:
        return self.evidence.inputs(moves) | (self._others.inputs(moves) if self._others else {})

    def advance(self, name: str, networks: Arrays, workers: Workers, leans: bool = True) -> None:
        """Weigh all moves anew, and make ready for the next round."""
        # The last round's tables go before the next are made, since a large family's fill memory.
        self._shares, self._others = self._weighed(name, networks, workers, leans), None
        self.is_possible = self.is_possible & (self._shares.sum(2) > UNLIKELY)
        self._others = OtherPatterns(self.evidence, self._shares)

    def _weighed(self, name: str, networks: Arrays, workers: Workers, leans: bool = True) -> Floats:
        """Give each move's probability by this network. :param leans: See `leanings.py`."""
        shares, counts = np.zeros_like(self._shares), self.is_possible.sum(2)
        batches = (counts * counts[:, self.evidence.parents]).sum(1).cumsum() // _BATCH

        def weigh(batch: int) -> None:
            inputs = self.inputs(moves := self.moves(np.flatnonzero(batches == batch)))
            place = moves.pattern, moves.node, moves.old, moves.new
            network = network_from(name, networks, list(inputs))
            scores = self.evidence.start(moves) + network(rows_of(inputs))[:, 0]
            scores += leans * self._leanings.of(moves, inputs) + self._by_laws[place]
            shares[place] = probabilities(moves, scores)

        list(workers.map(weigh, np.unique(batches).tolist(), ""))
        return shares

    def draw(self, states: Words, workers: Workers) -> Opinion:
        """Give each stage that is not known the sounds of its patterns, in `states`.

        Return the opinion of the root, as the outline has revised it.
        """
        for name in ROUNDS:
            self.advance(name, _shipped(SHIPPED), workers)
        # Two patterns may give way to each other by turns, so the last round is run twice.
        shares, self._others = self._weighed(ROUNDS[-1], _shipped(SHIPPED), workers), None
        shares += self._shares
        shares /= 2
        cells, places = self.evidence.cells, self._places(shares.round(5, shares))
        own = cells.etymologies
        stage, column, _, pattern = cells.of_stages(np.flatnonzero(~own.is_known))
        states[stage, column] = cells.tried[pattern, places[pattern, own.node[stage]]]
        return self._revised(shares[:, 0].sum(1), places[:, 0])

    def _places(self, shares: Floats) -> Indices:
        """Give by pattern and node the place of the likeliest sound."""
        parents, patterns = self.evidence.parents, np.arange(len(shares))
        places = np.zeros(shares.shape[:2], np.int64)
        places[:, 0] = shares[:, 0].sum(1).argmax(1)
        for node in range(1, len(parents)):
            places[:, node] = shares[patterns, node, places[:, parents[node]]].argmax(1)
        return places

    def _revised(self, shares: Floats, best: Indices) -> Opinion:
        """Put the outline's opinion of each pattern in place of the mean of its sites' opinions.

        What one site has against its pattern remains. The pattern's sound is added as a last label.
        """
        cells, theirs = self.evidence.cells, self.evidence.doubts
        ours = -WEIGHT * np.log(shares / shares.max(1, keepdims=True) + UNLIKELY)
        least = np.where(cells.tried == NONE, np.inf, theirs).min(1, keepdims=True)
        revisions = ours - np.minimum(theirs - least, -WEIGHT * np.log(UNLIKELY))
        # Where the networks have learnt from the linguist's forms, they yield only to their laws.
        is_lawful = self._lawful.reshape(cells.count, -1).any(1)
        revisions *= np.maximum(cells.drafted, is_lawful)[:, None]
        labels = np.insert(cells.opinion.labels, cells.opinion.labels.shape[1], NONE, 1)
        costs, pattern = np.insert(cells.opinion.costs, -2, 0, 1), cells.pattern[cells.slots]
        labels[cells.slots, -1] = cells.tried[pattern, best[pattern]]
        costs[cells.slots, -3] = cells.root_costs()[np.arange(len(pattern)), best[pattern]]
        is_same = labels[cells.slots, :, None] == cells.tried[pattern, None, :]
        costs[cells.slots, :-2] += (is_same * revisions[pattern, None, :]).sum(2)
        return Opinion(labels, costs)
