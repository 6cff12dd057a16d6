"""What we add to LingPy: `cluster(method="em")`, `cognate_detect()`, and our columns' types."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from functools import wraps
from itertools import count
from math import nan
from types import ModuleType
from typing import TYPE_CHECKING, Any, Unpack

from lingpy_em.api import detection
from lingpy_em.api.options import (
    ForDetection,
    takes_options,
)
from lingpy_em.api.result import Detection
from lingpy_em.data.word import WordId
from lingpy_em.formats.columns.headers import ALIGNMENT
from lingpy_em.formats.columns.own_columns import (
    BORID,
    COGID,
    CONFIDENCE,
    DONOR_LOAN,
    EMID,
    OUR_ALIGNMENT,
    STAMP,
    own_positions,
    stamp,
)
from lingpy_em.formats.wordlists.reader import table_of
from lingpy_em.formats.wordlists.result_columns import loan_columns, result_columns
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName

if TYPE_CHECKING:
    from lingpy import LexStat, Wordlist


@takes_options
def cognate_detect(
    self: "Wordlist",
    model: str = "default",
    *,
    ref: str = "",
    override: bool = False,
    partial: bool = False,
    output: PathName | None = None,
    changes: PathName | None = None,
    force: bool = False,
    align: bool = True,
    **options: Unpack[ForDetection],
) -> Detection:
    """Add a column of cognate sets to this wordlist, and return all that was found.

    It adds the same columns as `cluster`.

    Parameters
    ----------
    model : "default" or "paper"
        The detector. "paper" is the model of MacSween & Caines (2020).
    ref : str
        The name of the new column. By default it is "emid", or "emids" for sets of morphemes.
    override : bool
        Whether to replace a column of that name. "emid" and "emids" are always replaced.
    partial : bool
        Whether to work with sets of morphemes, and not of whole words.
    output : path
        Where to write the words with their sets. A name that ends in `.tsv` gives a wordlist, and
        any other name gives a CLDF folder.
    changes : path
        Where to write a table of all merges, splits and moved words. The source must be an earlier
        output.
    force : bool
        Whether to replace an output that exists already. An output that holds your edits is kept.
    align : bool
        Whether to write alignments into the output.

    Returns
    -------
    Detection
        The sets, their alignments, and the evidence for them.

    Examples
    --------
    >>> wordlist = lingpy.Wordlist("examples/european.tsv")
    >>> result = wordlist.cognate_detect(model="paper")
    >>> wordlist[1, "emid"] == result.sets[1]
    True
    """
    own_column = EMID[bool(partial)].lower()
    ref = (ref or own_column).lower()
    ref = self._alias.get(ref, ref)
    if ref in self.header and not override and ref != own_column:
        raise InputError(f"the column {ref!r} exists; choose another ref, or pass override=True")
    result = detection.cognate_detect(
        self,
        model,
        partial=partial,
        output=output,
        changes=changes,
        force=force,
        align=align,
        **options,
    )
    ours = own_positions(table_of(self))
    # In an output of ours, new guesses would pass for the linguist's edits without their record.
    if ours.keys() - {*EMID, CONFIDENCE, BORID, *DONOR_LOAN} and ref.upper() in (
        own_column.upper(),
        *ours.keys() & COGID,
    ):
        _renew_columns(self, result, list(ours))
    else:
        _add_sets(self, result, ref)
    if ref == own_column:
        confidence = {
            key: nan if x is None else round(x, 2) for key, x in result.confidence.items()
        }
        _set_column(self, CONFIDENCE, confidence)
        stale = dict.fromkeys(ours.keys() & {BORID, *DONOR_LOAN}, [""] * len(confidence))
        for name, cells in (stale | loan_columns(result.final_analysis(align=False))).items():
            _set_column(
                self, name, dict(zip(confidence, map(_converter(self, name), cells), strict=True))
            )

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


def _add_sets(wordlist: "Wordlist", result: Detection, ref: str) -> None:
    # LingPy's distances would count all unjudged words of a concept as cognate if they shared 0.
    free = count(result.analysis.last_id + 1)
    if result.partial:
        sets: dict[WordId, Any] = {
            key: [x or next(free) for x in found] for key, found in result.sets.items()
        }
    else:
        sets = {key: found or next(free) for key, found in result.sets.items()}
    _set_column(wordlist, ref, sets)


def _renew_columns(wordlist: "Wordlist", result: Detection, earlier: list[str]) -> None:
    lexicon, analysis = (
        result.lexicon,
        result.final_analysis(not {ALIGNMENT, OUR_ALIGNMENT}.isdisjoint(earlier)),
    )
    ids, table = [word.id for word in lexicon.words], lexicon.table
    columns = result_columns(lexicon, analysis, list(map(str, ids)), table.by_header())
    if lexicon.columns.segments is not None:  # a form may have been mended
        columns[table.header[lexicon.columns.segments]] = [
            " ".join(w.segments) for w in lexicon.words
        ]
    for name, cells in (dict.fromkeys(earlier, [""] * len(ids)) | columns).items():
        _set_column(
            wordlist, name, dict(zip(ids, map(_converter(wordlist, name), cells), strict=True))
        )


def _converter(wordlist: "Wordlist", name: str) -> Callable[[str], Any]:
    """To the type that LingPy gives the column when it reads a file; and numbers for our sets."""
    if name == BORID:
        return lambda text: list(map(_as_id, text.split())) if " " in text else _as_id(text or "0")
    if name == DONOR_LOAN[0]:
        return lambda text: float(text or 0)
    if name in (EMID[True], COGID[True]):
        return lambda text: [_as_id(item) for item in text.split()]
    if name in (EMID[False], COGID[False]):
        return lambda text: _as_id(text or "0")
    return wordlist._class.get(name.lower(), str) if name.lower() in wordlist.header else str


def _as_id(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text


def _set_column(wordlist: "Wordlist", name: str, values: Mapping[WordId, Any]) -> None:
    name = name.lower()
    wordlist.add_entries(name, dict(values), lambda value: value, override=name in wordlist.header)


@takes_options
def cluster(  # type: ignore[misc]  # two options can be given by position, as in LingPy
    self: "Wordlist",
    method: str = "em",
    cluster_method: str | None = None,
    threshold: float | None = None,
    *,
    ref: str = "",
    override: bool = False,
    model: str = "default",
    partial: bool = False,
    output: PathName | None = None,
    changes: PathName | None = None,
    force: bool = False,
    align: bool = True,
    **options: Unpack[ForDetection],
) -> None:
    """Add a column of cognate sets to this wordlist, as `LexStat.cluster` does.

    With the default `ref`, the column "em_confidence" is added too. A word that cannot be judged
    gets a set of its own. A word that was compared with no other language has the confidence `nan`.
    If the wordlist was loaded from one of our outputs, your corrections are kept, and all our
    columns are renewed.

    A `LexStat` takes the same keywords with `method="em"`. It also accepts those of its own
    methods, such as `mode` and `gop`, and warns that they have no effect.

    Parameters
    ----------
    method : "em"
        For LingPy's own methods, such as "sca", use a `lingpy.LexStat`.
    cluster_method : "single", "upgma" or "complete"
        Whether two groups of words are compared by their best pair, by the mean of all pairs, or by
        their worst pair. It is "upgma" in the default model, and "single" in the paper's model.
    threshold : float
        Words are put into one set if the probability that they are cognate is above this value. So
        a higher value gives smaller sets, unlike in LexStat. It is 0.45 in the default model, and
        0.1 in the paper's model.
    ref : str
        The name of the new column. By default it is "emid", or "emids" for sets of morphemes.
    override : bool
        Whether to replace a column of that name. "emid" and "emids" are always replaced.
    model : "default" or "paper"
        The detector. "paper" is the model of MacSween & Caines (2020).
    partial : bool
        Whether to work with sets of morphemes, and not of whole words.
    output : path
        Where to write the words with their sets. A name that ends in `.tsv` gives a wordlist, and
        any other name gives a CLDF folder.
    changes : path
        Where to write a table of all merges, splits and moved words. The source must be an earlier
        output.
    force : bool
        Whether to replace an output that exists already. An output that holds your edits is kept.
    align : bool
        Whether to write alignments into the output.

    Returns
    -------
    None

    Examples
    --------
    >>> wordlist = lingpy.Wordlist("examples/european.tsv")
    >>> wordlist.cluster(method="em")
    >>> wordlist[1, "emid"] == wordlist[2, "emid"]  # English and German "hand"
    True
    """
    if method != "em":
        raise InputError(
            f'a Wordlist clusters by method="em" only; for {method!r}, make it a lingpy.LexStat'
        )
    options.update(cluster_method=cluster_method, threshold=threshold)
    cognate_detect(
        self,
        model,
        ref=ref,
        override=override,
        partial=partial,
        output=output,
        changes=changes,
        force=force,
        align=align,
        **options,
    )


def _without(arguments: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name not in names}


def register(lingpy: ModuleType) -> None:
    """Add the methods, and the types of our columns. To do so twice is harmless."""
    lingpy.Wordlist.cluster = cluster
    lingpy.Wordlist.cognate_detect = cognate_detect
    lingpy.LexStat.cluster = _either_cluster(_original(lingpy.LexStat.cluster))
    parser = lingpy.basic.parser
    parser.read_conf = _with_our_columns(_original(parser.read_conf))


def _original(function: Callable) -> Callable:
    """LingPy's own, if we have wrapped it."""
    return inspect.unwrap(function, stop=lambda f: f.__module__ != __name__)


