"""The pages for running a tournament."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from winkeye.api.routes.pages import files
from winkeye.api.routes.tournaments import Id
from winkeye.api.site import ThisSite, ThisTable

router = APIRouter(include_in_schema=False)


@router.get("/tournaments")
async def tournaments_page(request: Request) -> Response:
    return await files.get_response("tournaments/list.html", request.scope)


@router.get("/tournaments/{id}")
async def tournament_page(request: Request, site: ThisSite, tournament_id: Id) -> Response:
    await run_in_threadpool(site.hall.tournaments.one, tournament_id)
    return await files.get_response("tournaments/tournament.html", request.scope)


@router.get("/links")
async def links_page(request: Request) -> Response:
    return await files.get_response("tournaments/links.html", request.scope)


@router.get("/tables/{table}/timer")
async def timer_page(request: Request, _: ThisTable) -> Response:
    return await files.get_response("timer.html", request.scope)
