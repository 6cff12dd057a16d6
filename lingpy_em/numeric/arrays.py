"""The kinds of array that the models pass around."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.kernel import kernel

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.int64]


def starts_of(sizes: Sequence[int] | NDArray, dtype: type = np.int64) -> NDArray:
    """Where each of these stretches starts in a flat array, and where the last ends."""
    return np.concatenate(([0], np.cumsum(sizes))).astype(dtype)


def ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Indices:
    """The places of these stretches of a flat array, one stretch after another."""
    before = starts_of(lengths)
    return np.arange(before[-1]) + np.repeat(starts - before[:-1], lengths)


def logistic(log_odds: NDArray) -> NDArray:
    """As SciPy's `expit`, so that a command need not wait for the import of `scipy.special`."""
    return 1 / (1 + np.exp(-np.maximum(log_odds, -80)))


@kernel
def counting_order(keys: Indices, limit: int) -> Indices:
    """A stable `argsort` for kernels, of keys from 0 to below the limit.

    With words of one length in a row, the processor can foresee where each short loop ends.
    """
    starts, order = np.zeros(limit + 1, np.int64), np.empty(len(keys), np.int64)
    for key in keys:
        starts[key + 1] += 1
    for key in range(limit):
        starts[key + 1] += starts[key]
    for i in range(len(keys)):
        order[starts[keys[i]]] = i
        starts[keys[i]] += 1
    return order
