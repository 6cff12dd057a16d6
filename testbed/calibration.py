"""How far probabilities are from the frequencies that they promise."""

import numpy as np
from numpy.typing import ArrayLike

from lingpy_em import Detection
from lingpy_em.data.word import WordId
from lingpy_em.numeric.arrays import Indices
from lingpy_em.numeric.partitions import word_scores
from testbed.subsets import judged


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


def most_confident_errors(confidences: ArrayLike, outcomes: ArrayLike) -> float:
    """The share that is wrong among the most confident fifth."""
    order = np.argsort(-np.asarray(confidences, float), kind="stable")
    return float(1 - np.asarray(outcomes)[order[: len(order) // 5]].mean())


def well_placed(test: Indices, gold: Indices) -> np.ndarray:
    """Whether over half of a word's set are its cognates, and over half of them are in it."""
    precision, recall = word_scores(test, gold)
    return (precision > 0.5) & (recall > 0.5)


def word_outcomes(result: Detection) -> tuple[list[float], list[bool]]:
    """Each word's confidence, and whether it is well placed."""
    gold = _gold(result)
    words = [word for word in result.lexicon.words if word.id in gold]
    words = [word for word in words if result.confidence[word.id] is not None]
    ours, theirs = (
        np.unique([f"{w.concept}\t{sets[w.id]}" for w in words], return_inverse=True)[1]
        for sets in (result.sets, gold)
    )
    return [result.confidence[w.id] or 0.0 for w in words], well_placed(ours, theirs).tolist()
