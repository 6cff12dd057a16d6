"""Predicting a language's word from its cognates. Nothing here knows of commands."""

from lingpy_em.reflex.default.model import DefaultModel
from lingpy_em.reflex.model import Model
from lingpy_em.reflex.neural.models import Inpainting, Neighbours

MODELS: dict[str, type[Model]] = {
    "default": DefaultModel,
    "inpainting": Inpainting,
    "neighbours": Neighbours,
}
