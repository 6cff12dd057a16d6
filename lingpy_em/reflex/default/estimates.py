"""A column's likeliest labels, and how likely each source alone finds them."""

import math

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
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
from lingpy_em.reflex.default.target import Target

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
def source_weights(sources: Numbers, reliability: Floats) -> tuple[Floats, Floats]:
    """Each source's weight in a pattern; and in a mean, where the best ones count far more."""
    in_pattern, in_mean = np.empty(len(sources), np.float32), np.empty(len(sources), np.float32)
    total = 0.0
    for k in range(len(sources)):
        in_mean[k] = math.exp(10 * reliability[sources[k]])
        total += in_mean[k]
    for k in range(len(sources)):
        in_mean[k] /= total
        in_pattern[k] = reliability[sources[k]] * (0.5 + math.sqrt(in_mean[k]))
    return in_pattern, in_mean


@kernel
def choose(
    grid: Numbers, j: int, weights: Floats, votes: Floats, target: Target, chosen: Numbers
) -> None:
    """Put the candidates in `chosen`: by the votes, the sources' own segments, and likeness."""
    merit = np.zeros(votes.shape[1], np.float32)
    for b in range(len(votes)):
        for y in range(len(merit)):
            merit[y] += votes[b, y]
    for k in range(len(grid)):
        x, weight = grid[k, j], weights[k] + 0.5 / len(grid)
        merit[x if x >= FIRST_SEGMENT else GAP] += 0.3 * weight + 0.02
        for y in range(len(merit)):
            merit[y] += weight * target.odds[x, y] / target.odds_sum[x]
    for place in range(CANDIDATES):
        best = GAP
        for y in range(len(merit)):
            best = y if merit[y] > merit[best] else best
        if merit[best] > 0:
            chosen[place], merit[best] = best, 0


@kernel
def estimate(
    grid: Numbers, j: int, keys: Keys, sources: Numbers, chosen: Numbers, target: Target
) -> tuple[Floats, Floats]:
    """Each source's estimates for each candidate, and its counts of each context.

    A narrow context backs off to the segment alone, that to all sources, and at last to likeness.
    """
    tally, traits = target.tally, target.labels.traits
    estimates = np.zeros((len(grid), ESTIMATES, CANDIDATES), np.float32)
    support = np.empty((len(grid), MEAN), np.float32)
    for k in range(len(grid)):
        x, own = grid[k, j], estimates[k]
        for row in range(MEAN):
            context = row if row < POOL else row - POOL
            key = mix(keys[k, j, context], sources[k] if row < POOL else ALL_SOURCES)
            support[k, row] = left = count(tally, key)
            for y in range(CANDIDATES):
                if left < 1e-6 or chosen[y] == NONE:
                    break
                trait = counted_trait(context, chosen[y], x, traits)
                own[row, y] = count(tally, mix(key, trait))
                left -= own[row, y] if context < NARROW else 0  # a wider trait can count twice
        x = x if x >= FIRST_SEGMENT else GAP
        copying = 0.5 * target.sameness[sources[k]]
        for y in range(CANDIDATES):
            label = max(chosen[y], 0)
            own[IS_SAME, y], own[ATTESTED, y] = label == x, own[ALONE, y] > 0
            own[SAME_LETTER, y] = traits[label, LETTER] == traits[x, LETTER]
            own[SAME_MARKS, y] = traits[label, MARKS] == traits[x, MARKS]
            own[SAME_CLASS, y] = traits[label, SCA] == traits[x, SCA]
            own[SAME_KIND, y] = traits[label, KIND] == traits[x, KIND]
            own[PRIOR, y] = target.odds[x, label] / target.odds_sum[x]
            own[POOL, y] = (own[POOL, y] + own[PRIOR, y] + own[IS_SAME, y]) / (support[k, POOL] + 2)
            for row in range(POOL + 1, MEAN):
                own[row, y] = (own[row, y] + own[POOL, y]) / (support[k, row] + 1)
            base = (1 - copying) * own[POOL, y] + copying * own[IS_SAME, y]
            own[ALONE, y] = (own[ALONE, y] + 2 * base) / (support[k, ALONE] + 2)
            for row in range(1, NARROW):
                own[row, y] = (own[row, y] + 2 * own[ALONE, y]) / (support[k, row] + 2)
                own[MEAN, y] += own[row, y] / (NARROW - 1)
            for row in range(NARROW, CONTEXTS):
                own[row, y] = (own[row, y] + 0.1 + base) / (support[k, row] + 2)
    return estimates, support
