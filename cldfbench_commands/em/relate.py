"""
Test whether the words of each two languages are more alike than chance would make them.

A connection may be descent or contact. Finding none proves nothing.
"""

from argparse import ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import add_datasets, add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    add_datasets(parser)
    add_output(parser, "OUT", "The table to write: a name ending in .tsv or .csv.")
    add_options(parser, "the test", "reading")


@command
def run(args: Namespace) -> None:
    from lingpy_em import relate

    say(relate(args.datasets, progress=args.progress, **options(args)).summary())
    say(f"Written to {args.output}")
