"""Questions about one target language: from their evidence to words with probabilities."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import Network
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.estimates import CANDIDATES, NONE
from lingpy_em.reflex.default.evidence import DESCRIPTION
from lingpy_em.reflex.default.rankers import Rankers, rank, shares
from lingpy_em.reflex.default.revision import TargetWords, revise
from lingpy_em.reflex.default.segments import GAP, Numbers
from lingpy_em.reflex.default.sites import AlignedSets, column_starts
from lingpy_em.reflex.default.words import ScoredWord, likeliest_words, word_evidence


class Ranking(NamedTuple):
    #: The probabilities, by column and candidate.
    shares: Floats
    #: For each question, the best first.
    words: list[list[ScoredWord]]


class QuestionBatch(NamedTuple):
    """Some questions, with all that the rankers need for them."""

    questions: AlignedSets
    #: For each, the known set that has no bearing on it; or NONE.
    left_out: Numbers
    #: By column, of one question after another, and candidate.
    candidates: Numbers
    inputs: Floats
    target: TargetWords
    #: Each label's segments.
    forms: list[Form]

    def second_inputs(self, first_log_odds: Floats) -> Floats:
        first = shares(first_log_odds, self.candidates)
        found = revise(self.questions, self.left_out, self.candidates, first, self.target)
        return np.concatenate([found, self.inputs[:, :, DESCRIPTION:]], 2)

    def shares(self, first: Network, second: Network) -> Floats:
        log_odds = rank(first, self.inputs)
        return shares(log_odds + rank(second, self.second_inputs(log_odds)), self.candidates)

    def word_inputs(self, words: list[list[ScoredWord]]) -> tuple[Floats, Numbers]:
        """By question and word; and NONE where a question has too few words."""
        inputs = [
            word_evidence(found, grid.shape[1], len(sources), self.target.reliability[sources[0]])
            for found, (sources, grid) in zip(words, self.grids(), strict=True)
        ]
        listed = np.arange(CANDIDATES) < np.array([len(found) for found in words])[:, None]
        return np.stack(inputs), np.where(listed, 0, NONE).astype(np.int32)

    def rank(self, rankers: Rankers) -> Ranking:
        by_column = self.shares(rankers.first, rankers.second)
        words = list(self.words(by_column))
        inputs, listed = self.word_inputs(words)
        by_word = shares(inputs[..., 0] + rank(rankers.words, inputs), listed)
        # The columns decide the order, since their best word has the fewest wrong segments.
        in_order = np.minimum.accumulate(by_word, 1).tolist()
        corrected = [
            [ScoredWord(word.form, p, word.labels) for word, p in zip(found, row, strict=False)]
            for found, row in zip(words, in_order, strict=True)
        ]
        return Ranking(by_column, corrected)

    def columns(self) -> Iterator[slice]:
        """Those of each question."""
        return (slice(*span) for span in pairwise(column_starts(self.questions).tolist()))

    def grids(self) -> Iterator[tuple[list[int], Numbers]]:
        """Each question's sources, and their aligned words."""
        cells, word_start, sources, set_start = self.questions
        for first, stop in pairwise(set_start.tolist()):
            grid = cells[word_start[first] : word_start[stop]].reshape(stop - first, -1)
            yield sources[first:stop].tolist(), grid

    def words(self, shares: Floats) -> Iterator[list[ScoredWord]]:
        for span in self.columns():
            yield likeliest_words(self.candidates[span], shares[span], self.forms)


def label_numbers(labels: Sequence[Form], forms: Sequence[Form]) -> Numbers:
    """NONE for one that is not among these forms of the target's labels."""
    numbers = {form: number for number, form in enumerate(forms)} | {(): GAP} if labels else {}
    return np.array([numbers.get(label, NONE) for label in labels], np.int32)
