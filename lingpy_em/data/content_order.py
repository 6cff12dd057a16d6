"""An order of languages and concepts that follows from their words, and not from their names.

Samples, ties and rounding all depend on some order. With this one, renaming changes no result.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

from lingpy_em.data.word import Word

_MASK = 2**64 - 1


class ContentOrder(NamedTuple):
    languages: list[str]
    concepts: list[str]


def digest(*items: object) -> int:
    """A number of 64 bits, the same on every machine."""
    return int.from_bytes(blake2b(repr(items).encode(), digest_size=8).digest(), "big")


def content_order(words: Sequence[Word]) -> ContentOrder:
    """Names decide only between those whose words are all the same."""
    forms = list(map(cache(digest), (word.sounds for word in words)))
    languages, concepts = [word.language for word in words], [word.concept for word in words]
    # Two concepts may have the same forms, in different languages; and two languages likewise.
    by_language = _keys(languages, forms, [1] * len(words))
    by_concept = _keys(concepts, forms, (by_language[name] for name in languages))
    by_language = _keys(languages, forms, (by_concept[name] for name in concepts))
    return ContentOrder(_by_key(by_language), _by_key(by_concept))


def _by_key(keys: dict[str, int]) -> list[str]:
    return sorted(keys, key=lambda name: (keys[name], name))


def _keys(names: list[str], forms: list[int], partners: Iterable[int]) -> dict[str, int]:
    """A sum, so that the order of the rows has no bearing either."""
    sums: dict[str, int] = defaultdict(int)
    for name, form, partner in zip(names, forms, partners, strict=True):
        sums[name] += form * (partner | 1)
    return {name: digest(summed & _MASK) for name, summed in sums.items()}
