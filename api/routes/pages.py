"""The pages for watching and scoring, and the files in `api/static` that every page loads."""

import mimetypes

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.staticfiles import StaticFiles

from winkeye.api.page import STATIC, Page
from winkeye.api.routes.games import GameId
from winkeye.api.site import ThisSite, ThisTable

# Windows takes types from its registry, where other programs leave wrong ones, and browsers then refuse the files.
TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}
for suffix, media_type in TYPES.items():
    mimetypes.add_type(media_type, suffix)

HOME_PAGE = Page(
    "pages/home.js",
    ("css/scoreboard.css", "css/mat.css", "css/standings.css", "css/games.css", "css/home.css"),
    css_class="home-page",
)
SCORE_PAGE = Page(
    "pages/score.js",
    ("css/scoreboard.css", "css/mat.css", "css/board.css", "css/editing.css", "css/score.css"),
    css_class="score-page",
    title="Score a photo",
)
DOCS_PAGE = Page("pages/docs.js", ("css/docs.css",), css_class="docs-page", title="HTTP API")
_WATCHING = (
    "css/scoreboard.css",
    "css/scorecard.css",
    "css/mat.css",
    "css/board.css",
    "css/watching.css",
    "css/editing.css",
)
TABLE_PAGE = Page("pages/table.js", _WATCHING, css_class="table-page")
ANALYSIS_PAGE = Page("pages/analyse.js", _WATCHING, css_class="analysis-page", title="Analysis board")
OVERLAY_PAGE = Page(
    "pages/overlay.js",
    ("css/scoreboard.css", "css/scorecard.css", "css/mat.css", "css/overlay.css"),
    css_class="overlay-page",
    title="Overlay",
)
SETUP_PAGE = Page("pages/setup.js", ("css/editing.css", "css/setup.css"), css_class="setup-page")
GAME_PAGE = Page("pages/game.js", _WATCHING, css_class="game-page")
PLAYERS_PAGE = Page("players/page.js", ("css/standings.css", "css/games.css", "players/players.css"))

router = APIRouter(include_in_schema=False)
files = StaticFiles(directory=STATIC, check_dir=False)


@router.get("/")
async def home() -> Response:
    return HOME_PAGE.response()


@router.get("/score")
async def score() -> Response:
    return SCORE_PAGE.response()


@router.get("/analyse")
async def analysis_board() -> Response:
    return ANALYSIS_PAGE.response()


@router.get("/docs")
async def docs() -> Response:
    return DOCS_PAGE.response()


@router.get("/tables/{table}")
async def table_page(_: ThisTable) -> Response:
    return TABLE_PAGE.response()


@router.get("/tables/{table}/overlay")
async def overlay(_: ThisTable) -> Response:
    return OVERLAY_PAGE.response()


@router.get("/tables/{table}/setup")
async def setup(_: ThisTable) -> Response:
    return SETUP_PAGE.response()


@router.get("/games/{id}")
async def game_page(site: ThisSite, game_id: GameId) -> Response:
    await run_in_threadpool(site.hall.log.table_and_date, game_id)
    return GAME_PAGE.response()


@router.get("/players")
@router.get("/players/{name:path}")
async def players_page() -> Response:
    return PLAYERS_PAGE.response()


@router.get("/static/{path:path}")
async def static(request: Request, path: str) -> Response:
    return await files.get_response(path, request.scope)
