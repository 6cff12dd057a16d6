"""Scores of one partition against another: B-cubed (Bagga & Baldwin 1998), and by pairs."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from lingpy_em.numeric.arrays import Doubles, Indices


class BCubed(NamedTuple):
    """B-cubed scores of detected sets against the experts' sets. For each, 1 is best.

    Attributes
    ----------
    precision : float
        The share of a word's detected set that is in its expert set too, as a mean over the words.
    recall : float
        The share of a word's expert set that is in its detected set too, as a mean over the words.
    f : float
        The harmonic mean of precision and recall.
    """

    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "BCubed":
        return cls(precision, recall, 2 * precision * recall / (precision + recall))


class PairScores(NamedTuple):
    """Scores over the pairs of words from different languages. For each, 1 is best.

    Attributes
    ----------
    precision : float
        The share of the pairs in detected sets that the experts have in one set too.
    recall : float
        The share of the pairs in the experts' sets that were detected.
    f : float
        The harmonic mean of precision and recall.
    """

    precision: float
    recall: float
    f: float


def pair_scores(
    ours: Sequence[Hashable], gold: Sequence[Hashable], languages: Sequence[Hashable]
) -> PairScores:
    def pairs(*keys: Sequence[Hashable]) -> int:
        every, within = (Counter(zip(*x, strict=True)) for x in (keys, (*keys, languages)))
        return sum(n * n for n in every.values()) - sum(n * n for n in within.values())

    right, found, true = pairs(ours, gold), pairs(ours), pairs(gold)
    return PairScores(right / max(found, 1), right / max(true, 1), 2 * right / max(found + true, 1))


def compare(
    test: Sequence[Hashable], gold: Sequence[Hashable], voters: Sequence[Hashable]
) -> BCubed:
    return BCubed.of(purity(test, gold, voters), purity(gold, test, voters))


def word_scores(test: Indices, gold: Indices) -> tuple[Doubles, Doubles]:
    """Each word's precision and recall."""

    def sizes(labels: Indices) -> Indices:
        _, places, counts = np.unique(labels, return_inverse=True, return_counts=True)
        return counts[places]

    both = sizes(test * (gold.max(initial=0) + 1) + gold)
    return both / sizes(test), both / sizes(gold)


def purity(
    sets: Sequence[Hashable], other: Sequence[Hashable], voters: Sequence[Hashable]
) -> float:
    """The mean share of a word's set that is with it in the other partition too.

    Only each voter's first word in a set counts.
    """
    counted: dict[tuple[Hashable, Hashable], Hashable] = {}
    for label, other_label, voter in zip(sets, other, voters, strict=True):
        counted.setdefault((label, voter), other_label)
    sizes = Counter(label for label, _ in counted)
    overlaps = Counter((label, other_label) for (label, _), other_label in counted.items())
    return sum(n * n / sizes[label] for (label, _), n in overlaps.items()) / len(counted)
