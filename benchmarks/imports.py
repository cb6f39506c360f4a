"""No import or frame holds up a live table, imports grow in step with their size, and what is too large is refused.

Run `python -m benchmarks.imports`. It exits with status 1 if a figure is over its limit. On Linux, the refusals are
made with the server and each of its processes allowed 1 GB.
"""

import io
import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import PIL.Image
import psutil

from benchmarks.kit.serving import Server, full_shot
from benchmarks.kit.verdicts import print_load, within
from winkeye.commands.hosting import VIDEO
from winkeye.hall.importing.reading import MOST_EVENTS, MOST_VALUES
from winkeye.rules.formats.shapes import Json

DELAY_LIMIT_S, GROWTH_LIMIT, REFUSAL_LIMIT_S = 0.25, 15.0, 2.0
CAP_BYTES = 10**9
SHOTS_A_GAME, PADDING = 100, 15_000
PLAYERS = {"blue": "Ann", "red": "Ann", "green": "Bo", "yellow": "Bo"}

_games = count(1)


def record(shots: int, undos: int = 0) -> Json:
    """Each is another game between the same players, with no identity to tell it by. The oldest shots are undone."""
    start_s = next(_games) / 1000
    events = [full_shot(index) | {"time_s": start_s + index / 10} for index in range(shots)]
    events += [{"type": "undo", "event": index} for index in range(undos)]
    return {"format": 1, "mode": "singles", "first": "blue", "players": PLAYERS, "events": events}


def padded(shots: int) -> Json:
    """Each shot carries as many empty lists as an event has room for."""
    game = record(shots)
    return game | {"events": [shot | {"extra": [[]] * PADDING} for shot in game["events"]]}


def file_of(*records: Json) -> bytes:
    return "\n".join(json.dumps(each, separators=(",", ":")) for each in records).encode()


def huge_video() -> bytes:
    with av.open(video := io.BytesIO(), "w", "mp4") as container:
        stream = container.add_stream("libx264", rate=5, options={"preset": "ultrafast", "threads": "1"})
        stream.width = stream.height = 16_000
        container.mux([*stream.encode(av.VideoFrame(16_000, 16_000, "yuv420p")), *stream.encode()])
    return video.getvalue()


def import_s(server: Server, content: bytes, ending: str = "done") -> float:
    began_s = time.perf_counter()
    server.client.post("/api/desk/imports", content=content).raise_for_status()
    while (job := server.client.get("/api/desk").json()["imports"][-1])["stage"] in ("waiting", "reading"):
        time.sleep(0.05)
    if job["stage"] != ending or (ending == "failed" and " over " not in job["notes"][0]):
        raise RuntimeError(f"The import ended as {job}")
    return time.perf_counter() - began_s


def begin_video(server: Server, for_s: float) -> None:
    job = server.client.post("/api/desk/imports", content=VIDEO.read_bytes()).json()["imports"][-1]
    time.sleep(for_s)
    server.client.delete(f"/api/desk/imports/{job['id']}").raise_for_status()


def send_frames(server: Server, frame: bytes) -> None:
    for _ in range(20):
        server.client.post("/api/tables/2/camera/frames", content=frame, headers={"Content-Type": "image/jpeg"})
        time.sleep(0.1)


def slowest_write_s(server: Server, work: Callable[[], object]) -> float:
    """Of the shots that are entered at table 1, twenty a second, during the work."""
    server.post("/api/tables/1/games", {"first": "blue"})
    working = ThreadPoolExecutor(1).submit(work)
    times_s: list[float] = []
    while not working.done():
        began_s = time.perf_counter()
        server.post("/api/tables/1/events", full_shot(len(times_s)))
        times_s.append(time.perf_counter() - began_s)
        time.sleep(0.05)
    working.result()
    return max(times_s)


def delays(server: Server) -> list[bool]:
    server.client.put("/api/tables/2/camera", json={"source": "phone"}).raise_for_status()
    PIL.Image.new("RGB", (3840, 2160), "grey").save(frame := io.BytesIO(), "JPEG")
    longest = record(1400, 1400)
    longest["events"] += [{"type": "tick", "time_s": 200}] * (MOST_EVENTS - 2801)
    imports = {
        "a record that is padded to the limit": file_of(padded(MOST_VALUES // (2 * PADDING))),
        "an ordinary game": file_of(record(SHOTS_A_GAME)),
        "1,000 shots and 500 undos": file_of(record(1000, 500)),
        "the longest record": file_of(longest),
        "30 games": file_of(*(record(SHOTS_A_GAME) for _ in range(30))),
    }
    work: dict[str, Callable[[], object]] = {"nothing": partial(time.sleep, 3)}
    work |= {name: partial(import_s, server, content) for name, content in imports.items()}
    work["a video's first 15 s"] = partial(begin_video, server, 15)
    work["8 MB frames of padding"] = partial(send_frames, server, b"\xff\xd8" + b"\xff" * (2**23 - 2))
    work["4K frames"] = partial(send_frames, server, frame.getvalue())
    print("The slowest live write, in seconds, during")
    return [within(name, slowest_write_s(server, each), DELAY_LIMIT_S) for name, each in work.items()]


def growth(server: Server) -> list[bool]:
    print("Ten times as much, as a multiple of the time")
    files = {
        "a record of 1,500 events": [file_of(record(100 * n, 50 * n)) for n in (1, 10)],
        "100 games": [file_of(*(record(SHOTS_A_GAME) for _ in range(games))) for games in (10, 100)],
    }
    times_s = {name: [import_s(server, each) for each in pair] for name, pair in files.items()}
    return [within(name, large_s / small_s, GROWTH_LIMIT) for name, (small_s, large_s) in times_s.items()]


def refusals(server: Server) -> list[bool]:
    files = {
        "a 29 MB record of empty lists": file_of(record(1) | {"extra": [[]] * 10_000_000}),
        "a 3 MB one": file_of(record(1) | {"extra": [[]] * 1_000_000}),
        "a 4 MB one, with them in its events": file_of(padded(85)),
        "a video of 16,000 × 16,000": huge_video(),
    }
    if sys.platform == "linux":
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    print("Seconds to refuse")
    return [within(name, import_s(server, each, "failed"), REFUSAL_LIMIT_S) for name, each in files.items()]


def main() -> int:
    results = []
    for part in (delays, growth, refusals):
        with TemporaryDirectory() as folder, closing(Server(Path(folder), "--tables", "2")) as server:
            results += part(server)
    print_load()
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
