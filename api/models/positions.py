"""Positions, doubts and readings."""

from pydantic import BaseModel, Field

from winkeye.rules.equipment import Colour, Point, Size
from winkeye.rules.position import State


class Wink(BaseModel):
    id: str
    colour: Colour
    size: Size
    state: State
    seen: bool = Field(description="False for a wink that was deduced.")
    mm: Point | None = Field(description="From the centre of the pot's base, with x along the mat.")
    pixel: Point | None = Field(description="Column and row in the upright picture.")


class Squop(BaseModel):
    over: str
    under: str
    overlap_mm: float | None = None


class Position(BaseModel):
    winks: list[Wink]
    squops: list[Squop]


class Score(BaseModel):
    blue_red: str = Field(description='An exact fraction, such as "7/3".')
    green_yellow: str
    text: str


class Counts(BaseModel):
    tiddlies: dict[Colour, int]
    points: dict[Colour, str] | None
    score: Score | None


class Answer(Position):
    label: str
    likelihood: float
    apart: list[tuple[str, str]]


class Choice(BaseModel):
    label: str
    answers: list[Answer] = Field(description="The first is the best guess.")


class Doubt(BaseModel):
    kind: str
    winks: list[str]
    message: str
    changes_score: bool
    choices: list[Choice]


class Uncertainty(BaseModel):
    tiddly_range: dict[Colour, tuple[int, int]]
    certain: bool
    score_certain: bool
    doubts: list[Doubt]


class Photo(BaseModel):
    """An upright copy that any browser can show. It may be smaller than the photo, whose size is given."""

    jpeg: str = Field(description="A data: URL.")
    width_px: int
    height_px: int


class Mat(BaseModel):
    length_mm: float
    width_mm: float


class Equipment(BaseModel):
    mat: Mat
    baseline_from_corner_mm: float = Field(description="Along the diagonal, to which a baseline is square.")
    pot_rim_radius_mm: float
    pot_base_radius_mm: float
    wink_radius_mm: dict[Size, float]


class Reading(Uncertainty, Counts, Position):
    source: str | None
    whole_mat: bool
    mat: Mat | None = Field(None, description="With ?picture=true.")
    px_per_mm: float | None = Field(None, description="With ?picture=true.")
    pot_pixel: Point | None = Field(None, description="With ?picture=true: roughly where the pot stands.")
    picture: Photo | None = Field(None, description="With ?picture=true.")
    marked_up: str | None = Field(None, description="With ?marked_up=true: a JPEG, as a data: URL.")
