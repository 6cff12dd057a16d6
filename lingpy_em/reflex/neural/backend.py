"""Keras, set up so that a seed fixes the result. Only this module imports it."""

import logging
import os
from typing import Any

import numpy as np

from lingpy_em.numeric.shipped import Arrays
from lingpy_em.support.errors import needs_extra

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# Sums that are split among threads round differently with their number.
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")

with needs_extra("neural"):
    import keras
    from keras import ops

# It warns whenever several networks or widths are compiled in a row.
logging.getLogger("tensorflow").setLevel(logging.ERROR)

__all__ = ["KerasModel", "Tensor", "keras", "ops"]

Tensor = Any


class KerasModel(keras.Model):
    """A model whose weights have names of ours, and that draws on no global random state."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self._rng = np.random.default_rng(seed)
        self.seeds = keras.random.SeedGenerator(int(self._rng.integers(2**31)))
        self.built = True

    def uniform_weight(self, name: str, bound: float, *shape: int, centre: float = 0) -> Tensor:
        start = (centre + self._rng.uniform(-bound, bound, shape)).astype(np.float32)
        return self.add_weight(shape, lambda *_, **__: start, name=name)

    def prepare(self, optimizer: Any = None, steps_at_once: int = 1) -> None:
        # PyTorch's compiler needs a C++ compiler on the user's machine.
        compiled = keras.backend.backend() != "torch"
        at_once = steps_at_once if compiled else 1
        self.compile(optimizer, jit_compile=compiled, steps_per_execution=at_once)

    def arrays(self) -> dict[str, np.ndarray]:
        return {weight.name: np.array(weight.numpy()) for weight in self.trainable_weights}

    def take(self, arrays: Arrays) -> None:
        for weight in self.trainable_weights:
            weight.assign(arrays[weight.name])
