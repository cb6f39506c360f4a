"""How well and how fast the mat is found: python -m benchmarks.mats SCENES [--changed] [--games GAMES]"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from winkeye.calibration.close_up.pose import close_up
from winkeye.calibration.geometry import Calibration, Image, Points
from winkeye.calibration.whole_mat.corners import corners_px
from winkeye.calibration.whole_mat.find_mat import mat_candidates
from winkeye.calibration.whole_mat.knocks import has_moved, refit
from winkeye.rules.equipment import WINK_THICKNESS_MM
from winkeye.vision.decode import decode_photo

# A changed picture, and the affine map from the original's pixels to its own.
Changed = tuple[Any, Points]
_UNMOVED = np.eye(2, 3)
# Further out than any cut edge wanders, and nearer than any table's edge.
_WRONG_CORNER_MM = 6.0


def shrunk(image: Image) -> Changed:
    zoom = 1280 / image.shape[1]
    return cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), np.array(
        [(zoom, 0, (zoom - 1) / 2), (0, zoom, (zoom - 1) / 2)]
    )


def turned(image: Image) -> Changed:
    height, width = image.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 33, 1)
    size = (np.abs(matrix[:, :2]) @ (width, height)).astype(int)
    matrix[:, 2] += (size - (width, height)) / 2
    return cv2.warpAffine(image, matrix, size.tolist()), np.asarray(matrix, np.float64)


CHANGES: dict[str, Callable[[Image], Changed]] = {
    "1280 wide": shrunk,
    "turned 33°": turned,
    "mirrored, portrait": lambda image: (cv2.transpose(image), np.array([(0.0, 1, 0), (1, 0, 0)])),
    "JPEG 50": lambda image: (
        cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 50])[1], 1),
        _UNMOVED,
    ),
    "blurred": lambda image: (cv2.GaussianBlur(image, (0, 0), 1.5), _UNMOVED),
    "colour-shifted": lambda image: (cv2.transform(image, np.diag([1.1, 0.95, 0.8])), _UNMOVED),
}


def wink_error_mm(view: Calibration, winks: list[dict[str, Any]], matrix: Points) -> float:
    """The median error of the winks' places, after the rigid motion that best lines them up with the truth."""
    seen = [wink for wink in winks if wink["state"] != "potted" and wink["visible"] > 0]
    found = view.to_mm(np.array([[*wink["pixel"], 1] for wink in seen]) @ matrix.T)
    found -= view.lean(found) * WINK_THICKNESS_MM
    true = np.array([wink["mm"] for wink in seen])
    found, true = found - found.mean(axis=0), true - true.mean(axis=0)
    left, _, right = np.linalg.svd(found.T @ true)
    # A whole mat's direction is measured, so only its choice of end and any mirroring are forgiven.
    errors = found @ (np.round(left @ right) if view.mat else left @ right) - true
    return float(np.median(np.hypot(*(errors - np.median(errors, axis=0)).T)))


def corner_error_mm(view: Calibration, corners: list[list[float]], matrix: Points) -> float:
    true = view.to_mm(np.column_stack([corners, np.ones(4)]) @ matrix.T)
    return float(np.linalg.norm(view.to_mm(corners_px(view))[:, None] - true, axis=-1).min(axis=1).max())


def measure_scenes(folder: Path, changes: dict[str, Callable[[Image], Changed]]) -> None:
    rows: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    costs = []
    for path in sorted(folder.glob("*.jpg")):
        truth, original = json.loads(path.with_suffix(".json").read_bytes()), decode_photo(path, path.name)
        for name, change in {"as rendered": lambda image: (image, _UNMOVED), **changes}.items():
            image, matrix = change(original)
            start = time.process_time()
            views = mat_candidates(image)
            spent = time.process_time() - start
            if name == "as rendered" and truth["tier"] == "4k":
                cv2.imread(str(path))
                costs.append((spent, time.process_time() - start - spent))
            view = next(iter(views), None) if truth["whole_mat"] else None if views else close_up(image)
            corner_mm = corner_error_mm(view, truth["corners_px"], matrix) if view and view.mat else 0.0
            if view is None or corner_mm > _WRONG_CORNER_MM:
                print(f"{path.name}, {name}: " + (f"a corner is {corner_mm:.0f} mm out" if view else "not found"))
            errors = (wink_error_mm(view, truth["winks"], matrix), corner_mm) if view else (np.nan, np.nan)
            rows["whole mat" if truth["whole_mat"] else "close-up", name].append(errors)
    print(f"{'':30} right   wink mm: median, worst   corner mm: median, worst")
    for (kind, name), pairs in rows.items():
        right = sum(corner_mm <= _WRONG_CORNER_MM for _, corner_mm in pairs)
        median, worst = np.nanmedian(pairs, axis=0), np.nanmax(pairs, axis=0)
        print(
            f"{kind:10} {name:19} {right:2}/{len(pairs):<2} {median[0]:18.2f} {worst[0]:6.2f} "
            f"{median[1]:19.1f} {worst[1]:6.1f}"
        )
    if costs:
        finding_s, reading_s = np.mean(costs, axis=0)
        print(f"A 4K mat takes {1000 * finding_s:.0f} ms to find: {finding_s / reading_s:.1f} times cv2.imread.")


def measure_games(folder: Path) -> None:
    """Follows each video as a live table would, arms and all, and checks the calibration after each shot."""
    for path in sorted(folder.glob("*.mp4")):
        truth, capture = json.loads(path.with_suffix(".json").read_bytes()), cv2.VideoCapture(str(path))
        shots = {round(shot["clear_s"] * truth["fps"]) + 1: shot["winks"] for shot in truth["shots"]}
        view, errors_mm, moves_s, frame = None, [], [], -1
        while capture.grab():
            frame += 1
            if frame % 5 and frame not in shots:
                continue
            image = np.asarray(cv2.cvtColor(capture.retrieve()[1], cv2.COLOR_BGR2RGB), np.uint8)
            if view is None:
                view = next(iter(mat_candidates(image)), None)
            elif has_moved(image, view):
                moves_s.append(frame / truth["fps"])
                view = refit(image, view) or view
            if view and frame in shots:
                errors_mm.append(wink_error_mm(view, shots[frame], _UNMOVED))
        print(
            f"{path.name}: wink mm median {np.median(errors_mm):.2f}, worst {max(errors_mm):.2f}; moved at {moves_s} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path, help="a folder of photos, each with its truth beside it")
    parser.add_argument("--changed", action="store_true", help="also shrink, turn, mirror, recompress, blur and tint")
    parser.add_argument("--games", type=Path, help="a folder of videos, each with its truth beside it")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    measure_scenes(arguments.scenes, CHANGES if arguments.changed else {})
    if arguments.games:
        measure_games(arguments.games)


if __name__ == "__main__":
    main()
