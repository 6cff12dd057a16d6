"""A made-up family of any size: a random tree, regular sound changes, and replaced words."""

import random
from collections.abc import Callable, Iterator
from itertools import accumulate, count
from pathlib import Path

from pysem.data import get_concepticon

#: A sound changes only into another of its row.
SOUNDS = [
    row.split()
    for row in (
        "p b f v pʰ w", "t d θ tʰ r s", "k g x kʰ ʔ h", "s ʃ z ts tʃ h", "m n ŋ ɲ", "l r n j",
        "i e ɪ ə", "u o ʊ y", "a ɛ ɔ aː",
    )
]  # fmt: skip
CONSONANTS, VOWELS = "p b t d k g s m n ŋ l r w j".split(), "i e u o a a".split()  # noqa: SIM905
#: From the root to a language: the sound changes, and how often an average word is replaced.
CHANGES, REPLACEMENTS = 30, 0.8
#: The share of the words that a sound change misses.
EXCEPTIONS = 0.1

#: Each concept's cognate set and sounds.
Words = list[tuple[int, list[str]]]


def write_family(path: Path, languages: int, concepts: int = 200, seed: int = 0) -> None:
    """A wordlist with the true sets under COGID."""
    family = _family(languages, concepts, random.Random(seed))
    _write(path, family, lambda concept: f"c{concept:03}")


def write_dictionaries(path: Path, languages: int, entries: int, seed: int = 0) -> None:
    """The same, but each meaning has five English words, of which an entry's gloss has some."""
    rng, words = random.Random(seed), sorted(filter(str.isalpha, get_concepticon()["en"]))
    rng.shuffle(words)
    often = list(accumulate(1 / (rank + 30) for rank in range(len(words))))
    meanings = [rng.choices(words, cum_weights=often, k=5) for _ in range(entries)]
    family = _family(languages, entries, rng)
    _write(path, family, lambda n: ", ".join(rng.sample(meanings[n], rng.randint(1, 3))))


def _write(path: Path, family: list[Words], gloss: Callable[[int], str]) -> None:
    rows = (
        f"L{language:04}\t{gloss(concept)}\t{' '.join(sounds)}\t{number}\n"
        for language, words in enumerate(family)
        for concept, (number, sounds) in enumerate(words)
    )
    path.write_text("DOCULECT\tCONCEPT\tTOKENS\tCOGID\n" + "".join(rows), "utf-8")


def _family(languages: int, concepts: int, rng: random.Random) -> list[Words]:
    sets = count(1)
    rates = [REPLACEMENTS * rng.gammavariate(2, 0.5) for _ in range(concepts)]

    def new_word() -> tuple[int, list[str]]:
        syllables = (CONSONANTS, VOWELS) * rng.choice((2, 2, 3, 3, 4))
        return next(sets), list(map(rng.choice, syllables))

    def changed(words: Words, time: float) -> Words:
        words = [
            new_word() if rng.expovariate(rate) < time else word
            for word, rate in zip(words, rates, strict=True)
        ]
        for _ in range(int(CHANGES * time + rng.random())):
            old, new = rng.sample(rng.choice(SOUNDS), 2)
            lost_at_end = rng.random() < 0.3
            words = [
                (n, sounds if rng.random() < EXCEPTIONS else _after(sounds, old, new, lost_at_end))
                for n, sounds in words
            ]
        return words

    def descendants(words: Words, size: int, age: float) -> Iterator[Words]:
        split = age * rng.random() ** (1 / (size - 1) ** 0.3) if size > 1 else 0.0
        words = changed(words, age - split)
        if size == 1:
            yield words
        else:
            left = rng.randint(1, size - 1)
            for branch in (left, size - left):
                yield from descendants(words, branch, split)

    family = list(descendants([new_word() for _ in range(concepts)], languages, 1.0))
    rng.shuffle(family)  # real names say nothing of the tree
    return family


def _after(sounds: list[str], old: str, new: str, lost_at_end: bool) -> list[str]:
    if lost_at_end and sounds[-1] == old and len(sounds) > 2:
        sounds = sounds[:-1]
    return [new if sound == old else sound for sound in sounds]
