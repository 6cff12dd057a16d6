"""The training wordlists, and the variations on them that the model is fitted to."""

import csv
import zlib
from functools import cached_property
from typing import NamedTuple

import numpy as np

from benchmarks import data
from lingpy_em.detect.bcubed import score
from lingpy_em.detect.clustering import cluster
from lingpy_em.detect.default import DefaultModel
from lingpy_em.network import Floats
from lingpy_em.detect.corpus import Corpus, Indices
from lingpy_em.detect.default.similarity import describe_sounds
from lingpy_em.lexicon import Lexicon, Word
from training.similarity import plain_similarity

Judged = list[tuple[Word, str]]


class Source(NamedTuple):
    name: str
    family: str
    words: Judged


class Sample:
    """A wordlist as the model sees it, with the experts' sets beside it."""

    def __init__(self, source: Source, words: Judged, kind: str, weight: float = 1.0) -> None:
        self.name, self.family, self.kind, self.weight = source.name, source.family, kind, weight
        self.corpus = Corpus([word for word, _ in words])
        labels = [f"{words[row][0].concept}\t{words[row][1]}" for row in self.corpus.rows]
        self.gold: Indices = np.unique(labels, return_inverse=True)[1]

    @cached_property
    def pairs(self) -> Indices:
        """The two words of each of the corpus's slots."""
        members = map(self.corpus.members, range(len(self.corpus.concepts)))
        return np.hstack([words[np.array(np.triu_indices(len(words), 1))] for words in members])

    @cached_property
    def cognate(self) -> np.ndarray:
        return self.gold[self.pairs[0]] == self.gold[self.pairs[1]]

    def f(self, probabilities: Floats, threshold: float) -> float:
        """The all-words B-cubed F of the sets that these probabilities give."""
        sets = cluster(self.corpus, probabilities, threshold, DefaultModel.cluster_method)
        return score(sets.tolist(), self.gold.tolist(), range(len(sets))).f


def sources() -> list[Source]:
    """The lists that have judgements of whole words, without their unjudged words."""
    with (data.DATA / "lexibank-sources.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        families = {row["NAME"]: row["FAMILIES"].split(":")[0] for row in rows}
    return [
        Source(name, families[name], judged(lexicon))
        for name, lexicon in data.wordlists("train").items()
        if "COGID" in lexicon.table.header
    ]


def judged(lexicon: Lexicon) -> Judged:
    words = zip(lexicon.words, lexicon.judgements, strict=True)
    return [(word, gold) for word, gold in words if gold and word.usable]


def pick(words: Judged, field: str, most: int, rng: np.random.Generator) -> Judged:
    """The words of some languages or concepts, drawn at random."""
    names = sorted({getattr(word, field) for word, _ in words})
    kept = set(rng.permutation(names)[:most].tolist())
    return [(word, gold) for word, gold in words if getattr(word, field) in kept]


def unmarked(words: Judged) -> Judged:
    """As many lists are written: without tones and boundaries."""
    return [(word._replace(segments=word.sounds), gold) for word, gold in words]


def shuffled(words: Judged, rng: np.random.Generator) -> Judged:
    """Each language's forms dealt out anew among its concepts, so that none is cognate."""
    dealt = []
    for language in sorted({word.language for word, _ in words}):
        own = [word for word, _ in words if word.language == language]
        for word, other in zip(own, rng.permutation(len(own)), strict=True):
            dealt.append((word._replace(segments=own[other].segments), str(len(dealt) + 1)))
    return dealt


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


def variations(source: Source) -> list[Sample]:
    rng = np.random.default_rng(zlib.crc32(source.name.encode()))

    def part(languages: int, concepts: int) -> Judged:
        return pick(pick(source.words, "language", languages, rng), "concept", concepts, rng)

    return [
        Sample(source, part(30, 220), "marked"),
        Sample(source, unmarked(part(20, 200)), "unmarked", 0.7),
        Sample(source, drifted(part(16, 200), rng), "drifted", 0.6),
        Sample(source, part(6, 200), "few languages", 0.15),
        Sample(source, unmarked(part(3, 200)), "few languages", 0.05),
        Sample(source, part(2, 200), "few languages", 0.02),
        Sample(source, part(12, 25), "few concepts", 0.1),
        Sample(source, shuffled(part(8, 100), rng), "shuffled", 0.1),
    ]
