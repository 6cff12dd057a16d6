"""Rebuild the network that gives each word its confidence, and score it on other families.

It is fitted on what the shipped detector finds in the training lists, so rebuild it after that.
"""

from collections import defaultdict

import numpy as np
from joblib import Parallel, delayed, parallel_config
from scipy.special import expit

from lingpy_em.detect.confidence import INPUTS, NETWORK, SHIPPED, placement
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import Network
from lingpy_em.numeric.shipped import network_arrays, save_arrays
from lingpy_em.support.workers import Workers
from testbed.calibration import calibration_error, most_confident_errors, well_placed
from testbed.tools import MEAN, means, show
from training.lists import Sample, Source, sources
from training.network import fit_classifier
from training.variations import variations

#: Drawn from a sample of weight 1, however large it is, so that lists count equally.
WORDS = 5_000
#: Users choose other thresholds too. Each with its weight.
THRESHOLDS = {DefaultDetector.threshold: 1.0, 0.03: 0.05, 0.2: 0.1, 0.7: 0.1, 0.95: 0.05}

#: The network's inputs for some words, and whether each is well placed.
Examples = tuple[Floats, Floats]


def examples_of(sample: Sample, thresholds: list[float]) -> list[Examples]:
    corpus, found = sample.corpus, []
    last = DefaultDetector().fit(corpus, KnownSounds(corpus, []), Workers(1)).probabilities[-1]
    for threshold in thresholds:
        model, inputs, outcomes = DefaultDetector(threshold), [], []
        for concept in range(len(corpus.concepts)):
            members, own = corpus.members(concept), last[corpus.pair_slots(concept)]
            labels = model.cluster(own, len(members))
            inputs.append(placement(own, labels).inputs)
            outcomes.append(well_placed(labels, sample.gold[members]))
        found.append((np.vstack(inputs), np.concatenate(outcomes).astype(np.float32)))
    return found


def drawn(source: Source) -> tuple[list[Examples], Examples]:
    """Those to fit on; and all of the whole list, to score on."""
    rng, parts = np.random.default_rng(0), []
    for sample in variations(source):
        if sample.kind in ("marked", "unmarked", "small", "sparse", "unrelated"):
            found = examples_of(sample, list(THRESHOLDS))
            for (inputs, outcomes), weight in zip(found, THRESHOLDS.values(), strict=True):
                rows = rng.integers(len(outcomes), size=int(WORDS * weight * sample.weight))
                parts.append((inputs[rows], outcomes[rows]))
    return parts, examples_of(Sample(source, source.words, "whole"), [DefaultDetector.threshold])[0]


def fit(parts: list[Examples]) -> Network:
    inputs, outcomes = map(np.concatenate, zip(*parts, strict=True))
    return fit_classifier(inputs, outcomes, np.zeros(len(outcomes), int), 1.0)


def main() -> None:
    lists = sources()
    # BLAS rounds differently with the number of its threads, and so the weights would differ.
    with parallel_config("loky", inner_max_num_threads=1):
        data = Parallel(-1)(map(delayed(drawn), lists))
        by_family: dict[str | None, list[Examples]] = defaultdict(list)
        for source, (parts, _) in zip(lists, data, strict=True):
            by_family[source.family] += parts
        left_out = [None, *by_family]
        folds = (
            [x for name, parts in by_family.items() if name != out for x in parts]
            for out in left_out
        )
        networks = dict(zip(left_out, Parallel(-1)(map(delayed(fit), folds)), strict=True))
    save_arrays(SHIPPED, network_arrays(NETWORK, networks[None], INPUTS))
    print(f"Written to {SHIPPED}")
    rows = {}
    for source, (_, (inputs, outcomes)) in zip(lists, data, strict=True):
        found = expit(networks[source.family](inputs)[:, 0])
        rows[source.name] = (
            most_confident_errors(found, outcomes),
            calibration_error(found, outcomes),
        )
    header = ["list", "badly placed among the most confident fifth", "calibration error"]
    table = [*([name, *row] for name, row in rows.items()), [MEAN, *means(rows.values())]]
    show("With this network fitted on the other families", header, table)


if __name__ == "__main__":
    main()
