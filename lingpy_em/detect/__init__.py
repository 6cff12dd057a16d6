"""Cognate detection on a Lexicon. Nothing here knows of files or commands."""

from collections.abc import Sequence

from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default import DefaultModel
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import Model
from lingpy_em.detect.paper import PaperModel
from lingpy_em.detect.result import Detection
from lingpy_em.lexicon import Lexicon
from lingpy_em.parallel import Workers
from lingpy_em.weights import Weight

MODELS: dict[str, type[Model]] = {"default": DefaultModel, "paper": PaperModel}


def detect(
    lexicon: Lexicon, model: Model, weights: Sequence[Weight], workers: Workers
) -> Detection:
    corpus = Corpus(lexicon.words)
    fit = model.fit(corpus, KnownSounds(corpus, weights), workers)
    return Detection(lexicon, corpus, model, fit, weights)
