"""Bringing games across from the private folders that Windows gives the Microsoft Store's Python.

Windows deletes such a folder when that Python is uninstalled.
"""

import shutil
from pathlib import Path

from winkeye.hall.storage.backups import FOLDER_NAME, back_up
from winkeye.hall.storage.schema import FILE_NAME
from winkeye.rules.errors import WinkeyeError

_LEFT_BEHIND = shutil.ignore_patterns(f"{FILE_NAME}*", "*.lock", "scratch", "running.json")


def private_folders(folder: Path) -> list[Path]:
    """Those that have stood in for the data folder, the last used first."""
    found = folder.parent.glob(f"Packages/PythonSoftwareFoundation.Python.*/LocalCache/Local/{folder.name}/{FILE_NAME}")
    return [path.parent for path in sorted(found, key=lambda path: -path.stat().st_mtime)]


def bring_across(private: Path, folder: Path) -> str | None:
    """Says what was done, if anything. Games that are here already aren't replaced, and nothing is taken away."""
    version = private.parents[2].name.removeprefix("PythonSoftwareFoundation.Python.").partition("_")[0]
    copy = folder / FOLDER_NAME / f"from-store-python-{version}.sqlite3"
    if copy.exists():
        return None
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        if is_first := not (folder / FILE_NAME).exists():
            shutil.copytree(private, folder, ignore=_LEFT_BEHIND, dirs_exist_ok=True)
            back_up(private, folder / FILE_NAME)
        back_up(private, copy)
    except (OSError, WinkeyeError) as error:
        message = f"The games in {private} can't be brought across. Copy that folder's files to {folder}. {error}"
        raise WinkeyeError("bad_data", message) from None
    if is_first:
        return f"Your games have been copied from {private}, where Windows might have deleted them."
    return f"There were other games in {private}. To see them, press Restore at the desk and choose {copy.name}."
