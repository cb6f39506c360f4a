"""Diagrams to print."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from winkeye.api import limits
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import Responses, takes
from winkeye.api.requests import MatSize
from winkeye.api.routes.games import GameId
from winkeye.api.site import Site, ThisSite
from winkeye.hall.tables.actions import last_step
from winkeye.hall.tables.revising import as_of
from winkeye.readings.diagrams import game_diagram, reading_diagram
from winkeye.readings.reading_json import reading_from_json
from winkeye.recorder.diagram_files import FileType, png_of
from winkeye.recorder.mat_size import mat_of
from winkeye.rules.diagrams.diagram import Crop
from winkeye.rules.diagrams.ink import Style
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat
from winkeye.rules.play.game import Game

router = APIRouter(prefix="/api")

_FILES: Responses = {200: {"content": {kind.media_type: {} for kind in FileType}}}


class Drawing(BaseModel):
    reading: dict[str, Any] = Field(description="A reading without its pictures, or a position.")
    mat: MatSize | None = Field(None, description="If it isn't a tournament mat.")


@router.get("/games/{id}/diagram.{kind}", response_class=Response, responses=_FILES, tags=["games"])
async def diagram_of_game(
    site: ThisSite,
    game_id: GameId,
    kind: FileType,
    event: Annotated[int | None, Query(ge=0, le=limits.LARGEST_INDEX, description="The last, if left out.")] = None,
    crop: Crop = Crop.PLAY,
    style: Style = Style.COLOUR,
) -> Response:
    """The position after an event, 8 cm wide, with its shot's arrow and a caption."""

    def draw() -> str:
        game = site.hall.game(game_id).game
        then = Game(game.heading, last_step(game)) if event is None else as_of(game, event)
        return game_diagram(then, mat_of(game) or TOURNAMENT_MAT, crop, style)

    return await _file(site, kind, draw)


@router.post(
    "/score/diagram.{kind}", response_class=Response, responses=_FILES, openapi_extra=takes(Drawing), tags=["scoring"]
)
async def diagram_of_position(
    site: ThisSite, body: JsonBody, kind: FileType, crop: Crop = Crop.PLAY, style: Style = Style.COLOUR
) -> Response:
    """The same for any position or reading."""
    asked = validated(Drawing, body)
    mat = Mat(**dict(asked.mat)) if asked.mat else TOURNAMENT_MAT
    return await _file(site, kind, lambda: reading_diagram(reading_from_json(asked.reading), mat, crop, style))


async def _file(site: Site, kind: FileType, draw: Callable[[], str]) -> Response:
    async with site.position_turns:
        svg = await run_in_threadpool(draw)
    if kind is FileType.SVG:
        return Response(svg, media_type=kind.media_type)
    queue = site.spectators_uploads
    with queue.take():
        async with queue.turns:
            return Response(await run_in_threadpool(queue.workers.call, png_of, svg), media_type=kind.media_type)
