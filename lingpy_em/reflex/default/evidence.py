"""The numbers that speak for each candidate label of each column of a question."""

import math
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.network import input_names
from lingpy_em.reflex.default.contexts import (
    ALONE,
    BOTH_SIDES,
    CONTEXT_NAMES,
    CONTEXTS,
    NARROW,
    Keys,
)
from lingpy_em.reflex.default.estimates import (
    ATTESTED,
    CANDIDATES,
    ESTIMATE_NAMES,
    ESTIMATES,
    IS_SAME,
    MEAN,
    NONE,
    PRIOR,
    choose,
    estimate,
    source_weights,
)
from lingpy_em.reflex.default.log_odds import LogOdds
from lingpy_em.reflex.default.patterns import (
    WEIGHTING_NAMES,
    WEIGHTINGS,
    compare,
    set_agreement,
    vote,
)
from lingpy_em.reflex.default.segments import (
    BEGIN,
    BOUNDARY,
    FINISH,
    GAP,
    KIND,
    TONE,
    VOWEL,
    Numbers,
)
from lingpy_em.reflex.default.sites import AlignedSets
from lingpy_em.reflex.default.target import Target

#: The most reliable sources, whose estimates the ranker sees apart.
BEST_SOURCES = 3
#: Each group is in the order in which its kernel fills it in.
_GROUPS = (
    input_names(["mean"], ESTIMATE_NAMES),
    input_names(["product"], ("narrow", *CONTEXT_NAMES[1:NARROW])),
    (
        "highest", "highest_alone", "highest_both_sides", "copied", "unweighted", "unweighted_same",
        "unweighted_attested", "share", "share_alone", "share_both_sides", "lowest", "log_pairs",
        "untested",
    ),
    input_names(
        [f"source{n + 1}" for n in range(BEST_SOURCES)],
        ("estimate", "log_estimate", "is_same", "support", "reliability"),
    ),
    input_names(WEIGHTING_NAMES, ("votes", "log_votes", "log_total")),
    (
        "is_gap", "is_vowel", "is_tone", "is_boundary", "length", "uses", "training_columns",
        "gaps", "gaps_before", "gaps_after", "support", "support_both_sides", "sameness",
        "at_beginning", "at_end", "log_sources", "position",
    ),
)  # fmt: skip
INPUTS = tuple(chain.from_iterable(_GROUPS))
#: Where each group of a candidate's inputs starts.
MEANS, PRODUCTS, EXTREMES, OF_BEST_SOURCES, VOTES, DESCRIPTION, WIDTH = accumulate(
    map(len, _GROUPS), initial=0
)
#: Added before a logarithm is taken, so that the ranker does not dwell on degrees of "hardly".
FLOOR = 0.002


class Evidence(NamedTuple):
    #: By column and candidate.
    labels: Numbers
    inputs: Floats


@kernel
def gather(
    questions: AlignedSets, keys: Keys, target: Target, scores: LogOdds, phone_segment: Numbers
) -> Evidence:
    """For all columns of all questions in turn. A question's words have their sources' order."""
    cells, word_start, language, set_start = questions
    total = 0
    for s in range(len(set_start) - 1):
        total += word_start[set_start[s] + 1] - word_start[set_start[s]]
    labels = np.full((total, CANDIDATES), NONE, np.int32)
    inputs = np.zeros((total, CANDIDATES, WIDTH), np.float32)
    votes = np.empty((len(WEIGHTINGS), len(target.labels.uses)), np.float32)
    log_totals = np.empty(len(WEIGHTINGS), np.float32)
    column = 0
    for s in range(len(set_start) - 1):
        sources = language[set_start[s] : set_start[s + 1]]
        first, stop = word_start[set_start[s]], word_start[set_start[s + 1]]
        grid = cells[first:stop].reshape(len(sources), -1)
        grid_keys = keys[first:stop].reshape(len(sources), -1, CONTEXTS)
        in_pattern, weights = source_weights(sources, target.reliability)
        measures = compare(grid, sources, in_pattern, target.columns, scores, phone_segment)
        of_sets = set_agreement(measures, target.columns.set)
        for j in range(grid.shape[1]):
            vote(measures, j, of_sets, target.columns, votes, log_totals)
            chosen, out = labels[column], inputs[column]
            choose(grid, j, weights, votes, target, chosen)
            estimates, support = estimate(grid, j, grid_keys, sources, chosen, target)
            _means(estimates, weights, chosen, out)
            _extremes(estimates, support, weights, sources, target, out)
            for y in range(CANDIDATES):
                for b in range(len(WEIGHTINGS)):
                    share, at = votes[b, max(chosen[y], 0)], VOTES + 3 * b
                    out[y, at], out[y, at + 1] = share, math.log(share + FLOOR)
                    out[y, at + 2] = min(log_totals[b], 12.0)
            _describe(grid, j, weights, sources, support, target, chosen, out)
            column += 1
    return Evidence(labels, inputs)


