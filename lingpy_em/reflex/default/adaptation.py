"""Adapting the first ranker to one dataset.

Some of its own words are predicted, each without its set. The ranker takes a few small steps
towards the right answers, and so learns which kinds of evidence deserve trust in this family.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.learning import Adam, Learner, choice_errors
from lingpy_em.numeric.network import Network
from lingpy_em.reflex.default.batch import QuestionBatch
from lingpy_em.reflex.default.dataset import Dataset
from lingpy_em.reflex.default.estimates import NONE
from lingpy_em.reflex.default.language import TargetLanguage
from lingpy_em.reflex.default.rankers import Rankers
from lingpy_em.reflex.forms import by_vocabulary
from lingpy_em.reflex.model import Reflexes
from lingpy_em.support.workers import Workers

#: The most that are practised on, which bounds the time.
LANGUAGES, COLUMNS = 12, 12_000
# These were chosen on development sets that the rankers had not seen.
RATE, EPOCHS, CHOICES = 0.002, 2, 128
#: With fewer words, adapting did more harm than good.
FEWEST_WORDS = 1_000


class Exercise(NamedTuple):
    """Some words of one language."""

    batch: QuestionBatch
    #: By column and candidate.
    right: np.ndarray


def exercises(sets: Sequence[Reflexes], dataset: Dataset, workers: Workers) -> list[Exercise]:
    sizes = by_vocabulary(sets)
    languages = list(sizes)[:LANGUAGES]
    if sum(map(sizes.__getitem__, languages)) < FEWEST_WORDS:
        return []

    def exercise(number: int) -> Exercise:
        language = TargetLanguage(dataset, number)
        widths = np.diff(language.target.known.column_start)
        order = np.random.default_rng(languages.index(number)).permutation(len(widths))
        chosen = order[: 1 + np.searchsorted(widths[order].cumsum(), COLUMNS / len(languages))]
        batch, labels = language.own_batch(chosen)
        return Exercise(batch, batch.candidates == labels[:, None])

    return list(workers.map(exercise, languages, "Learning"))


def adapted(rankers: Rankers, practice: Sequence[Exercise]) -> Rankers:
    if not practice:
        return rankers
    batches, right = [x.batch for x in practice], np.concatenate([x.right for x in practice])
    listed = np.concatenate([batch.candidates for batch in batches]) != NONE
    start = np.where(listed, 0, -np.inf).astype(np.float32)
    inputs = np.concatenate([batch.inputs for batch in batches])
    return rankers._replace(first=_tuned(rankers.first, inputs, start, right))


def _tuned(network: Network, inputs: Floats, start: Floats, right: np.ndarray) -> Network:
    steps, rng = EPOCHS * len(inputs) // CHOICES, np.random.default_rng(0)
    order = np.concatenate([rng.permutation(len(inputs)) for _ in range(EPOCHS)])
    learner = Learner.resume(network, inputs[order[:1000]].reshape(-1, inputs.shape[-1]))
    adam = Adam(learner.layers, steps, RATE, decay=0)
    for chosen in order[: steps * CHOICES].reshape(steps, -1):
        outputs = learner.forward(learner.standardise(inputs[chosen].reshape(-1, inputs.shape[-1])))
        errors = choice_errors(outputs.reshape(CHOICES, -1) + start[chosen], right[chosen])
        adam.descend(learner.backward(errors))
    return learner.network()
