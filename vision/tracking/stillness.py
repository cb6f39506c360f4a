"""A thumbnail of the mat and its surroundings, watched for the moment when a closer look is worth its cost."""

import math
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import Mat
from winkeye.vision.mat.top_view import Window, grown

# A small wink is four cells across.
THUMBNAIL_PX_PER_MM = 0.25
# Enough of the table to tell fingertips at the mat's edge from a wink.
SURROUND_MM = 80.0
# Larger than any squidger, and smaller than any hand.
LEAST_HAND_MM2 = 3_500.0
# Out of 255. Sensor noise and compression stay under this once a few pixels are averaged.
_LEAST_CHANGE = 14
# While someone keeps moving, or a hand is all that is new, the rest of the mat is looked at only this often.
_BUSY_LOOK_EVERY_S = 1.5
# Daylight, focus and a sagging camera arm change too slowly to be seen as movement.
_IDLE_LOOK_EVERY_S = 5.0


class Stillness:
    def __init__(self, calibration: Calibration, mat: Mat) -> None:
        half = np.array([mat.length_mm, mat.width_mm]) / 2
        self.window = Window.spanning(-half - SURROUND_MM, half + SURROUND_MM, THUMBNAIL_PX_PER_MM)
        sources = calibration.top_view_map(self.window.top_left_mm, self.window.shape, THUMBNAIL_PX_PER_MM)
        self._pixels = sources.round().astype(np.int16)
        x, y = self.window.axes()
        self._on_mat = (np.abs(x) < half[0]) & (np.abs(y) < half[1])
        self.moving: Mask = np.zeros(self.window.shape, bool)
        self._now: Image | None = None
        self._settled: Image | None = None
        self._compared: tuple[Mask, Mask] | None = None
        self._is_stirred = True
        self._looked_s = -math.inf

    def watch(self, frame: Image) -> None:
        last = self._now
        sampled = cv2.remap(frame, self._pixels, None, cv2.INTER_NEAREST)
        self._now = cast(Image, cv2.blur(sampled, (3, 3)))
        self.moving = (np.ones_like(self._on_mat) if last is None else _differs(self._now, last)) & self._on_mat
        if self.moving.any():
            self._is_stirred, self._compared = True, None

    def is_worth_a_look(self, time_s: float) -> bool:
        waited_s = time_s - self._looked_s
        if not self._is_stirred:
            return waited_s >= _IDLE_LOOK_EVERY_S
        if self.moving.mean() > 0.25:
            return False
        if not self.moving.any() and not self._is_only_a_hand():
            return True
        return waited_s >= _BUSY_LOOK_EVERY_S and (waited_s >= 2 * _BUSY_LOOK_EVERY_S or not self._is_only_a_hand())

    def looked(self, time_s: float) -> None:
        self._looked_s, self._is_stirred = time_s, bool(self.moving.any())

    def stir(self) -> None:
        """Ask for another look, though nothing may move."""
        self._is_stirred = True

    def settle(self, has_hands: bool) -> None:
        """The present view, less any hands and their shadows, is the one that later ones are compared with."""
        if has_hands and self._now is not None and self._settled is not None:
            kept = grown(self.veil(), 2)
            self._settled = cast(Image, cv2.copyTo(self._relit(), kept.view(np.uint8), self._now.copy()))
        else:
            self._settled = self._now
        self._compared = None

    def veil(self) -> Mask:
        """Broad areas that have changed since the view was settled: arms, sleeves as pale as the felt, and shadows."""
        self._compared = None
        return self._changes()[0]

    def _is_only_a_hand(self) -> bool:
        broad, small = self._changes()
        return bool((broad & self._on_mat).any() and not (small & self._on_mat & ~grown(broad | self.moving, 4)).any())

    def _changes(self) -> tuple[Mask, Mask]:
        """The broad ones, and the small."""
        if self._now is None or self._settled is None:
            return np.zeros_like(self.moving), np.zeros_like(self.moving)
        if self._compared is None:
            changed = _differs(self._now, self._relit())
            broad = np.zeros(changed.shape, np.uint8)
            for outline in cv2.findContours(changed.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
                if cv2.contourArea(outline) > LEAST_HAND_MM2 * THUMBNAIL_PX_PER_MM**2:
                    cv2.drawContours(broad, [outline], 0, [1], cv2.FILLED)
            self._compared = changed & (broad > 0), changed & (broad == 0)
        return self._compared

    def _relit(self) -> Image:
        """The settled view in the present light."""
        assert self._now is not None and self._settled is not None
        gain = np.median(self._now[::12, ::12] / (self._settled[::12, ::12] + np.float32(0.01)), axis=(0, 1))
        return cast(Image, cv2.transform(self._settled, np.diag(gain)))


def _differs(one: Image, other: Image) -> Mask:
    red, green, blue = cv2.split(cv2.absdiff(one, other))
    gap = cv2.max(cv2.max(red, green), blue)
    if gap.max() <= _LEAST_CHANGE:
        return np.zeros(gap.shape, bool)
    # A dim hall makes every cell noisy.
    changed = gap > max(_LEAST_CHANGE, 4 * float(np.median(gap[::8, ::8])))
    return changed & (cv2.boxFilter(changed.view(np.uint8), -1, (3, 3), normalize=False) > 2)
