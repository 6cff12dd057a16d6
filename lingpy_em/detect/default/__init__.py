"""The default model: EM over a pair HMM, measured against chance, then two small networks.

docs/default-model.md explains the steps, and gives what each contributes.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import expit

from lingpy_em.detect.corpus import Corpus, Indices
from lingpy_em.detect.default.correspondences import sound_table
from lingpy_em.detect.default.em import as_judged, run_em
from lingpy_em.detect.default.evidence import POSTERIOR, Z_SCORE
from lingpy_em.detect.default.family import Family
from lingpy_em.detect.default.graph import Graphs
from lingpy_em.detect.default.parameters import Parameters, load_parameters
from lingpy_em.detect.default.style import in_users_style
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import MAX_ITERATIONS, Fit, Model, SoundTable
from lingpy_em.network import Floats
from lingpy_em.parallel import Workers

#: The rows of the probabilities: the steps of the model's history. Known judgements add one.
AFTER_EM, AFTER_PAIR_JUDGE, AFTER_GRAPH_JUDGE = range(3)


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

    def fit(
        self, corpus: Corpus, known: KnownSounds, workers: Workers, judged: Indices | None = None
    ) -> Fit:
        parameters, iterations = load_parameters(), int(self.iterations)
        family = Family(
            corpus, known, parameters.similarity, parameters.roles, self.seed, workers, judged
        )
        family.survey(workers)
        probabilities = judge(family, iterations, parameters, workers)
        if judged is not None:
            probabilities = np.vstack(
                [probabilities, in_users_style(corpus, probabilities, judged)]
            )

        def table(a: int, b: int, step: int) -> SoundTable:
            comparison = family.compare(a, b)
            _, state = run_em(comparison, iterations)
            slots = corpus.slots_between(a, b, comparison.pairs)
            one, other, pairs = comparison[:3]
            lessons = as_judged(probabilities[step, slots], one.judged, other.judged, pairs)
            return sound_table(comparison, state, lessons)

        return Fit(probabilities, table)


def judge(family: Family, iterations: int, parameters: Parameters, workers: Workers) -> Floats:
    """Each pair's probability after each step. Only a block's evidence is held at a time."""
    corpus = family.corpus
    probabilities = np.empty((3, corpus.pair_count), np.float32)
    z_scores = np.empty(corpus.pair_count, np.float32)

    def judge_pairs(language_pairs: Indices) -> tuple[Indices, Floats]:
        slots, evidence = family.evidence(language_pairs, iterations)
        verdicts = expit(parameters.pair_judge(evidence)[:, 0])
        return slots, np.stack([evidence[:, POSTERIOR], verdicts, evidence[:, Z_SCORE]])

    blocks = corpus.language_pair_blocks(synonyms=True)
    for slots, found in workers.map(judge_pairs, blocks, "Comparing languages"):
        probabilities[:AFTER_GRAPH_JUDGE, slots], z_scores[slots] = found[:-1], found[-1]

    graphs = Graphs(corpus, probabilities[AFTER_PAIR_JUDGE], z_scores)

    def judge_graphs(concepts: Indices) -> Floats:
        parts = [parameters.graph_judge(inputs)[:, 0] for inputs in graphs.inputs(concepts)]
        return expit(np.concatenate(parts))

    verdicts = workers.map(judge_graphs, corpus.concept_blocks(), "Weighing the sets")
    np.concatenate(list(verdicts), out=probabilities[AFTER_GRAPH_JUDGE])
    probabilities[:, corpus.twin_slots()] = 1
    return probabilities
