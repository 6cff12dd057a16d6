"""Real languages that are made to borrow from each other, so that their loans are known."""

import random
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from lingpy_em.data.word import Word
from lingpy_em.detect.default.shipped import load_shipped
from lingpy_em.detect.default.similarity import describe_sounds
from lingpy_em.phonetics.form import Form


class Adaptation:
    """How one language takes over another's words: by near sounds, with slips, cuts and affixes."""

    def __init__(self, donor: Sequence[Word], own: Sequence[Word], rng: random.Random) -> None:
        self._rng, self._own = rng, [word.sounds for word in own]
        uses = Counter(sound for form in self._own for sound in form)
        sounds = sorted(uses.keys() | {sound for word in donor for sound in word.sounds})
        described = describe_sounds(sounds)
        self._vowels = {x for x, yes in zip(sounds, described.is_vowel, strict=True) if yes}
        self._sounds, self._slips = sounds, rng.choice([0.03, 0.08, 0.15, 0.25])
        table = load_shipped().similarity.table(described) * np.sqrt([uses[x] for x in sounds])
        self._near = dict(zip(sounds, (table**2).tolist(), strict=True))
        # Loans bring some of their sounds with them.
        self._usual = {
            x: x if uses[x] > 2 or rng.random() < 0.3 else rng.choices(sounds, row)[0]
            for x, row in zip(sounds, (table**4).tolist(), strict=True)
        }
        for x in rng.sample(sounds, int(self._slips * len(sounds))):
            self._usual[x] = self._other(x)
        self._cutting, self._affixing = (rng.choice([0, 0.1, 0.2, 0.5]) for _ in range(2))
        self._breaking = rng.choice([0, 0, 0.3, 0.8])
        self._affixes = [rng.choice(self._own)[-rng.randint(1, 3) :] for _ in range(4)]

    def _other(self, sound: str) -> str:
        weights = [p * (x != sound) for x, p in zip(self._sounds, self._near[sound], strict=True)]
        return self._rng.choices(self._sounds, weights)[0]

    def __call__(self, form: Form) -> Form:
        rng, found = self._rng, list[str]()
        if len(form) > 4 and rng.random() < self._cutting:
            form = rng.choice([form[:-1], form[:-1], form[:-2], form[1:], form[2:]])
        for sound in form:
            is_cluster = found and not {found[-1], sound} & self._vowels
            if is_cluster and rng.random() < self._breaking:
                vowels = [x for x in rng.choice(self._own) if x in self._vowels]
                found[-1:] = rng.choice([[], found[-1:] + vowels[:1]])
            found.append(self._other(sound) if rng.random() < self._slips else self._usual[sound])
        if rng.random() < self._affixing:
            affix = list(rng.choice([*self._affixes, rng.choice(self._own)]))
            found = found + affix if rng.random() < 0.7 else affix + found
        return tuple(found)


def with_loans(
    donor: Sequence[Word], own: Sequence[Word], concepts: Collection[str], rng: random.Random
) -> list[tuple[Word, Word | None]]:
    """The language's words, of which those for these concepts are loans; each with its source."""
    adapt = Adaptation(donor, own, rng)
    sources = {word.concept: word for word in donor if word.concept in concepts}
    found = ((word, sources.get(word.concept)) for word in own)
    return [(word._replace(segments=adapt(x.sounds)) if x else word, x) for word, x in found]
