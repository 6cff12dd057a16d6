"""Detection from a source to an output."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

from lingpy_em.api.outputs import analysis_path, file_path
from lingpy_em.api.recovery import with_recovered_edits
from lingpy_em.api.result import Detection, require_earlier
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.weights import Weight
from lingpy_em.detect.models import MODELS, detect
from lingpy_em.detect.units import Units
from lingpy_em.formats.columns.set_columns import known_sets
from lingpy_em.formats.dataset import Source, read, write_analysis
from lingpy_em.formats.exports import change_log
from lingpy_em.formats.exports.weights import read_weights
from lingpy_em.formats.tables.spreadsheet import check_name, check_notes, sheet_bytes
from lingpy_em.formats.wordlists.options import take_reading
from lingpy_em.report.page import check_report
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, staged
from lingpy_em.support.settings import configure
from lingpy_em.support.workers import Workers

#: A table's path, or `Weight`s, or plain tuples in their order.
Weights = str | PathLike[str] | Iterable[Weight | tuple] | None

#: The options that have no bearing on a result.
_ON_WORK = "jobs", "progress", "scheduler"


def cognate_detect(
    source: Source,
    model: str = "default",
    *,
    partial: bool = False,
    known: str | bool | None = None,
    weights: Weights = None,
    output: str | PathLike[str] | None = None,
    changes: PathName | None = None,
    force: bool = False,
    align: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> Detection:
    """Find the cognate sets in a wordlist. The source is left as it is.

    If it is an earlier output, its corrections are kept, and its sets pass on their ids.

    :param source: A `lingpy.Wordlist`, a `pycldf.Dataset`, a path, or an installed dataset's id.
    :param model: "default", or "paper" for that of MacSween & Caines (2020).
    :param partial: Whether to find sets of morphemes, not of whole words.
    :param known: A column of judgements to keep and learn from; True for the dataset's own.
    :param weights: Sound correspondences that you know of: see `Weight`.
    :param output: Where to `write` the result. It is checked before the work starts.
    :param changes: A table to write, of what changed since the earlier output.
    :param force: Whether to replace an output that exists, unless it holds anyone's edits.
    :param align: Whether the output holds alignments.
    :param jobs: The number of cores to use; all by default. The result does not depend on it.
    :param scheduler: The address of a Dask scheduler, whose workers then do most of the work.
    :param progress: Whether to show a progress bar.
    :param settings: The fields of the model's class, such as `threshold`; and `read`'s options.
    :raises InputError: With one line that names the cause.
    """
    reading = take_reading(settings)
    chosen, workers = configure(MODELS, model, settings), Workers(jobs, progress, scheduler)
    lexicon, partial = with_recovered_edits(read(source, **reading), workers.local()), bool(partial)
    if output is not None:
        analysis_path(output, force, lexicon)
    units = Units(
        lexicon,
        known_sets(lexicon, known, partial) if known else lexicon.ours(partial),
        bool(known),
    )
    log = None if changes is None else _log_path(changes, output, force, units)
    workers.check()
    known_weights = load_weights(weights)
    result = Detection(detect(units, chosen, known_weights, workers), known_weights)
    with ExitStack() as stack:  # the list of changes takes its place only with the output
        if log:
            rows = change_log.change_cells(result.changes())
            stack.enter_context(staged(log)).write_bytes(sheet_bytes(log, change_log.HEADER, rows))
        if output is not None:
            write(result, output, force=force, align=align)
    return result


def _log_path(changes: PathName, output: PathName | None, force: bool, units: Units) -> Path:
    require_earlier(units)
    check_name(Path(changes))
    path = file_path(changes, force, units.lexicon)
    check_notes(path, change_log.HEADER)
    if output is not None and path.resolve().is_relative_to(Path(output).expanduser().resolve()):
        raise InputError(f"{path}: the list of changes needs a place of its own, beside the output")
    return path


def write(
    result: Detection, output: str | PathLike[str], *, force: bool = False, align: bool = True
) -> None:
    """Write the input with its sets: a wordlist if the name ends in `.tsv`, else a CLDF folder."""
    analysis = result.finished(align)  # first, since the linguist may save edits meanwhile
    write_analysis(result.lexicon, analysis, analysis_path(output, force, result.lexicon))


def make_report(
    source: Source, output: str | PathLike[str], *, force: bool = False, **options: Any
) -> Detection:
    """Detect with the options of `cognate_detect`, and write the report.

    Without any option for the model, an earlier output's sets are shown as they stand.
    """
    lexicon = read(source, **take_reading(options))
    check_report(output, force, lexicon.files())
    on_work = {name: options.pop(name) for name in _ON_WORK if name in options}
    if lexicon.output and all(value in (None, False) for value in options.values()):
        result = _as_it_stands(lexicon, Workers(**on_work))
    else:
        result = cognate_detect(lexicon, **on_work, **options)
    result.report(output, force=force)
    return result


def _as_it_stands(lexicon: Lexicon, workers: Workers) -> Detection:
    """The model only weighs the sets, with the settings that made them, and places new words."""
    lexicon = with_recovered_edits(lexicon, workers.local())
    assert lexicon.output
    written, known = lexicon.output.written, lexicon.output.kept_known
    name = written.settings.get("model", "default")
    names = {field.name for field in fields(MODELS[name])} if name in MODELS else set()
    model = configure(MODELS, name, {k: v for k, v in written.settings.items() if k in names})
    start = (lexicon.analysis if known else lexicon.ours)(written.partial)
    return Detection(detect(Units.holding(lexicon, start, known), model, [], workers))


def load_weights(weights: Weights) -> list[Weight]:
    if isinstance(weights, str | PathLike):
        return read_weights(Path(weights).expanduser())
    try:
        return [Weight(*weight) for weight in weights or ()]
    except TypeError:
        raise InputError(
            "weights must be a path or a list of (sound_a, sound_b, weight, language_a, language_b)"
        ) from None
