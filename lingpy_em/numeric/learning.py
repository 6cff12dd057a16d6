"""Changing a `Network`'s weights by Adam (Kingma & Ba 2015), with weight decay."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import Network, dense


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


@dataclass
class Learner:
    """A network in training. It works on standardised inputs."""

    _lowest: Floats
    _highest: Floats
    _mean: Floats
    _scale: Floats
    layers: list[Floats]
    _times: Callable[[Floats, Floats], Floats]

    @classmethod
    def anew(cls, sample: Floats, sizes: Sequence[int], rng: np.random.Generator) -> "Learner":
        sample = sample[rng.integers(len(sample), size=10_000)]
        lowest, highest = np.percentile(sample, [0.05, 99.95], axis=0).astype(np.float32)
        sample = np.clip(sample, lowest, highest)
        deviation = sample.std(0, dtype=np.float64)
        mean = sample.mean(0, dtype=np.float64).astype(np.float32)
        scale = np.where(deviation > 1e-6, 1 / (deviation + 0.02), 0).astype(np.float32)
        layers = [
            np.vstack(
                [rng.normal(0, rows**-0.5, (rows, columns)), np.zeros(columns)], dtype=np.float32
            )
            for rows, columns in pairwise([sample.shape[1], *sizes])
        ]
        layers[-1] *= 0.1
        return cls(lowest, highest, mean, scale, layers, np.matmul)

    @classmethod
    def resume(cls, network: Network, sample: Floats) -> "Learner":
        """It goes on from this network, with the same result on any number of cores."""
        lowest, highest, (first, *others) = network
        mean = np.clip(sample, lowest, highest).mean(0, dtype=np.float64).astype(np.float32)
        # Not the sample's deviation: an input that hardly varies in it would change wildly.
        scale = (1 / (0.2 * (highest - lowest) + 0.02)).astype(np.float32)
        first = np.vstack([first[:-1] / scale[:, None], dense(mean[None], first)])
        return cls(lowest, highest, mean, scale, [first, *map(np.copy, others)], _product)

    def standardise(self, inputs: Floats) -> Floats:
        return (np.clip(inputs, self._lowest, self._highest) - self._mean) * self._scale

    def forward(self, standardised: Floats) -> Floats:
        self._inputs = [standardised]
        for layer in self.layers[:-1]:
            self._inputs.append(
                np.maximum(self._times(self._inputs[-1], layer[:-1]) + layer[-1], 0)
            )
        return self._times(self._inputs[-1], self.layers[-1][:-1]) + self.layers[-1][-1]

    def backward(self, slope: Floats) -> list[Floats]:
        """The gradient of each layer, from that of the last `forward`'s outputs."""
        gradients = []
        for layer, inputs in zip(self.layers[::-1], self._inputs[::-1], strict=True):
            gradients.append(np.vstack([self._times(inputs.T, slope), slope.sum(0)]))
            if layer is not self.layers[0]:
                slope = self._times(slope, layer[:-1].T) * (inputs > 0)
        return gradients[::-1]

    def network(self) -> Network:
        """The network for raw inputs: the standardisation is folded into the first layer."""
        first = self.layers[0][:-1] * self._scale[:, None]
        first = np.vstack([first, self.layers[0][-1] - self._times(self._mean[None], first)])
        return Network(self._lowest, self._highest, (first, *self.layers[1:]))


def choice_errors(log_odds: Floats, right: np.ndarray) -> Floats:
    """The slope of the mean log loss of some choices, each of a row's candidates or of none."""
    odds = np.exp(np.minimum(log_odds, 30))
    return (odds / (odds.sum(1, keepdims=True) + 1) - right).reshape(-1, 1) / len(right)


def _product(left: Floats, right: Floats) -> Floats:
    return dense(left, np.vstack([right, np.zeros(right.shape[1], np.float32)]))
