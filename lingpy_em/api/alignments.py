"""Handing cognate sets and their alignments to LingPy and LingRex."""

from typing import TYPE_CHECKING, Unpack

from lingpy_em.align.sets import aligned
from lingpy_em.api.options import ForSets, takes_options
from lingpy_em.api.project import Project
from lingpy_em.formats.columns.own_columns import COGID
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.wordlists.for_alignments import alignment_rows, inherited
from lingpy_em.support.on_demand import import_lingpy

if TYPE_CHECKING:
    import lingpy


@takes_options
def to_alignments(
    source: Source, *, partial: bool = False, **options: Unpack[ForSets]
) -> "lingpy.Alignments":
    """Make a `lingpy.Alignments` of the cognate sets, which is ready for LingRex too.

    The sets are aligned already. Morphemes have a `+` between them, also where they end at a tone.
    A loan, or a word without a set, gets a set of its own. Rows without sounds are left out, and so
    are predictions and excluded languages.

    Parameters
    ----------
    source : path or other source
        The words, in any form that `read` takes.
    partial : bool
        Whether you want sets of morphemes, if the source has both kinds or has no sets.

    Returns
    -------
    lingpy.Alignments
        A new wordlist with the columns "doculect", "concept", "ipa", "tokens" and "alignment". The
        sets are in "cogid", or in "cogids" if they are sets of morphemes.

    Examples
    --------
    >>> alignments = lingpy_em.to_alignments("examples/european.tsv", sets="detected")
    >>> alignments[1, "cogid"] == alignments[2, "cogid"]  # English and German "hand"
    True
    """
    project = Project(source, partial=partial, **options)
    analysis = aligned(inherited(project.grouping.of_descent.parted(project.exported())))
    rows = alignment_rows(project.lexicon, analysis)
    return import_lingpy().Alignments(rows, ref=COGID[analysis.partial].lower())
