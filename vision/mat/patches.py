"""Close views of each wink or pile, in even light."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike

from winkeye.calibration.geometry import Image, Points
from winkeye.calibration.light import LEAST_TINT, Floats, Mask, near_felt, stands_out
from winkeye.calibration.palette import TO_LUMA_CHROMA
from winkeye.vision.mat.circles import edge_field, ring_votes
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import Window, grown, top_view

# A fifth of a small wink. Anything less, lying alone, is fluff.
SMALLEST_PATCH_MM2 = 40.0
_MARGIN_MM = 7.0
_FAINT_EDGE = 0.05

Blind = Callable[[Window], Mask]
"""Marks the part of a window that the pot stands in front of."""


@dataclass(frozen=True, eq=False)
class Patch:
    window: Window
    shades: Floats
    """Luma and chromas relative to the felt, shape (rows, columns, 3)."""
    coloured: Mask
    """What has to be explained."""
    usable: Mask
    """What may be compared with: not the pot, a hand, the table or another patch."""
    lean: Points
    """As `Calibration.lean`."""

    @cached_property
    def smooth(self) -> Floats:
        return cast(Floats, cv2.GaussianBlur(self.shades, (0, 0), 0.5 * self.window.px_per_mm))

    @cached_property
    def steepness(self) -> Floats:
        """How fast the shade changes, per millimetre."""
        across, down = (
            cv2.Sobel(self.shades, cv2.CV_32F, *axis, scale=self.window.px_per_mm / 8) for axis in ((1, 0), (0, 1))
        )
        return cast(Floats, np.sqrt((across * across + down * down) @ np.ones(3, np.float32)))

    @cached_property
    def edges(self) -> Floats:
        """As `edge_field`."""
        return edge_field(self.shades, self.window.px_per_mm, _FAINT_EDGE)

    def roundest(self, radius_mm: float, near_mm: Floats, within_mm: float) -> Points:
        """The centre of the circle that edges follow best."""
        votes = ring_votes(self.edges, radius_mm * self.window.px_per_mm)
        return self.window.to_mm(cv2.minMaxLoc(votes, (self.window.distance_mm(near_mm) < within_mm).view(np.uint8))[3])

    @cached_property
    def area_mm2(self) -> float:
        return float(self.coloured.sum() / self.window.px_per_mm**2)


def working_px_per_mm(survey: Survey) -> float:
    """Finer than this shows no more of a wink's edge, and takes longer."""
    return float(np.clip(survey.calibration.px_per_mm() * 1.1, 1.0, 1.5))


def cut_patches(survey: Survey, blind: Blind | None, within: Mask | None = None) -> list[Patch]:
    """One patch for each blob of the survey. With `within`, only for those that reach into that mask."""
    things = survey.things & ~blind(survey.window) if blind else survey.things
    # Where opposite colours meet they blur to grey, which mustn't cut a pile in two.
    things = cv2.morphologyEx(things.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)) > 0
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(things.view(np.uint8))
    wanted = range(1, count) if within is None else np.unique(labels[within & things])
    patches = []
    for label in wanted:
        left, top, width, height, area = boxes[label]
        if area / survey.window.px_per_mm**2 >= SMALLEST_PATCH_MM2 / 2:
            low, high = survey.window.to_mm([(left, top + height - 1), (left + width - 1, top)])
            rows, columns = slice(max(top - 8, 0), top + height + 8), slice(max(left - 8, 0), left + width + 8)
            nearby = labels[rows, columns]
            around = Window(survey.window.to_mm((columns.start, rows.start)), nearby.shape, survey.window.px_per_mm)
            patch = cut_patch(survey, low - _MARGIN_MM, high + _MARGIN_MM, blind, (around, nearby == label, nearby > 0))
            patches.append(patch)
    return sorted(patches, key=lambda patch: patch.area_mm2)


def cut_patch(
    survey: Survey,
    low_mm: ArrayLike,
    high_mm: ArrayLike,
    blind: Blind | None = None,
    blobs: tuple[Window, Mask, Mask] | None = None,
) -> Patch:
    scale = working_px_per_mm(survey)
    window = Window.spanning(low_mm, high_mm, scale)
    view, usable = top_view(survey.image, survey.calibration, window, smooth=True)
    broad = window.resample(survey.felt, survey.window)
    smooth = cast(Image, cv2.GaussianBlur(view, (0, 0), 0.55 * scale))
    coloured = stands_out(smooth, broad, px_per_mm=scale)
    coloured = cv2.morphologyEx(coloured.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0
    coloured = grown(grown(coloured, 1.3 * scale), -1.3 * scale)
    usable &= ~grown(window.resample_mask(survey.obstructed, survey.window), 2 * scale)
    if blind:
        usable &= ~blind(window)
    pale = stands_out(smooth, broad, 0.55 * LEAST_TINT) & grown(coloured, 4 * scale)
    bare = usable & ~grown(coloured, 2.6 * scale) & ~grown(pale, scale)
    shades = cv2.transform(view / near_felt(view, bare, broad, scale), TO_LUMA_CHROMA)
    if blobs:
        around, own, every = blobs
        mine, others = (
            cv2.distanceTransform((~window.resample_mask(mask, around)).view(np.uint8), cv2.DIST_L2, 3)
            for mask in (own, every & ~own)
        )
        usable &= (mine < others) | ~grown(coloured & (others <= mine), 1.4 * scale)
        coloured &= mine < 5 * scale
    centre = window.to_mm(np.array(window.shape[::-1]) / 2)
    return Patch(window, cast(Floats, shades), coloured & usable, usable, survey.calibration.lean(centre))


def faces(patch: Patch) -> list[tuple[Floats, float]]:
    """The shade of each evenly coloured face, and a weight that is greatest for faces the size of a wink."""
    scale = patch.window.px_per_mm
    smooth = cv2.GaussianBlur(patch.shades, (0, 0), 0.7 * scale)
    slope = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) @ np.array([0.4, 1, 1], np.float32)
    inside = grown(patch.coloured, -1.5 * scale)
    if not inside.any():
        return []
    even = inside & (slope <= max(0.07 / scale, 1.5 * float(np.quantile(slope[inside], 0.3))))
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(even.view(np.uint8), connectivity=4)
    areas = boxes[:, cv2.CC_STAT_AREA] / scale**2
    wide = [label for label in range(1, count) if areas[label] > 15 and boxes[label, 2:4].max() < 40 * scale]
    return [
        (
            np.array(cv2.mean(smooth, (labels == label).view(np.uint8))[:3], np.float32),
            min(areas[label] / 60, 1.0) if areas[label] < 400 else 0.3,
        )
        for label in wide
    ]
