"""The test of two languages or of two groups, and which results count as a connection."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.word import Word
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.relatedness.matches import Matches, places_in_blocks
from lingpy_em.detect.relatedness.permutation import Outcome, permutation_test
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
        """:param corpus: That of the analysis's whole words, if it is at hand."""
        self.corpus = corpus = corpus or Corpus(analysis.words)
        ignored = [
            word.is_prediction or analysis.is_loan(row, word.span)
            for row, word in zip(corpus.rows, corpus.words, strict=True)
        ]
        self._matches = Matches(corpus, np.array(ignored), workers)
        self.has = self._matches.has
        self.limit = limit_of_p(len(corpus.languages) * (len(corpus.languages) - 1) // 2)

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

    def connects(self, one: Sequence[int], other: Sequence[int]) -> bool:
        return self.test(one, other, self.limit).p <= self.limit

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
                a, b = self._matches.best_words(*sides, int(concepts[i]))
                words.append(
                    Likeness(self.corpus.words[a], self.corpus.words[b], float(matches[i]))
                )
        return outcome, words


def limit_of_p(tests: int) -> float:
    return min(LEVEL / max(tests, 1), HIGHEST_P)
