"""Scoring a result file, or a whole submission, as the SIGTYP 2022 shared task did."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from lingpy_em.api.prediction import TableSource, as_table
from lingpy_em.data.cognate_table import CognateTable
from lingpy_em.formats.shared_task.submission import Task, find_tasks
from lingpy_em.formats.shared_task.tables import read_cognate_table
from lingpy_em.reflex.scoring import Scores, score_table, total
from lingpy_em.support.errors import InputError


class ScoreRow(NamedTuple):
    """The scores of one language's predictions, or a total.

    Attributes
    ----------
    dataset : str
        The name of the dataset. It is empty if you scored a single file.
    proportion : str
        The proportion, such as "0.10". It is empty if you scored a single file.
    language : str or None
        The language. None stands for the total of all languages.
    scores : Scores
        The scores.
    """

    dataset: str
    proportion: str
    language: str | None
    scores: Scores


def score(result: TableSource, solutions: TableSource) -> list[ScoreRow]:
    """Score predicted words, as the SIGTYP 2022 shared task did.

    Parameters
    ----------
    result : path or CognateTable
        The predictions, or the folder of a whole submission.
    solutions : path or CognateTable
        The right words, or the folder of datasets that the submission was made for.

    Returns
    -------
    list of ScoreRow
        A row for each language, and then one for the total. For a submission, these rows are given
        for each file, and the last rows are the means over the datasets.

    Examples
    --------
    >>> splits = lingpy_em.split("examples/polynesian.tsv", 0.1)
    >>> training, test, solutions = splits.by_proportion[0.1]
    >>> total = lingpy_em.score(lingpy_em.predict(training, test), solutions)[-1]
    >>> total.scores.ed < 1  # less than one wrong segment in a word
    True
    """
    paths = [Path(x).expanduser() for x in (result, solutions) if not isinstance(x, CognateTable)]
    folders = [path for path in paths if path.is_dir()]
    if len(folders) == 2:
        return _score_submission(*folders)
    if folders and all(path.exists() for path in paths):
        raise InputError(f"{folders[0]} is a folder; name two files, or two folders")
    if folders:
        raise InputError(f"{next(path for path in paths if not path.exists())}: no such folder")
    return _score_file("", "", as_table(result), as_table(solutions))


def _score_file(
    dataset: str, proportion: str, result: CognateTable, solutions: CognateTable
) -> list[ScoreRow]:
    scores = score_table(result, solutions)
    rows: list[tuple[str | None, Scores]] = [
        *scores.items(),
        (None, total(list(scores.values()), len(solutions.languages))),
    ]
    return [ScoreRow(dataset, proportion, *row) for row in rows]


def _score_submission(submission: Path, data: Path) -> list[ScoreRow]:
    solved = find_tasks(data, "solutions")
    rows = []
    totals: dict[tuple[Path, str], list[Scores]] = defaultdict(list)
    for task in find_tasks(submission, "result"):
        key = _solutions_of(task, solved, data)
        tables = map(read_cognate_table, (task.file("result"), key.file("solutions")))
        rows += _score_file(key.folder.resolve().name, task.proportion, *tables)
        totals[key.dataset.parent, task.proportion].append(rows[-1].scores)
    for (partition, proportion), scores in sorted(totals.items()):
        size = sum((t.dataset.parent, t.proportion) == (partition, proportion) for t in solved)
        name = f"mean of {len(scores)} of {size} {partition.name}".strip()
        rows.append(ScoreRow(name, proportion, None, total(scores, len(scores))))
    return rows


def _solutions_of(result: Task, solved: list[Task], data: Path) -> Task:
    """In the same place in the tree, or else in the one folder of the same name."""
    candidates = [task for task in solved if task.proportion == result.proportion]
    found = [task for task in candidates if task.dataset == result.dataset] or [
        task for task in candidates if task.folder.resolve().name == result.folder.resolve().name
    ]
    if not found and result.dataset == Path():
        raise InputError(f"{result.folder} holds one dataset's results; name that dataset's folder")
    if len(found) != 1:
        raise InputError(
            f"{result.file('result')}: {data} has {'more than one' if found else 'no'} "
            f"{result.folder.resolve().name}/solutions-{result.proportion}.tsv"
        )
    return found[0]
