"""The first step of every public function that takes a dataset."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from lingpy_em.api.options import (
    Decisions,
    ReadingOptions,
    Weights,
    among,
    takes_options,
)
from lingpy_em.data.analysis import Analysis
from lingpy_em.data.decision import Decision
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.weights import Weight
from lingpy_em.formats import dataset
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.edits.seal import is_our_output
from lingpy_em.formats.exports.decision_table import CorrectedCopy, read_table_of_decisions
from lingpy_em.formats.exports.weights import read_weights
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import file_errors


def read_source(source: Source, options: Mapping[str, Any]) -> Lexicon:
    """Read a list whose languages are to be compared.

    :param options: Those of a public function, among which are the options for reading.
    """
    named = [x for x in (options.get("known"), options.get("sets")) if isinstance(x, str)]
    across = bool(options.get("across_meanings"))
    lexicon = dataset.read(source, named, across, **among(options, ReadingOptions))
    lexicon.check_comparable(any_glosses=across)
    return lexicon


def read_weights_from(weights: Weights) -> list[Weight]:
    if isinstance(weights, str | PathLike):
        return read_weights(Path(weights).expanduser())
    try:
        return [Weight(*weight) for weight in weights or ()]
    except TypeError:
        raise InputError(
            "weights must be a path or a list of (sound_a, sound_b, weight, language_a, language_b)"
        ) from None


class GivenDecisions(NamedTuple):
    #: Each file's are a list. So are all those that were given as values.
    tables: list[list[Decision]]
    notes: list[str]
    #: The list's own judgements that a colleague's copy does not know of.
    unseen: list[Decision]


def read_decisions(sources: Decisions | None, lexicon: Lexicon, sets: Analysis) -> GivenDecisions:
    """:param sets: Those of the list, with which a colleague's corrected output is compared."""
    items = [sources] if isinstance(sources, str | PathLike | Decision) else list(sources or ())
    paths = sorted({Path(x).expanduser() for x in items if not isinstance(x, Decision)})
    given = GivenDecisions([], [], [])
    if values := [x for x in items if isinstance(x, Decision)]:
        given.tables.append(values)
    for path in paths:
        if is_our_output(path):
            copy = CorrectedCopy(read_source(path, {}), lexicon, sets)
            given.tables.append(copy.decisions())
            given.notes.extend(copy.notes())
            given.unseen.extend(sorted(set(copy.unseen()) - set(given.unseen), key=str))
        else:
            with file_errors(path, "read"):
                given.tables.append(read_table_of_decisions(path))
    return given


@takes_options
def read(source: Source, **options: Unpack[ReadingOptions]) -> Lexicon:
    """Read a wordlist or a CLDF dataset, in the same way as all commands do.

    Use it to see how your data is understood, or to read it once for several functions.

    Parameters
    ----------
    source : path, lingpy.Wordlist, pycldf.Dataset or Lexicon; or a list of them
        The words: a table in a text file or a workbook, a dictionary, a folder of such files, a
        CLDF dataset, the id of an installed dataset, or one of these objects. Several sources are
        joined into one list. A source is never changed.

    Returns
    -------
    Lexicon
        The words, with the cognate sets that the source has.

    Examples
    --------
    >>> lexicon = lingpy_em.read("examples/fieldnotes.csv", layout="wide")
    >>> word = lexicon.words[0]
    >>> word.language, word.concept, word.segments
    ('English', 'hand', ('h', 'æ', 'n', 'd'))
    """
    return dataset.read(source, (), **among(options, ReadingOptions))
