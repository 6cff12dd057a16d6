"""How readily two sounds correspond in any family, before the data has been seen."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import dense
from lingpy_em.phonetics.features import feature_matrix
from lingpy_em.phonetics.sound_classes import UNKNOWN, sound_classes

# The classes that the shipped weights know, in the order of their rows.
ASJP = "pbfvmw8tdszcnrlSZCjT5ykgxNqGH7hL4!ieEIauo"
SCA = "PBMWDTSCNRLJKGH!AEIOUY"
DOLGOPOLSKY = "PTSKMNRWJHV"

#: The columns of `Sounds.classes`: ever wider senses in which two sounds can be the same.
LEVEL_NAMES = "sound", "letter", "asjp_class", "sca_class", "dolgopolsky_class"
LEVELS = len(LEVEL_NAMES)
SOUND, LETTER, ASJP_CLASS, SCA_CLASS, DOLGOPOLSKY_CLASS = range(LEVELS)


class Sounds(NamedTuple):
    #: For each sound, a number for its class at each level.
    classes: NDArray[np.int32]
    is_vowel: NDArray[np.bool_]
    #: 1 for each class that the sound is in, and each feature that it has.
    traits: Floats


def describe_sounds(sounds: list[str]) -> Sounds:
    # A letter that LingPy does not know is a class of its own.
    names = np.array(
        [[s, *(c.replace(UNKNOWN, UNKNOWN + s) for c in sound_classes(s))] for s in sounds],
        dtype=str,
    )
    classes = [np.unique(level, return_inverse=True)[1] for level in names.T]
    members = [
        names[:, [level]] == np.array(list(known))
        for level, known in ((ASJP_CLASS, ASJP), (SCA_CLASS, SCA), (DOLGOPOLSKY_CLASS, DOLGOPOLSKY))
    ]
    traits = np.hstack([*members, feature_matrix(sounds) > 0], dtype=np.float32)
    return Sounds(np.stack(classes, 1).astype(np.int32), names[:, -1] == "V", traits)


class Similarity(NamedTuple):
    #: What it adds to the log odds that two consonants (row 0) or vowels are the same at a level.
    sameness: Floats
    #: What it adds that one sound has this trait, and the other that.
    affinity: Floats

    def log_odds(self, sounds: Sounds) -> Floats:
        """For every two sounds, up to a term for each sound."""
        no_bias = ((0, 1), (0, 0))
        weighted = dense(sounds.traits, np.pad(self.affinity, no_bias))
        table = dense(weighted, np.pad(sounds.traits.T, no_bias))
        for classes, bonus in zip(sounds.classes.T, self.sameness.T, strict=True):
            table += (classes[:, None] == classes) * bonus[sounds.is_vowel.astype(int)]
        return table

    def table(self, sounds: Sounds) -> Floats:
        """The same as odds, scaled so that each sound has 1 with itself."""
        table = self.log_odds(sounds)
        own = table.diagonal() / 2
        return np.exp(table - own - own[:, None])
