"""Telling a frozen camera from a still mat.

A sensor's noise makes each of its pictures differ from the last. A video codec hides that noise between key frames,
so only key frames are compared. Every frame of a USB or MJPEG camera is one.
"""

import math

import numpy as np

from winkeye.calibration.geometry import Image

FROZEN_AFTER_S = 5.0
# With key frames far apart, one repeat could be a relay sending its last key frame again to a new viewer.
LEAST_REPEATS = 2
COMPARE_EVERY_S = 0.5


class Repeats:
    def __init__(self) -> None:
        self._image: Image | None = None
        self._changed_s = self._compared_s = -math.inf
        self._count = 0

    @property
    def is_frozen(self) -> bool:
        return self._count >= LEAST_REPEATS and self._compared_s - self._changed_s >= FROZEN_AFTER_S

    def wants(self, time_s: float) -> bool:
        return time_s - self._compared_s >= COMPARE_EVERY_S

    def compare(self, key_frame: Image, time_s: float) -> None:
        self._compared_s = time_s
        if self._image is not None and np.array_equal(key_frame, self._image):
            self._count += 1
        else:
            self._image, self._changed_s, self._count = key_frame, time_s, 0
