"""The default model: EM over a pair HMM, measured against chance, then two small networks.

docs/default-model.md explains the steps, and gives what each contributes.
"""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from scipy.special import expit

from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default.correspondences import sound_table
from lingpy_em.detect.default.em import as_judged, run_em
from lingpy_em.detect.default.evidence import POSTERIOR, Z_SCORE
from lingpy_em.detect.default.family import Family
from lingpy_em.detect.default.graph import Graph, describe_languages, graph_inputs, graphs_of
from lingpy_em.detect.default.learning import learn
from lingpy_em.detect.default.parameters import Parameters, load_parameters
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import MAX_ITERATIONS, Fit, Model, SoundTable
from lingpy_em.numeric.arrays import Floats, Indices
from lingpy_em.numeric.network import Network
from lingpy_em.support.workers import Workers

_STEPS = "EM alone", "each pair weighed", "each concept weighed", "with your judgements"


@dataclass(frozen=True)
class DefaultModel(Model):
    name: ClassVar[str] = "default"

    threshold: float = 0.45
    cluster_method: str = "upgma"
    #: Of EM for each pair of languages.
    iterations: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_whole("iterations", 1, MAX_ITERATIONS)

    def step_name(self, number: int) -> str:
        return _STEPS[number - 1]

    def fit(
        self, corpus: Corpus, sounds: KnownSounds, workers: Workers, judged: Indices | None = None
    ) -> Fit:
        parameters, iterations = load_parameters(), int(self.iterations)
        # A cluster would take longer to receive the first two steps than they take here.
        here, (similarity, roles, *_) = workers.local(), parameters

        def prepare(known: Indices | None) -> Family:
            family = Family(corpus, sounds, similarity, roles, self.seed, here, known)
            family.survey(here)
            return family

        family, spared = prepare(judged), None
        run = partial(judge, family, iterations, parameters, workers)
        if judged is None:
            probabilities = run()
        else:
            probabilities, spared = learn(
                corpus,
                judged,
                lambda: judge(prepare(None), iterations, parameters, workers),
                run,
                self.cluster,
            )

        def table(a: int, b: int, step: int) -> SoundTable:
            comparison = family.compare(a, b)
            _, state = run_em(comparison, iterations)
            slots = corpus.slots_between(a, b, comparison.pairs)
            one, other, pairs = comparison[:3]
            lessons = as_judged(probabilities[step][slots], one.judged, other.judged, pairs)
            return sound_table(comparison, state, lessons)

        return Fit(probabilities, table, spared)


def judge(
    family: Family, iterations: int, parameters: Parameters, workers: Workers
) -> list[Floats]:
    """Each pair's probability after each step. Only a block's evidence is held at a time."""
    corpus = family.corpus
    # The last row holds the z-scores until the graph judge has read them.
    steps = after_em, after_pairs, last = list(np.empty((3, corpus.pair_count), np.float32))

    blocks = corpus.language_pair_blocks(synonyms=True)
    work = partial(_judge_pairs, family, iterations, parameters.pair_judge)
    for found, block in zip(workers.map(work, blocks, "Comparing languages"), blocks, strict=True):
        slots = corpus.block_slots(block)
        after_em[slots], after_pairs[slots], last[slots] = found

    graphs, concepts = graphs_of(corpus, after_pairs, last), corpus.concept_blocks()
    verdicts = workers.map(
        partial(_judge_graphs, describe_languages(graphs), parameters.graph_judge),
        [graphs[block.start : block.stop] for block in concepts],
        "Weighing the sets",
    )
    for found, these in zip(verdicts, concepts, strict=True):
        last[corpus.pair_slots(these.start, len(these))] = found

    twins = corpus.twin_slots()
    after_em[twins] = after_pairs[twins] = last[twins] = 1
    return steps


def _judge_pairs(family: Family, iterations: int, network: Network, pairs: Indices) -> Floats:
    evidence = family.evidence(pairs, iterations)
    return np.stack([evidence[:, POSTERIOR], expit(network(evidence)[:, 0]), evidence[:, Z_SCORE]])


def _judge_graphs(of_languages: Floats, network: Network, graphs: list[Graph]) -> Floats:
    parts = graph_inputs(graphs, of_languages)
    return np.concatenate([expit(network(inputs)[:, 0]) for inputs in parts])
