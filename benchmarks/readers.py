"""With 1,500 stored games, 500 spectators who open replays and home pages hold up neither the scorer nor a camera.

Run `python -m benchmarks.readers`. It exits with status 1 if a figure is over its limit.
"""

import asyncio
import multiprocessing
import random
import statistics
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from importlib.resources import files
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.crowd import CAMERA_SHOTS, LONGEST_VIDEO_S
from benchmarks.kit.serving import Server, full_shot
from benchmarks.kit.verdicts import median_ms, print_load, within
from benchmarks.storage import store_games
from winkeye.api.serving.server import allow_many_connections
from winkeye.commands.demo import VIDEO

GAMES, SPECTATORS = 1500, 500
DELAY_LIMIT_S = 0.25
# Most open the game that everyone is talking about, and the rest any game at all.
POPULAR_SHARE = 0.8
LOOKING_S = 5.0
HOME = [
    "/",
    "/api/session",
    "/api/equipment",
    "/api/tables",
    "/api/standings",
    "/api/games",
    "/api/names",
    "/api/qr.svg",
]
SCRIPTS = [f"/static/lib/{script.name}" for script in (files("winkeye.api") / "static" / "lib").iterdir()]


async def spectate(port: int, dice: random.Random, statuses: Counter[int]) -> None:
    """A bare socket, so that it is the server that is measured. It keeps no copy of anything."""
    while True:
        game = 1 if dice.random() < POPULAR_SHARE else dice.randint(1, GAMES)
        replay = [f"/games/{game}", "/api/session", "/api/equipment", f"/api/games/{game}/history?positions=true"]
        page, *requests = dice.choice([HOME, replay])
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        with closing(writer):
            for path in (page, *dice.sample(SCRIPTS, 3), *requests):
                writer.write(f"GET {path} HTTP/1.1\r\nHost: hall\r\nAccept-Encoding: gzip\r\n\r\n".encode())
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
                statuses[int(head.split()[1])] += 1
        await asyncio.sleep(LOOKING_S)


def crowd(port: int, pipe: Connection) -> None:
    """They all arrive at once, and stay until they are told to go."""
    statuses: Counter[int] = Counter()

    async def stay() -> None:
        everyone = asyncio.gather(*(spectate(port, random.Random(n), statuses) for n in range(SPECTATORS)))
        await asyncio.to_thread(pipe.recv)
        everyone.cancel()
        with suppress(asyncio.CancelledError):
            await everyone

    allow_many_connections()
    asyncio.run(stay())
    pipe.send(statuses)


def timed_write(server: Server, index: int) -> float:
    began_s = time.perf_counter()
    server.post("/api/tables/2/events", full_shot(index))
    return time.perf_counter() - began_s


def write_while_the_camera_watches(server: Server) -> tuple[list[str], list[float]]:
    """The colours of the demo's first shots as table 1 recorded them, and the times of writes to table 2 meanwhile."""
    writes_s, deadline_s = [], time.monotonic() + LONGEST_VIDEO_S
    while True:
        writes_s.append(timed_write(server, len(writes_s)))
        state = server.client.get("/api/tables/1").json()
        if time.monotonic() > deadline_s or (state["last_shot"] and state["last_shot"]["number"] >= CAMERA_SHOTS):
            return server.shots_at(1)[:CAMERA_SHOTS], writes_s
        time.sleep(0.25)


def main() -> bool:
    with TemporaryDirectory(prefix="winkeye-readers-") as folder:
        store_games(Path(folder), GAMES)
        with closing(Server(Path(folder), "--camera", str(VIDEO), "--tables", "1")) as server:
            server.post("/api/tables/1/games", {})
            server.post("/api/tables/2/games", {"first": "blue"})
            quiet_s = [timed_write(server, index) for index in range(9)]
            context = multiprocessing.get_context("spawn")
            pipe, theirs = context.Pipe()
            context.Process(target=crowd, args=(server.port, theirs), daemon=True).start()
            theirs.close()
            colours, busy_s = write_while_the_camera_watches(server)
            pipe.send("go")
            statuses = pipe.recv()
    print(f"{SPECTATORS} spectators had {statuses.total()} replies from {GAMES} games, during {len(busy_s)} writes")
    print(f"  A write took {median_ms(busy_s)}, at most {1000 * max(busy_s):.0f} ms; {median_ms(quiet_s)} with nobody")
    print(f"  The camera saw shots by {', '.join(colours) or 'nobody'}")
    verdicts = [
        within("The longest delay to a write, in seconds", max(busy_s) - statistics.median(quiet_s), DELAY_LIMIT_S),
        within(f"Of its first {CAMERA_SHOTS} shots, one of each colour, those lost", CAMERA_SHOTS - len({*colours}), 0),
        within("Replies that were errors", statuses.total() - statuses[200], 0),
    ]
    print_load()
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
