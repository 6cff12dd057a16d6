"""
Show how a wordlist or a CLDF dataset is read. Nothing is detected, and nothing is written.

It gives the role of each column; each language with its sounds, and some forms beside their
segments; the sets and loans that were found; and what was left out.
"""

from argparse import ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import DATASET_HELP, add_options, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", help=DATASET_HELP)
    add_options(parser, "reading")


@command
def run(args: Namespace) -> None:
    from lingpy_em import InputError, inspect

    found = inspect(args.dataset, **options(args))
    say(found.summary())
    if found.doubt:
        say("")
        raise InputError(found.doubt)
