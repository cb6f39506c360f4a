"""How well and how fast photos are read, beside a plain baseline: python -m benchmarks.photos [FOLDER]..."""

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
from winkeye.vision.pipeline import Options, PhotoReading, read_together

_RENDERS = ("scenes", "hall", "night")
_PHOTOGRAPHS = ("real", "real/webcam")
_TIMED_TIERS = ("4k", "hall")
_4K_PX = [3840, 2160]


def read(path: Path, options: Options, *others: Path) -> tuple[PhotoReading | None, dict[str, Any]]:
    """A photo that is refused is graded as showing nothing."""
    try:
        photo = read_together([(each, each.name) for each in (path, *others)], options)
    except WinkeyeError as error:
        return None, {"source": str(path), "error": error.to_json(), "winks": [], "squops": []}
    return photo, dict(reading_to_json(photo.reading, str(path)))


def measure_renders(shared: Path, folder: Path) -> list[tuple[float, bool]]:
    """Returns each answer's stated likelihood, and whether it was true."""
    ours, plain, seconds, outcomes, judge = [], [], [], [], grader(shared)
    for path in sorted(folder.glob("*.jpg")):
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
    _print_grades(f"Renders in {folder.name}/", ours, shared)
    if plain:
        show("The same, by HoughCircles", grade(shared, plain))
    if close_ups := sorted((folder / "close").glob("*.jpg")):
        together = [read(folder / each.name, Options(), each)[1] for each in close_ups]
        _print_grades("The same, each with its close-up", together, shared)
    if seconds:
        _print_speed(seconds)
    return outcomes


def _print_grades(title: str, readings: list[dict[str, Any]], shared: Path) -> None:
    show(title, grade(shared, readings))
    lines = "\n".join(map(json.dumps, readings))
    subprocess.run([sys.executable, "-B", shared / "answer.py"], input=lines, text=True, check=True)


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
    parser.add_argument("folders", nargs="*", type=Path, help="of renders, with their truth. By default, those shared")
    parser.add_argument("--shared", type=Path, default=SHARED)
    asked = parser.parse_args()
    cv2.setNumThreads(1)
    folders = asked.folders or [asked.shared / name for name in _RENDERS]
    outcomes = [outcome for folder in folders for outcome in measure_renders(asked.shared, folder)]
    if outcomes:
        show("Odds, on all the whole mats", reliability(outcomes))
    if not asked.folders:
        measure_photographs(asked.shared)
        measure_memory(min((asked.shared / "scenes").glob("phone-*.jpg")))


if __name__ == "__main__":
    main()
