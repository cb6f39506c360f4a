"""Consent and keys that have been taken back, and what each does to a database that hasn't heard of it."""

import secrets
import sqlite3
from dataclasses import astuple, dataclass, field
from enum import StrEnum


class Withdrawn(StrEnum):
    TABLES_PICTURES = "tables_pictures"
    GAMES_PICTURES = "games_pictures"
    DELETED_PICTURES = "deleted_pictures"
    PHONE_LINK = "phone_link"


@dataclass(frozen=True)
class Withdrawal:
    what: Withdrawn
    subject: str
    """A table's number, a game's date, or a phone's source."""
    game: int = 0
    """The game, or for a table the newest game that it covers."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))


# Another laptop's backup has other games under the same ids, so a game goes by its date too.
_GAME = "FROM games WHERE id = :game AND created = :subject"
DELETE_PICTURES = f"DELETE FROM mat_pictures WHERE game IN (SELECT id {_GAME})"
_EFFECTS = {
    Withdrawn.TABLES_PICTURES: (
        "UPDATE tables SET shows_mat = 0 WHERE number = :subject",
        "UPDATE consents SET state = 'hidden' WHERE state = 'shown' "
        "AND game IN (SELECT id FROM games WHERE table_number = :subject AND id <= :game)",
    ),
    Withdrawn.GAMES_PICTURES: (
        f"INSERT INTO consents SELECT id, 'hidden' {_GAME} "
        "ON CONFLICT (game) DO UPDATE SET state = 'hidden' WHERE state = 'shown'",
    ),
    Withdrawn.DELETED_PICTURES: (f"REPLACE INTO consents SELECT id, 'deleted' {_GAME}", DELETE_PICTURES),
    Withdrawn.PHONE_LINK: (
        "UPDATE tables SET camera = 'phone:' || lower(hex(randomblob(8))), corners = NULL, calibration = NULL "
        "WHERE camera = :subject",
    ),
}


def carry_out(connection: sqlite3.Connection, withdrawal: Withdrawal) -> None:
    """Once for each database, so that consent which is given afresh stands."""
    if connection.execute("INSERT OR IGNORE INTO withdrawals VALUES (?, ?, ?, ?)", astuple(withdrawal)).rowcount:
        for statement in _EFFECTS[withdrawal.what]:
            connection.execute(statement, {"subject": withdrawal.subject, "game": withdrawal.game})


def withdrawals_in(connection: sqlite3.Connection) -> list[Withdrawal]:
    rows = connection.execute("SELECT what, subject, game, id FROM withdrawals ORDER BY rowid")
    return [Withdrawal(Withdrawn(what), *rest) for what, *rest in rows if what in _EFFECTS]
