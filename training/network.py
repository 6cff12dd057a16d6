"""Fitting a `Network` by Adam (Kingma & Ba 2015), with weight decay."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import expit

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import Network

HIDDEN = (32, 16)
TEACHERS = 3
STEPS, BATCH = 1200, 512
#: In one step of a ranker.
CHOICES = 128
#: Added to the standardised inputs, so that none is relied on too finely.
NOISE = 0.25


class Adam:
    def __init__(self, arrays: Sequence[Floats], steps: int, rate: float, decay: float) -> None:
        self._arrays, self._steps, self._rate, self._decay = arrays, steps, rate, decay
        self._means = [np.zeros_like(array) for array in arrays]
        self._squares = [np.zeros_like(array) for array in arrays]
        self._taken = 0

    def descend(self, gradients: Sequence[np.ndarray]) -> None:
        """Change the arrays in place. The rate falls to 0 at the last step."""
        self._taken += 1
        rate = self._rate * min(self._taken / 30, 1) * (1 - (self._taken - 1) / self._steps)
        step = rate * (1 - 0.99**self._taken) ** 0.5 / (1 - 0.9**self._taken)
        state = zip(self._arrays, gradients, self._means, self._squares, strict=True)
        for array, gradient, mean, square in state:
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            array *= 1 - rate * self._decay
            array -= step * mean / (np.sqrt(square) + 1e-8)


class Learner:
    """A network in training. It works on standardised inputs."""

    def __init__(self, sample: Floats, sizes: Sequence[int], rng: np.random.Generator) -> None:
        sample = sample[rng.integers(len(sample), size=10_000)]
        self._lowest, self._highest = np.percentile(sample, [0.05, 99.95], axis=0).astype(
            np.float32
        )
        sample = np.clip(sample, self._lowest, self._highest)
        deviation = sample.std(0, dtype=np.float64)
        self._mean = sample.mean(0, dtype=np.float64).astype(np.float32)
        self._scale = np.where(deviation > 1e-6, 1 / (deviation + 0.02), 0).astype(np.float32)
        self.layers = [
            np.vstack(
                [rng.normal(0, rows**-0.5, (rows, columns)), np.zeros(columns)], dtype=np.float32
            )
            for rows, columns in pairwise([sample.shape[1], *sizes])
        ]
        self.layers[-1] *= 0.1

    def standardise(self, inputs: Floats) -> Floats:
        return (np.clip(inputs, self._lowest, self._highest) - self._mean) * self._scale

    def forward(self, standardised: Floats) -> Floats:
        self._inputs = [standardised]
        for layer in self.layers[:-1]:
            self._inputs.append(np.maximum(self._inputs[-1] @ layer[:-1] + layer[-1], 0))
        return self._inputs[-1] @ self.layers[-1][:-1] + self.layers[-1][-1]

    def backward(self, slope: Floats) -> list[Floats]:
        """The gradient of each layer, from that of the last `forward`'s outputs."""
        gradients = []
        for layer, inputs in zip(self.layers[::-1], self._inputs[::-1], strict=True):
            gradients.append(np.vstack([inputs.T @ slope, slope.sum(0)]))
            if layer is not self.layers[0]:
                slope = (slope @ layer[:-1].T) * (inputs > 0)
        return gradients[::-1]

    def network(self) -> Network:
        """The network for raw inputs: the standardisation is folded into the first layer."""
        first = self.layers[0][:-1] * self._scale[:, None]
        first = np.vstack([first, self.layers[0][-1] - self._mean @ first])
        return Network(self._lowest, self._highest, (first, *self.layers[1:]))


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
    learner = Learner(inputs, [*HIDDEN, 1], rng)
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
    learner = Learner(rows, [*hidden, 1], rng)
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
        odds = np.exp(np.minimum(outputs + start[chosen], 30))
        errors = odds / (odds.sum(1, keepdims=True) + 1) - right[chosen]
        adam.descend(learner.backward(errors.reshape(-1, 1) / CHOICES))
    return learner.network()
