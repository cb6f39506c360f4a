"""What outlasts the database, in a file beside it, whichever backup is put in its place and however."""

import os
import sqlite3
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from winkeye.hall.storage.withdrawals import Withdrawal, carry_out, withdrawals_in

FILE_NAME = "ledger.json"

_BLANK_GAMES = """
SELECT game, table_number, heading FROM headings JOIN games ON games.id = game
WHERE headings.id IN (
    SELECT max(id) FROM headings WHERE game IN (SELECT max(id) FROM games GROUP BY table_number) GROUP BY game
)
AND NOT EXISTS (SELECT 1 FROM events WHERE game = games.id) AND heading NOT LIKE '%"players"%'
"""


class Ledger(BaseModel):
    format: Literal[1] = 1
    restores: int = 0
    """How many backups have been restored. An open page goes by it."""
    highest_ids: dict[str, int] = {}
    """By the name of the database's table."""
    withdrawals: dict[str, Withdrawal] = {}

    @classmethod
    def read(cls, folder: Path) -> Self:
        """One that is missing or damaged is learnt again from the database."""
        with suppress(OSError, ValidationError):
            return cls.model_validate_json((folder / FILE_NAME).read_bytes())
        return cls()

    def save(self, folder: Path) -> None:
        with (part := folder / f"{FILE_NAME}.part").open("w", encoding="utf-8") as file:
            file.write(self.model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        part.replace(folder / FILE_NAME)

    def with_news_from(self, connection: sqlite3.Connection) -> Self:
        counted = connection.execute("SELECT name, seq FROM sqlite_sequence")
        highest = self.highest_ids | {name: max(seq, self.highest_ids.get(name, 0)) for name, seq in counted}
        withdrawals = self.withdrawals | {each.id: each for each in withdrawals_in(connection)}
        return self.model_copy(update={"highest_ids": highest, "withdrawals": withdrawals})

    def imposed_on(self, connection: sqlite3.Connection) -> Self:
        """Afterwards the database gives out no id that has been used, and has nothing that has been withdrawn."""
        with connection:
            connection.execute("BEGIN")
            runs = dict(connection.execute("SELECT name, seq FROM sqlite_sequence")).get("runs", 0)
            is_restored = runs < self.highest_ids.get("runs", 0)
            for name, highest in self.with_news_from(connection).highest_ids.items():
                connection.execute("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
                connection.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, highest))
            for withdrawal in self.withdrawals.values():
                carry_out(connection, withdrawal)
            if is_restored:
                _replace_blank_games(connection)
        return self.model_copy(update={"restores": self.restores + is_restored})


def _replace_blank_games(connection: sqlite3.Connection) -> None:
    """A table's game that was blank in the backup may have been played since, so the next players get another id."""
    created = datetime.now().astimezone().isoformat(timespec="seconds")
    for old, table, heading in connection.execute(_BLANK_GAMES).fetchall():
        new = connection.execute("INSERT INTO games VALUES (NULL, ?, ?)", (table, created)).lastrowid
        connection.execute("INSERT INTO headings VALUES (NULL, ?, ?)", (new, heading))
        connection.execute("INSERT INTO identities VALUES (?, lower(hex(randomblob(16))), NULL)", (new,))
        connection.execute("DELETE FROM summaries WHERE game = ?", (old,))
