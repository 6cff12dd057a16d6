"""All that touches LingPy's classes: `cluster(method="em")` and `cognate_detect()`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from itertools import count
from types import ModuleType
from typing import TYPE_CHECKING, Any

from lingpy_em.api import detection
from lingpy_em.api.result import Detection
from lingpy_em.data.word import WordId
from lingpy_em.formats.columns.judgements import ALIGNMENT
from lingpy_em.formats.columns.own_columns import (
    COGID,
    CONFIDENCE,
    EMID,
    OUR_ALIGNMENT,
    STAMP,
    own_positions,
    stamp,
)
from lingpy_em.formats.wordlists.reader import table_of

if TYPE_CHECKING:
    from lingpy import LexStat, Wordlist
from lingpy_em.formats.wordlists.result_columns import result_columns
from lingpy_em.support.errors import InputError


def cognate_detect(
    self: Wordlist,
    model: str = "default",
    *,
    ref: str = "",
    override: bool = False,
    **options: Any,
) -> Detection:
    """Add a column of cognate sets, and return all that was found.

    :param ref: The column's name: "emid", or "emids" with `partial=True`.
    :param override: Whether to replace the column if it exists. Ours is always replaced.
    :param options: As for `lingpy_em.cognate_detect`.
    """
    own_column = EMID[bool(options.get("partial"))].lower()
    ref = (ref or own_column).lower()
    ref = self._alias.get(ref, ref)
    if ref in self.header and not override and ref != own_column:
        raise InputError(f"the column {ref!r} exists; choose another ref, or pass override=True")
    result = detection.cognate_detect(self, model, **options)
    ours = own_positions(table_of(self))
    # In an output of ours, new guesses would pass for the linguist's edits without their record.
    if ours.keys() - {*EMID, CONFIDENCE} and ref.upper() in (
        own_column.upper(),
        *ours.keys() & COGID,
    ):
        _renew_columns(self, result, list(ours))
    else:
        _add_sets(self, result, ref)
    if ref == own_column:
        confidence = {key: round(value or 0.0, 2) for key, value in result.confidence.items()}
        _set_column(self, CONFIDENCE, confidence)

    # As LexStat.cluster does; LingPy's output ends with the stamp.
    settings = result.model
    if not hasattr(self, "params"):
        self.params = {}
    self.params["cluster"] = f"em_{settings.cluster_method}_{settings.threshold:.2f}"
    others = [
        line for line in getattr(self, "_stamp", "").splitlines() if not line.startswith(STAMP)
    ]
    self._stamp = "\n".join([*others, stamp(result.settings), ""])
    return result


def _add_sets(wordlist: Wordlist, result: Detection, ref: str) -> None:
    # LingPy's distances would count all unjudged words of a concept as cognate if they shared 0.
    free = count(result.analysis.last_id + 1)
    if result.partial:
        sets: dict[WordId, Any] = {
            key: [x or next(free) for x in found] for key, found in result.sets.items()
        }
    else:
        sets = {key: found or next(free) for key, found in result.sets.items()}
    _set_column(wordlist, ref, sets)


def _renew_columns(wordlist: Wordlist, result: Detection, earlier: list[str]) -> None:
    lexicon, analysis = (
        result.lexicon,
        result.finished(not {ALIGNMENT, OUR_ALIGNMENT}.isdisjoint(earlier)),
    )
    ids, table = [word.id for word in lexicon.words], lexicon.table
    theirs = {name: [row[at] for row in table.rows] for at, name in enumerate(table.header)}
    columns = result_columns(lexicon, analysis, list(map(str, ids)), theirs)
    if lexicon.columns.segments is not None:  # a form may have been mended
        columns[table.header[lexicon.columns.segments]] = [
            " ".join(w.segments) for w in lexicon.words
        ]
    for name, cells in (dict.fromkeys(earlier, [""] * len(ids)) | columns).items():
        _set_column(
            wordlist, name, dict(zip(ids, map(_converter(wordlist, name), cells), strict=True))
        )


def _converter(wordlist: Wordlist, name: str) -> Callable[[str], Any]:
    """To the type that LingPy gives the column when it reads a file; and numbers for our sets."""
    if name in (EMID[True], COGID[True]):
        return lambda text: [_as_id(item) for item in text.split()]
    if name in (EMID[False], COGID[False]):
        return lambda text: _as_id(text or "0")
    return wordlist._class.get(name.lower(), str) if name.lower() in wordlist.header else str


def _as_id(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text


def _set_column(wordlist: Wordlist, name: str, values: Mapping[WordId, Any]) -> None:
    name = name.lower()
    wordlist.add_entries(name, dict(values), lambda value: value, override=name in wordlist.header)


def cluster(
    self: Wordlist,
    method: str = "em",
    cluster_method: str | None = None,
    threshold: float | None = None,
    **options: Any,
) -> None:
    """Add a column of cognate sets ("emid"), in the manner of `LexStat.cluster`.

    :param threshold: A probability, not a distance as in LexStat: higher gives smaller sets.
    :param options: As for `Wordlist.cognate_detect`.
    """
    if method != "em":
        raise InputError(
            f'a Wordlist clusters by method="em" only; for {method!r}, make it a lingpy.LexStat'
        )
    cognate_detect(self, cluster_method=cluster_method, threshold=threshold, **options)


def register(lingpy: ModuleType) -> None:
    """Add the methods. To do so twice is harmless."""
    lexstat_cluster = inspect.unwrap(
        lingpy.LexStat.cluster, stop=lambda f: f.__module__ != __name__
    )

    @wraps(lexstat_cluster, assigned=("__name__", "__qualname__", "__doc__"))
    def either_cluster(self: LexStat, *args: Any, **options: Any) -> Any:
        method = args[0] if args else options.get("method")
        return (cluster if method == "em" else lexstat_cluster)(self, *args, **options)

    lingpy.Wordlist.cluster = cluster
    lingpy.Wordlist.cognate_detect = cognate_detect
    lingpy.LexStat.cluster = either_cluster
