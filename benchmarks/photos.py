"""How well and how fast photos are read, beside a plain baseline: python -m benchmarks.photos [SHARED]"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil

from benchmarks.kit.grading import SHARED, grade, grader, show
from benchmarks.kit.hough import read_by_hough
from benchmarks.kit.odds import claims, reliability
from winkeye.readings.reading_json import reading_to_json
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.pipeline import Options, PhotoReading, read_photo

_RENDERS = ("scenes", "hall", "night")
_PHOTOGRAPHS = ("real", "real/webcam")
_TIMED_TIERS = ("4k", "hall")
_4K_PX = [3840, 2160]


def read(path: Path, options: Options) -> tuple[PhotoReading | None, dict[str, Any]]:
    """A photo that is refused is graded as showing nothing."""
    try:
        photo = read_photo(path, path.name, options)
    except WinkeyeError as error:
        return None, {"source": str(path), "error": error.to_json(), "winks": [], "squops": []}
    return photo, dict(reading_to_json(photo.reading, str(path)))


def measure_renders(shared: Path, folder: str) -> list[tuple[float, bool]]:
    """Returns each answer's stated likelihood, and whether it was true."""
    ours, plain, seconds, outcomes, judge = [], [], [], [], grader(shared)
    for path in sorted((shared / folder).glob("*.jpg")):
        truth = json.loads(path.with_suffix(".json").read_bytes())
        clock = [time.process_time()]
        cv2.imread(str(path))
        clock.append(time.process_time())
        photo, reading = read(path, Options())
        clock.append(time.process_time())
        ours.append(reading)
        if not truth["whole_mat"]:
            continue
        if photo and photo.calibration.mat:
            plain.append(read_by_hough(photo.image, photo.calibration) | {"source": str(path)})
            clock.append(time.process_time())
            if truth["tier"] in _TIMED_TIERS and truth["size"] == _4K_PX:
                seconds.append(np.diff(clock))
        outcomes += claims(reading, truth, judge)
    show(f"Renders in {folder}/", grade(shared, ours))
    if plain:
        show(f"Renders in {folder}/, by HoughCircles", grade(shared, plain))
    lines, answerer = "\n".join(map(json.dumps, ours)), [sys.executable, "-B", shared / "answer.py"]
    subprocess.run(answerer, input=lines, text=True, check=True)
    if seconds:
        _print_speed(seconds)
    return outcomes


def _print_speed(seconds: list[np.ndarray]) -> None:
    """For each photo, the processor time of decoding, of reading and of the baseline."""
    decoding, reading, hough = np.mean(seconds, axis=0)
    ratios = [one[1] / one[0] for one in seconds]
    print(f"A 4K photo takes {1000 * reading:.0f} ms, {reading / decoding:.1f} times cv2.imread", end=" ")
    print(f"(median {np.median(ratios):.1f}, worst {max(ratios):.1f}).", end=" ")
    print(f"HoughCircles, without decoding or calibrating, takes {hough / decoding:.1f} times.")


def measure_photographs(shared: Path) -> None:
    options, figures = Options(px_per_mm=2, any_set=True), {}
    for folder in _PHOTOGRAPHS:
        readings = [read(path, options)[1] for path in sorted((shared / folder).glob("*.png"))]
        figures[folder] = grade(shared, readings)["all"]
    show("Photographs of counters and chips", figures)


def measure_memory(path: Path) -> None:
    child = psutil.Popen([sys.executable, "-m", "winkeye", "score", "--json", str(path)], stdout=subprocess.DEVNULL)
    peak = 0
    while child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, child.memory_info().rss)
        time.sleep(0.002)
    print(f"Scoring a 12-megapixel photo peaks at {peak / 1e6:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=SHARED, help="holds grade.py, scenes/, hall/ and real/")
    shared = parser.parse_args().shared
    cv2.setNumThreads(1)
    outcomes = [outcome for folder in _RENDERS for outcome in measure_renders(shared, folder)]
    if outcomes:
        show("Odds, on all the whole mats", reliability(outcomes))
    measure_photographs(shared)
    measure_memory(min((shared / "scenes").glob("phone-*.jpg")))


if __name__ == "__main__":
    main()
