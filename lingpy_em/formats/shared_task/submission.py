"""The shared task's folders: where its files are, and which results of a submission are done."""

import hashlib
import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.support.errors import InputError
from lingpy_em.support.files import REPLACED, check_free, file_errors, staged

#: The data folders of the task's repository, and their names in a submission.
PARTITIONS = {"data": "training", "data-surprise": "surprise"}


def proportion_name(proportion: float) -> str:
    return f"{proportion:.2f}"


class Task(NamedTuple):
    """One dataset at one proportion."""

    folder: Path
    #: Its folder within a submission.
    dataset: Path
    proportion: str

    def file(self, kind: str) -> Path:
        return self.folder / f"{kind}-{self.proportion}.tsv"

    def result(self, submission: Path) -> Path:
        return submission / self.dataset / f"result-{self.proportion}.tsv"


def find_tasks(root: Path, kind: str, proportions: Collection[str] = ()) -> list[Task]:
    """Wherever there is a file of this kind, such as `test-0.10.tsv`, in or under the folder."""
    with file_errors(root, "read"):
        if (root / "data-surprise").is_dir():
            homes = {root / folder: Path(name) for folder, name in PARTITIONS.items()}
        else:
            homes = {root: Path()}
        tasks = [
            Task(path.parent, name / path.parent.relative_to(home), named[1])
            for home, name in homes.items()
            for path in sorted(home.rglob(f"{kind}-*.tsv"))
            if REPLACED not in path.relative_to(home).parts
            if (named := re.fullmatch(rf"{kind}-(\d\.\d+)\.tsv", path.name))
        ]
    for wanted in proportions or [""]:
        if not any(wanted in ("", task.proportion) for task in tasks):
            raise InputError(f"{root}: no file like {kind}-{wanted or '0.10'}.tsv in this folder")
    return [task for task in tasks if not proportions or task.proportion in proportions]


class Receipt:
    """Beside each result, what it was made from. A run goes on only from results like its own."""

    def __init__(self, task: Task, submission: Path, settings: dict[str, Any]) -> None:
        self.result = task.result(submission)
        self._path = self.result.with_suffix(".json")
        self._inputs = {kind: task.file(kind) for kind in ("training", "test")}
        digests = {kind: _digest(path.read_bytes()) for kind, path in self._inputs.items()}
        self._origin = {"settings": settings, **digests}

    def seconds(self) -> float | None:
        """The time that the result took, or None if it is still to be made."""
        try:
            stored = json.loads(self._path.read_bytes())
            origin = self._origin | {"result": _digest(self.result.read_bytes())}
            return stored["seconds"] if all(stored[k] == origin[k] for k in origin) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def check(self, force: bool) -> None:
        if self.result.is_file() and not force:
            raise InputError(
                f"{self.result} is not what these files and settings gave; "
                "choose another folder, or replace it with --force"
            )
        with file_errors(self.result, "write"):
            check_free(self.result, force, self._inputs.values())

    def write(self, content: bytes, seconds: float) -> None:
        receipt = self._origin | {"result": _digest(content), "seconds": round(seconds, 2)}
        # The receipt is in place first: without its result, it does no harm.
        with staged(self.result) as result, staged(self._path) as new:
            result.write_bytes(content)
            new.write_bytes(f"{json.dumps(receipt, indent=1)}\n".encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
