"""The SQLite file: its schema, its one writer, and what its failures mean."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from winkeye.rules.errors import WinkeyeError

FILE_NAME = "winkeye.sqlite3"
SCHEMA_VERSION = 1

_SCHEMA = """
CREATE TABLE runs (id INTEGER PRIMARY KEY);
CREATE TABLE tables (number INTEGER PRIMARY KEY, camera TEXT, corners TEXT, calibration TEXT);
CREATE TABLE games (id INTEGER PRIMARY KEY, table_number INTEGER NOT NULL, created TEXT NOT NULL);
CREATE INDEX games_by_table ON games (table_number, id);
CREATE TABLE headings (id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games, heading TEXT NOT NULL);
CREATE INDEX headings_by_game ON headings (game, id);
CREATE TABLE events (
    game INTEGER NOT NULL REFERENCES games, number INTEGER NOT NULL, event TEXT NOT NULL, PRIMARY KEY (game, number)
);
CREATE TABLE pictures (
    game INTEGER NOT NULL REFERENCES games, event INTEGER NOT NULL, area TEXT NOT NULL, jpeg BLOB NOT NULL,
    PRIMARY KEY (game, event)
);
CREATE TABLE summaries (game INTEGER PRIMARY KEY REFERENCES games, match_key TEXT NOT NULL, summary TEXT NOT NULL);
CREATE INDEX summaries_by_match ON summaries (match_key);
CREATE TABLE handicaps (match_key TEXT PRIMARY KEY, handicaps TEXT NOT NULL);
""" + "".join(
    f"CREATE TRIGGER no_{verb}_{table} BEFORE {verb} ON {table} BEGIN SELECT RAISE(ABORT, 'append-only'); END;"
    for verb in ("update", "delete")
    for table in ("games", "headings", "events")
)


class Database:
    def __init__(self, folder: Path) -> None:
        self._lock = threading.RLock()
        with ExitStack() as opened:
            try:
                # The folder holds the token and cameras' passwords.
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                opened.enter_context(FileLock(folder / "winkeye.lock", timeout=0, thread_local=False))
                (folder / FILE_NAME).touch(mode=0o600)
                self._connection = sqlite3.connect(folder / FILE_NAME, isolation_level=None, check_same_thread=False)
                opened.callback(self._connection.close)
                self._prepare(folder)
            except Timeout:
                message = f"Another winkeye is using {folder}. Stop it, or give this one its own folder with --data."
                raise WinkeyeError("data_in_use", message) from None
            except (OSError, sqlite3.Error) as error:
                remedy = "Check the disk's free space and the folder's permissions, or choose another with --data."
                raise WinkeyeError("bad_data", f"The games in {folder} can't be opened: {error}. {remedy}") from None
            self._opened = opened.pop_all()

    def close(self) -> None:
        with self._lock:
            self._opened.close()

    def run(self, statement: str, *values: object) -> list[Any]:
        """The rows that a statement returns."""
        with self._lock:
            try:
                return self._connection.execute(statement, values).fetchall()
            except sqlite3.Error as error:
                raise WinkeyeError(
                    "storage_failed",
                    f"Games can't be saved: {error}. Free some space on the server's disk, then try again. "
                    "What was saved before is safe.",
                ) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """When this ends, all of it is on disk or none of it is."""
        with self._lock:
            self.run("BEGIN IMMEDIATE")
            try:
                yield
                self.run("COMMIT")
            finally:
                self._connection.rollback()

    def _prepare(self, folder: Path) -> None:
        (version,) = self._connection.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise WinkeyeError(
                "newer_data",
                f"The games in {folder} were saved by a newer winkeye (schema {version}, and this one reads "
                f"{SCHEMA_VERSION}). Upgrade winkeye, or choose another folder with --data.",
            )
        # On macOS only fullfsync reaches the disk itself.
        self._connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
        )
        if version == 0:
            self._connection.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;")
