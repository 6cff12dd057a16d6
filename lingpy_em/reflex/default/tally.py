"""A hash table of counts, for kernels. A key is a 64-bit hash, made by `mix`."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.kernel import kernel

#: Rows of a key and its count. The last row holds the number of free rows.
Tally = NDArray[np.int64]
#: Counts are whole numbers of this part of 1, so that their sums are exact.
ONE = 5040


def fill(count: Callable[[Tally], None], size: int = 2**17) -> Tally:
    """Count into a table, and again into a larger one until it is large enough."""
    while True:
        tally = np.zeros((size + 1, 2), np.int64)
        tally[size, 1] = size * 0.6
        count(tally)
        if tally[size, 1] > 0:
            return tally
        size *= 4


@kernel
def mix(key: int, value: int) -> int:
    """`key` must be 0 or itself mixed: two small numbers would only be added."""
    key = (np.int64(key) + np.int64(value) + 0x3C6EF372FE94F82B) * 0x5851F42D4C957F2D  # type: ignore[assignment]
    return key ^ (key >> 31 & 0x1FFFFFFFF)


@kernel
def add(tally: Tally, key: int, amount: int) -> None:
    size = len(tally) - 1
    at = key & (size - 1)
    while tally[at, 0] != key:
        if tally[at, 1] == 0:
            if tally[size, 1] == 0:
                return
            tally[size, 1] -= 1
            tally[at, 0] = key
            break
        at = (at + 1) & (size - 1)
    tally[at, 1] += amount


@kernel
def count(tally: Tally, key: int) -> float:
    at = key & (len(tally) - 2)
    while tally[at, 0] != key and tally[at, 1] != 0:
        at = (at + 1) & (len(tally) - 2)
    return tally[at, 1] * (1 / ONE)
