"""Follow the rendered games, and measure accuracy, processor time and memory.

python -m benchmarks.games [accuracy] [speed] [tables] [memory] [variants] [--shared DIR] [--game NAME]...
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import psutil

from benchmarks.kit.grading import SHARED, grader
from winkeye.calibration.geometry import Image
from winkeye.commands.demo import VIDEO
from winkeye.recorder.cameras.video import Video, VideoFrame
from winkeye.recorder.watching.recording import Recording
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.play.game import Game, replay
from winkeye.vision.threads import one_thread

# Four people stand round the table in these, and the webcam sways and adjusts itself.
HALL_GAMES = ("game-hall", "game-sheen")
GAMES = ("game-1080p", "game-4k", "game-rough", *HALL_GAMES, "game-night")
FIGURES = ("games", "shots", "seen", "invented", "undone", "right_colour", "exact", "silent", "asked", "delay_s")
MOST_TIMES_DECODING = 3
TABLES, CORES = 4, 2
MEMORY_LAPS = 10
DECODING = "import cv2, sys\ncv2.setNumThreads(1)\nv = cv2.VideoCapture(sys.argv[1])\nwhile v.read()[0]: pass"


def first_of(video: Path) -> Colour | None:
    """A game that includes its squidge-off is recorded with no help."""
    truth = json.loads(video.with_suffix(".json").read_text())
    return None if "troubles" in truth else Colour(truth["first"])


def graded(video: Path, records: list[dict]) -> str:
    """Each video holds one game, so a second record is a fault. Its shots still count."""
    truth = json.loads(video.with_suffix(".json").read_text())
    row = grader(video.parent.parent).grade_game(truth, records, False)["game"]
    line = "  ".join(f"{name} {row[name]}" for name in FIGURES)
    if not records:
        return line
    state = replay(record_from_json(records[0])).state
    if first_of(video) is None:
        line += f"  starter {'right' if state.first == truth['first'] else 'WRONG'}"
    if "result" in truth:
        is_right = state.is_over and state.score and str(state.score.blue_red) == truth["result"]["blue_red"]
        line += f"  result {'right' if is_right else 'WRONG'}"
    return line


def timed(*arguments: object) -> tuple[str, float]:
    """A Python process's output and processor time, start-up and all threads included."""
    child = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    output = child.stdout.read()
    used = child.cpu_times()
    if child.wait():
        sys.exit(f"{arguments} failed")
    return output, used.user + used.system


@cache
def recorded(video: Path) -> tuple[list[dict], float]:
    first = ["--first", colour] if (colour := first_of(video)) else []
    output, used_s = timed("-m", "winkeye", "record", "--json", *first, video)
    return [json.loads(line) for line in output.splitlines()], used_s


def accuracy(videos: list[Path]) -> None:
    for video in videos:
        print(f"{video.stem:11} {graded(video, recorded(video)[0])}")


def speed(videos: list[Path]) -> None:
    for video in videos:
        recording_s, decoding_s = recorded(video)[1], timed("-c", DECODING, video)[1]
        ratio = recording_s / decoding_s
        print(
            f"{video.stem:11} record {recording_s:.1f} s  decoding {decoding_s:.1f} s  "
            f"ratio {ratio:.2f} (at most {MOST_TIMES_DECODING}){'  TOO SLOW' * (ratio > MOST_TIMES_DECODING)}"
        )


def _follow_every_frame(video: Path) -> tuple[float, float, float]:
    """Converts every frame, as a live feed does. Gives the video's length, and the processor and wall time taken."""
    recording, length_s, began = Recording(first_of(video)), 0.0, (time.process_time(), time.perf_counter())
    with one_thread():
        for frame in Video(video):
            image, length_s = frame.image(), frame.time_s
            recording.see(VideoFrame(frame.time_s, lambda image=image: image))
    return length_s, time.process_time() - began[0], time.perf_counter() - began[1]


def tables(videos: list[Path]) -> None:
    """The first tidy game below 4K, and the first with people in it."""
    hall = [video for video in videos if video.stem in HALL_GAMES]
    tidy = [video for video in videos if video not in hall and "4k" not in video.stem]
    for video in tidy[:1] + hall[:1]:
        _follow_at_every_table(video)


