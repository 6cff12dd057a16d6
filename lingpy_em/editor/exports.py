"""The files that the editor offers. Each is what a command would write from the saved output."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.api.exports import candidate_table, export
from lingpy_em.api.fieldwork import check, fill
from lingpy_em.api.project import Project
from lingpy_em.api.relatedness import relate
from lingpy_em.api.sets import as_in_output
from lingpy_em.data.decision import Decision
from lingpy_em.editor.projects import read_output, write_output
from lingpy_em.editor.unwritten import on_history
from lingpy_em.formats.exports.decision_table import HEADER, decision_rows
from lingpy_em.formats.tables.spreadsheet import ENCODING, sheet_bytes
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import file_errors


class Snapshot(NamedTuple):
    #: It is frozen.
    project: Project
    #: All of the work's, also those that are in the project's start.
    decisions: list[Decision]


Writer = Callable[[Snapshot, Path], object]


class Offer(NamedTuple):
    #: The end of the file's name. One that ends in .zip is a folder.
    ending: str
    title: str
    write: Writer


def _of_project(write: Callable[[Project, Path], object]) -> Writer:
    return lambda work, path: write(work.project, path)


def _of_output(command: Callable[..., object], *words: str) -> Writer:
    def write(work: Snapshot, path: Path) -> object:
        write_output(project := work.project, output := path.with_name("source.tsv"))
        lexicon, options = read_output(output), dict[str, Any]()
        if command is not relate:
            options = {"sets": as_in_output(lexicon), "decisions": on_history(project.sheet)}
        if words == ("newick",):  # the root may be from an option
            options["outgroup"] = project.guidance.outgroup
        return command(lexicon, *words, output=path, jobs=project.workers.jobs, **options)

    return write


def _of_content(content: Callable[[Snapshot, Path], bytes]) -> Writer:
    def write(work: Snapshot, path: Path) -> None:
        with file_errors(path, "write"):
            path.write_bytes(content(work, path))

    return write


_tree = _of_content(lambda work, _: work.project.history.tree.encode())
_candidates = _of_content(lambda work, x: candidate_table(work.project, x).text.encode(ENCODING))
_decisions = _of_content(lambda work, x: sheet_bytes(x, HEADER, decision_rows(work.decisions)))

OFFERS = {
    "wordlist": Offer(
        "cognates.tsv",
        "The words with their sets, for a spreadsheet or EDICTOR",
        _of_project(write_output),
    ),
    "cldf": Offer("cldf.zip", "The same as a CLDF dataset", _of_project(Project.write)),
    "report": Offer(
        "report.html",
        "These pages as one file, to send to a colleague",
        _of_project(Project.report),
    ),
    "decisions": Offer("decisions.tsv", "Your decisions, as a table", _decisions),
    "history": Offer(
        "history.zip",
        "The tree, the sound changes and the proto-forms",
        _of_project(Project.write_history),
    ),
    "docx": Offer("study.docx", "A comparative study, for Word", _of_project(Project.publish)),
    "tex": Offer("study.tex", "The same for XeLaTeX", _of_project(Project.publish)),
    "svg": Offer("tree.svg", "The tree with its innovations, as SVG", _of_project(Project.publish)),
    "pdf": Offer("tree.pdf", "The same as PDF", _of_project(Project.publish)),
    "tree": Offer("tree.nwk", "The tree as the editor shows it, in the Newick format", _tree),
    "newick": Offer(
        "word-tree.nwk",
        "A tree from the shared words alone",
        _of_output(export, "newick"),
    ),
    "beast": Offer("beast.nex", "NEXUS for BEAST", _of_output(export, "beast")),
    "mrbayes": Offer("mrbayes.nex", "NEXUS for MrBayes", _of_output(export, "mrbayes")),
    "splitstree": Offer("splitstree.nex", "NEXUS for SplitsTree", _of_output(export, "splitstree")),
    "correspondences": Offer(
        "correspondences.tsv",
        "The sound correspondences of each two languages",
        _of_output(export, "correspondences"),
    ),
    "candidates": Offer(
        "candidates.tsv", "Each word's best candidates outside its set, with reasons", _candidates
    ),
    "fill": Offer(
        "missing-words.tsv",
        "Predictions of the words that are not yet recorded",
        _of_output(fill),
    ),
    "check": Offer(
        "surprising-words.tsv",
        "Recorded words that differ from their prediction",
        _of_output(check),
    ),
    "relate": Offer(
        "relatedness.tsv", "The test of whether the languages are related", _of_output(relate)
    ),
}


def exported(work: Snapshot, kind: str, folder: Path) -> Path:
    """Write the file into this empty folder."""
    if kind not in OFFERS:
        raise InputError(f"there is no export {kind!r}")
    path = folder / OFFERS[kind].ending
    if path.suffix != ".zip":
        OFFERS[kind].write(work, path)
        return path
    OFFERS[kind].write(work, unpacked := path.with_suffix(""))
    return Path(shutil.make_archive(str(unpacked), "zip", unpacked))
