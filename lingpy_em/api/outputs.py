"""The one guard of the files that we write.

An input is never replaced, and any other file only with `force`. Even then, nobody's work is lost:

- An output in which we can see a person's work is refused.
- An output whose seal shows that nobody has touched it is replaced.
- Of any other file, a copy is kept. Most tables have no place for a seal.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from lingpy_em.api.reading import read
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.formats.edits import seal
from lingpy_em.formats.exports import pattern_table, question_table
from lingpy_em.formats.exports.pattern_table import TypedPattern, read_patterns
from lingpy_em.formats.exports.question_table import Answer, read_answers
from lingpy_em.formats.tables.rows import Shape
from lingpy_em.formats.tables.spreadsheet import DELIMITERS
from lingpy_em.formats.tables.table_file import read_table
from lingpy_em.reflex.split import Split
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import (
    LITTER,
    REPLACED,
    PathName,
    check_free,
    copy_whole,
    file_errors,
    is_same,
    keep_copy,
    staged,
)

#: A reconstruction keeps its copies in this folder of its own.
EDITED = "edited"
OPTIONS_WITH_FILES = (
    "weights", "profile", "patterns", "tree", "laws", "answers", "decisions", "reading", "concepts",
)  # fmt: skip
_ADVICE = "choose another name for the output"


class Content(Enum):
    """This says what an output is."""

    ANALYSIS = auto()  # a wordlist or a CLDF folder, with cognate sets
    HISTORY = auto()  # the folder of a reconstruction
    TABLE = auto()  # for a spreadsheet
    PREDICTIONS = auto()  # in the format of the shared task
    TEXT = auto()  # under any name
    PAGE = auto()
    MODEL = auto()


class Inputs(NamedTuple):
    """These are the things that a run reads."""

    files: Sequence[Path]
    lexicon: Lexicon | None = None
    #: The linguist's rows of patterns and answers, which a new reconstruction will have too.
    patterns: Sequence[TypedPattern] = ()
    answers: Sequence[Answer] = ()


def files_in(options: Mapping[str, Any]) -> list[Path]:
    """List the files that the options of a public function name."""
    values: list[Any] = [options.get(name) for name in OPTIONS_WITH_FILES]
    values += [item for value in values if type(value) in (list, tuple, set) for item in value]
    return [Path(value).expanduser() for value in values if isinstance(value, str | PathLike)]


def guard(
    output: PathName, content: Content, force: bool, inputs: Inputs, *headers: Sequence[str]
) -> "Destination":
    """Refuse an output that must not be written, before any work is spent on it.

    :param headers: Those that we write in such a table. Any other column is the linguist's.
    """
    destination = Destination(Path(output).expanduser(), content, force, inputs, headers)
    _check_name(destination.path, content)
    destination.check()
    return destination


@dataclass(frozen=True)
class Destination:
    """This is a place that `guard` has allowed, and the only way to write there."""

    path: Path
    content: Content
    force: bool
    inputs: Inputs
    headers: Sequence[Sequence[str]]

    def write(self, data: bytes) -> None:
        with self.staged() as new:
            new.write_bytes(data)

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """Give a place to write to, which then takes the output's place."""
        with staged(self.path) as new:
            yield new
            unsure = self.check()  # again, since the linguist may have saved edits meanwhile
            if self.content == Content.HISTORY:
                if (self.path / EDITED).is_dir():
                    copy_whole(self.path / EDITED, new / EDITED)
                copies = [self.path / EDITED / keep_copy(file, new / EDITED) for file in unsure]
            else:
                folder = self.path.parent / REPLACED
                copies = [
                    folder / keep_copy(file, folder) for file in unsure if not is_same(file, new)
                ]
        for copy in copies:
            logging.getLogger("lingpy_em").warning(
                "What was replaced may hold your edits, so it is kept as %s", copy
            )

    def check(self) -> list[Path]:
        """Refuse what must stay, and list what may be replaced only if a copy is kept."""
        path, source = self.path, self.inputs.lexicon
        is_analysis = self.content == Content.ANALYSIS
        is_folder = self.content == Content.HISTORY or (is_analysis and not seal.is_wordlist(path))
        spared = list(self.inputs.files)
        if source and not (is_analysis and source.checksum):  # else its edits are carried on
            spared += source.files()
        with file_errors(path, "write"):
            if is_folder and path.is_dir() and all(x.name in LITTER for x in path.iterdir()):
                return []
            check_free(path, self.force, spared, is_folder)
            if not path.exists() or self.content in (Content.PAGE, Content.MODEL):
                return []
            if self.content == Content.HISTORY:
                return _check_history(path, self.inputs)
            if is_folder:
                _check_all_ours(path, seal.our_entry(path).get(seal.FILES, ()))
            elif path.name in seal.our_entry(path.parent).get(seal.FILES, ()):
                raise InputError(f"{path} is part of a CLDF output; choose another name")
            if self.headers:
                _check_columns(path, self.headers)
            return [] if _check_analysis(path, source if is_analysis else None) else [path]


