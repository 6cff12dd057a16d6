"""The test of two languages or of two groups, and which results count as a connection."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.word import Word
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.relatedness.matches import Matches, places_in_blocks
from lingpy_em.detect.relatedness.permutation import Outcome, permutation_test
from lingpy_em.detect.relatedness.senses import tested_corpus
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.support.workers import Workers

#: The chance of any false connection in a whole list, by Bonferroni's correction. At 0.05, one in
#: 15 pairs of training families from different continents was joined, and no family gained.
LEVEL = 0.01
#: No higher P counts. Sound symbolism brings one in 11 pairs of training languages from
#: different continents below 0.05, and one in 200 below this.
HIGHEST_P = 0.001
#: With fewer common concepts, finding no connection says too little to act on.
FEWEST_CONCEPTS = 30
#: How much better than by chance the words of distant relatives match. This is the median, in
#: samples of the training families, between groups that the test failed to connect.
DISTANT = 0.02
#: The standard deviation of that excess for one concept, in unrelated training languages.
DEVIATION = 0.055
#: A list rules out such a relation if its matches are 20 times as likely without it.
RULED_OUT = -math.log(20)
#: Of a larger group, those with the most concepts stand for it.
MOST_LANGUAGES = 12
#: Words are shown if they match this many times as well as expected.
_TELLING = 3


class Likeness(NamedTuple):
    """Two words for one concept that match better than chance.

    Attributes
    ----------
    word_a : Word
        The word of the first language or group.
    word_b : Word
        That of the second.
    match : float
        How well they match, from 0 to 1.
    """

    word_a: Word
    word_b: Word
    match: float


class Connections:
    """A language goes by its number in `corpus`. Marked loans and predictions are no evidence."""

    def __init__(self, analysis: Analysis, workers: Workers, corpus: Corpus | None = None) -> None:
        """:param corpus: The `tested_corpus` of the analysis's words, if it is at hand."""
        self.corpus = corpus = corpus or tested_corpus(analysis.words)
        self._words = analysis.words
        ignored = [
            word.is_prediction or analysis.is_loan(row, word.span)
            for row, word in zip(corpus.rows, corpus.words, strict=True)
        ]
        self._matches = Matches(corpus, np.array(ignored), workers)
        self.has = self._matches.has
        self.limit = limit_of_p(len(corpus.languages) * (len(corpus.languages) - 1) // 2)
        self._pairs: dict[tuple[int, int], Outcome] = {}

    def _table(self, one: list[int], other: list[int]) -> tuple[Floats, Indices]:
        """For groups, the mean of their pairs of languages. A shuffling moves whole concepts."""
        concepts = np.flatnonzero(self.has[one].any(0) & self.has[other].any(0))
        tables = [self._matches.table(a, b, concepts) for a in one for b in other]
        if len(tables) == 1:
            return tables[0], concepts
        counts = (~np.isnan(tables)).sum(0, dtype=np.float32)
        return np.nansum(tables, 0) / np.where(counts, counts, np.nan), concepts

    def _standing_for(self, group: Sequence[int]) -> list[int]:
        if len(group) <= MOST_LANGUAGES:
            return sorted(group)
        return sorted(sorted(group, key=lambda x: (-self.has[x].sum(), x))[:MOST_LANGUAGES])

    def test(self, one: Sequence[int], other: Sequence[int], only_below: float = 1.0) -> Outcome:
        # In one order, so that rounding is the same either way.
        first, second = sorted(map(self._standing_for, (one, other)))
        return permutation_test(self._table(first, second)[0], only_below)

    def pair(self, a: int, b: int) -> Outcome:
        """Test two languages, once. A P above the list's limit may be given as 1."""
        if (key := (min(a, b), max(a, b))) not in self._pairs:
            self._pairs[key] = self.test([a], [b], self.limit)
        return self._pairs[key]

    def between(self, one: Sequence[int], other: Sequence[int]) -> list[Outcome]:
        return [self.pair(a, b) for a in sorted(one) for b in sorted(other)]

    def explained(
        self, one: Sequence[int], other: Sequence[int], most: int
    ) -> tuple[Outcome, list[Likeness]]:
        """With the concepts that add most to the match, each with its two best words."""
        sides = self._standing_for(one), self._standing_for(other)
        first, second = sorted(sides)
        table, concepts = self._table(first, second)
        outcome, places, words = permutation_test(table), places_in_blocks(concepts), []
        matches, concepts = np.einsum("bii->bi", table)[places >= 0], places[places >= 0]
        for i in np.argsort(-matches, kind="stable")[:most].tolist():
            if matches[i] > _TELLING * outcome.expected:
                best = self._matches.best_words(*sides, int(concepts[i]))
                a, b = (self._words[self.corpus.rows[x]] for x in best)
                words.append(Likeness(a, b, float(matches[i])))
        return outcome, words


def weight_of_evidence(pairs: Sequence[Outcome]) -> float:
    """Weigh a distant relation of two groups against none, from the tests of their languages.

    This is the log of the likelihood ratio of two normal distributions, with the means `DISTANT`
    and 0. It grows with the concepts, so it is near 0 where the test could have shown little.
    Relatives repeat each other's words, so more languages do not count as more evidence.
    """
    compared = sum(pair.concepts for pair in pairs)
    excess = math.fsum(x.concepts * (x.observed - x.expected) for x in pairs) / max(compared, 1)
    return max(pair.concepts for pair in pairs) * DISTANT * (excess - DISTANT / 2) / DEVIATION**2


def rule_out_relation(pairs: Sequence[Outcome]) -> bool:
    """Tell whether these tests would have shown even a distant relation of two groups."""
    enough = any(pair.concepts >= FEWEST_CONCEPTS for pair in pairs)
    return enough and weight_of_evidence(pairs) < RULED_OUT


def limit_of_p(tests: int) -> float:
    return min(LEVEL / max(tests, 1), HIGHEST_P)
