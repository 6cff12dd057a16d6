"""What the outline must know of a pattern's neighbours, since a change may take two sites.

Such are a fusion, as `sk > ʃ`, and the breaking of a vowel, as `e > je`.
"""

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.etymologies import Etymologies
from lingpy_em.history.change.inventory import NOTHING, VOWEL, Inventory, Words
from lingpy_em.numeric.arrays import Doubles, Indices

# These were chosen on simulated families and the tuning lists.
#: The share of a pattern's sites that must stand beside its partner.
BESIDE = 0.6
#: A sound may be a fusion if the partner is lost in this share of its words.
FUSED = 0.8
#: A glide stands beside some share of a vowel's uses. Up to the first share it is a sound like any
#: other, and from the second on it may well have grown out of that vowel.
BREAKING = 0.2, 0.5
_SIDES = np.array([[-1], [1]])


class Adjacency:
    def __init__(
        self,
        own: Etymologies,
        inventory: Inventory,
        pattern: Indices,
        cells: tuple[Indices, Indices, Indices],
    ) -> None:
        """
        :param pattern: For each slot. Those at the edges of a set have NONE.
        :param cells: Those of the recorded words: the stage, the column and the pattern of each.
        """
        self._own, self._inventory, (stages, columns, self._patterns) = own, inventory, cells
        self._states = np.where(own.states < len(inventory.sounds), own.states, NOTHING)
        self._nodes, self._sounds = own.node[stages], self._states[stages, columns]
        #: By side and cell.
        self._beside = self._states[stages, columns + _SIDES]
        slots, sizes = np.flatnonzero(pattern != NONE), np.bincount(pattern + 1)[1:]
        pairs = np.zeros((len(sizes), 2, len(sizes) + 1))
        np.add.at(pairs, (pattern[slots], _SIDES.clip(0), pattern[slots + _SIDES]), 1)
        counts = pairs[:, :, :-1].reshape(len(sizes), -1)
        self._side, partners = np.divmod(counts.argmax(1), len(sizes))
        #: For each pattern, the one that mostly stands on one side of it, or NONE.
        self.partners = np.where(counts.max(1) > BESIDE * sizes, partners, NONE)

    def fused(self, tried: Words) -> np.ndarray:
        """Tell for each pattern's sounds whether they stand only where its partner is lost."""
        patterns, is_there = self._patterns, self._sounds[:, None] == tried[self._patterns]
        is_lost = self._beside[self._side[patterns], np.arange(len(patterns))] == NOTHING
        lost, uses = np.zeros((2, *tried.shape))
        np.add.at(uses, patterns, is_there)
        np.add.at(lost, patterns, is_there & is_lost[:, None])
        return (lost > FUSED * uses) & (self.partners != NONE)[:, None] & (tried > NOTHING)

    def breakings(self) -> Doubles:
        """Tell for each pattern, from 0 to 1, how far it looks like the glide of a broken vowel."""
        own, inventory, nodes, sounds = self._own, self._inventory, self._nodes, self._sounds
        uses = np.zeros((len(own.nodes), size := len(inventory.sounds)))
        np.add.at(uses, (own.node[own.is_known, None], self._states[own.is_known]), 1)
        is_glide, shares = inventory.is_in[sounds, inventory.classes["[glide]"]], []
        for beside in self._beside:
            _, same, counts = np.unique((nodes * size + sounds) * size + beside, False, True, True)
            others = (counts[same] - 1) * (is_glide & (inventory.kinds[beside] == VOWEL))
            shares.append(np.bincount(self._patterns, others / uses[nodes, beside]))
        sounding = np.bincount(self._patterns, sounds != NOTHING)
        return np.interp(np.max(shares, 0) / np.maximum(sounding, 1), BREAKING, (0, 1))
