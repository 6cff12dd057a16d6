"""The files that the editor offers. Each is what a command would write from the saved output."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.api.exports import export
from lingpy_em.api.fieldwork import check, fill
from lingpy_em.api.project import Project
from lingpy_em.api.relatedness import relate
from lingpy_em.api.sets import as_in_output
from lingpy_em.data.decision import OF_HISTORY
from lingpy_em.editor.folder import write_output
from lingpy_em.formats.dataset import read
from lingpy_em.support.errors import InputError


class Offer(NamedTuple):
    #: The end of the file's name. One that ends in .zip is a folder.
    ending: str
    title: str
    write: Callable[[Project, Path], object]


def _from_output(command: Callable[..., object], *words: str) -> Callable[[Project, Path], object]:
    def write(project: Project, path: Path) -> object:
        write_output(project, output := path.with_name("source.tsv"))
        lexicon, options = read(output), dict[str, Any]()
        if command is not relate:
            options["sets"] = as_in_output(lexicon)
            options["decisions"] = [x for x in project.decisions if x.kind in OF_HISTORY]
        if words == ("newick",):
            options["outgroup"] = project.guidance.outgroup
        return command(lexicon, *words, output=path, jobs=project.workers.jobs, **options)

    return write


OFFERS = {
    "wordlist": Offer(
        "cognates.tsv", "The words with their sets, for a spreadsheet or EDICTOR", write_output
    ),
    "cldf": Offer("cldf.zip", "The same as a CLDF dataset", Project.write),
    "report": Offer(
        "report.html", "These pages as one file, to send to a colleague", Project.report
    ),
    "decisions": Offer("decisions.tsv", "Your decisions, as a table", Project.write_decisions),
    "history": Offer(
        "history.zip", "The tree, the sound changes and the proto-forms", Project.write_history
    ),
    "newick": Offer(
        "tree.nwk",
        "A tree from the shared words, in the Newick format",
        _from_output(export, "newick"),
    ),
    "beast": Offer("beast.nex", "NEXUS for BEAST", _from_output(export, "beast")),
    "mrbayes": Offer("mrbayes.nex", "NEXUS for MrBayes", _from_output(export, "mrbayes")),
    "splitstree": Offer(
        "splitstree.nex", "NEXUS for SplitsTree", _from_output(export, "splitstree")
    ),
    "correspondences": Offer(
        "correspondences.tsv",
        "The sound correspondences of each two languages",
        _from_output(export, "correspondences"),
    ),
    "fill": Offer(
        "missing-words.tsv",
        "Predictions of the words that are not yet recorded",
        _from_output(fill),
    ),
    "check": Offer(
        "surprising-words.tsv",
        "Recorded words that differ from their prediction",
        _from_output(check),
    ),
    "relate": Offer(
        "relatedness.tsv", "The test of whether the languages are related", _from_output(relate)
    ),
}


def exported(project: Project, kind: str, folder: Path) -> Path:
    """Write the file into this empty folder."""
    if kind not in OFFERS:
        raise InputError(f"there is no export {kind!r}")
    path = folder / OFFERS[kind].ending
    if path.suffix != ".zip":
        OFFERS[kind].write(project, path)
        return path
    OFFERS[kind].write(project, unpacked := path.with_suffix(""))
    return Path(shutil.make_archive(str(unpacked), "zip", unpacked))
