"""Predicting a language's word from its cognates. Nothing here knows of commands."""

from lingpy_em.reflex.default import DefaultModel
from lingpy_em.reflex.model import Model
from lingpy_em.reflex.neural.settings import Inpainting, Neighbours

MODELS: dict[str, type[Model]] = {
    "default": DefaultModel,
    "inpainting": Inpainting,
    "neighbours": Neighbours,
}
