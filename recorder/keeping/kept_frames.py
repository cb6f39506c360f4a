"""A table's kept frames, in the data folder: for each game, a folder of JPEGs and a list of when each was judged."""

import json
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from winkeye.calibration.file import calibration_to_json
from winkeye.readings.observation_json import observation_to_json
from winkeye.readings.observations import Observation
from winkeye.recorder.keeping.cropping import Judged
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.game import Game

MOST_BYTES = 2 * 10**9
# The games themselves matter more than their frames.
LEAST_FREE_BYTES = 10**9
INDEX = "frames-1.jsonl"


class FiledGame(Protocol):
    """A game, with the id and the date that the hall stores it under."""

    @property
    def id(self) -> int: ...
    @property
    def created(self) -> str: ...
    @property
    def game(self) -> Game: ...


@dataclass(frozen=True)
class KeptGame:
    id: int
    bytes: int


class KeptFrames:
    """Any number of these may read a table's frames, but only its camera's adds to them."""

    def __init__(self, data: Path, table: int) -> None:
        self._folder = data / "kept" / f"table-{table}"
        self._switch = self._folder / "on"
        self._last: tuple[Path, bytes, str] | None = None
        self._observed: Observation | None = None
        self._bytes = 0
        self.trouble: str | None = None

    @property
    def is_on(self) -> bool:
        return self._switch.exists()

    def turn(self, on: bool) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._switch.touch() if on else self._switch.unlink(missing_ok=True)
        except OSError as error:
            message = f"{self._folder} can't be changed: {error.strerror}. Free some space, then try again."
            raise WinkeyeError("storage_failed", message) from None

    def games(self) -> list[KeptGame]:
        """Newest first."""
        return [KeptGame(_id_of(folder), _bytes_in(folder)) for folder in self._folders()[::-1]]

    def folder_of(self, stored: FiledGame) -> Path:
        """After a backup is restored, another game may take the same id."""
        return self._folder / f"game-{stored.id}-{re.sub('[^0-9]', '', stored.created)}"

    def clear(self) -> None:
        for folder in self._folders():
            shutil.rmtree(folder, ignore_errors=True)

    def add(self, judged: Judged, stored: FiledGame, time_s: float) -> None:
        """`stored` is the game before this frame was judged, and `time_s` is on its time scale."""
        folder = self.folder_of(stored)
        try:
            self.trouble = self._add(judged, folder, {"time_s": round(time_s, 3), "events": stored.game.event_count})
        except OSError as error:
            self._last, self.trouble = None, f"Frames can't be kept: {error.strerror}. Scoring goes on without them."

    def _add(self, judged: Judged, folder: Path, entry: dict[str, object]) -> str | None:
        last = self._last if self._last and self._last[0] == folder and folder.exists() else None
        if last is None:
            self._bytes = sum(map(_bytes_in, self._folders()))
        if last is None or judged.is_first:
            entry["calibration"] = calibration_to_json(judged.calibration)
            self._observed = None
        if last and last[1] == judged.jpeg:
            name = last[2]
        elif trouble := self._make_room(len(judged.jpeg), folder):
            self._last = folder, b"", ""
            return trouble
        else:
            name = f"{entry['time_s']:010.3f}.jpg"
            folder.mkdir(exist_ok=True)
            self._bytes += (folder / name).write_bytes(judged.jpeg)
        if judged.observation:
            entry["observation"] = observation_to_json(judged.observation, self._observed)
            self._observed = judged.observation
        # A crash may have left half a line, so each begins afresh.
        with (folder / INDEX).open("a", encoding="utf-8", newline="") as index:
            self._bytes += index.write("\n" + json.dumps(entry | {"picture": name}))
        self._last = folder, judged.jpeg, name
        return None

    def _make_room(self, wanted: int, present: Path) -> str | None:
        while self._bytes + wanted > MOST_BYTES:
            oldest = next((folder for folder in self._folders() if folder != present), None)
            if oldest is None:
                return f"This game's frames have reached {MOST_BYTES / 1e9:g} GB, so its later ones aren't kept."
            self._bytes -= _bytes_in(oldest)
            shutil.rmtree(oldest)
        if shutil.disk_usage(self._folder).free < LEAST_FREE_BYTES:
            return f"The disk has under {LEAST_FREE_BYTES / 1e9:g} GB free, so frames aren't being kept."
        return None

    def _folders(self) -> list[Path]:
        named = (path for path in self._folder.glob("game-*") if re.fullmatch("game-[0-9]+-[0-9]*", path.name))
        return sorted(named, key=lambda folder: (_id_of(folder), folder.name))


def _id_of(folder: Path) -> int:
    return int(folder.name.split("-")[1])


def _bytes_in(folder: Path) -> int:
    """Nothing for one that is being deleted."""
    with suppress(OSError):
        return sum(path.stat().st_size for path in folder.iterdir())
    return 0
