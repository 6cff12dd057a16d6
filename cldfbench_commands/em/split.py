"""
Make the training, test and solution files of the SIGTYP 2022 shared task from a dataset.

The sets with the most languages become the test, once for each of their words.
"""

from argparse import ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import add_datasets, add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    add_datasets(parser)
    add_output(parser, "FOLDER", "The folder for the files. Its other files are left as they are.")
    parser.add_argument(
        "--proportion",
        type=float,
        nargs="+",
        default=[0.1],
        metavar="P",
        help="The share of the sets that become the test, or several (default: %(default)s).",
    )
    add_options(parser, "reading", "sets")


@command
def run(args: Namespace) -> None:
    from lingpy_em import split

    made = split(args.datasets, args.proportion, progress=args.progress, **options(args))
    say(made.summary())
    say(f"Written to the folder {args.output}")
