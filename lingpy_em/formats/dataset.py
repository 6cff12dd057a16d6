"""The one reader and the one writer of datasets."""

import sys
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.cldf.locate import locate
from lingpy_em.formats.edits.seal import COPY, read_seal
from lingpy_em.formats.wordlists.layouts import Read, read_wordlist
from lingpy_em.formats.wordlists.options import Reading
from lingpy_em.formats.wordlists.reader import from_lingpy
from lingpy_em.formats.wordlists.writer import write_wordlist
from lingpy_em.support.errors import InputError
from lingpy_em.support.files import file_errors

if TYPE_CHECKING:
    import lingpy
    import pycldf

Source: TypeAlias = "str | PathLike[str] | lingpy.Wordlist | pycldf.Dataset | Lexicon"


def read(source: Source, **options: Any) -> Lexicon:
    """The words of a Wordlist, a CLDF dataset, a path or an installed dataset's id.

    :param options: The fields of `Reading`.
    """
    lexicon, doubt = read_with_doubt(source, Reading(**options))
    if doubt:
        raise doubt
    return lexicon


def read_with_doubt(source: Source, reading: Reading) -> Read:
    if isinstance(source, Lexicon):
        if reading != Reading():
            raise InputError(f"{source.table.name} has been read; give these options to `read`")
        return Read(source, None)
    if "lingpy" in sys.modules and isinstance(source, sys.modules["lingpy"].Wordlist):
        return Read(from_lingpy(source, reading), None)
    if "pycldf" in sys.modules and isinstance(source, sys.modules["pycldf"].Dataset):
        metadata = Path(source.directory, source.filename)
        source = metadata if metadata.exists() else Path(source.directory, "forms.csv")
    if not isinstance(source, str | PathLike):
        raise InputError(
            f"expected a Wordlist, a CLDF Dataset or a path, not {type(source).__name__}"
        )
    with file_errors(source, "read"):
        path = locate(Path(source))
        if is_cldf := path.suffix.lower() == ".json":
            from lingpy_em.formats.cldf.reader import read_cldf  # pycldf is slow to import

            found = Read(read_cldf(path, reading), None)
        else:
            found = read_wordlist(path, reading)
        if not found.lexicon.output:
            return found
        seal = read_seal(path.parent if is_cldf else path)
        sealed = replace(found.lexicon, checksum=seal.checksum, unedited=seal.kind == COPY)
        return Read(sealed, None)


def write_analysis(lexicon: Lexicon, analysis: Analysis, path: Path, cldf: bool, seal: str) -> None:
    if cldf:
        from lingpy_em.formats.cldf.writer import write_cldf  # pycldf is slow to import

        write_cldf(lexicon, analysis, path, seal)
    else:
        write_wordlist(lexicon, analysis, path, seal)
