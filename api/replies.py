"""Replies to readers. Each is worked out once, and a crowd of them takes turns, so the scorer never waits for it."""

import asyncio
import gzip
import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from werkzeug.http import parse_accept_header

from winkeye.hall.tables.server_time import server_time_s

# A replay is some 30 KB once it is compressed.
MOST_KEPT = 2000
# Python runs one thread at a time, so more would only take turns from the scorer's.
GAMES_LANE, LISTS_LANE = "games", "lists"
# Most writes take a twentieth of this. An upload takes far longer, and mustn't stop the readers.
RIGHT_OF_WAY_S = 0.3


@dataclass(frozen=True)
class Prepared:
    gzipped: bytes
    etag: str
    media_type: str

    @classmethod
    def of(cls, body: bytes, media_type: str, version: int | None = None) -> "Prepared":
        etag = hashlib.sha256(body).hexdigest()[:20] if version is None else str(version)
        return cls(gzip.compress(body, compresslevel=6, mtime=0), etag, media_type)

    @classmethod
    def of_json(cls, data: object, version: int | None = None) -> "Prepared":
        return cls.of(compact_json(data), "application/json", version)


class Turnstile:
    """Lets one reader on for each turn of the event loop, which keeps the turns short for everyone else."""

    def __init__(self) -> None:
        self._lock, self._is_open = asyncio.Lock(), asyncio.Event()
        self._is_open.set()
        self._writes = 0
        self._reopening: asyncio.TimerHandle | None = None

    async def wait(self) -> None:
        async with self._lock:
            await asyncio.sleep(0)
            await self._is_open.wait()

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """To a write. Writes that overlap share one right of way, so no stream of them can shut the readers out."""
        if not self._writes:
            self._is_open.clear()
            self._reopening = asyncio.get_running_loop().call_later(RIGHT_OF_WAY_S, self._is_open.set)
        self._writes += 1
        try:
            yield
        finally:
            self._writes -= 1
            if not self._writes and self._reopening:
                self._reopening.cancel()
                self._is_open.set()

    async def between_writes(self) -> None:
        await self._is_open.wait()


class Replies:
    """For use on the event loop only."""

    def __init__(self) -> None:
        self.turnstile = Turnstile()
        self._kept: OrderedDict[Hashable, tuple[int, asyncio.Future[Prepared]]] = OrderedDict()
        self._lanes = {lane: (asyncio.Lock(), ThreadPoolExecutor(1, lane)) for lane in (GAMES_LANE, LISTS_LANE)}

    async def prepared(self, key: Hashable, changes: int, work: Callable[[], Prepared], lane: str | None) -> Prepared:
        """`work` is done again only once `changes` has risen. With no lane it waits behind nobody."""
        kept_at, reply = self._kept.get(key, (-1, None))
        if reply is None or kept_at != changes or (lane is None and not reply.done()):
            reply = asyncio.create_task(self._in_lane(lane, work) if lane else run_in_threadpool(work))
            reply.add_done_callback(partial(self._forget_failure, key))
            self._kept[key] = changes, reply
        self._kept.move_to_end(key)
        if len(self._kept) > MOST_KEPT:
            self._kept.popitem(last=False)
        if not reply.done():
            await asyncio.shield(reply)
            if lane:
                await self.turnstile.wait()
        return reply.result()

    def close(self) -> None:
        for _, thread in self._lanes.values():
            thread.shutdown(cancel_futures=True)

    async def _in_lane(self, lane: str, work: Callable[[], Prepared]) -> Prepared:
        turn, thread = self._lanes[lane]
        async with turn:
            await self.turnstile.between_writes()
            return await asyncio.get_running_loop().run_in_executor(thread, work)

    def _forget_failure(self, key: Hashable, reply: asyncio.Future[Prepared]) -> None:
        if (reply.cancelled() or reply.exception()) and key in self._kept and self._kept[key][1] is reply:
            del self._kept[key]


def sent(request: Request, reply: Prepared) -> Response:
    headers = _headers(reply.etag) | {"Vary": "Accept-Encoding"}
    if _has(request, reply.etag):
        return Response(status_code=304, headers=headers)
    if parse_accept_header(request.headers.get("accept-encoding")).quality("gzip"):
        return Response(reply.gzipped, headers=headers | {"Content-Encoding": "gzip"}, media_type=reply.media_type)
    return Response(gzip.decompress(reply.gzipped), headers=headers, media_type=reply.media_type)


def tagged_json(request: Request, body: bytes, version: int) -> Response:
    """A 304 for a reader who has this version already."""
    if _has(request, str(version)):
        return Response(status_code=304, headers=_headers(str(version)))
    return Response(body, headers=_headers(str(version)), media_type="application/json")


def compact_json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def tags(header: str) -> set[str]:
    """A proxy that compresses a reply marks its ETag as weak."""
    return {tag.strip().removeprefix("W/").strip('"') for tag in header.split(",")}


def _has(request: Request, etag: str) -> bool:
    return request.method == "GET" and bool({etag, "*"} & tags(request.headers.get("if-none-match", "")))


def _headers(etag: str) -> dict[str, str]:
    return {"ETag": f'"{etag}"', "Server-Time": f"{server_time_s():.3f}"}
