"""A crowd of viewers, viewers who stall, and a burst of uploads, each against a real server on loopback.

Run `python -m benchmarks.crowd`, or name some of `viewers`, `stalled` and `uploads` after it.
It exits with status 1 if a figure is over its limit.
"""

import asyncio
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from benchmarks.kit.bare_stream import bare_server
from benchmarks.kit.serving import Server, full_shot, scorer_at
from benchmarks.kit.verdicts import median_ms, median_ratio, print_load, within
from benchmarks.kit.viewers import Viewer, stalled, time_to_reach, watching
from winkeye.api.limits import MOST_UPLOADS
from winkeye.api.serving.server import allow_many_connections
from winkeye.commands.demo import VIDEO

CROWD, CROWD_SHOTS = 1000, 15
LONGEST_S, BARE_LIMIT = 1.0, 2.0

# The first shots fill the system's buffers. The server holds whatever follows.
STALLED, FILLING_SHOTS, STALLED_SHOTS = 50, 100, 200
STALLED_LIMIT, STALLED_MB_LIMIT = 1.25, 0.25

UPLOADERS = 2 * MOST_UPLOADS
PHOTO = Path(__file__).parent.parent / "sample_images" / "phone.jpg"
CAMERA_SHOTS, LONGEST_VIDEO_S = 4, 40
# It needs a quiet machine: one shot published a frame late is enough to exceed this.
CAMERA_LIMIT = 1.25
TYPED_ADDED_LIMIT_S = 0.05


@contextmanager
def serving(*options: str) -> Iterator[Server]:
    with TemporaryDirectory(prefix="winkeye-crowd-") as folder, closing(Server(Path(folder), *options)) as server:
        yield server


async def shoot(server: Server, viewers: Sequence[Viewer], index: int) -> tuple[float, bytes]:
    """The time from sending a shot to the last viewer's having it, and the state that they were sent."""
    if index % 100 == 0:
        server.post("/api/tables/1/games", {"first": "blue"})
    send = partial(server.client.post, "/api/tables/1/events", json=full_shot(index))
    took_s, reply = await time_to_reach(viewers, marker(index), send)
    return took_s, reply.content


def marker(index: int) -> bytes:
    return b'"event_count":%d,' % (index % 100 + 1)


async def a_crowd() -> list[bool]:
    ours_s, bare_s = [], []
    with bare_server() as bare_port, serving() as server, scorer_at(bare_port) as bare:
        async with watching(server.port, CROWD) as viewers, watching(bare_port, CROWD) as bare_viewers:
            for index in range(CROWD_SHOTS):
                took_s, state = await shoot(server, viewers, index)
                ours_s.append(took_s)
                took_s, _ = await time_to_reach(bare_viewers, marker(index), partial(bare.post, "/", content=state))
                bare_s.append(took_s)
                await asyncio.sleep(0.3)
            memory_mb = server.memory_mb()
    print(f"{CROWD} viewers, {CROWD_SHOTS} shots of {len(state)} bytes, from sending each until all have it")
    print(f"  winkeye {median_ms(ours_s)}, in {memory_mb:.0f} MB; bare sse-starlette {median_ms(bare_s)}")
    return [
        within("Slowest shot, in seconds", max(ours_s), LONGEST_S),
        within("Ratio to the bare server", median_ratio(ours_s, bare_s), BARE_LIMIT),
    ]


async def stalled_viewers() -> list[bool]:
    """Two servers are sent the same shots, and one of them has the stalled viewers."""
    with serving() as burdened, serving() as free:
        async with watching(burdened.port, 10) as beside, watching(free.port, 10) as alone:
            before_mb = burdened.memory_mb() - free.memory_mb()
            with stalled(burdened.port, STALLED):
                beside_s, alone_s, missed_mb = [], [], 0.0
                for index in range(FILLING_SHOTS + STALLED_SHOTS):
                    beside_s.append((await shoot(burdened, beside, index))[0])
                    took_s, state = await shoot(free, alone, index)
                    alone_s.append(took_s)
                    missed_mb += len(state) / 2**20
                each_mb = (burdened.memory_mb() - free.memory_mb() - before_mb) / STALLED
                held = burdened.client.get("/api/health").json()["viewers"] - len(beside)
    beside_s, alone_s = beside_s[FILLING_SHOTS:], alone_s[FILLING_SHOTS:]
    print(f"{STALLED} stalled viewers each left {missed_mb:.1f} MB unread, and {held} were still connected")
    print(f"  A shot reached the others in {median_ms(beside_s)}, and in {median_ms(alone_s)} with nobody stalled")
    return [
        within("Ratio", median_ratio(beside_s, alone_s), STALLED_LIMIT),
        within("The server's memory for each stalled viewer, in MB", each_mb, STALLED_MB_LIMIT),
    ]


