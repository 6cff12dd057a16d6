"""Keeping apart the words of languages that have no shown connection."""

import numpy as np

from lingpy_em.data.groups import Groups
from lingpy_em.detect.corpus import Corpus
from lingpy_em.numeric.arrays import Floats

#: The odds of two such words are cut to this share. In mixed training lists with simulated loans,
#: four in five of the pairs that are then above the threshold are loans.
ODDS = 0.35


def judge_as_loans(
    corpus: Corpus, probabilities: Floats, by_sounds: Floats, groups: Groups
) -> None:
    """Replace the probabilities between groups, since the detector's networks expect cognates.

    :param by_sounds: Those that rest only on how far the two words' match exceeds chance.
    """
    if len(groups) < 2:
        return
    group = np.array([groups.of.get(name, -1) for name in corpus.languages])[corpus.language_of]
    for concept in range(len(corpus.concepts)):
        of_word, slots = group[corpus.members(concept)], corpus.pair_slots(concept)
        places = np.arange(len(of_word))
        apart = (of_word[:, None] != of_word)[places[:, None] < places]
        p = by_sounds[slots][apart]
        probabilities[slots][apart] = ODDS * p / (1 - (1 - ODDS) * p)
