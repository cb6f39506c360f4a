"""Live tables and their cameras."""

from typing import Literal

from pydantic import BaseModel, Field

from winkeye.api.models.positions import Counts, Position, Uncertainty
from winkeye.recorder.cameras.camera_reports import Link
from winkeye.recorder.cameras.capture import CaptureMode
from winkeye.recorder.cameras.seam import Check
from winkeye.rules.equipment import Colour, Point
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.flags import FlagKind
from winkeye.rules.play.state import Ending, Phase
from winkeye.rules.position import State
from winkeye.rules.sides import Side


class Move(BaseModel):
    id: str
    start: Point | None = Field(alias="from")
    to: Point | None
    state: State


class PlayedShot(BaseModel):
    number: int
    event: int
    colour: Colour
    commentary: str
    off_mat: list[str]
    moves: list[Move]


class Flag(BaseModel):
    kind: FlagKind
    event: int
    message: str
    winks: list[str]


class Turn(Counts):
    phase: Phase
    to_play: Colour | None
    round: int | None
    free_turns: int | None
    must_free: bool
    flags: list[Flag]


class Clock(BaseModel):
    limit_s: float
    elapsed_s: float
    remaining_s: float
    at_s: float = Field(description="The game's time when elapsed_s and remaining_s were true.")
    at_server_time_s: float = Field(description="The same moment, in the server's time.")
    started: bool
    running: bool
    paused: bool


class View(BaseModel):
    kind: Literal["live", "last_seen", "photo", "entered", "not_seen", "final"]
    photo_at: str | None = Field(description="When the photo was sent, if the position is from one.")
    has_score: bool = Field(description="False where there is no score worth showing.")


class LastEvent(BaseModel):
    event: int
    type: str
    text: str


class Camera(BaseModel):
    label: str
    state: Link
    mode: CaptureMode | None
    sees_mat: bool
    status: str
    trouble: str | None


class TableState(Uncertainty, Turn):
    table: int
    version: int = Field(description="Rises with every change, across restarts too.")
    game_id: int
    event_count: int
    players: dict[Colour, str]
    match: str | None
    mode: Mode
    first: Colour | None
    position: Position
    clock: Clock
    shots_left: int | None
    losing_a_shot: list[Colour]
    squopped_up: Side | None
    nominating: bool
    must_desquop: bool
    counts: dict[Colour, dict[State, int]]
    threats: list[Colour]
    threats_in_play: list[Colour]
    finishing_order: list[list[Colour]]
    ending: Ending | None
    last_shot: PlayedShot | None
    last_event: LastEvent | None = Field(description="What an undo button would take back.")
    whole_mat: bool
    provisional: bool
    text: str
    view: View
    camera: Camera | None
    trouble: str | None = Field(description="Why the last change couldn't be saved.")


class CameraSetup(Camera):
    checks: list[Check]
    outline: list[Point] | None = Field(
        description="The mat's corners as they are taken to be, in the camera's pixels."
    )
    corners: list[Point] | None = Field(description="The corners that the scorer set.")


class UsbCamera(BaseModel):
    source: str
    label: str
    mode: CaptureMode | None
    table: int | None
