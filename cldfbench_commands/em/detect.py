"""
Detect cognate sets in a wordlist or a CLDF dataset.

The input is never changed: the output is a copy of it, with the sets added.
"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from cldfbench_commands.em import DATASET_HELP, add_model_options, command, model_options


def register(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", help=DATASET_HELP)
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        required=True,
        default=SUPPRESS,
        help="A name ending in .tsv gives a LingPy wordlist; any other, a CLDF folder.",
    )
    parser.add_argument("--force", action="store_true", help="Replace an earlier output.")
    add_model_options(parser)


@command
def run(args: Namespace) -> None:
    from lingpy_em import cognate_detect

    result = cognate_detect(
        args.dataset, output=args.output, force=args.force, progress=True, **model_options(args)
    )
    print(result.summary())
    if Path(args.output).is_dir():
        print(f"Written to the CLDF folder {args.output} (for a table, end the name in .tsv)")
    else:
        print(f"Written to {args.output}")
