"""The pages for running a tournament."""

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool

from winkeye.api.page import Page
from winkeye.api.routes.tournaments import Id
from winkeye.api.site import ThisSite, ThisTable

TOURNAMENTS_PAGE = Page("pages/tournaments.js", ("css/standings.css", "css/tournament.css"))
TOURNAMENT_PAGE = Page("pages/tournament.js", ("css/standings.css", "css/scorecard.css", "css/tournament.css"))
LINKS_PAGE = Page("pages/links.js", ("css/tournament.css",))
TIMER_PAGE = Page("pages/timer.js", ("css/scoreboard.css", "css/mat.css", "css/editing.css", "css/timer.css"))

router = APIRouter(include_in_schema=False)


@router.get("/tournaments")
async def tournaments_page() -> Response:
    return TOURNAMENTS_PAGE.response()


@router.get("/tournaments/{id}")
async def tournament_page(site: ThisSite, tournament_id: Id) -> Response:
    await run_in_threadpool(site.hall.tournaments.one, tournament_id)
    return TOURNAMENT_PAGE.response()


@router.get("/links")
async def links_page() -> Response:
    return LINKS_PAGE.response()


@router.get("/tables/{table}/timer")
async def timer_page(_: ThisTable) -> Response:
    return TIMER_PAGE.response()
