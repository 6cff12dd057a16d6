"""Running batches of tasks on a Dask cluster.

All that a worker needs reaches it as bytes within a task. So workers share no disk, the scheduler
need not import this package, and it can have anything done again that was lost with a worker.
"""

import asyncio
import pickle
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from threading import Event
from typing import Any
from uuid import uuid4

import distributed
from dask.utils import apply
from distributed import Client, Future, KilledWorker, Security, rpc

from lingpy_em.support.errors import InputError
from lingpy_em.support.quiet import no_log
from lingpy_em.support.version import source_hash

#: In seconds: for the scheduler to answer, and for a worker to join while there is none.
CONNECTING, PATIENCE = 5, 30


@contextmanager
def connect(address: str, work: Callable) -> Iterator["DaskPool"]:
    # Dask logs pages on a lost connection, and warns of the size of what we mean to send.
    with no_log(), warnings.catch_warnings(), ExitStack() as stack:
        warnings.simplefilter("ignore")
        try:
            with ThreadPoolExecutor(1) as thread:  # a notebook's own thread has an event loop
                thread.submit(asyncio.run, asyncio.wait_for(_greet(address), CONNECTING)).result()
            client = stack.enter_context(Client(address, timeout=CONNECTING, set_as_default=False))
        except InputError:
            raise
        except Exception as error:  # whatever listens there may answer anything
            raise InputError(
                f"{address}: no Dask scheduler answers; start one with `dask scheduler`, "
                "and give the address that it prints, such as tcp://127.0.0.1:8786"
            ) from error
        with _failures(address):
            yield DaskPool(client, address, work)


async def _greet(address: str) -> None:
    """A Client would wait for ever at the dashboard's port, and fails noisily at others.

    Nor can it connect to a scheduler of every version, to ask which that is.
    """
    async with rpc(address, connection_args=Security().get_connection_args("client")) as other:
        _check_version(address, "the scheduler", await other.versions())


def _check_version(address: str, who: str, versions: dict) -> None:
    """Dask's messages change between releases, and a mismatch fails in many ways, or hangs."""
    if (theirs := versions["packages"]["distributed"]) != distributed.__version__:
        raise InputError(
            f"{address}: {who} runs Dask {theirs}, and this machine {distributed.__version__}; "
            "install the same version on every machine, and start the cluster anew"
        )


@contextmanager
def _failures(address: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{address}: a worker lacks {error.name}; install the same lingpy-em on every machine"
        ) from error
    except KilledWorker as error:
        raise InputError(
            f"{address}: several workers died of one task; give each more memory"
        ) from error
    except (OSError, CancelledError, asyncio.CancelledError) as error:
        raise InputError(f"{address}: the connection to the scheduler was lost") from error


class DaskPool:
    def __init__(self, client: Client, address: str, work: Callable) -> None:
        self._client, self._address = client, address
        self._checked: set[str] = set()
        # Not `scatter`, whose data would be gone for good with the workers that hold it.
        self._job = self._submit("job", pickle.loads, _packed(work))

    def _submit(self, kind: str, function: Callable, *arguments: object) -> Future:
        if self._client.status != "running":
            raise ConnectionError
        return self._client.submit(function, *arguments, key=f"lingpy-em-{kind}-{uuid4().hex}")

    def threads(self) -> int:
        while self._client.status == "running":
            if threads := self._client.nthreads():
                if threads.keys() - self._checked:  # workers may join at any time
                    cluster: Any = self._client.get_versions()
                    for worker, versions in cluster["workers"].items():
                        _check_version(self._address, f"the worker {worker}", versions)
                    self._checked |= threads.keys()
                return sum(threads.values())
            try:
                self._client.wait_for_workers(1, timeout=PATIENCE)
            except TimeoutError:
                raise InputError(
                    f"{self._address}: the scheduler has had no worker for {PATIENCE} seconds; "
                    f"start one with `dask worker {self._address}`; "
                    f"it may fail to join unless its version of Dask is {distributed.__version__}"
                ) from None
        raise ConnectionError

    def submit(self, batch: Sequence) -> Future:
        return self._submit("batch", apply, self._job, (pickle.dumps(batch),))

    def results(self, submitted: Future) -> list:
        done = Event()
        submitted.add_done_callback(lambda _: done.set())
        while True:
            if done.wait(1):
                with suppress(TimeoutError):  # its worker may have died just now
                    return pickle.loads(submitted.result(timeout=PATIENCE))
            self.threads()  # Dask would wait for ever if no worker is left


def _packed(work: Callable) -> bytes:
    return pickle.dumps(_Job(source_hash(), zlib.compress(pickle.dumps(work), 1)))


@dataclass(frozen=True)
class _Job:
    """The function with its data. Each worker receives it once, and unpacks it on first use."""

    source: str
    packed: bytes

    def __reduce__(self) -> tuple:
        return _Job, (self.source, self.packed)

    @cached_property
    def _work(self) -> Callable:
        if self.source != source_hash():
            raise InputError(
                "a worker runs another version of lingpy-em; "
                "install the same on every machine, and start the workers anew"
            )
        return pickle.loads(zlib.decompress(self.packed))

    def __call__(self, batch: bytes) -> bytes:
        return pickle.dumps(list(map(self._work, pickle.loads(batch))))
