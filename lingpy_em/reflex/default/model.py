"""The default reflex predictor: counts from the dataset, weighed by rankers that ship with it.

A set's known words are aligned (`sites`). For each column, the target's likeliest labels are found
(`target`), with evidence from each source's correspondences (`contexts`, `estimates`) and from like
columns (`patterns`). One network ranks them (`evidence`); a second revises that in the light of the
whole word (`revision`); a third gives the words their probabilities (`words`). `language` and
`batch` tie these steps together.

`rankers` has all that was fitted. The small numbers in the formulas here, such as pseudo-counts
and bounds, were set by hand. The rankers were fitted with them, so refit after any change.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

import numpy as np

from lingpy_em.numeric.shipped import Arrays
from lingpy_em.phonetics.form import AlignedForm, Form
from lingpy_em.reflex.default.batch import QuestionBatch, Ranking
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.explanation import Checked, Explained, check, explain
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.rankers import Rankers, load_rankers
from lingpy_em.reflex.model import Candidate, Predictor, Question, Reflexes, ReflexModel
from lingpy_em.support.workers import Workers

Answer = TypeVar("Answer")

#: The questions in one batch, which bounds the memory.
_BATCH = 500


@dataclass(frozen=True)
class DefaultReflexModel(ReflexModel):
    name = "default"

    def fit(self, sets: Sequence[Reflexes], languages: int, workers: Workers) -> "DefaultPredictor":
        return DefaultPredictor(sets, languages, load_rankers())

    def restore(self, arrays: Arrays, languages: int) -> "DefaultPredictor":
        stored = json.loads(str(arrays["sets"]))
        sets = [{language: tuple(form) for language, form in words} for words in stored]
        return DefaultPredictor(sets, languages, load_rankers())


class DefaultPredictor(Predictor):
    def __init__(self, sets: Sequence[Reflexes], languages: int, rankers: Rankers) -> None:
        self._sets, self._rankers = sets, rankers
        self._dataset = Dataset(sets, languages)

    def arrays(self) -> Arrays:
        """Only the sets: counting them again takes a moment, and profits from later releases."""
        return {"sets": np.array(json.dumps([list(one.items()) for one in self._sets]))}

    def predict(self, questions: Sequence[Question], workers: Workers) -> list[list[Candidate]]:
        def candidates(
            _: TargetLanguage, batch: QuestionBatch, ranking: Ranking, __: list[int]
        ) -> Iterable[list[Candidate]]:
            return ([Candidate(w.form, w.probability) for w in words] for words in ranking.words)

        return self._answer(questions, [], candidates, workers)

    def columns(
        self, questions: Sequence[Question], workers: Workers
    ) -> list[list[list[tuple[Form, float]]]]:
        """For each column of each question, edges too: its labels, the likeliest first.

        The words must be `AlignedForm`s. A column that the sources in use leave empty gets nothing.
        """

        def labels(
            language: TargetLanguage, batch: QuestionBatch, ranking: Ranking, asked: list[int]
        ) -> Iterator[list]:
            order = np.argsort(-ranking.shares, 1, kind="stable")
            shares = np.take_along_axis(ranking.shares, order, 1).tolist()
            numbers = np.take_along_axis(batch.candidates, order, 1).tolist()
            for i, span, (sources, _) in zip(asked, batch.columns(), batch.grids(), strict=True):
                words = cast(list[AlignedForm], [questions[i].known[x] for x in sources])
                places = sorted({0, words[0].width + 1, *(j + 1 for x in words for j in x.columns)})
                found: list[list] = [[((), 1.0)] for _ in range(words[0].width + 2)]
                for j, *column in zip(places, numbers[span], shares[span], strict=True):
                    found[j] = [(batch.forms[n], p) for n, p in zip(*column, strict=True) if p]
                yield found

        return self._answer(questions, [], labels, workers)

    def explain(self, questions: Sequence[Question], workers: Workers) -> list[Explained]:
        return self._answer(questions, [], lambda *batch: explain(*batch[:3]), workers)

    def check(
        self, questions: Sequence[Question], recorded: Sequence[Form], workers: Workers
    ) -> list[Checked]:
        def checked(
            language: TargetLanguage, batch: QuestionBatch, ranking: Ranking, asked: list[int]
        ) -> Iterable[Checked]:
            known = [questions[i].known for i in asked]
            return check(language, batch, ranking, known, [recorded[i] for i in asked])

        return self._answer(questions, recorded, checked, workers)

    def _answer(
        self,
        questions: Sequence[Question],
        other_forms: Sequence[Form],
        read_off: Callable[[TargetLanguage, QuestionBatch, Ranking, list[int]], Iterable[Answer]],
        workers: Workers,
    ) -> list[Answer]:
        forms = {form for question in questions for form in question.known.values()}
        dataset = self._dataset.with_room_for([*forms, *other_forms])
        by_target: dict[int, list[int]] = defaultdict(list)
        for i, question in enumerate(questions):
            by_target[question.target].append(i)

        def answers(target: int) -> list[tuple[int, Answer]]:
            language = TargetLanguage(dataset, target)
            found: list[tuple[int, Answer]] = []
            for first in range(0, len(by_target[target]), _BATCH):
                asked = by_target[target][first : first + _BATCH]
                batch = language.batch([questions[i].known for i in asked])
                found += zip(
                    asked,
                    read_off(language, batch, batch.rank(self._rankers), asked),
                    strict=True,
                )
            return found

        parts = workers.map(answers, list(by_target), "Predicting")
        answered = {i: answer for part in parts for i, answer in part}
        return [answered[i] for i in range(len(questions))]
