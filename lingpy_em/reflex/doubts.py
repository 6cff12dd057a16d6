"""What kind of doubt there is about a recorded word that is not as predicted."""

import math
from collections.abc import Sequence
from itertools import chain, groupby, takewhile

from lingpy_em.phonetics.form import Form
from lingpy_em.reflex.default.comparison import Place

SOUND, PART, SET = "irregular sound", "added or missing part", "probably the wrong set"
#: Set by hand. From this many bits on, a sound counts as irregular.
ODD = 3.0
# These were chosen by errors that were planted in the training lists.
#: Languages lose and add sounds irregularly far more often than they replace them.
LOSS_WEIGHT = 0.4
#: An odd sound tells less of an error, the more the rest of the word is irregular too.
DISCOUNT = 0.7


def doubt_about(morphemes: Sequence[Sequence[Place]]) -> tuple[str, float]:
    """The kind of doubt, if there is any, and its surprise in bits.

    A word is as surprising as the oddest place in the morphemes that it shares with its set. A sum
    would bury typos under long words, and the other morphemes would bury them under compounds.
    """
    shared: list[Place] = []
    apart: list[Place] = []
    for places in morphemes:
        start, stop = _affix(places), len(places) - _affix(places[::-1])
        if _is_shared(places):
            shared += places[start:stop]
            apart += [*places[:start], *places[stop:]]
        else:
            apart += places
    total = sum(x.bits for x in shared + apart)
    bits = max([0.0, *(_surprise(x, total - x.bits) for x in shared or apart)])
    if any(x.bits >= ODD for x in shared or apart):
        return SOUND if shared or len(apart) == 1 else SET, bits
    return PART if shared and any(x.recorded != x.expected for x in apart) else "", bits


def _surprise(place: Place, rest: float) -> float:
    weight = 1 if len(place.recorded) == len(place.expected) else LOSS_WEIGHT
    return weight * place.bits - DISCOUNT * math.log2(1 + max(rest, 0))


def departures(morphemes: Sequence[Sequence[Place]]) -> list[tuple[Form, Form]]:
    """The recorded and the expected segments of each stretch in which they differ."""
    found = []
    for places in morphemes:
        for differs, run in groupby(places, lambda x: x.recorded != x.expected):
            if differs:
                recorded, expected, _ = zip(*run, strict=True)
                a, b = tuple(chain(*recorded)), tuple(chain(*expected))
                while a and a[:1] == b[:1]:  # an added sound is in one place with the one before it
                    a, b = a[1:], b[1:]
                found.append((a, b))
    return [(a, b) for a, b in found if a != b]


def _is_shared(places: Sequence[Place]) -> bool:
    """Whether half the sounds of the shorter form have a likely counterpart in the other."""
    shorter = min(sum(len(x.recorded) for x in places), sum(len(x.expected) for x in places))
    pairs = (min(len(x.recorded), len(x.expected)) for x in places if x.bits < ODD)
    return 0 < shorter <= 2 * sum(pairs)


def _affix(places: Sequence[Place]) -> int:
    """How many of the first places are an unmarked part: two sounds or more, in one form only."""
    for side in 0, 1:
        run = list(takewhile(lambda x, side=side: not x[side], places))  # type: ignore[misc]
        if sum(len(x.recorded + x.expected) for x in run) > 1:
            return len(run)
    return 0
