"""Scoring our detector, and LingPy's beside it, against the experts."""

import functools
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from lingpy_em.api.detection import Weights, cognate_detect, load_weights
from lingpy_em.api.recovery import with_recovered_edits
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import Table
from lingpy_em.data.word import WordId
from lingpy_em.detect.bcubed import bcubed, require_judgements
from lingpy_em.detect.peers import PEERS, run_partial_peer, run_peer
from lingpy_em.formats.dataset import Source, read
from lingpy_em.formats.wordlists.options import take_reading
from lingpy_em.formats.wordlists.reader import from_table
from lingpy_em.numeric.partitions import BCubed
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import Workers, progress_bar


class Evaluation(NamedTuple):
    dataset: str
    method: str
    all_words: BCubed
    lingpy: BCubed
    #: From the words in memory to their sets, with our kernels compiled beforehand.
    seconds: float


def evaluate(
    sources: "Source | Sequence[Source]",
    model: str = "default",
    *,
    against: Sequence[str] = (),
    partial: bool = False,
    weights: Weights = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> list[Evaluation]:
    """B-cubed scores for each dataset and method; then, for several datasets, each method's mean.

    :param against: Peers to run as well: "lexstat" and "sca".

    The other arguments are those of `cognate_detect`.
    """
    if settings.pop("known", None):
        raise InputError("a model must not know the judgements that it is scored against")
    peers = [against] if isinstance(against, str) else list(dict.fromkeys(against))
    for peer in peers:
        if peer not in PEERS:
            raise InputError(f"against must be among {', '.join(PEERS)}, not {peer!r}")
    listed = sources if isinstance(sources, list | tuple) else [sources]
    datasets = list(_read_all(listed, partial, take_reading(settings)))
    known = load_weights(weights)

    def ours(lexicon: Lexicon) -> dict[WordId, Any]:
        return cognate_detect(
            lexicon,
            model,
            partial=partial,
            weights=known,
            align=False,
            jobs=jobs,
            scheduler=scheduler,
            **settings,
        ).sets

    methods = {f"em ({model})": ours} | {
        peer: functools.partial(run_partial_peer if partial else run_peer, peer) for peer in peers
    }
    rows = []
    cognate_detect(_tiny_lexicon(), model, jobs=jobs, **settings)  # compiles the kernels
    with progress_bar("Evaluating", len(datasets) * len(methods), progress) as bar:
        for name, lexicon in datasets:
            blind = replace(lexicon, output=None)  # a run would keep an output's corrections
            for method, run in methods.items():
                bar.set_description_str(f"{method} on {name}")
                rows.append(_measure(name, method, lexicon, functools.partial(run, blind)))
                bar.update()
    return rows + ([_mean(rows, method) for method in methods] if len(datasets) > 1 else [])


def _read_all(
    sources: Sequence[Source], partial: bool, reading: dict[str, Any]
) -> Iterator[tuple[str, Lexicon]]:
    for source in sources:
        lexicon = with_recovered_edits(read(source, **reading), Workers())
        require_judgements(lexicon, partial)
        yield (source if isinstance(source, str) else lexicon.table.name), lexicon


def _tiny_lexicon() -> Lexicon:
    rows = [[language, "one", "a"] for language in "AB"]
    return from_table(Table("warm-up", ["DOCULECT", "CONCEPT", "TOKENS"], rows, [1, 2]))


def _measure(
    name: str, method: str, lexicon: Lexicon, run: Callable[[], Mapping[WordId, Any]]
) -> Evaluation:
    start = time.perf_counter()
    sets = run()
    seconds = time.perf_counter() - start
    return Evaluation(name, method, *bcubed(lexicon, sets), seconds)


def _mean(rows: list[Evaluation], method: str) -> Evaluation:
    _, _, all_words, lingpy, seconds = zip(*(r for r in rows if r.method == method), strict=True)
    means = (BCubed(*map(fmean, zip(*scores, strict=True))) for scores in (all_words, lingpy))
    return Evaluation("mean", method, next(means), next(means), fmean(seconds))
