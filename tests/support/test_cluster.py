"""Work on a real Dask scheduler, with worker processes on loopback."""

import operator
import socket
import time
from functools import partial

import pytest

from benchmarks.simulation import write_family
from lingpy_em import InputError, cognate_detect, predict_submission, split
from lingpy_em.support.workers import Workers
from tests.helpers import EXAMPLE, contents, family, run

distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")

from benchmarks.loopback import loopback_cluster  # noqa: E402
from lingpy_em.support import dask_pool  # noqa: E402


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    path = tmp_path_factory.mktemp("cluster") / "words.tsv"
    write_family(path, 40, 100)
    return path


@pytest.fixture(scope="module")
def address():
    with loopback_cluster(2) as cluster:
        yield cluster.address


def output_of(words, folder, **options):
    cognate_detect(words, output=folder / "out.tsv", force=True, **options)
    return (folder / "out.tsv").read_bytes()


def test_the_command_gives_the_local_output(words, address, tmp_path):
    local, output = output_of(words, tmp_path), tmp_path / "remote.tsv"
    done = run("cldfbench", "em.detect", words, "-o", output, "--scheduler", address)
    assert done.returncode == 0 and "distributed" not in done.stderr, done.stderr
    assert output.read_bytes() == local


@pytest.mark.parametrize(
    "options",
    [
        {"model": "paper"},
        {"partial": True},
        {"known": True},
        {"weights": [("t", "s", 9000)]},
        {"across_meanings": True},
    ],
    ids=str,
)
def test_every_probability_is_the_local_one(address, options):
    local = cognate_detect(EXAMPLE, **options)
    remote = cognate_detect(EXAMPLE, scheduler=address, **options)
    assert list(remote.pairs()) == list(local.pairs()) and remote.alignments == local.alignments


def test_a_submission(address, tmp_path):
    for seed in range(3):
        split(family(20, seed=seed), output=tmp_path / "data" / str(seed))
    local = predict_submission(tmp_path / "data", tmp_path / "local")
    remote = predict_submission(tmp_path / "data", tmp_path / "remote", scheduler=address)
    assert [path.read_bytes() for path in remote] == [path.read_bytes() for path in local]
    assert len(contents(tmp_path / "remote")) == 6


def test_a_worker_killed_midway(words, tmp_path, monkeypatch):
    local, submit, sent = output_of(words, tmp_path), dask_pool.DaskPool.submit, []
    with loopback_cluster(2) as cluster:

        def submit_and_kill(pool, batch):
            sent.append(submit(pool, batch))
            if len(sent) == 10:  # one result is in, and eight are with the workers
                cluster.workers[0].kill()
            return sent[-1]

        monkeypatch.setattr(dask_pool.DaskPool, "submit", submit_and_kill)
        assert output_of(words, tmp_path, scheduler=cluster.address) == local
        assert cluster.workers[0].poll() is not None and len(sent) > 20


def test_a_worker_of_another_version(address, monkeypatch):
    monkeypatch.setattr(dask_pool, "source_hash", lambda: "other")
    with pytest.raises(InputError, match="a worker runs another version"):
        cognate_detect(EXAMPLE, scheduler=address)


def test_a_scheduler_of_another_version_of_dask(address, monkeypatch):
    theirs = distributed.__version__
    monkeypatch.setattr(distributed, "__version__", "2025.1.0")
    with pytest.raises(InputError, match=f"scheduler runs Dask {theirs}, and this machine 2025.1"):
        Workers(scheduler=address).check()


def test_a_worker_of_another_version_of_dask():
    def pretend(dask_worker):
        dask_worker.handlers["versions"] = lambda **_: {"packages": {"distributed": "2025.1.0"}}

    with loopback_cluster(1) as cluster:
        with distributed.Client(cluster.address, set_as_default=False) as client:
            (worker,) = client.run(pretend)
        with pytest.raises(InputError, match=f"the worker {worker} runs Dask 2025.1.0, and this"):
            Workers(scheduler=cluster.address).check()


def test_a_worker_that_lacks_a_library(address):
    with pytest.raises(InputError, match="a worker lacks absent_library"):
        list(Workers(scheduler=address).map(__import__, ["absent_library"], ""))


@pytest.mark.parametrize("silent_listener", [False, True])
def test_an_unreachable_scheduler_gets_one_line(tmp_path, silent_listener):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        if silent_listener:  # as at the dashboard's port
            unheard.listen()
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        done = run("cldfbench", "em.detect", EXAMPLE, "-o", tmp_path / "o", "--scheduler", address)
    (line,) = (done.stdout + done.stderr).splitlines()
    assert done.returncode == 1 and f"{address}: no Dask scheduler answers" in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("lost", "message"), [("worker", "has had no worker"), ("scheduler", "connection.*was lost")]
)
def test_a_run_does_not_wait_for_ever(monkeypatch, lost, message):
    monkeypatch.setattr(dask_pool, "PATIENCE", 1)
    with loopback_cluster(1) as cluster, pytest.raises(InputError, match=message):
        for _ in Workers(scheduler=cluster.address).map(time.sleep, [0.2] * 100, ""):
            (cluster.scheduler if lost == "scheduler" else cluster.workers[0]).kill()


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_keep_the_order_of_the_tasks(address, jobs):
    for workers in Workers(jobs), Workers(jobs, scheduler=address):
        assert list(workers.map(partial(operator.mul, 2), range(999), "")) == [*range(0, 1998, 2)]
