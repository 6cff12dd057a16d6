"""The distribution of the sum of matches, over all shufflings of the concepts within their blocks.

A list of 50 languages needs P down to 0.00001, which drawing shufflings would take hours to reach.
So the mean and the variance are exact (Hoeffding 1951), and the tail is a saddlepoint approximation
(Lugannani & Rice 1980).
"""

import math
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Doubles, Floats

_STEPS = 40
#: P is not told apart from this.
SMALLEST = 1e-12


class Outcome(NamedTuple):
    concepts: int
    #: The mean match of a concept's two words: as they are paired, and after shuffling.
    observed: float
    expected: float
    p: float


def permutation_test(table: Floats, only_below: float = 1.0) -> Outcome:
    """:param table: By block, row and column. In each block, the same rows and columns are NaN.

    :param only_below: A P that is surely above this is given as 1, which saves most of the time.
    """
    known = ~np.isnan(table)
    present = known.any(2)
    if not (concepts := int(present.sum())):
        return Outcome(0, 0.0, 0.0, 1.0)
    sizes = present.sum(1).astype(np.float32)[:, None, None]
    values = np.where(known, table, 0)
    rows, columns = values.sum(2, keepdims=True) / sizes, values.sum(1, keepdims=True) / sizes
    observed, expected = (
        float(np.einsum("bii->", values, dtype=float)),
        float(rows.sum(dtype=float)),
    )
    # Drawn independently from each row, these have the mean and the variance of a shuffling.
    centred = (values - rows - columns + rows.sum(1, keepdims=True) / sizes) * known
    centred *= np.sqrt(sizes / np.maximum(sizes - 1, 1))
    deviation = math.sqrt(float((np.square(centred) / sizes).sum(dtype=float)))
    excess, p = observed - expected, 1.0
    # The sum leans to the right, so its tail is heavier than that of a normal distribution.
    if deviation > 1e-6 and _normal_tail(excess / deviation) / 2 < only_below:
        draws = np.where(known, centred, -np.inf)[present].astype(float)
        fewest = math.exp(-sum(math.lgamma(n + 1) for n in sizes.ravel().tolist()))
        p = float(min(max(_tail(draws, excess, deviation), fewest, SMALLEST), 1))
    return Outcome(concepts, observed / concepts, expected / concepts, p)


def _normal_tail(z: float) -> float:
    return math.erfc(z / math.sqrt(2)) / 2


def _tail(draws: Doubles, excess: float, deviation: float) -> float:
    """The chance that one value from each row, of those that are finite, gives this sum or more."""
    known = np.isfinite(draws)
    values, log_size = np.where(known, draws, 0), np.log(known.sum(1)).sum()
    if abs(excess) < 0.01 * deviation:  # the formula is 0 / 0 at the mean
        excess = 0.01 * deviation
    tilt, low, high = 0.0, -math.inf, math.inf
    for _ in range(_STEPS):  # Newton's method, kept within the bounds found so far
        exponents = np.where(known, tilt * values, -np.inf)
        top = exponents.max(1, keepdims=True)
        weights = np.exp(exponents - top)
        totals = weights.sum(1)
        means = (weights * values).sum(1) / totals
        mean, variance = means.sum(), ((weights * values**2).sum(1) / totals - means**2).sum()
        # Chernoff's bound on the tail, as a logarithm.
        bound = np.log(totals).sum() + top.sum() - log_size - tilt * excess
        if bound < math.log(SMALLEST) or variance < 1e-12:
            return math.exp(bound) if excess > 0 else 1.0
        if abs(mean - excess) < 1e-4 * math.sqrt(variance):
            break
        low, high = (tilt, high) if mean < excess else (low, tilt)
        tilt += np.clip((excess - mean) / variance, -4 - abs(tilt), 4 + abs(tilt))
        tilt = tilt if low < tilt < high else (low + high) / 2
    w, u = math.copysign(math.sqrt(-2 * bound), tilt), tilt * math.sqrt(variance)
    tail = _normal_tail(w) + math.exp(bound) / math.sqrt(2 * math.pi) * (1 / u - 1 / w)
    return min(tail, math.exp(bound)) if excess > 0 else tail
