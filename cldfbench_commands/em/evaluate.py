"""
Score detected cognate sets against the experts' sets in the same data.

P, R and F are B-cubed precision, recall and F-score over all judged words. LingPy's variant
counts only a language's first word in each set. With --across-meanings, the pairs of words from
different languages are scored too, if the experts' sets span meanings.
"""

from argparse import SUPPRESS, ArgumentParser, Namespace

from clldutils.clilib import Table, add_format

from cldfbench_commands.em.shared.arguments import DATASET_HELP, add_options, options
from cldfbench_commands.em.shared.running import command, say

HEADER = ("dataset", "method", "P", "R", "F", "LingPy P", "LingPy R", "LingPy F")
OF_PAIRS = ("pairs P", "pairs R", "pairs F")


def register(parser: ArgumentParser) -> None:
    parser.add_argument("datasets", metavar="DATASET", nargs="+", help=DATASET_HELP)
    parser.add_argument(
        "--against",
        nargs="+",
        choices=["lexstat", "sca"],
        default=SUPPRESS,
        help="Run LingPy's detectors too. LexStat takes minutes on a large list.",
    )
    add_format(parser, default="simple")
    add_options(parser, "reading", "detection", "--model paper")


@command
def run(args: Namespace) -> None:
    from lingpy_em import evaluate

    peers = getattr(args, "against", [])
    rows = evaluate(args.datasets, against=peers, progress=args.progress, **options(args))
    of_pairs = OF_PAIRS if any(row.pairs for row in rows) else ()
    table = Table(args, *HEADER, *of_pairs, "seconds")
    for row in rows:
        scores = [f"{score:.3f}" for score in (*row.all_words, *row.lingpy)]
        scores += [f"{score:.3f}" for score in row.pairs] if row.pairs else [""] * len(of_pairs)
        table.append([row.dataset, row.method, *scores, f"{row.seconds:.2f}"])
    say(*table.render().splitlines())
