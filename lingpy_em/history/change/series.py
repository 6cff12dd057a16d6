"""Which shifts are one change, as `p > f` and `t > θ` are, or `aː > a` and `iː > i`."""

from collections.abc import Hashable
from functools import cache

import numpy as np

from lingpy_em.history.change.ancestors import NONE
from lingpy_em.history.change.inventory import (
    EDGE,
    NOTHING,
    TONE,
    VOWEL,
    Inventory,
    classes_of,
)
from lingpy_em.numeric.arrays import Indices
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_changes import OTHER_OUTCOME, parts_of

_MANNERS = {"[stop]", "[fricative]", "[voiced]", "[nasal]", "[liquid]", "[palatal]"}
_MANNERS |= {"[high]", "[low]", "V"}


def series_of(inventory: Inventory, source: Form, outcome: Form) -> list[Hashable]:
    """Shifts are of one series if they have one outcome, or change the manner in one way.

    So are vowels that break into a glide and a vowel; and sounds that join in one segment.
    """
    if _is_breaking(source, outcome):
        return ["breaking"]
    if is_joining(source, outcome):
        return ["joining"]
    if len(source) != 1 or outcome[1:]:
        return []
    old, new = (inventory.numbers[x[0]] if x else NOTHING for x in (source, outcome))
    names = (inventory.kinds[old] == VOWEL, new), _change_of_manner(inventory, old, new)
    return [] if inventory.kinds[old] == TONE else [name for name in names if name]


def numbered_series(inventory: Inventory, sources: Indices, outcomes: Indices) -> Indices:
    """Give each of these shifts a number for its change of manner, or NONE.

    Here stops and voiced sounds have series of their own, so `b > β` does not speak for `t > θ`.
    """
    numbers: dict[Hashable, int] = {}
    series = np.full(len(sources), NONE)
    for shift, (old, new) in enumerate(zip(sources.tolist(), outcomes.tolist(), strict=True)):
        if change := _change_of_manner(inventory, old, new):
            name = change, _manners(inventory.sounds[old]) & {"[stop]", "[voiced]"}
            series[shift] = numbers.setdefault(name, len(numbers))
    return series


def is_joining(source: Form, outcome: Form) -> bool:
    """Tell whether `t s` becomes `ts`. As single sounds, that would look like a loss."""
    return len(source) > 1 and outcome == ("".join(source),)


def _is_breaking(source: Form, outcome: Form) -> bool:
    if len(source) != 1 or len(outcome) < 2:
        return False
    old, first, second = map(classes_of, (*source, *outcome[:2]))
    return "V" in old and "[glide]" in first and "V" in second


def _change_of_manner(inventory: Inventory, old: int, new: int) -> Hashable | None:
    """Name what a shift takes away and gives. Give None if it is unknown, or has no such part."""
    is_unlisted = inventory.costs[old, new] >= OTHER_OUTCOME
    if min(old, new) <= EDGE or inventory.kinds[old] == TONE or is_unlisted:
        return None
    before, after = (_manners(inventory.sounds[x]) for x in (old, new))
    is_vowel = inventory.kinds[old] == VOWEL
    return None if before == after else (is_vowel, before - after, after - before)


@cache
def _manners(sound: str) -> frozenset[str]:
    """A mark counts as itself, so the classes are those of the bare letters. `aa` is `aː`."""
    letters, marks = parts_of(sound)
    classes = classes_of(letters)
    return marks | _MANNERS.intersection(classes) | ({"ː"} if "[long]" in classes else set())
