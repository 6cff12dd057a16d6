"""The folder of one work: its journal, and the ordinary files that other programs take."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lingpy_em.api.options import (
    RunOptions,
    among,
)
from lingpy_em.api.project import Project
from lingpy_em.data.lexicon import Lexicon
from lingpy_em.editor.journal import Journal
from lingpy_em.editor.projects import LASTING, plain_options, read_output, write_output
from lingpy_em.editor.unwritten import carried_over, on_history
from lingpy_em.formats.edits.seal import checksum
from lingpy_em.formats.exports.decision_table import HEADER, decision_rows
from lingpy_em.formats.tables.spreadsheet import sheet_bytes
from lingpy_em.support.errors import InputError, some
from lingpy_em.support.files import LITTER, REPLACED, file_errors, keep_copy, staged

JOURNAL, OUTPUT, HISTORY, ENDING = "journal.sqlite", "cognates.tsv", "history.tsv", "-work"


def is_work(path: Path) -> bool:
    return (path / JOURNAL).is_file()


class ChangedOutside(InputError):
    """Another program has changed the output since we saved it."""


class WorkFolder:
    def __init__(self, path: Path, options: Mapping[str, Any]) -> None:
        self.path, self.output = path, path / OUTPUT
        self._stored, self._run = plain_options(options), among(options, RunOptions)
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

    def begin(self, project: Project, files: Sequence[Path]) -> list[str]:
        """:param files: Those of the user, in which we note any later change."""
        sources = {str(x.resolve()): _checksum(x) for x in files if x.is_file()}
        return self.start_from(project, project, options=self._stored, sources=sources)

    def start_from(self, project: Project, earlier: Project, **facts: Any) -> list[str]:
        """Make this project's sets the start, with all that is not written of the earlier one.

        Tell what of that does not fit.
        """
        carried, problems = carried_over(earlier.open_sheet, project.open_sheet)
        with self._scratch() as start:
            write_output(project, start)
            self.journal.start_from(start.read_bytes(), carried=carried, **facts)
        return problems

    def go_on_with(self, sources: Sequence[Path]) -> None:
        """Check the words of a later command. Those that made the first sets cannot change."""
        first, known = self.journal.fact("options"), self.journal.fact("sources")

        def is_known(file: Path) -> bool:
            is_beside = file.parent == self.path.resolve().parent  # the two may have been moved
            names = (Path(x).name if is_beside else x for x in known)
            is_named = (file.name if is_beside else str(file)) in names
            return is_named or file == self.output.resolve() or _checksum(file) in known.values()

        if strangers := [str(x) for x in sources if x.is_file() and not is_known(x.resolve())]:
            raise InputError(
                f"{self.path} was begun without {some(strangers)}; name a new folder with --output"
            )
        if others := [x for x, y in self._stored.items() if x not in LASTING and y != first.get(x)]:
            names = some([f"--{name.replace('_', '-')}" for name in others])
            raise InputError(
                f"{self.path} was begun with other options; leave out {names} to go on with it, "
                "or name a new folder with --output"
            )
        # An empty value takes an option away.
        self._stored = {x: y for x, y in (first | self._stored).items() if y not in ("", [""])}

    def keep_options(self) -> None:
        """Call this once the work has opened with them, so that a slip is not kept."""
        self.journal.remember(options=self._stored)

    @property
    def options(self) -> dict[str, Any]:
        return self._stored | self._run

    def changed_sources(self) -> list[str]:
        sources = self.journal.fact("sources").items()
        return [x for x, was in sources if Path(x).is_file() and _checksum(Path(x)) != was]

    def read_start(self) -> Lexicon:
        with self._scratch() as start:
            start.write_bytes(self.journal.start())
            lexicon = read_output(start)
        return replace(lexicon, table=replace(lexicon.table, name=self.name))

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        with file_errors(self.path, "write"), TemporaryDirectory(prefix="lingpy-em-") as folder:
            yield Path(folder, OUTPUT)

    def is_changed_outside(self) -> bool:
        with file_errors(self.output, "read"):
            return self.output.exists() and self._is_foreign(self.output)

    def _is_foreign(self, file: Path) -> bool:
        return _checksum(file) not in (self.journal.fact(file.name) or ())

    def save(self, project: Project, step: int) -> None:
        with self._replacing(self.output) as new:
            write_output(project, new, step)
            if self.is_changed_outside():
                raise ChangedOutside(f"{self.output} was changed by another program")
        self.journal.remember(saved=step)

    def save_history(self, project: Project) -> Path | None:
        """If another program had changed that table, give the copy that is kept of it."""
        path, decisions, copy = self.path / HISTORY, on_history(project.sheet), None
        content = sheet_bytes(path, HEADER, decision_rows(decisions))
        with file_errors(path, "write"):
            is_due = path.read_bytes() != content if path.exists() else decisions
        if is_due:
            with self._replacing(path) as new:
                new.write_bytes(content)
                if path.exists() and self._is_foreign(path):
                    copy = self.set_aside(path)
        return copy

    def keep_own(self, project: Project) -> None:
        """Keep a copy of the work as it stands, before it starts afresh."""
        with self._scratch() as output:
            write_output(project, ours := output.with_stem("editor"))
            self.keep(ours)
        if (self.path / HISTORY).exists():
            self.keep(self.path / HISTORY)

    @contextmanager
    def _replacing(self, file: Path) -> Iterator[Path]:
        """After a kill, the disk may have the old file or the new one. Both are known as ours."""
        with staged(file) as new:
            yield new
            ours = _checksum(new)
            self.journal.remember(**{file.name: [*(self.journal.fact(file.name) or ()), ours]})
        self.journal.remember(**{file.name: [ours]})

    def keep(self, file: Path) -> Path:
        """Copy a file into the folder of replaced ones, and give the copy."""
        with file_errors(file, "copy"):
            return self.path / REPLACED / keep_copy(file, self.path / REPLACED)

    def as_ours(self, file: Path, copy: Path) -> dict[str, Any]:
        """Give the fact by which the file may be replaced, as long as it is like this copy."""
        return {file.name: [_checksum(copy)]}

    def set_aside(self, file: Path) -> Path:
        self.journal.remember(**self.as_ours(file, copy := self.keep(file)))
        return copy


def _checksum(file: Path) -> str:
    return checksum(file.read_bytes())
