"""Why each sound of a word was predicted."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.batch import QuestionBatch, Ranking
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.segments import FIRST_SEGMENT, GAP
from lingpy_em.reflex.model import Candidate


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


def explain(
    language: TargetLanguage,
    batch: QuestionBatch,
    ranking: Ranking,
    is_possible: Callable[[Form], bool],
) -> Iterator[Explained]:
    shares, names = ranking.shares, language.dataset.segments.names
    for span, (known, grid), words in zip(
        batch.columns(), batch.grids(), ranking.words, strict=True
    ):
        if not (words := [word for word in words if is_possible(word.form)]):
            yield Explained([Candidate((), 0.0)], [], known)
            continue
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
