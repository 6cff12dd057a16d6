"""LingPy itself, for the few parts that call it. Detection and prediction do not."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from types import ModuleType

from lingpy_em.support.quiet import no_log


@cache
def import_lingpy(module: str = "lingpy") -> ModuleType:
    """It takes a second; and the first time on a machine ten, and logs thousands of lines."""
    # Its bare `except:` would swallow Ctrl-C, which reaches only the main thread.
    with no_log(), ThreadPoolExecutor(1) as thread:
        return thread.submit(_import, module).result()


def _import(module: str) -> ModuleType:
    try:
        return import_module(module)
    except OSError:  # it compiles its sound classes into the home folder, and has no other setting
        for name in [name for name in sys.modules.copy() if name.startswith("lingpy.")]:
            del sys.modules[name]
        sys.modules["lingpy.cache"] = _CacheInMemory("lingpy.cache")
        return import_module(module)


class _CacheInMemory(ModuleType):
    """What LingPy calls of `lingpy.cache`."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._files: dict[str, bytes] = {}

    def dump(self, data: object, filename: str) -> None:
        self._files[filename] = pickle.dumps(data)

    def load(self, filename: str) -> object:
        if filename not in self._files:
            raise FileNotFoundError(filename)
        return pickle.loads(self._files[filename])
