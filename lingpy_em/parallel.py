"""The one way to run work on several cores.

Tasks run in threads, since the kernels release the interpreter lock. Results come back in the
order of the tasks, and tasks are cut without regard to the number of cores, so that no result
depends on it.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

from joblib import cpu_count
from tqdm import tqdm

from lingpy_em.errors import InputError

Task = TypeVar("Task")
Result = TypeVar("Result")


def progress_bar(activity: str, steps: int, shown: bool) -> tqdm:
    return tqdm(
        desc=activity,
        total=steps,
        disable=not shown,
        leave=False,
        mininterval=0.5,
        bar_format="{desc}: {percentage:3.0f}% |{bar:30}| {elapsed}",
    )


@dataclass(frozen=True)
class Workers:
    #: The number of cores to use; None for all.
    jobs: int | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, int) and self.jobs >= 1):
            raise InputError(f"jobs must be a whole number, 1 or more, not {self.jobs!r}")

    def serial(self) -> "Workers":
        return replace(self, jobs=1)

    def silent(self) -> "Workers":
        return replace(self, progress=False)

    def map(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], activity: str
    ) -> Iterator[Result]:
        # joblib knows the cores that a container allows. Its own pool polls, which is slower.
        pool = ThreadPoolExecutor(self.jobs or cpu_count())
        try:
            with progress_bar(activity, len(tasks), self.progress) as bar:
                for result in (map if self.jobs == 1 else pool.map)(work, tasks):
                    bar.update()
                    yield result
        finally:
            pool.shutdown(cancel_futures=True)
