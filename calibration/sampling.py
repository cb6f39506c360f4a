"""Cheap looks at a large picture."""

from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Image, Points

Samples = NDArray[np.float32]
Level = TypeVar("Level", bound=np.generic)

# Light multiplies, so on a log scale an edge is as strong in shadow as in sun. The offset keeps noise in the blacks
# from looking like contrast.
_LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 24)
_LIGHT = ((np.arange(256, dtype=np.float32) / 255 + 0.055) / 1.055) ** 2.4


def light_levels(image: Image) -> Samples:
    """Proportional to the light, in which a blurred edge is halfway where the sharp one was."""
    return np.asarray(cv2.LUT(image, _LIGHT), np.float32)


def log_levels(image: Image) -> Samples:
    return np.asarray(cv2.LUT(image, _LOG_LEVELS), np.float32)


def shrunk(image: Image, longest_px: int) -> tuple[Image, float]:
    """A copy no longer than `longest_px`, and how many of the picture's pixels one of its own spans."""
    span = max(image.shape[:2]) / longest_px
    if span <= 1:
        return image, 1.0
    # Halving is OpenCV's fast way to average, so resample to twice or four times the size and halve from there.
    halvings = 2 if span >= 4 else 1
    zoom = 2**halvings / span
    small = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR)
    for _ in range(halvings):
        small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8), span


def middle_of(picture: NDArray[Level]) -> NDArray[Level]:
    """The middle half each way, which is mostly felt in any picture of a game."""
    height, width = picture.shape[:2]
    return picture[height // 4 : height - height // 4, width // 4 : width - width // 4]


def enlarged_px(small_px: Points, span: float) -> Points:
    """Where points of a shrunk copy are in the picture."""
    return (small_px + 0.5) * span - 0.5


def sampled(image: Image, pixels: Points | Samples) -> Image:
    """The colours at a grid of points of shape (rows, columns, 2). The picture's border is carried outwards."""
    where = np.asarray(pixels, np.float32)
    return np.asarray(cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.uint8)


def is_inside(image: Image, pixels: Points | Samples, margin_px: float = 0.0) -> NDArray[np.bool_]:
    far_px = np.array(image.shape[1::-1]) - 1 - margin_px
    return np.asarray(((pixels >= margin_px) & (pixels <= far_px)).all(axis=-1))


def colour_gradient(levels: Samples) -> tuple[Samples, Samples]:
    """The slope for each pixel, rightwards and downwards, in whichever channel is steepest there."""
    slopes = [
        (cv2.Sobel(plane, -1, 1, 0, scale=1 / 8), cv2.Sobel(plane, -1, 0, 1, scale=1 / 8))
        for plane in cv2.split(levels)
    ]
    right, down = slopes[0]
    for other_right, other_down in slopes[1:]:
        steeper = cv2.compare(cv2.magnitude(other_right, other_down), cv2.magnitude(right, down), cv2.CMP_GT)
        right, down = cv2.copyTo(other_right, steeper, right), cv2.copyTo(other_down, steeper, down)
    return np.asarray(right, np.float32), np.asarray(down, np.float32)


def edge_points(right: Samples, down: Samples, least_slope: float) -> tuple[Points, Points]:
    """The crests of a gradient, to a fraction of a pixel, and their unit normals."""
    # Canny takes 16-bit slopes.
    gain = 2**13
    whole_right, whole_down = ((slope * gain).astype(np.int16) for slope in (right, down))
    crests = cv2.Canny(whole_right, whole_down, least_slope * gain, 1.3 * least_slope * gain, L2gradient=True)
    rows, columns = np.divmod(np.flatnonzero(crests[1:-1] > 0) + crests.shape[1], crests.shape[1])
    within = (columns > 0) & (columns < crests.shape[1] - 1)
    rows, columns = rows[within], columns[within]
    slopes = np.stack([right[rows, columns], down[rows, columns]], axis=1).astype(np.float64)
    sideways = (np.abs(slopes[:, 0]) > np.abs(slopes[:, 1])).astype(int)
    steps = np.stack([sideways, 1 - sideways], axis=1)
    steepness = cv2.magnitude(right, down)
    before, here, after = (steepness[rows + n * steps[:, 1], columns + n * steps[:, 0]] for n in (-1, 0, 1))
    points = np.stack([columns, rows], axis=1) + steps * peak_offset(before, here, after)[:, None]
    return points, slopes / here[:, None]


def peak_offset(before: Samples, here: Samples, after: Samples) -> Samples:
    """Where the parabola through three evenly spaced values peaks, in steps from the middle one."""
    return np.asarray(np.clip((after - before) / np.maximum(2 * (2 * here - before - after), 1e-9), -0.7, 0.7))
