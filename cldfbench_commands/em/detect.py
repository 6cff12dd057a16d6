"""
Detect cognate sets in a wordlist or a CLDF dataset.

The input is never changed: the output is a copy of it, with the sets added. Correct that
copy, and run this command on it: your corrections stay, and the sets keep their ids.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cldfbench_commands.em.shared.arguments import add_datasets, add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    add_datasets(parser)
    add_output(parser, "OUT", "A name ending in .tsv gives a wordlist; any other, a CLDF folder.")
    add_options(
        parser,
        "reading",
        "your judgements",
        "loans",
        "changes",
        "alignments",
        "detection",
        "--model paper",
    )


@command
def run(args: Namespace) -> None:
    from lingpy_em import cognate_detect

    result = cognate_detect(args.datasets, progress=args.progress, **options(args))
    say(result.summary())
    if Path(args.output).is_dir():
        say(f"Written to the CLDF folder {args.output} (for a table, end the name in .tsv)")
    else:
        say(f"Written to {args.output}")
    if "changes" in args:
        say(f"The changes are listed in {args.changes}")
