"""Keeping LingPy's log and progress bars off the user's screen."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr


@contextmanager
def no_log() -> Iterator[None]:
    before = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        yield
    finally:
        logging.disable(before)


@contextmanager
def no_log_or_bars() -> Iterator[None]:
    """Not for LingPy's import, which would keep the redirected stream for its log."""
    with no_log(), redirect_stderr(io.StringIO()):
        yield
