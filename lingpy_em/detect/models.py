"""The detectors by name, and running one."""

from collections.abc import Sequence

from lingpy_em.data.weights import Weight
from lingpy_em.detect.default.model import DefaultDetector
from lingpy_em.detect.iteration import Iteration
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import Detector
from lingpy_em.detect.paper import PaperDetector
from lingpy_em.detect.relatedness.strangers import judge_as_loans
from lingpy_em.detect.units import Units
from lingpy_em.support.workers import Workers

DETECTORS: dict[str, type[Detector]] = {"default": DefaultDetector, "paper": PaperDetector}


def detect(units: Units, model: Detector, weights: Sequence[Weight], workers: Workers) -> Iteration:
    """Run a model, and return its last iteration."""
    corpus = units.corpus
    fit = model.fit(corpus, KnownSounds(corpus, weights), workers, units.judged)
    found = Iteration(units, model, fit, len(fit.probabilities), workers)
    if (step := model.between_groups) is not None:
        steps = fit.probabilities
        judge_as_loans(corpus, steps[-1], steps[step], found.grouping.strangers)
    return found
