"""What a live table asks of the follower, which turns frames into events in the camera's process."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from winkeye.calibration.geometry import Calibration, Image
from winkeye.following.scoresheet import NextGame
from winkeye.readings.observations import Observation
from winkeye.recorder.pictures import Picture
from winkeye.rules.equipment import Mat, Point
from winkeye.rules.play.events import Event
from winkeye.rules.play.game import Game

# Named, not imported, so that only the camera's process loads it.
FOLLOWER = "winkeye.recorder.watching.frame_follower:FrameFollower"


@dataclass(frozen=True)
class Seen:
    """An event for the present game.

    The table stamps `time_s`. Give `played_s` on the frames' time scale, and the table moves it to the game's.
    """

    event: Event
    picture: Picture | None = None


@dataclass(frozen=True)
class Check:
    """One line of the verdict on the set-up, such as focus. `message` says what to change."""

    name: str
    ok: bool
    message: str


@dataclass(frozen=True)
class Status:
    """Holds until the next. Each change of `words` is sent to every viewer, so keep running numbers out of them."""

    words: str
    sees_mat: bool = False
    shot_pending: bool = False
    """Winks have moved and the shot isn't reported yet, so time isn't called."""
    checks: tuple[Check, ...] = ()


Output = Seen | NextGame | Calibration | Status
"""A `Calibration` is the one now in use. It is stored, and handed to the table's next follower."""


class Watcher(Protocol):
    observation: Observation | None
    """What the last call of `see` made of its frame."""

    def __init__(self, calibration: Calibration | None, corners_px: Sequence[Point] | None, mat: Mat) -> None:
        """Both fit the size of the frames to come, though the camera may have moved since. Corners are the scorer's."""

    def sync(self, game: Game) -> None:
        """The game as recorded: before the first frame, and after every change, the follower's own included."""

    def wants(self, time_s: float) -> bool:
        """Whether `see` would judge a frame of this time, or pass it over."""

    def see(self, frame: Image, time_s: float) -> Sequence[Output]:
        """Frames may be missing between calls. One call's events are recorded together or not at all."""

    def note_a_leap(self) -> None:
        """The frames' times have leapt, so play may have gone unseen and the clock may be wrong."""

    def rewind(self) -> None:
        """The last call's events were not recorded: a person changed the game first, or the disk is full.

        A `sync` follows. Report them again if they still hold against that game.
        """
