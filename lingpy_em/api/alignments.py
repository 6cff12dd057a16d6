"""Handing cognate sets and their alignments to LingPy and LingRex."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lingpy_em.align.sets import aligned
from lingpy_em.api.docstrings import documented
from lingpy_em.api.reading import read_source
from lingpy_em.api.sets import choose_sets
from lingpy_em.formats.columns.own_columns import COGID
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.wordlists.for_alignments import alignment_rows, inherited
from lingpy_em.support.files import PathName
from lingpy_em.support.on_demand import import_lingpy
from lingpy_em.support.workers import Workers

if TYPE_CHECKING:
    import lingpy


@documented()
def to_alignments(
    source: Source,
    *,
    sets: str | None = None,
    partial: bool = False,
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
    progress: bool = False,
) -> "lingpy.Alignments":
    """Make a `lingpy.Alignments` of the cognate sets, which is ready for LingRex too.

    The sets are aligned already. Morphemes have a `+` between them, also where they end at a tone.
    A loan, or a word without a set, gets a set of its own. Rows without sounds are left out, and so
    are predictions and excluded languages.

    Parameters
    ----------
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
    lexicon, workers = read_source(source, locals()), Workers(jobs, progress)
    chosen = choose_sets(lexicon, sets, partial, workers)
    analysis = aligned(inherited(chosen.grouping.of_descent.parted(chosen.analysis)))
    rows = alignment_rows(lexicon, analysis)
    return import_lingpy().Alignments(rows, ref=COGID[analysis.partial].lower())
