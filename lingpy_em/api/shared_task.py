"""Splitting a dataset as the SIGTYP 2022 shared task did, and making a submission to it."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from numbers import Real
from pathlib import Path
from typing import NamedTuple, Unpack

from lingpy_em.api.options import (
    ForPrediction,
    ForSets,
    PredictorOptions,
    RunOptions,
    among,
    takes_options,
)
from lingpy_em.api.outputs import Content
from lingpy_em.api.project import Project
from lingpy_em.data.analysis import by_language
from lingpy_em.data.cognate_table import CognateTable, Row
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.shared_task.submission import Receipt, Task, find_tasks, proportion_name
from lingpy_em.formats.shared_task.tables import read_cognate_table, table_bytes
from lingpy_em.reflex.model import ReflexModel
from lingpy_em.reflex.models import REFLEX_MODELS
from lingpy_em.reflex.split import Split, split_table
from lingpy_em.reflex.trained import check_apart, check_test, settings_of, train_on, training_sets
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, file_errors
from lingpy_em.support.settings import configure
from lingpy_em.support.version import VERSION
from lingpy_em.support.workers import Workers


class Splits(NamedTuple):
    """The tables that `split` has made.

    Attributes
    ----------
    origin : str
        Which sets were used, such as "experts' sets".
    cognates : CognateTable
        All sets that have words of two languages or more.
    by_proportion : dict
        The `Split` for each proportion.
    notes : list of str
        What you should know about the data, one sentence each.
    """

    origin: str
    cognates: CognateTable
    by_proportion: dict[float, Split]
    notes: list[str]

    def summary(self) -> str:
        """Give the sizes of the tables and the notes, as `lingpy-em split` prints them."""
        rows, languages = len(self.cognates.rows), len(self.cognates.languages)
        lines = [f"{rows} {self.origin} have words of two or more of {languages} languages."]
        for proportion, (training, test, _) in self.by_proportion.items():
            lines.append(
                f"At {proportion_name(proportion)}: sets to learn from, {len(training.rows)}; "
                f"words to predict, {len(test.rows)}."
            )
        return "\n".join(lines + self.notes)


@takes_options
def split(
    source: Source,
    proportion: float | Sequence[float] = 0.1,
    *,
    output: PathName | None = None,
    force: bool = False,
    **options: Unpack[ForSets],
) -> Splits:
    """Make training, test and solution tables, as the SIGTYP 2022 shared task did.

    The cognate sets with the most languages become the test, once for each of their words.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    proportion : float or list of float
        The share of the sets that become the test, from 0.01 to 0.99; or several shares.
    output : path
        A folder to write the tables to. Its other files are left as they are.
    force : bool
        Whether to replace an output that exists already. An output that holds your edits is kept.

    Returns
    -------
    Splits
        The three tables for each proportion.

    Examples
    --------
    >>> splits = lingpy_em.split("examples/polynesian.tsv", 0.1)
    >>> training, test, solutions = splits.by_proportion[0.1]
    >>> test.rows[0].hidden  # the language whose word is to be predicted
    ('Hawaiian',)
    """
    proportions = _proportions(proportion)
    project = Project(source, **options)
    lexicon = project.lexicon
    files = []
    if output is not None:
        names = [f"{kind}-{proportion_name(p)}.tsv" for p in proportions for kind in Split._fields]
        files = [project.guard(Path(output, name), Content.TEXT, force) for name in names]
    rows = [
        Row(str(set_id), {language: member.form for language, member in firsts.items()})
        for set_id, members in project.exported().reflexes().items()
        if len(firsts := by_language(members)) > 1
    ]
    languages = tuple(sorted({language for row in rows for language in row.forms}))
    table = CognateTable(lexicon.table.name, languages, rows)
    splits = {proportion: split_table(table, proportion) for proportion in proportions}
    with ExitStack() as stack:  # no file takes its place until all are written
        for file, part in zip(files, (t for one in splits.values() for t in one), strict=False):
            stack.enter_context(file.staged()).write_bytes(table_bytes(part))
    return Splits(project.whose, table, splits, project.on_exported())


def _proportions(given: float | Iterable[float]) -> list[float]:
    proportions = list(given) if isinstance(given, Iterable) else [given]
    for value in proportions:
        if not (isinstance(value, Real) and 0 < value < 1 and abs(round(value, 2) - value) < 1e-9):
            raise InputError(f"proportion must be one of 0.01, 0.02 … 0.99, not {value!r}")
    return list(dict.fromkeys(round(value, 2) for value in proportions))


@takes_options
def predict_submission(
    data: PathName,
    output: PathName,
    model: str = "default",
    *,
    proportion: float | Sequence[float] = (),
    force: bool = False,
    scheduler: str | None = None,
    report: Callable[[str], object] | None = None,
    **options: Unpack[ForPrediction],
) -> list[Path]:
    """Predict every test file in a folder of datasets, as a submission to the shared task.

    If a run was interrupted, the same call goes on where it stopped.

    Parameters
    ----------
    data : path
        A folder that has files such as `training-0.10.tsv` and `test-0.10.tsv`, in itself or in the
        folders below it.
    output : path
        The folder for the results. It gets the same subfolders.
    model : "default", "inpainting" or "neighbours"
        The predictor. The last two are the neural models of Kirov, Sproat & Gutkin (2022). They
        need the extra `neural`, and take minutes.
    proportion : float or list of float
        Predict only the files of this proportion, or of these. By default, all are predicted.
    force : bool
        Whether to replace results that were made from other files, or with other settings.
    scheduler : str
        The address of a Dask scheduler. Its workers then take one file each.
    report : function
        It is called with a line of text after each file. You can pass `print`.

    Returns
    -------
    list of Path
        The result files.

    Examples
    --------
    >>> splits = lingpy_em.split("examples/polynesian.tsv", 0.1, output="data/polynesian")
    >>> [path.as_posix() for path in lingpy_em.predict_submission("data", "submission")]
    ['submission/polynesian/result-0.10.tsv']
    """
    chosen = configure(REFLEX_MODELS, model, among(options, PredictorOptions))
    submission = Path(output).expanduser()
    names = [proportion_name(value) for value in _proportions(proportion)]
    tasks = find_tasks(Path(data).expanduser(), "test", names)
    workers = Workers(**among(options, RunOptions), scheduler=scheduler)
    run_tasks(tasks, submission, chosen, workers, force, report or (lambda line: None))
    return [task.result(submission) for task in tasks]


def run_tasks(
    tasks: Sequence[Task],
    submission: Path,
    model: ReflexModel,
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
    model: ReflexModel, workers: Workers, tables: tuple[CognateTable, CognateTable]
) -> tuple[bytes, float]:
    """The result file, and the seconds that it took."""
    (training, test), start = tables, time.perf_counter()
    return table_bytes(
        train_on(training, model, workers).predict(test)
    ), time.perf_counter() - start


def _read_task(task: Task, model: ReflexModel) -> tuple[CognateTable, CognateTable]:
    training, test = (read_cognate_table(task.file(kind)) for kind in ("training", "test"))
    check_test(test, training.languages, training.name, model)
    check_apart(training, test)
    return training, test
