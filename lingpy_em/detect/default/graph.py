"""What the other words of a concept say of a pair: the inputs of the second network.

A word's *circle* is the words that it is probably cognate with, itself included, each weighted by
the cube of that probability. Most inputs are means over the two words' circles.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from lingpy_em.detect.corpus import Corpus, Indices
from lingpy_em.detect.default.evidence import below_chance, steadied
from lingpy_em.kernel import kernel
from lingpy_em.lanes import LANES
from lingpy_em.network import Floats, multiply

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

#: The first column of each group of inputs. Values of either word give the lower and the higher.
Z_SCORE = WITH_CIRCLE
ONE_SIDED = Z_SCORE + 1
WORDS = ONE_SIDED + 2 * (TABLES - WITH_CIRCLE)
#: From the tables' diagonals: a circle's cohesion and spread, and the word's fit with its kin.
SELVES = WORDS + 2 * WORD_MEASURES
CONCEPT = SELVES + 6
LANGUAGES = CONCEPT + CONCEPT_MEASURES
WIDTH = LANGUAGES + 2

# The weights that a word gives to the others in a mean.
_CIRCLE, _CIRCLE_TURNED, _KIN, _SYNONYMS = range(4)
# Of two languages: their kinship, and then their `steadied` means.
_KINSHIP = 0
# Bounds the inputs that are held at once for a concept of very many words.
_ROWS_AT_ONCE = 128


class Graphs:
    def __init__(self, corpus: Corpus, probabilities: Floats, z_scores: Floats) -> None:
        self._corpus, self._probabilities, self._z_scores = corpus, probabilities, z_scores
        sums = np.zeros((4, len(corpus.languages), len(corpus.languages)), np.float32)
        for concept in range(len(corpus.concepts)):
            _add_concept(*self._concept(concept), sums)
        pairs, cognates, below, z_sum = sums + sums.transpose(0, 2, 1)
        kinship = (cognates + 0.3) / (pairs + 1)
        np.fill_diagonal(kinship, 0)
        np.fill_diagonal(kinship, kinship.max(1))
        steady = steadied.py_func(below, z_sum, pairs)  # type: ignore[attr-defined]
        self._languages = np.stack([kinship, *steady])

    def inputs(self, concepts: Indices) -> Iterator[Floats]:
        """The inputs for these concepts' pairs, in the order of their slots, a part at a time."""
        parts = [np.empty((0, WIDTH), np.float32)]
        for concept in concepts.tolist():
            languages, probabilities, z_scores = self._concept(concept)
            measures = _measure(languages, probabilities, z_scores, self._languages)
            pair_inputs = partial(_pair_inputs, languages, z_scores, self._languages, *measures)
            for first in range(0, len(languages) - 1, _ROWS_AT_ONCE):
                if first:
                    yield np.concatenate(parts)
                    parts = []
                parts.append(pair_inputs(first, first + _ROWS_AT_ONCE))
        yield np.concatenate(parts)

    def _concept(self, concept: int) -> tuple[Indices, Floats, Floats]:
        corpus, slots = self._corpus, self._corpus.pair_slots(concept)
        return (
            corpus.language_of[corpus.members(concept)],
            self._probabilities[slots],
            self._z_scores[slots],
        )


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


def _measure(
    languages: Indices, probabilities: Floats, z_scores: Floats, of_languages: Floats
) -> tuple[Floats, Floats, Floats]:
    size = len(languages)
    tables = np.zeros((TABLES, size, size + -size % LANES), np.float32)
    weights = np.zeros((4, *tables.shape[1:]), np.float32)
    words, concept = _first_tables(
        languages, probabilities, z_scores, of_languages, tables, weights
    )
    _spread(tables, weights)
    return tables, words, concept


@kernel
def _first_tables(
    languages: Indices,
    probabilities: Floats,
    z_scores: Floats,
    of_languages: Floats,
    tables: Floats,
    weights: Floats,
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
    for i in range(size):
        circle = kin = best = degree = synonyms = log_odds = squares = 0.0
        for j in range(size):
            p, kinship = tables[DIRECT, i, j], of_languages[_KINSHIP, languages[i], languages[j]]
            same, other = languages[i] == languages[j], i != j
            tables[KINSHIP, i, j], tables[SAME_LANGUAGE, i, j] = kinship, same
            tables[NEAREST_KIN, i, j] = kinship**6
            weights[_CIRCLE, i, j], weights[_KIN, i, j], weights[_SYNONYMS, i, j] = (
                p**3,
                kinship**6 * other,
                same and other,
            )
            circle, kin, best = circle + p**3, kin + weights[_KIN, i, j], max(best, p * other)
            degree, synonyms, squares = degree + p, synonyms + same, squares + p * p
            log_odds += tables[LOG_ODDS, i, j]
        for j in range(size):
            weights[_CIRCLE, i, j] /= circle
            weights[_CIRCLE_TURNED, j, i] = weights[_CIRCLE, i, j]
            weights[_KIN, i, j] /= kin + 1e-20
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
def _spread(tables: Floats, weights: Floats) -> None:
    """Fill in the tables that are weighted means of the first ones."""
    no_bias = np.zeros(tables.shape[2], np.float32)
    half = tables[WITH_CIRCLE]  # holds that of DIRECT in the end
    for source in (NEAREST_KIN, SAME_LANGUAGE, KINSHIP, LOG_ODDS, DIRECT):
        target = min(source + BETWEEN_CIRCLES, NEAREST_KIN)
        multiply(weights[_CIRCLE], tables[source], no_bias, -np.inf, half)
        multiply(half, weights[_CIRCLE_TURNED], no_bias, -np.inf, tables[target])
    multiply(weights[_KIN], tables[DIRECT], no_bias, -np.inf, tables[WITH_KIN])
    multiply(weights[_SYNONYMS], tables[DIRECT], no_bias, -np.inf, tables[WITH_SYNONYMS])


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

    def either(column: int, a: float, b: float) -> None:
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
