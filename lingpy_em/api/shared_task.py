"""Splitting a dataset as the SIGTYP 2022 shared task did, and making a submission to it."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.api.outputs import file_path
from lingpy_em.api.sets import choose_sets
from lingpy_em.data.analysis import by_language
from lingpy_em.data.cognate_table import CognateTable, Row
from lingpy_em.formats.dataset import Source, read
from lingpy_em.formats.shared_task.submission import Receipt, Task, find_tasks, proportion_name
from lingpy_em.formats.shared_task.tables import read_cognate_table, table_bytes
from lingpy_em.reflex.model import Model
from lingpy_em.reflex.models import MODELS
from lingpy_em.reflex.split import Split, split_table
from lingpy_em.reflex.trained import check_apart, check_test, settings_of, train_on, training_sets
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, file_errors, staged
from lingpy_em.support.settings import configure
from lingpy_em.support.version import VERSION
from lingpy_em.support.workers import Workers


class Splits(NamedTuple):
    #: Whose sets were used.
    origin: str
    #: All sets that have two languages or more.
    cognates: CognateTable
    by_proportion: dict[float, Split]
    #: What the user should know of the data, a sentence each.
    problems: list[str]

    def summary(self) -> str:
        rows, languages = len(self.cognates.rows), len(self.cognates.languages)
        lines = [f"{rows} {self.origin} have words of two or more of {languages} languages."]
        for proportion, (training, test, _) in self.by_proportion.items():
            lines.append(
                f"At {proportion_name(proportion)}: sets to learn from, {len(training.rows)}; "
                f"words to predict, {len(test.rows)}."
            )
        return "\n".join(lines + self.problems)


def split(
    source: Source,
    proportion: float | Sequence[float] = 0.1,
    *,
    sets: str | None = None,
    output: PathName | None = None,
    force: bool = False,
    jobs: int | None = None,
    progress: bool = False,
    **reading: Any,
) -> Splits:
    """Make training, test and solution tables of a dataset, by the task's rule.

    :param proportion: The share of the sets that become the test, or several.
    :param sets: "expert", "partial", "completed", "detected", or a column.
    :param output: The folder to write to. Its other files are left as they are.
    :param reading: The options of `read`.
    """
    proportions = _proportions(proportion)
    lexicon = read(source, **reading)
    paths = []
    if output is not None:
        names = [f"{kind}-{proportion_name(p)}.tsv" for p in proportions for kind in Split._fields]
        paths = [file_path(Path(output, name), force, lexicon) for name in names]
    origin, analysis, notes = choose_sets(lexicon, sets, False, Workers(jobs, progress))
    rows = [
        Row(str(set_id), {language: member.form for language, member in firsts.items()})
        for set_id, members in analysis.reflexes().items()
        if len(firsts := by_language(members)) > 1
    ]
    languages = tuple(sorted({language for row in rows for language in row.forms}))
    table = CognateTable(lexicon.table.name, languages, rows)
    splits = {proportion: split_table(table, proportion) for proportion in proportions}
    with ExitStack() as stack:  # no file takes its place until all are written
        for path, part in zip(paths, (t for one in splits.values() for t in one), strict=False):
            stack.enter_context(staged(path)).write_bytes(table_bytes(part))
    return Splits(origin, table, splits, notes + lexicon.problems())


def _proportions(given: float | Iterable[float]) -> list[float]:
    proportions = list(given) if isinstance(given, Iterable) else [given]
    for value in proportions:
        if not (isinstance(value, Real) and 0 < value < 1 and abs(round(value, 2) - value) < 1e-9):
            raise InputError(f"proportion must be one of 0.01, 0.02 … 0.99, not {value!r}")
    return list(dict.fromkeys(round(value, 2) for value in proportions))


def predict_submission(
    data: PathName,
    output: PathName,
    model: str = "default",
    *,
    proportion: float | Sequence[float] = (),
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    report: Callable[[str], object] = lambda line: None,
    **settings: Any,
) -> list[Path]:
    """Write a result for every test file in a folder of datasets, and return their paths.

    Results that an earlier run made of the same files and settings are kept.

    :param proportion: Only this one, or these.
    :param force: Whether to replace other results.
    :param scheduler: The address of a Dask scheduler, whose workers then take a file each.
    :param report: Is given a line about each result.
    """
    chosen, submission = configure(MODELS, model, settings), Path(output).expanduser()
    names = [proportion_name(value) for value in _proportions(proportion)]
    tasks = find_tasks(Path(data).expanduser(), "test", names)
    run_tasks(tasks, submission, chosen, Workers(jobs, progress, scheduler), force, report)
    return [task.result(submission) for task in tasks]


def run_tasks(
    tasks: Sequence[Task],
    submission: Path,
    model: Model,
    workers: Workers,
    force: bool,
    report: Callable[[str], object],
) -> list[Receipt]:
    receipts, undone = [], {}
    for task in tasks:  # a fault in the last file should not show only after hours
        tables = _read_task(task, model)
        training_sets(tables[0], model)
        with file_errors(task.folder, "read"):
            receipts.append(Receipt(task, submission, settings_of(model) | {"version": VERSION}))
        if receipts[-1].seconds() is None:
            receipts[-1].check(force)
            undone[task] = tables
    # Here, the cores share each file's work. On a cluster, each thread has a file of its own.
    solve = partial(_solve, model, Workers(1) if workers.scheduler else workers)
    with closing(workers.serial().silent().map(solve, list(undone.values()), "")) as solved:
        for number, (task, receipt) in enumerate(zip(tasks, receipts, strict=True), 1):
            if task in undone:
                receipt.write(*next(solved))
            verb = "wrote" if task in undone else "kept"
            report(f"{number} of {len(tasks)}: {verb} {receipt.result}")
    return receipts


def _solve(
    model: Model, workers: Workers, tables: tuple[CognateTable, CognateTable]
) -> tuple[bytes, float]:
    """The result file, and the seconds that it took."""
    (training, test), start = tables, time.perf_counter()
    return table_bytes(
        train_on(training, model, workers).predict(test)
    ), time.perf_counter() - start


def _read_task(task: Task, model: Model) -> tuple[CognateTable, CognateTable]:
    training, test = (read_cognate_table(task.file(kind)) for kind in ("training", "test"))
    check_test(test, training.languages, training.name, model)
    check_apart(training, test)
    return training, test
