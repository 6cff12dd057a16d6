"""A real Dask scheduler and its workers, as processes on this machine."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from distributed import Client

_ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def loopback_cluster(size: int) -> Iterator[Cluster]:
    """Workers of one thread each, in an empty folder. None is restarted if it is killed."""
    with TemporaryDirectory() as folder, ExitStack() as stack:

        def dask(*arguments: str) -> subprocess.Popen:
            command = [sys.executable, "-m", "dask", *arguments, *_ON_LOOPBACK]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        card = Path(folder, "scheduler.json")
        scheduler = dask("scheduler", "--port", "0", "--scheduler-file", card.name)
        while not (card.exists() and card.read_text().endswith("}")):
            if scheduler.poll() is not None:
                raise RuntimeError("`dask scheduler` did not start")
            time.sleep(0.05)
        address = json.loads(card.read_text())["address"]
        workers = [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(size)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(size, timeout=120)
        yield Cluster(address, scheduler, workers)
