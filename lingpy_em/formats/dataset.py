"""The one reader and the one writer of datasets."""

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from lingpy_em.data.analysis import Analysis
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.data.reading import Reading
from lingpy_em.formats.cldf.locate import locate
from lingpy_em.formats.edits.seal import COPY, format_version, read_seal
from lingpy_em.formats.sheets.advice import Read
from lingpy_em.formats.sheets.layouts import read_wordlist
from lingpy_em.formats.sheets.reading_file import readings_for
from lingpy_em.formats.sources.folders import lists_in
from lingpy_em.formats.sources.joining import SourceFile, join
from lingpy_em.formats.wordlists.options import LONG, Options, as_names
from lingpy_em.formats.wordlists.reader import from_lingpy
from lingpy_em.formats.wordlists.writer import write_wordlist
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import file_errors

if TYPE_CHECKING:
    import lingpy
    import pycldf

OneSource: TypeAlias = "str | PathLike[str] | lingpy.Wordlist | pycldf.Dataset | Lexicon"
Source: TypeAlias = "OneSource | Sequence[OneSource]"


class Opened(NamedTuple):
    """Only sources that could not be read at all have no words."""

    lexicon: Lexicon | None
    #: Why the reading is not believable, for each file.
    doubts: list[str]
    #: The best that we can propose. They follow the advice of the doubts.
    readings: list[Reading]


class _File(NamedTuple):
    #: A path, or a list that is in memory.
    content: Any
    #: How the user knows the source that it is, or is a part of.
    source: Path
    in_folder: bool = False

    @property
    def is_table(self) -> bool:
        return isinstance(self.content, Path) and self.content.suffix.lower() != ".json"


def read(source: Source, named: Sequence[str] = (), **options: Any) -> Lexicon:
    """The words of a Wordlist, a CLDF dataset, a path or an installed dataset's id; or of several.

    :param named: The columns that other options name.
    :param options: The fields of `Options`.
    """
    lexicon, doubts, _ = read_with_doubts(source, Options(**options), named)
    if doubts or not lexicon:
        raise InputError("; and ".join(doubts))
    return lexicon


def read_with_doubts(
    source: Source, options: Options, named: Sequence[str] = (), as_advised: bool = False
) -> Opened:
    """:param as_advised: Whether to give the words as the advice of the doubts would read them."""
    sources = list(source) if isinstance(source, list | tuple) else [source]
    _check_not_split(sources)
    files, skipped = list[_File](), list[str]()
    for one in sources:
        files += _files_of(one, skipped)
    if not files:
        raise InputError("no source is named")
    tables = [x.content for x in files if x.is_table]
    if twice := [x for x, n in Counter(x.resolve() for x in tables).items() if n > 1]:
        raise InputError(f"{twice[0]}: this file is named twice")
    readings = readings_for(options.reading, tables)
    if not files[1:] and (options.concepts is not None or options.join):
        raise InputError("--concepts and --join are for several sources; name a further one")
    found = _read_each(files, replace(options, reading=None), readings, named)
    doubts = [str(x.doubt) for x in found if x.doubt]
    lexicons = [(as_advised and x.advised) or x.lexicon for x in found]
    proposed = [x.reading for x in found if x.reading]
    if not (files[1:] and all(lexicons)):
        return Opened(None if files[1:] else lexicons[0], doubts, proposed)
    members = _members(files, list(filter(None, lexicons)))
    lexicon = join(members, " + ".join(dict.fromkeys(str(x.source) for x in files)), options)
    if skipped:
        lexicon.notes.append(f"Not read, since they are no tables: {some(skipped)}")
    return Opened(lexicon, doubts, proposed)


def _check_not_split(sources: Sequence[OneSource]) -> None:
    """A shell makes two sources of a name with a space."""
    if sources[1:] and all(isinstance(x, str | PathLike) for x in sources):
        whole = " ".join(map(str, sources))
        with suppress(OSError):  # together they may be too long for a name
            if Path(whole).exists():
                raise InputError(f'put a name with spaces between quotation marks: "{whole}"')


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
    return [_File(x, path, in_folder=True) for x in lists]


def _read_each(
    files: Sequence[_File], options: Options, readings: dict[Path, Reading], named: Sequence[str]
) -> list[Read]:
    """The options describe the last source that may need them. The others get only its layout."""
    if not files[1:]:
        return [_read_one(files[0], options, readings, named)]
    own = replace(options, exclude_language=(), one_family=False, concepts=None, join=())
    foreign = [x for x in files if x.is_table and not format_version(x.content)]
    described = (foreign or files)[-1].source
    found: list[Read] = []
    for file in files:
        said = own if file.source == described else Options()
        one = _read_one(file, said, readings, named)
        there = one.lexicon.languages if one.doubt and one.lexicon else None
        if names := [x for x in as_names(options.exclude_language) if there and there.get(x)]:
            one = _read_one(file, replace(said, exclude_language=names), readings, named)
        if one.doubt and file.source != described:
            if options.layout != LONG:
                one = _read_one(file, Options(layout=options.layout), readings, named)
            hint = "options describe the last table, so name this one last, or use --reading"
            one = one._replace(doubt=one.doubt and InputError(f"{one.doubt} ({hint})"))
        found.append(one)
    return found


def _read_one(
    file: _File, options: Options, readings: dict[Path, Reading], named: Sequence[str]
) -> Read:
    path = file.content
    if isinstance(path, Lexicon):
        if options != Options():
            raise InputError(f"{path.table.name} has been read; give these options to `read`")
        return Read(path, None)
    if not isinstance(path, Path):
        return Read(from_lingpy(path, options), None)
    with file_errors(path, "read"):
        if file.is_table:
            found = read_wordlist(path, options, readings.get(path), named)
        else:
            from lingpy_em.formats.cldf.reader import read_cldf  # pycldf is slow to import

            found = Read(read_cldf(path, options), None)
        if not (found.lexicon and found.lexicon.output):
            return found
        seal = read_seal(path if file.is_table else path.parent)
        sealed = replace(found.lexicon, checksum=seal.checksum, unedited=seal.kind == COPY)
        return Read(sealed, None)


def _members(files: Sequence[_File], lexicons: Sequence[Lexicon]) -> list[SourceFile]:
    """A source goes by its last name, unless another has the same."""
    homes = {x.source for x in files}
    uses = Counter(home.resolve().name for home in homes)
    found: list[SourceFile] = []
    for file, lexicon in zip(files, lexicons, strict=True):
        last = file.source.resolve().name
        source = name = last if uses[last] == 1 else file.source.as_posix()
        if file.in_folder:
            name = f"{source}/{file.content.name}"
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
