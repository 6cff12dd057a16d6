"""How far probabilities are from the frequencies that they promise."""

from collections import Counter

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.subsets import judged
from lingpy_em import Detection
from lingpy_em.lexicon import WordId


def calibration_error(probabilities: ArrayLike, outcomes: ArrayLike, bins: int = 10) -> float:
    """The mean gap between probability and frequency, over bins of equal width, by their sizes."""
    promised = np.asarray(probabilities, float)
    places = np.minimum((promised * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(places, promised - np.asarray(outcomes))).sum() / len(promised))


def _gold(result: Detection) -> dict[WordId, str]:
    return {word.id: gold for word, gold in judged(result.lexicon)}


def pair_outcomes(result: Detection) -> tuple[list[float], list[bool]]:
    """Each pair's probability, and whether the experts join it."""
    gold = _gold(result)
    pairs = [
        (p, gold[a.id] == gold[b.id]) for a, b, p in result.pairs() if a.id in gold and b.id in gold
    ]
    return [p for p, _ in pairs], [cognate for _, cognate in pairs]


def word_outcomes(result: Detection) -> tuple[list[float], list[bool]]:
    """Each word's confidence, and whether it is in the right set.

    A word in a set is right if at least half of the others there are its cognates. A word alone is
    right if it has none.
    """
    gold, sets = _gold(result), result.sets
    words = [
        (w.id, (w.concept, gold[w.id]), sets[w.id]) for w in result.lexicon.words if w.id in gold
    ]
    experts, ours = Counter(word[1] for word in words), Counter(word[2] for word in words)
    both = Counter(word[1:] for word in words)
    right = [
        2 * (both[expert, own] - 1) >= ours[own] - 1 if ours[own] > 1 else experts[expert] == 1
        for _, expert, own in words
    ]
    return [result.confidence[word_id] or 0.0 for word_id, _, _ in words], right
