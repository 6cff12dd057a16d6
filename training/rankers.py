"""Fitting the default reflex predictor's rankers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import Network
from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.batch import QuestionBatch, label_numbers
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.estimates import CANDIDATES, NONE
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.rankers import Rankers, rank
from lingpy_em.reflex.default.segments import Numbers
from training.episodes import Episode
from training.network import fit_ranker

#: The hidden layers and the steps of each ranker.
FIRST, SECOND, WORDS = ((64, 32), 15_000), ((32, 16), 4_000), ((16,), 1_500)


class Example(NamedTuple):
    """An episode's questions about one language."""

    episode: Episode
    batch: QuestionBatch
    answers: list[Form]
    #: For each column, the place of the right candidate; past the last if it is not there.
    right: Numbers


def examples_of(episode: Episode) -> Iterator[Example]:
    forms = [form for question in episode.questions for form in question.known.values()]
    dataset = Dataset(episode.sets, episode.languages).with_room_for(forms + episode.answers)
    for target in sorted({question.target for question in episode.questions}):
        asked = [i for i, question in enumerate(episode.questions) if question.target == target]
        known = [episode.questions[i].known for i in asked]
        answers = [episode.answers[i] for i in asked]
        language = TargetLanguage(dataset, target)
        batch = language.batch(known)
        right = label_numbers(language.true_labels(known, answers), batch.forms)[:, None]
        found = (batch.candidates == right) & (right != NONE)
        yield Example(episode, batch, answers, np.where(found.any(1), found.argmax(1), CANDIDATES))


def fit_rankers(examples: Sequence[Example]) -> Rankers:
    batches = [example.batch for example in examples]
    right = np.concatenate([example.right for example in examples])
    listed = np.concatenate([batch.candidates for batch in batches]) != NONE
    start = np.where(listed, 0, -np.inf).astype(np.float32)
    first = _fit(np.concatenate([batch.inputs for batch in batches]), start, right, *FIRST)
    log_odds = [rank(first, batch.inputs) for batch in batches]
    inputs = np.concatenate(
        [batch.second_inputs(x) for batch, x in zip(batches, log_odds, strict=True)]
    )
    second = _fit(inputs, start + np.concatenate(log_odds), right, *SECOND)
    return Rankers(first, second, _fit_words(examples[::2], first, second))


def _fit_words(examples: Sequence[Example], first: Network, second: Network) -> Network:
    parts, right = [], []
    for _, batch, answers, _ in examples:
        words = list(batch.words(batch.shares(first, second)))
        parts.append(batch.word_inputs(words))
        for found, answer in zip(words, answers, strict=True):
            right.append(next((i for i, w in enumerate(found) if w.form == answer), CANDIDATES))
    inputs, listed = map(np.concatenate, zip(*parts, strict=True))
    return _fit(inputs, np.where(listed == NONE, -np.inf, inputs[..., 0]), np.array(right), *WORDS)


def _fit(
    inputs: Floats, start: Floats, right: Numbers, hidden: Sequence[int], steps: int
) -> Network:
    rows, places = inputs.reshape(-1, inputs.shape[-1]), np.arange(start.size).reshape(start.shape)
    return fit_ranker(rows, places, start, right[:, None] == np.arange(CANDIDATES), hidden, steps)
