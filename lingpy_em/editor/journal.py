"""The record from which a work is opened again: the output that it started from, and its steps.

It is an SQLite file, since that makes each change whole and lasting, and lets in one editor only.
A *step* is the decisions of one action, which are undone together. A new *round* begins when the
work starts from other sets. Earlier rounds are kept, but never read.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from lingpy_em.data.decision import Decision
from lingpy_em.support.errors import InputError

FORMAT = 1
_TABLES = (
    "facts (name TEXT PRIMARY KEY, value TEXT)",
    "rounds (number INTEGER PRIMARY KEY, start BLOB)",
    "steps (round INTEGER, number INTEGER, decisions TEXT, PRIMARY KEY (round, number))",
)
_ROUND = "(SELECT max(number) FROM rounds)"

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
                rows = self._file.execute(
                    f"SELECT decisions FROM steps WHERE round = {_ROUND} ORDER BY number"
                )
                #: The first `done` of them hold. The others can be made again.
                self.steps: list[Step] = [[Decision(*x) for x in json.loads(y)] for (y,) in rows]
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

    def start(self) -> bytes | None:
        """Give the output from which this round started, or None if no round has begun."""
        with self._errors("read"):
            row = self._file.execute(f"SELECT start FROM rounds WHERE number = {_ROUND}").fetchone()
        return row and zlib.decompress(row[0])

    def begin_round(self, start: bytes, steps: Sequence[Step], **facts: Any) -> None:
        with self._changing():
            self._file.execute("INSERT INTO rounds (start) VALUES (?)", [zlib.compress(start)])
            for number, step in enumerate(steps):
                self._insert(number, step)
            self._put({**facts, "done": len(steps), "skipped": []})
        self.steps, self.done = list(steps), len(steps)

    def add(self, step: Step) -> None:
        """It takes the place of the steps that were undone."""
        with self._changing():
            self._file.execute(
                f"DELETE FROM steps WHERE round = {_ROUND} AND number >= ?", [self.done]
            )
            self._insert(self.done, step)
            self._put({"done": self.done + 1})
        self.steps[self.done :] = [step]
        self.done += 1

    def _insert(self, number: int, step: Step) -> None:
        rows = [decision.cells for decision in step]
        self._file.execute(f"INSERT INTO steps VALUES ({_ROUND}, ?, ?)", [number, json.dumps(rows)])

    def go_to(self, done: int) -> None:
        self.remember(done=done)
        self.done = done

    @property
    def decisions(self) -> list[Decision]:
        """List those that hold."""
        return [decision for step in self.steps[: self.done] for decision in step]
