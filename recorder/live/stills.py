"""One frame of a camera, read as a photo is, and measured. This runs in the pool of workers."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.geometry import Image, size_of
from winkeye.recorder.live.setup import Setup
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.position import Position
from winkeye.vision.decode import decode_photo
from winkeye.vision.pipeline import Options, PhotoReading, read_image

_NAME = "the camera's picture"
# The two blurs, in pixels, whose slopes are compared. The lesser is enough to quieten noise.
_FINE_PX, _COARSE_PX = 1.0, 3.0
# The share of the mat's pixels that lie on its steepest edges: those of a few winks and the pot.
_STEEPEST = 2e-4
_MARGIN = 0.04
# Out of 255. Black, white and grey pots are well under this, and winks well over.
_LEAST_SATURATION = 110
_HUES_DEGREES = {Colour.RED: 355, Colour.YELLOW: 50, Colour.GREEN: 150, Colour.BLUE: 220}
_HUE_TOLERANCE_DEGREES = 30


@dataclass(frozen=True)
class Still:
    size_px: tuple[int, int]
    px_per_mm: float
    felt_level: float
    """Out of 255, in the darkest fifth of the mat."""
    blur_mm: float
    """The deviation of a Gaussian blur that would give the steepest edges their slope."""
    position: Position | None = None
    """None if no game was found in it."""
    covered_share: float = 0.0
    """Of the mat, by a person or anything else."""
    pot_colour: Colour | None = None
    """If the pot has a wink's."""


def read_still(jpeg: bytes, setup: Setup) -> Still:
    """A picture in which nothing can be read is measured all the same, since that tells why."""
    image = decode_photo(jpeg, _NAME)
    setup = setup.fitting(size_px := size_of(image))
    corners_px = setup.corners.pixels if setup.corners else None
    try:
        photo = read_image(image, _NAME, Options(setup.calibration, corners_px, mat=setup.mat))
    except WinkeyeError:
        calibration = setup.calibration
        px_per_mm = calibration.px_per_mm() if calibration else size_px[0] / setup.mat.length_mm
        return Still(size_px, px_per_mm, *_light_and_blur(image, setup, px_per_mm))
    px_per_mm, survey = photo.calibration.px_per_mm(), photo.scene.survey
    light_and_blur = _light_and_blur(image, Setup(calibration=photo.calibration), px_per_mm)
    covered_share = float(survey.obstructed.sum() / max(1, survey.shown.sum()))
    return Still(size_px, px_per_mm, *light_and_blur, photo.reading.position, covered_share, _pot_colour(photo))


def _light_and_blur(image: Image, setup: Setup, px_per_mm: float) -> tuple[float, float]:
    """Blurring an edge flattens it less if it is blurred already (Zhuo and Sim, 2011).

    The ratio of its slopes after blurs of a and b is sqrt((s² + b²) / (s² + a²)), where s is its own.
    """
    grey, size_px = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.array(size_of(image))
    middle = np.array([(1, 1), (3, 1), (3, 3), (1, 3)]) * size_px / 4
    outline = np.array(setup.outline_px or middle)
    # The mat's own edge is soft, and has a shadow.
    inside = outline + _MARGIN * (outline.mean(axis=0) - outline)
    mask = cv2.fillConvexPoly(np.zeros_like(grey), inside.astype(np.int32), [1]) > 0
    fine, coarse = (_slopes(grey, deviation_px)[mask] for deviation_px in (_FINE_PX, _COARSE_PX))
    edges = fine >= np.quantile(fine, 1 - _STEEPEST)
    ratio = max(1.01, float(np.median(fine[edges] / np.maximum(coarse[edges], 1e-6))))
    variance = (_COARSE_PX**2 - (ratio * _FINE_PX) ** 2) / (ratio**2 - 1)
    return float(np.quantile(grey[mask], 0.2)), math.sqrt(max(0.0, variance)) / px_per_mm


def _slopes(grey: cv2.typing.MatLike, deviation_px: float) -> cv2.typing.MatLike:
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), deviation_px)
    return cv2.magnitude(cv2.Scharr(smooth, -1, 1, 0), cv2.Scharr(smooth, -1, 0, 1))


def _pot_colour(photo: PhotoReading) -> Colour | None:
    """From just inside its rim, where no potted wink lies."""
    if (pot := photo.scene.pot) is None:
        return None
    angles = np.linspace(0, 2 * math.pi, 24, endpoint=False)
    ring_mm = pot.rim_mm + 0.9 * pot.rim_radius_mm * np.column_stack([np.cos(angles), np.sin(angles)])
    pixels = photo.calibration.to_pixels(ring_mm).astype(np.float32)[None]
    shade = np.median(cv2.remap(photo.image, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR), axis=1, keepdims=True)
    hue, saturation, _ = cv2.cvtColor(shade.astype(np.uint8), cv2.COLOR_RGB2HSV)[0, 0].tolist()
    off = {colour: abs(math.remainder(2 * hue - degrees, 360)) for colour, degrees in _HUES_DEGREES.items()}
    nearest = min(off, key=off.__getitem__)
    return nearest if saturation >= _LEAST_SATURATION and off[nearest] <= _HUE_TOLERANCE_DEGREES else None