def _follow_at_every_table(video: Path) -> None:
    """Four followers at once, each as fast as it can go. They keep up if none takes longer than its video."""
    with ProcessPoolExecutor(TABLES, get_context("spawn")) as pool:
        lengths_s, used_s, taken_s = zip(*pool.map(_follow_every_frame, [video] * TABLES), strict=True)
    print(
        f"{TABLES} tables of {video.stem} use {sum(used_s) / lengths_s[0]:.2f} cores (at most {CORES}), "
        f"and the slowest took {max(taken_s) / lengths_s[0]:.2f} of the video's length (at most 1)"
    )


def memory(_: list[Path]) -> None:
    """The demo's whole game, over and over."""
    video = Path(str(VIDEO))
    recording, process, offset_s, peaks, games = Recording(), psutil.Process(), 0.0, [0], 0
    with one_thread():
        for _ in range(MEMORY_LAPS):
            for frame in Video(video):
                games += len(recording.see(VideoFrame(offset_s + frame.time_s, frame.image)))
                peaks[-1] = max(peaks[-1], process.memory_info().rss)
            offset_s += frame.time_s + 0.1
            peaks.append(peaks[-1])
    print(
        f"peak memory {peaks[0] / 1e6:.0f} MB over {video.stem}, {peaks[-1] / 1e6:.0f} MB over {MEMORY_LAPS} times "
        f"its length ({games} games)  ratio {peaks[-1] / peaks[0]:.2f}"
    )


def _retimed(video: Path, frames_per_s: float, slowed: float, alter: Callable[[Image], Image]) -> Iterator[VideoFrame]:
    """Frames are dropped or repeated. Each that is looked at gets fresh sensor noise, so no two are the same."""
    source, count = Video(video), 0
    for frame in source:
        image = cache(lambda frame=frame: alter(frame.image()))
        while count / frames_per_s < (frame.time_s + 0.99 / source.frames_per_s) * slowed:
            yield VideoFrame(count / frames_per_s, partial(_noisy, image, count))
            count += 1


def _noisy(image: Callable[[], Image], count: int) -> Image:
    rows, columns, _ = image().shape
    return cv2.add(image(), _noise(rows + 50, columns)[count * 7 % 47 :][:rows], dtype=cv2.CV_8U)


@cache
def _noise(rows: int, columns: int) -> np.ndarray:
    return np.random.default_rng(0).normal(0, 2, (rows, columns, 3)).round().astype(np.int8)


def _scaled(share: float) -> Callable[[Image], Image]:
    return lambda image: cv2.resize(image, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)


VARIANTS = {
    "5 frames a second": (5, 1, np.asarray),
    "30 frames a second": (30, 1, np.asarray),
    "five times slower": (5, 5, np.asarray),
    "turned round": (10, 1, lambda image: cv2.flip(image, -1)),
    "dim and warm": (10, 1, lambda image: cv2.transform(image, np.diag([0.7, 0.62, 0.5]))),
    "three quarters the size": (10, 1, _scaled(0.75)),
}


def follow_variant(video: Path, name: str) -> Game:
    recording, games = Recording(first_of(video)), []
    with one_thread():
        for frame in _retimed(video, *VARIANTS[name]):
            games += recording.see(frame)
    return [*games, recording.game][0]


def variants(videos: list[Path]) -> None:
    for video in videos:
        for name, (_, slowed, _) in VARIANTS.items():
            record = record_to_json(follow_variant(video, name).record)
            for event in record["events"]:
                event |= {field: event[field] / slowed for field in ("time_s", "played_s") if field in event}
            print(f"{video.stem:11} {name:24} {graded(video, [record])}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, speed, tables, memory, variants)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; by default all but the last")
    parser.add_argument("--shared", type=Path, default=SHARED)
    parser.add_argument("--game", action="append", help="by default all six")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part is called {', '.join(unknown)}. Choose from {', '.join(parts)}")
    videos = [arguments.shared / "games" / f"{name}.mp4" for name in arguments.game or GAMES]
    for name in arguments.parts or list(parts)[:-1]:
        parts[name](videos)


if __name__ == "__main__":
    main()
