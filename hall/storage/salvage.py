"""A new database from the rows that can still be read in a damaged one, and in its newest backup."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

from winkeye.hall.storage.backups import newest_backup
from winkeye.hall.storage.schema import FILE_NAME, is_damage, migrate

# A page holds at most some hundreds of rows, so this steps over a run of bad pages.
MOST_ROWS_SKIPPED = 20_000

# The ledger has these two, and carries the withdrawals out again on whatever comes back from the backup.
_COPIED = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('sqlite_sequence', 'withdrawals')"
_LOST_GAMES = """
INSERT OR IGNORE INTO games
SELECT game, coalesce(json_extract(told, '$.table'), 1),
    coalesce(json_extract(told, '$.created'), strftime('%Y-%m-%dT%H:%M:%S+00:00'))
FROM (
    SELECT game, (SELECT summary FROM summaries WHERE game = known.game AND json_valid(summary)) AS told
    FROM (SELECT game FROM headings UNION SELECT game FROM events UNION SELECT game FROM summaries) AS known
)
"""


def is_sound(connection: sqlite3.Connection) -> bool:
    try:
        return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def salvage(folder: Path) -> str:
    """Replaces the database, which nothing may have open, and says what was done. The damaged file is kept."""
    path, fresh, backup = folder / FILE_NAME, folder / f"{FILE_NAME}.rebuilt", newest_backup(folder)
    fresh.unlink(missing_ok=True)
    fresh.touch(mode=0o600)
    with closing(sqlite3.connect(fresh)) as rebuilt:
        migrate(rebuilt)
        _copy_rows(path, rebuilt)
        if backup:
            with suppress(sqlite3.DatabaseError):
                _copy_rows(backup, rebuilt)
        rebuilt.execute(_LOST_GAMES)
        rebuilt.commit()
    aside = next(each for n in count(1) if not (each := folder / f"damaged-{n}.sqlite3").exists())
    # A copy, so that a power cut now can't leave the folder with no database.
    shutil.copy(path, aside)
    if (log := folder / f"{FILE_NAME}-wal").exists():
        log.replace(f"{aside}-wal")
    fresh.replace(path)
    sources = f"what could be read and from {backup.name}" if backup else "what could be read"
    return f"The database was damaged. It is set aside as {aside}, and rebuilt from {sources}. Check the latest games."


def _copy_rows(source: Path, rebuilt: sqlite3.Connection) -> None:
    """Rows that are there already are left."""
    with closing(sqlite3.connect(source)) as old:
        old.text_factory = lambda data: data.decode(errors="replace")
        # Without the list of tables there is nothing to salvage, so an error here is left to the caller.
        names = {name for (name,) in old.execute("SELECT name FROM sqlite_master")}
        for (table,) in rebuilt.execute(_COPIED).fetchall():
            width = len(rebuilt.execute(f"PRAGMA table_info({table})").fetchall())
            for row in _readable_rows(old, table) if table in names else ():
                with suppress(sqlite3.IntegrityError):
                    padded = (*row, *[None] * (width - len(row)))
                    rebuilt.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * width)})", padded)


def _readable_rows(connection: sqlite3.Connection, table: str) -> Iterator[list[Any]]:
    rowid, skipped = 0, 0
    while skipped < MOST_ROWS_SKIPPED:
        try:
            found = connection.execute(f"SELECT rowid, * FROM {table} WHERE rowid >= ? LIMIT 1", (rowid,)).fetchone()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            rowid, skipped = rowid + 1, skipped + 1
            continue
        if found is None:
            return
        yield found[1:]
        rowid, skipped = max(rowid, found[0]) + 1, 0
