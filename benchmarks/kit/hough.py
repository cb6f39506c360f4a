"""The plain way to find winks, as a yardstick: `HoughCircles` on fixed hue masks, given winkeye's calibration."""

from itertools import combinations
from typing import Any

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Image
from winkeye.rules.equipment import POT_RIM_RADIUS_MM, Colour, Size
from winkeye.rules.formats.position_json import position_to_json
from winkeye.rules.position import FULL_SET, Position, Squop, State, Wink
from winkeye.vision.mat.top_view import Window, top_view

_PX_PER_MM = 2.0
_HUES = {Colour.BLUE: (100, 130), Colour.GREEN: (50, 95), Colour.RED: (160, 188), Colour.YELLOW: (17, 40)}


def read_by_hough(image: Image, calibration: Calibration) -> dict[str, Any]:
    """Of two circles that overlap, the one that shows more of its colour is on top. Winks not found are potted."""
    assert calibration.mat
    half = np.array([calibration.mat.length_mm, calibration.mat.width_mm]) / 2
    window = Window.spanning(-half, half, _PX_PER_MM)
    view, _ = top_view(image, calibration, window)
    # The felt is made grey, as a camera's white balance would.
    felt = np.median(view[::20, ::20], axis=(0, 1))
    hue, saturation, _ = cv2.split(cv2.cvtColor(cv2.transform(view, np.diag(180 / felt)), cv2.COLOR_RGB2HSV))
    winks, shown = {}, {}
    for colour, (low, high) in _HUES.items():
        mask = ((hue.astype(int) - low) % 180 <= high - low) & (saturation > 70)
        soft = cv2.GaussianBlur(mask.astype(np.uint8) * 255, (0, 0), 1.2)
        circles = cv2.HoughCircles(soft, cv2.HOUGH_GRADIENT, 1, 10, param1=80, param2=11, minRadius=14, maxRadius=24)
        for column, row, radius in () if circles is None else circles.reshape(-1, 3):
            size, mm = Size.LARGE if radius > 9.5 * _PX_PER_MM else Size.SMALL, window.to_mm((column, row))
            spare = [name for number in size.numbers if (name := f"{colour}-{number}") not in winks]
            if spare and np.hypot(*mm) > POT_RIM_RADIUS_MM:
                place, pixel = (float(mm[0]), float(mm[1])), calibration.to_pixels(mm)[0]
                state = State.UNPLAYED if calibration.mat.behind_baseline_mm(place) > 0 else State.FREE
                winks[spare[0]] = Wink(spare[0], colour, size, state, True, place, (pixel[0], pixel[1]))
                shown[spare[0]] = cv2.getRectSubPix(soft, (int(1.5 * radius),) * 2, (column, row)).mean()
    squops = [
        Squop(*sorted((one.id, other.id), key=lambda name: -shown[name]))
        for one, other in combinations(winks.values(), 2)
        if np.hypot(*np.subtract(one.mm or 0, other.mm or 0)) < one.size.radius_mm + other.size.radius_mm
    ]
    potted = [Wink(w.id, w.colour, w.size, State.POTTED, seen=False) for w in FULL_SET.values() if w.id not in winks]
    return position_to_json(Position.of([*winks.values(), *potted], squops))
