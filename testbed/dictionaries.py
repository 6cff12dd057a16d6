"""How sets across meanings are scored. Only pairs of words from different languages count."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.sparse import csr_array

from lingpy_em.numeric.arrays import Indices

SUGGESTIONS = 5


def pair_scores(
    ours: Sequence[Hashable], gold: Sequence[Hashable], languages: Sequence[Hashable]
) -> tuple[float, float, float]:
    """Give precision, recall and F."""

    def pairs(*keys: Sequence[Hashable]) -> int:
        every, within = (Counter(zip(*x, strict=True)) for x in (keys, (*keys, languages)))
        return sum(n * n for n in every.values()) - sum(n * n for n in within.values())

    right, found, true = pairs(ours, gold), pairs(ours), pairs(gold)
    return right / max(found, 1), right / max(true, 1), 2 * right / max(found + true, 1)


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
