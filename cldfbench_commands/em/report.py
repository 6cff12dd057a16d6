"""
Detect cognates, and show the evidence in one HTML file that works offline.
"""

from argparse import ArgumentParser, Namespace

from cldfbench_commands.em.shared.arguments import add_datasets, add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    add_datasets(parser)
    add_output(parser, "REPORT.html", "The page to write.")
    add_options(parser, "reading", "your judgements", "loans", "detection", "--model paper")


@command
def run(args: Namespace) -> None:
    from lingpy_em import make_report

    say(make_report(args.datasets, progress=args.progress, **options(args)).summary())
    say(f"Written to {args.output}; open it in a web browser")
