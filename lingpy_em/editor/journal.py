"""The record from which a work is opened again: the output that it started from, and its steps.

It is an SQLite file, since that makes each change whole and lasting, and lets in one editor only.
A *step* is the decisions of one action, which are undone together. Its serial number is never used
again. When the work starts afresh from other sets, the steps so far are in that start, and fixed.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from lingpy_em.data.decision import OF_HISTORY, Decision
from lingpy_em.support.errors import InputError

FORMAT = 1
_TABLES = (
    "facts (name TEXT PRIMARY KEY, value TEXT)",
    "start (output BLOB)",
    "steps (serial INTEGER PRIMARY KEY AUTOINCREMENT, decisions TEXT)",
)

Step = Sequence[Decision]


class Journal:
    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, RLock()
        with self._errors("open"):
            self._file = sqlite3.connect(path, 0, isolation_level=None, check_same_thread=False)
        try:
            with self._errors("open"):
                self._file.execute("PRAGMA locking_mode = EXCLUSIVE")
            with self._changing("open"):
                if self._file.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                    raise InputError(f"{path} is from a later release; please upgrade lingpy-em")
                for table in _TABLES:
                    self._file.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                self._file.execute(f"PRAGMA user_version = {FORMAT}")
                rows = self._file.execute("SELECT * FROM steps ORDER BY serial").fetchall()
                self._serials: list[int] = [serial for serial, _ in rows]
                self.steps: list[Step] = [[Decision(*x) for x in json.loads(y)] for _, y in rows]
                #: So many of the steps are in the start, and so many hold. The rest were undone.
                self.fixed: int = self.fact("fixed") or 0
                self.done: int = self.fact("done") or 0
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._file.close()

    @contextmanager
    def _errors(self, verb: str) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            cause = {
                sqlite3.SQLITE_BUSY: "another editor has it open; use that one, or stop it",
                sqlite3.SQLITE_FULL: "the disk is full; make some room, and try again",
            }.get(getattr(error, "sqlite_errorcode", 0), str(error))
            raise InputError(f"{self.path}: cannot {verb} the work: {cause}") from None

    @contextmanager
    def _changing(self, verb: str = "save") -> Iterator[None]:
        with self._errors(verb), self._file:
            self._file.execute("BEGIN EXCLUSIVE")
            yield

    def fact(self, name: str) -> Any:
        with self._errors("read"):
            row = self._file.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row and json.loads(row[0])

    def remember(self, **facts: Any) -> None:
        with self._changing():
            self._put(facts)

    def _put(self, facts: dict[str, Any]) -> None:
        rows = [(name, json.dumps(value)) for name, value in facts.items()]
        self._file.executemany("REPLACE INTO facts VALUES (?, ?)", rows)

    def start(self) -> bytes:
        with self._errors("read"):
            return zlib.decompress(self._file.execute("SELECT output FROM start").fetchone()[0])

    def start_from(self, output: bytes, **facts: Any) -> None:
        with self._changing():
            self._file.execute("DELETE FROM start")
            self._file.execute("INSERT INTO start VALUES (?)", [zlib.compress(output)])
            self._drop_undone()
            self._put({**facts, "fixed": self.done, "skipped": []})
        del self.steps[self.done :], self._serials[self.done :]
        self.fixed = self.done

    def add(self, step: Step) -> None:
        """It takes the place of the steps that were undone."""
        with self._changing():
            self._drop_undone()
            cells = json.dumps([decision.cells for decision in step])
            row = self._file.execute("INSERT INTO steps (decisions) VALUES (?)", [cells])
            self._put({"done": self.done + 1})
        self.steps[self.done :], self._serials[self.done :] = [step], [row.lastrowid or 0]
        self.done += 1

    def _drop_undone(self) -> None:
        for serial in self._serials[self.done :][:1]:
            self._file.execute("DELETE FROM steps WHERE serial >= ?", [serial])

    def go_to(self, done: int) -> None:
        self.remember(done=done)
        self.done = done

    @property
    def holding(self) -> dict[int, Step]:
        """Give the steps that hold, by their serial numbers."""
        return dict(zip(self._serials, self.steps[: self.done], strict=False))

    @property
    def decisions(self) -> list[Decision]:
        return [decision for step in self.steps[: self.done] for decision in step]

    @property
    def last_on_words(self) -> int:
        """This is the serial number of the last step that an output shows, or 0."""
        steps = reversed(self.holding.items())
        return next((n for n, step in steps if any(x.kind not in OF_HISTORY for x in step)), 0)
