"""Whole copies of the database, which can be taken while it is in use."""

import os
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import count
from pathlib import Path
from urllib.parse import quote

from winkeye.hall.storage.schema import FILE_NAME, is_damage, version_of
from winkeye.hall.storage.withdrawals import DELETE_PICTURES, Withdrawal
from winkeye.rules.errors import WinkeyeError

FOLDER_NAME = "backups"
AS_RESTORED = "as-restored.db"
AUTOMATIC_KEPT = 5
AUTOMATIC_EVERY_S = 3600.0
# SQLite's own steps: about a hundred rows.
FLUSH_EVERY_STEPS = 400


@dataclass(frozen=True)
class KeptBackup:
    name: str
    saved_s: float
    games: int | None
    """None if it can't be read."""


def back_up(folder: Path, out: Path) -> int:
    """Returns the number of games. `out` is replaced only by a copy that is whole and sound."""
    source = folder / FILE_NAME
    if not source.is_file():
        raise WinkeyeError("bad_data", f"There are no games in {folder}. Give the server's folder with --data.")
    if not _may_be_replaced(out) or (
        out.parent.resolve() == folder.resolve() and out.name.startswith((FILE_NAME, "token"))
    ):
        raise WinkeyeError("cannot_write", f"A backup can't replace {out}. Name a new file, such as games.sqlite3.")
    part = out.with_name(f".{out.name[:50]}.winkeye-part")
    try:
        part.unlink(missing_ok=True)
        # It holds cameras' passwords.
        part.touch(mode=0o600)
        with (
            part.open("r+b") as growing,
            closing(sqlite3.connect(source)) as original,
            closing(sqlite3.connect(part)) as copy,
        ):
            # Flushed all at once, a large copy would keep the disk from the scorer's writes for half a second.
            original.set_progress_handler(lambda: os.fsync(growing.fileno()), FLUSH_EVERY_STEPS)
            original.execute("VACUUM INTO ?", (str(part),))
            (games,) = copy.execute("SELECT count(*) FROM summaries").fetchone()
        part.replace(out)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            part.unlink()
        if is_damage(error):
            message = f"{source} is damaged. Start winkeye again, which rebuilds it, and then back it up."
            raise WinkeyeError("bad_data", message) from None
        message = f"The backup can't be saved as {out}: {error}. Check that its folder exists and its disk has room."
        raise WinkeyeError("cannot_write", message) from None
    return int(games)


def back_up_before_migrating(folder: Path, version: int) -> None:
    """This one is never pruned, since it is the way back to the older winkeye."""
    (folder / FOLDER_NAME).mkdir(exist_ok=True)
    back_up(folder, folder / FOLDER_NAME / f"before-upgrade-from-schema-{version}.sqlite3")


def back_up_before_restoring(folder: Path) -> Path:
    """This one is never pruned either, since it is the way to undo the restoring."""
    with suppress(OSError):  # The backup itself then says what is wrong.
        (folder / FOLDER_NAME).mkdir(exist_ok=True)
    names = (folder / FOLDER_NAME / f"before-restore-{number}.sqlite3" for number in count(1))
    back_up(folder, out := next(name for name in names if not name.exists()))
    return out


def back_up_as_restored(folder: Path) -> None:
    """It stands in for the newest automatic backup, which would bring replaced games back, and pushes none out."""
    back_up(folder, folder / FOLDER_NAME / AS_RESTORED)


def kept_backups(folder: Path) -> list[KeptBackup]:
    """Newest first."""
    kept = []
    for path in (folder / FOLDER_NAME).glob("*.sqlite3"):
        with suppress(OSError):  # It has just been pruned.
            kept.append(_described(path, path.stat().st_mtime))
    return sorted(kept, key=lambda each: -each.saved_s)


def back_up_if_due(folder: Path) -> None:
    source, kept = folder / FILE_NAME, _automatic(folder)
    try:
        if newest := newest_backup(folder):
            taken_s = newest.stat().st_mtime
            if 0 <= time.time() - taken_s < AUTOMATIC_EVERY_S or source.stat().st_mtime < taken_s <= time.time():
                return
        # Backups must never be what fills the disk.
        if shutil.disk_usage(folder).free < 3 * source.stat().st_size:
            raise WinkeyeError("cannot_write", f"No backup was made, for lack of room. Free some space in {folder}.")
        (folder / FOLDER_NAME).mkdir(exist_ok=True)
        number = int(kept[-1].name.split("-")[1]) + 1 if kept else 1
        back_up(folder, folder / FOLDER_NAME / f"auto-{number:06}-{date.today()}.sqlite3")
        for old in _automatic(folder)[:-AUTOMATIC_KEPT]:
            old.unlink()
        (folder / FOLDER_NAME / AS_RESTORED).unlink(missing_ok=True)
    except OSError as error:
        raise WinkeyeError("cannot_write", f"No backup was made: {error}. Check the folder's permissions.") from None


def newest_backup(folder: Path) -> Path | None:
    """The one that damage is mended from."""
    restored = folder / FOLDER_NAME / AS_RESTORED
    return restored if restored.exists() else next(reversed(_automatic(folder)), None)


def delete_pictures_from_backups(folder: Path, withdrawal: Withdrawal) -> None:
    """One that can't be changed still loses them if it is ever restored."""
    for path in [*(folder / FOLDER_NAME).glob("*.sqlite3"), *(folder / FOLDER_NAME).glob(AS_RESTORED)]:
        with suppress(OSError, sqlite3.Error):
            saved = path.stat()
            with closing(_opened(path, "rw")) as backup, backup:
                backup.execute("PRAGMA secure_delete = ON")
                backup.execute(DELETE_PICTURES, {"game": withdrawal.game, "subject": withdrawal.subject})
            os.utime(path, ns=(saved.st_atime_ns, saved.st_mtime_ns))


def _may_be_replaced(path: Path) -> bool:
    """Only an earlier backup may, or an empty file."""
    try:
        return not path.exists() or (path.is_file() and not (path.stat().st_size and _games_in(path) is None))
    except OSError:
        return False


def _games_in(path: Path) -> int | None:
    with suppress(sqlite3.Error), closing(_opened(path, "ro")) as backup:
        return int(backup.execute("SELECT count(*) FROM summaries").fetchone()[0]) if version_of(backup) else None
    return None


@lru_cache(256)
def _described(path: Path, saved_s: float) -> KeptBackup:
    return KeptBackup(path.name, saved_s, _games_in(path))


def _opened(path: Path, mode: str) -> sqlite3.Connection:
    """Never makes the file."""
    return sqlite3.connect(f"file:{quote(os.fsencode(path.absolute()))}?mode={mode}", uri=True)


def _automatic(folder: Path) -> list[Path]:
    """Oldest first. They are numbered, since the system's date may be wrong."""
    return sorted((folder / FOLDER_NAME).glob(f"auto-{'[0-9]' * 6}-*.sqlite3"))
