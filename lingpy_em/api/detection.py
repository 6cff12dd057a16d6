"""Detection from a source to an output."""

from contextlib import ExitStack
from pathlib import Path
from typing import Unpack

from lingpy_em.api.options import (
    DetectorOptions,
    ForDetection,
    JudgementOptions,
    RunOptions,
    among,
    takes_options,
)
from lingpy_em.api.outputs import Content, Destination
from lingpy_em.api.project import Project
from lingpy_em.api.reading import read_source
from lingpy_em.api.result import Detection
from lingpy_em.api.sets import ANEW, as_in_output
from lingpy_em.api.summary import require_earlier
from lingpy_em.api.work import asks_for_detection
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.exports import change_log
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import PathName


@takes_options
def cognate_detect(
    source: Source,
    model: str = "default",
    *,
    partial: bool = False,
    output: PathName | None = None,
    changes: PathName | None = None,
    force: bool = False,
    align: bool = True,
    **options: Unpack[ForDetection],
) -> Detection:
    """Find the cognate sets in a wordlist.

    If the source is an earlier output, your corrections are kept, and the sets keep their ids.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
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
    project = Project(source, model, partial=partial, sets=ANEW, **options)
    if output is not None:
        project.guard(output, Content.ANALYSIS, force)
    log = None if changes is None else _guard_log(changes, output, force, project)
    result = Detection(project)
    with ExitStack() as stack:  # the list of changes takes its place only with the output
        if log:
            rows = change_log.change_cells(result.changes())
            table = sheet_bytes(log.path, change_log.HEADER, rows)
            stack.enter_context(log.staged()).write_bytes(table)
        if output is not None:
            project.write(output, force=force, align=align)
    return result


def _guard_log(
    changes: PathName, output: PathName | None, force: bool, project: Project
) -> Destination:
    require_earlier(project)
    log = project.guard(changes, Content.TABLE, force, change_log.HEADER)
    if output is not None and log.path.resolve().is_relative_to(
        Path(output).expanduser().resolve()
    ):
        raise InputError(
            f"{changes}: the list of changes needs a place of its own, beside the output"
        )
    return log


def write(result: Detection, output: PathName, *, force: bool = False, align: bool = True) -> None:
    """Write a copy of the input, with the cognate sets of a detection added.

    Parameters
    ----------
    result : Detection
        What `cognate_detect` returned.
    output : path
        Where to write the words with their sets. A name that ends in `.tsv` gives a wordlist, and
        any other name gives a CLDF folder.
    force : bool
        Whether to replace an output that exists already. An output that holds your edits is kept.
    align : bool
        Whether to write alignments into the output.

    Returns
    -------
    None

    Examples
    --------
    >>> result = lingpy_em.cognate_detect("examples/european.tsv")
    >>> lingpy_em.write(result, "cognates.tsv")  # a wordlist
    >>> lingpy_em.write(result, "cognates")  # a CLDF folder
    """
    result.project.write(output, force=force, align=align)


@takes_options
def make_report(
    source: Source,
    output: PathName,
    *,
    force: bool = False,
    model: str | None = None,
    partial: bool = False,
    **options: Unpack[ForDetection],
) -> Detection:
    """Detect cognates, and show the evidence in one HTML page that works offline.

    If the source is an earlier output, and you give no option for the detection, the page shows
    the sets as they are in that output.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    output : path
        Where to write the page. The name must end in `.html`.
    force : bool
        Whether to replace a page that exists already.
    model : "default" or "paper"
        The detector. "paper" is the model of MacSween & Caines (2020).
    partial : bool
        Whether to work with sets of morphemes, and not of whole words.

    Returns
    -------
    Detection
        The result that the page shows.

    Examples
    --------
    >>> result = lingpy_em.make_report("examples/european.tsv", "report.html")
    """
    lexicon, others = (
        read_source(source, options),
        among(options, JudgementOptions, DetectorOptions, RunOptions),
    )
    sets = ANEW
    if lexicon.output and not (partial or asks_for_detection(model, options)):
        sets, partial = as_in_output(lexicon), lexicon.output.written.partial
    project = Project(lexicon, model, partial=partial, sets=sets, **others)
    project.report(output, force=force)
    return Detection(project)
