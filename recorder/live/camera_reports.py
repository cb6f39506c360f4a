"""What a camera's process and the server say to each other. The camera reports, and the server replies to each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from winkeye.calibration.geometry import Calibration
from winkeye.following.scoresheet import NextGame
from winkeye.recorder.cameras.capture import CaptureMode
from winkeye.recorder.cameras.phones import Posted
from winkeye.recorder.keeping.cropping import Judged
from winkeye.recorder.live.setup import Setup
from winkeye.recorder.watching.outputs import Seen, Status
from winkeye.rules.play.game import Game

Basis = tuple[int, int]
"""The id of the game that the follower knows, and how many events it had."""


class Link(StrEnum):
    STARTING = "starting"
    ONLINE = "online"
    OFFLINE = "offline"
    ENDED = "ended"


@dataclass(frozen=True)
class CameraState:
    label: str
    link: Link = Link.STARTING
    mode: CaptureMode | None = None
    trouble: str | None = None
    status: Status | None = None
    """The follower's, while frames are arriving and being read."""


@dataclass(frozen=True)
class Report:
    state: CameraState
    basis: Basis | None = None
    now_s: float = 0.0
    """On the frames' time scale."""
    changes: tuple[Seen | NextGame, ...] = ()
    calibration: Calibration | None = None
    jpegs: Mapping[int, bytes] = field(default_factory=dict)
    """The newest frame, by the most pixels across that it was wanted at."""
    mat_jpeg: bytes | None = None
    """The mat from above, as it stands in `basis`."""
    judged: Judged | None = None


@dataclass(frozen=True)
class Reply:
    refused: bool = False
    game: tuple[Basis, Game] | None = None
    setup: Setup | None = None
    """To begin again with."""
    wants_jpegs: frozenset[int] = frozenset()
    wants_mat: bool = False
    wants_judged: bool = False
    posted: Posted | None = None
    """A phone's newest frame."""
