"""Replies to readers. Each is worked out once, and a crowd of them takes turns, so the scorer never waits for it."""

import asyncio
import gzip
import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from winkeye.recorder.tables.server_time import server_time_s

# A replay is some 30 KB once it is compressed.
MOST_KEPT = 2000
# Python runs one thread at a time, so more would only take turns from the scorer's.
GAMES_LANE, LISTS_LANE = "games", "lists"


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
        self._lock = asyncio.Lock()

    async def wait(self) -> None:
        async with self._lock:
            await asyncio.sleep(0)


class Replies:
    """For use on the event loop only."""

    def __init__(self) -> None:
        self.turnstile = Turnstile()
        self._kept: OrderedDict[Hashable, tuple[int, asyncio.Future[Prepared]]] = OrderedDict()
        self._lanes = {lane: ThreadPoolExecutor(1, lane) for lane in (GAMES_LANE, LISTS_LANE)}

    async def prepared(self, key: Hashable, changes: int, work: Callable[[], Prepared], lane: str | None) -> Prepared:
        """`work` is done again only once `changes` has risen. With no lane it waits behind nobody."""
        kept_at, reply = self._kept.get(key, (-1, None))
        if reply is None or kept_at != changes or (lane is None and not reply.done()):
            loop = asyncio.get_running_loop()
            reply = loop.run_in_executor(self._lanes[lane], work) if lane else loop.create_task(run_in_threadpool(work))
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
        for lane in self._lanes.values():
            lane.shutdown(cancel_futures=True)

    def _forget_failure(self, key: Hashable, reply: asyncio.Future[Prepared]) -> None:
        if (reply.cancelled() or reply.exception()) and key in self._kept and self._kept[key][1] is reply:
            del self._kept[key]


def sent(request: Request, reply: Prepared) -> Response:
    headers = _headers(reply.etag) | {"Vary": "Accept-Encoding"}
    if _has(request, reply.etag):
        return Response(status_code=304, headers=headers)
    codings = request.headers.get("accept-encoding", "").replace(" ", "").split(",")
    if any(coding.startswith("gzip") and coding.rstrip("0.") != "gzip;q=" for coding in codings):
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
