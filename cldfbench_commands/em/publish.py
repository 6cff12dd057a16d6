"""
Write a comparative study for Word or LaTeX, or its tree as SVG or PDF.

It has the history that `reconstruct` finds with the same options. Every guess begins with ?.
"""

from argparse import ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import add_datasets, add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    add_datasets(parser)
    add_output(parser, "FILE", "A document (.docx or .tex), or the tree alone (.svg or .pdf).")
    parser.add_argument(
        "--part",
        action="append",
        default=[],
        metavar="NAME",
        help="Only this part: method, tree, inventory, reflexes, changes or etymologies. "
        "Give it again for each further one.",
    )
    parser.add_argument("--partial", action="store_true", help="Use sets of morphemes.")
    add_options(parser, "your reconstructions", "the tree", "sets", "reading")


@command
def run(args: Namespace) -> None:
    from lingpy_em import publish

    keywords = {"part": args.part, "partial": args.partial, "progress": args.progress}
    say(*publish(args.datasets, **keywords, **options(args)), f"Written to {args.output}")
