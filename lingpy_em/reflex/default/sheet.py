"""Questions about one target language: from their words to evidence, and on to probabilities."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lingpy_em.cognate_table import Form
from lingpy_em.network import Floats, Network
from lingpy_em.reflex.default.aligner import Words, align, number_words, starts
from lingpy_em.reflex.default.contexts import context_keys
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.estimates import CANDIDATES, NONE
from lingpy_em.reflex.default.evidence import DESCRIPTION, gather
from lingpy_em.reflex.default.parameters import Parameters, rank, shares
from lingpy_em.reflex.default.revision import count_words, revise
from lingpy_em.reflex.default.segments import GAP, Numbers
from lingpy_em.reflex.default.tally import Tally, fill
from lingpy_em.reflex.default.target import Labels, labelled, study
from lingpy_em.reflex.default.words import Word, likeliest_words, word_evidence
from lingpy_em.reflex.model import Reflexes

#: A question is answered from this many of its words at most: those of the most reliable sources.
MAX_SOURCES = 24


class Ranking(NamedTuple):
    #: The probabilities, by column and candidate.
    shares: Floats
    #: For each question, the best first.
    words: list[list[Word]]


class Sheet(NamedTuple):
    """Some questions, with all that the rankers need for them."""

    questions: Words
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

    def word_inputs(self, words: list[list[Word]]) -> tuple[Floats, Numbers]:
        """By question and word; and NONE where a question has too few words."""
        inputs = [
            word_evidence(found, grid.shape[1], len(sources), self.reliability[sources[0]])
            for found, (sources, grid) in zip(words, self.grids(), strict=True)
        ]
        listed = np.arange(CANDIDATES) < np.array([len(found) for found in words])[:, None]
        return np.stack(inputs), np.where(listed, 0, NONE).astype(np.int32)

    def rank(self, parameters: Parameters) -> Ranking:
        by_column = self.shares(parameters.first, parameters.second)
        words = list(self.words(by_column))
        inputs, listed = self.word_inputs(words)
        by_word = shares(inputs[..., 0] + rank(parameters.words, inputs), listed)
        # The columns decide the order, since their best word has the fewest wrong segments.
        in_order = (-np.sort(-by_word)).tolist()
        corrected = [
            [Word(word.form, p, word.labels) for word, p in zip(found, row, strict=False)]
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

    def words(self, shares: Floats) -> Iterator[list[Word]]:
        for span in self.columns():
            yield likeliest_words(self.candidates[span], shares[span], self.forms)


class TargetLanguage:
    def __init__(self, dataset: Dataset, number: int) -> None:
        self.dataset, self._number = dataset, number
        aligned = dataset.aligned
        self.target, self.forms = study(
            number, aligned, dataset.keys, dataset.scores, dataset.segments
        )
        columns, labels = self.target.columns, self.target.labels
        self._word_counts = fill(lambda t: count_words(t, columns, aligned.segments, labels), 2**15)
        self._rank = (-self.target.reliability).argsort(kind="stable").argsort().tolist()

    def sheet(self, questions: Sequence[Reflexes]) -> Sheet:
        dataset, target = self.dataset, self.target
        words = number_words(list(map(self._sources, questions)), dataset.segments)
        aligned = align(words, dataset.scores)
        keys = context_keys(aligned, dataset.traits)
        evidence = gather(aligned, keys, target, dataset.scores, dataset.phone_segment)
        return Sheet(
            aligned, *evidence, target.labels, self.forms, self._word_counts, target.reliability
        )

    def true_labels(self, questions: Sequence[Reflexes], answers: Sequence[Form]) -> list[Form]:
        """What each answer has in each column of its question's sheet."""
        pairs = zip(questions, answers, strict=True)
        sets = [self._sources(known) | {self._number: answer} for known, answer in pairs]
        segments = self.dataset.segments
        aligned = align(number_words(sets, segments), self.dataset.scores, last_apart=True)
        _, labels = labelled(aligned, aligned.set_start[1:] - 1)
        return [tuple(segments.names[s] for s in label) for label in labels]

    def _sources(self, known: Reflexes) -> Reflexes:
        return {k: known[k] for k in sorted(known, key=self._rank.__getitem__)[:MAX_SOURCES]}


def places_of(labels: Sequence[Form], sheet: Sheet) -> Numbers:
    """Where each column's label stands among its candidates; past the last if it is not there."""
    numbers = {form: number for number, form in enumerate(sheet.forms) if form} | {(): GAP}
    found = (
        sheet.candidates
        == np.array([numbers.get(label, len(sheet.forms)) for label in labels])[:, None]
    )
    return np.where(found.any(1), found.argmax(1), CANDIDATES).astype(np.int32)
