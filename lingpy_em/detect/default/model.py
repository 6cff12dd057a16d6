"""The default model: EM over a pair HMM, measured against chance, then two small networks.

`languages` prepares each language's words (`similarity`, `labels`, `roles`). `language_pairs` runs
`em` on each two, against `chance`. The pair network takes their `evidence` (`links`, `words`), and
the graph network revises that within each concept (`graph`, `neighbours`). `learning` brings in a
linguist's judgements (`sample`, `style`). docs/method/detector.md gives what each contributes.

`shipped` has all that was fitted. The small numbers in the formulas here, such as pseudo-counts
and bounds, were set by hand. The networks were fitted with them, so refit after any change.
"""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default.em import as_judged, run_em
from lingpy_em.detect.default.evidence import POSTERIOR, Z_SCORE
from lingpy_em.detect.default.first_run import compile_kernels
from lingpy_em.detect.default.graph import Graph, describe_languages, graph_inputs, graphs_of
from lingpy_em.detect.default.language_pairs import LanguagePairs
from lingpy_em.detect.default.learning import learn
from lingpy_em.detect.default.shipped import Shipped, load_shipped
from lingpy_em.detect.default.sound_table import sound_table
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import MAX_ITERATIONS, Detector, Fit, SoundTable
from lingpy_em.numeric.arrays import Floats, Indices, logistic
from lingpy_em.numeric.network import Network
from lingpy_em.support.workers import Workers, progress_bar

_STEPS = "EM alone", "each pair weighed", "each concept weighed", "with your judgements"
#: The default threshold for dictionaries, chosen on those for tuning. It is lower, since the mean
#: for two sets counts the pairs that the search has passed over as 0.
FOR_DICTIONARIES = 0.35


@dataclass(frozen=True)
class DefaultDetector(Detector):
    name: ClassVar[str] = "default"
    # Later steps rely on how closely the languages are related, which says nothing of a loan.
    between_groups: ClassVar[int | None] = 0
    between_families: ClassVar[int] = 1

    #: Chosen among the thresholds that `python -m training.detector` scores on held-out families.
    threshold: float = 0.45
    cluster_method: str = "upgma"
    #: Of EM for each pair of languages.
    iterations: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_whole("iterations", 1, MAX_ITERATIONS)

    def step_name(self, number: int) -> str:
        return "across meanings" if self.across_meanings else _STEPS[number - 1]

    def fit(
        self, corpus: Corpus, sounds: KnownSounds, workers: Workers, judged: Indices | None = None
    ) -> Fit:
        if workers.jobs != 1:
            with progress_bar("Starting (the first time takes a while)", 1, workers.progress):
                compile_kernels()
        shipped, iterations = load_shipped(), int(self.iterations)
        # A cluster would take longer to receive the first two steps than they take here.
        here, similarity, roles = workers.local(), shipped.similarity, shipped.roles

        def prepare(known: Indices | None) -> LanguagePairs:
            language_pairs = LanguagePairs(
                corpus, sounds, similarity, roles, self.seed, here, known
            )
            language_pairs.survey(here)
            return language_pairs

        language_pairs, others_unchanged = prepare(judged), None
        run = partial(pair_probabilities, language_pairs, iterations, shipped, workers)
        if judged is None:
            probabilities = run()
        else:
            probabilities, others_unchanged = learn(
                corpus,
                judged,
                lambda: pair_probabilities(prepare(None), iterations, shipped, workers),
                run,
                self.cluster,
            )

        def table(a: int, b: int, step: int) -> SoundTable:
            comparison = language_pairs.compare(a, b)
            _, state = run_em(comparison, iterations)
            slots = corpus.slots_between(a, b, comparison.pairs)
            one, other, pairs = comparison.a, comparison.b, comparison.pairs
            responsibilities = as_judged(
                probabilities[step][slots], one.judged, other.judged, pairs
            )
            return sound_table(comparison, state, responsibilities)

        return Fit(probabilities, table, others_unchanged)


def pair_probabilities(
    language_pairs: LanguagePairs, iterations: int, shipped: Shipped, workers: Workers
) -> list[Floats]:
    """Each pair's probability after each step. Only a block's evidence is held at a time."""
    corpus = language_pairs.corpus
    # The last row holds the z-scores until the graph network has read them.
    steps = after_em, after_pairs, last = list(np.empty((3, corpus.pair_count), np.float32))

    blocks = corpus.language_pair_blocks(synonyms=True)
    work = partial(_weigh_pairs, language_pairs, iterations, shipped.pair_network)
    for rows, block in zip(workers.map(work, blocks, "Comparing languages"), blocks, strict=True):
        slots = corpus.block_slots(block)
        after_em[slots], after_pairs[slots], last[slots] = rows

    graphs, concepts = graphs_of(corpus, after_pairs, last), corpus.concept_blocks()
    revised = workers.map(
        partial(_weigh_concepts, describe_languages(graphs), shipped.graph_network),
        [graphs[block.start : block.stop] for block in concepts],
        "Weighing the sets",
    )
    for probabilities, these in zip(revised, concepts, strict=True):
        last[corpus.pair_slots(these.start, len(these))] = probabilities

    twins = corpus.twin_slots()
    after_em[twins] = after_pairs[twins] = last[twins] = 1
    return steps


def _weigh_pairs(
    language_pairs: LanguagePairs, iterations: int, network: Network, pairs: Indices
) -> Floats:
    evidence = language_pairs.evidence(pairs, iterations)
    return np.stack(
        [evidence[:, POSTERIOR], logistic(network(evidence)[:, 0]), evidence[:, Z_SCORE]]
    )


def _weigh_concepts(of_languages: Floats, network: Network, graphs: list[Graph]) -> Floats:
    parts = graph_inputs(graphs, of_languages)
    return np.concatenate([logistic(network(inputs)[:, 0]) for inputs in parts])
