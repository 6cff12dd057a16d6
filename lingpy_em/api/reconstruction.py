"""The comparative method: patterns, proto-forms, sound laws and a tree."""

from typing import Unpack

from lingpy_em.api.guidance import ancestors_in
from lingpy_em.api.history import Reconstruction
from lingpy_em.api.options import ForHistory, takes_options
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
    project = Project(source, partial=partial, **options)
    project.unused = [x for x in ancestors_in(project.lexicon) if x not in project.guidance.placed]
    if output is not None:
        project.write_history(output, force=force)
    return project.history
