"""The user's weights for correspondences, checked against the data and laid over a model's own."""

from collections.abc import Iterable
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from lingpy_em.data.weights import Weight
from lingpy_em.detect.corpus import Corpus
from lingpy_em.phonetics.sounds import GAP, NO_WORD, pronounce
from lingpy_em.support.errors import InputError, did_you_mean

#: A language (None for any) and a sound.
Side = tuple[int | None, str]


class KnownSounds:
    def __init__(self, corpus: Corpus, weights: Iterable[Weight]) -> None:
        self._places = [
            {symbol: i for i, symbol in enumerate(corpus.symbols(language))}
            for language in range(len(corpus.languages))
        ]
        #: By pair of languages, each correspondence seen from both of its sides.
        self._weights: dict[tuple[int | None, int | None], dict[tuple[str, str], float]] = {}
        for weight in weights:
            a, x = _side(corpus, weight.language_a, weight.sound_a, weight.place)
            b, y = _side(corpus, weight.language_b, weight.sound_b, weight.place)
            _check(weight, (a, x), (b, y))
            for languages, sounds in (((a, b), (x, y)), ((b, a), (y, x))):
                earlier = self._weights.setdefault(languages, {}).setdefault(sounds, weight.weight)
                if earlier != weight.weight:
                    raise InputError(f"{weight.place}: {x} : {y} already has the weight {earlier}")

    def __bool__(self) -> bool:
        return bool(self._weights)

    def apply(self, a: int, b: int, table: NDArray[np.floating]) -> None:
        """Write the weights for two languages into their table, whose last symbols are gaps.

        A weight that names both languages wins over one that names one, and that over one that
        names none.
        """
        for languages in ((None, None), (None, b), (a, None), (a, b)):
            for (x, y), weight in self._weights.get(languages, {}).items():
                if x in self._places[a] and y in self._places[b]:
                    table[self._places[a][x], self._places[b][y]] = weight


def _side(corpus: Corpus, language: str, segment: str, place: str) -> Side:
    number = corpus.language_number(language, place) if language else None
    sounds = (GAP,) if segment in (GAP, *NO_WORD) else pronounce(tuple(str(segment).split())).sounds
    if len(sounds) != 1:
        raise InputError(
            f"{place}: {segment!r} is not one sound (tones take no weights; {GAP} is a gap)"
        )
    known = [*corpus.sounds, GAP] if number is None else corpus.symbols(number)
    if sounds[0] not in known:
        hint = did_you_mean(sounds[0], known)
        raise InputError(f"{place}: {language or 'the data'} has no sound {segment!r}{hint}")
    return number, sounds[0]


def _check(weight: Weight, one: Side, other: Side) -> None:
    if not (isinstance(weight.weight, Real) and 1e-30 <= weight.weight <= 1e30):
        raise InputError(
            f"{weight.place}: a weight is a number above 0, up to 1e30, not {weight.weight!r}"
        )
    if one[1] == other[1] == GAP:
        raise InputError(f"{weight.place}: a gap cannot correspond to a gap")
    if one[0] is not None and one[0] == other[0]:
        raise InputError(f"{weight.place}: a correspondence holds between two different languages")
