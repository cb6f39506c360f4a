"""The web application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from importlib.metadata import version

from fastapi import FastAPI
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from winkeye.api.access import COOKIES
from winkeye.api.description import ERRORS, DescribedApp
from winkeye.api.desk import routes as desk_routes
from winkeye.api.desk.reception import Reception
from winkeye.api.errors import handle_errors
from winkeye.api.routes import (
    cameras,
    diagrams,
    equipment,
    games,
    links,
    pages,
    positions,
    results,
    server,
    table_writes,
    tournament_pages,
    tournaments,
    watching,
)
from winkeye.api.site import Settings, Site
from winkeye.hall.tables.hall import Hall

_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
# No cache may keep a camera's picture, and no other site may show it.
_PICTURE_HEADERS = {"Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin"}
# The pages run only their own files, whatever a player's name holds.
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'"}
_HEADERS_BY_TYPE = {"image/jpeg": _PICTURE_HEADERS, "text/html": _PAGE_HEADERS}


def create_app(hall: Hall, settings: Settings, reception: Reception | None = None) -> FastAPI:
    """The hall is closed when the application stops. A desk may have put another in its place by then."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.site = Site(hall, settings)
        try:
            async with reception.attending(app.state) if reception else nullcontext():
                yield
        finally:
            app.state.site.close()

    app = DescribedApp(
        title="winkeye",
        summary="A camera scorer for tournament tiddlywinks",
        version=version("winkeye"),
        lifespan=lifespan,
        # FastAPI's own pages load from the internet.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    for module in (
        watching,
        positions,
        equipment,
        table_writes,
        cameras,
        games,
        diagrams,
        results,
        tournaments,
        links,
        server,
        desk_routes,
        pages,
        tournament_pages,
    ):
        app.include_router(module.router, responses=ERRORS)
    app.state.desk = reception
    handle_errors(app)
    app.add_middleware(_with_headers)
    app.add_middleware(_readers_in_turn)
    if reception:
        app.add_middleware(reception.admitting)
    return app


def _readers_in_turn(app: ASGIApp) -> ASGIApp:
    """Writes, and the pages of those who keep score, go straight in. The others give way to a scorer's write."""

    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        headers, turnstile = Headers(scope=scope), scope["app"].state.site.replies.turnstile
        has_key = "authorization" in headers or any(name in headers.get("cookie", "") for name in COOKIES)
        if scope["method"] == "GET" and not has_key:
            await turnstile.wait()
        # A phone's frames never stop, and take as long to arrive as its Wi-Fi does.
        is_write = has_key and scope["method"] != "GET" and headers.get("content-type") != "image/jpeg"
        with turnstile.giving_way() if is_write else nullcontext():
            return await app(scope, receive, send)

    return wrapped


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                media_type = headers.get("content-type", "").partition(";")[0]
                for name, value in (_HEADERS | _HEADERS_BY_TYPE.get(media_type, {})).items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, send_with_headers)

    return wrapped
