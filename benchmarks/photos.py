"""How well and how fast photos are read, beside a plain baseline: python -m benchmarks.photos [SHARED]"""

import argparse
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
import psutil

from benchmarks.answering import settles_the_score
from benchmarks.grading import SHARED, grade, grader, show
from benchmarks.hough import read_by_hough
from winkeye.readings.reading_json import reading_to_json
from winkeye.vision.pipeline import Options, read_photo

_MOST_ANSWERS = 3


def measure_renders(shared: Path) -> None:
    ours, plain, settled, seconds = [], [], [], []
    for path in sorted((shared / "scenes").glob("*.jpg")):
        truth = json.loads(path.with_suffix(".json").read_bytes())
        clock = [time.process_time()]
        cv2.imread(str(path))
        clock.append(time.process_time())
        photo = read_photo(path, path.name)
        clock.append(time.process_time())
        ours.append(reading_to_json(photo.reading, str(path)))
        if truth["whole_mat"]:
            plain.append(read_by_hough(photo.image, photo.calibration) | {"source": str(path)})
            clock.append(time.process_time())
            settled.append(settles_the_score(photo.reading, truth, grader(shared), _MOST_ANSWERS))
        if truth["tier"] == "4k":
            seconds.append(np.diff(clock))
    show("Renders", grade(shared, ours))
    show("Renders, by HoughCircles", grade(shared, plain))
    print(f"The score is right and settled within {_MOST_ANSWERS} answers on {sum(settled)} of {len(settled)}.")
    decoding, reading, hough = np.mean(seconds, axis=0)
    ratios = [one[1] / one[0] for one in seconds]
    print(f"A 4K photo takes {1000 * reading:.0f} ms, {reading / decoding:.1f} times cv2.imread", end=" ")
    print(f"(median {np.median(ratios):.1f}, worst {max(ratios):.1f}).", end=" ")
    print(f"HoughCircles, without decoding or calibrating, takes {hough / decoding:.1f} times.")


def measure_photographs(shared: Path) -> None:
    options = Options(px_per_mm=2, any_set=True)
    paths = sorted((shared / "real").glob("*.png"))
    readings = [reading_to_json(read_photo(path, path.name, options).reading, str(path)) for path in paths]
    show("Photographs of counters and chips", {"real": grade(shared, readings)["real"]})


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
    parser.add_argument("shared", nargs="?", type=Path, default=SHARED, help="holds grade.py, scenes/ and real/")
    shared = parser.parse_args().shared
    cv2.setNumThreads(1)
    measure_renders(shared)
    measure_photographs(shared)
    measure_memory(min((shared / "scenes").glob("phone-*.jpg")))


if __name__ == "__main__":
    main()
