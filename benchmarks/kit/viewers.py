"""Spectators on loopback, cheap enough that a thousand of them measure the server and not themselves."""

import asyncio
import socket
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from typing import TypeVar

T = TypeVar("T")

REQUEST = b"GET /api/tables/1/stream HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"
PATIENCE_S = 30


class Viewer(asyncio.Protocol):
    def __init__(self) -> None:
        self.expect(b"data: ")

    def expect(self, marker: bytes) -> None:
        """`arrival` will be the time when the whole of the message that holds `marker` had come."""
        self.arrival: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        self._marker, self._received = marker, b""

    def data_received(self, data: bytes) -> None:
        if not self.arrival.done():
            self._received += data
            if b"\n\n" in self._received.partition(self._marker)[2]:
                self.arrival.set_result(time.perf_counter())


@asynccontextmanager
async def watching(port: int, count: int) -> AsyncIterator[list[Viewer]]:
    """Viewers of table 1 who each have its present state."""
    with ExitStack() as connections:
        viewers = []
        for _ in range(count):
            transport, viewer = await asyncio.get_running_loop().create_connection(Viewer, "127.0.0.1", port)
            connections.enter_context(closing(transport)).write(REQUEST)
            viewers.append(viewer)
        await _last_arrival(viewers)
        yield viewers


@contextmanager
def stalled(port: int, count: int) -> Iterator[None]:
    """Viewers who ask for the stream and never read it, as a phone does when it leaves the hall."""
    with ExitStack() as connections:
        for _ in range(count):
            connection = connections.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            # With Wi-Fi's packets the system buffers kilobytes for a connection. With loopback's it is megabytes.
            if sys.platform != "win32":
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)
            connection.connect(("127.0.0.1", port))
            connection.sendall(REQUEST)
        yield


async def time_to_reach(viewers: Sequence[Viewer], marker: bytes, send: Callable[[], T]) -> tuple[float, T]:
    """Seconds from before `send` is called until the last viewer has the message, and what `send` returned."""
    for viewer in viewers:
        viewer.expect(marker)
    began_s = time.perf_counter()
    sent = await asyncio.to_thread(send)
    return await _last_arrival(viewers) - began_s, sent


async def _last_arrival(viewers: Sequence[Viewer]) -> float:
    async with asyncio.timeout(PATIENCE_S):
        return max([await viewer.arrival for viewer in viewers])
