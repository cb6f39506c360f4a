"""How sharply a camera shows winks."""

import math

import cv2
import numpy as np

from winkeye.rules.equipment import Size
from winkeye.vision.mat.survey import Survey

_EXAMPLES = 8
# Out of 255. Against less, as of yellow on white, the steepest slope is noise.
_LEAST_CONTRAST = 30.0


def edge_blur_mm(survey: Survey) -> float | None:
    """The deviation of a Gaussian blur that would give lone winks their edges. None if there are none."""
    scale = survey.window.px_per_mm
    blurs: list[float] = []
    for outline in cv2.findContours(survey.things.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cell, radius = cv2.minEnclosingCircle(outline)
        if Size.SMALL.radius_mm - 2 < radius / scale < Size.LARGE.radius_mm + 4:
            blurs += filter(None, [_blur_of_wink(survey, survey.window.to_mm(cell), radius / scale)])
        if len(blurs) == _EXAMPLES:
            break
    return float(np.median(blurs)) if blurs else None


def _blur_of_wink(survey: Survey, centre_mm: np.ndarray, radius_mm: float) -> float | None:
    px_per_mm = survey.calibration.px_per_mm(centre_mm)
    column, row = survey.calibration.to_pixels(centre_mm)[0].tolist()
    half = round((radius_mm + 4) * px_per_mm)
    grey = cv2.cvtColor(cv2.getRectSubPix(survey.image, (2 * half + 1,) * 2, (column, row)), cv2.COLOR_RGB2GRAY)
    spokes = np.array([grey[half, half:], grey[half, half::-1], grey[half:, half], grey[half::-1, half]], np.float32)
    contrast = float(np.median(spokes[:, -1] - spokes[:, 0]))
    steepest = float(np.median(np.diff(spokes).max(axis=1)))
    return contrast / (math.sqrt(2 * math.pi) * steepest * px_per_mm) if contrast > _LEAST_CONTRAST else None
