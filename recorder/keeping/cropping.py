"""In the camera's process: a judged frame, with all but the mat blanked out."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from winkeye.calibration.geometry import Calibration, Image, corners_mm
from winkeye.readings.observations import Observation

# The picture is steadied, and the mat is found again, by its edges and the table just beyond them.
MARGIN_MM = 70.0
BLANK_LEVEL = 96
QUALITY = 85
# A frame is a repeat if no patch of this size has changed by this many levels. A wink that moves by 1 mm does.
PATCH_MM, LEAST_CHANGE = 6.0, 9
LONGEST_REPEAT_S = 10.0


@dataclass(frozen=True)
class Judged:
    jpeg: bytes
    """Of the whole frame's size, so that the calibration and the winks' pixels hold for it."""
    time_s: float
    calibration: Calibration
    is_first: bool
    """Of its follower, which began from the game as it stood."""
    observation: Observation | None = None


class Cropper:
    """One for each follower."""

    def __init__(self) -> None:
        self._calibration: Calibration | None = None
        self._near_mat: MatLike | None = None
        self._last: tuple[bytes, MatLike, float] | None = None

    def cropped(self, frame: Image, calibration: Calibration, time_s: float) -> Judged:
        """While nothing changes it gives the same bytes again, which needn't be stored twice."""
        is_first = self._last is None
        if calibration is not self._calibration:
            self._calibration, self._near_mat, self._last = calibration, _near_mat(calibration), None
        assert self._near_mat is not None
        picture = cv2.copyTo(frame, self._near_mat, np.full_like(frame, BLANK_LEVEL))
        shrink = 1 / max(1, round(PATCH_MM * calibration.px_per_mm()))
        patches = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        last = self._last
        if not last or time_s - last[2] > LONGEST_REPEAT_S or cv2.absdiff(patches, last[1]).max() >= LEAST_CHANGE:
            jpeg = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, QUALITY])
            self._last = last = jpeg[1].tobytes(), patches, time_s
        return Judged(last[0], time_s, calibration, is_first)


def _near_mat(calibration: Calibration) -> MatLike:
    assert calibration.mat
    corners = corners_mm(calibration.mat)
    corners += np.sign(corners) * MARGIN_MM
    # A lens bends the edges.
    outline_mm = np.linspace(corners, np.roll(corners, -1, axis=0), 16, axis=1)
    outline = calibration.to_pixels(outline_mm).round().astype(np.int32)
    return cv2.fillPoly(np.zeros(calibration.size_px[::-1], np.uint8), [outline], [1])
