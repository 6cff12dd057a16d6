"""What it costs for two correspondence patterns to part, where they have had one sound.

A split needs a condition. Without one, a history must say word by word which way each has gone. So
an environment explains a split as far as it shortens that list (Rissanen 1978).
"""

import numpy as np

from lingpy_em.history.change.cascade import FAR_LEFT, FAR_RIGHT, LEFT, RIGHT, STRESS
from lingpy_em.history.change.gains import entropy
from lingpy_em.history.change.inventory import EDGE, SIGNS, VOWEL, Inventory, Words
from lingpy_em.history.change.placement import OPINION, SLIP
from lingpy_em.numeric.arrays import Doubles, Floats, Indices, starts_of
from lingpy_em.numeric.kernel import kernel

# These were chosen on simulated families and the tuning lists.
#: The price of a split that an environment explains; and of one that none does, which grows with
#: the patterns' size by the power `OPINION`. Vowels and tones also split by stress and by lost
#: syllables, which no word may show any more.
SPLIT, UNEXPLAINED, UNEXPLAINED_VOWEL = 2.0, 22.0, 2.0
#: In nats, what the best of all environments may save by chance.
_LUCK = 1.5
#: That environment leaves some share of the list. Up to the first share it explains the split, and
#: from the second on it explains nothing.
_EXPLAINED, _CHANCE = 0.55, 0.95
#: So many of the commonest sounds may be named in an environment.
_NAMED = 12


def environments(inventory: Inventory, seen: Words, patterns: Indices, weights: Doubles) -> Floats:
    """Count each pattern's sites in each of some simple environments.

    The arguments are for each site: what stands around it, its pattern, and what it counts.
    """
    common = np.argsort(-np.bincount(seen[:, :2].ravel()), kind="stable")[:_NAMED]
    terms = [*range(EDGE, len(SIGNS)), *inventory.classes.values(), *common.tolist()]
    is_in = inventory.is_in[:, terms]
    holding = [is_in[seen[:, place]] for place in (LEFT, RIGHT, FAR_LEFT, FAR_RIGHT, STRESS)]
    # Some need both sides, as `V _ V` and `# _ C` do.
    is_plain = inventory.is_in[:, [EDGE, inventory.classes["V"], inventory.classes["C"]]]
    holding += [x[:, None] & is_plain[seen[:, RIGHT]] for x in is_plain[seen[:, LEFT]].T]
    counts = np.hstack(holding) * weights.astype(np.float32)[:, None]
    order = np.argsort(patterns, kind="stable")
    return np.add.reduceat(counts[order], starts_of(np.bincount(patterns))[:-1])


def costs_of_splits(
    inventory: Inventory, counts: Floats, sizes: Indices, tried: Words, trust: Doubles
) -> Floats:
    """Give them by two patterns. A cost is -1 if the two can never have one sound.

    :param counts: As `environments` gives them.
    :param trust: For each pattern, the share of the price that it pays for an unexplained split.
    """
    is_consonant = inventory.kinds[tried[:, 0]] > VOWEL
    most = np.where(is_consonant, UNEXPLAINED, UNEXPLAINED_VOWEL) * trust
    return _costs(counts, sizes.astype(float), tried, most)


@kernel
def _costs(counts: Floats, sizes: Doubles, tried: Words, most: Doubles) -> Floats:
    costs = np.full((len(sizes), len(sizes)), -1.0, np.float32)
    for p in range(len(sizes)):
        for q in range(p):
            may_meet = False
            for a in tried[p]:
                for b in tried[q]:
                    may_meet |= a == b and a > EDGE
            if may_meet:
                left = whole = entropy(sizes[p], sizes[q])
                for k in range(counts.shape[1]):
                    one, other = min(counts[p, k], sizes[p]), min(counts[q, k], sizes[q])
                    if one or other:
                        outside = entropy(sizes[p] - one, sizes[q] - other)
                        left = min(left, entropy(one, other) + outside)
                share = ((left + _LUCK) / whole - _EXPLAINED) / (_CHANCE - _EXPLAINED)
                fewest, price = min(sizes[p], sizes[q]), min(most[p], most[q])
                cost = SPLIT + min(max(share, 0.0), 1.0) * price * fewest**OPINION
                costs[p, q] = costs[q, p] = min(SLIP * fewest, cost)
    return costs
