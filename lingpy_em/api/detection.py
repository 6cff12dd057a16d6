"""Detection from a source to an output."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from lingpy_em.detect import MODELS, detect
from lingpy_em.detect.result import Detection
from lingpy_em.detect.units import Units
from lingpy_em.errors import InputError
from lingpy_em.formats import Source, read, write_analysis
from lingpy_em.formats.analysis import Analysis
from lingpy_em.formats.destination import check_destination
from lingpy_em.formats.judgements import known_in
from lingpy_em.formats.reading import take_reading
from lingpy_em.formats.weights import read_weights
from lingpy_em.parallel import Workers
from lingpy_em.report import check_report
from lingpy_em.settings import configure
from lingpy_em.weights import Weight

#: A table's path, or `Weight`s, or plain tuples in their order.
Weights = str | PathLike[str] | Iterable[Weight | tuple] | None


def cognate_detect(
    source: Source,
    model: str = "default",
    *,
    partial: bool = False,
    known: str | bool | None = None,
    weights: Weights = None,
    output: str | PathLike[str] | None = None,
    force: bool = False,
    align: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> Detection:
    """Find the cognate sets in a wordlist. The source is left as it is.

    :param source: A `lingpy.Wordlist`, a `pycldf.Dataset`, a path, or an installed dataset's id.
    :param model: "default", or "paper" for that of MacSween & Caines (2020).
    :param partial: Whether to find sets of morphemes, not of whole words.
    :param known: A column of judgements to keep and learn from; True for the dataset's own.
    :param weights: Sound correspondences that you know of: see `Weight`.
    :param output: Where to `write` the result. It is checked before the work starts.
    :param force: Whether to replace an output that exists.
    :param align: Whether the output holds alignments.
    :param jobs: The number of cores to use; all by default. The result does not depend on it.
    :param scheduler: The address of a Dask scheduler, whose workers then do most of the work.
    :param progress: Whether to show a progress bar.
    :param settings: The fields of the model's class, such as `threshold`; and `read`'s options.
    :raises InputError: With one line that names the cause.
    """
    reading = take_reading(settings)
    chosen, workers = configure(MODELS, model, settings), Workers(jobs, progress, scheduler)
    lexicon = read(source, **reading)
    if output is not None:
        check_destination(Path(output).expanduser(), force, lexicon.table)
    units = Units(
        lexicon, bool(partial), known_in(lexicon, known, bool(partial)) if known else None
    )
    workers.check()
    result = detect(units, chosen, load_weights(weights), workers)
    if scheduler and align:  # while the cluster is there
        result.align(workers)
    if output is not None:
        write(result, output, force=force, align=align)
    return result


def write(
    result: Detection, output: str | PathLike[str], *, force: bool = False, align: bool = True
) -> None:
    """Write the input with its sets: a wordlist if the name ends in `.tsv`, else a CLDF folder."""
    analysis = Analysis(result.lexicon, result.memberships(align), result.partial, result.settings)
    write_analysis(analysis, Path(output).expanduser(), force)


def make_report(
    source: Source, output: str | PathLike[str], *, force: bool = False, **options: Any
) -> Detection:
    """Detect with the options of `cognate_detect`, and write the report."""
    lexicon = read(source, **take_reading(options))
    check_report(output, force, lexicon.files())
    result = cognate_detect(lexicon, **options)
    result.report(output, force=force)
    return result


def load_weights(weights: Weights) -> list[Weight]:
    if isinstance(weights, str | PathLike):
        return read_weights(Path(weights).expanduser())
    try:
        return [Weight(*weight) for weight in weights or ()]
    except TypeError:
        raise InputError(
            "weights must be a path or a list of (sound_a, sound_b, weight, language_a, language_b)"
        ) from None
