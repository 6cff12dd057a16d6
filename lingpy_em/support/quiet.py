"""Keeping other libraries' logs and progress bars off the user's screen."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from threading import Lock

_lock = Lock()
#: The level that each open `no_log` found. Threads may close theirs in any order.
_levels: list[int] = []


@contextmanager
def no_log() -> Iterator[None]:
    with _lock:
        _levels.append(logging.root.manager.disable)
        logging.disable(logging.CRITICAL)
    try:
        yield
    finally:
        with _lock:
            logging.disable(_levels.pop())


@contextmanager
def no_log_or_bars() -> Iterator[None]:
    """Not for LingPy's import, which would keep the redirected stream for its log."""
    with no_log(), redirect_stderr(io.StringIO()):
        yield
