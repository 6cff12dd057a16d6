"""The folder of one work: its journal, and the ordinary files that other programs take."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lingpy_em.api.guidance import ancestors_in
from lingpy_em.api.options import (
    DetectorOptions,
    HistoryOptions,
    JudgementOptions,
    RunOptions,
    SetOptions,
    among,
)
from lingpy_em.api.project import Project
from lingpy_em.api.reading import read_source
from lingpy_em.api.sets import ANEW, CHOICES, COMPLETED, DETECTED, as_in_output
from lingpy_em.api.work import asks_for_detection
from lingpy_em.data.decision import OF_HISTORY, Decision
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.detect.fitted import Fitted
from lingpy_em.editor.journal import Journal, Step
from lingpy_em.formats.columns.headers import SETS, is_among
from lingpy_em.formats.dataset import write_analysis
from lingpy_em.formats.edits.seal import DECIDED, checksum
from lingpy_em.formats.exports.decision_table import HEADER, decision_rows
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import LITTER, REPLACED, file_errors, keep_copy, staged
from lingpy_em.support.workers import Watcher

JOURNAL, OUTPUT, HISTORY, ENDING = "journal.sqlite", "cognates.tsv", "history.tsv", "-work"
#: These are used at each start. All other options have done their part once the work has begun.
_LASTING = (*HistoryOptions.__annotations__, "weights")
_FILES = "patterns", "tree", "laws", "answers", "weights", "reading", "profile", "concepts"


def is_work(path: Path) -> bool:
    return (path / JOURNAL).is_file()


def check_own_sets(options: Mapping[str, Any]) -> None:
    """An output knows only the usual column as the linguist's own. Other sets would be guesses."""
    for name in {options.get("known"), options.get("sets")} - {None, True, False, *CHOICES}:
        if not is_among(str(name), SETS):
            raise InputError(f"in the editor, name your own sets with --set-column {name}")


class ChangedOutside(InputError):
    """Another program has changed the output since we saved it."""


