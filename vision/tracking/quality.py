"""Measures of how well a camera shows the mat."""

import math
from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.geometry import corners_mm
from winkeye.rules.equipment import TOURNAMENT_MAT, Colour
from winkeye.vision.piles.seen_winks import SeenWink
from winkeye.vision.tracking.mosaic import Mosaic
from winkeye.vision.tracking.thumbnails import Thumbnail

# Out of 255. At this level a camera has clipped, and a wink's colour is lost.
_BURNT_OUT = 250
_EXAMPLES, _PLAIN_MARGIN = 8, 4.5
# Out of 255. Against less, as of yellow on white, the steepest slope is noise.
_LEAST_CONTRAST = 30.0


@dataclass(frozen=True)
class Quality:
    px_per_mm: float
    """At the pot, where most piles are."""
    blur_mm: float | None
    """The deviation of a Gaussian blur that would give lone winks their edges. None if there are none."""
    felt_level: float
    """Out of 255, in the darkest fifth of what is clear."""
    burnt_share: float
    shows_corners: bool
    discs: Counter[Colour]
    """How many of each colour plainly show."""


def quality_of(mosaic: Mosaic) -> Quality:
    thumbnail, calibration = mosaic.thumbnail, mosaic.thumbnail.calibration
    levels = cv2.cvtColor(thumbnail.view[::3, ::3], cv2.COLOR_RGB2GRAY)[(thumbnail.shown & ~mosaic.stale)[::3, ::3]]
    corners = calibration.to_pixels(0.98 * corners_mm(calibration.mat or TOURNAMENT_MAT))
    touching = {wink for contact in mosaic.contacts if contact.touches for wink in (contact.over, contact.under)}
    lone = [wink for wink in mosaic.winks if wink not in touching and not mosaic.is_stale(wink.apparent_mm, 12)]
    blurs_mm = [blur_mm for wink in lone[:_EXAMPLES] if (blur_mm := _blur_mm(thumbnail, wink))]
    return Quality(
        calibration.px_per_mm(),
        float(np.median(blurs_mm)) if blurs_mm else None,
        float(np.quantile(levels, 0.2)) if len(levels) else 0.0,
        float(np.mean(levels >= _BURNT_OUT)) if len(levels) else 0.0,
        bool(((corners >= 0) & (corners < calibration.size_px)).all()),
        Counter(wink.colour for wink in mosaic.winks if wink.margin > _PLAIN_MARGIN),
    )


def _blur_mm(thumbnail: Thumbnail, wink: SeenWink) -> float | None:
    px_per_mm = thumbnail.calibration.px_per_mm(wink.mm)
    column, row = thumbnail.calibration.to_pixels(wink.apparent_mm)[0].tolist()
    half = round((wink.size.radius_mm + 4) * px_per_mm)
    grey = cv2.cvtColor(cv2.getRectSubPix(thumbnail.frame, (2 * half + 1,) * 2, (column, row)), cv2.COLOR_RGB2GRAY)
    spokes = np.array([grey[half, half:], grey[half, half::-1], grey[half:, half], grey[half::-1, half]], np.float32)
    contrast = float(np.median(spokes[:, -1] - spokes[:, 0]))
    steepest = float(np.median(np.diff(spokes).max(axis=1)))
    return contrast / (math.sqrt(2 * math.pi) * steepest * px_per_mm) if contrast > _LEAST_CONTRAST else None
