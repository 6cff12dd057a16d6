"""Cutting the graph of links into groups of words that are small enough to be seen whole.

A *neighbourhood* takes the place of a concept: sets, confidences and questions are all worked out
within it. It holds some sets, and the others that their words might belong to.
"""

import numpy as np
from scipy.sparse import csr_array

from lingpy_em.detect.corpus import UNJUDGED
from lingpy_em.numeric.arrays import Indices
from lingpy_em.support.limits import MAX_WORDS_IN_CONCEPT

#: Sets are put side by side down to this mean link, up to so many words and so many a language.
_FAINT, _WORDS, _WORDS_IN_LANGUAGE = 0.005, 40, 3


def neighbourhoods(links: csr_array, settled: Indices, threshold: float, languages: int) -> Indices:
    """Give each word a number from 0. A set that is settled, or that the links give, is not cut."""
    size = len(settled)
    first = np.unique(settled, return_index=True, return_inverse=True)
    leaders = np.where(settled == UNJUDGED, np.arange(size), first[1][first[2]])
    sets = merged(
        links, np.unique(leaders, return_inverse=True)[1], threshold, MAX_WORDS_IN_CONCEPT
    )
    return merged(links, sets, _FAINT, _WORDS + _WORDS_IN_LANGUAGE * languages)


def merged(links: csr_array, groups: Indices, threshold: float, most_words: int) -> Indices:
    """Join groups of words while the mean link of two exceeds the threshold, and they fit.

    In each round, all that are each other's best partners are joined (Murtagh 1983).

    :param groups: A number from 0 for each word. So is the result.
    """
    sums, sizes, step = links, np.ones(len(groups), np.int64), groups
    groups = np.arange(len(groups))
    while True:
        joining = csr_array((np.ones(len(step), np.float32), (np.arange(len(step)), step)))
        sums, sizes, groups = (
            joining.T @ sums @ joining,
            np.bincount(step, sizes).astype(int),
            step[groups],
        )
        sums = sums.tocoo()
        one, other = (x.astype(np.int64) for x in sums.coords)
        means = sums.data / (sizes[one] * sizes[other])
        is_open = (one < other) & (means > threshold) & (sizes[one] + sizes[other] <= most_words)
        if not is_open.any():
            return groups
        one, other, means = one[is_open], other[is_open], means[is_open]
        # Ties are broken in a scattered order, or equal words would join one in a round.
        means += ((one * 7919 + other) * 2654435761 % 2**24) * 2.0**-40
        best, target = np.zeros(len(sizes)), np.arange(len(sizes))
        np.maximum.at(best, one, means)
        np.maximum.at(best, other, means)
        is_mutual = (means == best[one]) & (means == best[other])
        target[other[is_mutual]] = one[is_mutual]
        step = np.unique(target, return_inverse=True)[1]
