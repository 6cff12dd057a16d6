"""What kind of doubt there is about a recorded word that is not as predicted."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby, takewhile

from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sounds import pronounce, tone_or_boundary
from lingpy_em.reflex.default.comparison import Match

SOUND, PART, SET = "irregular sound", "added or missing part", "probably the wrong set"
#: Set by hand. From this many bits on, a sound counts as irregular.
ODD = 3.0
# These were chosen by errors that were planted in the training lists.
#: Languages lose and add sounds irregularly far more often than they replace them.
LOSS_WEIGHT = 0.4
#: An odd sound tells less of an error if the rest of the word is irregular too. It loses this share
#: of the rest's bits, up to a limit.
DISCOUNT, MOST_DISCOUNT = 0.25, 4.0


def doubt_about(morphemes: Sequence[Sequence[Match]]) -> tuple[str, float]:
    """The kind of doubt, if there is any, and its surprise in bits.

    A word is as surprising as the oddest place in the morphemes that it shares with its set. A sum
    would bury typos under long words, and the other morphemes would bury them under compounds.
    """
    shared: list[Match] = []
    apart: list[Match] = []
    for places in map(_simplified, morphemes):
        start, stop = _affix(places), len(places) - _affix(places[::-1])
        if _is_shared(places):
            shared += places[start:stop]
            apart += [*places[:start], *places[stop:]]
        else:
            apart += places
    judged = shared or apart
    total = sum(x.bits for x in judged)
    bits = max([0.0, *(_surprise(x, total - x.bits) for x in judged)])
    if any(x.bits >= ODD for x in judged):
        return SOUND if shared else SET, max(bits, LOSS_WEIGHT * ODD)
    return PART if shared and any(x.recorded != x.expected for x in apart) else "", bits


def _surprise(place: Match, rest: float) -> float:
    weight = 1 if len(place.recorded) == len(place.expected) else LOSS_WEIGHT
    return weight * place.bits - min(DISCOUNT * rest, MOST_DISCOUNT)


def departures(morphemes: Sequence[Sequence[Match]]) -> list[tuple[Form, Form]]:
    """The recorded and the expected segments of each stretch in which they differ."""
    found = map(_difference, chain.from_iterable(map(_runs, morphemes)))
    return [(a, b) for a, b in found if a != b]


def _runs(places: Sequence[Match]) -> list[list[Match]]:
    """The stretches in which the forms agree, and those in which they differ."""
    return [list(run) for _, run in groupby(places, lambda x: x.recorded == x.expected)]


def _forms(places: Sequence[Match]) -> tuple[Form, Form]:
    return sum((x.recorded for x in places), ()), sum((x.expected for x in places), ())


def _difference(run: Sequence[Match]) -> tuple[Form, Form]:
    a, b = _forms(run)
    while a and a[:1] == b[:1]:  # an added sound is in one place with the one before it
        a, b = a[1:], b[1:]
    return a, b


def _simplified(places: Sequence[Match]) -> list[Match]:
    """Stress, spelling and segmentation make no difference; a loss beside an addition makes one."""
    found = []
    for run in _runs(places):
        a, b = _difference(run)
        if _sound_alike(a, b):
            run = [Match(x.recorded, x.recorded, 0.0) for x in run]
        elif len(a) == len(b) == 1:
            run = [Match(a, b, max(x.bits for x in run))]
        found += run
    return found


@lru_cache(maxsize=2**14)
def _sound_alike(*forms: Form) -> bool:
    heard = ((*pronounce(form).sounds, *map(tone_or_boundary, form)) for form in forms)
    return len({"".join(sounds) for sounds in heard}) == 1


def _is_shared(places: Sequence[Match]) -> bool:
    """Whether one error would explain it, or half of the shorter form has a likely counterpart."""
    if sum(x.bits >= ODD for x in places) < 2 and any(x.recorded and x.expected for x in places):
        return True
    shorter = min(sum(len(x.recorded) for x in places), sum(len(x.expected) for x in places))
    pairs = (min(len(x.recorded), len(x.expected)) for x in places if x.bits < ODD)
    return 0 < shorter <= 2 * sum(pairs)


def _affix(places: Sequence[Match]) -> int:
    """How many of the first places are an unmarked part: two sounds or more, in one form only."""
    for side in 0, 1:
        run = list(takewhile(lambda x, side=side: not x[side], places))  # type: ignore[misc]
        if sum(len(x.recorded + x.expected) for x in run) > 1:
            return len(run)
    return 0
