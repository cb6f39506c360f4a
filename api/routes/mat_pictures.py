"""The real mat for spectators."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from pydantic import BaseModel, Field, StrictBool

from winkeye.api import limits
from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import NOT_MODIFIED, gives, takes
from winkeye.api.replies import GAMES_LANE, Prepared, sent, tagged_json
from winkeye.api.routes.games import GameId
from winkeye.api.routes.stored_replies import ThisAsker
from winkeye.api.site import Site, ThisSite, ThisTable
from winkeye.hall.storage.mat_pictures import Consent
from winkeye.hall.tables.table_json import TableStateJson

router = APIRouter()


class MatShown(BaseModel):
    shown: StrictBool


class GamesPictures(BaseModel):
    consent: Consent | None = Field(description="Null for a game that has never been pictured.")
    pictures: int = Field(description="How many are kept, shown or not.")


@router.put(
    "/tables/{table}/real-mat",
    response_model=TableStateJson,
    openapi_extra=takes(MatShown),
    dependencies=SCORER_ONLY,
)
def show_mat(request: Request, table: ThisTable, body: JsonBody) -> Response:
    """Let anyone see pictures of this table's mat, in which hands may show, or hide all its games' pictures.

    Of those that were hidden, only the game in play's come back.
    """
    snapshot = table.real_mat.allow(validated(MatShown, body).shown)
    return tagged_json(request, snapshot.json, snapshot.version)


@router.get("/games/{id}/consent", dependencies=SCORER_ONLY)
def games_consent(site: ThisSite, game_id: GameId) -> GamesPictures:
    """Whether a game's pictures of the mat are on show."""
    site.hall.log.table_and_date(game_id)
    pictures = site.hall.log.mat_pictures
    return GamesPictures(consent=pictures.consent(game_id), pictures=pictures.count(game_id))


@router.put("/games/{id}/real-mat", openapi_extra=takes(MatShown), dependencies=SCORER_ONLY)
def show_games_pictures(site: ThisSite, game_id: GameId, body: JsonBody) -> GamesPictures:
    """Show or hide one game's pictures of the mat."""
    return _with_consent(site, game_id, "shown" if validated(MatShown, body).shown else "hidden")


@router.delete("/games/{id}/real-mat", dependencies=SCORER_ONLY)
def delete_games_pictures(site: ThisSite, game_id: GameId) -> GamesPictures:
    """Delete a game's pictures of the mat for good, from the kept backups and published folders too."""
    return _with_consent(site, game_id, "deleted")


def _with_consent(site: Site, game_id: int, consent: Consent) -> GamesPictures:
    site.hall.table_of(game_id).real_mat.set_consent(game_id, consent)
    return games_consent(site, game_id)


@router.get("/games/{id}/real-mat", response_model=list[int], responses=NOT_MODIFIED)
async def mat_pictures(site: ThisSite, asker: ThisAsker, game_id: GameId) -> Response:
    """The events that have a picture of the whole mat on show."""

    def work() -> Prepared:
        site.hall.log.table_and_date(game_id)
        return Prepared.of_json(site.hall.log.mat_pictures.shown(game_id))

    return await asker.reply(game_id, work)


@router.get("/games/{id}/real-mat/{event}", response_class=Response, responses=gives("image/jpeg") | NOT_MODIFIED)
async def mat_picture(
    request: Request, site: ThisSite, game_id: GameId, event: Annotated[int, Path(ge=0, le=limits.LARGEST_INDEX)]
) -> Response:
    """The mat from above after an event. It spans the mat's size, with the pot at its centre and y upwards."""
    log = site.hall.log
    # Pictures are large, so only the last that was asked for is kept of each game. A crowd all want the same one.
    picture = await site.replies.prepared(
        ("mat picture", game_id),
        hash((log.changes[game_id], event)),
        lambda: Prepared.of(log.mat_pictures.jpeg(game_id, event), "image/jpeg"),
        GAMES_LANE,
    )
    response = sent(request, picture)
    response.headers["Cache-Control"] = "private, no-cache"
    return response
