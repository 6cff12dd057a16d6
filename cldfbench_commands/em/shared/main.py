"""The program `lingpy-em`. It runs the same modules as `cldfbench em.*`.

It does not import cldfbench, which needs git and takes a while to load.
"""

import re
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from cldfbench_commands.em.shared.running import MISTYPED, write_unicode

PROGRAM = "lingpy-em"
#: Every command, under its heading in `--help`, with a few words on what it does.
COMMANDS = {
    "Find and check cognates": {
        "edit": "check the sets and steer the history, in a web browser",
        "inspect": "show how a file is read",
        "detect": "find the cognate sets",
        "report": "show the evidence in a web page",
        "evaluate": "score detected sets against experts' sets",
    },
    "Study the history": {
        "relate": "test whether the languages are related",
        "reconstruct": "draft proto-forms, sound laws and a tree",
        "publish": "write a comparative study for Word or LaTeX",
        "export": "write NEXUS, a tree or the sound correspondences",
    },
    "Predict words": {
        "fill": "predict missing words, or check recorded ones",
    },
    "The SIGTYP 2022 shared task": {
        "split": "make the task's files from a dataset",
        "predict": "predict the words of a test file",
        "score": "score the predictions",
    },
}
NAMES = [name for commands in COMMANDS.values() for name in commands]
_ENDING = f"""\
Example: {PROGRAM} detect words.tsv --output cognates.tsv
For a command's options: {PROGRAM} COMMAND --help"""

#: An option in a usage, such as `[--known [COLUMN]]`. The help lists them all again.
_OPTIONAL = re.compile(r"\[-(?:[^][]|\[[^][]*\])*\]")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Give one line, as for bad input."""
        if re.match("unrecognized arguments: [^-]", message):
            message += ' (put a name with spaces between quotation marks: "my words.tsv")'
        self.exit(MISTYPED, f"Error: {message}; see `{self.prog} --help`\n")


def _overview() -> ArgumentParser:
    sections = (
        "\n".join([f"{heading}:", *(f"  {name:<13}{text}" for name, text in commands.items())])
        for heading, commands in COMMANDS.items()
    )
    parser = _Parser(
        PROGRAM,
        usage=f"{PROGRAM} COMMAND FILE [OPTIONS]",
        description="\n\n".join(sections),
        epilog=_ENDING,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {version(PROGRAM)}")
    return parser


def _end_without_command(word: str) -> NoReturn:
    overview = _overview()
    if word.startswith("-"):
        overview.parse_known_args([word])  # ends here on --help and --version
    close = get_close_matches(word.lower(), NAMES, n=1)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    overview.error(f"the first word must be a command, and {word!r} is none{hint}")


def main(words: Sequence[str] | None = None) -> int:
    write_unicode()
    name, *rest = (sys.argv[1:] if words is None else words) or ["--help"]
    if name not in NAMES:
        _end_without_command(name)
    module = import_module(f"cldfbench_commands.em.{name}")
    parser = _Parser(
        f"{PROGRAM} {name}", description=module.__doc__, formatter_class=RawDescriptionHelpFormatter
    )
    module.register(parser)
    required = _OPTIONAL.sub("", parser.format_usage()).split()[1:]
    parser.usage = " ".join([*required, "[OPTIONS]"])
    return module.run(parser.parse_args(rest))
