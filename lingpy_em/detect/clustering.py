"""From probabilities of pairs to cognate sets."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from lingpy_em.detect.corpus import Corpus, Indices

#: SciPy's linkages under LingPy's names. Single linkage gives the connected components.
LINKAGES = {"single": "single", "upgma": "average", "complete": "complete"}


def cluster(
    corpus: Corpus, probabilities: NDArray[np.float32], threshold: float, method: str
) -> Indices:
    """Each word's set, numbered from 1 by concept and then by the set's first word."""
    sets = np.zeros(len(corpus.words), np.int64)
    count = 0
    for concept in range(len(corpus.concepts)):
        labels = cluster_concept(probabilities[corpus.pair_slots(concept)], threshold, method)
        sets[corpus.members(concept)] = count + 1 + labels
        count += labels.max() + 1
    return sets


def cluster_concept(probabilities: NDArray[np.floating], threshold: float, method: str) -> Indices:
    """Labels from 0 for the words of one condensed matrix. Uncompared pairs count as unrelated."""
    if not len(probabilities):
        return np.zeros(1, np.int64)
    distances = 1 - np.nan_to_num(probabilities.astype(np.float64))
    labels = fcluster(
        linkage(distances, LINKAGES[method]), np.nextafter(1 - threshold, 0), "distance"
    )
    _, first_words, labels = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first_words))[labels]
