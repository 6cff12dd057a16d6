"""
Write a dataset's cognate sets as NEXUS, as a tree, or as a table.
"""

from argparse import SUPPRESS, ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import add_datasets, add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    add_datasets(parser)
    parser.add_argument(
        "--to",
        required=True,
        default=SUPPRESS,
        choices=[
            "beast",
            "mrbayes",
            "splitstree",
            "newick",
            "svg",
            "pdf",
            "correspondences",
            "candidates",
        ],
        help="NEXUS for one of three programs, a neighbour-joining tree, a picture of the "
        "reconstructed tree, a table of sound correspondences, or one of each word's best "
        "candidates outside its set.",
    )
    add_output(parser, "OUT", "The file to write.")
    parser.add_argument("--partial", action="store_true", help="Use sets of morphemes.")
    add_options(parser, "sets", "the tree", "reading")


@command
def run(args: Namespace) -> None:
    from lingpy_em import export

    made = export(
        args.datasets, args.to, partial=args.partial, progress=args.progress, **options(args)
    )
    say(*made.notes, f"Written to {args.output}")
