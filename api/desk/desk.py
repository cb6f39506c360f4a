"""All that the desk looks after while the server runs."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import State
from starlette.types import ASGIApp, Receive, Scope, Send

from winkeye.api.desk.awake import Activity, Vigil
from winkeye.api.desk.demo import Demo
from winkeye.api.desk.notes import LastSettings, Publishing, Running
from winkeye.api.desk.publisher import PublishingProcess
from winkeye.api.desk.reach import Reach
from winkeye.api.serving import network
from winkeye.api.serving.server import Server
from winkeye.api.site import Settings, Site
from winkeye.hall.importing.importer import Importer
from winkeye.hall.storage.restoring import made_ready, restore
from winkeye.hall.tables.hall import Hall
from winkeye.rules.errors import WinkeyeError

NETWORK_EVERY_S = 2.0


class Desk:
    server: Server
    """Set before it runs."""

    def __init__(
        self,
        folder: Path,
        reach: Reach,
        last: LastSettings,
        video: Path,
        create_app: Callable[[Hall, Settings], ASGIApp],
    ) -> None:
        self.folder, self.reach, self.last = folder, reach, last
        self.restored: str | None = None
        self._scratch = folder / "scratch"
        self.demo, self.publisher = Demo(video, self._scratch / "demo", create_app), PublishingProcess(folder)
        self._changing, self._is_open = asyncio.Lock(), asyncio.Event()

    @property
    def site(self) -> Site:
        site: Site = self._state.site
        return site

    @asynccontextmanager
    async def attending(self, state: State) -> AsyncIterator[None]:
        """For the application's whole life."""
        self._state, activity = state, Activity()
        shutil.rmtree(self._scratch, ignore_errors=True)
        self.importer = Importer(self.site.hall)
        self.vigil = Vigil(lambda: activity.has_play(self.site.hall) or self.importer.is_busy)
        self._apply()
        if self.last.publishing and self.last.publishing.watch:
            self.publisher.start(self.last.publishing)
        watching = asyncio.create_task(self._watch_network())
        self._is_open.set()
        try:
            yield
        finally:
            watching.cancel()
            for close in (self.demo.stop, self.publisher.stop, self.importer.close, self.vigil.close):
                close()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def reception(self, app: ASGIApp) -> ASGIApp:
        """Notes who has got through, and holds requests back while a backup is being restored."""

        async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
            if scope["type"] == "http":
                self.reach.note_visitor(scope)
                await self._is_open.wait()
            await app(scope, receive, send)

        return wrapped

    def new_folder(self) -> Path:
        """For a file on its way in or out. The system's own may be in memory, and too small for a video."""
        try:
            self._scratch.mkdir(exist_ok=True)
            return Path(mkdtemp(dir=self._scratch))
        except OSError as error:
            raise no_room(error) from None

    async def let_phones_join(self, may_join: bool) -> None:
        async with self._changing:
            if may_join != self.reach.is_open:
                await self.reach.let_phones_join(self.server, may_join)
                self.last.lan = may_join
                self._apply()
            if not may_join:
                await run_in_threadpool(self.demo.stop)

    def set_public_url(self, url: str | None) -> None:
        self.reach.public_url = self.last.public_url = url
        self._apply()

    def publish(self, asked: Publishing) -> None:
        self.publisher.start(asked)
        self.last.publishing = asked
        self.last.save(self.folder)

    def stop_publishing(self) -> None:
        self.publisher.stop()
        if self.last.publishing:
            self.last.publishing.watch = False
            self.last.save(self.folder)

    async def restore(self, copy: Path) -> None:
        """Nothing stops until the backup has been checked. If it can't be put in place, the old hall opens again."""
        games = await run_in_threadpool(made_ready, copy)
        async with self._changing:
            old, was_watching = self.site, self.publisher.news[0] in ("working", "watching")
            self._is_open.clear()
            try:
                for table in old.channels:
                    old.end_streams(table)
                for close in (self.publisher.stop, self.importer.close, old.close):
                    await run_in_threadpool(close)
                before = await run_in_threadpool(restore, self.folder, copy)
            finally:
                try:
                    self._state.site = Site(await run_in_threadpool(Hall, self.folder), old.settings)
                    self.importer = Importer(self.site.hall)
                finally:
                    self._is_open.set()
                if was_watching and self.last.publishing:
                    self.publisher.start(self.last.publishing)
        self.restored = (
            f"At {time.strftime('%H:%M')} a backup with {games} game{'' if games == 1 else 's'} was restored. "
            f"To undo that, restore {before.name}."
        )

    def _apply(self) -> None:
        self._relink()
        self.last.save(self.folder)
        Running(url=self.reach.own_url).save(self.folder)

    def _relink(self) -> None:
        reach = self.reach
        self.site.settings = replace(
            self.site.settings,
            url=reach.url,
            uploads_need_token=bool(reach.public_url),
            listening=(reach.host, reach.port),
        )

    async def _watch_network(self) -> None:
        while True:
            await asyncio.sleep(NETWORK_EVERY_S)
            with suppress(OSError):  # A card went while it was being listed.
                self.reach.note_addresses(await run_in_threadpool(network.lan_addresses))
                self._relink()


def no_room(error: OSError) -> WinkeyeError:
    return WinkeyeError("storage_failed", f"The file can't be kept: {error.strerror}. Free some space on the laptop.")
