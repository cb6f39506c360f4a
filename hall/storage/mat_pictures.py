"""Pictures of the whole mat from above, and whether each game's may be shown."""

from collections.abc import Callable
from typing import Literal

from winkeye.hall.storage.backups import delete_pictures_from_backups
from winkeye.hall.storage.database import Database
from winkeye.hall.storage.withdrawals import Withdrawal, Withdrawn
from winkeye.rules.errors import WinkeyeError

Consent = Literal["shown", "hidden", "deleted"]

_SHOWN = "FROM mat_pictures JOIN consents USING (game) WHERE state = 'shown' AND game = ?"


class MatPictures:
    """Each is kept under the event that gave the position in it.

    Consent belongs to a game. A table's switch gives it to the games that are pictured there from then on.
    """

    def __init__(self, database: Database, changing: Callable[..., None]) -> None:
        self._database, self._changing = database, changing

    def are_allowed(self, table: int) -> bool:
        return bool(self._database.read("SELECT 1 FROM tables WHERE number = ? AND shows_mat", table))

    def allow(self, table: int) -> None:
        self._database.run("UPDATE tables SET shows_mat = 1 WHERE number = ?", table)

    def forbid(self, table: int) -> None:
        """The pictures of all its games so far are hidden, and kept."""
        with self._database.transaction():
            [(newest,)] = self._database.run("SELECT seq FROM sqlite_sequence WHERE name = 'games'")
            self._changing(*(game for (game,) in self._database.run("SELECT game FROM consents")))
            self._database.withdraw(Withdrawal(Withdrawn.TABLES_PICTURES, str(table), newest))

    def consent(self, game_id: int) -> Consent | None:
        """None for a game that has never been pictured."""
        rows = self._database.read("SELECT state FROM consents WHERE game = ?", game_id)
        return rows[0][0] if rows else None

    def show(self, game_id: int) -> None:
        with self._database.transaction():
            self._database.run("UPDATE consents SET state = 'shown' WHERE game = ? AND state = 'hidden'", game_id)
            self._changing(game_id)

    def hide(self, game_id: int) -> None:
        self._withdraw(Withdrawn.GAMES_PICTURES, game_id)

    def delete(self, game_id: int) -> None:
        """From the backups in the data folder too. No more are taken of this game."""
        withdrawal = self._withdraw(Withdrawn.DELETED_PICTURES, game_id)
        self._database.empty_log()
        delete_pictures_from_backups(self._database.folder, withdrawal)

    def keep(self, game_id: int, event: int, jpeg: bytes) -> None:
        with self._database.transaction():
            self._database.run("INSERT OR IGNORE INTO consents VALUES (?, 'shown')", game_id)
            self._database.run("INSERT OR IGNORE INTO mat_pictures VALUES (?, ?, ?)", game_id, event, jpeg)
            self._changing(game_id)

    def count(self, game_id: int) -> int:
        """Shown or not."""
        return int(self._database.read("SELECT count(*) FROM mat_pictures WHERE game = ?", game_id)[0][0])

    def shown(self, game_id: int) -> list[int]:
        """The events that have a picture which may be shown."""
        return [event for (event,) in self._database.read(f"SELECT event {_SHOWN} ORDER BY event", game_id)]

    def jpeg(self, game_id: int, event: int) -> bytes:
        for (jpeg,) in self._database.read(f"SELECT jpeg {_SHOWN} AND event = ?", game_id, event):
            return bytes(jpeg)
        raise WinkeyeError("not_found", f"There is no picture of the mat after event {event}, or it isn't on show.")

    def _withdraw(self, what: Withdrawn, game_id: int) -> Withdrawal:
        with self._database.transaction():
            [(created,)] = self._database.run("SELECT created FROM games WHERE id = ?", game_id)
            self._database.withdraw(withdrawal := Withdrawal(what, created, game_id))
            self._changing(game_id)
        return withdrawal
