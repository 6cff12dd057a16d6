"""Sharing the first compilation with a second process. Numba itself uses only one core."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core import event


def compile_together(here: Callable[[], object], beside: Callable[[], object]) -> None:
    """Run two functions that call kernels, so that these are compiled and kept on disk.

    The second is run, by another process, only if the first has anything to compile. Should that
    fail, its kernels are just compiled later, when they are needed.

    If we are killed, that process finishes its few seconds of work alone. It must not watch us by
    a thread that reads a pipe: on Windows, NumPy would then never load (numpy/numpy#24290).
    """
    listener = _SecondProcess(f"from {beside.__module__} import {beside.__name__} as run; run()")
    try:
        with event.install_listener("numba:compile", listener):
            here()
        if listener.process:
            listener.process.wait()
    finally:
        if listener.process:
            listener.process.kill()
            listener.process.wait()


class _SecondProcess(event.Listener):
    def __init__(self, code: str) -> None:
        # It must find the same package as we did.
        start = f"import sys; sys.path = {list(map(str, sys.path))!a}"
        self._command = [sys.executable, "-c", f"{start}; {code}"]
        self.process: subprocess.Popen | None = None

    def on_start(self, _: Any) -> None:
        if not self.process:
            silent = subprocess.DEVNULL
            with suppress(OSError):
                self.process = subprocess.Popen(
                    self._command, stdin=silent, stdout=silent, stderr=silent
                )

    def on_end(self, _: Any) -> None:
        pass
