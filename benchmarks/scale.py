"""Time and memory from real lists to a thousand languages, and what a cluster would give.

All parts together take a quarter of an hour. They need Linux, and the extra `cluster`.
"""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np
import psutil

from benchmarks.commands import whole_command
from benchmarks.loopback import loopback_cluster
from benchmarks.simulation import write_family
from lingpy_em import bcubed, cognate_detect, read
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.corpus import Corpus
from lingpy_em.detect.default import neighbours
from lingpy_em.support import dask_pool
from testbed import data
from testbed.tools import seconds, show

LANGUAGES = (100, 300, 1000)
GIGABITS = (1, 10)


def show_commands(title: str, sources: list[Path], folder: Path) -> None:
    output, rows = folder / "output.tsv", []
    whole_command(data.EXAMPLE, output)  # compiles the kernels
    for source in sources:
        taken, memory = whole_command(source, output)
        lexicon = read(output)
        pairs = Corpus(lexicon.words).pair_count / 1e6
        sets = {lexicon.words[row].id: m.set_id for row, m in lexicon.ours()}
        score = bcubed(lexicon, sets).all_words.f
        rows.append([source.stem, len(lexicon.words), pairs, taken, taken / pairs, memory, score])
    show(title, ["list", "words", "million pairs", "seconds", "µs a pair", "GB", "F"], rows, 2)


def real_lists(folder: Path) -> None:
    sources = [data.folder("suite") / "pamanyungan.tsv", data.folder("large") / "bowernpny.tsv"]
    show_commands("The whole command on real lists", sources, folder)

    def per_pair(lexicon: Lexicon) -> float:
        return (
            1e6 * seconds(lambda: cognate_detect(lexicon).sets) / Corpus(lexicon.words).pair_count
        )

    lexicons = list(map(read, sources))
    # In turns, so that a machine whose speed drifts treats both alike.
    small, large = np.median([list(map(per_pair, lexicons)) for _ in range(5)], axis=0)
    header = [*(source.stem for source in sources), "ratio"]
    show("µs a pair, from the words to their sets", header, [[small, large, large / small]], 2)


def simulated(folder: Path) -> None:
    sources = [folder / f"{languages}.tsv" for languages in LANGUAGES]
    for source, languages in zip(sources, LANGUAGES, strict=True):
        write_family(source, languages)
    show_commands("The whole command on simulated families", sources, folder)


def cap(_: Path) -> None:
    """What the cap on neighbours costs, on the training lists with the largest concepts."""
    caps, rows = (16, 32, neighbours.NEIGHBOURS, 1000), []
    for name in "tuled", "mixtecansubgrouping":
        lexicon, scores = read(data.folder("train") / f"{name}.tsv"), []
        for most in caps:
            with mock.patch.object(neighbours, "NEIGHBOURS", most):
                scores.append(bcubed(lexicon, cognate_detect(lexicon).sets).all_words.f)
        rows.append([name, *scores])
    show("B-cubed F by the cap on neighbours", ["list", *map(str, caps)], rows, 4)


def cluster(folder: Path) -> None:
    source = folder / "family.tsv"
    write_family(source, LANGUAGES[-1])
    with loopback_cluster(2) as (address, scheduler, workers):
        detect = partial(cognate_detect, output=folder / "out.tsv", force=True, scheduler=address)
        detect(data.folder("suite") / "pamanyungan.tsv")  # has both workers load the kernels
        processes = [psutil.Process(), *(psutil.Process(p.pid) for p in (scheduler, *workers))]

        def counters() -> np.ndarray:
            sent = psutil.net_io_counters(pernic=True)["lo"].bytes_sent
            return np.array([sent, *(sum(process.cpu_times()[:2]) for process in processes)])

        before = counters()
        with mock.patch.object(dask_pool, "_packed", wraps=dask_pool._packed) as packed:
            taken = seconds(lambda: detect(source))
        sent, own, scheduling, *working = counters() - before
    shared = sum(len(dask_pool._packed(*call.args)) for call in packed.call_args_list)
    measured = [taken, own, scheduling, sum(working), sent / 2e9, shared / 1e6]
    header = ["seconds", "CPU: command", "scheduler", "workers", "GB moved", "MB for each worker"]
    show(f"{LANGUAGES[-1]} languages on two workers", header, [measured], 2)

    def estimate(size: int, gigabits: int) -> float:
        # Each byte passed loopback twice, into the scheduler and out, as it would use its link.
        transfer = (sent / 2 + size * shared) * 8 / (gigabits * 1e9)
        return own + max(sum(working) / size, scheduling, transfer)

    rows = [[size, *(estimate(size, speed) for speed in GIGABITS)] for size in (2, 10, 100)]
    show("Estimated seconds", ["workers", *(f"{speed} Gbit/s" for speed in GIGABITS)], rows, 0)


PARTS = {"real": real_lists, "simulated": simulated, "cap": cap, "cluster": cluster}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(PARTS))
    only = parser.parse_args().only
    with TemporaryDirectory() as folder:
        for name in [only] if only else PARTS:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()
