"""The small neural network that the shipped models use. `training/network.py` fits it."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.kernel import kernel
from lingpy_em.numeric.lanes import LANES, larger, load, store


class Network(NamedTuple):
    """Dense layers with rectifiers between them."""

    #: Inputs are held to the range seen in training, so that odd data cannot give wild outputs.
    lowest: Floats
    highest: Floats
    #: Each has a row for each input, then one for the bias, and a column for each output.
    layers: tuple[Floats, ...]

    def __call__(self, inputs: Floats) -> Floats:
        """A row of outputs for each row of inputs."""
        if inputs.shape[1] != len(self.lowest):  # the kernels check no bounds
            raise ValueError(f"{inputs.shape[1]} inputs, but weights for {len(self.lowest)}")
        values = _clip(np.ascontiguousarray(inputs, np.float32), self.lowest, self.highest)
        for layer in self.layers[:-1]:
            values = dense(values, layer, 0.0)
        return dense(values, self.layers[-1])


@kernel
def _clip(inputs: Floats, lowest: Floats, highest: Floats) -> Floats:
    """NumPy's would take longer than the layers."""
    clipped = np.empty(inputs.shape, np.float32)
    for row in range(len(inputs)):
        for k in range(len(lowest)):
            clipped[row, k] = min(max(inputs[row, k], lowest[k]), highest[k])
    return clipped


def dense(inputs: Floats, layer: Floats, floor: float = -np.inf) -> Floats:
    """`max(inputs @ layer[:-1] + layer[-1], floor)`.

    A BLAS library would start threads of its own, and round differently with their number.
    """
    width = layer.shape[1]
    padded = np.zeros((len(layer), width + -width % LANES), np.float32)
    padded[:, :width] = layer
    outputs = np.empty((len(inputs), padded.shape[1]), np.float32)
    _multiply(np.ascontiguousarray(inputs, np.float32), padded[:-1], padded[-1], floor, outputs)
    return outputs[:, :width]


@kernel
def _multiply(left: Floats, right: Floats, bias: Floats, floor: float, out: Floats) -> None:
    """`out = max(left @ right + bias, floor)`, where the rows of `right` fill whole lanes."""
    rows, width = out.shape
    for column in range(0, width, LANES):  # this strip of `right` stays in the cache
        for a in range(0, rows, 4):  # four rows at once keep the multipliers busy
            b, c, d = min(a + 1, rows - 1), min(a + 2, rows - 1), min(a + 3, rows - 1)
            row_a, row_b, row_c, row_d = left[a], left[b], left[c], left[d]
            sum_a = sum_b = sum_c = sum_d = load(bias, column)
            for k in range(len(right)):
                weights = load(right, k * width + column)
                sum_a += weights * row_a[k]
                sum_b += weights * row_b[k]
                sum_c += weights * row_c[k]
                sum_d += weights * row_d[k]
            store(out, a * width + column, larger(sum_a, floor))
            store(out, b * width + column, larger(sum_b, floor))
            store(out, c * width + column, larger(sum_c, floor))
            store(out, d * width + column, larger(sum_d, floor))


def input_names(*parts: Iterable[str]) -> tuple[str, ...]:
    """Every combination, the last part changing fastest: `a_x`, `a_y`, `b_x`, `b_y`."""
    return tuple(map("_".join, product(*parts)))
