"""The dictionaries that the search across meanings is fitted on.

The three real ones are of only two families, and all join every derivative of a root. So the
wordlists are made into dictionaries too: some with real glosses in place of their concepts, and
some into families of compounds, whose sets are of whole words.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lingpy_em.data.word import Word
from lingpy_em.detect.corpus import Corpus
from lingpy_em.numeric.arrays import Indices
from testbed import data
from testbed.subsets import Judged, judged, pick
from training.lists import Source, sources
from training.variations import unmarked

FAMILIES = {"micronesian": "Austronesian", "oceanic": "Austronesian", "siouan": "Siouan"}
#: Their experts have linked words across concepts.
_LINKED = "blumpanotacana", "kahd"

Random = np.random.Generator


class Dictionary(NamedTuple):
    name: str
    kind: str
    family: str
    #: Its share of the training rows.
    weight: float
    corpus: Corpus
    gold: Indices
    #: For each word, a number that its set shares with those that have a form in common with it.
    #: Where the experts have not looked across concepts, such a pair may be cognate after all.
    unsure: Indices

    def known(self, pairs: Indices) -> np.ndarray:
        (gold, other), (kin, other_kin) = self.gold[pairs], self.unsure[pairs]
        return (gold == other) | (kin != other_kin)


def dictionary(name: str, kind: str, family: str, weight: float, words: Judged) -> Dictionary:
    words = list({word[1:]: (word, key) for word, key in words}.values())
    corpus = Corpus([word for word, _ in words])
    gold = np.unique([words[row][1] for row in corpus.rows], return_inverse=True)[1]
    unsure = np.arange(gold.max() + 1)
    if kind in ("wordlist", "glossed"):
        first: dict[tuple, int] = {}
        for word, key in zip(corpus.words, gold.tolist(), strict=True):
            twin = first.setdefault((word.language, word.sounds), key)
            unsure[unsure == unsure[key]] = unsure[twin]
    return Dictionary(name, kind, family, weight, corpus, gold, unsure[gold])


def real() -> list[Source]:
    lists = data.wordlists("dictionaries/tune")
    return [Source(name, FAMILIES[name], judged(lexicon)) for name, lexicon in lists.items()]


def dictionaries() -> Iterator[Dictionary]:
    rng, whole, lists = np.random.default_rng(0), real(), sources()
    for name, family, words in whole:
        yield dictionary(name, "whole", family, 6, words)
        yield dictionary(name, "one sense", family, 4, _one_sense(unmarked(words), rng))
        for size in 2, 3, 5:
            yield dictionary(name, "few", family, 1, pick(words, "language", size, rng))
    # The Oceanic entries have each kept the gloss of their own dictionary.
    glosses = _by_set(whole[1].words)
    for name, family, words in lists:
        words = unmarked(pick(words, "language", int(rng.integers(4, 10)), rng))
        if name in _LINKED:
            yield dictionary(name, "wordlist", family, 2, words)
        words = [(word, f"{word.concept}:{key}") for word, key in words]
        if name not in _LINKED:
            yield dictionary(name, "wordlist", family, 0.3, words)
        yield dictionary(name, "glossed", family, 0.6, _glossed(words, glosses, rng))
        if len(made := _compounds(pick(words, "language", 4, rng), rng)) > 900:
            yield dictionary(name, "compounds", family, 1.2, made)
    for n in range(12):
        one, other = (whole[n % 2], whole[2]) if n < 6 else (whole[n % 3], lists[3 * n - 18])
        words = [
            (word, f"{x.name}:{key}")
            for x in (one, other)
            for word, key in pick(x.words, "language", 1 + n % 4 // 3, rng)
        ]
        kind = "two families" if n % 4 == 3 else "unrelated"
        yield dictionary(one.name, kind, other.family, 0.6, words)


def _by_set(words: Judged) -> list[list[Word]]:
    sets = defaultdict(list)
    for word, key in words:
        sets[key].append(word)
    return list(sets.values())


def _one_sense(words: Judged, rng: Random) -> Judged:
    """A short gloss, as most dictionaries of small languages have."""

    def one(gloss: str) -> str:
        senses = re.findall(r"[^,;]*\w[^,;]*", re.sub(r"\(.*?\)", "", gloss)) or [gloss]
        return senses[rng.integers(len(senses))].strip()

    return [(word._replace(concept=one(word.concept)), key) for word, key in words]


def _glossed(words: Judged, sets: list[list[Word]], rng: Random) -> Judged:
    """Each concept takes the glosses of one real set, and each of its words one of those."""
    large = [x for x in sets if len(x) >= 4]
    concepts = sorted({word.concept for word, _ in words})
    of = dict(zip(concepts, np.resize(rng.permutation(len(large)), len(concepts)), strict=True))
    glosses = (large[of[word.concept]] for word, _ in words)
    return [
        (word._replace(concept=own[rng.integers(len(own))].concept), key)
        for (word, key), own in zip(words, glosses, strict=True)
    ]


def _compounds(words: Judged, rng: Random) -> Judged:
    """Each root has many derivatives, which share parts of their glosses too.

    A word is a root, maybe a middle part, a last part and an ending. Each of these is the beginning
    of a word of some real set, so the languages have their real correspondences.
    """
    sets = sorted(_by_set(words), key=lambda x: -len({word.language for word in x}))[:110]
    forms = [{word.language: word for word in sets[n]} for n in rng.permutation(len(sets))]
    languages = sorted({word.language for word, _ in words})
    # For each part: its sets, its most sounds, and how often a gloss names it.
    slots = (
        (forms[44:], 5, 0.85),
        (forms[24:44], 3, 0.7),
        (forms[4:24], 3, 0.4),
        (forms[:4], 2, 0.6),
    )

    def drawn(size: int) -> Indices:
        often = 1 / np.arange(2, size + 2)
        return rng.choice(size, 2500, p=often / often.sum())

    # The derivatives come in twos and threes that differ only in their endings.
    roots, middles, lasts = (drawn(len(own)) for own, *_ in slots[:3])
    stems = zip(roots, np.where(rng.random(2500) < 0.4, middles, -1), lasts, strict=True)
    keys = [(*x, n) for x in dict.fromkeys(stems) for n in rng.permutation(4)[: rng.integers(1, 4)]]
    made: Judged = []
    for key in keys[: rng.integers(1500, 3000)]:
        share = rng.choice([0.2, 0.4, 0.7])
        for language in (x for x in languages if rng.random() < share):
            used = [
                (own[n], most, named)
                for (own, most, named), n in zip(slots, key, strict=True)
                if n >= 0
            ]
            parts = [(own[language], most, named) for own, most, named in used if language in own]
            if len(parts) == len(used):
                segments = tuple(x for word, most, _ in parts for x in word.segments[:most])
                names = [word.concept for word, _, named in parts if rng.random() < named]
                others = rng.integers(len(words), size=rng.integers(not names, 3))
                gloss = " ".join(names + [words[n][0].concept for n in others])
                made.append((Word(len(made), language, gloss, segments), str(key)))
    return made
