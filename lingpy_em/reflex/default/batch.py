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
from lingpy_em.reflex.default.revision import revise
from lingpy_em.reflex.default.segments import GAP, Numbers
from lingpy_em.reflex.default.sites import AlignedSets, starts
from lingpy_em.reflex.default.tally import Tally
from lingpy_em.reflex.default.target import Labels
from lingpy_em.reflex.default.words import ScoredWord, likeliest_words, word_evidence


class Ranking(NamedTuple):
    #: The probabilities, by column and candidate.
    shares: Floats
    #: For each question, the best first.
    words: list[list[ScoredWord]]


class QuestionBatch(NamedTuple):
    """Some questions, with all that the rankers need for them."""

    questions: AlignedSets
    #: By column, of one question after another, and candidate.
    candidates: Numbers
    inputs: Floats
    labels: Labels
    #: Each label's segments.
    forms: list[Form]
    word_counts: Tally
    reliability: Floats

    def second_inputs(self, first_log_odds: Floats) -> Floats:
        first = shares(first_log_odds, self.candidates)
        found = revise(
            self.questions, self.candidates, first, self.word_counts, self.labels, self.reliability
        )
        return np.concatenate([found, self.inputs[:, :, DESCRIPTION:]], 2)

    def shares(self, first: Network, second: Network) -> Floats:
        log_odds = rank(first, self.inputs)
        return shares(log_odds + rank(second, self.second_inputs(log_odds)), self.candidates)

    def word_inputs(self, words: list[list[ScoredWord]]) -> tuple[Floats, Numbers]:
        """By question and word; and NONE where a question has too few words."""
        inputs = [
            word_evidence(found, grid.shape[1], len(sources), self.reliability[sources[0]])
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
        widths = np.diff(self.questions.word_start)[self.questions.set_start[:-1]]
        return (slice(*span) for span in pairwise(starts(widths).tolist()))

    def grids(self) -> Iterator[tuple[list[int], Numbers]]:
        """Each question's sources, and their aligned words."""
        cells, word_start, sources, set_start = self.questions
        for first, stop in pairwise(set_start.tolist()):
            grid = cells[word_start[first] : word_start[stop]].reshape(stop - first, -1)
            yield sources[first:stop].tolist(), grid

    def words(self, shares: Floats) -> Iterator[list[ScoredWord]]:
        for span in self.columns():
            yield likeliest_words(self.candidates[span], shares[span], self.forms)


def places_of(labels: Sequence[Form], batch: QuestionBatch) -> Numbers:
    """Where each column's label stands among its candidates; past the last if it is not there."""
    numbers = {form: number for number, form in enumerate(batch.forms) if form} | {(): GAP}
    found = (
        batch.candidates
        == np.array([numbers.get(label, len(batch.forms)) for label in labels])[:, None]
    )
    return np.where(found.any(1), found.argmax(1), CANDIDATES).astype(np.int32)
