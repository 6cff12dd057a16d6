"""Cognate detection on a Lexicon. Nothing here knows of files or commands."""

from collections.abc import Sequence

from lingpy_em.detect.default import DefaultModel
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import Model
from lingpy_em.detect.paper import PaperModel
from lingpy_em.detect.result import Detection
from lingpy_em.detect.units import Units
from lingpy_em.parallel import Workers
from lingpy_em.weights import Weight

MODELS: dict[str, type[Model]] = {"default": DefaultModel, "paper": PaperModel}


def detect(units: Units, model: Model, weights: Sequence[Weight], workers: Workers) -> Detection:
    corpus = units.corpus
    fit = model.fit(corpus, KnownSounds(corpus, weights), workers, units.judged)
    return Detection(units, model, fit, weights, workers)
