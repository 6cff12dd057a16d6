"""Judging two words of languages that have no shown connection."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lingpy_em.detect.corpus import Corpus
from lingpy_em.numeric.arrays import Floats

#: The odds of two such words are cut to this share. In mixed training lists with simulated loans,
#: four in five of the pairs that are then above the threshold are loans.
ODDS = 0.35


class Strangers(NamedTuple):
    #: For each language's name, the number of its group of connected languages.
    group: Mapping[str, int]
    #: For each two groups, whether they are strangers.
    apart: np.ndarray


def judge_as_loans(
    corpus: Corpus, probabilities: Floats, by_sounds: Floats, strangers: Strangers
) -> None:
    """Replace the probabilities between strangers, since the detector's networks expect cognates.

    Between other groups the higher probability holds. Their words may be cognates or loans, and
    the networks distrust even a perfect match in languages that share little else.

    :param by_sounds: Those that rest only on how far the two words' match exceeds chance.
    """
    if len(strangers.apart) < 2:
        return
    group = np.array([strangers.group[name] for name in corpus.languages])[corpus.language_of]
    for concept in range(len(corpus.concepts)):
        of_word, slots = group[corpus.members(concept)], corpus.pair_slots(concept)
        a, b = (of_word[side] for side in np.triu_indices(len(of_word), 1))
        as_loan = ODDS * by_sounds[slots] / (1 - (1 - ODDS) * by_sounds[slots])
        as_cognate = np.where(strangers.apart[a, b], 0, probabilities[slots])
        probabilities[slots] = np.where(a == b, as_cognate, np.maximum(as_cognate, as_loan))
