"""Votes of the training columns that are most like a question's, in all languages at once.

Counts for one source cannot tell that *t* in one language with *d* in another means something else
than with *t*. Whole columns are the correspondence patterns of List (2019).
"""

import math
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, larger, load, rough_exp, smaller, spread, store, total
from lingpy_em.numeric.network import dense
from lingpy_em.reflex.default.labels import KnownSets
from lingpy_em.reflex.default.log_odds import LogOdds
from lingpy_em.reflex.default.segments import BEGIN, FINISH, GAP, LETTER, Numbers
from lingpy_em.reflex.default.sites import AlignedSets, grid_of
from lingpy_em.reflex.default.tally import mix

#: Only this many sets vote on a question. Choosing them costs a small part of what a vote does.
MAX_VOTERS = 300
_BIGRAMS = 256

#: How a training column compares with the question's: the weight of the languages that have the
#: same segment, and of those that differ, by how much; the mean score of all pairs of cells, also
#: of different languages, which helps where sets are sparse. Its *agreement* is all that in one.
SAME, DIFFERENT, CORRESPONDING = range(3)

#: Seven ways to weigh a training column, set by hand. Its log weight has factors for SAME,
#: DIFFERENT and CORRESPONDING; for the agreement of the column before, the column after and the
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


class Phones(NamedTuple):
    """`LogOdds` for one target. Only its nearest languages have phones of their own."""

    #: By language and segment: whether it has it, and the number that it has here.
    is_used: np.ndarray
    number: Numbers
    #: By that number. The first ones are those of the segments.
    segment: Numbers
    scores: Floats


def phones_of(scores: LogOdds, nearest: Indices) -> Phones:
    languages, segments = scores.phone.shape
    own = scores.phone[nearest]
    rows, found = np.nonzero((own >= 0) & (own < len(scores.specific)))
    number = np.tile(np.arange(segments, dtype=np.int32), (languages, 1))
    number[nearest[rows], found] = segments + np.arange(len(found))
    segment = np.append(np.arange(segments), found).astype(np.int32)
    table = scores.general.take(segment, 0).take(segment, 1)
    table[segments:, segments:] = scores.specific.take(own[rows, found], 0).take(
        own[rows, found], 1
    )
    return Phones(scores.phone >= 0, number, segment, table)


class Voters:
    """Chooses the known sets that share most pairs of letters with a question."""

    def __init__(self, known: KnownSets, traits: Numbers) -> None:
        self._traits, bigrams = traits, _bigrams(known.sources, traits)
        # The last row is the bias of a layer, and here breaks ties.
        self._layer = np.vstack([bigrams.T, np.arange(len(bigrams)) * 1e-7], dtype=np.float32)

    def of(self, questions: AlignedSets) -> np.ndarray:
        """By question and known set, whether it votes."""
        if self._layer.shape[1] <= MAX_VOTERS:
            return np.ones((len(questions.set_start) - 1, self._layer.shape[1]), bool)
        likeness = dense(_bigrams(questions, self._traits), self._layer)
        return likeness >= np.partition(likeness, -MAX_VOTERS)[:, -MAX_VOTERS, None]


@kernel
def _bigrams(sets: AlignedSets, traits: Numbers) -> Floats:
    """For each set, a vector of length 1."""
    found = np.zeros((len(sets.set_start) - 1, _BIGRAMS), np.float32)
    for s in range(len(found)):
        before = seen = 0
        for segment in grid_of(sets, s)[1].ravel():
            if segment != GAP:
                letter = traits[segment, LETTER]
                if segment != BEGIN:
                    found[s, mix(mix(0, before), letter) & _BIGRAMS - 1] += 1
                    seen += 1
                before = letter
        for i in range(_BIGRAMS):
            found[s, i] = math.sqrt(found[s, i] / seen)
    return found


