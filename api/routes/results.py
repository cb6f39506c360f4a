"""Standings, handicaps, names and results."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import gives, takes
from winkeye.api.requests import Handicaps
from winkeye.api.site import ThisSite
from winkeye.recorder.storage.export import results_csv
from winkeye.recorder.tables.standings import NamesUsedJson, StandingsJson, names_used, standings_of
from winkeye.rules.formats.fields import LONGEST_TEXT

router = APIRouter(prefix="/api", tags=["results"])

Match = Annotated[str | None, Query(max_length=LONGEST_TEXT, description="A match's name. Without it, every game.")]


@router.get("/standings")
def standings(site: ThisSite, match: Match = None, handicapped: bool = False) -> StandingsJson:
    """Players by total points, over the finished games in which both sides are named."""
    return standings_of(site.hall.log.summaries(match), match, site.hall.log.handicaps(match), handicapped)


@router.put("/handicaps", openapi_extra=takes(Handicaps), dependencies=SCORER_ONLY)
def set_handicaps(site: ThisSite, body: JsonBody, match: Match = None) -> StandingsJson:
    """Replace a match's handicaps, and get the standings with them."""
    site.hall.log.set_handicaps(match, validated(Handicaps, body).handicaps)
    return standings(site, match, handicapped=True)


@router.get("/names")
def names(site: ThisSite) -> NamesUsedJson:
    """The names of players and matches that have been used, latest first."""
    return names_used(site.hall.log.summaries())


@router.get("/results.csv", response_class=Response, responses=gives("text/csv"))
def results(site: ThisSite, match: Match = None) -> Response:
    """Finished games, oldest first."""
    headers = {"Content-Disposition": 'attachment; filename="winkeye-results.csv"'}
    return Response(results_csv(reversed(site.hall.log.summaries(match))), headers=headers, media_type="text/csv")
