"""A report: one ZIP file of a game's kept frames, its record and the scorer's corrections."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from winkeye.calibration.file import calibration_from_json
from winkeye.calibration.geometry import Calibration, Image
from winkeye.recorder.keeping.kept_frames import INDEX, FiledGame
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.play.events import Call, Correction, Event, Revision, SetTurn, Shot
from winkeye.rules.play.game import Game, replay
from winkeye.vision.decode import MAX_BYTES, decode_photo

FORMAT = 2
CONTENTS, RECORD = "report.json", "record.json"


def is_a_persons(event: Event) -> bool:
    return event.extras.get("via") != "camera"


def corrections_in(game: Game) -> list[int]:
    """The events in which a person overruled the camera, answered it, or entered what it had missed."""
    return [
        index
        for index, event in enumerate(game.record.events)
        if is_a_persons(event) and isinstance(event, Revision | Correction | Call | Shot | SetTurn)
    ]


def report_of(stored: FiledGame, folder: Path) -> Iterator[bytes]:
    """The file, a frame at a time. A game that is still in play is saved as far as it has gone."""
    frames = []
    with suppress(OSError):
        for line in (folder / INDEX).read_bytes().splitlines():
            with suppress(ValueError):
                frames.append(json.loads(line))
    if not frames:
        raise WinkeyeError(
            "not_found", f"No frames were kept of game {stored.id}. Turn on keeping in the table's set-up before play."
        )
    game = stored.game
    contents = {"format": FORMAT, "winkeye": version("winkeye"), "corrections": corrections_in(game), "frames": frames}
    documents = {CONTENTS: contents, RECORD: record_to_json(replace(game.record, first=game.heading.first))}
    return _zipped({name: json.dumps(each) for name, each in documents.items()}, sorted(folder.glob("*.jpg")))


class _Outflow(io.RawIOBase):
    """Can't seek, so zipfile writes each part once and for all."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        self._parts.append(bytes(data))
        return len(data)

    def drained(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def _zipped(documents: dict[str, str], pictures: list[Path]) -> Iterator[bytes]:
    with zipfile.ZipFile(out := _Outflow(), "w", strict_timestamps=False) as archive:
        for name, text in documents.items():
            archive.writestr(name, text, zipfile.ZIP_DEFLATED)
        for path in pictures:
            archive.write(path, f"frames/{path.name}")
            yield out.drained()
    yield out.drained()


@dataclass(frozen=True)
class KeptFrame:
    time_s: float
    events: int
    """How many the game had before this frame was judged."""
    picture: str
    calibration: Calibration | None
    """Given where a follower began."""
    observation: object
    """As JSON, with only what differs from the last. None if the frame couldn't be read, or the format is 1."""


class SavedReport:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name = archive, name
        # Safari unpacks a download, and packing that folder again puts it all one level down.
        found = [member for member in archive.namelist() if member.rpartition("/")[2] == CONTENTS]
        self._folder = min(found, key=len, default="").removesuffix(CONTENTS)
        root = Field(self._json(CONTENTS), "bad_report", name)
        if (written := root["format"].whole_number()) > FORMAT:
            root.refuse(f"in format {written}, from a newer winkeye. Upgrade winkeye to read it.")
        self.game = replay(record_from_json(self._json(RECORD)))
        self.frames = [_kept_frame(each) for each in root["frames"].items()]
        if not (self.frames and self.frames[0].calibration):
            root["frames"].expected("a list of frames, the first with its calibration")

    def image(self, frame: KeptFrame) -> Image | None:
        """None for one that is missing or damaged, as the last before a power cut may be."""
        with suppress(WinkeyeError):
            return decode_photo(self._read(f"frames/{frame.picture}"), frame.picture)
        return None

    def _json(self, member: str) -> object:
        try:
            return json.loads(self._read(member))
        except (ValueError, RecursionError):
            raise not_a_report(self._name) from None

    def _read(self, member: str) -> bytes:
        try:
            with self._archive.open(self._folder + member) as opened:
                return opened.read(MAX_BYTES)
        except (KeyError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
            raise not_a_report(self._name) from None


def is_zip(path: Path) -> bool:
    """Whether it starts as one does, even if it is cut short."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        return file.read(4) == b"PK\3\4"
    return False


def not_a_report(name: str) -> WinkeyeError:
    return WinkeyeError(
        "bad_report", f'{name} is not a report, or is cut short. Use "Save a report" in the table\'s set-up again.'
    )


def _kept_frame(field: Field) -> KeptFrame:
    calibration = field["calibration"].optional(lambda given: calibration_from_json(given.value))
    if calibration and not calibration.mat:
        field["calibration"].expected("a calibration of a whole mat")
    time_s, events, picture = field["time_s"].number(), field["events"].whole_number(), field["picture"].text()
    return KeptFrame(time_s, events, picture, calibration, field["observation"].value)
