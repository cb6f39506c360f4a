"""Stored games, present ones included."""

import json
import re
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from typing_extensions import TypedDict

from winkeye.api import limits
from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody
from winkeye.api.description import NOT_MODIFIED, gives, takes
from winkeye.api.etags import IfMatch, tagged_json
from winkeye.api.routes.results import Match
from winkeye.api.site import ThisSite
from winkeye.readings.open_doubts import confirming
from winkeye.recorder.storage.games import StoredGame, SummaryJson, summarise, summary_to_json
from winkeye.recorder.tables.headings import NamesJson, renamed
from winkeye.recorder.tables.history import HistoryJson, history_json
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import EventJson, event_from_json
from winkeye.rules.formats.record_json import RecordJson, record_to_json

router = APIRouter(prefix="/api/games", tags=["games"])


class GamesPageJson(TypedDict):
    games: list[SummaryJson]
    total: int
    limit: int
    offset: int


async def _game_id(text: Annotated[str, Path(alias="id", examples=["1"])]) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise WinkeyeError("not_found", "There is no such game. /api/games lists them.")
    return int(text)


GameId = Annotated[int, Depends(_game_id)]


@router.get("")
def games(
    site: ThisSite,
    match: Match = None,
    limit: Annotated[int, Query(ge=1, le=limits.MOST_GAMES_A_PAGE)] = 50,
    offset: Annotated[int, Query(ge=0, le=limits.LARGEST_INDEX)] = 0,
) -> GamesPageJson:
    """Games, newest first."""
    log = site.hall.log
    page = [summary_to_json(summary) for summary in log.summaries(match, limit, offset)]
    return {"games": page, "total": log.count(match), "limit": limit, "offset": offset}


@router.get("/{id}", response_model=RecordJson, responses=NOT_MODIFIED)
def record(request: Request, site: ThisSite, game_id: GameId, download: bool = False) -> Response:
    """A game's record, which `winkeye replay` reads."""
    stored = site.hall.game(game_id)
    response = _tagged(request, record_to_json(stored.game.record), stored)
    if download:
        response.headers["Content-Disposition"] = f'attachment; filename="winkeye-game-{stored.id}.json"'
    return response


@router.get("/{id}/history", response_model=HistoryJson, responses=NOT_MODIFIED)
def history(request: Request, site: ThisSite, game_id: GameId, positions: bool = False) -> Response:
    """Each event that stands, in words, with the counts after it."""
    stored = site.hall.game(game_id)
    return tagged_json(request, history_json(site.hall.log, stored, positions), stored.revision)


@router.get("/{id}/pictures/{event}", response_class=Response, responses=gives("image/jpeg"), dependencies=SCORER_ONLY)
def picture_of_event(
    site: ThisSite, game_id: GameId, event: Annotated[int, Path(ge=0, le=limits.LARGEST_INDEX)]
) -> Response:
    """The part of the mat that a shot changed, or the photo that gave a position."""
    return Response(site.hall.log.picture(game_id, event).jpeg, media_type="image/jpeg")


@router.patch("/{id}", response_model=SummaryJson, openapi_extra=takes(NamesJson), dependencies=SCORER_ONLY)
def rename(request: Request, site: ThisSite, game_id: GameId, revisions: IfMatch, body: JsonBody) -> Response:
    """Give or correct the names of the players and the match."""
    return _summary(request, site.hall.edit_game(game_id, lambda game, _: renamed(game.heading, body), revisions))


@router.post("/{id}/events", response_model=SummaryJson, openapi_extra=takes(EventJson), dependencies=SCORER_ONLY)
def add_late_event(request: Request, site: ThisSite, game_id: GameId, revisions: IfMatch, body: JsonBody) -> Response:
    """Add an event to any game, such as a `result` that corrects its score."""
    return _summary(request, site.hall.edit_game(game_id, lambda _, now_s: [event_from_json(body, now_s)], revisions))


@router.post("/{id}/confirm", response_model=SummaryJson, dependencies=SCORER_ONLY)
def confirm(request: Request, site: ThisSite, game_id: GameId, revisions: IfMatch) -> Response:
    """Take the best guess for every open doubt, so that the result is no longer provisional."""
    return _summary(request, site.hall.edit_game(game_id, lambda game, _: confirming(game), revisions))


def _summary(request: Request, stored: StoredGame) -> Response:
    return _tagged(request, summary_to_json(summarise(stored)), stored)


def _tagged(request: Request, data: object, stored: StoredGame) -> Response:
    return tagged_json(request, json.dumps(data, separators=(",", ":")).encode(), stored.revision)
