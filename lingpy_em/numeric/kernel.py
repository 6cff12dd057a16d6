"""How every kernel is compiled.

This and `lanes` use Numba's internals, so pyproject.toml has an upper limit for its version.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys

from lingpy_em.support.limits import MAX_SOUNDS_IN_WORD
from lingpy_em.support.version import source_hash

Function = TypeVar("Function", bound=Callable)

_OPTIONS: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and let other threads run meanwhile.

    A function within a kernel takes no annotations: Numba 0.63.0b1 fails on them under Python 3.14.
    """
    return cast(Function, update_wrapper(_Kernel(function), function))


def can_keep(compiled: Any) -> bool:
    """Whether there is any place to keep a kernel's machine code."""
    return isinstance(compiled._entry._cache, _Cache)


class _Kernel:
    """A function that Python and other kernels can call.

    Numba would optimise each kernel and turn it into machine code, and then do both again within
    each of its callers. Here its *body* is only translated. The rest is done once, for the *entry*
    of a kernel that Python calls. That saves a quarter of the first compilation.
    """

    def __init__(self, function: Callable) -> None:
        self.py_func = function
        options = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": _BodyCompiler}
        self._body: Any = njit(**options)(function)
        #: What Numba sees when another kernel calls this one.
        self._numba_type_ = types.Dispatcher(self._body)

    def __call__(self, *arguments: Any) -> Any:
        return self._entry(*arguments)

    @cached_property
    def _entry(self) -> Callable:
        body = self._body

        def entry(*arguments: Any) -> Any:
            return body(*arguments)

        # Symbols are made of this name, and those of different runs' caches must not clash.
        entry.__qualname__ = f"{self.py_func.__module__}.{self.py_func.__qualname__}"
        compiled: Any = njit(**_OPTIONS)(entry)
        with suppress(RuntimeError):  # there is no place to write to, so each run compiles
            compiled._cache = _Cache(self.py_func)
        return compiled


class _BodyCompiler(Compiler):
    def compile_extra(self, func: Callable) -> Any:
        self.state.library = _BodyLibrary(self.state.targetctx.codegen(), func.__qualname__)
        self.state.flags.no_compile = True
        result = super().compile_extra(func)
        # Callers find the code under its entry point, for which any built-in function can stand.
        key = [].copy  # type: ignore[var-annotated]
        self.state.targetctx.insert_user_function(key, result.fndesc, [result.library])
        return result._replace(entry_point=key)


class _BodyLibrary(JITCodeLibrary):
    """Code that is only ever linked into an entry."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _Cache(FunctionCache):
    """Numba's own cache misses a change to the kernels and constants of other files.

    After an update of a clone, it would go on running the old ones, or fail on a renamed class.
    It reads nothing of another version, so our source counts as part of the version.
    """

    def __init__(self, function: Callable) -> None:
        super().__init__(function)
        # A kernel's code may come from its own folder and these two, and from one limit.
        folders = sorted({"numeric", "align", *function.__module__.split(".")[1:2]})
        self._cache_file._version += f"{MAX_SOUNDS_IN_WORD} {source_hash(*folders)}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own first imports all that it could compile, which takes half a second."""
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # on a full disk, the next run compiles again
            super().save_overload(sig, data)
