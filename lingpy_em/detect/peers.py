"""LingPy's own detectors, to compare with.

Thresholds and clustering are those of List, Greenhill & Gray (2017), "The potential of automatic
word comparison for historical linguistics".
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.word import Word, WordId, morphemes
from lingpy_em.support.errors import InputError
from lingpy_em.support.on_demand import import_lingpy
from lingpy_em.support.quiet import no_log_or_bars

#: Each peer's clustering method and distance threshold.
PEERS = {"lexstat": ("infomap", 0.55), "sca": ("upgma", 0.45)}
LEXSTAT_PERMUTATIONS = 1000


def run_peer(name: str, lexicon: Lexicon) -> dict[WordId, int]:
    """The peer's sets for the words that it can read, as the user segmented them."""
    words = [word for word in _in_order(lexicon) if _lingpy_reads(word)]
    cluster_method, threshold = PEERS[name]
    with _quiet(), _seeded():
        lexstat = _load(import_lingpy().LexStat, name, lexicon, words)
        if name == "lexstat":
            lexstat.get_scorer(runs=LEXSTAT_PERMUTATIONS)
        lexstat.cluster(name, cluster_method, threshold, ref="peer")
    return {word.id: lexstat[i, "peer"] for i, word in enumerate(words, 1)}


def run_partial_peer(name: str, lexicon: Lexicon) -> dict[WordId, tuple[int, ...]]:
    """The same by `partial_cluster` (List, Lopez & Bapteste 2016), on the morphemes that we see."""
    cut = {}
    for word, spans in zip(lexicon.words, morphemes(lexicon.words), strict=True):
        pieces = [word._replace(segments=word.stretch(span)) for span in spans]
        if all(map(_lingpy_reads, pieces)):
            cut[word.id] = tuple(s for piece in pieces for s in ("+", *piece.segments))[1:]
    words = [word for word in _in_order(lexicon) if word.id in cut]
    cluster_method, threshold = PEERS[name]
    with _quiet(), _seeded():
        partial = _load(
            import_lingpy("lingpy.compare.partial").Partial,
            name,
            lexicon,
            [w._replace(segments=cut[w.id]) for w in words],
        )
        if name == "lexstat":
            partial.get_partial_scorer(runs=LEXSTAT_PERMUTATIONS)
        partial.partial_cluster(name, threshold, cluster_method=cluster_method, ref="peer")
    return {word.id: tuple(partial[i, "peer"]) for i, word in enumerate(words, 1)}


def _in_order(lexicon: Lexicon) -> list[Word]:
    """The peers' sets depend on the order of the rows."""
    usable = (word for word in lexicon.words if word.usable)
    return sorted(usable, key=lambda w: (w.language, w.concept, w.sounds, w.segments, str(w.id)))


def _load(kind: type, name: str, lexicon: Lexicon, words: list[Word]) -> Any:
    if not words:
        raise InputError(f"{lexicon.table.name}: {name} knows none of the symbols")
    rows = {i: [w.language, w.concept, list(w.segments)] for i, w in enumerate(words, 1)}
    try:
        return kind({0: ["doculect", "concept", "tokens"], **rows})
    except ValueError as error:
        raise InputError(f"{lexicon.table.name}: {name} refuses the data: {error}") from error


def _lingpy_reads(word: Word) -> bool:
    """LingPy stops at a word in which it knows no sound."""
    token2class = import_lingpy("lingpy.sequence.sound_classes").token2class
    art = import_lingpy().rc("art")
    return any(token2class(token, art, cldf=True) not in "089" for token in word.segments)


@contextmanager
def _quiet() -> Iterator[None]:
    """LingPy sets up its log on first use, which must not happen while stderr is redirected.

    It closes all other handlers then, and TensorFlow's would close the stderr of a notebook.
    """
    import_lingpy("lingpy.log").get_logger()
    with no_log_or_bars():
        yield


@contextmanager
def _seeded() -> Iterator[None]:
    """LexStat and igraph draw from Python's shared generator; leave it as it was."""
    state = random.getstate()
    random.seed(0)
    try:
        yield
    finally:
        random.setstate(state)
