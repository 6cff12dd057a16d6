"""The comparative method: patterns, proto-forms, sound laws and a tree."""

from typing import Unpack

from lingpy_em.api.guidance import ancestors_in
from lingpy_em.api.history import Reconstruction
from lingpy_em.api.options import ForHistory, Names, takes_options
from lingpy_em.api.project import Project
from lingpy_em.formats.dataset import Source
from lingpy_em.support.files import PathName


@takes_options
def reconstruct(
    source: Source,
    *,
    partial: bool = False,
    output: PathName | None = None,
    force: bool = False,
    **options: Unpack[ForHistory],
) -> Reconstruction:
    """Find a family's history: its tree, the sound changes on each branch, and its proto-forms.

    Without your own forms, sounds or laws, the result is a draft. What you give is kept exactly,
    and the rest is fitted around it.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    partial : bool
        Whether you want sets of morphemes, if the source has both kinds or has no sets.
    output : path
        The folder to write the tables, the tree and a report to. Without it, nothing is written.
    force : bool
        Whether to replace an output that exists already. An output that holds your edits is kept.

    Returns
    -------
    Reconstruction
        The tree, the changes, the forms at each node, and what follows from them.

    Examples
    --------
    >>> found = lingpy_em.reconstruct("examples/polynesian.tsv", proto="Proto-Polynesian")
    >>> "*t > k" in [str(law) for law in found.laws if law.language == "Hawaiian"]
    True
    """
    project = for_history(Project(source, partial=partial, **options))
    if output is not None:
        project.write_history(output, force=force)
    return project.history


@takes_options
def publish(
    source: Source,
    output: PathName,
    *,
    part: Names = (),
    partial: bool = False,
    force: bool = False,
    **options: Unpack[ForHistory],
) -> list[str]:
    """Write what `reconstruct` finds as a comparative study, for Word or for XeLaTeX.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    output : path
        The document, whose name ends in `.docx` or `.tex`. With `.svg` or `.pdf`, it is only the
        tree.
    part : str or list of str
        The parts to write: "method", "tree", "inventory", "reflexes", "changes" or "etymologies".
        By default, all are written.
    partial : bool
        Whether you want sets of morphemes, if the source has both kinds or has no sets.
    force : bool
        Whether to replace an output that exists already. A copy of it is kept.

    Returns
    -------
    list of str
        Notes on the reconstruction and on the file.

    Examples
    --------
    >>> notes = lingpy_em.publish("examples/polynesian.tsv", "paper.tex", part="reflexes")
    >>> notes[-2:]
    ['Parts: reflexes', 'Compile it with XeLaTeX']
    """
    project = for_history(Project(source, partial=partial, **options))
    return project.publish(output, part=part, force=force)


def for_history(project: Project) -> Project:
    """A proto-language that has no place in the tree must have no bearing on the sets."""
    project.unused = [x for x in ancestors_in(project.lexicon) if x not in project.guidance.placed]
    return project
