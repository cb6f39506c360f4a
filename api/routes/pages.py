"""The pages, which are files in `api/static`."""

import mimetypes
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.staticfiles import StaticFiles

from winkeye.api.routes.games import GameId
from winkeye.api.site import ThisSite, ThisTable

# Windows takes types from its registry, where other programs leave wrong ones, and browsers then refuse the files.
TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}
for suffix, media_type in TYPES.items():
    mimetypes.add_type(media_type, suffix)

router = APIRouter(include_in_schema=False)
files = StaticFiles(directory=Path(__file__).resolve().parent.parent / "static", check_dir=False)


@router.get("/")
async def home(request: Request) -> Response:
    return await files.get_response("index.html", request.scope)


@router.get("/score")
async def score(request: Request) -> Response:
    return await files.get_response("score.html", request.scope)


@router.get("/docs")
async def docs(request: Request) -> Response:
    return await files.get_response("docs.html", request.scope)


@router.get("/tables/{table}")
async def table_page(request: Request, _: ThisTable) -> Response:
    return await files.get_response("table.html", request.scope)


@router.get("/tables/{table}/overlay")
async def overlay(request: Request, _: ThisTable) -> Response:
    return await files.get_response("overlay.html", request.scope)


@router.get("/tables/{table}/setup")
async def setup(request: Request, _: ThisTable) -> Response:
    return await files.get_response("setup.html", request.scope)


@router.get("/games/{id}")
async def game_page(request: Request, site: ThisSite, game_id: GameId) -> Response:
    await run_in_threadpool(site.hall.log.table_and_date, game_id)
    return await files.get_response("game.html", request.scope)


@router.get("/players")
@router.get("/players/{name:path}")
async def players_page(request: Request) -> Response:
    return await files.get_response("players/players.html", request.scope)


@router.get("/static/{path:path}")
async def static(request: Request, path: str) -> Response:
    return await files.get_response(path, request.scope)
