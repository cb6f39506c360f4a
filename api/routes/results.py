"""Standings, handicaps, players and results."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import NOT_MODIFIED, gives, takes
from winkeye.api.intents import JsonWriteIntent
from winkeye.api.replies import GAMES_LANE, Prepared
from winkeye.api.requests import Handicaps
from winkeye.api.routes.stored_replies import ThisAsker
from winkeye.api.site import Site, ThisSite
from winkeye.api.tournament_requests import NewName
from winkeye.hall.players.records import PlayerJson
from winkeye.hall.storage.log import RESULTS
from winkeye.hall.storage.workbook import MEDIA_TYPE
from winkeye.hall.tournaments.listings import Listing, listing
from winkeye.hall.tournaments.standings import (
    NamesUsedJson,
    StandingsJson,
    names_used,
)
from winkeye.rules.formats.fields import LONGEST_TEXT
from winkeye.rules.tournaments.tournament import Tournament

router = APIRouter(prefix="/api", tags=["results"])

PlayersName = Annotated[str, Path(max_length=LONGEST_TEXT, examples=["Ann"])]
Match = Annotated[str | None, Query(max_length=LONGEST_TEXT, description="A match's name. Without it, every game.")]


@router.get("/standings", response_model=StandingsJson, responses=NOT_MODIFIED)
async def standings(site: ThisSite, asker: ThisAsker, match: Match = None, handicapped: bool = False) -> Response:
    """Players by total points, over the games with a result in which both sides are named."""
    return await asker.reply(
        RESULTS, lambda: Prepared.of_json(games_of(site, match).standings(handicapped)), match, handicapped
    )


@router.put("/handicaps", openapi_extra=takes(Handicaps), dependencies=SCORER_ONLY)
def set_handicaps(site: ThisSite, body: JsonBody, match: Match = None) -> StandingsJson:
    """Replace a match's handicaps, and get the standings with them."""
    site.hall.log.set_handicaps(match, validated(Handicaps, body).handicaps)
    return games_of(site, match).standings(handicapped=True)


@router.get("/names", response_model=NamesUsedJson, responses=NOT_MODIFIED)
async def names(site: ThisSite, asker: ThisAsker) -> Response:
    """The names of players and matches that have been used, latest first."""
    return await asker.reply(RESULTS, lambda: Prepared.of_json(names_used(site.hall.summaries(), _plans(site))))


@router.get("/results.csv", response_class=Response, responses=gives("text/csv") | NOT_MODIFIED)
async def results(site: ThisSite, asker: ThisAsker, match: Match = None) -> Response:
    """The games that have a result, oldest first."""
    return await asker.sheet("results.csv", lambda: games_of(site, match).csv(), match)


@router.get("/results.xlsx", response_class=Response, responses=gives(MEDIA_TYPE) | NOT_MODIFIED)
async def results_workbook(site: ThisSite, asker: ThisAsker, match: Match = None) -> Response:
    """The standings and the games as a workbook. For a tournament's name, that tournament's workbook."""
    return await asker.sheet("results.xlsx", lambda: games_of(site, match).workbook(), match)


@router.get("/players/{name:path}", response_model=PlayerJson, responses=NOT_MODIFIED)
async def player(site: ThisSite, asker: ThisAsker, name: PlayersName) -> Response:
    """A player's results, head-to-head, and the figures from their shots."""
    return await asker.reply(RESULTS, lambda: Prepared.of_json(site.organiser.record(name)), name, lane=GAMES_LANE)


@router.patch("/players/{name:path}", openapi_extra=takes(NewName), dependencies=SCORER_ONLY)
def rename_player(site: ThisSite, name: PlayersName, intent: JsonWriteIntent, body: JsonBody) -> PlayerJson:
    """Correct a name in every game, tournament and list of handicaps, or merge two players."""
    asked = validated(NewName, body)
    site.organiser.rename_player(name, asked.name, asked.merge, intent)
    return site.organiser.record(asked.name)


def _plans(site: Site) -> list[Tournament]:
    return [progress.tournament for progress in site.hall.tournaments.all()]


def games_of(site: Site, match: str | None) -> Listing:
    return listing(site.hall.log, site.hall.tournaments, match, site.hall.summaries)
