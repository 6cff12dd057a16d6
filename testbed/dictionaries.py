"""How sets across meanings are scored. Only pairs of words from different languages count."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.sparse import csr_array

from lingpy_em.numeric.arrays import Indices
from lingpy_em.numeric.partitions import pair_scores

__all__ = ["among_first", "pair_scores", "shared_words"]

SUGGESTIONS = 5


def among_first(links: csr_array, gold: Indices, languages: Indices) -> float:
    """Of the words with a cognate in some language: the share with one in their first five there.

    A word counts once for each such language.
    """
    pairs = links.tocoo()
    (word, other), count = pairs.coords, languages.max() + 1
    keys = word.astype(np.int64) * count + languages[other]
    order = np.lexsort((-pairs.data, keys))
    first = order[np.arange(len(order)) - np.searchsorted(keys[order], keys[order]) < SUGGESTIONS]
    word, other = word[first], other[first]
    is_hit = (gold[word] == gold[other]) & (languages[word] != languages[other])
    has = np.zeros((gold.max() + 1, count), bool)
    has[gold, languages] = True
    return len(np.unique(keys[first][is_hit])) / max((has.sum(1)[gold] - 1).sum(), 1)


def shared_words(ours: Sequence[Hashable], languages: Sequence[Hashable]) -> float:
    """Give the share of the words whose set has a word of another language."""
    spread = Counter(key for key, _ in set(zip(ours, languages, strict=True)))
    return sum(spread[key] > 1 for key in ours) / len(ours)
