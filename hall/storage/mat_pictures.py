"""Pictures of the whole mat from above, which spectators see while the scorer allows it for their table."""

from collections.abc import Callable

from winkeye.hall.storage.database import Database
from winkeye.rules.errors import WinkeyeError

_SHOWN = """
FROM mat_pictures JOIN games ON id = game JOIN tables ON number = table_number WHERE shows_mat AND game = ?
"""


class MatPictures:
    """Each is kept under the event that gave the position in it."""

    def __init__(self, database: Database, changing: Callable[..., None]) -> None:
        self._database, self._changing = database, changing

    def are_allowed(self, table: int) -> bool:
        return bool(self._database.read("SELECT 1 FROM tables WHERE number = ? AND shows_mat", table))

    def allow(self, table: int, allowed: bool) -> None:
        """Pictures that are no longer allowed are hidden, and kept."""
        with self._database.transaction():
            self._database.run("UPDATE tables SET shows_mat = ? WHERE number = ?", allowed, table)
            self._changing(*(game for (game,) in self._database.run("SELECT DISTINCT game FROM mat_pictures")))

    def keep(self, game_id: int, event: int, jpeg: bytes) -> None:
        with self._database.transaction():
            self._database.run("INSERT OR IGNORE INTO mat_pictures VALUES (?, ?, ?)", game_id, event, jpeg)
            self._changing(game_id)

    def shown(self, game_id: int) -> list[int]:
        """The events that have a picture which may be shown."""
        return [event for (event,) in self._database.read(f"SELECT event {_SHOWN} ORDER BY event", game_id)]

    def jpeg(self, game_id: int, event: int) -> bytes:
        for (jpeg,) in self._database.read(f"SELECT jpeg {_SHOWN} AND event = ?", game_id, event):
            return bytes(jpeg)
        raise WinkeyeError("not_found", f"There is no picture of the mat after event {event}, or it isn't on show.")
