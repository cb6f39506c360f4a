"""One frame, surveyed, with what is in the way of it."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Calibration, Image, Points
from winkeye.calibration.light import Floats, Mask
from winkeye.rules.equipment import SQUIDGER_MAX_MM
from winkeye.vision.mat.patches import cut_patch
from winkeye.vision.mat.survey import Survey, survey_mat
from winkeye.vision.mat.top_view import Window, grown
from winkeye.vision.tracking.sharpness import edge_blur_mm
from winkeye.vision.tracking.stillness import LEAST_HAND_MM2, Stillness

# Fingers blur, hold a squidger, and darken the felt beside them.
HAND_MARGIN_MM = 16.0
# As a share of the felt's brightness. Any two colours of wink differ by more, even in dark sets.
_COARSE_CHANGE = 0.1
_FELT_LEVEL = 128
# Out of 255. On darker felt, noise is as strong as a wink's colour.
_DARKEST_FELT = 30.0


@dataclass(frozen=True, eq=False)
class View:
    """Masks are on the survey's window."""

    survey: Survey
    blocked: Mask
    """Behind or beside a hand, or still moving. Nothing is concluded about it."""
    veiled: Mask
    """Under a sleeve or a shadow. A wink that shows there is believed, but not one that seems to have gone."""

    @cached_property
    def shades(self) -> Image:
        return cast(Image, cv2.divide(self.survey.view, self.survey.felt, scale=_FELT_LEVEL))

    @cached_property
    def light(self) -> Points:
        """The felt's mean red, green and blue."""
        return np.asarray(self.survey.felt[::16, ::16].mean(axis=(0, 1)) + 1, np.float64)

    @cached_property
    def blur_mm(self) -> float | None:
        return edge_blur_mm(self.survey)

    @property
    def is_dark(self) -> bool:
        return bool(self.light.max() < _DARKEST_FELT)

    def shows_something(self, centre_mm: Points, radius_mm: float) -> float:
        """How much of a disc isn't felt. A white squidger has no tint, but no shadow makes felt brighter."""
        grey = cv2.cvtColor(self.shades, cv2.COLOR_RGB2GRAY)
        return self.share(self.survey.things | (grey > (1 + _COARSE_CHANGE) * _FELT_LEVEL), centre_mm, radius_mm)

    def changed_since(self, earlier: "View") -> Mask:
        """Where a thing has come, gone or changed. What the earlier view couldn't see counts as changed."""
        limit = _COARSE_CHANGE * _FELT_LEVEL
        same = cv2.inRange(cv2.absdiff(self.shades, earlier.shades), np.zeros(3), np.full(3, limit))
        return cast(Mask, ((same == 0) | earlier.blocked) & (self.survey.things | earlier.survey.things))

    def difference(self, earlier: "View", window: Window) -> Floats:
        """A close comparison, in shades, that allows for shadows and for half a pixel of shake."""
        left, top = window.top_left_mm
        right, bottom = window.to_mm(np.array(window.shape[::-1]) - 1.01)
        now, then = (cut_patch(view.survey, (left, bottom), (right, top)).smooth for view in (self, earlier))
        slope = cv2.morphologyEx(now, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        gap = np.maximum(np.abs(now - then) - 0.12 * slope, 0)
        # Shadows and gloss change brightness alone, so it counts for less than colour.
        return cast(Floats, np.sqrt(np.square(gap) @ np.array([0.4, 1, 1], np.float32)))

    def keeping(self, earlier: "View", kept: Mask) -> "View":
        """This view, with a part of it as it was in an earlier one."""
        if not kept.any():
            return self
        now, then = self.survey, earlier.survey
        outlines, _ = cv2.findContours(kept.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        in_frame = np.zeros(now.image.shape[:2], np.uint8)
        for outline in outlines:
            pixels = now.calibration.to_pixels(now.window.to_mm(outline.reshape(-1, 2)))
            cv2.fillPoly(in_frame, [pixels.round().astype(np.int32)], [1])

        def pasted(old: Image, new: Image, mask: Image) -> Image:
            return cast(Image, cv2.copyTo(old, mask, new.copy()))

        survey = replace(
            now,
            image=pasted(then.image, now.image, in_frame),
            view=pasted(then.view, now.view, kept.view(np.uint8)),
            felt=pasted(then.felt, now.felt, kept.view(np.uint8)),
            things=(then.things & kept) | (now.things & ~kept),
            obstructed=then.obstructed & kept,
        )
        return View(survey, earlier.blocked & kept, self.veiled)

    def share(self, mask: Mask, centre_mm: Points, radius_mm: float) -> float:
        """How much of a disc lies in a mask."""
        window = self.survey.window
        column, row = window.to_cells(centre_mm).round().astype(int)
        rows, columns = _disc_cells(round(radius_mm * window.px_per_mm))
        return float(mask.take((rows + row) * mask.shape[1] + columns + column, mode="clip").mean())


@cache
def _disc_cells(reach: int) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = np.nonzero(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2))
    return rows - reach, columns - reach


def view_of(frame: Image, calibration: Calibration, stillness: Stillness, earlier: View | None) -> View:
    survey = survey_mat(frame, calibration)
    veiled, moving = (survey.window.resample_mask(m, stillness.window) for m in (stillness.veil(), stillness.moving))
    new = survey.things & ~earlier.survey.things if earlier else np.zeros_like(veiled)
    blocked = survey.obstructed | moving | _hands(survey, new, veiled)
    if blocked.any():
        side = 2 * round(HAND_MARGIN_MM * survey.window.px_per_mm) + 1
        blocked = cv2.dilate(blocked.view(np.uint8), np.ones((side, side), np.uint8)) > 0
    return View(survey, blocked, veiled)


def _hands(survey: Survey, new: Mask, veiled: Mask) -> Mask:
    """What one picture can't tell from a heap: a hand whose sleeve is as pale as the felt, or only its fingertips."""
    hands = np.zeros(new.shape, np.uint8)
    if not veiled.any():
        return hands > 0
    scale = survey.window.px_per_mm
    rim = ~grown(np.pad(survey.shown, 1), -2)[1:-1, 1:-1] & veiled
    for outline in cv2.findContours(new.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        columns, rows = np.asarray(outline, np.int32).reshape(-1, 2).T
        is_long = cv2.minEnclosingCircle(outline)[1] > SQUIDGER_MAX_MM * scale
        is_large = cv2.contourArea(outline) > (0.5 if is_long else 1) * LEAST_HAND_MM2 * scale**2
        if rim[rows, columns].any() or (is_large and veiled[rows, columns].any()):
            cv2.drawContours(hands, [outline], 0, [1], cv2.FILLED)
    return hands > 0
