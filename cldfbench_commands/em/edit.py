"""
Check the cognate sets and steer the history, in your web browser.

With no file, you drop one on the page. The work is saved in a folder beside the first file, and
the same command opens it again. The input is never changed.
"""

from argparse import SUPPRESS, ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import DATASET_HELP, add_options, options
from cldfbench_commands.em.shared.running import command, interruptible, say


def register(parser: ArgumentParser) -> None:
    text = f"{DATASET_HELP} Several are joined into one list. Or the folder of an earlier work."
    parser.add_argument("datasets", metavar="DATASET", nargs="*", help=text)
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", default=SUPPRESS, help="The folder for the work."
    )
    add_options(
        parser,
        *("the editor", "reading", "whose sets", "your judgements", "loans"),
        *("your reconstructions", "the tree", "detection", "--model paper"),
    )


@command
def run(args: Namespace) -> None:
    from lingpy_em import edit

    with interruptible():
        edit(args.datasets, say=say, **options(args))
