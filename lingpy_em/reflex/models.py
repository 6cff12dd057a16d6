"""Predicting a language's word from its cognates. Nothing here knows of commands."""

from lingpy_em.reflex.default.model import DefaultReflexModel
from lingpy_em.reflex.model import ReflexModel
from lingpy_em.reflex.neural.models import Inpainting, Neighbours

REFLEX_MODELS: dict[str, type[ReflexModel]] = {
    "default": DefaultReflexModel,
    "inpainting": Inpainting,
    "neighbours": Neighbours,
}
