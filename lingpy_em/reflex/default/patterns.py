"""Votes of the training columns that are most like a question's, in all languages at once.

Counts for one source cannot tell that *t* in one language with *d* in another means something else
than with *t*. Whole columns are the correspondence patterns of List (2019).
"""

import math

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.reflex.default.log_odds import LogOdds
from lingpy_em.reflex.default.segments import BEGIN, FINISH, GAP, Numbers
from lingpy_em.reflex.default.target import LabelledSites

#: How a training column compares with the question's: the weight of the languages that have the
#: same segment, and of those that differ, by how much; the mean score of all pairs of cells, also
#: of different languages, which helps where sets are sparse; and all that in one share.
SAME, DIFFERENT, CORRESPONDING, AGREEMENT = range(4)

#: Seven ways to weigh a training column, set by hand. Its log weight has factors for SAME,
#: DIFFERENT and CORRESPONDING; for the AGREEMENT of the column before, the column after and the
#: whole set; and a constant.
WEIGHTING_NAMES = "loose", "strict", "corresponding", "left", "right", "around", "whole_set"
WEIGHTINGS = np.array(
    [
        [2.0, -2.5, 0.0, 0.0, 0.0, 0.0, -1.0],
        [3.0, -6.0, 0.5, 0.0, 0.0, 0.0, -1.0],
        [0.3, -0.5, 2.5, 0.0, 0.0, 0.0, -5.0],
        [1.0, -2.0, 1.0, 4.0, 0.5, 0.0, -5.0],
        [1.0, -2.0, 1.0, 0.5, 4.0, 0.0, -5.0],
        [0.7, -2.0, 1.0, 2.5, 2.5, 2.0, -6.0],
        [0.5, -2.0, 1.0, 1.0, 1.0, 12.0, -11.0],
    ],
    np.float32,
)


@kernel
def compare(
    grid: Numbers,
    sources: Numbers,
    weights: Floats,
    columns: LabelledSites,
    scores: LogOdds,
    phone_segment: Numbers,
) -> Floats:
    """The four measures for each of a question's columns and each of the target's.

    :param grid: The question's aligned words, a row for each source.
    """
    general, phone, specific = scores
    cell_start, cell_phone = columns.cell_start, columns.phone
    measures = np.zeros((grid.shape[1], len(columns.label), 4), np.float32)
    by_phone = np.empty((len(phone_segment), 3), np.float32)
    corresponding = np.empty(len(phone_segment), np.float32)
    for j in range(grid.shape[1]):
        by_phone[:], corresponding[:] = 0, 0
        total = 0.0
        for k in range(len(sources)):
            x, weight = grid[k, j], weights[k]
            for y in range(phone.shape[1]):
                q = phone[sources[k], y]
                if q >= 0 and y == x:
                    by_phone[q, SAME] = weight * (0.4 if x <= FINISH else 1.0)
                elif q >= 0:
                    by_phone[q, DIFFERENT] = weight * min(max(1 - general[x, y] / 4, 0.4), 1.2)
            if x > FINISH:
                p, own = phone[sources[k], x], 0
                if 0 <= p < len(specific):
                    own = len(specific)
                    for q in range(own):
                        corresponding[q] += weight * specific[p, q]
                for q in range(own, len(phone_segment)):
                    corresponding[q] += weight * general[x, phone_segment[q]]
            total += weight if x > FINISH else 0.3 * weight
        edge = grid[0, j] if grid[0, j] == BEGIN or grid[0, j] == FINISH else GAP
        for q in range(len(phone_segment)):
            y = phone_segment[q]
            if edge != GAP or y in (BEGIN, FINISH):
                by_phone[q, CORRESPONDING] = 1.5 if y == edge else -9.0
            else:
                by_phone[q, CORRESPONDING] = 0.0 if y == GAP else corresponding[q] / total
        for c in range(len(columns.label)):
            same = different = summed = np.float32(0)
            for i in range(np.uint32(cell_start[c]), np.uint32(cell_start[c + 1])):
                q = np.uint32(cell_phone[i])
                same += by_phone[q, SAME]
                different += by_phone[q, DIFFERENT]
                summed += by_phone[q, CORRESPONDING]
            summed /= cell_start[c + 1] - cell_start[c]
            measures[j, c, SAME], measures[j, c, DIFFERENT] = same, different
            measures[j, c, CORRESPONDING] = summed
            share = same + 0.1 * min(max(summed, 0.0), 3.0)
            measures[j, c, AGREEMENT] = share / (same + different + 0.4)
    return measures


@kernel
def set_agreement(measures: Floats, sets: Numbers) -> Floats:
    """How much of the question each of the target's sets holds, as with a shared morpheme."""
    agreement = np.zeros(sets[-1] + 1 if len(sets) else 0, np.float32)
    best = np.empty(len(agreement), np.float32)
    for j in range(1, len(measures) - 1):
        best[:] = 0
        for c in range(len(sets)):
            best[sets[c]] = max(best[sets[c]], measures[j, c, AGREEMENT])
        for s in range(len(best)):
            agreement[s] += best[s] / (len(measures) - 2)
    return agreement


@kernel
def vote(
    measures: Floats,
    j: int,
    of_sets: Floats,
    columns: LabelledSites,
    votes: Floats,
    log_totals: Floats,
) -> None:
    """Fill in each weighting's share for each label, and the log of its total weight."""
    label, sets = columns.label, columns.set
    voters, weights = (
        np.empty(len(label), np.int32),
        np.empty((len(label), len(WEIGHTINGS)), np.float32),
    )
    found = 0
    log_totals[:] = 0
    for c in range(len(label)):
        same, different = measures[j, c, SAME], measures[j, c, DIFFERENT]
        corresponding = measures[j, c, CORRESPONDING]
        if corresponding > 0.7 or same > 0.3 * different:
            before = measures[j - 1, c - 1, AGREEMENT] if j > 0 and c > 0 else 0.0
            last = j + 1 == len(measures) or c + 1 == len(label)
            after = 0.0 if last else measures[j + 1, c + 1, AGREEMENT]
            for b in range(len(WEIGHTINGS)):
                weight = WEIGHTINGS[b, 0] * same + WEIGHTINGS[b, 1] * different + WEIGHTINGS[b, 6]
                weight += WEIGHTINGS[b, 2] * corresponding + WEIGHTINGS[b, 3] * before
                weights[found, b] = (
                    weight + WEIGHTINGS[b, 4] * after + WEIGHTINGS[b, 5] * of_sets[sets[c]]
                )
                log_totals[b] = max(log_totals[b], weights[found, b])
            voters[found] = c
            found += 1
    votes[:] = 0
    for b in range(len(WEIGHTINGS)):
        total = math.exp(-log_totals[b])  # a vote for none, which matters where all weights are low
        for i in range(found):
            if weights[i, b] > log_totals[b] - 8:
                weight = math.exp(weights[i, b] - log_totals[b])
                votes[b, label[voters[i]]] += weight
                total += weight
        for y in range(votes.shape[1]):
            votes[b, y] /= total
        log_totals[b] += math.log(total)
