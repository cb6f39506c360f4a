"""Rereads the renders after changing them, to show any fit to these few: python -m benchmarks.robustness [SHARED]"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import Any

import cv2

from benchmarks.kit.grading import SHARED, grade, show
from benchmarks.mats import CHANGES
from winkeye.readings.reading_json import reading_to_json
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.decode import decode_photo
from winkeye.vision.pipeline import read_image


def reread(path: Path, change: str) -> dict[str, Any]:
    """The winks' pixels are taken back to the original picture, where the truth is."""
    image, matrix = CHANGES[change](decode_photo(path, path.name))
    try:
        reading = reading_to_json(read_image(image, path.name).reading, str(path))
    except WinkeyeError as error:
        return {"source": str(path), "error": error.to_json(), "winks": [], "squops": []}
    back = cv2.invertAffineTransform(matrix)
    for wink in reading["winks"]:
        wink["pixel"] = wink["pixel"] and (back @ (*wink["pixel"], 1)).tolist()
    return reading


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=SHARED, help="holds grade.py and scenes/")
    shared = parser.parse_args().shared
    paths = sorted((shared / "scenes").glob("*.jpg"))
    figures = {}
    with ProcessPoolExecutor() as pool:
        for change in CHANGES:
            readings = list(pool.map(reread, paths, repeat(change)))
            # Places on the mat aren't comparable in a mirror.
            figures[change] = grade(shared, readings)["all"] | {"mm_median": None}
            for reading in readings:
                if grade(shared, [reading])["all"]["sure_wrong"]:
                    print(f"Certain but wrong: {Path(reading['source']).name}, {change}", flush=True)
    show("Renders, changed", figures)


if __name__ == "__main__":
    main()
