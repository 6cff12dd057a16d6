"""Scoring our detector, and LingPy's beside it, against the experts."""

import functools
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple, Unpack

from lingpy_em.api.detection import cognate_detect
from lingpy_em.api.options import (
    DetectorOptions,
    ForEvaluation,
    RunOptions,
    among,
    takes_options,
)
from lingpy_em.api.reading import read_source, read_weights_from
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.table import Table
from lingpy_em.data.word import WordId
from lingpy_em.detect.bcubed import bcubed, pairs_across_meanings, require_judgements
from lingpy_em.detect.peers import PEERS, run_partial_peer, run_peer
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.wordlists.options import as_names
from lingpy_em.formats.wordlists.reader import from_table
from lingpy_em.numeric.partitions import BCubed, PairScores
from lingpy_em.support.errors import InputError
from lingpy_em.support.workers import progress_bar

#: A method's sets, and where it has cut words that have no boundaries.
_Found = tuple[Mapping[WordId, Any], Mapping[int, Sequence[int]]]


class Evaluation(NamedTuple):
    """The scores of one method on one dataset.

    Attributes
    ----------
    dataset : str
        The name of the dataset, or "mean" for the mean of all datasets.
    method : str
        "em (default)", "em (paper)", "lexstat" or "sca".
    all_words : BCubed
        The scores over all words that the experts judged.
    lingpy : BCubed
        The scores as LingPy computes them. It counts only a language's first word in each set.
    seconds : float
        The time of the detection, without reading the data and without compiling.
    pairs : PairScores or None
        The scores over pairs of words from different languages, with any meanings. It is None
        unless you ask for `across_meanings`, and the experts' sets span meanings too.
    """

    dataset: str
    method: str
    all_words: BCubed
    lingpy: BCubed
    seconds: float
    pairs: PairScores | None = None


@takes_options
def evaluate(
    sources: "Source | Sequence[Source]",
    model: str = "default",
    *,
    against: Sequence[str] = (),
    partial: bool = False,
    **options: Unpack[ForEvaluation],
) -> list[Evaluation]:
    """Detect cognates, and score the result against the experts' sets in the same data.

    The models never see the experts' sets.

    Parameters
    ----------
    sources : a source, or a list of them
        Datasets with experts' sets. Each can be of any kind that `read` takes.
    model : "default" or "paper"
        The detector. "paper" is the model of MacSween & Caines (2020).
    against : list of "lexstat" and "sca"
        LingPy's detectors to run too, for comparison. LexStat takes minutes on a large list.
    partial : bool
        Whether to work with sets of morphemes, and not of whole words.

    Returns
    -------
    list of Evaluation
        A row for each dataset and method. For several datasets, the last rows give the means.

    Examples
    --------
    >>> rows = lingpy_em.evaluate("examples/european.tsv", against=["sca"])
    >>> [row.method for row in rows]
    ['em (default)', 'sca']
    >>> rows[0].all_words.f > 0.8
    True
    """
    peers = dict.fromkeys(as_names(against))
    for peer in peers:
        if peer not in PEERS:
            raise InputError(f"against must be among {', '.join(PEERS)}, not {peer!r}")
    listed = sources if isinstance(sources, list | tuple) else [sources]
    datasets = list(_read_all(listed, partial, options))
    settings = among(options, DetectorOptions, RunOptions)
    progress = settings.pop("progress", False)
    settings["weights"] = read_weights_from(options.get("weights"))

    def ours(lexicon: Lexicon) -> _Found:
        result = cognate_detect(lexicon, model, partial=partial, **settings)
        return result.sets, result.analysis.cuts()

    def theirs(peer: str, lexicon: Lexicon) -> _Found:
        return (run_partial_peer if partial else run_peer)(peer, lexicon), {}

    methods = {f"em ({model})": ours} | {peer: functools.partial(theirs, peer) for peer in peers}
    rows = []
    across = bool(options.get("across_meanings"))
    # This compiles the kernels.
    cognate_detect(_tiny_lexicon(), model, jobs=settings.get("jobs"), across_meanings=across)
    with progress_bar("Evaluating", len(datasets) * len(methods), progress) as bar:
        for name, lexicon in datasets:
            blind = replace(lexicon, output=None)  # a run would keep an output's corrections
            for method, run in methods.items():
                bar.set_description_str(f"{method} on {name}")
                rows.append(_measure(name, method, lexicon, functools.partial(run, blind), across))
                bar.update()
    return rows + ([_mean(rows, method) for method in methods] if len(datasets) > 1 else [])


def _read_all(
    sources: Sequence[Source], partial: bool, options: Mapping[str, Any]
) -> Iterator[tuple[str, Lexicon]]:
    for source in sources:
        lexicon = read_source(source, options)
        require_judgements(lexicon, partial)
        yield (source if isinstance(source, str) else lexicon.table.name), lexicon


def _tiny_lexicon() -> Lexicon:
    rows = [[language, "one", "a"] for language in "AB"]
    return from_table(Table("warm-up", ["DOCULECT", "CONCEPT", "TOKENS"], rows, [1, 2]))


def _measure(
    name: str, method: str, lexicon: Lexicon, run: Callable[[], _Found], across: bool
) -> Evaluation:
    start = time.perf_counter()
    sets, cuts = run()
    seconds = time.perf_counter() - start
    pairs = pairs_across_meanings(lexicon, sets) if across else None
    return Evaluation(name, method, *bcubed(lexicon, sets, cuts), seconds, pairs)


def _mean(rows: list[Evaluation], method: str) -> Evaluation:
    *_, all_words, lingpy, seconds, pairs = zip(
        *(r for r in rows if r.method == method), strict=True
    )
    of_pairs = PairScores(*map(fmean, zip(*pairs, strict=True))) if all(pairs) else None
    means = (BCubed(*map(fmean, zip(*scores, strict=True))) for scores in (all_words, lingpy))
    return Evaluation("mean", method, next(means), next(means), fmean(seconds), of_pairs)
