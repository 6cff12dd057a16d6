"""All that touches LingPy's classes: `cluster(method="em")` and `cognate_detect()`."""

import inspect
from functools import wraps
from itertools import count
from operator import itemgetter
from typing import Any

from lingpy import LexStat, Wordlist

from lingpy_em.api import detection
from lingpy_em.detect.result import Detection
from lingpy_em.errors import InputError
from lingpy_em.formats.analysis import CONFIDENCE, PARTIAL, STAMP, WHOLE, stamp
from lingpy_em.formats.cells import is_marked
from lingpy_em.formats.result_columns import CHANGED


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
    own_column = PARTIAL if options.get("partial") else WHOLE
    ref = (ref or own_column).lower()
    ref = self._alias.get(ref, ref)
    exists = ref in self.header
    if exists and not override and ref != own_column:
        raise InputError(f"the column {ref!r} exists; choose another ref, or pass override=True")
    result = detection.cognate_detect(self, model, **options)
    # LingPy's distances would count all unjudged words of a concept as cognate if they shared 0.
    by_word = {i: found if result.partial else (found,) for i, found in result.sets.items()}
    numbers = (abs(n) for found in by_word.values() for n in found if isinstance(n, int))
    free = count(max(numbers, default=0) + 1)
    sets = {i: [set_id or next(free) for set_id in found] for i, found in by_word.items()}
    self.add_entries(ref, sets, list if result.partial else itemgetter(0), override=exists)
    if f"em_{ref}" in self.header:  # or these guesses would pass for the linguist's changes
        self.add_entries(f"em_{ref}", ref, lambda ids: ids, override=True)
        found = zip(result.lexicon.words, result.memberships(aligned=False), strict=True)
        for word, memberships in found if "checked" in self.header else ():
            kept, mark = any(m.part.label for m in memberships), self[word.id, "checked"]
            self[word.id, "checked"] = (mark if is_marked(str(mark)) else CHANGED) if kept else ""
    if ref == own_column:
        confidence = {
            word_id: round(value or 0.0, 2) for word_id, value in result.confidence.items()
        }
        self.add_entries(CONFIDENCE, confidence, float, override=CONFIDENCE in self.header)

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


def register() -> None:
    """Add the methods. To do so twice is harmless."""
    lexstat_cluster = inspect.unwrap(LexStat.cluster, stop=lambda f: f.__module__ != __name__)

    @wraps(lexstat_cluster, assigned=("__name__", "__qualname__", "__doc__"))
    def either_cluster(self: LexStat, *args: Any, **options: Any) -> Any:
        method = args[0] if args else options.get("method")
        return (cluster if method == "em" else lexstat_cluster)(self, *args, **options)

    Wordlist.cluster = cluster
    Wordlist.cognate_detect = cognate_detect
    LexStat.cluster = either_cluster
