"""LingPy itself, for the few parts that call it. Detection and prediction do not."""

from importlib import import_module
from types import ModuleType

from lingpy_em.support.quiet import no_log


def import_lingpy(module: str = "lingpy") -> ModuleType:
    """It takes a second; and the first time on a machine ten, and logs thousands of lines."""
    with no_log():
        return import_module(module)
