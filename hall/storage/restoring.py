"""Putting a backup in the database's place, and what that would lose."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from winkeye.hall.storage.backups import back_up_as_restored
from winkeye.hall.storage.games import Summary, read_summary
from winkeye.hall.storage.ledger import Ledger
from winkeye.hall.storage.salvage import is_sound
from winkeye.hall.storage.schema import FILE_NAME, SCHEMA_VERSION, migrate, version_of
from winkeye.rules.errors import WinkeyeError

_SHAPE = "SELECT own.name, each.name FROM sqlite_master AS own, pragma_table_info(own.name) AS each"


@dataclass(frozen=True)
class Comparison:
    """A backup against what is here. Games are newest first."""

    held: list[Summary]
    tournaments: int
    lost: list[Summary]
    """Games that are here, and not in the backup."""
    changed: list[Summary]
    """Games that are here, and that the backup has as they were at another time."""
    tournaments_lost: int
    """Those that the backup lacks, or has with another draw."""


def make_ready(copy: Path) -> None:
    """Checks a copy of a backup, and upgrades it."""
    try:
        with closing(sqlite3.connect(copy)) as backup, closing(sqlite3.connect(":memory:")) as model:
            if version_of(backup) > SCHEMA_VERSION:
                raise WinkeyeError("newer_data", "That backup is from a newer winkeye. Upgrade this one to restore it.")
            if version_of(backup) > 0 and is_sound(backup):
                migrate(backup)
                migrate(model)
                if set(model.execute(_SHAPE)) <= set(backup.execute(_SHAPE)):
                    return
    except sqlite3.Error:
        pass
    raise WinkeyeError(
        "bad_backup", "That isn't a whole backup of winkeye's. Choose a .sqlite3 file that it saved, or copy it again."
    )


def compare(folder: Path, ready: Path) -> Comparison:
    (ours, our_plans), (theirs, their_plans) = _contents(folder / FILE_NAME), _contents(ready)
    return Comparison(
        held=list(theirs.values()),
        tournaments=len(their_plans),
        lost=[game for key, game in ours.items() if key not in theirs],
        changed=[game for key, game in ours.items() if key in theirs and _differ(game, theirs[key])],
        tournaments_lost=len(our_plans - their_plans),
    )


def restore(folder: Path, ready: Path) -> None:
    """All of it or none, while no hall has the folder."""
    try:
        with closing(sqlite3.connect(ready)) as backup, closing(sqlite3.connect(folder / FILE_NAME)) as present:
            ledger = Ledger.read(folder).with_news_from(present)
            ledger.save(folder)
            # A backup is known by having fewer runs, and this one may be from the present run or another laptop.
            runs = ledger.with_news_from(backup).highest_ids.get("runs", 0)
            ledger.highest_ids["runs"] = runs + 1
            backup.execute("PRAGMA secure_delete = ON")
            ledger = ledger.imposed_on(backup)
            backup.backup(present)
    except (OSError, sqlite3.Error) as error:
        message = f"The backup can't be restored: {error}. No game has been replaced. Free some space, and try again."
        raise WinkeyeError("storage_failed", message) from None
    with suppress(OSError, WinkeyeError):
        ledger.save(folder)
        back_up_as_restored(folder)


def _contents(path: Path) -> tuple[dict[tuple[int, str], Summary], set[str]]:
    """The games by their ids and dates, and the tournaments' plans."""
    with closing(sqlite3.connect(path)) as connection:
        connection.text_factory = lambda data: data.decode(errors="replace")
        rows = connection.execute("SELECT summary FROM summaries ORDER BY game DESC")
        games = filter(None, (read_summary(text, of_any_version=True) for (text,) in rows))
        plans = {plan for (plan,) in connection.execute("SELECT plan FROM tournaments")}
        return {(game.id, game.created): game for game in games}, plans


def _differ(ours: Summary, theirs: Summary) -> bool:
    return (ours.revision, ours.result, ours.players) != (theirs.revision, theirs.result, theirs.players)
