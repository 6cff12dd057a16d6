"""What speaks for and against a split between two correspondence patterns.

A split needs a condition. Without one, a history must say word by word which way each has gone. So
an environment explains a split as far as it shortens that list (Rissanen 1978).
"""

import math
from typing import NamedTuple

import numpy as np

from lingpy_em.align.patterns import commonest
from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.cascade import FAR_LEFT, FAR_RIGHT, LEFT, RIGHT, STRESS
from lingpy_em.history.change.gains import entropy
from lingpy_em.history.change.inventory import EDGE, SIGNS, VOWEL, Words
from lingpy_em.history.outline.adjacency import SIDES
from lingpy_em.history.outline.cells import SLIP, PatternCells
from lingpy_em.numeric.arrays import Doubles, Floats, Indices, starts_of
from lingpy_em.numeric.kernel import inner, kernel

# The networks were fitted with these.
#: In nats, the price of a split that no environment explains, times the root of the patterns' size.
#: Vowels and tones also split by stress and by lost syllables, which no word may show any more.
UNEXPLAINED, UNEXPLAINED_VOWEL = 22.0, 2.0
#: It falls where a pattern has exceptions, by its regularity to this power.
TRUST = 3
#: Among many languages, some one parts any two patterns by loans or by a habit of its transcriber.
#: So that price also falls where less than this share of the languages tell them apart.
WIDE = 0.25
#: In nats, what the best of all environments may save by chance.
_LUCK = 1.5
#: That environment leaves some share of the list. Up to the first share it explains the split, and
#: from the second on it explains nothing.
_EXPLAINED, _CHANCE = 0.55, 0.95
#: So many of the commonest sounds may be named in an environment.
_NAMED = 12


class PatternSplits(NamedTuple):
    #: By two patterns, each as log(1 + nats): what it costs them to part, beyond the price of a
    #: condition; and what their environments save if they do.
    against: Floats
    in_favour: Floats
    #: By pattern and node, the usual sound or NONE.
    usual: Indices


class _Sites(NamedTuple):
    """They are in the patterns' order."""

    #: Where the sites of each pattern start; and the cells of each site.
    site_starts: Indices
    cell_starts: Indices
    #: For each cell that has its pattern's usual sound, the node of its language.
    nodes: Indices
    usual: Indices
    #: For each site: how far its environment can be relied on; and whether it is in each.
    weights: Doubles
    holding: np.ndarray


def splits_of(cells: PatternCells, holding: np.ndarray, regularity: Doubles) -> PatternSplits:
    """:param holding: As `environments` gives it."""
    # It takes 0 for a loss and gives -1 for no sound, as the history does.
    sizes = len(cells.inventory.sounds), cells.count * len(cells.etymologies.nodes)
    ones, count = np.ones_like(cells.keys), len(cells.slots)
    usual, _ = commonest(cells.keys, cells.sounds.astype(np.int64), ones, *sizes)
    is_usual, site = usual[cells.keys] == cells.sounds, cells.site[cells.recorded.slot]
    sites = _Sites(
        starts_of(cells.sizes),
        starts_of(np.bincount(site[is_usual], minlength=count)),
        cells.nodes[is_usual][np.argsort(site[is_usual], kind="stable")],
        usual.reshape(cells.count, -1),
        # A site of few languages fits several patterns, so it may be in the wrong one.
        np.bincount(site, minlength=count) ** 1.5 * np.sqrt(cells.shares),
        holding,
    )
    is_consonant = cells.inventory.kinds[cells.tried[:, 0]] > VOWEL
    most = np.where(is_consonant, UNEXPLAINED, UNEXPLAINED_VOWEL) * regularity**TRUST
    return PatternSplits(*_weighed(sites, cells.tried, most), sites.usual)


def environments(cells: PatternCells, seen: Words) -> np.ndarray:
    """Tell for each site whether it is in each of some simple environments.

    :param seen: For each site, what stands around it at the root.
    """
    inventory, common = cells.inventory, np.bincount(seen[:, :2].ravel())
    terms = [*range(EDGE, len(SIGNS)), *inventory.classes.values()]
    is_in = inventory.is_in[:, terms + np.argsort(-common, kind="stable")[:_NAMED].tolist()]
    holding = [is_in[seen[:, place]] for place in (LEFT, RIGHT, FAR_LEFT, FAR_RIGHT, STRESS)]
    # The root's first forms may lack the very sound that has caused a change.
    for place, pattern in zip((LEFT, RIGHT), cells.pattern[cells.slots + SIDES], strict=True):
        holding.append(is_in[np.where(pattern == NONE, seen[:, place], cells.tried[pattern, 0])])
    # Some need both sides, as `V _ V` and `# _ C` do.
    is_plain = inventory.is_in[:, [EDGE, inventory.classes["V"], inventory.classes["C"]]]
    holding += [x[:, None] & is_plain[seen[:, RIGHT]] for x in is_plain[seen[:, LEFT]].T]
    holding.append(holding[0] | holding[1])  # on either side, as q lowers a vowel in Quechua
    every = np.hstack(holding)
    return np.ascontiguousarray(every[:, every.any(0) & ~every.all(0)])


@kernel
def _weighed(sites: _Sites, tried: Words, most: Doubles) -> tuple[Floats, Floats]:
    against = np.zeros((len(tried), len(tried)), np.float32)
    in_favour, inside = against.copy(), np.empty((2, sites.holding.shape[1]), np.float32)
    for p in range(len(tried)):
        for q in range(p):
            may_meet = False
            for a in tried[p]:
                for b in tried[q]:
                    may_meet |= a == b and a > EDGE
            one = _count_telling(sites, p, q, inside[0]) if may_meet else 0
            other = _count_telling(sites, q, p, inside[1]) if one else 0
            if not other:
                continue
            remaining = whole = entropy(one, other)
            for k in range(inside.shape[1]):
                a, b = inside[0, k], inside[1, k]
                if a or b:
                    remaining = min(remaining, entropy(a, b) + entropy(one - a, other - b))
            share = ((remaining + _LUCK) / whole - _EXPLAINED) / (_CHANCE - _EXPLAINED)
            price = min(most[p], most[q]) * min(_share_apart(sites.usual, p, q) / WIDE, 1.0)
            cost = min(max(share, 0.0), 1.0) * price * math.sqrt(min(one, other))
            saving = max(whole - remaining - _LUCK, 0.0) * (1 - remaining / whole)
            against[p, q] = against[q, p] = math.log1p(min(cost, SLIP * min(one, other)))
            in_favour[p, q] = in_favour[q, p] = math.log1p(saving)
    return against, in_favour


@inner
def _share_apart(usual: Indices, p: int, q: int) -> float:
    """Give the share of the languages with both patterns that have other sounds for them."""
    apart = both = 0
    for node in range(usual.shape[1]):
        if usual[p, node] != NONE != usual[q, node]:
            apart, both = apart + (usual[p, node] != usual[q, node]), both + 1
    return apart / both


@kernel
def _count_telling(sites: _Sites, p: int, q: int, inside: Floats) -> int:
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
                    inside[k] += own * sites.holding[site, k]
                break
    for k in range(len(inside) if total else 0):
        inside[k] = min(inside[k] * total / weight, total)
    return total
