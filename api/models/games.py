"""Stored games, standings and names."""

from pydantic import BaseModel, Field

from winkeye.api.models.positions import Position, Score
from winkeye.api.models.requests import Event
from winkeye.api.models.tables import PlayedShot, Turn
from winkeye.rules.equipment import Colour
from winkeye.rules.play.clock import Mode


class Result(Score):
    pot_out: bool


class Summary(BaseModel):
    id: int
    table: int
    created: str
    revision: int = Field(description="The game's ETag, without its quotes.")
    mode: Mode
    players: dict[Colour, str]
    match: str | None
    shots: int
    result: Result | None = Field(description="Null until the game is over.")
    provisional: bool


class GamesPage(BaseModel):
    games: list[Summary]
    total: int
    limit: int
    offset: int


class Record(BaseModel):
    format: int
    mode: Mode
    first: Colour | None
    players: dict[Colour, str] = {}
    match: str | None = None
    events: list[Event]


class Step(Turn):
    event: int
    type: str
    time_s: float
    elapsed_s: float
    text: str
    shot: PlayedShot | None
    has_picture: bool
    provisional: bool = Field(description="The position after this event was left in doubt.")
    position: Position | None = Field(None, description="With ?positions=true.")


class History(BaseModel):
    game: Summary
    steps: list[Step]


class Standing(BaseModel):
    place: int
    player: str
    games: int
    points: str
    text: str
    points_per_game: float


class Standings(BaseModel):
    match: str | None
    standings: list[Standing]
    games: int
    provisional_games: int
    handicaps: dict[str, float]
    handicapped: bool


class NamesUsed(BaseModel):
    players: list[str]
    matches: list[str]
