"""The least that sse-starlette can do: whatever is posted goes to every viewer. winkeye is measured against it."""

import asyncio
import multiprocessing
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

import uvicorn
from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from winkeye.api.serving.network import listen
from winkeye.api.streams import HEARTBEAT_S


@contextmanager
def bare_server() -> Iterator[int]:
    """Its port. It has a process of its own, as winkeye does."""
    with listen("127.0.0.1", 0) as listener:
        process = multiprocessing.get_context("spawn").Process(target=_serve, args=(listener,), daemon=True)
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.kill()
            process.join()


def _serve(listener: socket.socket) -> None:
    queues: list[asyncio.Queue[bytes]] = []

    async def messages() -> AsyncIterator[bytes]:
        queues.append(queue := asyncio.Queue[bytes]())
        yield b"data: {}\n\n"
        while True:
            yield await queue.get()

    async def stream(_: Request) -> Response:
        return EventSourceResponse(messages(), ping=HEARTBEAT_S)

    async def publish(request: Request) -> Response:
        message = b"data: " + await request.body() + b"\n\n"
        for queue in queues:
            queue.put_nowait(message)
        return Response()

    app = Starlette(routes=[Route("/api/tables/1/stream", stream), Route("/", publish, methods=["POST"])])
    uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])
