"""The default reflex predictor on the shared task's surprise sets, beside the published systems.

    python -m benchmarks.reflexes

The comparison of speed needs the inpainting model's times, and so the extra `neural`, unless
`benchmarks.mockingbird` has kept them.
"""

import random
import time
from statistics import fmean

from lingpy_em import check, predict, score, train
from lingpy_em.data.word import Word
from lingpy_em.formats.shared_task.submission import Task
from lingpy_em.formats.shared_task.tables import read_cognate_table
from lingpy_em.reflex.default.segments import kind_of
from lingpy_em.reflex.neural.models import Inpainting
from testbed.calibration import calibration_error
from testbed.data import lexicon_of
from testbed.sigtyp import MEASURES, Figures, kept_results, published, tasks
from testbed.tools import MEAN, means, show

WINNER = "Mockingbird-I1"
PLANTED, TOP = 0.01, 0.05


def accuracy(proportion: str) -> None:
    theirs = published("surprise", proportion)
    ours: dict[str, Figures] = {}
    outcomes: list[tuple[float, bool]] = []
    for task in tasks("surprise", proportion):
        model, test = train(task.file("training")), read_cognate_table(task.file("test"))
        solutions = read_cognate_table(task.file("solutions"))
        right = [form for row in solutions.rows for form in row.forms.values()]
        ranked = list(zip(model.rank(test), right, strict=True))
        outcomes += [(found[0].probability, found[0].form == form) for found, form in ranked]
        ours[task.dataset.name] = (
            *score(model.predict(test), solutions)[-1].scores[: len(MEASURES)],
            *(fmean(form in [c.form for c in found[:n]] for found, form in ranked) for n in (1, 5)),
        )
    wins = sum(figures[0] < theirs[name][WINNER][0] for name, figures in ours.items())
    ours[MEAN] = means(ours.values())
    show(
        f"The default predictor at {proportion}",
        ["dataset", *MEASURES, "right", "in top five", "winner's ED"],
        ([name, *figures, theirs[name][WINNER][0]] for name, figures in ours.items()),
        digits=4,
    )
    systems = sorted(theirs[MEAN].items(), key=lambda item: item[1])
    show("The published systems", ["system", *MEASURES], ([k, *v] for k, v in systems), digits=4)
    print(f"\nLower ED than the winner's on {wins} of {len(ours) - 1} sets.")
    error = calibration_error([p for p, _ in outcomes], [right for _, right in outcomes])
    print(f"Calibration error of the top word's probability: {error:.3f}")


def planted_errors(task: Task) -> tuple[int, float]:
    """Change one segment in some words, to another of its kind in that language.

    :return: How many were changed, and the share of them at the top of `check`'s list.
    """
    table, rng = read_cognate_table(task.file("training")), random.Random(0)
    words = [Word(0, name, row.id, form) for row in table.rows for name, form in row.forms.items()]
    inventories: dict[tuple[str, int], set[str]] = {}
    for word in words:
        for segment in word.segments:
            inventories.setdefault((word.language, kind_of(segment)), set()).add(segment)
    planted: set[tuple[str, str]] = set()
    for i in rng.sample(range(len(words)), len(words)):
        segments = list(words[i].segments)
        at = rng.randrange(len(segments))
        others = sorted(inventories[words[i].language, kind_of(segments[at])] - {segments[at]})
        if others and len(planted) < PLANTED * len(words):
            segments[at] = rng.choice(others)
            words[i] = words[i]._replace(segments=tuple(segments))
            planted.add((words[i].language, words[i].concept))
    rows = check(lexicon_of(table.name, [(word, "1") for word in words])).rows
    top = {
        (row.member.word.language, row.member.word.concept)
        for row in rows[: round(TOP * len(rows))]
    }
    return len(planted), len(planted & top) / len(planted)


def speed() -> None:
    rows: dict[str, Figures] = {}
    slow = kept_results(Inpainting(), "surprise", "0.10")
    for task in tasks("surprise", "0.10"):
        start = time.perf_counter()
        predict(task.file("training"), task.file("test"), jobs=1)
        rows[task.dataset.name] = time.perf_counter() - start, slow[task.dataset.name].seconds
    rows[MEAN] = means(rows.values())
    show(
        "Seconds on one core at 0.10, without imports; inpainting's are from its kept results",
        ["dataset", "default", "inpainting", "ratio"],
        ([name, ours, theirs, theirs / ours] for name, (ours, theirs) in rows.items()),
        digits=1,
    )


def main() -> None:
    for proportion in "0.10", "0.30", "0.50":
        accuracy(proportion)
    found = {task.dataset.name: planted_errors(task) for task in tasks("surprise", "0.10")}
    show(
        f"Errors planted in {PLANTED:.0%} of the words; the share in --check's top {TOP:.0%}",
        ["dataset", "errors", "found"],
        [*([name, *row] for name, row in found.items()), [MEAN, *means(found.values())]],
    )
    speed()


if __name__ == "__main__":
    main()
