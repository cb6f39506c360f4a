"""Putting a backup in the database's place."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from winkeye.hall.storage.backups import back_up_before_restoring, back_up_if_due
from winkeye.hall.storage.salvage import is_sound
from winkeye.hall.storage.schema import FILE_NAME, SCHEMA_VERSION, migrate, version_of
from winkeye.rules.errors import WinkeyeError

_SHAPE = "SELECT own.name, each.name FROM sqlite_master AS own, pragma_table_info(own.name) AS each"


def made_ready(copy: Path) -> int:
    """Checks a copy of a backup, and upgrades it. Returns the number of its games."""
    try:
        with closing(sqlite3.connect(copy)) as backup, closing(sqlite3.connect(":memory:")) as model:
            if version_of(backup) > SCHEMA_VERSION:
                raise WinkeyeError("newer_data", "That backup is from a newer winkeye. Upgrade this one to restore it.")
            if version_of(backup) > 0 and is_sound(backup):
                migrate(backup)
                migrate(model)
                if set(model.execute(_SHAPE)) <= set(backup.execute(_SHAPE)):
                    return int(backup.execute("SELECT count(*) FROM summaries").fetchone()[0])
    except sqlite3.Error:
        pass
    raise WinkeyeError(
        "bad_backup", "That isn't a whole backup of winkeye's. Choose a .sqlite3 file that it saved, or copy it again."
    )


def restore(folder: Path, ready: Path) -> Path:
    """All of it or none, while no hall has the folder. Returns the backup of what was there."""
    try:
        before = back_up_before_restoring(folder)
        with closing(sqlite3.connect(ready)) as backup, closing(sqlite3.connect(folder / FILE_NAME)) as present:
            # Open pages go by the tables' versions, which must go on rising.
            with backup:
                backup.executemany("INSERT OR IGNORE INTO runs VALUES (?)", present.execute("SELECT id FROM runs"))
            backup.backup(present)
    except (OSError, sqlite3.Error) as error:
        message = f"The backup can't be restored: {error}. Nothing has changed. Free some space, and try again."
        raise WinkeyeError("storage_failed", message) from None
    # Damage is mended from the newest automatic backup, which must not bring the replaced games back.
    with suppress(WinkeyeError):
        back_up_if_due(folder, at_once=True)
    return before
