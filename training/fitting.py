"""Fitting the default detector's parts, each on the outputs of those before it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lingpy_em.detect.default.evidence import Z_SCORE
from lingpy_em.detect.default.graph import describe_languages, graph_inputs, graphs_of
from lingpy_em.detect.default.language_pairs import LanguagePairs
from lingpy_em.detect.default.shipped import Shipped
from lingpy_em.detect.default.similarity import Similarity
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.numeric.arrays import Floats
from lingpy_em.numeric.network import Network
from lingpy_em.support.workers import Workers
from training.lists import Sample
from training.network import fit_classifier
from training.roles import draw_examples, fit_roles, joined, plain_roles
from training.similarity import count_links, fit_similarity, plain_similarity
from training.variants import Variant

WORKERS = Workers(jobs=1)
#: Drawn from a sample of weight 1, however large it is, so that lists count equally.
PAIRS_FOR_ROLES, PAIRS_FOR_NETWORKS = 6_000, 14_000
#: How freely each list's own bias may move: see `fit_classifier`.
PAIR_STYLE, GRAPH_STYLE = 1.0, 10.0


def prepare(
    sample: Sample, similarity: Similarity, roles: Network, variant: Variant
) -> LanguagePairs:
    family = LanguagePairs(
        sample.corpus, KnownSounds(sample.corpus, []), similarity, roles, 0, WORKERS
    )
    if variant.survey:
        family.survey(WORKERS)
    return family


class Aligned(NamedTuple):
    """The parts that EM needs, and the evidence that they give for each sample."""

    similarity: Similarity
    roles: Network
    samples: list[Sample]
    evidence: list[Floats]


def fit_shipped(samples: list[Sample], variant: Variant) -> Shipped:
    return fit_networks(fit_and_align(samples, variant), variant)


def fit_and_align(samples: list[Sample], variant: Variant) -> Aligned:
    samples = [sample for sample in samples if variant.varied or sample.kind == "marked"]
    similarity, roles = _fit_alignment(samples, variant)
    evidence = []
    for sample in samples:
        family = prepare(sample, similarity, roles, variant)
        pairs = np.concatenate(sample.corpus.language_pair_blocks(synonyms=True))
        inputs = family.evidence(pairs, variant.iterations)
        evidence.append(inputs[np.argsort(sample.corpus.block_slots(pairs))])
    return Aligned(similarity, roles, samples, evidence)


def fit_networks(aligned: Aligned, variant: Variant) -> Shipped:
    similarity, roles, samples, evidence = aligned
    pair_network = _fit_network(
        samples, evidence, variant.hidden_from_pairs, variant.varied, PAIR_STYLE
    )
    graphs = []
    for sample, inputs in zip(samples, evidence, strict=True):
        found = graphs_of(
            sample.corpus, expit(pair_network(inputs)[:, 0]), inputs[:, Z_SCORE].copy()
        )
        graphs.append(np.vstack(list(graph_inputs(found, describe_languages(found)))))
    graph_network = _fit_network(
        samples, graphs, variant.hidden_from_graph, variant.varied, GRAPH_STYLE
    )
    return Shipped(similarity, roles, pair_network, graph_network)


def _fit_alignment(samples: list[Sample], variant: Variant) -> tuple[Similarity, Network]:
    similarity, roles = plain_similarity(), plain_roles()

    def family(sample: Sample) -> LanguagePairs:
        return prepare(sample, similarity, roles, Variant(survey=False))

    if variant.learnt_similarity:
        real = [sample for sample in samples if sample.kind == "marked"]
        similarity = fit_similarity([count_links(family(s), s.cognate) for s in real])
    if variant.learnt_roles:
        real = [sample for sample in samples if sample.kind in ("marked", "unmarked")]
        examples = [
            draw_examples(family(s), s.cognate, int(PAIRS_FOR_ROLES * s.weight)) for s in real
        ]
        roles = fit_roles(joined(examples))
    return similarity, roles


def _fit_network(
    samples: list[Sample], inputs: list[Floats], hidden: Sequence[int], biased: bool, style: float
) -> Network:
    rng, names = np.random.default_rng(0), sorted({sample.name for sample in samples})
    parts = []
    for sample, rows in zip(samples, inputs, strict=True):
        drawn = rng.integers(len(rows), size=int(PAIRS_FOR_NETWORKS * sample.weight))
        lists = np.full(len(drawn), names.index(sample.name) * biased)
        parts.append((rows[drawn], sample.cognate[drawn].astype(np.float32), lists))
    rows, labels, lists = map(np.concatenate, zip(*parts, strict=True))
    rows[:, list(hidden)] = 0
    return fit_classifier(rows, labels, lists, style)
