"""The default reflex predictor on the shared task's surprise sets, and in `lingpy-em fill`.

python -m benchmarks.reflexes 2aa70d9
"""

import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.commands import code_of
from benchmarks.field_list import show_growth, show_heard, show_planted, show_times
from lingpy_em import fill, read, score, train
from lingpy_em.data.word import Word
from lingpy_em.formats.shared_task.submission import Task
from lingpy_em.formats.shared_task.tables import read_cognate_table
from testbed import data
from testbed.calibration import calibration_error
from testbed.sigtyp import MEASURES, Figures, published, tasks
from testbed.subsets import Judged, judged
from testbed.tools import MEAN, means, show

WINNER = "Mockingbird-I1"
#: The lists for reporting that have sets of whole words, and boundaries in over 3% of their words.
WITH_BOUNDARIES = "suite/bahnaric.tsv", "suite/romance.tsv", "cldf/starostintujia"


def accuracy(proportion: str) -> None:
    theirs = published("surprise", proportion)
    ours: dict[str, Figures] = {}
    outcomes: list[tuple[float, bool]] = []
    for task in tasks("surprise", proportion):
        test = read_cognate_table(task.file("test"))
        solutions = read_cognate_table(task.file("solutions"))
        right = [form for row in solutions.rows for form in row.forms.values()]
        start = time.perf_counter()
        model = train(task.file("training"))
        ranked = list(zip(model.rank(test), right, strict=True))
        seconds = time.perf_counter() - start
        outcomes += [(found[0].probability, found[0].form == form) for found, form in ranked]
        ours[task.dataset.name] = (
            *score(model.predict(test), solutions)[-1].scores[: len(MEASURES)],
            *(fmean(form in [c.form for c in found[:n]] for found, form in ranked) for n in (1, 5)),
            seconds,
        )
    wins = sum(figures[0] < theirs[name][WINNER][0] for name, figures in ours.items())
    ours[MEAN] = means(ours.values())
    show(
        f"The default predictor at {proportion}",
        ["dataset", *MEASURES, "right", "in top five", "seconds", "winner's ED"],
        ([name, *figures, theirs[name][WINNER][0]] for name, figures in ours.items()),
        digits=4,
    )
    systems = sorted(theirs[MEAN].items(), key=lambda item: item[1])
    show("The published systems", ["system", *MEASURES], ([k, *v] for k, v in systems), digits=4)
    print(f"\nLower ED than the winner's on {wins} of {len(ours) - 1} sets.")
    error = calibration_error([p for p, _ in outcomes], [right for _, right in outcomes])
    print(f"Calibration error of the top word's probability: {error:.3f}")


def _words(task: Task) -> Judged:
    rows = read_cognate_table(task.file("training")).rows
    return [(Word(0, name, row.id, form), "1") for row in rows for name, form in row.forms.items()]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="To compare with. It runs with the same dependencies.")
    commit = parser.parse_args().commit
    fill(data.EXAMPLE)  # loads the kernels, which is no part of a dataset's time
    for proportion in "0.10", "0.30", "0.50":
        accuracy(proportion)
    show_planted("the task's words", {x.dataset.name: _words(x) for x in tasks("surprise", "0.10")})
    lists = {name: judged(read(data.DATA / name)) for name in WITH_BOUNDARIES}
    show_planted("words with their boundaries", lists)
    with TemporaryDirectory() as folder:
        earlier = code_of(commit, folder)
        show_times(earlier, Path(folder))
        show_growth(Path(folder))
        show_heard(data.wordlists("suite"), earlier, Path(folder))


if __name__ == "__main__":
    main()
