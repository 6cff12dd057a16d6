"""The one reader and the one writer of datasets."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import Reading
from lingpy_em.formats.cldf.locate import locate
from lingpy_em.formats.columns import headers
from lingpy_em.formats.edits.seal import COPY, format_version, read_seal
from lingpy_em.formats.sheets.advice import Read
from lingpy_em.formats.sheets.layouts import read_wordlist
from lingpy_em.formats.sheets.reading_file import readings_for
from lingpy_em.formats.sources.folders import lists_in
from lingpy_em.formats.sources.joining import SourceFile, join
from lingpy_em.formats.sources.option_routing import ListToRead, read_each
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.workbook import sheets_of_lists
from lingpy_em.formats.wordlists.options import Options
from lingpy_em.formats.wordlists.reader import CONCEPT, from_lingpy
from lingpy_em.formats.wordlists.writer import write_wordlist
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import file_errors
from lingpy_em.support.memory import no_cycle_search

if TYPE_CHECKING:
    import lingpy
    import pycldf

OneSource: TypeAlias = "str | PathLike[str] | lingpy.Wordlist | pycldf.Dataset | Lexicon"
Source: TypeAlias = "OneSource | Sequence[OneSource]"

_OF_ONE_LANGUAGE = Shape({"concept": CONCEPT, "form": headers.TRANSCRIPTIONS + headers.FORM})


class _File(NamedTuple):
    #: A path, or a list that is in memory.
    content: Any
    #: How the user knows the source that it is, or is a part of.
    source: Path
    #: What it is called there, if the source has a file or a sheet for each language.
    part: str = ""
    sheet: str | None = None

    @property
    def is_table(self) -> bool:
        return isinstance(self.content, Path) and self.content.suffix.lower() != ".json"


def read(
    source: Source, named: Sequence[str] = (), across: bool = False, **options: Any
) -> Lexicon:
    """The words of a Wordlist, a CLDF dataset, a path or an installed dataset's id; or of several.

    :param named: The columns that other options name.
    :param across: Whether they are to be compared across meanings.
    :param options: The fields of `Options`.
    """
    lexicon, doubts, *_ = read_with_doubts(source, Options(**options), named, across=across)
    if doubts or not lexicon:
        raise InputError("; and ".join(doubts))
    return lexicon


@no_cycle_search()
def read_with_doubts(
    source: Source,
    options: Options,
    named: Sequence[str] = (),
    as_advised: bool = False,
    across: bool = False,
) -> Read:
    """:param as_advised: Whether to give the words as the advice of the doubts would read them."""
    sources = list(source) if isinstance(source, list | tuple) else [source]
    files, skipped = list[_File](), list[str]()
    for one in sources:
        files += _files_of(one, skipped)
    if not files:
        raise InputError("no source is named")
    tables = [x.content for x in files if x.is_table]
    if twice := [x for x, n in Counter(x.resolve() for x in tables).items() if n > 1]:
        raise InputError(f"{twice[0]}: this file is named twice")
    readings = readings_for(options.reading, tables)
    if options.sheet is None:
        files = [y for x in files for y in _sheets_of(x, readings, skipped)]
    if not files[1:] and (options.concepts is not None or options.join):
        raise InputError("--concepts and --join are for several sources; name a further one")
    if files[1:]:
        members = [
            ListToRead(
                x.source,
                x.is_table and not format_version(x.content),
                partial(_read_one, x, readings, named),
            )
            for x in files
        ]
        found, notes = read_each(members, options)
    else:
        found, notes = [_read_one(files[0], readings, named, replace(options, reading=None))], []
    doubts = [doubt for x in found for doubt in x.doubts]
    lexicons = [(as_advised and x.advised) or x.lexicon for x in found]
    proposed = [
        y for x, file in zip(found, files, strict=True) for y in x.readings if not file.sheet
    ]
    if not (files[1:] and all(lexicons)):
        return Read(None if files[1:] else lexicons[0], doubts, proposed)
    name = " + ".join(dict.fromkeys(str(x.source) for x in files))
    lexicon = join(_named(files, list(filter(None, lexicons))), name, options, across)
    lexicon.notes.extend(notes)
    if skipped:
        lexicon.notes.append(f"Not read, since they are no tables: {some(skipped)}")
    return Read(lexicon, doubts, proposed)


def _files_of(source: OneSource, skipped: list[str]) -> list[_File]:
    if isinstance(source, Lexicon):
        return [_File(source, Path(source.table.name))]
    if "lingpy" in sys.modules and isinstance(source, sys.modules["lingpy"].Wordlist):
        return [_File(source, Path("Wordlist"))]
    if "pycldf" in sys.modules and isinstance(source, sys.modules["pycldf"].Dataset):
        metadata = Path(source.directory, source.filename)
        source = metadata if metadata.exists() else Path(source.directory, "forms.csv")
    if not isinstance(source, str | PathLike):
        raise InputError(
            f"expected a Wordlist, a CLDF Dataset or a path, not {type(source).__name__}"
        )
    with file_errors(source, "read"):
        path = locate(Path(source))
        if not path.is_dir():
            is_cldf = path.suffix.lower() == ".json" or path.name == "forms.csv"
            home = path.resolve().parent
            return [
                _File(path, (home.parent if home.name == "cldf" else home) if is_cldf else path)
            ]
        lists, others = lists_in(path)
    skipped += others
    return [_File(x, path, x.name) for x in lists]


def _sheets_of(file: _File, readings: dict[Path, Reading], skipped: list[str]) -> list[_File]:
    """A workbook with a sheet for each language is read as a folder is."""
    if not file.is_table or file.part or file.content in readings:
        return [file]
    with file_errors(file.content, "read"):
        sheets = sheets_of_lists(file.content, _OF_ONE_LANGUAGE, headers.LANGUAGE)
    skipped += [name for name, is_list in sheets.items() if not is_list]
    return [file._replace(part=x, sheet=x) for x, is_list in sheets.items() if is_list] or [file]


def _read_one(
    file: _File, readings: dict[Path, Reading], named: Sequence[str], options: Options
) -> Read:
    path = file.content
    if file.sheet:
        options = replace(options, sheet=file.sheet, language_name=file.sheet)
    if isinstance(path, Lexicon):
        if options != Options():
            raise InputError(f"{path.table.name} has been read; give these options to `read`")
        return Read(path)
    if not isinstance(path, Path):
        return Read(from_lingpy(path, options))
    with file_errors(path, "read"):
        if file.is_table:
            found = read_wordlist(path, options, readings.get(path), named)
        else:
            from lingpy_em.formats.cldf.reader import read_cldf  # pycldf is slow to import

            found = Read(read_cldf(path, options))
        if not (found.lexicon and found.lexicon.output):
            return found
        seal = read_seal(path if file.is_table else path.parent)
        sealed = replace(found.lexicon, checksum=seal.checksum, unedited=seal.kind == COPY)
        return Read(sealed)


def _named(files: Sequence[_File], lexicons: Sequence[Lexicon]) -> list[SourceFile]:
    """A source goes by its last name, unless another has the same."""
    homes = {x.source for x in files}
    uses = Counter(home.resolve().name for home in homes)
    found: list[SourceFile] = []
    for file, lexicon in zip(files, lexicons, strict=True):
        last = file.source.resolve().name
        source = name = last if uses[last] == 1 else file.source.as_posix()
        if file.part:
            name = f"{source}/{file.part}"
            source = source if len(lexicon.languages.names) == 1 else name
        if name in (x.name for x in found):
            raise InputError(f"{file.source}: this source is named twice")
        found.append(SourceFile(name, lexicon, source))
    return found


def write_analysis(lexicon: Lexicon, analysis: Analysis, path: Path, cldf: bool, seal: str) -> None:
    if cldf:
        from lingpy_em.formats.cldf.writer import write_cldf  # pycldf is slow to import

        write_cldf(lexicon, analysis, path, seal)
    else:
        write_wordlist(lexicon, analysis, path, seal)
