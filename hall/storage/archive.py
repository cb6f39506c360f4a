"""The games as they stand at one moment, for a reader outside the server, whether that is running or not."""

import sqlite3
import threading
from contextlib import ExitStack
from pathlib import Path

from winkeye.hall.storage.database import Database
from winkeye.hall.storage.games import Summary, read_summary
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.schema import FILE_NAME, SCHEMA_VERSION, version_of
from winkeye.hall.storage.tournaments import Tournaments
from winkeye.rules.errors import WinkeyeError

# Whatever can be seen of the games changes one of these.
_PLANS = (
    "SELECT * FROM tournaments",
    "SELECT * FROM handicaps",
    "SELECT * FROM fixture_games",
    "SELECT max(id) FROM games",
)
_PLAY = (
    "SELECT * FROM summaries",
    "SELECT number, retired, shows_mat FROM tables",
    "SELECT max(rowid) FROM mat_pictures",
    "SELECT * FROM consents",
)


class Archive(Database):
    """It takes no lock and holds up no writer. It writes only to bring an older winkeye's database up to date."""

    def __init__(self, folder: Path) -> None:
        if not (folder / FILE_NAME).is_file():
            raise WinkeyeError("bad_data", f"There are no games in {folder}. Give the server's folder with --data.")
        self.folder, self._writer = folder, None
        self._lock, self._reading = threading.RLock(), threading.Lock()
        with ExitStack() as opened:
            try:
                self._connection = self._reader = opened.enter_context(self._connect())
                if version_of(self._reader) != SCHEMA_VERSION:
                    Database(folder).close()
                self._reader.executescript("PRAGMA query_only = ON; BEGIN;")
            except sqlite3.Error as error:
                message = f"The games in {folder} can't be read: {error}. Start winkeye, which rebuilds what it can."
                raise WinkeyeError("bad_data", message) from None
            self._opened = opened.pop_all()
        self.log = Log(self)
        self.tournaments = Tournaments(self, self.log)

    def close(self) -> None:
        self._opened.close()

    def fingerprint(self) -> int:
        return self._hash_of(*_PLANS, *_PLAY)

    def plans(self) -> int:
        """A fingerprint of what the results rest on, other than the summaries."""
        return self._hash_of(*_PLANS)

    def summaries(self) -> list[Summary]:
        """Newest first. One that is damaged, or is an older winkeye's, is worked out again."""
        rows = self.read("SELECT game, summary FROM summaries ORDER BY game DESC")
        return [read_summary(text) or self.log.summary_from_rows(game_id) for game_id, text in rows]

    def present_games(self) -> dict[int, int]:
        """By each table that is in use, its game's id."""
        joined = "tables JOIN games ON table_number = number WHERE number > 0 AND NOT coalesce(retired, 0)"
        return dict(self.read(f"SELECT number, max(id) FROM {joined} GROUP BY number ORDER BY number"))

    def _hash_of(self, *queries: str) -> int:
        return hash(tuple(tuple(self.read(query)) for query in queries))
