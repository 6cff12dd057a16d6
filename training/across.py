"""Rebuild the networks of the search across meanings, and score them on other families."""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform
from threadpoolctl import threadpool_limits

from lingpy_em.detect import confidence
from lingpy_em.detect.across.graph import Entries, LinkGraph
from lingpy_em.detect.across.neighbourhoods import merged, neighbourhoods
from lingpy_em.detect.across.search import SHIPPED, LinkNetworks, prepare, revised, symmetric, weigh
from lingpy_em.detect.default.model import FOR_DICTIONARIES, DefaultDetector
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.numeric.arrays import Floats, Indices, logistic
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import network_arrays, save_arrays
from lingpy_em.support.workers import Workers
from testbed.calibration import calibration_error, well_placed
from testbed.dictionaries import among_first, pair_scores, shared_words
from testbed.tools import show
from training.dictionaries import FAMILIES, Dictionary, dictionaries
from training.network import fit_classifier

#: Drawn from a dictionary of weight 1, however large it is.
ROWS = 12_000
MODEL = DefaultDetector(FOR_DICTIONARIES, across_meanings=True)


class Examples(NamedTuple):
    inputs: np.ndarray
    labels: np.ndarray
    #: The rows whose label can be trusted.
    known: Indices


class Candidates(NamedTuple):
    sample: Dictionary
    pairs: Indices
    inputs: Floats
    entries: Entries


def candidates(sample: Dictionary) -> Candidates:
    corpus = sample.corpus
    prepared = prepare(corpus, KnownSounds(corpus, []), MODEL.seed, Workers(1))
    languages = combinations_with_replacement(range(len(corpus.languages)), 2)
    found = (prepared.candidates(a, b, MODEL.iterations) for a, b in languages)
    pairs, inputs = zip(*found, strict=True)
    return Candidates(sample, np.hstack(pairs), np.vstack(inputs), prepared.entries)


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


def fit(examples: Iterable[tuple[Dictionary, Examples]]) -> Network:
    rng, parts = np.random.default_rng(0), []
    for sample, (inputs, labels, known) in examples:
        rows = rng.choice(known, int(ROWS * sample.weight))
        parts.append((inputs[rows], labels[rows]))
    inputs, labels = map(np.concatenate, zip(*parts, strict=True))
    return fit_classifier(inputs, labels, np.zeros(len(labels), int), 1.0)


def linked(own: Candidates, networks: Sequence[Network]) -> csr_array:
    """Give the links after the pair network, and after each further network."""
    first, *others = networks
    links = symmetric([weigh(first, own.pairs, own.inputs)], len(own.sample.gold))
    return revised(links, own.entries, others, Workers(1))


def fit_all(found: Sequence[Candidates]) -> tuple[LinkNetworks, Network]:
    """Fit each network on what those before it give. The last is that of the confidence."""
    networks = [fit((x.sample, of_pairs(x.sample, x.pairs, x.inputs)) for x in found)]
    links = [linked(x, networks) for x in found]
    while len(networks) < len(LinkNetworks._fields):
        graphs = [
            LinkGraph.of(own, x.entries).inputs(range(own.shape[0]))
            for x, own in zip(found, links, strict=True)
        ]
        both = [(x.sample, graph) for x, graph in zip(found, graphs, strict=True)]
        networks.append(fit((sample, of_pairs(sample, *graph)) for sample, graph in both))
        links = [symmetric([weigh(networks[-1], *graph)], len(x.gold)) for x, graph in both]
    placed = zip((x.sample for x in found), links, strict=True)
    sureness = fit((x, of_words(x, own)) for x, own in placed if x.kind != "wordlist")
    return LinkNetworks(*networks), sureness


def scores(own: Candidates, networks: LinkNetworks, sureness: Network) -> list[float]:
    sample, links = own.sample, linked(own, networks)
    languages, words = sample.corpus.language_of, of_words(sample, links)
    sets = merged(links, np.arange(len(languages)), MODEL.threshold, len(languages)).tolist()
    return [
        *pair_scores(sets, sample.gold.tolist(), languages.tolist()),
        among_first(links, sample.gold, languages),
        shared_words(sets, languages.tolist()),
        calibration_error(logistic(sureness(words.inputs)[:, 0]), words.labels),
    ]


def cross_validate(found: Sequence[Candidates]) -> None:
    """The families are dealt into two halves, with one of the real dictionaries' in each."""
    families = sorted({x.sample.family for x in found}, key=lambda x: (x in FAMILIES.values(), x))
    rows = defaultdict(list)
    for half in families[::2], families[1::2]:
        fitted = fit_all([x for x in found if x.sample.family not in half])
        for own in (x for x in found if x.sample.family in half and x.sample.kind != "wordlist"):
            name = own.sample.name if own.sample.kind == "whole" else own.sample.kind
            rows[name].append(scores(own, *fitted))
    header = ["sample", "precision", "recall", "F", "in five", "shared", "calibration error"]
    table = [[name, *np.mean(own, axis=0)] for name, own in rows.items()]
    show("With networks that have not seen the family", header, table)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--no-scores", action="store_true", help="Only rebuild the weights.")
    args, found = parser.parse_args(), list(map(candidates, dictionaries()))
    with threadpool_limits(1):  # BLAS rounds differently with the number of its threads
        networks, sureness = fit_all(found)
        networks.save(SHIPPED)
        arrays = network_arrays(confidence.NETWORK, sureness, confidence.INPUTS)
        save_arrays(confidence.ACROSS, arrays)
        print(f"Written to {SHIPPED} and {confidence.ACROSS}")
        if not args.no_scores:
            cross_validate(found)


if __name__ == "__main__":
    main()
