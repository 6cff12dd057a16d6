"""What a linguist holds more firmly than the networks have learnt to from simulated families.

The weights are in nats. They were set by reading histories, where the scores on the tuning lists
allowed it. The networks are fitted without them, or they would learn to undo them.
"""

from collections.abc import Sequence

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.inventory import NOTHING, VOWEL
from lingpy_em.history.clades import Clade
from lingpy_em.history.outline.evidence import MoveEvidence
from lingpy_em.history.outline.moves import Moves
from lingpy_em.history.reconstruction.choices import Inputs
from lingpy_em.numeric.arrays import Doubles

#: For a change in a language that has replaced hardly any word.
ARCHAIC = 5.0
#: An obstruent does not arise from nothing within a word, and a lost sound does not come back.
INTRUSIVE, REBORN = 4.0, 5.0
#: The share by which the opinion of the root counts more. Else a whole series may turn round.
OPINION = 0.3
#: For each diacritic of a sound that this opinion does not favour. It is mostly a transcriber's.
MARKED = 1.0
#: A consonant does not fall into two. So the root has neither half of what looks like a fusion.
FUSION = 10.0
#: For a sound by which all languages keep a contrast. Its split begins to count where
#: `PatternSplits.against` passes the second number, and counts in full from one more.
CONTRAST, UNEXPLAINED = 36.0, 2.0


class Leanings:
    def __init__(self, evidence: MoveEvidence) -> None:
        self._evidence, self._archaism = evidence, _archaism(evidence.nodes.clades)
        self._contrasts = self._kept_contrasts() * evidence.is_draft
        is_consonant = evidence.cells.inventory.kinds[evidence.cells.tried[:, 0]] > VOWEL
        self._is_cluster = is_consonant & is_consonant[evidence.adjacency.partners]

    def _kept_contrasts(self) -> Doubles:
        """Give by pattern and place the share of the languages that keep a contrast by that sound.

        Two patterns cannot have one sound at the root if nothing explains their split. The old
        sound is then one by which several languages tell them apart. One alone may have shifted it.
        """
        evidence, tried = self._evidence, self._evidence.cells.tried
        best = np.where(tried == NONE, np.inf, evidence.against).round(6).argmin(1)
        favourites, usual = tried[np.arange(len(tried)), best], evidence.splits.usual
        sure, kept = (evidence.splits.against - UNEXPLAINED).clip(0, 1), np.zeros(tried.shape)
        for p in np.flatnonzero(favourites != NOTHING):
            rivals = np.flatnonzero((favourites == favourites[p]) & (sure[p] > 0))
            both = (usual[rivals] != NONE) & (usual[p] != NONE)
            keeping = (both & (usual[rivals] != usual[p])) @ (1.0 * (usual[p, :, None] == tried[p]))
            shares = (keeping - 1) / both.sum(1, keepdims=True)
            kept[p] = (sure[p, rivals, None] * shares).max(0, initial=0)
        return kept * (tried > NOTHING)

    def of(self, moves: Moves, inputs: Inputs) -> Doubles:
        """Give what is added to each move's log odds."""
        is_lost, unfavoured = inputs["old_loss"], 1 - inputs["old_favoured"]
        reborn = unfavoured * ~inputs["draft"]
        within = (1 - inputs["initial"]) * (1 - inputs["final"])
        of_change = is_lost * (INTRUSIVE * within * (inputs["new_son"] < 0) + REBORN * reborn)
        of_change += ARCHAIC * self._archaism[moves.node]
        fusion = inputs["old_fused"] + is_lost * inputs["absorbed"]
        of_root = (
            OPINION * self._evidence.start(moves)
            - MARKED * inputs["old_marks"] * unfavoured
            - FUSION * fusion * self._is_cluster[moves.pattern]
            + CONTRAST * self._contrasts[moves.pattern, moves.old]
        )
        return np.where(inputs["root"], of_root, -of_change * ~inputs["stays"])


def _archaism(clades: Sequence[Clade]) -> Doubles:
    """Give for each node how sure it is that this is a language which has kept its old words.

    Where the mean branch replaces only two words in a hundred, one may replace none by chance.
    """
    mean = np.mean([x.length or 0.0 for x in clades[1:]])
    lengths = np.array([np.inf if x.children or x.length is None else x.length for x in clades])
    return np.interp(mean - 20 * lengths, [0.015, 0.035], [0, 1])
