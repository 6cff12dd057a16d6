"""The training wordlists."""

import csv
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lingpy_em.detect.clustering import LINKAGES, agglomerate
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.partitions import compare
from testbed import data
from testbed.subsets import Judged, judged


class Source(NamedTuple):
    name: str
    family: str
    words: Judged


class Sample:
    """A wordlist as the model sees it, with the experts' sets beside it."""

    def __init__(self, source: Source, words: Judged, kind: str, weight: float = 1.0) -> None:
        self.name, self.kind, self.weight = source.name, kind, weight
        self.corpus = Corpus([word for word, _ in words])
        labels = [f"{words[row][0].concept}\t{words[row][1]}" for row in self.corpus.rows]
        self.gold: Indices = np.unique(labels, return_inverse=True)[1]

    @cached_property
    def pairs(self) -> Indices:
        return self.corpus.pairs()

    @cached_property
    def cognate(self) -> np.ndarray:
        return self.gold[self.pairs[0]] == self.gold[self.pairs[1]]

    def f(self, probabilities: Floats, threshold: float) -> float:
        """The all-words B-cubed F of the sets that these probabilities give."""
        corpus, linkage = self.corpus, LINKAGES.index(DefaultDetector.cluster_method)
        labels = np.empty(len(corpus.words), np.int64)
        for concept in range(len(corpus.concepts)):
            members, values = corpus.members(concept), probabilities[corpus.pair_slots(concept)]
            labels[members] = agglomerate(values, len(members), threshold, linkage)
        sets = list(zip(corpus.concept_of.tolist(), labels.tolist(), strict=True))
        return compare(sets, self.gold.tolist(), range(len(sets))).f


def sources() -> list[Source]:
    """The lists that have judgements of whole words, without their unjudged words."""
    with (data.folder("train").parent / "lexibank-sources.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        families = {row["NAME"]: row["FAMILIES"].split(":")[0] for row in rows}
    return [
        Source(name, families[name], judged(lexicon))
        for name, lexicon in data.wordlists("train").items()
        if "COGID" in lexicon.table.header
    ]
