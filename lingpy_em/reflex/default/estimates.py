"""A column's likeliest labels, and how likely each source alone finds them."""

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, load, spread, store
from lingpy_em.reflex.default.contexts import (
    ALL_SOURCES,
    ALONE,
    CONTEXT_NAMES,
    CONTEXTS,
    NARROW,
    POOLED,
    Keys,
    counted_trait,
)
from lingpy_em.reflex.default.segments import (
    FIRST_SEGMENT,
    GAP,
    KIND,
    LETTER,
    MARKS,
    SCA,
    Numbers,
)
from lingpy_em.reflex.default.tally import count, mix
from lingpy_em.reflex.default.target import Target, prior

CANDIDATES = 8
#: Stands for a candidate where there are too few.
NONE = -1

#: A source's estimates for a candidate.
ESTIMATE_NAMES = (
    *CONTEXT_NAMES,
    *(f"pooled_{name}" for name in CONTEXT_NAMES[:POOLED]),
    # The mean of the narrow ones, and that from likeness alone.
    "narrow", "likeness",
    # 1 or 0: what the candidate shares with the source's segment, and whether they have met.
    "is_same", "same_letter", "same_marks", "same_class", "same_kind", "attested",
)  # fmt: skip
POOL, ESTIMATES = CONTEXTS, len(ESTIMATE_NAMES)
MEAN, PRIOR, IS_SAME, SAME_LETTER, SAME_MARKS, SAME_CLASS, SAME_KIND, ATTESTED = range(
    ESTIMATE_NAMES.index("narrow"), ESTIMATES
)


@kernel
def choose(
    grid: Numbers, weights: Floats, votes: Floats, totals: Floats, target: Target, chosen: Numbers
) -> None:
    """Each column's candidates: by the votes, the sources' own segments, and likeness."""
    labels, width, uses = len(votes), votes.shape[2], target.labels.uses
    voted, shares = np.empty((labels, width), np.float32), np.float32(1) / totals
    for label in range(labels):
        for j in range(0, width, LANES):
            summed = spread(0)
            for b in range(len(totals)):
                at = b * width + j
                summed += load(votes, label * totals.size + at) * load(shares, at)
            store(voted, label * width + j, summed)
    merit, best = np.empty(labels, np.float32), np.empty(CANDIDATES, np.float32)
    for j in range(grid.shape[1]):
        merit[:], best[:] = 0, 0
        for k in range(len(grid)):
            x = grid[k, j] if grid[k, j] >= FIRST_SEGMENT else GAP
            weight, odds = np.float32(weights[k] + 0.5 / len(grid)), target.odds[x]
            for label in range(labels):
                merit[label] += weight * odds[label] * uses[label]
            merit[x] += weight * (odds[x] + 0.3) + 0.02
        for label in range(labels):
            value, place = merit[label] + voted[label, j], CANDIDATES
            while place and value > best[place - 1]:
                place -= 1
                if place + 1 < CANDIDATES:
                    best[place + 1], chosen[j, place + 1] = best[place], chosen[j, place]
                best[place], chosen[j, place] = value, label


@kernel
def estimate(
    x: int, keys: Keys, source: int, chosen: Numbers, target: Target, own: Floats, support: Floats
) -> None:
    """Fill in one source's estimates for each candidate, and its counts of each context.

    A narrow context backs off to the segment alone, that to all sources, and at last to likeness.

    :param x: Its segment in the column. `keys` are those of that cell.
    """
    tally, traits, one = target.tally, target.labels.traits, np.float32(1)
    for row in range(MEAN):  # apart from the next loop, so that memory is fetched for all at once
        context = row if row < POOL else row - POOL
        support[row] = count(tally, mix(keys[context], source if row < POOL else ALL_SOURCES))
    for row in range(MEAN):
        context, left = row if row < POOL else row - POOL, support[row]
        key = mix(keys[context], source if row < POOL else ALL_SOURCES)
        for y in range(CANDIDATES):
            own[row, y] = 0
            if left > 1e-4 and chosen[y] != NONE:
                own[row, y] = count(tally, mix(key, counted_trait(context, chosen[y], x, traits)))
                left -= own[row, y] if context < NARROW else 0  # a wider trait can count twice
    x = x if x >= FIRST_SEGMENT else GAP
    copying = 0.5 * target.sameness[source]
    for y in range(CANDIDATES):
        label = max(chosen[y], 0)
        own[IS_SAME, y], own[ATTESTED, y] = label == x, own[ALONE, y] > 0
        own[SAME_LETTER, y] = traits[label, LETTER] == traits[x, LETTER]
        own[SAME_MARKS, y] = traits[label, MARKS] == traits[x, MARKS]
        own[SAME_CLASS, y] = traits[label, SCA] == traits[x, SCA]
        own[SAME_KIND, y] = traits[label, KIND] == traits[x, KIND]
        own[PRIOR, y] = prior(target.odds, target.labels.uses, x, label)
        own[POOL, y] = (own[POOL, y] + own[PRIOR, y] + own[IS_SAME, y]) / (support[POOL] + 2)
        # MEAN holds the last resort of the source's own counts, until it is worked out.
        own[MEAN, y] = (1 - copying) * own[POOL, y] + copying * own[IS_SAME, y]
        own[ALONE, y] = (own[ALONE, y] + 2 * own[MEAN, y]) / (support[ALONE] + 2)
    for row in range(POOL + 1, MEAN):
        scale = one / (support[row] + one)
        for y in range(CANDIDATES):
            own[row, y] = (own[row, y] + own[POOL, y]) * scale
    for row in range(NARROW, CONTEXTS):
        scale = one / (support[row] + one + one)
        for y in range(CANDIDATES):
            own[row, y] = (own[row, y] + np.float32(0.1) + own[MEAN, y]) * scale
    own[MEAN] = 0
    for row in range(1, NARROW):
        scale = one / (support[row] + one + one)
        for y in range(CANDIDATES):
            own[row, y] = (own[row, y] + own[ALONE, y] + own[ALONE, y]) * scale
            own[MEAN, y] += own[row, y] * np.float32(1 / (NARROW - 1))
