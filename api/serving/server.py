"""Running the application until Ctrl-C."""

import asyncio
import gc
import logging
import socket
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import uvicorn
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from sse_starlette.sse import SendTimeoutError
from starlette.types import ASGIApp

from winkeye.api import limits

T = TypeVar("T")

# Streams end by themselves. This is how long any other request may hold up Ctrl-C.
GRACE_S = 1
OPEN_FILES = 4 * limits.MOST_VIEWERS
# A write waits this long for a busy thread after each call to the system. Python's own 5 ms soon add up.
THREAD_TURN_S = 0.0005
# Windows' ERROR_NETNAME_DELETED, which Python doesn't class as a ConnectionError.
CLIENT_GONE = 64


class Server(uvicorn.Server):
    """Its listener can be changed while it runs, and those who are connected stay so."""

    def __init__(self, app: ASGIApp) -> None:
        # An access log would hold the token, from the scorer's link.
        config = uvicorn.Config(
            app,
            loop=f"{__name__}:windows_loop" if sys.platform == "win32" else "auto",
            log_level="warning",
            access_log=False,
            timeout_graceful_shutdown=GRACE_S,
            backlog=limits.MOST_VIEWERS,
        )
        super().__init__(config)

    def stop(self) -> None:
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if threading.current_thread() is not threading.main_thread():
            # Streams end by themselves only when the main thread's server stops.
            self.hang_up_except_at(None)
        await super().shutdown(sockets)

    def stop_listening(self) -> None:
        while self.servers:
            self.servers.pop().close()

    async def listen(self, listener: socket.socket) -> None:
        protocol: Any = self.config.http_protocol_class
        connection = partial(protocol, config=self.config, server_state=self.server_state, app_state={})
        loop = asyncio.get_running_loop()
        self.servers.append(await loop.create_server(connection, sock=listener, backlog=self.config.backlog))

    def hang_up_except_at(self, host: str | None) -> None:
        for connection in list(self.server_state.connections):
            ours = connection.transport.get_extra_info("sockname")
            if ours and ours[0].removeprefix("::ffff:") != host:
                connection.transport.abort()


def run(server: Server, listener: socket.socket) -> None:
    allow_many_connections()
    sys.setswitchinterval(THREAD_TURN_S)
    if isinstance(app := server.config.app, FastAPI):
        # FastAPI would build each route when it is first looked for, on the event loop, and keep a live write waiting.
        list(iter_route_contexts(app.routes))
    # Every request stops while the collector goes through the libraries' objects, which are never freed.
    gc.freeze()
    logging.getLogger("uvicorn.error").addFilter(_is_a_fault)
    with suppress(KeyboardInterrupt):
        server.run([listener])


def _is_a_fault(record: logging.LogRecord) -> bool:
    """A stalled viewer is dropped by an exception, which makes uvicorn close the connection."""
    return not (record.exc_info and isinstance(record.exc_info[1], SendTimeoutError))


def allow_many_connections() -> None:
    """A process starts with room for 256 on macOS and 1,024 on Linux. Windows has no such limit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(OPEN_FILES, hard)), hard))


async def next_client(accept: Callable[[], Awaitable[T]]) -> T:
    """Passes over clients that hang up while they are being accepted."""
    while True:
        try:
            return await accept()
        except OSError as error:
            if not _is_hang_up(error):
                raise


def _is_hang_up(error: BaseException | None) -> bool:
    return isinstance(error, ConnectionError) or getattr(error, "winerror", None) == CLIENT_GONE


if sys.platform == "win32":

    class _PatientProactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
            return asyncio.ensure_future(next_client(partial(super().accept, listener)))

    def windows_loop() -> asyncio.AbstractEventLoop:
        """asyncio's own stops listening for good when one accept fails, and its other loop takes only 512 sockets."""
        # asyncio also logs each such failure, from a task of its own.
        logging.getLogger("asyncio").addFilter(lambda record: not (record.exc_info and _is_hang_up(record.exc_info[1])))
        return asyncio.ProactorEventLoop(_PatientProactor())
