"""A quick, coarse look at the whole mat: what stands out from the felt, and what is in the way."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.light import Mask, broad_felt, stands_out
from winkeye.vision.mat.top_view import Window, grown, top_view

SURVEY_PX_PER_MM = 0.5
# All 24 winks packed round the pot, with no felt showing, would make a circle about this wide.
WIDEST_HEAP_MM = 90.0
# More than a corner's six winks and a squidger: anything larger that crosses the edge of the view is reaching in.
LARGEST_AT_EDGE_MM2 = 3_500.0
# A set, a pot and a dozen large squidgers, twice over.
MOST_THINGS_MM2 = 70_000.0
WRIST_MM = 30.0
# The pot from the side, and all six winks of its colour.
LARGEST_OF_ONE_COLOUR_MM2 = 5_500.0


@dataclass(frozen=True, eq=False)
class Survey:
    image: Image
    calibration: Calibration
    window: Window
    view: Image
    felt: Image
    shown: Mask
    """On the mat and in the picture."""
    things: Mask
    """The pot, winks, squidgers and marks."""
    obstructed: Mask
    """Behind a hand, an arm or the like."""

    @property
    def is_cluttered(self) -> bool:
        """With far more on it than a game has, so that explaining it would be slow and mean nothing."""
        return bool(np.count_nonzero(self.things) / self.window.px_per_mm**2 > MOST_THINGS_MM2)


def survey_mat(image: Image, calibration: Calibration) -> Survey:
    window = _whole_window(calibration)
    view, shown = top_view(image, calibration, window)
    view = cast(Image, cv2.GaussianBlur(view, (3, 3), 0))
    felt = broad_felt(view, SURVEY_PX_PER_MM)
    things = stands_out(view, felt, px_per_mm=SURVEY_PX_PER_MM) & shown
    # Specks of noise have few neighbours.
    things &= cv2.boxFilter(things.view(np.uint8), -1, (3, 3), normalize=False) > 3
    obstructed = _obstructions(view, things, shown)
    return Survey(image, calibration, window, view, felt, shown, things & ~obstructed, obstructed)


def _whole_window(calibration: Calibration) -> Window:
    if calibration.mat:
        half = np.array([calibration.mat.length_mm, calibration.mat.width_mm]) / 2 - 5.5
        return Window.spanning(-half, half, SURVEY_PX_PER_MM)
    corners = calibration.to_mm(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * calibration.size_px)
    # No two points of a mat are further apart than this.
    corners = np.clip(corners, -2100, 2100)
    return Window.spanning(corners.min(axis=0), corners.max(axis=0), SURVEY_PX_PER_MM)


def _obstructions(view: Image, things: Mask, shown: Mask) -> Mask:
    obstructed = np.zeros_like(things)
    outlines, _ = cv2.findContours(things.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for outline in outlines:
        if cv2.contourArea(outline) / SURVEY_PX_PER_MM**2 > LARGEST_AT_EDGE_MM2:
            blob = things & (cv2.drawContours(np.zeros(things.shape, np.uint8), [outline], 0, [1], cv2.FILLED) > 0)
            if _is_in_the_way(view, blob, shown):
                obstructed |= _without_winks(view, blob)
    return obstructed


def _is_in_the_way(view: Image, blob: Mask, shown: Mask) -> bool:
    """It reaches in over the edge, or is too wide for a heap, or is too much of one colour, as a bare hand is."""
    rim = ~grown(np.pad(shown, 1), -2)[1:-1, 1:-1]
    if (blob & rim).sum() > 2 * WRIST_MM * SURVEY_PX_PER_MM or grown(
        blob, -WIDEST_HEAP_MM / 2 * SURVEY_PX_PER_MM
    ).any():
        return True
    hues = np.bincount(cv2.cvtColor(view[blob][None], cv2.COLOR_RGB2HSV)[0, :, 0] // 6, minlength=30)
    return bool((hues + np.roll(hues, 1)).max() / SURVEY_PX_PER_MM**2 > LARGEST_OF_ONE_COLOUR_MM2)


def _without_winks(view: Image, blob: Mask) -> Mask:
    """Winks beside a hand join its blob. They are the parts of colours that its thick parts don't have."""
    thick = grown(blob, -14 * SURVEY_PX_PER_MM)
    hsv = cv2.cvtColor(view, cv2.COLOR_RGB2HSV)
    spans = [0, 180, 0, 256]
    colours = cv2.calcHist([hsv], [0, 1], thick.view(np.uint8), [36, 8], spans)
    common = (colours > 0.02 * colours.sum()).astype(np.float32)
    alike = cv2.calcBackProject([hsv], [0, 1], cv2.dilate(common, np.ones((3, 3), np.uint8)), spans, 1) > 0
    winks = grown(grown(blob & ~alike, -2), 3)
    return blob & ~winks if thick.any() else blob
