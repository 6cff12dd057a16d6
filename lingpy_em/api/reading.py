"""The first step of every public function that takes a dataset."""

from collections.abc import Mapping, Sequence
from typing import Any

from lingpy_em.api.docstrings import documented
from lingpy_em.api.recovery import with_recovered_edits
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats import dataset
from lingpy_em.formats.dataset import Source
from lingpy_em.formats.wordlists.options import Reading
from lingpy_em.support.files import PathName
from lingpy_em.support.settings import fields_in
from lingpy_em.support.workers import Workers


def read_source(source: Source, arguments: Mapping[str, Any]) -> Lexicon:
    """:param arguments: Those of a public function, among which are the options for reading."""
    lexicon = dataset.read(source, **fields_in(arguments, Reading))
    return with_recovered_edits(lexicon, Workers(**fields_in(arguments, Workers)).local())


@documented()
def read(
    source: Source,
    *,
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
) -> Lexicon:
    """Read a wordlist or a CLDF dataset, in the same way as all commands do.

    Use it to see how your data is understood, or to read it once for several functions.

    Parameters
    ----------

    Returns
    -------
    Lexicon
        The words, with the cognate sets that the source has.

    Examples
    --------
    >>> lexicon = lingpy_em.read("examples/fieldnotes.csv", layout="wide")
    >>> word = lexicon.words[0]
    >>> word.language, word.concept, word.segments
    ('English', 'hand', ('h', 'æ', 'n', 'd'))
    """
    return read_source(source, locals())
