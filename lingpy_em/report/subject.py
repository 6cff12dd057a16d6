"""All that a report is about."""

from collections.abc import Collection
from typing import NamedTuple

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.groups import Groups
from lingpy_em.detect.cognate_candidates import CognateCandidates
from lingpy_em.detect.iteration import Iteration
from lingpy_em.history.clades import Clade
from lingpy_em.history.family import Family
from lingpy_em.history.findings import Innovation
from lingpy_em.numeric.partitions import BCubed


class Step(NamedTuple):
    """Of the model."""

    name: str
    sets: int
    confidence: float
    scores: BCubed | None


class History(NamedTuple):
    groups: Groups
    #: One for each group, with names for its clades.
    trees: list[Clade]
    families: list[Family]
    innovations: list[Innovation]
    #: How the proto-forms came about, or why there are none.
    remark: str
    #: The clades that the linguist has named.
    named: Collection[str] = ()


class Subject(NamedTuple):
    #: With alignments and confidences.
    analysis: Analysis
    #: The detection that has weighed its pairs of words.
    weighed: Iteration
    history: History
    summary: list[str]
    #: For each word, its form as it was typed, and the linguist's note.
    typed: list[str]
    notes: list[str]
    steps: list[Step]
    #: The experts' sets to compare it with, if any.
    experts: Analysis
    #: Across meanings.
    candidates: CognateCandidates | None
