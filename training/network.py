"""Fitting the networks that ship with the package."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.learning import Adam, Learner, choice_errors
from lingpy_em.numeric.network import Network

HIDDEN = (32, 16)
TEACHERS = 3
STEPS, BATCH = 1200, 512
#: In one step of a ranker.
CHOICES = 128
#: Added to the standardised inputs, so that none is relied on too finely.
NOISE = 0.25


def fit_classifier(inputs: Floats, labels: Floats, lists: np.ndarray, style: float) -> Network:
    """A network whose one output is the log odds of the label.

    It is fitted to the mean of several others, which is steadier than any one of them.

    :param lists: The number of each row's list. Each list gets a bias of its own, which is dropped
        in the end. Else the network would learn to recognise the lists, and guess how freely their
        experts join words from inputs that have no bearing on it.
    :param style: How loosely those biases are held to 0.
    """
    rng = np.random.default_rng(0)
    teachers = [_fit(inputs, labels, lists, style, NOISE, rng) for _ in range(TEACHERS)]
    taught = expit(np.mean([teacher(inputs)[:, 0] for teacher in teachers], axis=0))
    return _fit(inputs, taught, np.zeros_like(lists), style, 0.0, rng)


def _fit(
    inputs: Floats,
    labels: Floats,
    lists: np.ndarray,
    style: float,
    noise: float,
    rng: np.random.Generator,
) -> Network:
    learner = Learner.anew(inputs, [*HIDDEN, 1], rng)
    adam = Adam(learner.layers, STEPS, rate=0.005, decay=0.3 if noise else 0.0)
    inputs, biases = learner.standardise(inputs), np.zeros(lists.max() + 1, np.float32)
    noises = noise * rng.standard_normal((8 * BATCH, inputs.shape[1]), np.float32)
    for rows in rng.integers(len(inputs), size=(STEPS, BATCH)):
        outputs = learner.forward(inputs[rows] + noises[rng.integers(7 * BATCH) :][:BATCH])[:, 0]
        errors = (expit(outputs + biases[lists[rows]]) - labels[rows]) / BATCH
        adam.descend(learner.backward(errors[:, None]))
        biases -= 2 * (np.bincount(lists[rows], errors, len(biases)) + 0.001 * biases / style)
        biases -= biases.mean()
    return learner.network()


def fit_ranker(
    rows: Floats,
    places: np.ndarray,
    start: Floats,
    right: np.ndarray,
    hidden: Sequence[int],
    steps: int,
    weights: np.ndarray | None = None,
    noise: float = 0.0,
) -> Network:
    """A network whose output, added to `start`, is a candidate's log odds against "none".

    :param places: By choice and candidate, its row. `start` and `right` have the same shape.
    :param weights: How often each choice is drawn.
    """
    rng = np.random.default_rng(0)
    learner = Learner.anew(rows, [*hidden, 1], rng)
    adam = Adam(learner.layers, steps, rate=0.005, decay=0.1)
    size, chances = (steps, CHOICES), None if weights is None else weights / weights.sum()
    draws = (
        rng.integers(len(places), size=size)
        if chances is None
        else rng.choice(len(places), size, p=chances)
    )
    noises = noise * rng.standard_normal((8 * CHOICES, rows.shape[1]), np.float32)
    for chosen in draws:
        inputs = learner.standardise(rows[places[chosen].ravel()])
        if noise:
            inputs += noises[rng.integers(len(noises), size=len(inputs))]
        outputs = learner.forward(inputs).reshape(CHOICES, -1)
        adam.descend(learner.backward(choice_errors(outputs + start[chosen], right[chosen])))
    return learner.network()
