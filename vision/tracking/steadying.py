"""Holds each frame steady against the mat, through a camera's sway, a knock and the zoom of focusing."""

import math
from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Image, Points, corners_mm
from winkeye.calibration.light import Floats

# Landmarks are followed to about a tenth of a pixel, so this gives a quarter of a millimetre.
_PX_PER_MM = 0.45
_MOST_LANDMARKS = 50
_LEAST_LANDMARKS, _LEAST_SHARE = 6, 0.2
# Of the strongest. Once most winks are potted, a mat's faint corners and baselines are all that there is.
_WEAKEST_LANDMARK = 0.005
_AGREE_PX = 0.7
# The table's corners are as steady as the mat's, and the floor's and people's aren't.
_BEYOND_MAT_MM = 45.0
# Landmarks are chosen again from a sharp frame, when fewer than this share have agreed for so many frames.
_SHARP, _WORN_SHARE, _WORN_FRAMES = 0.8, 0.5, 25
# In levels of relief, and as shares of a landmark's own steepest step.
_UNCHANGED, _MOST_UNLIKE, _FAINTEST = 16, 0.3, 0.15
_LOG_LEVELS = np.round(60 * np.log1p(np.arange(256) / 8)).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Steadied:
    small: Image
    """The frame, averaged down."""
    to_small: Points
    """From the pixels of the first calibration to those of `small`. Shape (2, 3)."""
    calibration: Calibration
    """Of this frame."""
    shift_px: Points
    """Of the mat's middle, from the first calibration."""
    sharpness: float
    """Of the landmarks, against how they were when they were chosen."""


