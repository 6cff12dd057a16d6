"""What the other words of a concept say of a pair: the inputs of the graph network.

A word's *circle* is the words that it is probably cognate with, itself included, each weighted by
the cube of that probability. Most inputs are means over the two words' circles.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default.evidence import below_chance, smoothed_means
from lingpy_em.detect.default.neighbours import (
    NeighbourSamples,
    choose_neighbours,
    means_of_rows,
    no_neighbours,
    transpose,
)
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES
from lingpy_em.numeric.network import input_names

#: Tables with a value for every two words. The first probability and its log odds; the languages'
#: share of cognates; whether the language is the same.
DIRECT, LOG_ODDS, KINSHIP, SAME_LANGUAGE = range(4)
#: The same four as means between the two circles, and the kinship of their nearest languages.
BETWEEN_CIRCLES = 4
NEAREST_KIN = 8
#: Of one word with the other's circle; with the words of the other's nearest languages; with the
#: other's synonyms; and its log odds less the other's mean.
WITH_CIRCLE, WITH_KIN, WITH_SYNONYMS, STANDING = range(9, 13)
TABLES = 13
#: For each word: the size of its circle, its best match, its mean match, and its synonyms.
CIRCLE_SIZE, BEST_MATCH, MEAN_MATCH, SYNONYM_COUNT, WORD_MEASURES = range(5)
#: For the concept: its mean probability; that above the languages' kinship; that among distant
#: languages; its share below chance; its mean z-score; its words; its sets per word.
SHARE, SURPLUS, DISTANT_SHARE, SHARE_BELOW, MEAN_Z_SCORE, SIZE, SETS, CONCEPT_MEASURES = range(8)

_PAIR_TABLES = "probability", "log_odds", "kinship", "same_language"
#: Values of either word give the lower and the higher.
_EITHER = "lower", "higher"
INPUTS = (
    *_PAIR_TABLES, *input_names(["between_circles"], _PAIR_TABLES), "nearest_kin", "z_score",
    *input_names(("with_circle", "with_kin", "with_synonyms", "standing"), _EITHER),
    *input_names(("circle_size", "best_match", "mean_match", "synonyms"), _EITHER),
    # From the tables' diagonals.
    *input_names(("circle_cohesion", "circle_kinship", "fit_with_kin"), _EITHER),
    *input_names(["concept"], ("share", "surplus", "distant_share", "below_chance", "z_score")),
    "concept_size", "concept_sets", "languages_below_chance", "languages_z_score",
)  # fmt: skip
WIDTH = len(INPUTS)
#: The first column of each group of inputs.
Z_SCORE, ONE_SIDED, WORDS, SELVES = map(
    INPUTS.index, ("z_score", "with_circle_lower", "circle_size_lower", "circle_cohesion_lower")
)
CONCEPT, LANGUAGES = map(INPUTS.index, ("concept_share", "languages_below_chance"))

# Of two languages: their kinship, and then their `smoothed_means`.
_KINSHIP = 0
# Bounds the inputs that are held at once for a concept of very many words.
_PAIRS_AT_ONCE = 16_384


class Graph(NamedTuple):
    """A concept: each word's language, and each pair's first probability and z-score."""

    languages: Indices
    probabilities: Floats
    z_scores: Floats


def graphs_of(corpus: Corpus, probabilities: Floats, z_scores: Floats) -> list[Graph]:
    slots = map(corpus.pair_slots, range(len(corpus.concepts)))
    return [
        Graph(corpus.language_of[corpus.members(concept)], probabilities[own], z_scores[own])
        for concept, own in enumerate(slots)
    ]


def describe_languages(graphs: Sequence[Graph]) -> Floats:
    """For each two languages, their kinship and their `smoothed_means`."""
    size = max(graph.languages.max() for graph in graphs) + 1
    sums = np.zeros((4, size, size), np.float32)
    for graph in graphs:
        _add_concept(*graph, sums)
    pairs, cognates, below, z_sum = sums + sums.transpose(0, 2, 1)
    kinship = (cognates + 0.3) / (pairs + 1)
    np.fill_diagonal(kinship, 0)
    np.fill_diagonal(kinship, kinship.max(1))
    return np.stack([kinship, *smoothed_means.__wrapped__(below, z_sum, pairs)])  # type: ignore[attr-defined]


def graph_inputs(graphs: Sequence[Graph], of_languages: Floats) -> Iterator[Floats]:
    """The inputs for these concepts' pairs, in the order of their slots, a part at a time."""
    parts = [np.empty((0, WIDTH), np.float32)]
    for graph in graphs:
        size = len(graph.languages)
        tables = np.zeros((TABLES, size, size + -size % LANES), np.float32)
        neighbours = no_neighbours(size), no_neighbours(size), no_neighbours(size)
        words, concept = _first_tables(*graph, of_languages, tables, *neighbours)
        _spread(tables, *neighbours)
        measures = graph.languages, graph.z_scores, of_languages, tables, words, concept
        rows = max(_PAIRS_AT_ONCE // size, 1)
        for first in range(0, size - 1, rows):
            if first:
                yield np.concatenate(parts)
                parts = []
            parts.append(_pair_inputs(*measures, first, first + rows))
    yield np.concatenate(parts)


@kernel
def _add_concept(languages: Indices, probabilities: Floats, z_scores: Floats, sums: Floats) -> None:
    pair = 0
    for i in range(len(languages)):
        for j in range(i + 1, len(languages)):
            z_score = np.float64(z_scores[pair])
            values = (
                1.0,
                np.float64(probabilities[pair]),
                below_chance(z_scores[pair]),
                min(z_score, 2.0),
            )
            for k in range(len(values)):
                sums[k, languages[i], languages[j]] += values[k]
            pair += 1


@kernel
def _log_odds(probability: float) -> float:
    return math.log(np.float32((probability + 0.003) / (1.003 - probability)))


@kernel
def _first_tables(
    languages: Indices,
    probabilities: Floats,
    z_scores: Floats,
    of_languages: Floats,
    tables: Floats,
    circles: NeighbourSamples,
    kin_words: NeighbourSamples,
    own_synonyms: NeighbourSamples,
) -> tuple[Floats, Floats]:
    size, pair = len(languages), 0
    summed = surplus = far = far_summed = below = z_sum = sets = 0.0
    for i in range(size):
        tables[DIRECT, i, i], tables[LOG_ODDS, i, i] = 1, _log_odds(1.0)
        for j in range(i + 1, size):
            p, kinship = (
                np.float64(probabilities[pair]),
                of_languages[_KINSHIP, languages[i], languages[j]],
            )
            tables[DIRECT, i, j] = tables[DIRECT, j, i] = p
            tables[LOG_ODDS, i, j] = tables[LOG_ODDS, j, i] = _log_odds(p)
            summed, surplus = summed + p, surplus + p - kinship
            far, far_summed = far + (1 - kinship) ** 2, far_summed + p * (1 - kinship) ** 2
            below += below_chance(z_scores[pair])
            z_sum += min(z_scores[pair], 2)
            pair += 1

    words = np.empty((size, WORD_MEASURES), np.float32)
    in_circle, in_kin = np.empty(size, np.float32), np.empty(size, np.float32)
    in_synonyms = np.empty(size, np.float32)
    for i in range(size):
        circle = kin = best = degree = synonyms = log_odds = squares = 0.0
        for j in range(size):
            p, kinship = tables[DIRECT, i, j], of_languages[_KINSHIP, languages[i], languages[j]]
            same, other = languages[i] == languages[j], i != j
            tables[KINSHIP, i, j], tables[SAME_LANGUAGE, i, j] = kinship, same
            tables[NEAREST_KIN, i, j] = kinship**6
            in_circle[j], in_kin[j], in_synonyms[j] = p**3, kinship**6 * other, same and other
            circle, kin, best = circle + p**3, kin + in_kin[j], max(best, p * other)
            degree, synonyms, squares = degree + p, synonyms + same, squares + p * p
            log_odds += tables[LOG_ODDS, i, j]
        choose_neighbours(circles, i, in_circle, circle)
        choose_neighbours(kin_words, i, in_kin, kin + 1e-20)
        choose_neighbours(own_synonyms, i, in_synonyms, 1.0)
        for j in range(size):
            tables[STANDING, i, j] = tables[LOG_ODDS, i, j] - log_odds / size
        for k, value in enumerate((math.log(circle), best, degree / size, math.log(synonyms))):
            words[i, k] = value
        sets += 1 / squares

    concept = np.empty(CONCEPT_MEASURES, np.float32)
    measures = (
        (summed + 0.3) / (pair + 1),
        surplus / (pair + 1),
        np.float64(_log_odds((far_summed + 0.1) / (far + 0.5))),
        (below + 3) / (pair + 10),
        (z_sum + 5) / (pair + 10),
        math.log(size),
        sets / size,
    )
    for k in range(CONCEPT_MEASURES):
        concept[k] = measures[k]
    return words, concept


@kernel
def _spread(
    tables: Floats, circles: NeighbourSamples, kin: NeighbourSamples, synonyms: NeighbourSamples
) -> None:
    """Fill in the tables that are weighted means of the first ones."""
    half, turned = tables[WITH_CIRCLE], tables[WITH_KIN]  # the first holds DIRECT's in the end
    for source in (NEAREST_KIN, SAME_LANGUAGE, KINSHIP, LOG_ODDS, DIRECT):
        # The tables are symmetric, so with the circles as C, C·T·Cᵀ is C·(C·T)ᵀ.
        means_of_rows(circles, tables[source], half)
        transpose(half, turned)
        means_of_rows(circles, turned, tables[min(source + BETWEEN_CIRCLES, NEAREST_KIN)])
    means_of_rows(kin, tables[DIRECT], tables[WITH_KIN])
    means_of_rows(synonyms, tables[DIRECT], tables[WITH_SYNONYMS])


@kernel
def _pair_inputs(
    languages: Indices,
    z_scores: Floats,
    of_languages: Floats,
    tables: Floats,
    words: Floats,
    concept: Floats,
    first: int,
    end: int,
) -> Floats:
    """The inputs for the pairs whose first word is in this range."""
    size = len(languages)
    end = min(end, size)
    slot = first * (2 * size - first - 1) // 2
    inputs = np.empty((end * (2 * size - end - 1) // 2 - slot, WIDTH), np.float32)
    row = 0

    def either(column, a, b):  # type: ignore[no-untyped-def]  # see `kernel`
        inputs[row, column], inputs[row, column + 1] = min(a, b), max(a, b)

    for i in range(first, end):
        for j in range(i + 1, size):
            for k in range(WITH_CIRCLE):
                inputs[row, k] = tables[k, i, j]
            inputs[row, NEAREST_KIN] = math.sqrt(math.sqrt(tables[NEAREST_KIN, i, j]))
            inputs[row, Z_SCORE] = z_scores[slot + row]
            for k in range(WITH_CIRCLE, TABLES):
                either(ONE_SIDED + 2 * (k - WITH_CIRCLE), tables[k, i, j], tables[k, j, i])
            for k in range(WORD_MEASURES):
                either(WORDS + 2 * k, words[i, k], words[j, k])
            for k, table in enumerate((WITH_CIRCLE, BETWEEN_CIRCLES + KINSHIP, WITH_KIN)):
                either(SELVES + 2 * k, tables[table, i, i], tables[table, j, j])
            for k in range(CONCEPT_MEASURES):
                inputs[row, CONCEPT + k] = concept[k]
            for k in range(2):
                inputs[row, LANGUAGES + k] = of_languages[k + 1, languages[i], languages[j]]
            row += 1
    return inputs
