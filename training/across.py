"""Rebuild the networks of the search across meanings, and score them on other families.

Each network is fitted on what the one before gives for families that it has not seen. On its own
training lists, that one would seem surer than it is.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from lingpy_em.detect import confidence
from lingpy_em.detect.across.glosses import Glosses
from lingpy_em.detect.across.graph import LinkGraph
from lingpy_em.detect.across.neighbourhoods import merged, neighbourhoods
from lingpy_em.detect.across.search import SHIPPED, LinkNetworks, prepare, symmetric, weigh
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.numeric.arrays import Floats, Indices, logistic
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import network_arrays, save_arrays
from lingpy_em.support.workers import Workers
from testbed.calibration import calibration_error, well_placed
from testbed.dictionaries import among_first, pair_scores, shared_words
from testbed.tools import show
from training.dictionaries import Dictionary, dictionaries
from training.network import fit_classifier

#: Drawn from a dictionary of weight 1, however large it is.
ROWS = 12_000
MODEL = DefaultDetector(across_meanings=True)


class Examples(NamedTuple):
    inputs: np.ndarray
    labels: np.ndarray
    #: The rows whose label can be trusted.
    known: Indices


def candidates(sample: Dictionary) -> tuple[Indices, Floats, Glosses]:
    corpus = sample.corpus
    prepared = prepare(corpus, KnownSounds(corpus, []), MODEL.seed, Workers(1))
    languages = combinations_with_replacement(range(len(corpus.languages)), 2)
    found = (prepared.candidates(a, b, MODEL.iterations) for a, b in languages)
    pairs, inputs = zip(*found, strict=True)
    return np.hstack(pairs), np.vstack(inputs), prepared.glosses


def of_pairs(sample: Dictionary, pairs: Indices, inputs: Floats) -> Examples:
    return Examples(inputs, np.equal(*sample.gold[pairs]), np.flatnonzero(sample.known(pairs)))


def of_words(sample: Dictionary, links: csr_array) -> Examples:
    size, languages = len(sample.gold), len(sample.corpus.languages)
    places = neighbourhoods(links, np.zeros(size, np.int64), MODEL.threshold, languages)
    inputs, sets = np.empty((size, len(confidence.INPUTS)), np.float32), np.empty(size, np.int64)
    for place in range(places.max() + 1):
        members = np.flatnonzero(places == place)
        own = squareform(links[members][:, members].toarray())
        labels = MODEL.cluster(own, len(members))
        inputs[members], sets[members] = confidence.placement(own, labels).inputs, members[labels]
    return Examples(inputs, well_placed(sets, sample.gold), np.arange(size))


def fit(samples: Sequence[Dictionary], examples: list[Examples]) -> tuple[Network, list[Network]]:
    """Give the network of all samples, and for each sample one that has not seen its family."""
    rng, families = np.random.default_rng(0), sorted({x.family for x in samples})
    families.sort(key=["Austronesian", "Siouan"].__contains__)  # these go into different halves
    halves = np.array([families.index(x.family) % 2 for x in samples])
    drawn = [
        rng.choice(own.known, int(ROWS * sample.weight))
        for sample, own in zip(samples, examples, strict=True)
    ]
    inputs = np.vstack([own.inputs[rows] for own, rows in zip(examples, drawn, strict=True)])
    labels = np.hstack([own.labels[rows] for own, rows in zip(examples, drawn, strict=True)])
    half = np.repeat(halves, list(map(len, drawn)))

    def without(left_out: int) -> Network:
        kept = half != left_out
        return fit_classifier(inputs[kept], labels[kept], np.zeros(kept.sum(), int), 1.0)

    *held_out, whole = map(without, range(3))
    return whole, [held_out[n] for n in halves]


def weighed(
    samples: Sequence[Dictionary], found: Sequence[tuple[Indices, Floats]]
) -> tuple[Network, list[csr_array]]:
    whole, held_out = fit(samples, [of_pairs(x, *y) for x, y in zip(samples, found, strict=True)])
    parts = zip(samples, held_out, found, strict=True)
    return whole, [symmetric([weigh(network, *own)], len(x.gold)) for x, network, own in parts]


def scores(sample: Dictionary, links: csr_array, words: Examples, network: Network) -> list[float]:
    languages = sample.corpus.language_of
    sets = merged(links, np.arange(len(languages)), MODEL.threshold, len(languages)).tolist()
    return [
        *pair_scores(sets, sample.gold.tolist(), languages.tolist()),
        among_first(links, sample.gold, languages),
        shared_words(sets, languages.tolist()),
        calibration_error(logistic(network(words.inputs)[:, 0]), words.labels),
    ]


def main() -> None:
    samples = list(dictionaries())
    found = list(map(candidates, samples))
    of_candidates, links = weighed(samples, [x[:2] for x in found])
    graphs = [
        LinkGraph.of(own, x.corpus.language_of, glosses).inputs(range(len(x.gold)))
        for x, own, (*_, glosses) in zip(samples, links, found, strict=True)
    ]
    of_graphs, links = weighed(samples, graphs)
    LinkNetworks(of_candidates, of_graphs).save(SHIPPED)
    words = list(map(of_words, samples, links))
    of_sets, held_out = fit(samples, words)
    save_arrays(confidence.ACROSS, network_arrays(confidence.NETWORK, of_sets, confidence.INPUTS))
    print(f"Written to {SHIPPED} and {confidence.ACROSS}")

    rows = defaultdict(list)
    for sample, own in zip(samples, map(scores, samples, links, words, held_out), strict=True):
        if sample.kind != "wordlist":
            rows[sample.name if sample.kind == "whole" else sample.kind].append(own)
    header = ["sample", "precision", "recall", "F", "in five", "shared", "calibration error"]
    table = [[name, *np.mean(own, axis=0)] for name, own in rows.items()]
    show("With networks that have not seen the family", header, table)


if __name__ == "__main__":
    main()
