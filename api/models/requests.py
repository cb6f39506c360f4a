"""What requests hold. Positions, events and names are checked by `rules`, whose errors name the field."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from winkeye.api import limits
from winkeye.api.models.positions import Squop
from winkeye.readings.editing import Action
from winkeye.rules.equipment import Colour, Point
from winkeye.rules.formats.event_json import EVENT_TYPES
from winkeye.rules.formats.fields import LONGEST_TEXT
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.events import Decision
from winkeye.rules.position import FULL_SET, State

Name = Annotated[str, StringConstraints(max_length=LONGEST_TEXT)]
Pixels = Annotated[float, Field(ge=-1e5, le=1e5)]
Millimetres = Annotated[float, Field(ge=-1e4, le=1e4)]


class GivenWink(BaseModel):
    id: str = Field(json_schema_extra={"enum": [*FULL_SET]})
    state: State
    mm: Point | None = None


class GivenPosition(BaseModel):
    """A saved reading will do, and keeps its doubts."""

    winks: list[GivenWink]
    squops: list[Squop] = []


class Event(BaseModel):
    """Which fields an event needs depends on its type. Others are kept as they came."""

    model_config = ConfigDict(extra="allow")

    type: str = Field(json_schema_extra={"enum": [*EVENT_TYPES]})
    time_s: float | None = None
    played_s: float | None = None
    colour: Colour | None = None
    first: Colour | None = None
    position: GivenPosition | None = None
    off_mat: list[str] | None = None
    event: int | None = None
    decision: Decision | None = None
    over: str | None = None
    under: str | None = None
    finishing_order: list[Colour | list[Colour]] | None = None
    score: str | dict[str, Any] | None = None


class Names(BaseModel):
    """A field that is left out stays as it was, and so does a colour. A blank name removes one."""

    players: dict[Colour, Name | None] | None = None
    match: Name | None = None


class NewGame(BaseModel):
    mode: Mode = Mode.PAIRS
    first: Colour | None = Field(None, description="The winner of the squidge-off, if it is over.")
    players: dict[Colour, Name | None] | None = None
    match: Name | None = None


class Picks(BaseModel):
    picks: list[int] = Field(description="The index of an answer for each of the doubt's choices.")


class Settlement(Picks):
    reading: dict[str, Any] = Field(description="As POST /api/score gave it, without its pictures.")
    doubt: int


class GivenChange(BaseModel):
    action: Action
    wink: str = Field(json_schema_extra={"enum": [*FULL_SET]})
    mm: tuple[Millimetres, Millimetres] | None = Field(None, description="For move.")
    other: str | None = Field(None, description="For over, under and apart: the other wink.")


class Editing(BaseModel):
    reading: dict[str, Any] = Field(description="A reading without its pictures, or a position.")
    changes: list[GivenChange] = Field(max_length=limits.MOST_CHANGES)


class CameraChoice(BaseModel):
    source: str | None = Field(max_length=2000, description="A USB camera's number, an address, or null for none.")


class CornersBody(BaseModel):
    corners: Annotated[list[tuple[Pixels, Pixels]], Field(min_length=4, max_length=4)] | None = Field(
        description="Column and row of each corner, in any order, or null to look for the mat."
    )


class Handicaps(BaseModel):
    handicaps: dict[Name, Annotated[float, Field(ge=-100, le=100)]] = Field(max_length=limits.MOST_HANDICAPS)


class PhotoForm(BaseModel):
    photo: bytes = Field(json_schema_extra={"format": "binary"})
    corners: str = Field("", description="The mat's corners in the upright photo, as JSON: [[column, row], ...].")
