"""
Predict the words that the languages of a wordlist lack: a list to take to the field.

With --check, it predicts the recorded words instead, and lists the most surprising first: likely
typos and wrong judgements.
"""

from argparse import ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import add_datasets, add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    add_datasets(parser)
    add_output(parser, "OUT", "The table to write: .tsv, or .csv for Excel.")
    parser.add_argument("--check", action="store_true", help="Check the recorded words.")
    add_options(parser, "reading", "the list", "sets")


@command
def run(args: Namespace) -> None:
    from lingpy_em import InputError, check, fill

    if args.check and "all_sets" in args:
        raise InputError("--all-sets is for predictions; --check always checks every word")
    say(
        (check if args.check else fill)(
            args.datasets, progress=args.progress, **options(args)
        ).summary()
    )
    say(f"Written to {args.output}")
