"""Why each sound of a word was predicted, and where a recorded word departs from that."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.batch import QuestionBatch, Ranking, places_of
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.segments import FIRST_SEGMENT, GAP
from lingpy_em.reflex.model import Candidate, Reflexes

#: Set by hand. Of the probability of all labels that are no candidates, the share of any one.
_UNLISTED = 0.03


class PredictedColumn(NamedTuple):
    """One column of a prediction."""

    #: As a rule one; none where the sources' sound is lost.
    segments: Form
    probability: float
    #: Each source's segment in this column; empty where its word has nothing.
    cells: list[str]


class Explained(NamedTuple):
    candidates: list[Candidate]
    #: Those of the first candidate.
    steps: list[PredictedColumn]
    #: The languages that were used, the most reliable first.
    sources: list[int]


class Checked(NamedTuple):
    prediction: Candidate
    #: In the oddest column, the log to base 2 of how much likelier the best label is.
    bits: float
    sources: list[int]


def explain(
    language: TargetLanguage, batch: QuestionBatch, ranking: Ranking
) -> Iterator[Explained]:
    shares, names = ranking.shares, language.dataset.segments.names
    for span, (known, grid), words in zip(
        batch.columns(), batch.grids(), ranking.words, strict=True
    ):
        path = words[0].labels
        probabilities = shares[span][batch.candidates[span] == np.array(path)[:, None]].tolist()
        steps = [
            PredictedColumn(
                batch.forms[label],
                probability,
                [names[x] for x in column],
            )
            for label, probability, column in zip(path, probabilities, grid.T.tolist(), strict=True)
            # A loss is worth telling only where most words have the sound.
            if label != GAP or 2 * sum(x >= FIRST_SEGMENT for x in column) > len(column)
        ]
        yield Explained([Candidate(word.form, word.probability) for word in words], steps, known)


def check(
    language: TargetLanguage,
    batch: QuestionBatch,
    ranking: Ranking,
    known: Sequence[Reflexes],
    answers: Sequence[Form],
) -> Iterator[Checked]:
    recorded, shares = language.true_labels(known, answers), ranking.shares
    for span, words, answer in zip(batch.columns(), ranking.words, answers, strict=True):
        for word in words:
            if word.form == answer:  # aligned anew, it might take a worse path to the same word
                recorded[span] = [batch.forms[label] for label in word.labels]
    # Any affix or second stem may be added, so there the surprise is only that something was.
    added = np.array([len(label) > 1 for label in recorded])
    for span in batch.columns():
        added[[span.start, span.stop - 1]] = True
    unlisted = np.maximum(1 - shares.sum(1), 1e-5) * np.where(added, 1, _UNLISTED)
    found = np.c_[shares, unlisted][np.arange(len(shares)), places_of(recorded, batch)]
    odds = shares.max(1) / found
    for span, (sources, _), words, answer in zip(
        batch.columns(), batch.grids(), ranking.words, answers, strict=True
    ):
        bits = 0.0 if answer == words[0].form else math.log2(max(odds[span].max(), 1))
        yield Checked(Candidate(words[0].form, words[0].probability), bits, sources)
