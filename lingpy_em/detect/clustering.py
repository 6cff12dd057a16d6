"""From probabilities of pairs to cognate sets."""

import math

import numpy as np

from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.kernel import kernel

#: Under LingPy's names: by the best pair, the mean, or the worst. The first gives the connected
#: components.
LINKAGES = ("single", "upgma", "complete")
_SINGLE, _UPGMA = range(2)
#: In place of a probability: two words that must share a set, and two that must not.
TOGETHER, APART = 2.0, -math.inf


@kernel
def agglomerate(probabilities: Floats, size: int, threshold: float, linkage: int) -> Indices:
    """Labels from 0 for the words of one condensed matrix. Uncompared pairs count as unrelated.

    This follows chains of nearest neighbours (Müllner 2011), and stops at the threshold. SciPy's
    would take a tenth of a detection's time, and keep other threads waiting.
    """
    between, pair = np.empty((size, size)), 0
    # A group goes by its first word, and has no weight once it is merged or finished.
    weights, parents, chain = np.empty(size), np.empty(size, np.int64), np.empty(size, np.int64)
    for i in range(size):
        weights[i], parents[i] = 1, i
        for j in range(i + 1, size):
            between[i, j] = between[j, i] = (
                0 if math.isnan(probabilities[pair]) else probabilities[pair]
            )
            pair += 1

    for first in range(size):
        length = 0
        while weights[first] or length:
            if not length:
                chain[0], length = first, 1
            a = chain[length - 1]
            back = chain[length - 2] if length > 1 else -1
            b, best = back, between[a, back] if length > 1 else threshold
            for other in range(size):
                if weights[other] and other != a and between[a, other] > best:
                    b, best = other, between[a, other]
            if b < 0:
                weights[a], length = 0, 0
            elif b != back:
                chain[length], length = b, length + 1
            else:
                a, b = min(a, b), max(a, b)
                for other in range(size):
                    x, y = between[a, other], between[b, other]
                    if min(x, y) == APART:
                        merged = APART
                    elif linkage == _SINGLE:
                        merged = max(x, y)
                    elif linkage == _UPGMA:
                        merged = (weights[a] * x + weights[b] * y) / (weights[a] + weights[b])
                    else:
                        merged = min(x, y)
                    # Rounding must not lift a mean above its parts, or a chain could run in a ring.
                    between[a, other] = between[other, a] = min(merged, max(x, y))
                weights[a], weights[b], parents[b] = weights[a] + weights[b], 0, a
                length -= 2

    labels, count = np.empty(size, np.int64), 0
    for i in range(size):
        labels[i] = count if parents[i] == i else labels[parents[i]]
        count += parents[i] == i
    return labels
