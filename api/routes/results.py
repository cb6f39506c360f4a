"""Standings, handicaps, names and results."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse

from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import gives, takes
from winkeye.api.models.games import NamesUsed, Standings
from winkeye.api.models.requests import Handicaps
from winkeye.api.site import ThisSite
from winkeye.recorder.storage.export import results_csv
from winkeye.recorder.tables.standings import names_used, standings_of
from winkeye.rules.formats.fields import LONGEST_TEXT

router = APIRouter(prefix="/api", tags=["results"])

Match = Annotated[str | None, Query(max_length=LONGEST_TEXT, description="A match's name. Without it, every game.")]


@router.get("/standings", response_model=Standings)
def standings(site: ThisSite, match: Match = None, handicapped: bool = False) -> Response:
    """Players by total points, over the finished games in which both sides are named."""
    handicaps = site.hall.log.handicaps(match)
    table = standings_of(site.hall.log.summaries(match), handicaps if handicapped else {})
    return JSONResponse({"match": match, **table, "handicaps": handicaps, "handicapped": handicapped})


@router.put("/handicaps", response_model=Standings, openapi_extra=takes(Handicaps), dependencies=SCORER_ONLY)
def set_handicaps(site: ThisSite, body: JsonBody, match: Match = None) -> Response:
    """Replace a match's handicaps, and get the standings with them."""
    site.hall.log.set_handicaps(match, validated(Handicaps, body).handicaps)
    return standings(site, match, handicapped=True)


@router.get("/names", response_model=NamesUsed)
def names(site: ThisSite) -> Response:
    """The names of players and matches that have been used, latest first."""
    return JSONResponse(names_used(site.hall.log.summaries()))


@router.get("/results.csv", response_class=Response, responses=gives("text/csv"))
def results(site: ThisSite, match: Match = None) -> Response:
    """Finished games, oldest first."""
    headers = {"Content-Disposition": 'attachment; filename="winkeye-results.csv"'}
    return Response(results_csv(reversed(site.hall.log.summaries(match))), headers=headers, media_type="text/csv")
