"""How a command ends: on bad input, a signal or a closed pipe."""

import atexit
import gc
import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

CLOSED_PIPE = 141  # the shells' code for SIGPIPE


def command(run: Callable[[Namespace], None]) -> Callable[[Namespace], int]:
    """End with one line and a non-zero code. cldfbench alone would show a traceback, or give 0."""

    @wraps(run)
    def guarded(args: Namespace) -> int:
        # Words and their sets are many small objects without cycles. At Python's own threshold,
        # the search for cycles would go through them again and again.
        gc.set_threshold(100_000)
        for stream in sys.stdout, sys.stderr:  # sent to a file on Windows, they could hold no IPA
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        with _exit_on_signals() as clean_ups:
            from lingpy_em.support.files import discard_unfinished

            clean_ups.append(discard_unfinished)
            try:
                return _report_errors(run, args)
            except BrokenPipeError:  # as after `| head -1`
                for stream in sys.stdout, sys.stderr:  # or Python's last flush fails too
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
                return CLOSED_PIPE

    return guarded


def _report_errors(run: Callable[[Namespace], None], args: Namespace) -> int:
    from lingpy_em import InputError

    try:
        run(args)
    except InputError as error:
        print("Error:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except MemoryError:
        print("Error: out of memory; try fewer cores with --jobs", file=sys.stderr)
        return 1
    finally:
        print(end="", flush=True)  # a closed pipe may show only now
    return 0


@contextmanager
def _exit_on_signals() -> Iterator[list[Callable[[], None]]]:
    """On Ctrl-C or a plain `kill`, call the functions in the list and leave the process at once.

    An exception would not arrive: Numba turns it into a SystemError, the callbacks of its compiler
    print and drop it, and LingPy's bare `except:` swallows it.
    """
    clean_ups: list[Callable[[], None]] = []

    def stop(number: int, _: object) -> None:
        try:
            for clean_up in clean_ups:
                clean_up()
            if number == signal.SIGINT:
                os.write(2, b"\nInterrupted.\n")  # `print` may be the very call that we interrupt
        finally:
            os._exit(128 + number)

    # A shell starts background jobs with Ctrl-C ignored.
    numbers = [n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield clean_ups
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
            atexit.register(signal.signal, number, signal.SIG_DFL)  # for other libraries' last acts
