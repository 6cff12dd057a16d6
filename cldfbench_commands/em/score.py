"""
Score predicted words as the SIGTYP 2022 shared task did.

ED is the edit distance from the right word, in segments: lower is better. For B-cubed F and BLEU,
1 is best. A missing prediction counts as a wrong word of twice the length.
"""

from argparse import ArgumentParser, Namespace

from clldutils.clilib import Table, add_format

from cldfbench_commands.em.shared.arguments import skip_catalogs
from cldfbench_commands.em.shared.running import command, say

HEADER = ("dataset", "proportion", "language", "ED", "normalised ED", "B-cubed F", "BLEU")


def register(parser: ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="A result file, or a submission's folder.")
    parser.add_argument(
        "solutions", metavar="SOLUTIONS", help="The solution file, or the folder of datasets."
    )
    parser.add_argument("--totals", action="store_true", help="Leave out the single languages.")
    skip_catalogs(parser)
    add_format(parser, default="simple")


@command
def run(args: Namespace) -> None:
    from lingpy_em import score

    rows = score(args.result, args.solutions)
    first = 0 if rows[0].dataset else 2  # a single file has no name to show
    table = Table(args, *HEADER[first:], "words", "missing")
    for row in rows:
        if row.language is None or not args.totals:
            *measures, words, missing = row.scores
            names = [row.dataset, row.proportion, row.language or "TOTAL"][first:]
            table.append([*names, *(f"{value:.4f}" for value in measures), words, missing])
    say(*table.render().splitlines())