def _check_name(path: Path, content: Content) -> None:
    suffix = path.suffix.lower()
    if content == Content.ANALYSIS and suffix in (".csv", ".xlsx", ".xls", ".ods"):
        raise InputError(f"{path}: end a table's name in .tsv, which spreadsheets open too")
    if content == Content.TABLE and suffix not in DELIMITERS:
        raise InputError(f"{path}: the output is a table, so end its name in .tsv or .csv")
    if content == Content.PAGE and suffix not in (".html", ".htm"):
        raise InputError(f"{path}: a report is a web page, so end its name in .html")
    if content == Content.PREDICTIONS:
        if suffix in (".csv", ".xlsx"):
            raise InputError(f"{path}: the task's format is tab-separated, so end the name in .tsv")
        if path.exists() and path.name.startswith(tuple(f"{kind}-" for kind in Split._fields)):
            raise InputError(f"{path} is one of the task's own files; choose another name")


def _check_all_ours(folder: Path, names: Sequence[str]) -> None:
    """:param names: The files and folders that an earlier run has left in it."""
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        is_ours = name.as_posix() in names or name.parts[0] in names
        if not (is_ours or file.is_dir() or file.name in LITTER):
            raise InputError(f"{folder} holds {name}, which is not from an earlier run; {_ADVICE}")


def _check_columns(path: Path, headers: Sequence[Sequence[str]]) -> None:
    shared = [name for name in headers[0] if all(name in header for header in headers)]
    try:
        columns = read_table(path, Shape.of(*shared)).header
    except InputError:  # it is no such table
        return
    if all(Counter(columns) - Counter(header) for header in headers):
        raise InputError(f"{path} has columns of your own; {_ADVICE}")


def _check_history(folder: Path, inputs: Inputs) -> list[Path]:
    if not (intact := seal.files_of_history(folder)):
        raise InputError(f"{folder} exists, and is no folder of a reconstruction; {_ADVICE}")
    _check_all_ours(folder, [*intact, EDITED])
    if (table := folder / pattern_table.FILE).exists() and inputs.lexicon:
        carried_on = [row.work for row in inputs.patterns]
        if any(
            row.work not in carried_on for row in read_patterns(table, inputs.lexicon.languages)
        ):
            raise InputError(
                f"{table} holds your proto-sounds or notes, which would be lost; "
                f"add --patterns {table}, or {_ADVICE}"
            )
    if (table := folder / question_table.FILE).exists() and _answers(table) - _texts(
        inputs.answers
    ):
        raise InputError(
            f"{table} holds your proto-forms, which would be lost; "
            f"add --answers {table}, or {_ADVICE}"
        )
    changed = [folder / name for name, is_intact in intact.items() if not is_intact]
    for file in changed:
        if file.name != seal.ABOUT and not any(
            map(file.samefile, filter(Path.exists, inputs.files))
        ):
            raise InputError(f"{file} was changed after it was written; {_ADVICE}")
    return changed


def _texts(answers: Sequence[Answer]) -> Counter[str]:
    return Counter(answer.text for answer in answers)


def _answers(table: Path) -> Counter[str]:
    try:
        return _texts(read_answers(table))
    except InputError:  # its checksum still shows any edit
        return Counter()


def _check_analysis(path: Path, source: Lexicon | None) -> bool:
    """Refuse an output of a detection that holds edits. Return whether nothing can be lost.

    :param source: The input of the detection whose output would replace it.
    """
    if not (version := seal.format_version(path)):
        return False
    kind, is_sealed = seal.read_seal(path).kind, version > 1
    if kind == seal.COPY or (source and seal.is_source(path, source)):
        return is_sealed
    if kind == seal.DECIDED and source:
        return False
    advice = f"which would be lost; use it as the input, or {_ADVICE}"
    # A round may be run again, from the same input.
    if is_sealed and not (source and source.edited and kind == seal.edited_in(source)):
        raise InputError(f"{path} holds edits, {advice}")
    try:
        earlier = read(path)
    except InputError:
        return False
    if lost := _edited_concepts(earlier) - (_edited_concepts(source) if source else set()):
        raise InputError(f"{path} holds your edits of {some(sorted(lost), 3)}, {advice}")
    return is_sealed


def _edited_concepts(lexicon: Lexicon) -> set[str]:
    analyses = lexicon.output.sets if lexicon.output else ()
    return {lexicon.words[row].concept for sets in analyses for row, m in sets if m.is_edited}
