"""One language's frequent prefixes and suffixes, and each word's stem, from its words alone.

A word is a prefix, a stem and a suffix. An affix may be empty, or a chain of several. Each part is
either one that other words have, or a new one, which is as likely as its sounds are in the
language. This is the cache of Goldwater, Griffiths & Johnson (2009), fitted by EM. A word never
counts as evidence for its own parts, so a part must recur more often than its sounds would let it.

The constants were chosen on the dictionaries and wordlists for tuning.
"""

from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from lingpy_em.numeric.arrays import Doubles, Indices, starts_of
from lingpy_em.phonetics.sounds import VOWELS

#: A word's sounds, and the places of the linguist's boundaries in it.
Entry = tuple[tuple[str, ...], tuple[int, ...]]
_LONGEST_AFFIX, _SHORTEST_STEM, _USUAL_STEM, _ROUNDS = 6, 3, 4.5, 12
#: Before the words are seen: the shares of known stems, and of words without a prefix or suffix.
_KNOWN_STEMS, _BARE = 0.3, 0.6
#: Pseudo-counts: of new affixes, and of the sounds in each context.
_NEW_AFFIXES, _NEW_SOUNDS = 5, 10
#: Of the words that would have an affix's sounds anyway, this share does not count for it.
_BY_CHANCE = 0.1
#: Stands for any affix that repeats the stem's nearest sounds, so that reduplication is one affix.
_COPY = "copy"


class StemSplits(NamedTuple):
    """Each way to take a stem out of each word. A word's ways stand together."""

    word: Indices
    start: Indices
    end: Indices
    probability: Doubles

    def edges(self, firsts: Indices) -> tuple[Doubles, Doubles]:
        """For each place in each word, how probably the stem starts there, and ends there.

        :param firsts: The number of each word's first place, and then that of all places.
        """
        places = (firsts[self.word] + at for at in (self.start, self.end))
        opens, closes = (np.bincount(at, self.probability, firsts[-1]) for at in places)
        return opens.astype(float), closes.astype(float)


def find_stems(
    words: Sequence[Sequence[str]], given: Sequence[Sequence[int]]
) -> list[tuple[int, int]]:
    """Give the start and the end of each word's stem. What lies outside it are affixes.

    :param words: Those of one language, each as its sounds.
    :param given: For each word, how many sounds stand before each of the linguist's boundaries.
        If it has any, its stem is one of its morphemes.
    """
    entries = [
        (tuple(word), tuple(sorted({at for at in cuts if 0 < at < len(word)})))
        for word, cuts in zip(words, given, strict=True)
    ]
    if not (different := sorted({entry for entry in entries if entry[0]})):
        return [(0, 0)] * len(entries)
    word, start, end, _ = splits = splits_of(different)
    firsts = starts_of([len(sounds) + 1 for sounds, _ in different])
    opens, closes = splits.edges(firsts)
    # The best stem is expected to have the most sounds on the right side of its edges.
    gains = np.append(0, np.cumsum(np.cumsum(opens - closes) - 0.5))
    losses = gains[firsts[word] + start] - gains[firsts[word] + end]
    best = np.lexsort((losses.round(6), word))[starts_of(np.bincount(word))[:-1]]
    stems = zip(start[best].tolist(), end[best].tolist(), strict=True)
    found = dict(zip(different, stems, strict=True))
    return [found.get(entry, (0, 0)) for entry in entries]


