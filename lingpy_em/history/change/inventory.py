"""The sounds of a family and their natural classes, as the numbers that the kernels work with.

A *word* is a row of an array: its length, and then its sounds. A vowel's number also holds its
stress.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lingpy_em.align import scores
from lingpy_em.align.correspondences import LOSS
from lingpy_em.align.scores import kind_of, sound_of
from lingpy_em.phonetics.features import features
from lingpy_em.phonetics.form import Form
from lingpy_em.phonetics.sound_changes import OTHER_OUTCOME, change_costs, parts_of

Words = NDArray[np.int32]

#: The first numbers are no sounds. An edge is that of a word or of a morpheme.
SIGNS = (
    LOSS, "+", "stressed", "with secondary stress", "unstressed", "in an open syllable",
    "in a closed syllable", "after the stress", "before the stress",
)  # fmt: skip
NOTHING, EDGE, STRESSED, SECONDARY, UNSTRESSED, OPEN, CLOSED, AFTER_STRESS, BEFORE_STRESS = range(9)
#: A number's low bits are the sound, and the rest is one of the three signs of stress, or 0.
SOUND_BITS = 16
SOUND = 2**SOUND_BITS - 1
#: The kinds. A stop and a liquid begin a syllable together.
SIGN, TONE, VOWEL, CONSONANT, STOP, LIQUID = range(6)
#: So many sounds may be added to the longest word.
_ROOM = 10

_STOP, _FRICATIVE = {"son": -1, "cont": -1}, {"son": -1, "cont": 1}
_VOICED, _VOICELESS = {"voi": 1}, {"voi": -1}
#: By PanPhon's features. Of two classes that fit equally, the earlier is taken.
_VOWELS = {
    "V": {}, "[front]": {"back": -1, "lo": -1}, "[back]": {"back": 1}, "[round]": {"round": 1},
    "[high]": {"hi": 1}, "[low]": {"lo": 1}, "[mid]": {"hi": -1, "lo": -1}, "[long]": {"long": 1},
    "[short]": {"long": -1}, "[nasalised]": {"nas": 1},
}  # fmt: skip
_CONSONANTS = {
    "C": {}, "[nasal]": {"nas": 1}, "[stop]": _STOP, "[fricative]": _FRICATIVE,
    "[liquid]": {"son": 1, "cons": 1, "nas": -1}, "[voiced]": _VOICED, "[voiceless]": _VOICELESS,
    "[labial]": {"lab": 1}, "[coronal]": {"cor": 1}, "[velar]": {"back": 1, "hi": 1, "lab": -1},
    "[palatal]": {"back": -1, "hi": 1}, "[sonorant]": {"son": 1}, "[obstruent]": {"son": -1},
    "[glide]": {"son": 1, "cons": -1, "voi": 1}, "[aspirated]": {"sg": 1},
    "[voiceless stop]": _STOP | _VOICELESS, "[voiced stop]": _STOP | _VOICED,
    "[voiceless fricative]": _FRICATIVE | _VOICELESS, "[voiced fricative]": _FRICATIVE | _VOICED,
    "[voiced obstruent]": {"son": -1} | _VOICED,
}  # fmt: skip
VOWEL_CLASSES, CLASSES = tuple(_VOWELS), (*_VOWELS, *_CONSONANTS)
#: PanPhon counts these as sonorants, but they change as the fricatives and the stops do.
_LARYNGEALS = {"h": _FRICATIVE, "ɦ": _FRICATIVE, "ʔ": _STOP}
#: In nats. A boundary comes and goes with the transcriber, and never becomes a sound.
_BOUNDARY, _IMPOSSIBLE = 0.5, 30.0
#: Added where a vowel becomes a consonant or the reverse, unless the change is a known one.
_OTHER_KIND = 3.0
#: The marks of a narrow transcription, as in d̥ or e̞. Such detail is seldom old, so it costs this
#: much less to gain it, and this much more to lose it.
_DETAILS, _DETAIL = (
    frozenset("\u0325\u030a\u032a\u031d\u031e\u031f\u0320\u031c\u0339\u0306\u031a"),
    0.75,
)


@cache
def classes_of(sound: str) -> tuple[str, ...]:
    """Name the natural classes that a sound is in."""
    kind = kind_of(plain := sound_of(sound))
    if sound in SIGNS or kind >= scores.TONE:
        return ()
    values = (features(plain) or {}) | _LARYNGEALS.get(plain, {})
    named = _VOWELS if kind in (scores.VOWEL, scores.SYLLABIC) else _CONSONANTS
    return tuple(name for name, own in named.items() if own.items() <= values.items())


@cache
def kind_in_rules(sound: str) -> int:
    if not (classes := classes_of(sound)):
        return SIGN if sound in SIGNS else TONE
    kinds = ("V", VOWEL), ("[stop]", STOP), ("[liquid]", LIQUID), ("C", CONSONANT)
    return next(kind for name, kind in kinds if name in classes)


class Inventory:
    """A *term* is what a condition may name: a sign, a sound or a class. All have one numbering."""

    def __init__(
        self,
        sounds: Iterable[str],
        groups: Mapping[str, Sequence[str]] = {},
        diphthongs: Mapping[str, Form] = {},
    ) -> None:
        """
        :param groups: The linguist's own classes, by their names.
        :param diphthongs: Those that the rules see as their two vowels. Else a transcriber's habit
            would look like a change.
        """
        self._diphthongs, sounds = diphthongs, set(sounds).union(*diphthongs.values())
        self.sounds = [*SIGNS, *sorted(sounds.union(*groups.values()) - set(SIGNS))]
        self.terms = [*self.sounds, *CLASSES, *groups]
        # A sound that is written V or C is still a sound.
        self.numbers = {sound: n for n, sound in enumerate(self.sounds)}
        self.classes = {x: n for n, x in enumerate(self.terms) if n >= len(self.sounds)}
        self.kinds = np.array(list(map(kind_in_rules, self.sounds)), np.int32)
        #: By sound and term.
        self.is_in = np.eye(len(self.sounds), len(self.terms), dtype=bool)
        for row, sound in zip(self.is_in, self.sounds, strict=True):
            own = *classes_of(sound), *(name for name, x in groups.items() if sound in x)
            row[[self.classes[name] for name in own]] = True
        #: By sound: the number of its terms, and then those. The linguist's classes are left out.
        natural = self.is_in[:, : len(self.sounds) + len(CLASSES)]
        self.terms_of = np.zeros((len(natural), natural.sum(1).max() + 1), np.int32)
        for row, terms in zip(self.terms_of, map(np.flatnonzero, natural), strict=True):
            row[: len(terms) + 1] = len(terms), *terms
        #: How unusual it is for each sound to become each other, in nats.
        self.costs = self._costs()

    def _costs(self) -> NDArray[np.float32]:
        costs = change_costs([LOSS if x in SIGNS else x for x in self.sounds])
        is_tone, is_vowel, is_sign = (self.kinds == kind for kind in (TONE, VOWEL, SIGN))
        are_sounds = ~is_sign[:, None] & ~is_sign
        costs += _OTHER_KIND * (
            are_sounds & (is_vowel[:, None] != is_vowel) & (costs > OTHER_OUTCOME)
        )
        details = np.array([len(_DETAILS.intersection(parts_of(x)[1])) for x in self.sounds])
        costs += _DETAIL * (details[:, None] - details) * are_sounds
        costs[are_sounds & (is_tone[:, None] != is_tone)] = _IMPOSSIBLE
        costs[EDGE], costs[:, EDGE] = _IMPOSSIBLE, _IMPOSSIBLE
        costs[EDGE, NOTHING] = costs[NOTHING, EDGE] = _BOUNDARY
        np.fill_diagonal(costs, 0)
        return costs

    def members(self, term: int) -> list[int]:
        return np.flatnonzero(self.is_in[:, term]).tolist()

    def parts(self, sound: str) -> Form:
        return self._diphthongs.get(sound) or (sound,)

    def words(self, forms: Sequence[Sequence[tuple[str, int]]], longest: int = 0) -> Words:
        """:param forms: Each is its sounds, each with a sign of stress or 0."""
        forms = [[(y, stress) for x, stress in form for y in self.parts(x)] for form in forms]
        rows = np.zeros((len(forms), max([longest, *map(len, forms)]) + _ROOM + 1), np.int32)
        for row, form in zip(rows, forms, strict=True):
            codes = (self.numbers[sound] | stress << SOUND_BITS for sound, stress in form)
            row[: len(form) + 1] = len(form), *codes
        return rows

    def counts(self, words: Words) -> Counter[str]:
        sounds = words[:, 1:][np.arange(words.shape[1] - 1) < words[:, :1]] & SOUND
        return Counter(dict(zip(self.sounds, np.bincount(sounds).tolist(), strict=False)))

    def side(self, numbers: Iterable[int]) -> Form:
        """Spell the source or the outcome of a shift."""
        return tuple(self.sounds[x] for x in numbers if x)

    def forms(self, words: Words) -> list[Form]:
        """Spell the words, without their stress."""
        spell = self.sounds.__getitem__
        return [tuple(map(spell, row[1 : row[0] + 1])) for row in (words & SOUND).tolist()]
