"""A hash table of counts, for kernels. A key is a 64-bit hash, made by `mix`."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.kernel import kernel

#: An entry has the upper half of its key, and a count in its lower half; or is 0. The last entry is
#: the number of free ones.
Tally = NDArray[np.int64]
#: A constant is passed as NumPy's kind, or Numba would compile the callee anew for each value.
Amount = int | np.int64
#: Counts are whole numbers of this part of 1, so that their sums are exact.
ONE = 720
_COUNT = 2**32 - 1


def fill(count: Callable[[Tally], None], room: int) -> Tally:
    """Count into a table with room for so many keys, and again into a larger one if it is full."""
    while True:
        size = 1 << int(room / 0.6).bit_length()
        tally = np.zeros(size + 1, np.int64)
        tally[size] = size * 0.6
        count(tally)
        if tally[size] > 0:
            return tally
        room = 2 * room + 1


@kernel
def mix(key: int, value: int) -> int:
    """`key` must be 0 or itself mixed: two small numbers would only be added."""
    key = (np.int64(key) + np.int64(value) + 0x3C6EF372FE94F82B) * 0x5851F42D4C957F2D  # type: ignore[assignment]
    return key ^ (key >> 31 & 0x1FFFFFFFF)


@kernel
def add(tally: Tally, key: int, amount: Amount) -> None:
    """A negative amount takes back what was added."""
    at, free = _find(tally, key), len(tally) - 1
    if tally[at] == 0:
        if tally[free] == 0:
            return
        tally[free] -= 1
        tally[at] = _mark(key)
    tally[at] += amount


@kernel
def count(tally: Tally, key: int) -> float:
    return (tally[_find(tally, key)] & _COUNT) * (1 / ONE)


@kernel
def _mark(key: int) -> int:
    return key & ~_COUNT | _COUNT + 1


@kernel
def _find(tally: Tally, key: int) -> int:
    """The key's place, or the free one that it would take. Unsigned places are checked less."""
    mask, mark = np.uint64(len(tally) - 2), _mark(key)
    at = np.uint64(key) & mask
    while tally[at] & ~_COUNT != mark and tally[at] != 0:
        at = (at + np.uint64(1)) & mask
    return at  # type: ignore[return-value]
