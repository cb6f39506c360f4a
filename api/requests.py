"""The requests that pydantic checks. Positions, events and names have readers of their own, which forgive more."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, Field

from winkeye.api import limits
from winkeye.api.tournament_requests import GivenHandicaps
from winkeye.calibration.file import LEAST_MAT_MM, MOST_MAT_MM
from winkeye.readings.editing import Action
from winkeye.rules.position import FULL_SET

Pixels = Annotated[float, Field(ge=-1e5, le=1e5)]
Millimetres = Annotated[float, Field(ge=-1e4, le=1e4)]
PicturedChoice = Annotated[int | None, Query(ge=0, description="Only the winks of the doubt's choice in this place.")]


class Picks(BaseModel):
    picks: list[int] = Field(description="The index of an answer for each of the doubt's choices.")


class Settlement(Picks):
    reading: dict[str, Any] = Field(description="As POST /api/score gave it, without its pictures.")
    doubt: int


class GivenChange(BaseModel):
    action: Action
    wink: str = Field(json_schema_extra={"enum": [*FULL_SET]})
    mm: tuple[Millimetres, Millimetres] | None = Field(None, description="For move and off.")
    other: str | None = Field(None, description="For over, under and apart: the other wink.")


class MatSize(BaseModel):
    length_mm: float = Field(ge=LEAST_MAT_MM, le=MOST_MAT_MM)
    width_mm: float = Field(ge=LEAST_MAT_MM, le=MOST_MAT_MM)


class MatChoice(BaseModel):
    mat: str | None = Field(description="Such as 1500x900, 150x90cm or 5x3ft, or null for a tournament mat.")


class Editing(BaseModel):
    reading: dict[str, Any] = Field(description="A reading without its pictures, or a position.")
    changes: list[GivenChange] = Field(max_length=limits.MOST_CHANGES)
    mat: MatSize | None = Field(None, description="If it isn't a tournament mat.")


class CameraChoice(BaseModel):
    source: str | None = Field(max_length=2000, description='A USB camera\'s number, an address, "phone" or null.')


class KeepingChoice(BaseModel):
    on: bool


class CornersBody(BaseModel):
    corners: Annotated[list[tuple[Pixels, Pixels]], Field(min_length=4, max_length=4)] | None = Field(
        description="Column and row of each corner, in any order, or null to look for the mat."
    )


class Handicaps(BaseModel):
    handicaps: GivenHandicaps


class PhotoForm(BaseModel):
    photo: list[bytes] = Field(
        description="Up to four files of one position, read as one. `corners` and each `pixel` are the first's.",
        json_schema_extra={"items": {"type": "string", "format": "binary"}},
    )
    corners: str = Field("", description="The mat's corners in the upright photo, as JSON: [[column, row], ...].")
    mat: str = Field("", description="The mat's size, such as 1500x900, 150x90cm or 5x3ft, if it isn't the usual.")
