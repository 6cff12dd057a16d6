"""How every kernel is compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache

from lingpy_em.support.limits import MAX_SOUNDS_IN_WORD
from lingpy_em.support.version import source_hash

Function = TypeVar("Function", bound=Callable)


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and let other threads run meanwhile."""
    options: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled: Any = njit(**options)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


class _Cache(FunctionCache):
    """Numba's own cache misses a change to the kernels and constants of other files.

    After an update of a clone, it would go on running the old ones, or fail on a renamed class.
    It reads nothing of another version, so our source counts as part of the version.
    """

    def __init__(self, function: Callable) -> None:
        super().__init__(function)
        self._cache_file._version += f"{MAX_SOUNDS_IN_WORD} {source_hash(*_folders(function))}"

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # on a full disk, the next run compiles again
            super().save_overload(sig, data)


def _folders(function: Callable) -> list[str]:
    own = function.__module__.split(".")[1:2]
    return ["numeric"] if own == ["numeric"] else ["numeric", "align", *own]
