"""One shape for every error: `{"error": {"code": ..., "message": ...}}`. A browser that opens a page gets a page."""

import html
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from winkeye.api.page import Page
from winkeye.rules.errors import WinkeyeError

# Any other code is bad input, and a 422.
_STATUSES = {
    "unauthorised": 401,
    "other_site": 403,
    "organiser_only": 403,
    "not_found": 404,
    "too_slow": 408,
    "camera_in_use": 409,
    "camera_offline": 409,
    "fixture_taken": 409,
    "import_running": 409,
    "name_in_use": 409,
    "stage_drawn": 409,
    "table_needed": 409,
    "other_game": 412,
    "stale": 412,
    "too_large": 413,
    "busy": 429,
    "storage_failed": 507,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "5"}}

_BODY = """<header class="bar">
      <a class="brand" href="/" aria-label="winkeye"><img src="/static/icon.svg" alt="" /><span>winkeye</span></a>
    </header>
    <main class="start">
      <h2>{title}</h2>
      <p>{words}</p>
      <a class="button primary" href="/">All tables and games</a>
    </main>"""
_FOR_PEOPLE = {
    401: ("That isn’t the scorer’s link", "It may be an old one, or cut short. Scan the scorer’s QR code again."),
    404: ("There is no such table, game or page", "Check the address, or choose from the tables and games."),
}


class Error(BaseModel):
    code: str
    message: str


class ErrorReply(BaseModel):
    error: Error


def bad_request(problems: Sequence[Mapping[str, Any]]) -> WinkeyeError:
    """From pydantic's errors, without the input that they quote: it may be a password."""
    place = ".".join(str(part)[:40] for part in problems[0]["loc"]) or "The request"
    return WinkeyeError("bad_request", f"{place}: {problems[0]['msg']}. /docs says what to send.")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(WinkeyeError)
    async def refused(request: Request, error: WinkeyeError) -> Response:
        status = _STATUSES.get(error.code, 422)
        return _reply(request, error, status, _HEADERS.get(status))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        return _reply(request, bad_request(error.errors()), 422)

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> Response:
        message = f"{error.detail.rstrip('.')}. /docs lists the routes and what they take."
        return _reply(
            request, WinkeyeError(HTTPStatus(error.status_code).name.lower(), message), error.status_code, error.headers
        )

    @app.exception_handler(ClientDisconnect)
    async def cut_off(request: Request, _: ClientDisconnect) -> Response:
        return _reply(request, WinkeyeError("bad_request", "The request was cut off. Send it again."), 400)

    @app.exception_handler(Exception)
    async def failed(request: Request, _: Exception) -> Response:
        message = "The server failed. Try again, and report the error that it printed."
        return _reply(request, WinkeyeError("server_error", message), 500)


def _reply(request: Request, error: WinkeyeError, status: int, headers: Mapping[str, str] | None = None) -> Response:
    # A message may quote half of a surrogate pair from the request.
    reply = ErrorReply(error=Error(code=error.code, message=error.message.encode(errors="replace").decode()))
    if "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/api/"):
        title, words = _FOR_PEOPLE.get(status, ("That didn't work", reply.error.message))
        page = Page(None, ("css/score.css",), title=title).html(_BODY.format(title=title, words=html.escape(words)))
        return HTMLResponse(page, status, headers)
    return JSONResponse(reply.model_dump(), status, headers)
