"""What the outline must know of a pattern's neighbours, since a change may take two sites.

Such are a fusion, as `sk > ʃ`, and the breaking of a vowel, as `e > je`.
"""

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.inventory import NOTHING, VOWEL
from lingpy_em.history.outline.cells import PatternCells
from lingpy_em.numeric.arrays import Doubles, Indices

#: The share of a pattern's sites that must stand beside its partner.
BESIDE = 0.6
#: The steps to the slots on the left and on the right.
SIDES = np.array([[-1], [1]])


class Adjacency:
    def __init__(self, cells: PatternCells) -> None:
        self._cells, own, count = cells, cells.etymologies, cells.count
        self._states = np.where(own.states < len(cells.inventory.sounds), own.states, NOTHING)
        #: By side and recorded cell. A slot at the edge of a set is in no pattern, so each has two.
        self._beside = self._states[cells.recorded.stage, cells.recorded.column + SIDES]
        pairs, pattern = np.zeros((count, 2, count + 1)), cells.pattern
        np.add.at(pairs, (pattern[cells.slots], SIDES.clip(0), pattern[cells.slots + SIDES]), 1)
        counts = pairs[:, :, :-1].reshape(count, -1)
        sides, partners = np.divmod(counts.argmax(1), count)
        #: For each pattern, the one that mostly stands on one side of it, or NONE. One that
        #: seems absorbed gets the pattern that absorbs it instead.
        self.partners = np.where(counts.max(1) > BESIDE * cells.sizes, partners, NONE)
        #: By pattern and place, how much more often the partner is lost beside that sound than
        #: beside the others.
        self.fused = self._fused(sides) * (self.partners != NONE)[:, None]
        #: For each pattern, the most that any sound looks like a fusion with it.
        self.absorbed, most = np.zeros(count), self.fused.max(1)
        for fusing in (x for x in np.argsort(most, kind="stable").tolist() if most[x] > 0):
            self.absorbed[partners[fusing]] = most[fusing]
            self.partners[partners[fusing]] = fusing

    def _fused(self, sides: Indices) -> Doubles:
        cells, patterns, excesses = self._cells, self._cells.recorded.pattern, []
        is_lost = self._beside[sides[patterns], np.arange(len(patterns))] == NOTHING
        for tried in cells.tried.T:
            has_it = tried[patterns] == cells.sounds
            with_it, without = (
                (np.bincount(patterns, own & is_lost) + 0.5) / (np.bincount(patterns, own) + 1)
                for own in (has_it, ~has_it & (cells.sounds != NOTHING))
            )
            excesses.append(np.maximum(with_it - without, 0).round(6) * (tried > NOTHING))
        return np.stack(excesses, 1)

    def breakings(self) -> Doubles:
        """Give for each pattern the share of a vowel's uses that have its glide beside them."""
        cells, own, inventory = self._cells, self._cells.etymologies, self._cells.inventory
        nodes, sounds, patterns = cells.nodes, cells.sounds, cells.recorded.pattern
        uses = np.zeros((len(own.nodes), size := len(inventory.sounds)))
        np.add.at(uses, (own.node[own.is_known, None], self._states[own.is_known]), 1)
        is_glide, shares = inventory.is_in[sounds, inventory.classes["[glide]"]], []
        for beside in self._beside:
            _, same, counts = np.unique((nodes * size + sounds) * size + beside, False, True, True)
            others = (counts[same] - 1) * (is_glide & (inventory.kinds[beside] == VOWEL))
            shares.append(np.bincount(patterns, others / uses[nodes, beside]))
        return np.max(shares, 0) / np.maximum(np.bincount(patterns, sounds != NOTHING), 1)
