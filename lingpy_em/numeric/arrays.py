"""The kinds of array that the models pass around."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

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
