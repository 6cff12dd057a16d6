"""What it costs for two correspondence patterns to part, where they have had one sound.

A split needs a condition. Without one, a history must say word by word which way each has gone. So
an environment explains a split as far as it shortens that list (Rissanen 1978).
"""

from typing import NamedTuple

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.cascade import FAR_LEFT, FAR_RIGHT, LEFT, RIGHT, STRESS
from lingpy_em.history.change.gains import entropy
from lingpy_em.history.change.inventory import EDGE, SIGNS, VOWEL, Inventory, Words
from lingpy_em.history.change.placement import OPINION, SLIP
from lingpy_em.numeric.arrays import Doubles, Floats, Indices
from lingpy_em.numeric.kernel import inner, kernel

# These were chosen on simulated families and the tuning lists.
#: The price of a split that an environment explains; and of one that none does, which grows with
#: the patterns' size by the power `OPINION`. Vowels and tones also split by stress and by lost
#: syllables, which no word may show any more.
SPLIT, UNEXPLAINED, UNEXPLAINED_VOWEL = 2.0, 22.0, 2.0
#: Among many languages, some one parts any two patterns by loans or by a habit of its transcriber.
#: So that price falls where less than this share of the languages tell them apart.
WIDE = 0.25
#: In nats, what the best of all environments may save by chance.
_LUCK = 1.5
#: That environment leaves some share of the list. Up to the first share it explains the split, and
#: from the second on it explains nothing.
_EXPLAINED, _CHANCE = 0.55, 0.95
#: So many of the commonest sounds may be named in an environment.
_NAMED = 12


class PatternSites(NamedTuple):
    """The recorded sounds of the sites that are in a pattern. They are in the patterns' order."""

    #: Where the sites of each pattern start; and the cells of each site.
    site_starts: Indices
    cell_starts: Indices
    #: For each cell that has its pattern's usual sound, the node of its language.
    nodes: Indices
    #: By pattern and node, the usual sound or NONE.
    usual: Indices
    #: For each site, how far its environment can be relied on.
    weights: Doubles


def costs_of_splits(
    inventory: Inventory, sites: PatternSites, seen: Words, tried: Words, trust: Doubles
) -> Floats:
    """Give them by two patterns. A cost is -1 if the two can never have one sound.

    :param seen: For each site, what stands around it.
    :param trust: For each pattern, the share of the price that it pays for an unexplained split.
    """
    is_consonant = inventory.kinds[tried[:, 0]] > VOWEL
    most = np.where(is_consonant, UNEXPLAINED, UNEXPLAINED_VOWEL) * trust
    return _costs(sites, _environments(inventory, seen), tried, most)


def _environments(inventory: Inventory, seen: Words) -> np.ndarray:
    """Tell for each site whether it is in each of some simple environments."""
    common = np.argsort(-np.bincount(seen[:, :2].ravel()), kind="stable")[:_NAMED]
    terms = [*range(EDGE, len(SIGNS)), *inventory.classes.values(), *common.tolist()]
    is_in = inventory.is_in[:, terms]
    holding = [is_in[seen[:, place]] for place in (LEFT, RIGHT, FAR_LEFT, FAR_RIGHT, STRESS)]
    # Some need both sides, as `V _ V` and `# _ C` do.
    is_plain = inventory.is_in[:, [EDGE, inventory.classes["V"], inventory.classes["C"]]]
    holding += [x[:, None] & is_plain[seen[:, RIGHT]] for x in is_plain[seen[:, LEFT]].T]
    return np.ascontiguousarray(np.hstack(holding))


@kernel
def _costs(sites: PatternSites, holding: np.ndarray, tried: Words, most: Doubles) -> Floats:
    costs = np.full((len(tried), len(tried)), -1.0, np.float32)
    inside = np.empty((2, holding.shape[1]), np.float32)
    for p in range(len(tried)):
        for q in range(p):
            may_meet = False
            for a in tried[p]:
                for b in tried[q]:
                    may_meet |= a == b and a > EDGE
            if not may_meet:
                continue
            one = _count_telling(sites, holding, p, q, inside[0])
            other = _count_telling(sites, holding, q, p, inside[1])
            cost, fewest = SPLIT, min(one, other)
            if fewest:
                remaining = whole = entropy(one, other)
                for k in range(holding.shape[1]):
                    a, b = inside[0, k], inside[1, k]
                    if a or b:
                        remaining = min(remaining, entropy(a, b) + entropy(one - a, other - b))
                share = ((remaining + _LUCK) / whole - _EXPLAINED) / (_CHANCE - _EXPLAINED)
                price = min(most[p], most[q]) * min(_share_apart(sites.usual, p, q) / WIDE, 1.0)
                cost += min(max(share, 0.0), 1.0) * price * fewest**OPINION
            costs[p, q] = costs[q, p] = min(SLIP * max(fewest, 1), cost)
    return costs


@inner
def _share_apart(usual: Indices, p: int, q: int) -> float:
    """Give the share of the languages with both patterns that have other sounds for them."""
    apart = both = 0
    for node in range(usual.shape[1]):
        if usual[p, node] != NONE != usual[q, node]:
            apart, both = apart + (usual[p, node] != usual[q, node]), both + 1
    return apart / both


@kernel
def _count_telling(sites: PatternSites, holding: np.ndarray, p: int, q: int, inside: Floats) -> int:
    """Count the sites of p in each environment, and in all, that could not as well be of q.

    A site that has only languages in which the two agree says nothing of where each stands.
    """
    usual, total, weight = sites.usual, 0, 0.0
    for k in range(len(inside)):
        inside[k] = 0
    for site in range(sites.site_starts[p], sites.site_starts[p + 1]):
        for cell in range(sites.cell_starts[site], sites.cell_starts[site + 1]):
            node = sites.nodes[cell]
            if usual[p, node] != usual[q, node] != NONE:
                own = np.float32(sites.weights[site])
                total, weight = total + 1, weight + float(own)
                for k in range(len(inside)):
                    inside[k] += own * holding[site, k]
                break
    for k in range(len(inside) if total else 0):
        inside[k] = min(inside[k] * total / weight, total)
    return total
