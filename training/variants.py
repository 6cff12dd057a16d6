"""The model with a part taken out, to measure what that part contributes."""

from typing import NamedTuple

from lingpy_em.detect.default import evidence, graph, links, words
from lingpy_em.detect.default.model import DefaultDetector


class Variant(NamedTuple):
    learnt_similarity: bool = True
    learnt_roles: bool = True
    survey: bool = True
    iterations: int = DefaultDetector.iterations
    #: Whether the scored lists keep their tones and boundaries.
    marks: bool = True
    #: Whether the networks are fitted to variations on the lists too, with a bias for each list.
    varied: bool = True
    #: The inputs that each network does not see.
    hidden_from_pairs: tuple[int, ...] = ()
    hidden_from_graph: tuple[int, ...] = ()


def _both(first: int, *measures: int) -> tuple[int, ...]:
    return tuple(first + 2 * measure + side for measure in measures for side in (0, 1))


def _one_sided(*tables: int) -> tuple[int, ...]:
    return _both(graph.ONE_SIDED, *(table - graph.WITH_CIRCLE for table in tables))


_LOSSES = _both(evidence.WORDS, words.LOSSES, words.SPECIFIC_LOSSES, words.INITIAL_LOSS)
_SHARE_IN_PAIRS = (evidence.SHARE_BELOW, evidence.MEAN_Z_SCORE)
_SHARE_IN_GRAPH = (
    graph.CONCEPT + graph.SHARE_BELOW,
    graph.CONCEPT + graph.MEAN_Z_SCORE,
    graph.LANGUAGES,
    graph.LANGUAGES + 1,
)
_KIN = (
    graph.KINSHIP,
    graph.CONCEPT + graph.SURPLUS,
    graph.CONCEPT + graph.DISTANT_SHARE,
    graph.BETWEEN_CIRCLES + graph.KINSHIP,
    graph.NEAREST_KIN,
    *_one_sided(graph.WITH_KIN),
    *_both(graph.SELVES, 1, 2),
)

# The baseline's networks see only the inputs of the design that this model started from. For a
# pair: its scores, how much is matched and how well, lengths, morphemes, edit distances, and the
# languages' share of cognates. In the graph: shared neighbours, degrees and the concept's share.
_PLAIN_PAIR = (
    *range(evidence.LINKS),
    *(evidence.LINKS + measure for measure in range(links.REGULAR, links.CONSONANT_ODDS)),
    *_both(evidence.WORDS, words.LENGTH, words.COVERAGE, words.BOUNDARIES),
    *range(evidence.DISTANCES, evidence.TONES),
    evidence.SHARE,
    evidence.SYNONYMS,
)
_PLAIN_GRAPH = (
    *range(graph.BETWEEN_CIRCLES + 1),
    graph.Z_SCORE,
    *_one_sided(graph.WITH_CIRCLE),
    *_both(graph.WORDS, graph.BEST_MATCH, graph.MEAN_MATCH),
    graph.CONCEPT + graph.SHARE,
    graph.CONCEPT + graph.SURPLUS,
)

FULL = "full"
#: Those that differ only in the networks come first, since they share the run of EM.
VARIANTS = {
    FULL: Variant(),
    "no-marks": Variant(marks=False),
    "no-losses": Variant(hidden_from_pairs=_LOSSES),
    "no-share": Variant(hidden_from_pairs=_SHARE_IN_PAIRS, hidden_from_graph=_SHARE_IN_GRAPH),
    "no-kin": Variant(hidden_from_graph=_KIN),
    "no-similarity": Variant(learnt_similarity=False),
    "no-roles": Variant(learnt_roles=False),
    "no-em": Variant(survey=False, iterations=0),
    "no-variations": Variant(varied=False),
    "baseline": Variant(
        learnt_similarity=False,
        learnt_roles=False,
        varied=False,
        hidden_from_pairs=tuple(k for k in range(evidence.WIDTH) if k not in _PLAIN_PAIR),
        hidden_from_graph=tuple(k for k in range(graph.WIDTH) if k not in _PLAIN_GRAPH),
    ),
}
