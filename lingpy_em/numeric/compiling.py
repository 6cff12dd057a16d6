"""Sharing the first compilation with a second process. Numba itself uses only one core."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from lingpy_em.numeric.kernel import can_keep, compile_listeners


def compile_together(here: Callable[[], object], beside: Callable[[], object]) -> None:
    """Run two functions that call kernels, so that these are compiled and kept on disk.

    The second is run, by another process, only if the first has anything to compile. Should that
    fail, its kernels are just compiled later, when they are needed.

    If we are killed, that process finishes its few seconds of work alone. It must not watch us by
    a thread that reads a pipe: on Windows, NumPy would then never load (numpy/numpy#24290).
    """
    process: subprocess.Popen | None = None

    def start_process() -> None:
        nonlocal process
        if process or not can_keep(beside):
            return
        # It must find the same package as we did.
        code = f"import sys; sys.path = {list(map(str, sys.path))!a}\n"
        code += f"from {beside.__module__} import {beside.__name__} as run; run()"
        silent = subprocess.DEVNULL
        with suppress(OSError):
            process = subprocess.Popen(
                [sys.executable, "-c", code], stdin=silent, stdout=silent, stderr=silent
            )

    compile_listeners.append(start_process)
    try:
        here()
        if process:
            process.wait()
    finally:
        compile_listeners.remove(start_process)
        if process:
            process.kill()
            process.wait()
