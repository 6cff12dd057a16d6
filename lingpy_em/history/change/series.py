"""Which shifts are one change, as `p > f` and `t > θ` are, or `aː > a` and `iː > i`."""

from collections.abc import Hashable
from functools import cache

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.inventory import EDGE, KNOWN, TONE, Inventory, Words, classes_of
from lingpy_em.numeric.arrays import Indices
from lingpy_em.phonetics.sound_changes import parts_of

_MANNERS = {"[stop]", "[fricative]", "[voiced]", "[nasal]", "[liquid]", "[palatal]"}
_MANNERS |= {"[high]", "[low]", "V"}


@cache
def _manners(sound: str) -> frozenset[str]:
    letters, marks = parts_of(sound)
    return marks | _MANNERS.intersection(classes_of(letters))


def series_of(inventory: Inventory, old: int, new: int) -> Hashable | None:
    """Name the manners and marks that a known shift takes away and gives. It may have none."""
    if min(old, new) <= EDGE or inventory.kinds[old] == TONE or inventory.costs[old, new] >= KNOWN:
        return None
    before, after = (_manners(inventory.sounds[x]) for x in (old, new))
    return None if before == after else ("V" in before, before - after, after - before)


def numbered_series(inventory: Inventory, tried: Words) -> Indices:
    """Give by pattern and two of its sounds a number for the series of that shift, or NONE."""
    pairs = np.stack(np.broadcast_arrays(tried[:, :, None], tried[:, None, :]), -1)
    shifts, inverse = np.unique(pairs.reshape(-1, 2), axis=0, return_inverse=True)
    numbers: dict[Hashable, int] = {None: NONE}
    names = (series_of(inventory, old, new) for old, new in shifts.tolist())
    own = [numbers.setdefault(name, len(numbers) - 1) for name in names]
    return np.array(own)[inverse].reshape(pairs.shape[:-1])