@kernel
def vote(
    grid: Numbers,
    sources: Numbers,
    weights: Floats,
    voters: np.ndarray,
    known: KnownSets,
    phones: Phones,
    labels: int,
) -> tuple[Floats, Floats]:
    """By label, weighting and column: the votes. By weighting and column: their total.

    The question's columns are the lanes. They are padded with at least one that agrees with none.

    :param grid: The question's aligned words, a row for each source.
    """
    width = (grid.shape[1] // LANES + 1) * LANES
    measures, agreement, of_sets = _compare(grid, sources, weights, voters, known, phones, width)
    votes = np.zeros((labels, len(WEIGHTINGS), width), np.float32)
    # There is one vote for none, which matters where all weights are low.
    totals, c = np.ones((len(WEIGHTINGS), width), np.float32), 0
    for s in range(len(voters)):
        if not voters[s]:
            continue
        for label in known.label[known.column_start[s] : known.column_start[s + 1]]:
            for j in range(0, width, LANES):
                at = 3 * c * width + j
                same, different = load(measures, at), load(measures, at + DIFFERENT * width)
                corresponding = load(measures, at + CORRESPONDING * width)
                before = load(agreement, (c + 1) * width + j - 1)
                after = load(agreement, (c + 3) * width + j + 1)
                margin = larger(corresponding - 0.7, same - 0.3 * different)
                counts = smaller(larger(100 * margin, 0), 1)
                for b in range(len(WEIGHTINGS)):
                    factors = WEIGHTINGS[b]
                    log = factors[0] * same + (factors[5] * of_sets[s] + factors[6])
                    log += factors[1] * different + factors[2] * corresponding
                    log += factors[3] * before + factors[4] * after
                    weight = counts * rough_exp(smaller(larger(log, -30), 70))
                    at = (label * len(WEIGHTINGS) + b) * width + j
                    store(votes, at, load(votes, at) + weight)
                    store(totals, b * width + j, load(totals, b * width + j) + weight)
            c += 1
    return votes, totals


@kernel
def _compare(
    grid: Numbers,
    sources: Numbers,
    weights: Floats,
    voters: np.ndarray,
    known: KnownSets,
    phones: Phones,
    width: int,
) -> tuple[Floats, Floats, Floats]:
    """The measures and the agreement of the voters' columns. The latter has empty rows at its ends.

    And for each set, how much of the question it holds, as with a shared morpheme.
    """
    by_segment = _matches(grid, sources, weights, phones, width)
    by_phone = _correspondence(grid, sources, weights, phones, width)
    # Where each language's part of that table starts. The last is for those that are no sources.
    block, columns = by_segment[0].size, 0
    place = np.full(len(phones.number), len(sources) * block)
    for k in range(len(sources)):
        place[sources[k]] = k * block
    for s in range(len(voters)):
        columns += voters[s] * (known.column_start[s + 1] - known.column_start[s])
    measures = np.empty((columns, 3, width), np.float32)
    agreement = np.zeros((columns + 5, width), np.float32)
    of_sets, inner = np.zeros(len(voters), np.float32), np.zeros(width, np.float32)
    inner[1 : grid.shape[1] - 1] = 1 / (grid.shape[1] - 2)
    first = 0
    for s in range(len(voters)):
        if not voters[s]:
            continue
        languages, cells = grid_of(known.sources, s)
        for j in range(0, width, LANES):
            best = spread(0)
            for c in range(cells.shape[1]):
                same = different = summed = spread(0)
                for i in range(len(languages)):
                    language, y = np.uint32(languages[i]), np.uint32(cells[i, np.uint32(c)])
                    summed += load(by_phone, phones.number[language, y] * width + j)
                    at = place[language] + 2 * y * width + j
                    same += load(by_segment, at)
                    different += load(by_segment, at + width)
                summed, at = summed * (1 / len(languages)), 3 * (first + c) * width + j
                store(measures, at, same)
                store(measures, at + DIFFERENT * width, different)
                store(measures, at + CORRESPONDING * width, summed)
                share = (same + 0.1 * smaller(larger(summed, 0), 3)) / (same + different + 0.4)
                store(agreement, (first + c + 2) * width + j, share)
                best = larger(best, share)
            of_sets[s] += total(best * load(inner, j))
        first += cells.shape[1]
    return measures, agreement, of_sets


@kernel
def _matches(
    grid: Numbers, sources: Numbers, weights: Floats, phones: Phones, width: int
) -> Floats:
    """By source, its segment in a known column, SAME or DIFFERENT, and the question's column."""
    found = np.empty((len(sources) + 1, phones.number.shape[1], 2, width), np.float32)
    for at in range(len(sources) * found[0].size, found.size, LANES):
        store(found, at, spread(0))
    scores = np.zeros(width, np.float32)
    for k in range(len(sources)):
        for y in range(found.shape[1]):
            if phones.is_used[sources[k], y]:
                for j in range(grid.shape[1]):
                    scores[j] = phones.scores[y, np.uint32(grid[k, j])]
                for j in range(0, width, LANES):
                    at = 2 * (k * found.shape[1] + y) * width + j
                    distance = smaller(larger(1 - 0.25 * load(scores, j), 0.4), 1.2)
                    store(found, at, spread(0))
                    store(found, at + width, weights[k] * distance)
        for j, x in enumerate(grid[k]):
            found[k, x, SAME, j] = weights[k] * (0.4 if x <= FINISH else 1.0)
            found[k, x, DIFFERENT, j] = 0
    return found


@kernel
def _correspondence(
    grid: Numbers, sources: Numbers, weights: Floats, phones: Phones, width: int
) -> Floats:
    """By phone and the question's column."""
    found = np.zeros((len(phones.segment), width), np.float32)
    summed = np.empty(len(found), np.float32)
    for j in range(grid.shape[1]):
        summed[:], weight = 0, 0.0
        for k in range(len(sources)):
            if grid[k, j] > FINISH:
                scores = phones.scores[phones.number[sources[k], grid[k, j]]]
                for q in range(len(summed)):
                    summed[q] += weights[k] * scores[q]
            weight += weights[k] * (1.0 if grid[k, j] > FINISH else 0.3)
        edge, scale = grid[0, j] if grid[0, j] <= FINISH else GAP, 1 / weight
        for q, y in enumerate(phones.segment):
            if edge != GAP or y in (BEGIN, FINISH):
                found[q, j] = 1.5 if y == edge else -9.0
            elif y != GAP:
                found[q, j] = summed[q] * scale
    return found
