"""What is noted of each sound of each word: a row of numbers that fills the lanes."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from lingpy_em.detect.default.similarity import LEVELS, Sounds
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.lanes import LANES
from lingpy_em.phonetics.sounds import Pronunciation

#: The columns after those of `Sounds.classes`. Tone 0 is none.
VOWEL, MORPHEME, TONE = range(LEVELS, LEVELS + 3)


def number_tones(words: Sequence[Pronunciation]) -> dict[str, int]:
    tones = {"", *chain.from_iterable({word.tones for word in words})}
    return {tone: i for i, tone in enumerate(sorted(tones))}


def label_sounds(
    words: Sequence[Pronunciation], numbers: Indices, sounds: Sounds, tones: Mapping[str, int]
) -> Floats:
    """`numbers` are the words' sounds, one after another, as places in `sounds`."""
    labels = np.zeros((len(numbers), LANES), np.float32)
    labels[:, :LEVELS], labels[:, VOWEL] = sounds.classes[numbers], sounds.is_vowel[numbers]
    labels[:, MORPHEME] = np.fromiter(chain.from_iterable(w.morphemes for w in words), np.float32)
    if len(tones) > 1:
        labels[:, TONE] = [tones[tone] for word in words for tone in word.tones]
    return labels
