"""Hiding some of a cognate set's words, for training."""

import numpy as np
from numpy.typing import NDArray


def random_subsets(present: NDArray[np.bool_], rng: np.random.Generator) -> NDArray[np.bool_]:
    """Along the last axis, keep from one to all of those present, each number equally often."""
    kept = rng.integers(1, present.sum(-1, keepdims=True), endpoint=True)
    return np.where(present, rng.random(present.shape), np.inf).argsort().argsort() < kept
