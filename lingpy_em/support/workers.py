"""The one way to spread work: over this machine's cores, or over a Dask cluster.

Results come back in the order of the tasks, and tasks are cut without regard to who runs them, so
that no result depends on it.
"""

import math
import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from tqdm import tqdm

from lingpy_em.support.errors import InputError, needs_extra

Task = TypeVar("Task")
Result = TypeVar("Result")
#: It is told what is being done, and what share of that is done. It may raise, to stop the work.
Watcher = Callable[[str, float], None]

#: Many tasks are handed out several at a time, since each handing out costs Dask milliseconds.
_LARGEST_BATCH, _BATCHES_FOR_A_THREAD, _FEWEST_BATCHES = 32, 16, 128
#: The batches for each thread that are under way at once, which bounds the results held.
_AHEAD = 4


def progress_bar(activity: str, steps: int, shown: bool) -> tqdm:
    return tqdm(
        desc=activity,
        total=steps,
        disable=not shown,
        leave=False,
        mininterval=0.5,
        smoothing=0,  # results come in bursts
        bar_format="{desc}: {percentage:3.0f}% |{bar:30}| {elapsed}, {remaining} left",
    )


def usable_cores(limits: Path = Path("/sys/fs/cgroup")) -> int:
    """Count the cores that this process may use, also within a container."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    # Linux has two versions of these files. Where there is no limit, the quota is "max" or -1.
    for names in ["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]:
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((limits / x).read_text() for x in names).split())
            if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores


class Pool(Protocol):
    """Runs one function on batches of tasks."""

    def threads(self) -> int: ...

    def submit(self, batch: Sequence) -> Any: ...

    def results(self, submitted: Any) -> list: ...


@dataclass(frozen=True)
class Workers:
    #: The number of this machine's cores to use; None for all.
    jobs: int | None = None
    progress: bool = False
    #: The address of a Dask scheduler. Work for it must be picklable, and so hold no closure.
    scheduler: str | None = None
    watch: Watcher | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, int) and self.jobs >= 1):
            raise InputError(f"jobs must be a whole number, 1 or more, not {self.jobs!r}")
        if self.scheduler is not None and not (self.scheduler and isinstance(self.scheduler, str)):
            raise InputError(
                f"scheduler must be an address like tcp://127.0.0.1:8786, not {self.scheduler!r}"
            )

    def serial(self) -> "Workers":
        """One task at a time on this machine; a cluster still runs many."""
        return replace(self, jobs=1)

    def silent(self) -> "Workers":
        return replace(self, progress=False)

    def local(self) -> "Workers":
        return replace(self, scheduler=None)

    def check(self) -> None:
        """Refuse a cluster that cannot work, before time is spent on what precedes its part."""
        if self.scheduler:
            list(self.silent().map(abs, [0], ""))

    def map(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], activity: str
    ) -> Generator[Result, None, None]:
        with self._pool(work) as pool, progress_bar(activity, len(tasks), self.progress) as bar:
            # In this thread, Ctrl-C stops a long task at once, and no other has to be started.
            here = (self.jobs == 1 or len(tasks) == 1) and not self.scheduler
            for n, result in enumerate(map(work, tasks) if here else _in_order(pool, tasks), 1):
                bar.update()
                if self.watch:
                    self.watch(activity, n / len(tasks))
                yield result

    def _pool(self, work: Callable) -> AbstractContextManager[Pool]:
        if not self.scheduler:
            return _threads(self.jobs or usable_cores(), work)
        with needs_extra("cluster"):
            from lingpy_em.support.dask_pool import connect
        return connect(self.scheduler, work)


def _in_order(pool: Pool, tasks: Sequence) -> Iterator:
    batches = max(_BATCHES_FOR_A_THREAD * pool.threads(), _FEWEST_BATCHES)
    size = min(max(len(tasks) // batches, 1), _LARGEST_BATCH)
    under_way: deque = deque()
    for first in range(0, len(tasks), size):
        under_way.append(pool.submit(tasks[first : first + size]))
        while len(under_way) > _AHEAD * pool.threads():
            yield from pool.results(under_way.popleft())
    while under_way:
        yield from pool.results(under_way.popleft())


@dataclass(frozen=True)
class _Threads:
    """Threads are enough, since the kernels release the interpreter's lock."""

    executor: ThreadPoolExecutor
    size: int
    work: Callable

    def threads(self) -> int:
        return self.size

    def submit(self, batch: Sequence) -> Future:
        return self.executor.submit(list, map(self.work, batch))

    def results(self, submitted: Future) -> list:
        return submitted.result()


@contextmanager
def _threads(size: int, work: Callable) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(size)
    try:
        yield _Threads(executor, size, work)
    finally:
        executor.shutdown(cancel_futures=True)