class WorkFolder:
    def __init__(self, path: Path, run: Mapping[str, Any]) -> None:
        """:param run: The options of this start, of which only the number of cores is kept."""
        self.path, self.output, self._run = path, path / OUTPUT, among(run, RunOptions)
        self.name = path.resolve().name.removesuffix(ENDING)
        with file_errors(path, "write"):
            is_taken = path.is_file() or any(x.name not in LITTER for x in path.glob("*"))
            if is_taken and not is_work(path):
                raise InputError(f"{path} is no work of the editor; name another with --output")
            self._is_new = not path.exists()
            path.mkdir(parents=True, exist_ok=True)
        self.journal = Journal(path / JOURNAL)

    def close(self) -> None:
        """A folder that we have made for nothing is removed."""
        is_empty = self._is_new and not self.has_begun
        self.journal.close()
        if is_empty:
            shutil.rmtree(self.path, ignore_errors=True)

    @property
    def has_begun(self) -> bool:
        return self.journal.fact("options") is not None

    def first_project(self, lexicon: Lexicon, options: Mapping[str, Any]) -> Project:
        model, partial = options.get("model"), bool(options.get("partial"))
        groups = DetectorOptions, JudgementOptions, SetOptions, HistoryOptions
        chosen = among(options, *groups) | self._run
        if not (chosen.get("sets") or asks_for_detection(model, options)):
            has_own = lexicon.given.sets[partial or lexicon.partial]
            chosen["sets"] = COMPLETED if has_own else DETECTED  # no word is left without a set
            if lexicon.output and partial in (False, lexicon.output.written.partial):
                chosen["sets"], partial = as_in_output(lexicon), lexicon.output.written.partial
        return Project(lexicon, model, partial=partial, **chosen)

    def begin(
        self, project: Project, files: Sequence[Path], options: Mapping[str, Any], watch: Watcher
    ) -> Fitted:
        """Find the first sets. :param files: Those of the user, in which we note any change."""
        project.watched(watch)
        steps = [[x] for x in project.decisions if x.kind in OF_HISTORY]
        sources = {str(x.resolve()): _checksum(x) for x in files if x.is_file()}
        return self.begin_round(project, steps, options=_plain(options), sources=sources)

    def begin_round(self, project: Project, steps: Sequence[Step], **facts: Any) -> Fitted:
        """Start from this project's sets. Give its fit, which the next opening may use."""
        with self._scratch() as start:
            write_output(project, start)
            self.journal.begin_round(start.read_bytes(), steps, **facts)
        return project.fitted

    def go_on_with(self, sources: Sequence[Path], options: Mapping[str, Any]) -> None:
        """Take the words of a later command. Those that made the first sets cannot change."""
        first, now = self.journal.fact("options"), _plain(options)
        known = {Path(x).name for x in self.journal.fact("sources")} | {OUTPUT}
        if strangers := [str(x) for x in sources if x.is_file() and x.name not in known]:
            raise InputError(
                f"{self.path} was begun without {some(strangers)}; name a new folder with --output"
            )
        if others := [x for x in now if x not in _LASTING and now[x] != first.get(x)]:
            names = some([f"--{name.replace('_', '-')}" for name in others])
            raise InputError(
                f"{self.path} was begun with other options; leave out {names} to go on with it, "
                "or name a new folder with --output"
            )
        self.journal.remember(options=first | now)

    def changed_sources(self) -> list[str]:
        sources = self.journal.fact("sources").items()
        return [x for x, was in sources if Path(x).is_file() and _checksum(Path(x)) != was]

    @property
    def lasting_options(self) -> dict[str, Any]:
        options = self.journal.fact("options")
        return {name: options[name] for name in _LASTING if name in options} | self._run

    def open(self, watch: Watcher, fit: Fitted | None = None) -> Project:
        """Give the project as it was when this round began."""
        with self._scratch() as start:
            start.write_bytes(self.journal.start() or b"")
            lexicon = read_source(start, {})
        project = self.project_on(replace(lexicon, table=replace(lexicon.table, name=self.name)))
        project.watched(watch)
        project.earlier_fit = fit
        return project

    def project_on(self, lexicon: Lexicon, anew: bool = False) -> Project:
        """:param lexicon: An output of this work."""
        if not lexicon.output:
            raise InputError(f"{lexicon.table.name} has lost the columns that lingpy-em wrote")
        options, written = self.lasting_options, lexicon.output.written
        ancestors = ancestors_in(lexicon)
        if len(ancestors) == 1 and not options.keys() & {"proto", "clade", "tree"}:
            options["proto"] = ancestors[0]
        if anew:
            options |= {"known": lexicon.output.kept_known or None}
        sets = ANEW if anew else as_in_output(lexicon)
        return Project(lexicon, partial=written.partial, sets=sets, **options)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        with file_errors(self.path, "write"), TemporaryDirectory(prefix="lingpy-em-") as folder:
            yield Path(folder, OUTPUT)

    def is_changed_outside(self) -> bool:
        with file_errors(self.output, "read"):
            return self.output.exists() and self._is_foreign(self.output)

    def _is_foreign(self, file: Path) -> bool:
        return _checksum(file) not in (self.journal.fact(file.name) or ())

    def save(self, project: Project) -> None:
        with self._replacing(self.output) as new:
            write_output(project, new)
            if self.is_changed_outside():
                raise ChangedOutside(f"{self.output} was changed by another program")

    def save_history(self, decisions: Sequence[Decision]) -> None:
        """An output does not store these decisions, so they stand in a table beside it."""
        path, own = self.path / HISTORY, [x for x in decisions if x.kind in OF_HISTORY]
        if own or path.exists():
            with self._replacing(path) as new:
                new.write_bytes(sheet_bytes(path, HEADER, decision_rows(own)))
                if path.exists() and self._is_foreign(path):
                    self.set_aside(path)

    @contextmanager
    def _replacing(self, file: Path) -> Iterator[Path]:
        """After a kill, the disk may have the old file or the new one. Both are known as ours."""
        with staged(file) as new:
            yield new
            ours = _checksum(new)
            self.journal.remember(**{file.name: [*(self.journal.fact(file.name) or ()), ours]})
        self.journal.remember(**{file.name: [ours]})

    def keep(self, file: Path) -> Path:
        """Copy a file that was changed outside, and give the copy."""
        with file_errors(file, "copy"):
            return self.path / REPLACED / keep_copy(file, self.path / REPLACED)

    def as_ours(self, file: Path, copy: Path) -> dict[str, Any]:
        """Give the fact by which the file may be replaced, as long as it is like this copy."""
        return {file.name: [_checksum(copy)]}

    def set_aside(self, file: Path) -> Path:
        self.journal.remember(**self.as_ours(file, copy := self.keep(file)))
        return copy


def write_output(project: Project, path: Path) -> None:
    write_analysis(project.lexicon, project.final_analysis(), path, False, DECIDED)


def _checksum(file: Path) -> str:
    return checksum(file.read_bytes())


def _plain(options: Mapping[str, Any]) -> dict[str, Any]:
    """Give those that decide the result, as JSON keeps them, and with paths that hold anywhere."""

    def plain(name: str, value: Any) -> Any:
        if isinstance(value, str | PathLike) and name in (*_FILES, "decisions"):
            return str(Path(value).expanduser().resolve())
        if isinstance(value, Mapping):
            return {str(key): plain(name, x) for key, x in value.items()}
        if isinstance(value, list | tuple):
            return [plain(name, x) for x in value]
        return value if isinstance(value, int | float | str) else str(value)

    given = {x: y for x, y in options.items() if y is not None and y is not False}
    return {x: plain(x, y) for x, y in given.items() if x not in RunOptions.__annotations__}
