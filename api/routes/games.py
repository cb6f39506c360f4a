"""Stored games, present ones included."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.responses import JSONResponse
from typing_extensions import TypedDict

from winkeye.api import limits
from winkeye.api.access import SCORER_ONLY, SCORER_OR_ITS_PLAYERS
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import NOT_MODIFIED, gives, takes
from winkeye.api.intents import JsonWriteIntent, WriteIntent
from winkeye.api.replies import Prepared, compact_json, tagged_json
from winkeye.api.requests import Picks, PicturedChoice
from winkeye.api.routes.results import Match
from winkeye.api.routes.stored_replies import ThisAsker
from winkeye.api.site import ThisSite
from winkeye.hall.storage.games import StoredGame, SummaryJson, summarise, summary_to_json
from winkeye.hall.storage.log import LIST
from winkeye.hall.tables.actions import entering
from winkeye.hall.tables.evidence import doubt_picture
from winkeye.hall.tables.headings import GameChangeJson, correcting
from winkeye.hall.tables.history import HistoryJson, PastShotJson, history_of, past_shot_to_json
from winkeye.hall.tables.notes import GivenNoteJson, noting
from winkeye.hall.tables.revising import answering, as_of
from winkeye.readings.results import confirming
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
Index = Annotated[int, Path(ge=0, le=limits.LARGEST_INDEX, description="Its place in the list, from 0.")]


@router.get("", response_model=GamesPageJson, responses=NOT_MODIFIED)
async def games(
    site: ThisSite,
    asker: ThisAsker,
    match: Match = None,
    limit: Annotated[int, Query(ge=1, le=limits.MOST_GAMES_A_PAGE)] = 50,
    offset: Annotated[int, Query(ge=0, le=limits.LARGEST_INDEX)] = 0,
) -> Response:
    """Games, newest first."""

    def work() -> Prepared:
        listed = [summary_to_json(summary) for summary in site.hall.summaries(match, limit, offset)]
        page: GamesPageJson = {"games": listed, "total": site.hall.log.count(match), "limit": limit, "offset": offset}
        return Prepared.of_json(page)

    return await asker.reply(LIST, work, match, limit, offset)


@router.get("/{id}", response_model=RecordJson, responses=NOT_MODIFIED)
async def record(site: ThisSite, asker: ThisAsker, game_id: GameId, download: bool = False) -> Response:
    """A game's record, which `winkeye replay` reads."""

    def work() -> Prepared:
        stored = site.hall.game(game_id)
        return Prepared.of_json(record_to_json(stored.game.record), stored.revision)

    response = await asker.reply(game_id, work)
    if download:
        response.headers["Content-Disposition"] = f'attachment; filename="winkeye-game-{game_id}.json"'
    return response


@router.get("/{id}/history", response_model=HistoryJson, responses=NOT_MODIFIED)
async def history(site: ThisSite, asker: ThisAsker, game_id: GameId, positions: bool = False) -> Response:
    """Each event that stands, in words, with the counts after it."""

    def work() -> Prepared:
        stored = site.hall.game(game_id)
        return Prepared.of_json(history_of(site.hall.log, stored, positions), stored.revision)

    return await asker.reply(game_id, work, positions)


@router.get("/{id}/pictures/{event}", response_class=Response, responses=gives("image/jpeg"), dependencies=SCORER_ONLY)
def picture_of_event(site: ThisSite, game_id: GameId, event: Index) -> Response:
    """The part of the mat that a shot changed, or the photo that gave a position."""
    return Response(site.hall.log.picture(game_id, event).jpeg, media_type="image/jpeg")


@router.patch(
    "/{id}", response_model=SummaryJson, openapi_extra=takes(GameChangeJson), dependencies=SCORER_OR_ITS_PLAYERS
)
def rename(request: Request, site: ThisSite, game_id: GameId, intent: JsonWriteIntent, body: JsonBody) -> Response:
    """Correct a game's names, mode or starter, or void or restore it."""
    return _summary(request, site.hall.edit_game(game_id, lambda game, _: correcting(game, body), intent))


@router.post(
    "/{id}/events", response_model=SummaryJson, openapi_extra=takes(EventJson), dependencies=SCORER_OR_ITS_PLAYERS
)
def add_late_event(
    request: Request, site: ThisSite, game_id: GameId, intent: JsonWriteIntent, body: JsonBody
) -> Response:
    """Add an event to any game, such as a `result` that corrects its score."""
    stored = site.hall.edit_game(game_id, lambda game, now_s: entering(game, event_from_json(body, now_s)), intent)
    return _summary(request, stored)


@router.put(
    "/{id}/notes/{event}", response_model=SummaryJson, openapi_extra=takes(GivenNoteJson), dependencies=SCORER_ONLY
)
def put_note(
    request: Request, site: ThisSite, game_id: GameId, event: Index, intent: JsonWriteIntent, body: JsonBody
) -> Response:
    """Give an event a line of up to 200 characters, a star or both. With neither, its note is removed."""
    return _summary(request, site.hall.edit_game(game_id, lambda game, _: noting(game, event, body), intent))


@router.post("/{id}/confirm", response_model=SummaryJson, dependencies=SCORER_OR_ITS_PLAYERS)
def confirm(request: Request, site: ThisSite, game_id: GameId, intent: WriteIntent) -> Response:
    """Take the best guess for every open doubt, so that the result is no longer provisional."""
    return _summary(request, site.hall.edit_game(game_id, lambda game, _: confirming(game), intent))


@router.get("/{id}/events/{event}", response_model=PastShotJson, dependencies=SCORER_OR_ITS_PLAYERS)
def past_shot(site: ThisSite, game_id: GameId, event: Index) -> Response:
    """The position after an event, with its doubts. To correct it, post an `amend` to the game's events."""
    return JSONResponse(past_shot_to_json(site.hall.game(game_id), event))


@router.post(
    "/{id}/events/{event}/doubts/{doubt}",
    response_model=SummaryJson,
    openapi_extra=takes(Picks),
    dependencies=SCORER_OR_ITS_PLAYERS,
)
def settle_past_doubt(
    request: Request,
    site: ThisSite,
    game_id: GameId,
    event: Index,
    doubt: Index,
    intent: JsonWriteIntent,
    body: JsonBody,
) -> Response:
    """Answer a doubt that was open after an event, for every shot that it was open for."""
    picks = validated(Picks, body).picks
    stored = site.hall.edit_game(game_id, lambda game, _: answering(game, doubt, picks, event), intent)
    return _summary(request, stored)


@router.get(
    "/{id}/events/{event}/doubts/{doubt}/picture",
    response_class=Response,
    responses=gives("image/jpeg"),
    dependencies=SCORER_OR_ITS_PLAYERS,
)
def picture_of_past_doubt(
    site: ThisSite, game_id: GameId, event: Index, doubt: Index, choice: PicturedChoice = None
) -> Response:
    """The winks that were in doubt, enlarged."""
    then = as_of(site.hall.game(game_id).game, event)
    return Response(doubt_picture(site.hall.log, game_id, then, doubt, choice), media_type="image/jpeg")


def _summary(request: Request, stored: StoredGame) -> Response:
    return tagged_json(request, compact_json(summary_to_json(summarise(stored))), stored.revision)
