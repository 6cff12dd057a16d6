"""The numbers that speak for each candidate label of each column of a question."""

import math
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, load, rough_exp, rough_log, spread, store
from lingpy_em.numeric.network import input_names
from lingpy_em.reflex.default.contexts import (
    ALONE,
    BOTH_SIDES,
    CONTEXT_NAMES,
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
    choose,
    estimate,
)
from lingpy_em.reflex.default.patterns import WEIGHTING_NAMES, WEIGHTINGS, Phones, vote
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
from lingpy_em.reflex.default.sites import AlignedSets, grid_of
from lingpy_em.reflex.default.sources import VIEW_NAMES, column_views, source_weights, word_views
from lingpy_em.reflex.default.target import Target, recount

#: The most reliable sources, whose estimates the ranker sees apart.
BEST_SOURCES = 3
#: Each group is in the order in which its kernel fills it in.
_GROUPS = (
    input_names(["mean"], ESTIMATE_NAMES),
    input_names(["product"], ("narrow", *CONTEXT_NAMES[1:NARROW])),
    input_names(VIEW_NAMES, ("share", "log_share", "product", "is_same")),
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
MEANS, PRODUCTS, VIEWS, EXTREMES, OF_BEST_SOURCES, VOTES, DESCRIPTION, WIDTH = accumulate(
    map(len, _GROUPS), initial=0
)
# The kernels take two rows of estimates at a time, and check no bounds.
assert LANES == 2 * CANDIDATES and ESTIMATES % 2 == NARROW % 2 == IS_SAME % 2 == 0
#: Added before a logarithm is taken, so that the ranker does not dwell on degrees of "hardly".
FLOOR = np.float32(0.002)


class Evidence(NamedTuple):
    #: By column and candidate.
    labels: Numbers
    inputs: Floats


@kernel
def gather(
    questions: AlignedSets,
    keys: Keys,
    left_out: Numbers,
    wanted: Numbers,
    voters: np.ndarray,
    target: Target,
    phones: Phones,
) -> Evidence:
    """For all columns of all questions in turn. A question's words have their sources' order.

    :param left_out: For each question, a known set that must have no bearing on it; or NONE.
    :param wanted: Empty; or for each column, a label that must be among its candidates, or NONE.
    """
    total = 0
    for s in range(len(left_out)):
        total += grid_of(questions, s)[1].shape[1]
    labels = np.full((total, CANDIDATES), NONE, np.int32)
    inputs = np.zeros((total, CANDIDATES, WIDTH), np.float32)
    column = cell = 0
    for s in range(len(left_out)):
        if left_out[s] != NONE:
            voters[s, left_out[s]] = False
            recount(target, left_out[s], np.int64(-1))
        sources, grid = grid_of(questions, s)
        size, width = grid.shape
        in_pattern, weights = source_weights(sources, target.reliability)
        votes, totals = vote(
            grid, sources, in_pattern, voters[s], target.known, phones, len(target.labels.uses)
        )
        choose(grid, weights, votes, totals, target, labels[column:])
        views = word_views(grid, sources, weights, target.paths, target.language)
        found = np.empty((size, ESTIMATES, CANDIDATES), np.float32)
        seen = np.empty((size, MEAN), np.float32)
        for j in range(width):
            chosen, out = labels[column], inputs[column]
            if len(wanted) and wanted[column] != NONE and wanted[column] not in chosen:
                chosen[-1] = wanted[column]
            for k in range(size):
                cell_keys = keys[cell + k * width + j]
                estimate(grid[k, j], cell_keys, sources[k], chosen, target, found[k], seen[k])
            _means(found, weights, chosen, out)
            column_views(grid[:, j], found[:, MEAN], weights, views)
            _in_views(found, views, out)
            _extremes(found, seen, weights, sources, target, out)
            for b in range(len(WEIGHTINGS)):
                log_total, at = min(math.log(totals[b, j]), 12.0), VOTES + 3 * b
                for y in range(CANDIDATES):
                    share = votes[max(chosen[y], 0), b, j] / totals[b, j]
                    out[y, at], out[y, at + 1] = share, math.log(share + FLOOR)
                    out[y, at + 2] = log_total
            _describe(grid, j, weights, sources, seen, target, chosen, out)
            column += 1
        cell += grid.size
        if left_out[s] != NONE:
            recount(target, left_out[s], np.int64(1))
    return Evidence(labels, inputs)


@kernel
def _means(estimates: Floats, weights: Floats, chosen: Numbers, inputs: Floats) -> None:
    """Weighted means over the sources: arithmetic, and geometric, in which one can veto a label."""
    size, both = len(estimates), np.empty((ESTIMATES + NARROW, CANDIDATES), np.float32)
    for at in range(0, ESTIMATES * CANDIDATES, LANES):  # two rows at a time
        mean = logs = spread(0)
        for k in range(size):
            lanes = load(estimates, k * ESTIMATES * CANDIDATES + at)
            mean += weights[k] * lanes
            logs += weights[k] * rough_log(lanes + 1e-4)
        store(both, at, rough_log(mean + FLOOR) if at < IS_SAME * CANDIDATES else mean)
        if at < NARROW * CANDIDATES:
            store(both, ESTIMATES * CANDIDATES + at, rough_exp(logs))
    for y in range(CANDIDATES):
        # The first product is for all sources alike, as if they were partly independent.
        product = 1.0
        for k in range(size):
            product *= estimates[k, MEAN, y] + 1e-4
        both[ESTIMATES, y] = product ** (1 / math.sqrt(size))
        for row in range(ESTIMATES):
            inputs[y, MEANS + row] = both[row, y]
    for row in range(NARROW):
        products, total = both[ESTIMATES + row], 1e-30
        for y in range(CANDIDATES):
            total += products[y] * (chosen[y] != NONE)
        for y in range(CANDIDATES):
            inputs[y, PRODUCTS + row] = math.log(np.float32(products[y] / total + FLOOR))


@kernel
def _in_views(estimates: Floats, views: Floats, inputs: Floats) -> None:
    """The chief of those means again, with the sources weighed in other ways."""
    sums = np.empty((3, LANES), np.float32)
    for view, weights in enumerate(views):
        mean = logs = same = spread(0)
        weight = products = np.float32(0)
        for k in range(len(estimates)):
            lanes = load(estimates, (k * ESTIMATES + MEAN) * CANDIDATES)  # and a row too many
            mean += weights[k] * lanes
            logs += weights[k] * rough_log(lanes + 1e-4)
            same += weights[k] * load(estimates, (k * ESTIMATES + IS_SAME) * CANDIDATES)
            weight += weights[k]
        store(sums, 0, mean * (1 / weight))
        store(sums, LANES, rough_exp(logs * (1 / weight)))
        store(sums, 2 * LANES, same * (1 / weight))
        for y in range(CANDIDATES):
            products += sums[1, y]
        for y in range(CANDIDATES):
            out = inputs[y, VIEWS + 4 * view :]
            out[0], out[1], out[3] = sums[0, y], math.log(sums[0, y] + FLOOR), sums[2, y]
            out[2] = math.log(sums[1, y] / products + FLOOR)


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
        out[5], out[6] = math.log1p(labels.uses[label]), math.log1p(len(target.known.label))
        out[7], out[8], out[9] = gaps, gaps_before, gaps_after
        out[10], out[11], out[12] = seen, seen_whole, sameness
        out[13], out[14] = grid[0, j] == BEGIN, grid[0, j] == FINISH
        out[15], out[16] = math.log(len(grid)), j / grid.shape[1]
