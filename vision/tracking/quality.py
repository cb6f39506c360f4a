"""Measures of how well a camera shows the mat."""

from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.geometry import corners_mm
from winkeye.vision.tracking.memory import Memory

# Out of 255. At this level a camera has clipped, and a wink's colour is lost.
_BURNT_OUT = 250


@dataclass(frozen=True)
class Quality:
    px_per_mm: float
    """At the pot, where most piles are."""
    blur_mm: float | None
    felt_level: float
    """Out of 255, in the darkest twentieth of the mat."""
    burnt_share: float
    shows_corners: bool


def quality_of(memory: Memory) -> Quality:
    survey = memory.view.survey
    calibration, px_per_mm = survey.calibration, survey.calibration.px_per_mm()
    view, felt = (cv2.cvtColor(each[::4, ::4], cv2.COLOR_RGB2GRAY) for each in (survey.view, survey.felt))
    corners = calibration.to_pixels(0.98 * corners_mm(memory.mat))
    return Quality(
        px_per_mm,
        memory.view.blur_mm,
        float(np.quantile(felt, 0.05)),
        float(np.mean(view >= _BURNT_OUT)),
        bool(((corners >= 0) & (corners < calibration.size_px)).all()),
    )
