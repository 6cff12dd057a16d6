"""How every kernel is compiled, and how its machine code is kept on disk."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import overload, register_jitable

from lingpy_em.support.version import hash_with_imports

Function = TypeVar("Function", bound=Callable)

#: These are called whenever a kernel is compiled into another, but not when it is read from disk.
compile_listeners: list[Callable[[], None]] = []
#: For a small part of other kernels that makes no array. It need not count the references to its
#: arguments, which would take longer than its work.
inner = register_jitable(_nrt=False, error_model="numpy")


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and let other threads run meanwhile.

    A function within a kernel takes no annotations: Numba 0.63.0b1 fails on them under Python 3.14.
    """

    @wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return compiled(function, True)(*arguments)
        except OSError:  # from Numba's files, as on a full disk
            return compiled(function, False)(*arguments)

    # Within another kernel it needs neither a file nor the code that converts Python's objects.
    @overload(call, jit_options={"error_model": "numpy"}, strict=False)
    def within_kernel(*_: Any) -> Callable:
        for listener in compile_listeners:
            listener()
        return function

    # Numba names its files after the function, and notices changes only to the function's own
    # file. After an update, it would go on running the old callees and constants of other files.
    function.__qualname__ += "." + hash_with_imports(Path(function.__code__.co_filename))
    return cast(Function, call)


@cache
def compiled(function: Callable, keep: bool) -> Any:
    """Numba's compiled function, for calls from Python."""
    if keep and can_keep(function):
        _remove_other_versions(function)
        return njit(nogil=True, error_model="numpy", cache=True)(function)
    return njit(nogil=True, error_model="numpy")(function)


def can_keep(function: Callable) -> bool:
    """Whether Numba has any place for the machine code of this function's module."""
    try:
        njit(cache=True)(function)
    except RuntimeError:
        return False
    return True


def _remove_other_versions(function: Callable) -> None:
    """Delete earlier machine code from the usual place, or each update would add megabytes."""
    source = Path(function.__code__.co_filename)
    with suppress(OSError):
        for path in source.parent.glob(f"__pycache__/{source.stem}.{function.__name__}.*.nb[ic]"):
            if function.__qualname__ not in path.name:
                path.unlink()


def start_without_blas() -> None:
    """Start Numba without its import of SciPy's BLAS, which is slow and which no kernel needs.

    It is for a process of our own, where no other thread can be importing SciPy meanwhile.
    """
    if (blas := "scipy.linalg.cython_blas") in sys.modules:
        return
    sys.modules[blas] = None  # type: ignore[assignment]  # so that its import fails at once
    try:
        _nothing()
    finally:
        del sys.modules[blas]


@kernel
def _nothing() -> None:
    pass