def splits_of(entries: Sequence[Entry]) -> StemSplits:
    """:param entries: All different, and none without sounds."""
    letters = {x: chr(n) for n, x in enumerate(sorted({x for word, _ in entries for x in word}))}
    texts = ["".join(map(letters.__getitem__, word)) for word, _ in entries]
    ways = [(n, i, j) for n, (word, cuts) in enumerate(entries) for i, j in _ways(len(word), cuts)]
    word, start, end = np.array(ways).T
    lengths = np.array([len(text) for text in texts])
    firsts = starts_of(lengths)[word]
    sums = np.append(0, np.cumsum(np.log(_sound_chances(texts, list(letters)))))
    edges = firsts, firsts + start, firsts + end, firsts + lengths[word]
    parts = zip(*(_parts(texts[n], i, j) for n, i, j in ways), strict=True)
    prefix, stem, suffix = (
        _Piece(own, word, b - a, np.exp(np.maximum(sums[b] - sums[a], -200)))
        for own, a, b in zip(parts, edges, edges[1:], strict=False)
    )
    # A stem's length is Poisson's, with room for very long ones.
    by_length = np.cumprod(_USUAL_STEM / np.arange(1, lengths.max() + 1)) / np.exp(_USUAL_STEM)
    shape = by_length[stem.length - 1] + 1e-4
    weights = shape * prefix.as_affix_shape * suffix.as_affix_shape
    for _ in range(_ROUNDS):
        shares = weights / np.bincount(word, weights)[word]
        known = stem.elsewhere(shares) / len(texts)
        weights = _KNOWN_STEMS * known + (1 - _KNOWN_STEMS) * shape * stem.chance
        weights *= prefix.as_affix(shares) * suffix.as_affix(shares)
    return StemSplits(word, start, end, weights / np.bincount(word, weights)[word])


def _ways(length: int, cuts: tuple[int, ...]) -> list[tuple[int, int]]:
    if cuts or length <= _SHORTEST_STEM:
        return list(zip((0, *cuts), (*cuts, length), strict=True))
    return [
        (start, end)
        for start in range(_LONGEST_AFFIX + 1)
        for end in range(max(start + _SHORTEST_STEM, length - _LONGEST_AFFIX), length + 1)
    ]


def _parts(text: str, start: int, end: int) -> tuple[str, str, str]:
    prefix, stem, suffix = text[:start], text[start:end], text[end:]
    return (
        _COPY if prefix[1:] and stem.startswith(prefix) else prefix,
        stem,
        _COPY if suffix[1:] and stem.endswith(suffix) else suffix,
    )


def _sound_chances(texts: list[str], inventory: list[str]) -> Doubles:
    """Each sound's probability at the start, after a vowel or after a consonant.

    A word's last sound has a table of its own, or any usual final vowel would seem a suffix. A
    finer context would learn the short affixes, and so hide them.
    """
    sounds = np.array([ord(x) for text in texts for x in text])
    starts = starts_of([len(text) for text in texts])
    is_vowel = np.array([normalize("NFD", x)[0] in VOWELS for x in inventory])
    before, is_last = np.roll(is_vowel[sounds], 1).astype(int), np.zeros_like(sounds)
    before[starts[:-1]], is_last[starts[1:] - 1] = 2, 1
    context = 2 * before + is_last
    pair, anywhere = context * len(inventory) + sounds, np.bincount(sounds)[sounds] / len(sounds)
    seen, tried = np.bincount(pair)[pair] - 1, np.bincount(context)[context] - 1
    return (seen + _NEW_SOUNDS * anywhere) / (tried + _NEW_SOUNDS)


class _Piece:
    """The prefix, the stem or the suffix of each way to split a word."""

    def __init__(
        self, texts: Sequence[str], word: Indices, length: Indices, chance: Doubles
    ) -> None:
        numbers: dict[str, int] = {}
        self.kind = np.array([numbers.setdefault(text, len(numbers)) for text in texts])
        self.in_word = np.unique(word * len(numbers) + self.kind, return_inverse=True)[1]
        self.length, self.chance = length, chance
        self.as_affix_shape = np.where(length, (1 - _BARE) * 0.5 ** length.clip(0, 9), _BARE)

    def elsewhere(self, shares: Doubles) -> Doubles:
        """How many other words are expected to have it."""
        every, own = (np.bincount(key, shares)[key] for key in (self.kind, self.in_word))
        return np.maximum(every - own, 0)

    def as_affix(self, shares: Doubles) -> Doubles:
        by_chance = 1 + _BY_CHANCE * shares.sum() * self.chance * (self.length > 0)
        known = np.maximum(self.elsewhere(shares) - by_chance, 0)
        new = _NEW_AFFIXES * self.as_affix_shape * self.chance
        return (known + new) / (shares.sum() + _NEW_AFFIXES)
