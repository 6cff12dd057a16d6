"""Variations on a training list: the kinds of data that users have and the lists do not show."""

import zlib

import numpy as np

from lingpy_em.detect.default.similarity import describe_sounds
from lingpy_em.support.limits import MAX_SOUNDS_IN_WORD
from testbed.subsets import Judged, pick, shuffled
from training.lists import Sample, Source
from training.similarity import plain_similarity


def variations(source: Source) -> list[Sample]:
    rng = np.random.default_rng(zlib.crc32(source.name.encode()))

    def part(languages: int, concepts: int) -> Judged:
        return pick(pick(source.words, "language", languages, rng), "concept", concepts, rng)

    samples = [
        Sample(source, part(64, 200), "marked"),
        Sample(source, unmarked(part(int(rng.integers(16, 48)), 150)), "unmarked", 0.7),
        Sample(source, drifted(part(16, 200), rng), "drifted", 0.6),
        Sample(source, affixed(part(8, 150), rng), "affixed", 0.15),
        Sample(source, shuffled(part(8, 100), rng), "unrelated", 0.1),
        Sample(source, affixed(shuffled(part(5, 80), rng), rng), "unrelated", 0.05),
        Sample(source, lengthened(part(6, 80), rng), "lengthened", 0.06),
        *(Sample(source, sparse(part(20, 40), rng), "sparse", 0.05) for _ in range(3)),
        Sample(source, part(6, 200), "small", 0.15),
        Sample(source, unmarked(part(3, 200)), "small", 0.05),
        Sample(source, part(2, 200), "small", 0.02),
        Sample(source, part(12, 25), "small", 0.1),
    ]
    for languages, concepts in 2 * [(12, 1), (3, 2), (8, 3), (4, 5), (2, 8), (5, 12)]:
        words = unmarked(part(languages, concepts))
        words = shuffled(words, rng) if concepts > 4 and rng.random() < 0.15 else words
        if len({(w.language, w.concept) for w, _ in words}) > len({w.concept for w, _ in words}):
            samples.append(Sample(source, words, "small", 0.01))
    return samples


def unmarked(words: Judged) -> Judged:
    """As many lists are written: without tones and boundaries."""
    return [(word._replace(segments=word.sounds), gold) for word, gold in words]


def affixed(words: Judged, rng: np.random.Generator) -> Judged:
    """As with infinitives or noun classes: all languages add one affix to the same concepts."""
    affix = words[rng.integers(len(words))][0].sounds[-rng.integers(2, 6) :]
    concepts = sorted({word.concept for word, _ in words})
    marked = set(rng.permutation(concepts)[: int(rng.uniform(0.3, 1.2) * len(concepts))].tolist())
    head, tail = (affix, ()) if rng.random() < 0.35 else ((), affix)
    return [
        (
            word._replace(segments=head + word.sounds + tail) if word.concept in marked else word,
            gold,
        )
        for word, gold in unmarked(words)
    ]


def sparse(words: Judged, rng: np.random.Generator) -> Judged:
    """As with a few words from an old source, which may be of another family."""
    kept = []
    for number, language in enumerate(sorted({word.language for word, _ in words})):
        own = [item for item in words if item[0].language == language]
        if number >= 3:
            if rng.random() < 0.5:
                own = [(w, f"{language} {n}") for w, n in shuffled(drifted(own, rng), rng)]
            own = [own[i] for i in rng.permutation(len(own))[: rng.choice([1, 2, 4, 8, 16])]]
        kept += own
    return kept


def lengthened(words: Judged, rng: np.random.Generator) -> Judged:
    """Some concepts have long words: unrelated phrases, or the same words reduplicated."""
    times = {
        concept: rng.choice([1, 1, 2, 3, 5]) for concept in sorted({w.concept for w, _ in words})
    }
    phrases = {concept for concept in times if times[concept] > 1 and rng.random() < 0.6}
    changed = []
    for number, (word, gold) in enumerate(words):
        parts = [word] * times[word.concept]
        if word.concept in phrases:
            own = [other for other, _ in words if other.language == word.language]
            parts, gold = (
                [own[i] for i in rng.integers(len(own), size=len(parts))],
                f"phrase {number}",
            )
        sounds = tuple(sound for part in parts for sound in part.sounds)
        changed.append((word._replace(segments=sounds[:MAX_SOUNDS_IN_WORD]), gold))
    return changed


def drifted(words: Judged, rng: np.random.Generator) -> Judged:
    """The same sets after made-up regular sound changes, as in a family of greater age."""
    sounds, uses = np.unique(
        [sound for word, _ in words for sound in word.sounds], return_counts=True
    )
    described = describe_sounds(sounds.tolist())
    # A sound turns into a similar and common one of its own kind.
    changes = plain_similarity().table(described) ** 0.6 * np.sqrt(uses)
    changes *= described.is_vowel[:, None] == described.is_vowel
    np.fill_diagonal(changes, 1e-9)
    changed = []
    for language in sorted({word.language for word, _ in words}):
        laws = {}
        for i in np.flatnonzero(rng.random(len(sounds)) < rng.uniform(0.05, 0.45)):
            lost = not described.is_vowel[i] and rng.random() < 0.15
            laws[sounds[i]] = (
                "" if lost else str(rng.choice(sounds, p=changes[i] / changes[i].sum()))
            )
        apocope = rng.random() < 0.25
        for word, gold in words:
            if word.language == language:
                new = tuple(filter(None, (laws.get(s, s) for s in word.sounds))) or word.sounds
                changed.append(
                    (word._replace(segments=new[:-1] if apocope and len(new) > 3 else new), gold)
                )
    return changed
