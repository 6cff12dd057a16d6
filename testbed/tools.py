"""Timing, printing, and keeping the slow peers' results between runs."""

import hashlib
import json
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean, median

import lingpy
from tabulate import tabulate

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import WordId
from lingpy_em.detect.peers import LEXSTAT_PERMUTATIONS, PEERS, run_peer
from lingpy_em.support.files import staged

CACHE = Path(__file__).parent / ".cache"
MEAN = "mean"


def means(rows: Iterable[Sequence[float]]) -> tuple[float, ...]:
    """Of each column."""
    return tuple(map(fmean, zip(*rows, strict=True)))


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    """The median time of several runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def show(title: str, header: Sequence[str], rows: Iterable[Sequence], digits: int = 3) -> None:
    table = tabulate(list(rows), header, tablefmt="github", floatfmt=f".{digits}f")
    print(f"\n{title}\n\n{table}", flush=True)


def peer_sets(name: str, lexicon: Lexicon) -> dict[WordId, int]:
    """A peer's sets, worked out once for these words and settings. Never use it for a timing."""
    inputs = [name, PEERS[name], LEXSTAT_PERMUTATIONS, lingpy.__version__, lexicon.words]
    path = CACHE / f"{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()}.json"
    if not path.exists():
        with staged(path) as new:
            new.write_text(json.dumps(list(run_peer(name, lexicon).items())))
    return dict(json.loads(path.read_text()))
