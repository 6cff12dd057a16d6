"""Cognate detection by expectation maximisation, and reflex prediction, for LingPy and CLDF.

Importing this package adds `cluster(method="em")` and `cognate_detect()` to `lingpy.Wordlist`.
"""

from wrapt import register_post_import_hook

from lingpy_em import plugin
from lingpy_em.align.correspondences import Correspondence
from lingpy_em.api.alignments import to_alignments
from lingpy_em.api.detection import cognate_detect, make_report, write
from lingpy_em.api.evaluation import Evaluation, evaluate
from lingpy_em.api.exports import Export, export
from lingpy_em.api.fieldwork import FieldList, check, fill
from lingpy_em.api.history import Reconstruction
from lingpy_em.api.inspection import Inspection, LanguageReading, inspect
from lingpy_em.api.prediction import load_model, predict, train
from lingpy_em.api.project import Project
from lingpy_em.api.reading import read
from lingpy_em.api.reconstruction import publish, reconstruct
from lingpy_em.api.relatedness import Relatedness, relate
from lingpy_em.api.result import Detection
from lingpy_em.api.shared_task import Splits, predict_submission, split
from lingpy_em.api.summary import Doubt
from lingpy_em.api.task_scores import ScoreRow, score
from lingpy_em.data.analysis import Alternative, Analysis, Member, Membership, Origin, SuspectedLoan
from lingpy_em.data.changes import Change
from lingpy_em.data.cognate_table import CognateTable, Row
from lingpy_em.data.decision import Decision
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import Block, ColumnRole, Reading, RowRole
from lingpy_em.data.sources import ConceptMatch
from lingpy_em.data.weights import Weight
from lingpy_em.data.word import Word
from lingpy_em.detect.bcubed import BCubedScores, bcubed
from lingpy_em.detect.cognate_candidates import CognateCandidate
from lingpy_em.detect.iteration import EmParameters, ExpectedCorrespondence, Iteration, Pair
from lingpy_em.detect.paper import CategoryWeights
from lingpy_em.detect.relatedness.connections import Likeness
from lingpy_em.editor.launch import edit
from lingpy_em.formats.exports.relatedness import PairTest
from lingpy_em.history.findings import (
    Ancestor,
    Case,
    CladeTest,
    Derivation,
    DerivedForm,
    Innovation,
    Instance,
    OpenQuestion,
    Order,
    Pattern,
    Protoform,
    SoundChange,
    SoundLaw,
)
from lingpy_em.history.reflex_search import ReflexMatch, ReflexSearch
from lingpy_em.numeric.partitions import BCubed, PairScores
from lingpy_em.reflex.field_list import PredictedSound, Prediction, ReflexCount, Surprise
from lingpy_em.reflex.model import Candidate
from lingpy_em.reflex.scoring import Scores
from lingpy_em.reflex.split import Split
from lingpy_em.reflex.trained import TrainedModel
from lingpy_em.support.errors import InputError
from lingpy_em.support.version import VERSION as __version__

__all__ = [
    "Alternative",
    "Analysis",
    "Ancestor",
    "BCubed",
    "BCubedScores",
    "Block",
    "Candidate",
    "Case",
    "CategoryWeights",
    "Change",
    "CladeTest",
    "CognateCandidate",
    "CognateTable",
    "ColumnRole",
    "ConceptMatch",
    "Correspondence",
    "Decision",
    "Derivation",
    "DerivedForm",
    "Detection",
    "Doubt",
    "EmParameters",
    "Evaluation",
    "ExpectedCorrespondence",
    "Export",
    "FieldList",
    "Innovation",
    "InputError",
    "Inspection",
    "Instance",
    "Iteration",
    "LanguageReading",
    "Lexicon",
    "Likeness",
    "Member",
    "Membership",
    "OpenQuestion",
    "Order",
    "Origin",
    "Pair",
    "PairScores",
    "PairTest",
    "Pattern",
    "PredictedSound",
    "Prediction",
    "Project",
    "Protoform",
    "Reading",
    "Reconstruction",
    "ReflexCount",
    "ReflexMatch",
    "ReflexSearch",
    "Relatedness",
    "Row",
    "RowRole",
    "ScoreRow",
    "Scores",
    "SoundChange",
    "SoundLaw",
    "Split",
    "Splits",
    "Surprise",
    "SuspectedLoan",
    "TrainedModel",
    "Weight",
    "Word",
    "__version__",
    "bcubed",
    "check",
    "cognate_detect",
    "edit",
    "evaluate",
    "export",
    "fill",
    "inspect",
    "load_model",
    "make_report",
    "predict",
    "predict_submission",
    "publish",
    "read",
    "reconstruct",
    "relate",
    "score",
    "split",
    "to_alignments",
    "train",
    "write",
]

# Now if LingPy is imported already, and else once it is. The commands start faster without it.
register_post_import_hook(plugin.register, "lingpy")
