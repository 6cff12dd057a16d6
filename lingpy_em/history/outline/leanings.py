"""What a linguist holds more firmly than the networks have learnt to from simulated families.

The weights are in nats. They were set by reading histories, where the scores on the tuning lists
allowed it. The networks are fitted without them, or they would learn to undo them.
"""

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.etymologies import Etymologies
from lingpy_em.history.change.inventory import NOTHING, VOWEL
from lingpy_em.history.outline.evidence import MoveEvidence
from lingpy_em.history.outline.moves import Moves
from lingpy_em.history.reconstruction.choices import Inputs
from lingpy_em.numeric.arrays import Doubles
from lingpy_em.phonetics.sound_changes import OTHER_OUTCOME

#: For a change in a language that has replaced hardly any word.
ARCHAIC = 5.0
#: An obstruent does not arise from nothing within a word.
INTRUSIVE = 4.0
#: Where forms are given, for a sound of the root that is lost and comes back.
REBORN = 5.0
#: The share by which the opinion of the root counts more. Else a whole series may turn round.
OPINION = 0.3
#: For each diacritic of a sound that this opinion does not favour. It is mostly a transcriber's.
MARKED = 1.0
#: A consonant does not fall into two. So the root has the cluster, and not the fused sound.
FUSION = 10.0
#: For a root's sound that all languages speak for by their contrasts.
CONTRAST = 36.0
#: What speaks for or against a split counts from this value on, and in full from one more.
_CLEAR = 2.0


class Leanings:
    def __init__(self, evidence: MoveEvidence) -> None:
        self._evidence, self._archaism = evidence, _archaism(evidence.cells.etymologies)
        self._phonemes = _phonemes(evidence) * evidence.cells.drafted[:, None]
        is_consonant = evidence.cells.inventory.kinds[evidence.cells.tried[:, 0]] > VOWEL
        partners = evidence.adjacency.partners
        self._is_cluster = is_consonant & is_consonant[partners] & (partners != NONE)

    def of(self, moves: Moves, inputs: Inputs) -> Doubles:
        """Give what is added to each move's log odds."""
        is_lost, unfavoured = inputs["old_loss"], 1 - inputs["old_favoured"]
        intrusive = (1 - inputs["initial"]) * (1 - inputs["final"]) * (inputs["new_son"] < 0)
        of_change = is_lost * (INTRUSIVE * intrusive + REBORN * unfavoured * ~inputs["draft"])
        of_change += ARCHAIC * self._archaism[moves.node]
        fusion = inputs["old_fused"] + is_lost * inputs["absorbed"]
        of_root = (
            OPINION * self._evidence.start(moves)
            - MARKED * inputs["old_marks"] * unfavoured
            - FUSION * fusion * self._is_cluster[moves.pattern]
            + CONTRAST * self._phonemes[moves.pattern, moves.old]
        )
        return np.where(inputs["root"], of_root, -of_change * ~inputs["stays"])


def _phonemes(evidence: MoveEvidence) -> Doubles:
    """Give by pattern and place the share of the languages that speak for that sound at the root.

    Two patterns had two sounds if nothing explains their split, as θ and t in Germanic. A language
    then speaks for the sound by which it tells them apart. They had one sound if their environments
    explain it, as o and u in Quechua. A language then speaks for the larger pattern's sound if it
    has that in both.
    """
    tried, (against, in_favour, usual) = evidence.cells.tried, evidence.splits
    best = np.where(tried == NONE, np.inf, evidence.doubts).round(6).argmin(1)
    favourites, shares = tried[np.arange(len(tried)), best], np.zeros(tried.shape)
    is_same = favourites[:, None] == favourites
    contrasts = (against - _CLEAR).clip(0, 1) * is_same
    variants = np.tril((in_favour - _CLEAR).clip(0, 1)) * (against == 0) * ~is_same

    def votes(p: int, weights: Doubles, speaks: np.ndarray) -> Doubles:
        """The first language does not count, since one alone may have shifted its sound."""
        rivals = np.flatnonzero(weights)
        both = (usual[rivals] != NONE) & (usual[p] != NONE)
        counts = (both & speaks[rivals]) @ (1.0 * (usual[p, :, None] == tried[p]))
        return (weights[rivals, None] * (counts - 1) / both.sum(1, keepdims=True)).max(0, initial=0)

    has_favourite = usual == favourites[:, None]
    for p in np.flatnonzero(favourites != NOTHING).tolist():
        is_merged = usual == usual[p]
        # The environment must be one in which such a variant usually arises.
        conditioned = (2 * evidence.conditioned[p, :, best[p]]).clip(0, 1)
        shares[p] = votes(p, contrasts[p], ~is_merged)
        shares[p] += conditioned * votes(p, variants[p], is_merged & has_favourite)
    # The sound must be able to become the favourite: Germanic h is not older than Latin k.
    is_natural = evidence.cells.inventory.costs[tried, favourites[:, None]] < OTHER_OUTCOME
    return shares * (tried > NOTHING) * is_natural


def _archaism(own: Etymologies) -> Doubles:
    """Give for each node how sure it is that this is a language which has kept its old words.

    Where most languages lack only a few of their parents' sets, one may lack none by chance.
    """
    clades, parents = own.nodes.clades, own.nodes.parents
    sets = [np.arange(len(own.starts) - 1), *(own.set_of[x] for x in own.passing[1:])]
    tips = [n for n, x in enumerate(clades) if not x.children and len(sets[parents[n]])]
    lacking = np.median([1 - np.isin(sets[parents[n]], sets[n]).mean() for n in tips] or 0)
    mean = np.mean([x.length or 0.0 for x in clades[1:]])
    is_short = [not x.children and x.length is not None and x.length < mean / 40 for x in clades]
    return np.interp(lacking, [0.04, 0.08], [0, 1]) * np.array(is_short)
