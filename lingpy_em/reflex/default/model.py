"""The default reflex predictor: counts from the dataset, weighed by rankers that ship with it.

A set's known words are aligned (`sites`). For each column, the target's likeliest `labels` are
found (`target`), with evidence from the `sources`' correspondences (`contexts`, `estimates`) and
from like columns (`patterns`). One network ranks them (`evidence`), once it has practised on the
dataset (`adaptation`); a second revises that in the light of the whole word (`revision`); a third
gives the words their probabilities (`words`). `language` and `batch` tie these steps together.

`rankers` has all that was fitted. The small numbers in the formulas here, such as pseudo-counts
and bounds, were set by hand. The rankers were fitted with them, so refit after any change.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar, cast

import numpy as np

from lingpy_em.numeric.shipped import Arrays
from lingpy_em.phonetics.form import AlignedForm, Form
from lingpy_em.reflex.default.adaptation import adapted, exercises
from lingpy_em.reflex.default.batch import QuestionBatch, Ranking
from lingpy_em.reflex.default.comparison import Compared, compare
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.explanation import Explained, explain
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.rankers import Rankers, load_rankers
from lingpy_em.reflex.model import Candidate, Predictor, Question, Reflexes, ReflexModel
from lingpy_em.support.workers import Workers

Answer = TypeVar("Answer")

#: The questions in one batch, which bounds the memory.
_BATCH = 250
#: Every word is checked, so fewer of its cognates are read than for a prediction.
CHECK_SOURCES = 8


class Recorded(NamedTuple):
    """A word of one of the sets that the predictor was given."""

    reflexes: Reflexes
    language: int
    #: The set may have another form for the language, since it holds only one.
    form: Form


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
        self._adapted: Rankers | None = None

    def arrays(self) -> Arrays:
        """Only the sets: counting them again takes a moment, and profits from later releases."""
        return {"sets": np.array(json.dumps([list(one.items()) for one in self._sets]))}

    def predict(self, questions: Sequence[Question], workers: Workers) -> list[list[Candidate]]:
        def candidates(
            _: TargetLanguage, batch: QuestionBatch, ranking: Ranking, __: list[int]
        ) -> Iterable[list[Candidate]]:
            return ([Candidate(w.form, w.probability) for w in words] for words in ranking.words)

        return self._answer(questions, self._own_rankers(workers), candidates, workers)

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

        # Its callers ask often, and weigh the answers by what the shipped rankers give.
        return self._answer(questions, self._rankers, labels, workers)

    def explain(
        self,
        questions: Sequence[Question],
        is_possible: Callable[[int, Form], bool],
        workers: Workers,
    ) -> list[Explained]:
        """:param is_possible: For a language and a form. If none is, the answer is empty."""

        def explained(
            language: TargetLanguage, batch: QuestionBatch, ranking: Ranking, asked: list[int]
        ) -> Iterable[Explained]:
            return explain(
                language, batch, ranking, partial(is_possible, questions[asked[0]].target)
            )

        return self._answer(questions, self._own_rankers(workers), explained, workers)

    def check(self, words: Sequence[Recorded], workers: Workers) -> list[Compared]:
        """Each is predicted without the counts of its set, by rankers that have not seen it."""
        dataset = self._dataset.with_room_for(word.form for word in words)
        numbers = {tuple(one.items()): number for number, one in enumerate(self._sets)}

        def checked(language: TargetLanguage, asked: list[int]) -> Iterator[Compared]:
            found = [words[i] for i in asked]
            own = np.searchsorted(
                language.sets, [numbers[tuple(x.reflexes.items())] for x in found]
            )
            is_known = np.array([x.form == x.reflexes[x.language] for x in found])
            parts = {}
            if is_known.any():  # these are aligned already
                batch, right = language.own_batch(own[is_known], listed=True)
                labels = [language.forms[x] for x in right.tolist()]
                parts[True] = compare(batch, batch.rank(self._rankers), labels)
            if others := [x for x, known in zip(found, is_known, strict=True) if not known]:
                sets = [{k: w for k, w in x.reflexes.items() if k != x.language} for x in others]
                labels = language.true_labels(sets, [x.form for x in others])
                batch = language.batch(sets, own[~is_known], labels)
                parts[False] = compare(batch, batch.rank(self._rankers), labels)
            return (next(parts[known]) for known in is_known.tolist())

        target = partial(TargetLanguage, dataset, sources=CHECK_SOURCES)
        return _by_language([x.language for x in words], target, checked, workers, "Checking")

    def _own_rankers(self, workers: Workers) -> Rankers:
        if self._adapted is None:
            self._adapted = adapted(self._rankers, exercises(self._sets, self._dataset, workers))
        return self._adapted

    def _answer(
        self,
        questions: Sequence[Question],
        rankers: Rankers,
        read_off: Callable[[TargetLanguage, QuestionBatch, Ranking, list[int]], Iterable[Answer]],
        workers: Workers,
    ) -> list[Answer]:
        def answers(language: TargetLanguage, asked: list[int]) -> Iterable[Answer]:
            batch = language.batch([questions[i].known for i in asked])
            return read_off(language, batch, batch.rank(rankers), asked)

        forms = {form for question in questions for form in question.known.values()}
        target = partial(TargetLanguage, self._dataset.with_room_for(forms))
        return _by_language([x.target for x in questions], target, answers, workers, "Predicting")


def _by_language(
    targets: Sequence[int],
    describe: Callable[[int], TargetLanguage],
    answer: Callable[[TargetLanguage, list[int]], Iterable[Answer]],
    workers: Workers,
    activity: str,
) -> list[Answer]:
    """Each target's questions are answered together, in batches. They are known by their places."""
    places: dict[int, list[int]] = defaultdict(list)
    for i, target in enumerate(targets):
        places[target].append(i)

    def answers(target: int) -> list[tuple[int, Answer]]:
        language = describe(target)
        found: list[tuple[int, Answer]] = []
        for first in range(0, len(places[target]), _BATCH):
            asked = places[target][first : first + _BATCH]
            found += zip(asked, answer(language, asked), strict=True)
        return found

    answered = dict(chain.from_iterable(workers.map(answers, list(places), activity)))
    return [answered[i] for i in range(len(targets))]
