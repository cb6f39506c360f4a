"""One shape for every error: `{"error": {"code": ..., "message": ...}}`."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from winkeye.rules.errors import WinkeyeError

# Any other code is bad input, and a 422.
_STATUSES = {
    "unauthorised": 401,
    "other_site": 403,
    "not_found": 404,
    "too_slow": 408,
    "camera_in_use": 409,
    "camera_offline": 409,
    "stale": 412,
    "too_large": 413,
    "busy": 429,
    "storage_failed": 507,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "5"}}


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
    async def refused(_: Request, error: WinkeyeError) -> JSONResponse:
        status = _STATUSES.get(error.code, 422)
        return _reply(error, status, _HEADERS.get(status))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        return _reply(bad_request(error.errors()), 422)

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> JSONResponse:
        message = f"{error.detail.rstrip('.')}. /docs lists the routes and what they take."
        return _reply(
            WinkeyeError(HTTPStatus(error.status_code).name.lower(), message), error.status_code, error.headers
        )

    @app.exception_handler(ClientDisconnect)
    async def cut_off(_: Request, __: ClientDisconnect) -> JSONResponse:
        return _reply(WinkeyeError("bad_request", "The request was cut off. Send it again."), 400)

    @app.exception_handler(Exception)
    async def failed(_: Request, __: Exception) -> JSONResponse:
        message = "The server failed. Try again, and report the error that it printed."
        return _reply(WinkeyeError("server_error", message), 500)


def _reply(error: WinkeyeError, status: int, headers: Mapping[str, str] | None = None) -> JSONResponse:
    # A message may quote half of a surrogate pair from the request.
    reply = ErrorReply(error=Error(code=error.code, message=error.message.encode(errors="replace").decode()))
    return JSONResponse(reply.model_dump(), status, headers)
