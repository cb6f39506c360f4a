"""Which parts of each game the scorer has set."""

from collections.abc import Iterable

from winkeye.hall.storage.database import Database


class Corrections:
    """For use inside a transaction."""

    def __init__(self, database: Database) -> None:
        self._run = database.run

    def parts(self, game_id: int) -> set[str]:
        return {part for (part,) in self._run("SELECT part FROM corrections WHERE game = ?", game_id)}

    def note(self, game_id: int, parts: Iterable[str]) -> None:
        for part in parts:
            self._run("INSERT OR IGNORE INTO corrections VALUES (?, ?)", game_id, part)

    def forget(self, game_id: int, part: str) -> None:
        self._run("DELETE FROM corrections WHERE game = ? AND part = ?", game_id, part)