def _either_cluster(lexstat_cluster: Callable) -> Callable:
    """`LexStat.cluster`, with "em" as one more method."""
    signature = inspect.signature(lexstat_cluster)
    theirs, ours = signature.parameters, inspect.signature(cluster).parameters

    @wraps(lexstat_cluster, assigned=("__name__", "__qualname__"))
    def either_cluster(self: "LexStat", *args: Any, **keywords: Any) -> Any:
        if (args[0] if args else keywords.get("method")) != "em":
            return lexstat_cluster(self, *args, **keywords)
        # Scripts pass one set of keywords to several methods. LexStat ignores the needless too.
        known = {*theirs, *lexstat_cluster(self, defaults=True), "verbose"} - {"defaults"}
        by_position = signature.bind_partial(self, *args).arguments
        if needless := sorted({*by_position, *keywords} & known - ours.keys()):
            warnings.warn(f'method="em" does not use {", ".join(needless)}', stacklevel=2)
        return cluster(**_without(by_position, *needless), **_without(keywords, *needless))

    # LingPy's last parameter, **keywords, stays for its own methods.
    *named, rest = theirs.values()
    named += [parameter for name, parameter in ours.items() if name not in theirs]
    either_cluster.__signature__ = signature.replace(parameters=[*named, rest])  # type: ignore[attr-defined]
    parts = inspect.getdoc(lexstat_cluster), 'With method="em"\n================', cluster.__doc__
    either_cluster.__doc__ = "\n\n".join(filter(None, parts))
    return either_cluster


def _with_our_columns(read_conf: Callable) -> Callable:
    """Let LingPy read EMID and EMIDS as it reads COGID and COGIDS.

    It takes an unknown column for text, and `Alignments` tells sets of morphemes by the column's
    type. Each new Wordlist, even a copy, reads the types from a file, so they must be added here.
    """

    @wraps(read_conf, assigned=("__name__", "__qualname__", "__doc__"))
    def read_with_ours(conf: str = "") -> tuple[dict, dict, dict, dict]:
        names, types, type_names, aliases = read_conf(conf)
        for ours, theirs in zip(EMID, COGID, strict=True):
            if theirs in names and ours not in names:
                aliases[ours.lower()] = [ours.lower(), ours]
                for header in aliases[ours.lower()]:
                    names[header] = ours.lower()
                    types[header], type_names[header] = types[theirs], type_names[theirs]
        return names, types, type_names, aliases

    return read_with_ours
