"""The SQLite file: its one writer, a reader that never holds the writer up, and what their failures mean."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from winkeye.hall.storage.backups import FOLDER_NAME, back_up_before_migrating
from winkeye.hall.storage.ledger import Ledger
from winkeye.hall.storage.salvage import is_sound, salvage
from winkeye.hall.storage.schema import FILE_NAME, SCHEMA_VERSION, is_damage, migrate, version_of
from winkeye.hall.storage.withdrawals import Withdrawal, carry_out
from winkeye.rules.errors import WinkeyeError


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.notice: str | None = None
        """What was done about a damaged file."""
        self._lock, self._reading = threading.RLock(), threading.Lock()
        self._writer: int | None = None
        self._once_saved: list[Callable[[], None]] = []
        with ExitStack() as opened:
            try:
                # The folder holds the token and cameras' passwords.
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                opened.enter_context(FileLock(folder / "winkeye.lock", timeout=0, thread_local=False))
                (folder / FILE_NAME).touch(mode=0o600)
                self._inspect()
                self._connection = opened.enter_context(self._connect())
                # On macOS only fullfsync reaches the disk itself.
                self._connection.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                )
                migrate(self._connection)
                # A deleted picture is overwritten, so that no copy of the file has it.
                self._connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;")
                self._saved_ledger = Ledger.read(folder)
                self.ledger = self._saved_ledger.imposed_on(self._connection)
                self._reader = opened.enter_context(self._connect())
            except Timeout:
                message = f"Another winkeye is using {folder}. Stop it, or give this one its own folder with --data."
                raise WinkeyeError("data_in_use", message) from None
            except (OSError, sqlite3.Error) as error:
                remedy = (
                    f"{FILE_NAME} is too damaged to rebuild. Move it away, and restore a copy from {FOLDER_NAME}."
                    if is_damage(error)
                    else "Check the disk's free space and the folder's permissions, or choose another with --data."
                )
                raise WinkeyeError("bad_data", f"The games in {folder} can't be opened: {error}. {remedy}") from None
            self._opened = opened.pop_all()

    def close(self) -> None:
        with self._lock, self._reading:
            self._keep_ledger()
            self._opened.close()

    def run(self, statement: str, *values: object) -> list[Any]:
        """The rows that a statement returns."""
        with self._lock, _explained():
            return self._connection.execute(statement, values).fetchall()

    def run_for_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self._lock, _explained():
            self._connection.executemany(statement, rows)

    def withdraw(self, withdrawal: Withdrawal) -> None:
        """It goes in the ledger too, once it is saved."""
        with nullcontext() if self.is_writing else self.transaction(), _explained():
            carry_out(self._connection, withdrawal)
            self.once_saved(self._keep_ledger)

    @property
    def is_writing(self) -> bool:
        """Whether this thread is inside a transaction."""
        return self._writer == threading.get_ident()

    def read(self, query: str, *values: object) -> list[Any]:
        """What has been saved, and what this thread's own transaction has added to it."""
        if self.is_writing:
            return self.run(query, *values)
        with self._reading, _explained():
            return self._reader.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """When this ends, all of it is on disk or none of it is."""
        with self._lock:
            self.run("BEGIN IMMEDIATE")
            self._writer = threading.get_ident()
            try:
                yield
                self.run("COMMIT")
                for tell in self._once_saved:
                    tell()
            finally:
                self._writer, self._once_saved = None, []
                self._connection.rollback()

    def once_saved(self, tell: Callable[[], None]) -> None:
        """For use inside a transaction."""
        self._once_saved.append(tell)

    def checkpoint(self) -> None:
        """Moves what is in the write-ahead log to the main file, which is the only one that people think to copy."""
        with self._lock:
            self._keep_ledger()
            self.run("PRAGMA wal_checkpoint(PASSIVE)")

    def empty_log(self) -> None:
        """The write-ahead log keeps what has been deleted until it is written over."""
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def _keep_ledger(self) -> None:
        """On a full disk the next checkpoint tries again."""
        with suppress(OSError, sqlite3.Error):
            self.ledger = self.ledger.with_news_from(self._connection)
            if self.ledger != self._saved_ledger:
                self.ledger.save(self.folder)
                self._saved_ledger = self.ledger

    def _connect(self) -> closing[sqlite3.Connection]:
        connection = sqlite3.connect(self.folder / FILE_NAME, isolation_level=None, check_same_thread=False)
        # One bad byte would otherwise fail every query that passes its row.
        connection.text_factory = lambda data: data.decode(errors="replace")
        return closing(connection)

    def _inspect(self) -> None:
        with self._connect() as connection:
            version = version_of(connection)
            if version > SCHEMA_VERSION:
                raise WinkeyeError(
                    "newer_data",
                    f"The games in {self.folder} were saved by a newer winkeye (schema {version}, and this one reads "
                    f"{SCHEMA_VERSION}). Upgrade winkeye, or choose another folder with --data.",
                )
            is_damaged = not is_sound(connection)
        if is_damaged:
            self.notice = salvage(self.folder)
        elif 0 < version < SCHEMA_VERSION:
            back_up_before_migrating(self.folder, version)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if "closed database" in str(error):
            message = "Nothing was saved, since winkeye is restoring a backup or stopping. Look again in a moment."
            raise WinkeyeError("busy", message) from None
        message = (
            "The file of games is damaged. Stop winkeye and start it again, and it will rebuild what it can."
            if is_damage(error)
            else f"Games can't be saved: {error}. Free some space on the server's disk, then try again. "
            "What was saved before is safe."
        )
        raise WinkeyeError("storage_failed", message) from None
