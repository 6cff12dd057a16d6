"""Cognate detection by expectation maximisation, and reflex prediction, for LingPy and CLDF.

Importing this package adds `cluster(method="em")` and `cognate_detect()` to `lingpy.Wordlist`.
"""

from lingpy_em.quiet import no_log

with no_log():  # LingPy's first import on a machine logs thousands of lines
    from lingpy_em import plugin

from lingpy_em.analysis import Analysis, Origin
from lingpy_em.api.detection import cognate_detect, make_report, write
from lingpy_em.api.evaluation import evaluate
from lingpy_em.api.exports import export
from lingpy_em.api.fieldwork import check, fill
from lingpy_em.api.prediction import load_model, predict, train
from lingpy_em.api.shared_task import predict_submission, split
from lingpy_em.api.task_scores import score
from lingpy_em.detect.bcubed import bcubed
from lingpy_em.detect.paper import CategoryWeights
from lingpy_em.detect.result import Detection
from lingpy_em.errors import InputError
from lingpy_em.formats import read
from lingpy_em.reflex.trained import TrainedModel
from lingpy_em.version import VERSION as __version__
from lingpy_em.weights import Weight

__all__ = [
    "Analysis",
    "CategoryWeights",
    "Detection",
    "InputError",
    "Origin",
    "TrainedModel",
    "Weight",
    "__version__",
    "bcubed",
    "check",
    "cognate_detect",
    "evaluate",
    "export",
    "fill",
    "load_model",
    "make_report",
    "predict",
    "predict_submission",
    "read",
    "score",
    "split",
    "train",
    "write",
]

plugin.register()
