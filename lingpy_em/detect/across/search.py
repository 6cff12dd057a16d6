"""The search for cognates across meanings, from entries to the probabilities of their links.

`comparison` runs EM on each two dictionaries, with `candidates` that come from the forms and from
the `glosses`. The pair network weighs each candidate, and two graph networks revise that by the
other words (`graph`). `neighbourhoods` cuts the result into parts that are clustered as concepts
are, and `links` holds it. docs/method/dictionaries.md has the method and the figures.

The networks were fitted with the hand-set numbers of this folder, so refit after any change.
"""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import combinations_with_replacement, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lingpy_em.detect.across import comparison, graph
from lingpy_em.detect.across.comparison import Dictionaries
from lingpy_em.detect.across.glosses import Glosses
from lingpy_em.detect.across.graph import Entries, LinkGraph
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default.language_pairs import LanguagePairs
from lingpy_em.detect.default.shipped import load_shipped
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.stems import find_stems
from lingpy_em.numeric.arrays import Floats, Indices, logistic
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import load_arrays, network_arrays, network_from, save_arrays
from lingpy_em.support.workers import Workers

#: `python -m training.across` fitted it.
SHIPPED = Path(__file__).with_name("shipped.npz")
_INPUTS = comparison.INPUTS, graph.INPUTS, graph.INPUTS
#: A less probable pair is forgotten.
FAINTEST = 0.001
_WORDS_IN_BLOCK = 500

#: Pairs of words, as two rows of their numbers, and the probability of each.
Weighed = tuple[Indices, Floats]


class LinkNetworks(NamedTuple):
    pairs: Network
    graph: Network
    second_graph: Network

    def save(self, path: Path) -> None:
        parts = map(network_arrays, self._fields, self, _INPUTS)
        save_arrays(path, {name: array for part in parts for name, array in part.items()})


@cache
def shipped_networks() -> LinkNetworks:
    arrays = load_arrays(SHIPPED)
    return LinkNetworks(*map(network_from, LinkNetworks._fields, [arrays] * 3, _INPUTS))


def prepare(
    corpus: Corpus, known: KnownSounds, seed: int, workers: Workers, judged: Indices | None = None
) -> Dictionaries:
    shipped, parts = load_shipped(), [slice(*x) for x in pairwise(corpus.language_starts)]
    languages = LanguagePairs(
        corpus, known, shipped.similarity, shipped.roles, seed, workers, judged
    )
    stems = []
    for words in map(corpus.spoken.__getitem__, parts):
        boundaries = [(np.flatnonzero(np.diff(x.morphemes)) + 1).tolist() for x in words]
        stems += find_stems([x.sounds for x in words], boundaries)
    glosses = Glosses([[word.concept for word in corpus.words[part]] for part in parts])
    return Dictionaries(languages, glosses, stems)


def weigh_candidates(
    dictionaries: Dictionaries, iterations: int, network: Network, workers: Workers
) -> csr_array:
    """Give the probability of each pair of candidates, both ways round."""
    pairs = list(combinations_with_replacement(range(len(dictionaries.starts) - 1), 2))
    work = partial(_weigh_candidates, dictionaries, iterations, network)
    return symmetric(workers.map(work, pairs, "Comparing dictionaries"), dictionaries.starts[-1])


def _weigh_candidates(
    dictionaries: Dictionaries, iterations: int, network: Network, languages: tuple[int, int]
) -> Weighed:
    return weigh(network, *dictionaries.candidates(*languages, iterations))


def revised(
    links: csr_array,
    entries: Entries,
    networks: Sequence[Network],
    workers: Workers,
) -> csr_array:
    size = len(entries.language_of)
    blocks = [range(size)[n : n + _WORDS_IN_BLOCK] for n in range(0, size, _WORDS_IN_BLOCK)]
    for network in networks:
        work = partial(_revise, LinkGraph.of(links, entries), network)
        links = symmetric(workers.map(work, blocks, "Weighing the sets"), size)
    return links


def _revise(links: LinkGraph, network: Network, words: range) -> Weighed:
    return weigh(network, *links.inputs(words))


def weigh(network: Network, pairs: Indices, inputs: Floats) -> Weighed:
    probabilities = logistic(network(inputs)[:, 0])
    is_kept = probabilities >= FAINTEST
    return pairs[:, is_kept].astype(np.int32), probabilities[is_kept]


def symmetric(parts: Iterable[Weighed], size: int) -> csr_array:
    pairs, values = map(np.hstack, zip(*parts, strict=True))
    half = csr_array((values, tuple(pairs)), (size, size))
    return half + half.T
