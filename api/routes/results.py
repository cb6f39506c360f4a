"""Standings, handicaps, names and results."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from winkeye.api.access import SCORER_ONLY
from winkeye.api.bodies import JsonBody, validated
from winkeye.api.description import NOT_MODIFIED, gives, takes
from winkeye.api.replies import Prepared
from winkeye.api.requests import Handicaps
from winkeye.api.routes.reading import ThisAsker
from winkeye.api.site import Site, ThisSite
from winkeye.recorder.storage.export import results_csv
from winkeye.recorder.storage.log import RESULTS
from winkeye.recorder.tables.standings import NamesUsedJson, StandingsJson, names_used, standings_of
from winkeye.rules.formats.fields import LONGEST_TEXT

router = APIRouter(prefix="/api", tags=["results"])

Match = Annotated[str | None, Query(max_length=LONGEST_TEXT, description="A match's name. Without it, every game.")]


@router.get("/standings", response_model=StandingsJson, responses=NOT_MODIFIED)
async def standings(site: ThisSite, asker: ThisAsker, match: Match = None, handicapped: bool = False) -> Response:
    """Players by total points, over the games with a result in which both sides are named."""
    return await asker.reply(
        RESULTS, lambda: Prepared.of_json(_standings(site, match, handicapped)), match, handicapped
    )


@router.put("/handicaps", openapi_extra=takes(Handicaps), dependencies=SCORER_ONLY)
def set_handicaps(site: ThisSite, body: JsonBody, match: Match = None) -> StandingsJson:
    """Replace a match's handicaps, and get the standings with them."""
    site.hall.log.set_handicaps(match, validated(Handicaps, body).handicaps)
    return _standings(site, match, handicapped=True)


@router.get("/names", response_model=NamesUsedJson, responses=NOT_MODIFIED)
async def names(site: ThisSite, asker: ThisAsker) -> Response:
    """The names of players and matches that have been used, latest first."""
    return await asker.reply(RESULTS, lambda: Prepared.of_json(names_used(site.hall.summaries())))


@router.get("/results.csv", response_class=Response, responses=gives("text/csv") | NOT_MODIFIED)
async def results(site: ThisSite, asker: ThisAsker, match: Match = None) -> Response:
    """The games that have a result, oldest first."""
    response = await asker.reply(
        RESULTS, lambda: Prepared.of(results_csv(reversed(site.hall.summaries(match))), "text/csv"), match
    )
    response.headers["Content-Disposition"] = 'attachment; filename="winkeye-results.csv"'
    return response


def _standings(site: Site, match: str | None, handicapped: bool) -> StandingsJson:
    return standings_of(site.hall.summaries(match), match, site.hall.log.handicaps(match), handicapped)
