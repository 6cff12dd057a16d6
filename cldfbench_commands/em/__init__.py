"""The `cldfbench em.*` commands, and what they share.

cldfbench takes each module here for a command, and imports them all on every call. So shared code
lives in this file, and `lingpy_em`, which takes seconds to import, is imported inside `run`.
"""

import signal
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from functools import wraps
from typing import Any

DATASET_HELP = (
    "A wordlist table (.tsv, .csv), or CLDF: a metadata file, its folder, a Lexibank "
    "repository's folder, a forms.csv, a cldfbench module or an installed dataset's id."
)
INTERRUPTED = 130  # the shells' code for Ctrl-C

_OPTIONS: dict[str, dict[str, Any]] = {
    "model": {"choices": ["default", "paper"], "help": "paper is MacSween & Caines (2020)."},
    "weights": {"metavar": "TABLE", "help": "Sound correspondences that you know of."},
    "threshold": {
        "type": float,
        "metavar": "P",
        "help": "Join words above this probability (default: 0.45; paper: 0.1).",
    },
    "cluster_method": {
        "choices": ["single", "upgma", "complete"],
        "help": "How words are joined (default: upgma; paper: single).",
    },
    "iterations": {"type": int, "metavar": "N", "help": "The number of EM iterations."},
    "seed": {"type": int, "metavar": "N", "help": "Draws the samples that measure chance."},
    "jobs": {"type": int, "metavar": "N", "help": "Cores to use (default: all)."},
}
_PAPER_OPTIONS: dict[str, dict[str, Any]] = {
    "prior": {"choices": ["dynamic", "fixed"], "help": "Whether the baseline is re-estimated."},
    "baseline": {"type": float, "metavar": "P", "help": "The prior probability of cognacy."},
    "smoothing": {"type": float, "metavar": "BETA", "help": "The smoothing of the M-step."},
    "alpha": {"choices": ["frequency", "uniform"], "help": "Where alpha starts."},
    "category_weights": {
        "type": float,
        "nargs": 6,
        "metavar": "W",
        "help": "Initial weights: identical, one feature apart, two, same syllabicity, gap, other.",
    },
}


def add_model_options(parser: ArgumentParser) -> None:
    """Options that are not given stay out of the namespace, so the library's defaults hold."""
    for title, options in (("detection", _OPTIONS), ("--model paper", _PAPER_OPTIONS)):
        group = parser.add_argument_group(title)
        for name, definition in options.items():
            group.add_argument("--" + name.replace("_", "-"), default=SUPPRESS, **definition)


def model_options(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in _OPTIONS | _PAPER_OPTIONS if name in args}


def command(run: Callable[[Namespace], None]) -> Callable[[Namespace], int]:
    """End with one line and a non-zero code. cldfbench alone would show a traceback, or give 0."""

    @wraps(run)
    def guarded(args: Namespace) -> int:
        try:
            _import_library()
            from lingpy_em import InputError

            try:
                run(args)
            except InputError as error:
                print("Error:", *str(error).splitlines(), file=sys.stderr)
                return 1
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
            return INTERRUPTED
        return 0

    return guarded


def _import_library() -> None:
    """Hold Ctrl-C back until the import is over: LingPy's bare `except:` would swallow it."""
    pressed = []
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        import lingpy_em  # noqa: F401
    finally:
        signal.signal(signal.SIGINT, previous)
    if pressed:
        raise KeyboardInterrupt
