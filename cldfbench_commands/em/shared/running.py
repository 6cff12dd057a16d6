"""How a command prints, and how it ends: on bad input, a signal or a closed pipe."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

#: The exit codes. The last is the shells' code for SIGPIPE.
FAILED, MISTYPED, CLOSED_PIPE = 1, 2, 141
#: Ctrl-C, a plain `kill`, a closed terminal, and Ctrl-Break on Windows.
_SIGNALS = [x for x in signal.Signals if x.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def command(run: Callable[[Namespace], None]) -> Callable[[Namespace], int]:
    """End with one line and a non-zero code. cldfbench alone would show a traceback, or give 0."""

    @wraps(run)
    def guarded(args: Namespace) -> int:
        # Words and their sets are many small objects without cycles. At Python's own threshold,
        # the search for cycles would go through them again and again.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)  # nor need Python search them all as it ends
        write_unicode()
        # In a file, every state of a progress bar would stay.
        args.progress = bool(sys.stderr and sys.stderr.isatty())
        with _exit_on_signals() as clean_ups:
            from lingpy_em import InputError
            from lingpy_em.numeric.kernel import start_without_blas
            from lingpy_em.support.files import discard_unfinished

            clean_ups.append(discard_unfinished)
            start_without_blas()
            try:
                run(args)
            except InputError as error:
                problem = " ".join(str(error).splitlines())
            except MemoryError:
                problem = "out of memory; try fewer cores with --jobs"
            else:
                return 0
            # Only here, since an open progress bar is cleared when the exception is gone.
            _complain(problem)
            return FAILED

    return guarded


def write_unicode() -> None:
    """Print UTF-8. On Windows, a file or a pipe would get a code page that has no IPA."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(*lines: str) -> None:
    """Print the lines, or end the command if nothing can be printed."""
    try:
        print(*lines, sep="\n", flush=True)
    except OSError as error:
        _send_nowhere(sys.stdout.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # after `| head -1`; the second on Windows
            sys.exit(CLOSED_PIPE)
        _complain(f"cannot print the summary: {error.strerror}")
        sys.exit(FAILED)


def _complain(problem: str) -> None:
    try:
        print("Error:", problem, file=sys.stderr, flush=True)
    except OSError:
        _send_nowhere(sys.stderr.fileno())


def _send_nowhere(descriptor: int) -> None:
    """Python would try the unwritten text again as it ends, and report that failure too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


@contextmanager
def interruptible() -> Iterator[None]:
    """Let the first signal to stop raise KeyboardInterrupt, for a command that has work to save.

    This is safe only while the main thread waits. A second signal ends the process at once.
    """
    earlier = {x: signal.getsignal(x) for x in _SIGNALS if signal.getsignal(x) != signal.SIG_IGN}

    def restore() -> None:
        for number, handler in earlier.items():
            signal.signal(number, handler)

    def interrupt(*_: object) -> None:
        restore()
        raise KeyboardInterrupt

    for number in earlier:
        signal.signal(number, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        restore()


@contextmanager
def _exit_on_signals() -> Iterator[list[Callable[[], None]]]:
    """On a signal to stop, call the functions in the list and leave the process at once.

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

    # A shell starts background jobs with Ctrl-C ignored, and `nohup` ignores a closed terminal.
    numbers = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield clean_ups
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
            atexit.register(signal.signal, number, signal.SIG_DFL)  # for other libraries' last acts
