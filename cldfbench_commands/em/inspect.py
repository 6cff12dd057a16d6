"""
Show how a wordlist or a CLDF dataset is read. Nothing is detected.

It gives the role of each column; each language with its sounds, and some forms beside their
segments; the sets and loans that were found; and what was left out. If that is wrong, write the
reading with --output, correct it, and give it to any command with --reading.
"""

from argparse import ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import add_datasets, add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    add_datasets(parser)
    add_output(parser, "FILE", "Write the reading to this text file.", required=False)
    add_options(parser, "several sources", "reading")


@command
def run(args: Namespace) -> None:
    from lingpy_em import InputError, inspect

    found = inspect(args.datasets, **options(args))
    say(found.summary())
    for name, what in ("output", "reading"), ("concepts_output", "matching of the glosses"):
        if name in args:
            say(f"The {what} is written to {getattr(args, name)}")
    if found.doubt:
        say("")
        raise InputError(found.doubt)
