"""Taking withdrawn pictures out of folders that were published, and are no longer kept up to date."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock
from pydantic_core import to_json

from winkeye.hall.publishing.folder import MARK, Folder
from winkeye.hall.storage.mat_pictures import MatPictures
from winkeye.rules.errors import WinkeyeError

# It has a file for each folder, which holds that folder's path.
_NOTES = "published"


def lock_for(data: Path, out: Path) -> BaseFileLock:
    """Whoever writes to the folder holds it."""
    return FileLock(data / f"publishing-{_key(out)}.lock", timeout=0)


def note_pictures_in(data: Path, out: Path) -> None:
    (data / _NOTES).mkdir(exist_ok=True)
    (data / _NOTES / _key(out)).write_bytes(bytes(out.resolve()))


def pictured_folders(data: Path) -> list[Path]:
    """Every folder that pictures have been published to."""
    return [Path(note.read_text("utf-8", "surrogateescape")) for note in sorted((data / _NOTES).glob("*"))]


def sweep(data: Path, out: Path, pictures: MatPictures) -> int | None:
    """Returns how many were removed, or None if the folder is out of reach or a publisher has it."""
    with suppress(OSError, ValueError, KeyError, WinkeyeError), lock_for(data, out):
        if (out / MARK).exists():
            found = {int(path.parent.name): list(path.glob("*.jpg")) for path in out.glob("api/games/*/real-mat")}
            withdrawn = {game: paths for game, paths in found.items() if paths and not pictures.shown(game)}
            for paths in withdrawn.values():
                for path in paths:
                    path.unlink()
            if withdrawn:
                _stop_asking_for(set(withdrawn), Folder(out, data))
            return sum(map(len, withdrawn.values()))
    return None


def _stop_asking_for(games: set[int], folder: Folder) -> None:
    states = json.loads((folder.path / "api/tables.json").read_bytes())
    states = [state | {"mat_picture": None} if state["game_id"] in games else state for state in states]
    folder.put({f"api/games/{game}/real-mat.json": b"[]" for game in games})
    folder.put({f"api/tables/{state['table']}.json": to_json(state) for state in states})
    folder.put({"api/tables.json": to_json(states)})


def _key(out: Path) -> str:
    return hashlib.sha256(bytes(out.resolve())).hexdigest()[:8]