@contextmanager
def uploading(port: int) -> Iterator[Counter[int]]:
    """Spectators who send a photo again and again, waiting as they are told to when refused. Counts the statuses."""
    statuses: Counter[int] = Counter()
    over, photo = threading.Event(), PHOTO.read_bytes()

    def upload() -> None:
        with scorer_at(port) as client, suppress(httpx2.TransportError):
            del client.headers["Authorization"]
            while not over.is_set():
                reply = client.post("/api/score", files={"photo": photo})
                statuses[reply.status_code] += 1
                over.wait(float(reply.headers.get("Retry-After", 0)))

    with ThreadPoolExecutor(UPLOADERS) as pool:
        for _ in range(UPLOADERS):
            pool.submit(upload)
        try:
            yield statuses
        finally:
            over.set()


async def follow_the_demo(server: Server) -> tuple[list[float], list[float]]:
    """How long the camera took over each shot at table 1, and the times of shots typed in meanwhile at table 2."""
    typed_s: list[float] = []
    deadline_s = time.monotonic() + LONGEST_VIDEO_S
    server.post("/api/tables/2/games", {"first": "blue"})
    while time.monotonic() < deadline_s:
        began_s = time.perf_counter()
        server.post("/api/tables/2/events", full_shot(len(typed_s)))
        typed_s.append(time.perf_counter() - began_s)
        await asyncio.sleep(0.25)
        state = server.client.get("/api/tables/1").json()
        if state["last_shot"] and state["last_shot"]["number"] >= CAMERA_SHOTS:
            break
    events = server.client.get(f"/api/games/{state['game_id']}").json()["events"]
    return [event["time_s"] - event["played_s"] for event in events if event["type"] == "shot"], typed_s


async def a_burst_of_uploads() -> list[bool]:
    options = ("--camera", str(VIDEO), "--tables", "1")
    with serving(*options) as server:
        quiet_lags_s, quiet_s = await follow_the_demo(server)
    # The server is ended first, so as not to wait for the photos that it has yet to read.
    with serving(*options) as server, uploading(server.port) as statuses, closing(server):
        lags_s, busy_s = await follow_the_demo(server)
    print(f"{UPLOADERS} spectators uploading throughout: {statuses[200]} photos read, {statuses[429]} told to wait")
    if min(len(lags_s), len(quiet_lags_s)) < CAMERA_SHOTS:
        print(f"  The camera saw {len(lags_s)} shots, and {len(quiet_lags_s)} with no uploads, of {CAMERA_SHOTS}")
        return [False]
    lag_s, quiet_lag_s = (statistics.mean(each[:CAMERA_SHOTS]) for each in (lags_s, quiet_lags_s))
    print(f"  The camera's shots took {lag_s:.2f} s, and {quiet_lag_s:.2f} s with no uploads")
    print(f"  A typed shot took {median_ms(busy_s)}, and {median_ms(quiet_s)} with no uploads")
    added_s = statistics.quantiles(busy_s, n=10)[-1] - statistics.quantiles(quiet_s, n=10)[-1]
    return [
        within("Ratio for a camera's shot", lag_s / quiet_lag_s, CAMERA_LIMIT),
        within("Seconds added to a typed shot, at the 90th percentile", added_s, TYPED_ADDED_LIMIT_S),
    ]


PARTS = {"viewers": a_crowd, "stalled": stalled_viewers, "uploads": a_burst_of_uploads}


def main(names: Sequence[str]) -> bool:
    if not set(names) <= PARTS.keys():
        raise SystemExit(__doc__)
    allow_many_connections()
    verdicts = [verdict for name in names or PARTS for verdict in asyncio.run(PARTS[name]())]
    print_load()
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
