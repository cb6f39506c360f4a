"""The second port, which serves the same pages over HTTPS once a table has a phone for its camera."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from winkeye.api.phones.certificate import certificate_in
from winkeye.api.serving import network
from winkeye.api.site import Site
from winkeye.rules.errors import WinkeyeError

CHECK_EVERY_S = 0.5
# Always tried in the same order, so that after a restart a phone finds the port where it was.
PORTS_TRIED = 9


class _SecondServer(uvicorn.Server):
    def __init__(self, app: FastAPI, certificate: Path, listener: socket.socket) -> None:
        config = uvicorn.Config(
            app,
            lifespan="off",
            log_config=None,
            access_log=False,
            ssl_certfile=certificate,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self.port: int = listener.getsockname()[1]
        self._serving = asyncio.create_task(self.serve([listener]))

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C is the main server's."""
        yield

    async def close(self) -> None:
        """A polite end to TLS would wait for phones that have left the hall."""
        self.should_exit = True
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await self._serving


class SecurePort:
    """It listens where the main server does, so it is open to the hall only while that is."""

    def __init__(self, app: FastAPI) -> None:
        self._app = app
        self._server: _SecondServer | None = None
        self._beside: tuple[str, int] | None = None
        self._changing = asyncio.Lock()

    async def number(self) -> int:
        """Opens it, or moves it, if need be."""
        async with self._changing:
            site: Site = self._app.state.site
            if not (listening := site.listening):
                raise WinkeyeError("no_camera", "This server has no port of its own. Start it with `winkeye serve`.")
            if self._server is None or listening != self._beside:
                await self.close()
                certificate = await asyncio.to_thread(certificate_in, site.hall.database.folder)
                self._server, self._beside = _SecondServer(self._app, certificate, _next_free(*listening)), listening
            return self._server.port

    async def keep_open(self) -> None:
        """If it can't be opened, the phone is told why when it asks for the page."""
        while True:
            await asyncio.sleep(CHECK_EVERY_S)
            if self._server or any(camera.inbox for camera in self._app.state.site.hall.cameras.values()):
                with suppress(WinkeyeError):
                    await self.number()

    async def close(self) -> None:
        server, self._server = self._server, None
        if server:
            await server.close()


@asynccontextmanager
async def with_secure_port(app: FastAPI) -> AsyncIterator[None]:
    app.state.secure_port = port = SecurePort(app)
    watching = asyncio.create_task(port.keep_open())
    try:
        yield
    finally:
        watching.cancel()
        await port.close()


def _next_free(host: str, main_port: int) -> socket.socket:
    ports = range(main_port + 1, main_port + 1 + PORTS_TRIED)
    for port in ports:
        with suppress(WinkeyeError, OverflowError):
            return network.listen(host, port)
    raise WinkeyeError(
        "port_in_use",
        f"A phone's camera needs one of the ports {ports[0]} to {ports[-1]}, and none is free. "
        "Stop the programs that have them, or choose another --port.",
    )
