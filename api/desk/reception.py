"""The desk's side of the server: where it listens, who gets through, and which hall they are served from."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders, State
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from winkeye.api.desk.demo import Demo
from winkeye.api.desk.reach import Reach
from winkeye.api.errors import Error, ErrorReply
from winkeye.api.published_pages import page_files
from winkeye.api.serving import network
from winkeye.api.serving.server import Server
from winkeye.api.site import Settings, Site
from winkeye.hall.desk.desk import Desk
from winkeye.hall.desk.notes import LastSettings, Running
from winkeye.hall.tables.hall import Hall
from winkeye.recorder.cameras.devices import keep_list_fresh
from winkeye.rules.errors import WinkeyeError

LOOK_EVERY_S = 2.0
RESTORES = "Winkeye-Restores"


class Reception:
    server: Server
    """Set before it runs."""

    def __init__(
        self, reach: Reach, last: LastSettings, video: Path, create_app: Callable[[Hall, Settings], ASGIApp]
    ) -> None:
        self.reach, self._last, self._video, self._create_app = reach, last, video, create_app
        self._changing, self._is_open = asyncio.Lock(), asyncio.Event()

    @property
    def site(self) -> Site:
        site: Site = self._state.site
        return site

    @asynccontextmanager
    async def attending(self, state: State) -> AsyncIterator[None]:
        """For the application's whole life."""
        self._state = state
        self.desk = Desk(self.site.hall, self._last, page_files)
        self.demo = Demo(self._video, self.desk.scratch / "demo", self._create_app)
        self._apply()
        watching = asyncio.create_task(self._watch_equipment())
        self._is_open.set()
        try:
            yield
        finally:
            watching.cancel()
            self.demo.stop()
            self.desk.close()

    def admitting(self, app: ASGIApp) -> ASGIApp:
        """Notes who has got through, and holds requests back while a backup is being restored.

        Each reply says how many restores there have been. A write that was meant for the games before one is refused.
        """

        async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
            async def send_with_count(message: Message) -> None:
                if message["type"] == "http.response.start":
                    MutableHeaders(scope=message)[RESTORES] = str(restores)
                await send(message)

            if scope["type"] != "http":
                return await app(scope, receive, send)
            self.reach.note_visitor(scope)
            said = Headers(scope=scope).get(RESTORES, "")
            known = int(said) if re.fullmatch("[0-9]{1,9}", said) else self._restores
            await self._is_open.wait()
            restores = self._restores
            is_too_late = known < restores and scope["method"] not in ("GET", "HEAD")
            return await (_refusal_of_late_write() if is_too_late else app)(scope, receive, send_with_count)

        return wrapped

    @property
    def _restores(self) -> int:
        return self.site.hall.database.ledger.restores

    async def let_phones_join(self, may_join: bool) -> None:
        async with self._changing:
            if may_join != self.reach.is_open:
                await self.reach.let_phones_join(self.server, may_join)
                self._last.lan = may_join
                self._apply()
                # The demo is open to whoever the desk is.
                if self.demo.port:
                    await run_in_threadpool(self.play_demo)

    def play_demo(self) -> None:
        self.demo.play(self.reach, self.site.settings.token)

    def choose_address(self, address: str | None) -> None:
        if address and address not in [each.address for each in self.reach.networks]:
            raise WinkeyeError("bad_address", "The laptop doesn't have that address. Choose one of its networks.")
        self.reach.chosen = self._last.hall_address = address
        self.reach.note_networks(self.reach.networks)
        self._apply()

    def set_public_url(self, url: str | None) -> None:
        self.reach.public_url = self._last.public_url = url
        self._apply()

    async def restore(self, ready: Path) -> None:
        async with self._changing:
            old = self.site
            self._is_open.clear()
            try:
                await run_in_threadpool(self.desk.restore, ready)
            finally:
                if self.desk.hall is not old.hall:
                    for table in old.channels:
                        old.end_streams(table)
                    await run_in_threadpool(old.close)
                    self._state.site = Site(self.desk.hall, old.settings)
                self._is_open.set()

    def _apply(self) -> None:
        self._relink()
        self._last.save(self.desk.folder)
        Running(url=self.reach.own_url).save(self.desk.folder)

    def _relink(self) -> None:
        reach = self.reach
        self.site.settings = replace(
            self.site.settings,
            url=reach.url,
            uploads_need_token=bool(reach.public_url),
            listening=(reach.host, reach.port),
            hall_url=reach.hall_urls[0] if reach.is_open and reach.addresses else None,
        )

    async def _watch_equipment(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            keep_list_fresh()
            with suppress(OSError):  # A card went while it was being listed.
                self.reach.note_networks(await run_in_threadpool(network.networks))
                self._relink()


def _refusal_of_late_write() -> JSONResponse:
    message = "Nothing was saved, because a backup has just been restored. Look at the games again first."
    return JSONResponse(ErrorReply(error=Error(code="restored", message=message)).model_dump(), 412)
