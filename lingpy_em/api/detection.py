"""Detection from a source to an output."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from lingpy_em.api.docstrings import DETECTION, documented
from lingpy_em.api.outputs import analysis_path, file_path
from lingpy_em.api.reading import read_source
from lingpy_em.api.result import Detection, require_earlier
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.weights import Weight
from lingpy_em.detect.models import DETECTORS, detect
from lingpy_em.detect.units import Units
from lingpy_em.formats.columns.set_columns import known_sets
from lingpy_em.formats.dataset import Source, write_analysis
from lingpy_em.formats.exports import change_log
from lingpy_em.formats.exports.weights import read_weights
from lingpy_em.formats.tables.spreadsheet import check_name, check_notes, sheet_bytes
from lingpy_em.reflex.sets import chosen_languages
from lingpy_em.report.page import check_report
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName, staged
from lingpy_em.support.settings import configure, fields_in
from lingpy_em.support.workers import Workers

#: A table's path, or `Weight`s, or plain tuples in their order.
Weights = str | PathLike[str] | Iterable[Weight | tuple] | None


@documented(DETECTION)
def cognate_detect(
    source: Source,
    model: str = "default",
    *,
    partial: bool = False,
    known: str | bool | None = None,
    weights: Weights = None,
    donor: str | Sequence[str] = (),
    output: PathName | None = None,
    changes: PathName | None = None,
    force: bool = False,
    align: bool = True,
    threshold: float | None = None,
    cluster_method: str | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    prior: str | None = None,
    baseline: float | None = None,
    smoothing: float | None = None,
    alpha: str | None = None,
    category_weights: Sequence[float] | None = None,
    layout: str = "long",
    sheet: str | None = None,
    header_row: int | str | None = None,
    language_column: str | Sequence[str] = (),
    concept_column: str | Sequence[str] = (),
    form_column: str | Sequence[str] = (),
    set_column: str | Sequence[str] = (),
    loan_column: str | Sequence[str] = (),
    donor_column: str | Sequence[str] = (),
    exclude_column: str | Sequence[str] = (),
    set_ids: str | None = None,
    fill_down: bool = False,
    ipa: bool = False,
    asjp: bool = False,
    profile: PathName | None = None,
    exclude_language: str | Sequence[str] = (),
    one_family: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Detection:
    """Find the cognate sets in a wordlist.

    If the source is an earlier output, your corrections are kept, and the sets keep their ids.

    Parameters
    ----------

    Returns
    -------
    Detection
        The sets, their alignments, and the evidence for them.

    Raises
    ------
    InputError
        If the data, a setting or the output cannot be used. This is checked before the work starts.

    Examples
    --------
    >>> result = lingpy_em.cognate_detect("examples/european.tsv", threshold=0.4)
    >>> result.sets[1] == result.sets[2]  # English and German "hand"
    True
    """
    arguments = dict(locals())
    chosen = configure(DETECTORS, model, fields_in(arguments, *DETECTORS.values()))
    workers = Workers(jobs, progress, scheduler)
    lexicon, partial = read_source(source, arguments), bool(partial)
    if output is not None:
        analysis_path(output, force, lexicon)
    units = Units(
        lexicon,
        known_sets(lexicon, known, partial) if known else lexicon.ours(partial),
        bool(known),
    )
    log = None if changes is None else _log_path(changes, output, force, units)
    donors = _donors(lexicon, donor)
    workers.check()
    known_weights = load_weights(weights)
    result = Detection(detect(units, chosen, known_weights, workers), known_weights, donors)
    with ExitStack() as stack:  # the list of changes takes its place only with the output
        if log:
            rows = change_log.change_cells(result.changes())
            stack.enter_context(staged(log)).write_bytes(sheet_bytes(log, change_log.HEADER, rows))
        if output is not None:
            write(result, output, force=force, align=align)
    return result


def _donors(lexicon: Lexicon, names: str | Sequence[str]) -> list[str]:
    donors = chosen_languages(lexicon, names) if names else []
    if donors and donors == chosen_languages(lexicon, []):
        raise InputError(f"{lexicon.table.name}: all languages are donors, so none can have a loan")
    return donors


def _log_path(changes: PathName, output: PathName | None, force: bool, units: Units) -> Path:
    require_earlier(units)
    check_name(Path(changes))
    path = file_path(changes, force, units.lexicon)
    check_notes(path, change_log.HEADER)
    if output is not None and path.resolve().is_relative_to(Path(output).expanduser().resolve()):
        raise InputError(f"{path}: the list of changes needs a place of its own, beside the output")
    return path


@documented(DETECTION)
def write(result: Detection, output: PathName, *, force: bool = False, align: bool = True) -> None:
    """Write a copy of the input, with the cognate sets of a detection added.

    Parameters
    ----------
    result : Detection
        What `cognate_detect` returned.

    Returns
    -------
    None

    Examples
    --------
    >>> result = lingpy_em.cognate_detect("examples/european.tsv")
    >>> lingpy_em.write(result, "cognates.tsv")  # a wordlist
    >>> lingpy_em.write(result, "cognates")  # a CLDF folder
    """
    analysis = result.final_analysis(align)  # first, since the linguist may save edits meanwhile
    write_analysis(result.lexicon, analysis, analysis_path(output, force, result.lexicon))


@documented(DETECTION)
def make_report(
    source: Source,
    output: PathName,
    *,
    force: bool = False,
    model: str | None = None,
    partial: bool = False,
    known: str | bool | None = None,
    weights: Weights = None,
    donor: str | Sequence[str] = (),
    threshold: float | None = None,
    cluster_method: str | None = None,
    iterations: int | None = None,
    seed: int | None = None,
    prior: str | None = None,
    baseline: float | None = None,
    smoothing: float | None = None,
    alpha: str | None = None,
    category_weights: Sequence[float] | None = None,
    layout: str = "long",
    sheet: str | None = None,
    header_row: int | str | None = None,
    language_column: str | Sequence[str] = (),
    concept_column: str | Sequence[str] = (),
    form_column: str | Sequence[str] = (),
    set_column: str | Sequence[str] = (),
    loan_column: str | Sequence[str] = (),
    donor_column: str | Sequence[str] = (),
    exclude_column: str | Sequence[str] = (),
    set_ids: str | None = None,
    fill_down: bool = False,
    ipa: bool = False,
    asjp: bool = False,
    profile: PathName | None = None,
    exclude_language: str | Sequence[str] = (),
    one_family: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Detection:
    """Detect cognates, and show the evidence in one HTML page that works offline.

    If the source is an earlier output, and you give no option for the detection, the page shows
    the sets as they are in that output.

    Parameters
    ----------
    output : path
        Where to write the page. The name must end in `.html`.
    force : bool
        Whether to replace a page that exists already.

    Returns
    -------
    Detection
        The result that the page shows.

    Examples
    --------
    >>> result = lingpy_em.make_report("examples/european.tsv", "report.html")
    """
    arguments = dict(locals())
    lexicon, settings = read_source(source, arguments), fields_in(arguments, *DETECTORS.values())
    check_report(output, force, lexicon.files())
    if lexicon.output and not (model or partial or known or settings or weights is not None):
        result = _as_it_stands(lexicon, donor, Workers(jobs, progress, scheduler))
    else:
        result = cognate_detect(
            lexicon,
            model or "default",
            partial=partial,
            known=known,
            weights=weights,
            donor=donor,
            **settings,
            **fields_in(arguments, Workers),
        )
    result.report(output, force=force)
    return result


def _as_it_stands(lexicon: Lexicon, donor: str | Sequence[str], workers: Workers) -> Detection:
    """The model only weighs the sets, with the settings that made them, and places new words."""
    assert lexicon.output
    written, known = lexicon.output.written, lexicon.output.kept_known
    name = written.settings.get("model", "default")
    settings = fields_in(written.settings, DETECTORS[name]) if name in DETECTORS else {}
    model = configure(DETECTORS, name, settings)
    start = (lexicon.analysis if known else lexicon.ours)(written.partial)
    present = chosen_languages(lexicon, [])
    donors = _donors(
        lexicon, donor or [x for x in written.settings.get("donor", ()) if x in present]
    )
    return Detection(detect(Units.holding(lexicon, start, known), model, [], workers), (), donors)


def load_weights(weights: Weights) -> list[Weight]:
    if isinstance(weights, str | PathLike):
        return read_weights(Path(weights).expanduser())
    try:
        return [Weight(*weight) for weight in weights or ()]
    except TypeError:
        raise InputError(
            "weights must be a path or a list of (sound_a, sound_b, weight, language_a, language_b)"
        ) from None