@kernel
def _means(estimates: Floats, weights: Floats, chosen: Numbers, inputs: Floats) -> None:
    """Weighted means over the sources: arithmetic, and geometric, in which one can veto a label."""
    size = len(estimates)
    for row in range(ESTIMATES):
        for y in range(CANDIDATES):
            mean = 0.0
            for k in range(size):
                mean += weights[k] * estimates[k, row, y]
            inputs[y, MEANS + row] = math.log(mean + FLOOR) if row <= PRIOR else mean
    product = np.empty(CANDIDATES, np.float32)
    for row in range(NARROW):
        total = 0.0
        for y in range(CANDIDATES):
            log = 0.0
            for k in range(size):
                # The first row is for all sources alike, as if they were partly independent.
                weight = weights[k] if row else 1 / math.sqrt(size)
                log += weight * math.log(estimates[k, row if row else MEAN, y] + np.float32(1e-4))
            product[y] = math.exp(log) if chosen[y] != NONE else 0.0
            total += product[y]
        for y in range(CANDIDATES):
            inputs[y, PRODUCTS + row] = math.log(product[y] / (total + 1e-30) + FLOOR)


@kernel
def _extremes(
    estimates: Floats,
    support: Floats,
    weights: Floats,
    sources: Numbers,
    target: Target,
    inputs: Floats,
) -> None:
    """What the means hide: the most and least that any source says, and what the best ones say."""
    size = len(estimates)
    for y in range(CANDIDATES):
        highest = highest_alone = highest_narrow = copied = pairs = untested = 0.0
        lowest, plain, same, attested, mean, alone, narrow = 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        for k in range(size):
            highest, lowest = (
                max(highest, estimates[k, MEAN, y]),
                min(lowest, estimates[k, MEAN, y]),
            )
            highest_alone = max(highest_alone, estimates[k, ALONE, y])
            highest_narrow = max(highest_narrow, estimates[k, BOTH_SIDES, y])
            copied = max(copied, estimates[k, IS_SAME, y] * target.sameness[sources[k]])
            plain += estimates[k, MEAN, y] / size
            same += estimates[k, IS_SAME, y] / size
            attested += estimates[k, ATTESTED, y] / size
            mean += weights[k] * estimates[k, MEAN, y]
            alone += weights[k] * estimates[k, ALONE, y]
            narrow += weights[k] * estimates[k, BOTH_SIDES, y]
            pairs += estimates[k, ALONE, y] * support[k, ALONE] * estimates[k, ATTESTED, y]
            untested += weights[k] * estimates[k, IS_SAME, y] / (1 + support[k, ALONE])
        out = inputs[y, EXTREMES:]
        out[0], out[1], out[2], out[3] = highest, highest_alone, highest_narrow, copied
        out[4], out[5], out[6], out[7], out[8], out[9] = plain, same, attested, mean, alone, narrow
        out[10], out[11], out[12] = math.log(lowest + FLOOR), math.log1p(pairs), untested
        for place in range(BEST_SOURCES):
            k, out = min(place, size - 1), inputs[y, OF_BEST_SOURCES + 5 * place :]
            out[0], out[1] = estimates[k, MEAN, y], math.log(estimates[k, MEAN, y] + FLOOR)
            out[2], out[3] = estimates[k, IS_SAME, y], math.log1p(support[k, ALONE])
            out[4] = target.reliability[sources[k]] if place < size else 0.0


@kernel
def _describe(
    grid: Numbers,
    j: int,
    weights: Floats,
    sources: Numbers,
    support: Floats,
    target: Target,
    chosen: Numbers,
    inputs: Floats,
) -> None:
    """What kind of label and of column it is, and how much data there is."""
    gaps = gaps_before = gaps_after = seen = seen_whole = sameness = 0.0
    for k in range(len(grid)):
        gaps += weights[k] * (grid[k, j] == GAP)
        gaps_before += weights[k] * (j > 0 and grid[k, j - 1] == GAP)
        gaps_after += weights[k] * (j + 1 < grid.shape[1] and grid[k, j + 1] == GAP)
        seen += weights[k] * math.log1p(support[k, ALONE])
        seen_whole += weights[k] * math.log1p(support[k, BOTH_SIDES])
        sameness += weights[k] * target.sameness[sources[k]]
    labels = target.labels
    for y in range(CANDIDATES):
        label, out = max(chosen[y], 0), inputs[y, DESCRIPTION:]
        kind = labels.traits[label, KIND]
        out[0], out[1], out[2], out[3] = kind == GAP, kind == VOWEL, kind == TONE, kind == BOUNDARY
        out[4] = min(labels.start[label + 1] - labels.start[label], 4)
        out[5], out[6] = math.log1p(labels.uses[label]), math.log1p(len(target.columns.label))
        out[7], out[8], out[9] = gaps, gaps_before, gaps_after
        out[10], out[11], out[12] = seen, seen_whole, sameness
        out[13], out[14] = grid[0, j] == BEGIN, grid[0, j] == FINISH
        out[15], out[16] = math.log(len(grid)), j / grid.shape[1]
