"""The `cldfbench em.*` commands, and what they share.

cldfbench takes each module here for a command, and imports them all on every call. So shared code
lives in this file, and `lingpy_em`, which takes seconds to import, is imported inside `run`.
"""

import atexit
import gc
import os
import signal
import sys
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

DATASET_HELP = (
    "A wordlist table (.tsv, .csv, .xlsx), or CLDF: a metadata file, its folder, a Lexibank "
    "repository's folder, a forms.csv, a cldfbench module or an installed dataset's id."
)
CLOSED_PIPE = 141  # the shells' code for SIGPIPE

Options = dict[str, dict[str, Any]]

_WHOLE = {"type": int, "metavar": "N"}
_JOBS = {"jobs": _WHOLE | {"help": "Cores to use (default: all)."}}
_CLUSTER = {
    "scheduler": {"metavar": "ADDRESS", "help": "Send the work to a Dask cluster's workers."}
}
_READING: Options = {
    "layout": {
        "choices": ["long", "wide"],
        "help": "wide: a row for each concept, and a column for each language (default: long).",
    },
    "sheet": {"metavar": "NAME", "help": "Of a workbook with several tables."},
    "asjp": {"action": "store_true", "help": "The forms are in ASJP code."},
    "profile": {
        "metavar": "TABLE",
        "help": "An orthography profile, or a folder with one for each language.",
    },
    "exclude_language": {
        "action": "append",
        "metavar": "NAME",
        "help": "Leave this language unjudged. Give it again for each further one.",
    },
}
_DETECTION: Options = {
    "model": {"choices": ["default", "paper"], "help": "paper is MacSween & Caines (2020)."},
    "partial": {"action": "store_true", "help": "Find sets of morphemes, not of whole words."},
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
    "iterations": _WHOLE | {"help": "The number of EM iterations."},
    "seed": _WHOLE | {"help": "Draws the samples that measure chance."},
    **_JOBS,
    **_CLUSTER,
}
_PAPER: Options = {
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
_OWN_WORK: Options = {
    "known": {
        "nargs": "?",
        "const": True,
        "metavar": "COLUMN",
        "help": "Keep the sets of this column; with no column, the dataset's own. "
        "Your corrections of an earlier output are always kept.",
    },
}
_CHANGES: Options = {
    "changes": {
        "metavar": "FILE",
        "help": "List each merge, split and moved word since the earlier output in this table.",
    },
}
_ALIGNMENTS: Options = {
    "align": {"action": BooleanOptionalAction, "help": "Write alignments (default: yes)."},
}
_SETS: Options = {
    "sets": {
        "metavar": "WHOSE",
        "help": "expert, partial, completed, detected or a column (default: what there is).",
    },
    **_JOBS,
}
_LIST: Options = {
    "language": {
        "action": "append",
        "metavar": "NAME",
        "help": "Only this language. Give it again for each further one.",
    },
    "top": _WHOLE | {"help": "Only the first rows of the list (default: all)."},
}
_PREDICTION: Options = {
    "model": {
        "choices": ["default", "inpainting", "neighbours"],
        "help": "inpainting and neighbours are those of Kirov, Sproat & Gutkin (2022).",
    },
    "save_model": {"metavar": "FILE.npz", "help": "Keep the model, to name it as TRAINING later."},
    "proportion": {
        "type": float,
        "nargs": "+",
        "metavar": "P",
        "help": "In a folder of datasets, predict only these proportions.",
    },
    "seed": _WHOLE | {"help": "For all that a neural model draws at random."},
    **_JOBS,
    **_CLUSTER,
}
_INPAINTING: Options = {
    "members": _WHOLE | {"help": "The networks that vote (default: 10)."},
    "epochs": _WHOLE | {"help": "Rounds of about 500 cognate sets (default: 40)."},
    "search": _WHOLE | {"help": "Try this many other choices of the next six for each network."},
    "embedding": _WHOLE | {"help": "The dimensions of a segment (default: 32)."},
    "kernel_width": _WHOLE | {"help": "The segments that a filter covers (default: 1)."},
    "filters": _WHOLE | {"help": "The filters of the convolution (default: 128)."},
    "dropout": {
        "type": float,
        "metavar": "P",
        "help": "(default: 0.25 to 0.6, by the data's size)",
    },
    "activation": {"choices": ["tanh", "relu", "leaky_relu"], "help": "(default: tanh)"},
    "rescale": {
        "choices": ["convolution", "input", "none"],
        "help": "What is scaled up for missing words (default: input).",
    },
}
_NEIGHBOURS: Options = {
    "preset": {
        "choices": ["N1-A", "N1-B", "N1-C", "N2"],
        "help": "One of the paper's submissions (default: N1-A).",
    },
    "steps": _WHOLE | {"help": "The training steps, in place of the preset's."},
}
_GROUPS = {
    "reading": _READING,
    "detection": _DETECTION,
    "--model paper": _PAPER,
    "your judgements": _OWN_WORK,
    "changes": _CHANGES,
    "alignments": _ALIGNMENTS,
    "sets": _SETS,
    "the list": _LIST,
    "prediction": _PREDICTION,
    "--model inpainting": _INPAINTING,
    "--model neighbours": _NEIGHBOURS,
}


def skip_catalogs(parser: ArgumentParser) -> None:
    """To look for Glottolog and the like, cldfbench makes a folder in a home that may refuse it."""
    parser.set_defaults(no_catalogs=True)


def add_output(parser: ArgumentParser, metavar: str, text: str) -> None:
    skip_catalogs(parser)
    parser.add_argument(
        "-o", "--output", metavar=metavar, required=True, default=SUPPRESS, help=text
    )
    parser.add_argument(
        "--force",
        action="store_true",
        help="Replace an earlier output, unless it holds your edits.",
    )


def add_options(parser: ArgumentParser, *titles: str) -> None:
    """Options that are not given stay out of the namespace, so the library's defaults hold."""
    skip_catalogs(parser)
    for title in titles:
        group = parser.add_argument_group(title)
        for name, definition in _GROUPS[title].items():
            group.add_argument("--" + name.replace("_", "-"), default=SUPPRESS, **definition)
    parser.set_defaults(em_options=["output", "force", *(n for t in titles for n in _GROUPS[t])])


def options(args: Namespace) -> dict[str, Any]:
    """Those of `add_output` and `add_options` that were given, as the library's keywords."""
    return {name: getattr(args, name) for name in args.em_options if name in args}


def command(run: Callable[[Namespace], None]) -> Callable[[Namespace], int]:
    """End with one line and a non-zero code. cldfbench alone would show a traceback, or give 0."""

    @wraps(run)
    def guarded(args: Namespace) -> int:
        # Words and their sets are many small objects without cycles. At Python's own threshold,
        # the search for cycles takes a fifth of a command's time.
        gc.set_threshold(100_000)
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
            signal.signal(number, handler)  # our caller may be a notebook
            atexit.register(signal.signal, number, signal.SIG_DFL)  # for other libraries' last acts
