"""Fitting the default reflex predictor's rankers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import Network
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.estimates import CANDIDATES, NONE
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.parameters import Parameters, rank
from lingpy_em.reflex.default.segments import Numbers
from lingpy_em.reflex.default.sheet import Sheet, places_of
from training.episodes import Episode
from training.network import Adam, Learner

#: The hidden layers and the steps of each ranker.
FIRST, SECOND, WORDS = ((64, 32), 5_000), ((32, 16), 2_000), ((16,), 1_500)
#: Columns, or questions, in one step.
BATCH = 128


class Lesson(NamedTuple):
    """An episode's questions about one language."""

    episode: Episode
    sheet: Sheet
    answers: list[Form]
    #: For each column, the place of the right candidate.
    right: Numbers


def lessons_of(episode: Episode) -> Iterator[Lesson]:
    forms = [form for question in episode.questions for form in question.known.values()]
    dataset = Dataset(episode.sets, episode.languages).with_room_for(forms + episode.answers)
    for target in sorted({question.target for question in episode.questions}):
        asked = [i for i, question in enumerate(episode.questions) if question.target == target]
        known = [episode.questions[i].known for i in asked]
        answers = [episode.answers[i] for i in asked]
        language = TargetLanguage(dataset, target)
        sheet = language.sheet(known)
        yield Lesson(
            episode, sheet, answers, places_of(language.true_labels(known, answers), sheet)
        )


def fit_rankers(lessons: Sequence[Lesson]) -> Parameters:
    sheets = [lesson.sheet for lesson in lessons]
    right = np.concatenate([lesson.right for lesson in lessons])
    listed = np.concatenate([sheet.candidates for sheet in sheets]) != NONE
    start = np.where(listed, 0, -np.inf).astype(np.float32)
    first = _fit(np.concatenate([sheet.inputs for sheet in sheets]), start, right, *FIRST)
    log_odds = [rank(first, sheet.inputs) for sheet in sheets]
    inputs = np.concatenate(
        [sheet.second_inputs(x) for sheet, x in zip(sheets, log_odds, strict=True)]
    )
    second = _fit(inputs, start + np.concatenate(log_odds), right, *SECOND)
    return Parameters(first, second, _fit_words(lessons[::2], first, second))


def _fit_words(lessons: Sequence[Lesson], first: Network, second: Network) -> Network:
    parts, right = [], []
    for _, sheet, answers, _ in lessons:
        words = list(sheet.words(sheet.shares(first, second)))
        parts.append(sheet.word_inputs(words))
        for found, answer in zip(words, answers, strict=True):
            right.append(next((i for i, w in enumerate(found) if w.form == answer), CANDIDATES))
    inputs, listed = map(np.concatenate, zip(*parts, strict=True))
    return _fit(inputs, np.where(listed == NONE, -np.inf, inputs[..., 0]), np.array(right), *WORDS)


def _fit(
    inputs: Floats, start: Floats, right: Numbers, hidden: Sequence[int], steps: int
) -> Network:
    """A network whose output, added to `start`, is a candidate's log odds against "none"."""
    rng = np.random.default_rng(0)
    width = inputs.shape[-1]
    learner = Learner(inputs.reshape(-1, width), [*hidden, 1], rng)
    adam = Adam(learner.layers, steps, rate=0.005, decay=0.1)
    for columns in rng.integers(len(inputs), size=(steps, BATCH)):
        outputs = learner.forward(learner.standardise(inputs[columns].reshape(-1, width)))
        odds = np.exp(np.minimum(outputs.reshape(BATCH, -1) + start[columns], 30))
        errors = odds / (odds.sum(1, keepdims=True) + 1) - (
            right[columns, None] == np.arange(CANDIDATES)
        )
        adam.descend(learner.backward(errors.reshape(-1, 1) / BATCH))
    return learner.network()
