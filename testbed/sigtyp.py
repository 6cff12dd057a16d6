"""The shared task's datasets: its published scores, and ours."""

import re
from collections.abc import Collection
from typing import NamedTuple

from lingpy_em import score
from lingpy_em.api.shared_task import run_tasks
from lingpy_em.formats.shared_task.submission import Task, find_tasks
from lingpy_em.reflex.model import ReflexModel
from lingpy_em.support.workers import Workers
from testbed.data import folder
from testbed.tools import CACHE, MEAN

MEASURES = ("ED", "NED", "B-cubed F", "BLEU")

Figures = tuple[float, ...]


def published(partition: str, proportion: str) -> dict[str, dict[str, Figures]]:
    """By dataset (or MEAN) and system."""
    text = (folder("sigtyp") / "published" / f"{partition}-{proportion}.md").read_text("utf-8")
    figures = {}
    for section in text.split("\n## ")[1:]:
        named = re.match(r"Results for Dataset `(\w+)`", section)
        rows = [line.strip("|").split("|") for line in section.splitlines() if line[:1] == "|"]
        figures[named[1] if named else MEAN] = {
            system.strip(): tuple(map(float, cells)) for system, *cells in rows[2:]
        }
    return figures


def tasks(partition: str, *proportions: str) -> list[Task]:
    return find_tasks(folder("sigtyp") / partition, "test", proportions)


class Result(NamedTuple):
    figures: Figures
    seconds: float


def kept_results(
    system: str, model: ReflexModel, partition: str, proportion: str, only: Collection[str] = ()
) -> dict[str, Result]:
    """By dataset. Each is kept, with its time on one core, until the settings change."""
    chosen = [t for t in tasks(partition, proportion) if not only or t.dataset.name in only]
    submission = CACHE / system / partition
    receipts = run_tasks(chosen, submission, model, Workers(1, True), True, lambda _: None)
    return {
        task.dataset.name: Result(
            score(receipt.result, task.file("solutions"))[-1].scores[: len(MEASURES)],
            receipt.seconds() or 0.0,
        )
        for task, receipt in zip(chosen, receipts, strict=True)
    }
