"""
Predict the words that ? marks in a test file of the SIGTYP 2022 shared task.

Given a folder of datasets in place of the two files, it writes a whole submission, and goes on
where an earlier run stopped.
"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path

from cldfbench_commands.em.shared.arguments import add_options, add_output, options
from cldfbench_commands.em.shared.running import command, say


def register(parser: ArgumentParser) -> None:
    parser.add_argument(
        "training",
        metavar="TRAINING",
        help="A table of cognate sets, a saved model (.npz), or a folder of datasets.",
    )
    parser.add_argument(
        "test", metavar="TEST", nargs="?", default=SUPPRESS, help="A table with ? in each row."
    )
    add_output(parser, "RESULT", "The result file, or the submission's folder.")
    add_options(parser, "prediction", "--model inpainting", "--model neighbours")


@command
def run(args: Namespace) -> None:
    from lingpy_em import InputError, predict, predict_submission

    given = options(args)
    if Path(args.training).expanduser().is_dir():
        if "test" in args or "save_model" in given:
            raise InputError(f"{args.training} is a folder, so leave out TEST and --save-model")
        predict_submission(args.training, progress=args.progress, report=say, **given)
    elif "test" not in args:
        raise InputError(f"{args.training} is not a folder of datasets, so name a TEST file too")
    elif extra := sorted(given.keys() & {"proportion", "scheduler"}):
        raise InputError(f"--{extra[0]} is for a folder of datasets; leave it out")
    else:
        result = predict(args.training, args.test, progress=args.progress, **given)
        say(f"Words predicted: {sum(len(row.forms) for row in result.rows)}")
    say(f"Written to {args.output}")
