"""Numbers for segments, and the senses in which two can be alike."""

import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.arrays import Floats
from lingpy_em.phonetics.features import feature_matrix
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_classes import UNKNOWN, sound_classes
from lingpy_em.phonetics.sounds import is_letter, pronounce, tone_or_boundary
from lingpy_em.support.errors import InputError

Numbers = NDArray[np.int32]

MAX_SEGMENTS = 2_000

#: What an alignment holds besides segments. Its first and last columns stand for the word's edges.
GAP, BEGIN, FINISH, FIRST_SEGMENT = range(4)
#: The columns of a table of traits. Two segments with the same number are alike in that sense.
SELF, LETTER, MARKS, SCA, DOLGOPOLSKY, KIND = range(6)
#: The kinds, after those of GAP, BEGIN and FINISH.
CONSONANT, VOWEL, TONE, BOUNDARY = range(FIRST_SEGMENT, FIRST_SEGMENT + 4)


class Segments:
    def __init__(self, segments: Iterable[str]) -> None:
        self.names = ["", "", "", *segments]
        self.numbers = {name: n for n, name in enumerate(self.names) if n >= FIRST_SEGMENT}

    def __len__(self) -> int:
        return len(self.names)

    def extended(self, forms: Iterable[Form]) -> "Segments":
        """With the new segments last, so that the others keep their numbers."""
        new = {segment for form in forms for segment in form} - self.numbers.keys()
        if len(self.numbers) + len(new) > MAX_SEGMENTS:
            raise InputError(
                f"the words hold {len(self.numbers) + len(new)} different segments; the limit is "
                f"{MAX_SEGMENTS} (are there spaces between the segments of each word?)"
            )
        return Segments([*self.names[FIRST_SEGMENT:], *sorted(new)])

    def traits(self) -> Numbers:
        edges = np.arange(FIRST_SEGMENT, dtype=np.int32)[:, None].repeat(KIND + 1, 1)
        return np.vstack([edges, traits_of([(x,) for x in self.numbers], FIRST_SEGMENT)])

    def likeness(self) -> Floats:
        """The log odds that two segments correspond, before any data has been seen."""
        traits = self.traits()
        same = traits[:, None] == traits
        sounds = [_sound(name) for name in self.names]
        features = feature_matrix(sounds).astype(np.int16)
        distance = np.stack([np.abs(features - row).sum(1) for row in features]) / 2
        kind = traits[:, KIND]
        spoken = np.isin(kind, (CONSONANT, VOWEL))
        close = np.where(spoken & spoken[:, None], 2 / (1 + distance / 2), 1.0)
        # For each trait in common. The scores that are learnt soon outweigh these guesses.
        bonus = np.array([0.6, 0.4, 0.2, 0.4, 0.6, 1.2])
        odds = (same * bonus).sum(2) + close - 2.6
        odds[~same[..., KIND] & ~(spoken & spoken[:, None])] = -5
        odds[GAP] = odds[:, GAP] = 0
        return odds.astype(np.float32)


def traits_of(forms: Sequence[Form], first: int) -> Numbers:
    """A row for each segment or cluster. They are numbered from `first` on."""
    rows = [(number, *_senses(form)) for number, form in enumerate(forms, first)]
    return np.array(rows, np.int32).reshape(-1, KIND + 1)


@lru_cache(maxsize=2**14)
def _senses(form: Form) -> tuple[int, ...]:
    *senses, kinds = zip(*map(_describe, form), strict=True)
    return *map(_number, senses), kinds[0]


def _sound(segment: str) -> str:
    return next(iter(pronounce((segment,)).sounds), "")


@cache
def _describe(segment: str) -> tuple[str, str, str, str, int]:
    """LETTER, MARKS, SCA, DOLGOPOLSKY and KIND."""
    sound = _sound(segment)
    if not sound:
        sign = tone_or_boundary(segment)
        if sign.isdecimal():  # its class is where it starts, and more widely which way it goes
            return sign, "1", sign[0], f"1{(sign[-1] > sign[0]) - (sign[-1] < sign[0])}", TONE
        return segment, "+", "+", "+", BOUNDARY
    classes = sound_classes(sound)
    spelt = unicodedata.normalize("NFD", segment)
    letters = "".join(filter(is_letter, spelt))
    marks = "".join(char for char in spelt if not is_letter(char))
    sca, dolgopolsky = (letters if name == UNKNOWN else name for name in classes[2:])
    return letters, marks, sca, dolgopolsky, VOWEL if dolgopolsky == "V" else CONSONANT


def _number(names: tuple[str, ...]) -> int:
    """A hash, since the number must not depend on which other segments there are."""
    return 16 + zlib.crc32(" ".join(names).encode()) // 4