@dataclass(frozen=True, eq=False)
class _Landmarks:
    relief: Image
    places: Floats
    motion: Points
    """Of the frame that they were chosen in, from the first. Shape (3, 3)."""

    @cached_property
    def crispness(self) -> Points:
        return _crispness(self.relief, self.places)

    def followed(self, relief: Image, motion: Points) -> tuple[Points, float, float] | None:
        """From a guess at a frame's motion: its motion, the share of the landmarks that agree, and their sharpness."""
        if len(self.places) < _LEAST_LANDMARKS:
            return None
        expected = cv2.transform(self.places[None], (motion @ np.linalg.inv(self.motion))[:2])[0].astype(np.float32)
        flow = cv2.calcOpticalFlowPyrLK(
            self.relief, relief, self.places, expected, winSize=(11, 11), maxLevel=2, flags=cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        places, is_found, unlike = (np.asarray(part, np.float32).squeeze() for part in flow)
        sharpness = _crispness(relief, places) / self.crispness
        # On bare felt a landmark stays where it was expected, which says nothing.
        found = np.flatnonzero((is_found > 0) & (unlike < _MOST_UNLIKE * self.crispness) & (sharpness > _FAINTEST))
        if len(found) < _LEAST_LANDMARKS:
            return None
        since, agrees = cv2.estimateAffinePartial2D(
            self.places[found], places[found], ransacReprojThreshold=_AGREE_PX, maxIters=200
        )
        agreeing = found[agrees.ravel() > 0]
        if since is None or len(agreeing) < max(_LEAST_LANDMARKS, _LEAST_SHARE * len(places)):
            return None
        share = len(agreeing) / len(places)
        return np.vstack([since, (0, 0, 1)]) @ self.motion, share, float(np.median(sharpness[agreeing]))


class Steadier:
    def __init__(self, frame: Image, calibration: Calibration) -> None:
        assert calibration.mat
        self._calibration = calibration
        self._shrink = max(round(calibration.px_per_mm() / _PX_PER_MM), 1)
        offset = (1 / self._shrink - 1) / 2
        self._shrinking = np.array([(1 / self._shrink, 0, offset), (0, 1 / self._shrink, offset), (0, 0, 1)])
        corners = corners_mm(calibration.mat)
        self._outline_px = calibration.to_pixels(corners + np.sign(corners) * _BEYOND_MAT_MM)
        self._motion: Points = np.eye(3)
        self._frames = self._worn_frames = 0
        relief = _relief(self._shrunk(frame))
        self._earlier = deque([(relief, self._motion)], 2)
        self._landmarks = self._chosen(relief)

    def steadied(self, frame: Image) -> Steadied | None:
        """None if too few landmarks agree on where the mat has gone."""
        small = self._shrunk(frame)
        relief = _relief(small)
        if (followed := self._landmarks.followed(relief, self._motion)) is None:
            return None
        self._motion, share, sharpness = followed
        self._frames, self._worn_frames = self._frames + 1, self._worn_frames + 1 if share < _WORN_SHARE else 0
        # The first landmarks were chosen with no earlier frame to show which of them are on a player.
        if self._worn_frames > min(_WORN_FRAMES, self._frames // 4) and sharpness > _SHARP:
            self._worn_frames, fresh = 0, self._chosen(relief)
            self._landmarks = fresh if len(fresh.places) >= 2 * _LEAST_LANDMARKS else self._landmarks
        if self._frames % _WORN_FRAMES == 0:
            self._earlier.append((relief, self._motion))
        to_small = self._motion @ self._shrinking
        moving, middle = np.linalg.inv(self._shrinking) @ to_small, self._calibration.to_pixels((0, 0))
        shift_px = (cv2.transform(middle[None], moving[:2])[0] - middle)[0]
        return Steadied(small, to_small[:2], _moved(self._calibration, moving), shift_px, sharpness)

    def _shrunk(self, frame: Image) -> Image:
        # Halving is OpenCV's fast way to average.
        for factor in (2, 2) if self._shrink == 4 else (self._shrink,):
            frame = cast(Image, cv2.resize(frame, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA))
        return frame

    def _chosen(self, relief: Image) -> _Landmarks:
        outline = (
            cv2.transform(self._outline_px[None], (self._motion @ self._shrinking)[:2])[0].round().astype(np.int32)
        )
        near_mat = cv2.fillConvexPoly(np.zeros_like(relief), outline, [1]) > 0
        # A checked shirt has far better corners than a mat, but it doesn't stay put.
        earlier, motion = self._earlier[0]
        then = cv2.warpAffine(earlier, (self._motion @ np.linalg.inv(motion))[:2], relief.shape[::-1])
        change = cv2.dilate(cv2.blur(cv2.absdiff(relief, then), (3, 3)), np.ones((11, 11), np.uint8))
        allowed = (near_mat & (change < _UNCHANGED)).view(np.uint8)
        corners = cv2.goodFeaturesToTrack(relief, _MOST_LANDMARKS, _WEAKEST_LANDMARK, 7, mask=allowed, blockSize=5)
        places = np.asarray([] if corners is None else corners, np.float32).reshape(-1, 2)
        return _Landmarks(relief, places, self._motion)


def _relief(small: Image) -> Image:
    """Fine detail on a log scale, which neither exposure nor a soft shadow changes."""
    levels = cv2.LUT(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), _LOG_LEVELS)
    return cast(Image, cv2.addWeighted(levels, 2, cv2.blur(levels, (15, 15)), -2, 128))


def _crispness(relief: Image, places: Points | Floats) -> Points:
    """The steepest step near each place."""
    steps = np.arange(-4, 5)
    columns, rows = (
        np.clip(np.round(places[:, n, None]).astype(int) + steps, 0, relief.shape[1 - n] - 1) for n in (0, 1)
    )
    near = relief[rows[:, :, None], columns[:, None]].astype(np.float64)
    return np.asarray(sum(np.abs(np.diff(near, axis=axis)).max(axis=(1, 2), initial=1) for axis in (1, 2)))


def _moved(calibration: Calibration, moving: Points) -> Calibration:
    """For a picture that has been shifted, turned and zoomed as a whole."""
    lens, zoom = calibration.lens, math.hypot(*moving[0, :2])
    column, row = cv2.transform(np.array([[lens.centre_px]], float), moving[:2])[0, 0].tolist()
    lens = replace(lens, centre_px=(column, row), unit_px=lens.unit_px * zoom)
    return replace(calibration, homography=moving @ calibration.homography, lens=lens)
