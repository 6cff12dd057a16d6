"""How sure it is that a word is in the right set."""

import math

import numpy as np

from lingpy_em.arrays import Doubles, Floats, Indices
from lingpy_em.kernel import kernel

#: The power of the odds: a whole set is better evidence than its mean pair. Chosen by the
#: calibration on held-out training families.
SHARPNESS = 1.5


@kernel
def confidences(probabilities: Floats, labels: Indices) -> Doubles:
    """The share of its own set among the odds of all that a word could do.

    It could join any set, with the odds of its mean probability with that set's words, or stand
    alone, with odds 1. Pairs that were not compared are left out.
    """
    size = len(labels)
    found, sums, counts = np.empty(size), np.empty(size), np.empty(size)
    for word in range(size):
        for label in range(size):
            sums[label] = counts[label] = 0
        for other in range(size):
            i, j = min(word, other), max(word, other)
            slot = i * (2 * size - i - 3) // 2 + j - 1
            if i != j and not math.isnan(probabilities[slot]):
                sums[labels[other]] += probabilities[slot]
                counts[labels[other]] += 1
        own = summed = 1.0
        for label in range(size):
            if counts[label]:
                odds = (sums[label] / (counts[label] - sums[label] + 1e-9)) ** SHARPNESS
                summed += odds
                if label == labels[word]:
                    own = odds
        found[word] = own / summed
    return found
