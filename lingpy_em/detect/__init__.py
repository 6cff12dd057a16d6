"""Cognate detection on a Lexicon. Nothing here knows of files or commands."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default import DefaultModel
from lingpy_em.detect.known_sounds import KnownSounds
from lingpy_em.detect.model import Model
from lingpy_em.detect.paper import PaperModel
from lingpy_em.detect.result import Detection
from lingpy_em.errors import InputError
from lingpy_em.lexicon import Lexicon
from lingpy_em.parallel import Workers
from lingpy_em.weights import Weight

MODELS: dict[str, type[Model]] = {"default": DefaultModel, "paper": PaperModel}


def make_model(name: str, settings: Mapping[str, Any]) -> Model:
    """The named model with these settings. One that is None keeps its default."""
    if name not in MODELS:
        raise InputError(f"model must be one of {', '.join(MODELS)}, not {name!r}")
    known = [field.name for field in fields(MODELS[name])]
    given = {setting: value for setting, value in settings.items() if value is not None}
    for setting in given:
        if setting not in known:
            raise InputError(
                f"the {name} model has no setting {setting!r}; it has {', '.join(known)}"
            )
    return MODELS[name](**given)


def detect(
    lexicon: Lexicon, model: Model, weights: Sequence[Weight], workers: Workers
) -> Detection:
    corpus = Corpus(lexicon.words)
    fit = model.fit(corpus, KnownSounds(corpus, weights), workers)
    return Detection(lexicon, corpus, model, fit, weights)
