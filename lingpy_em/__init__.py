"""Cognate detection by expectation maximisation, and reflex prediction, for LingPy and CLDF.

Importing this package adds `cluster(method="em")` and `cognate_detect()` to `lingpy.Wordlist`.
"""

from wrapt import register_post_import_hook

from lingpy_em import plugin
from lingpy_em.api.detection import cognate_detect, make_report, write
from lingpy_em.api.evaluation import evaluate
from lingpy_em.api.exports import export
from lingpy_em.api.fieldwork import check, fill
from lingpy_em.api.prediction import load_model, predict, train
from lingpy_em.api.result import Detection
from lingpy_em.api.shared_task import predict_submission, split
from lingpy_em.api.task_scores import score
from lingpy_em.data.analysis import Analysis, Origin
from lingpy_em.data.weights import Weight
from lingpy_em.detect.bcubed import bcubed
from lingpy_em.detect.paper import CategoryWeights
from lingpy_em.formats.dataset import read
from lingpy_em.reflex.trained import TrainedModel
from lingpy_em.support.errors import InputError
from lingpy_em.support.version import VERSION as __version__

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

# Now if LingPy is imported already, and else once it is. The commands start faster without it.
register_post_import_hook(plugin.register, "lingpy")
