"""
Find a family's history: its tree, the sound changes on each branch, and its proto-forms.

The first result is a draft. Steer it with your own reconstructions (--proto, --answers), your
proto-sounds (--patterns), your laws (--laws) and your clades (--clade). What you give is kept.
"""

from argparse import ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import add_datasets, add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    add_datasets(parser)
    add_output(parser, "FOLDER", "The folder for the tables and the tree.")
    parser.add_argument("--partial", action="store_true", help="Use sets of morphemes.")
    add_options(parser, "your reconstructions", "the tree", "sets", "reading")


@command
def run(args: Namespace) -> None:
    from lingpy_em import reconstruct

    say(
        reconstruct(
            args.datasets, partial=args.partial, progress=args.progress, **options(args)
        ).summary()
    )
    say(f"Written to the folder {args.output}")
