"""Pixels to millimetres on the mat, and back.

Points are arrays of shape (N, 2). Pixels are (column, row) with centres at integers. Millimetres are (x, y) from the
middle of the mat, with y a quarter turn anticlockwise from x as seen from above.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from winkeye.rules.equipment import Mat

Image = NDArray[np.uint8]
"""Shape (rows, columns, 3): upright, sRGB, in the order red, green, blue."""
Points = NDArray[np.float64]
Floats = NDArray[np.floating[Any]]

_TWELVE_STEPS = (cv2.TERM_CRITERIA_COUNT, 12, 0.0)


@dataclass(frozen=True)
class Lens:
    """Radial distortion: an ideal point at r from `centre_px`, in units of `unit_px`, is seen at r(1 + k1r² + k2r⁴)."""

    centre_px: tuple[float, float] = (0.0, 0.0)
    unit_px: float = 1.0
    k1: float = 0.0
    k2: float = 0.0
    focal_px: float | None = None

    def distort(self, ideal_px: Points) -> Points:
        offsets = ideal_px - self.centre_px
        return np.asarray(self.centre_px + offsets * self._stretch(offsets))

    def undistort(self, pixels: Points) -> Points:
        (x, y), unit = self.centre_px, self.unit_px
        camera, terms = np.array([(unit, 0, x), (0, unit, y), (0, 0, 1)]), np.array([self.k1, self.k2, 0, 0])
        return _as_points(lambda points: cv2.undistortImagePoints(points, camera, terms, None, _TWELVE_STEPS), pixels)

    def _stretch(self, offsets: Points) -> Points:
        squared = (offsets**2).sum(axis=-1, keepdims=True) / self.unit_px**2
        return np.asarray(1 + squared * (self.k1 + self.k2 * squared))


@dataclass(frozen=True, eq=False)
class Calibration:
    size_px: tuple[int, int]
    """The picture's width and height."""
    homography: NDArray[np.float64]
    """From millimetres on the felt to ideal pixels."""
    camera_mm: tuple[float, float, float]
    """The point of the mat's plane that the camera is above, and its height."""
    mat: Mat | None
    """None where the picture shows only a part of the mat; the origin and direction are then arbitrary."""
    lens: Lens = Lens()
    corner_error_mm: float = 0.0
    """How far out the corners may be, where they were tapped and no edge could be found to correct them."""

    def to_pixels(self, mm: ArrayLike, height_mm: float = 0.0) -> Points:
        points = np.asarray(mm, np.float64).reshape(-1, 2)
        return self.lens.distort(projected(self.homography, self.apparent_mm(points, height_mm)))

    def to_mm(self, pixels: ArrayLike) -> Points:
        return projected(self._inverse, self.lens.undistort(np.asarray(pixels, np.float64).reshape(-1, 2)))

    def apparent_mm(self, mm: Points, height_mm: float) -> Points:
        """The point of the felt that a raised point hides from the camera."""
        return mm + self.lean(mm) * height_mm / (1 - height_mm / self.camera_mm[2])

    def lean(self, mm: Points) -> Points:
        """How far things seem to move across the felt for each millimetre that they stand above it."""
        return np.asarray((mm - self.camera_mm[:2]) / self.camera_mm[2])

    def px_per_mm(self, mm: ArrayLike = (0.0, 0.0)) -> float:
        """The picture's resolution at a point, as the geometric mean over directions."""
        here, along, across = self.to_pixels(np.asarray(mm) + np.array([(0, 0), (1, 0), (0, 1)]))
        return float(np.sqrt(abs(np.linalg.det([along - here, across - here]))))

    def top_view_map(self, top_left_mm: ArrayLike, shape: tuple[int, int], px_per_mm: float) -> NDArray[np.float32]:
        """For `cv2.remap`: the picture's pixel under each pixel of a view from above, with x right and y up."""
        # The mapping is smooth, so it is worked out on a coarse grid and stretched.
        step = 16
        rows, columns = ((np.arange(-1, side // step + 2) + 0.5) * step - 0.5 for side in shape)
        grid = np.stack(np.meshgrid(columns, -rows), axis=-1) / px_per_mm + np.asarray(top_left_mm)
        coarse = self.to_pixels(grid).reshape(grid.shape).astype(np.float32)
        fine = cv2.resize(coarse, None, fx=step, fy=step, interpolation=cv2.INTER_LINEAR)
        return np.ascontiguousarray(fine[step : step + shape[0], step : step + shape[1]], np.float32)

    @cached_property
    def _inverse(self) -> NDArray[np.float64]:
        return np.linalg.inv(self.homography).astype(np.float64)


def projected(homography: NDArray[np.float64], points: Points) -> Points:
    return _as_points(lambda each: cv2.perspectiveTransform(each, homography), points)


def _as_points(mapping: Callable[[Points], cv2.typing.MatLike], points: Points) -> Points:
    """OpenCV wants a list of one-point lists, and gives None for an empty one."""
    mapped = mapping(np.asarray(points, float).reshape(-1, 1, 2)) if points.size else points
    return np.asarray(mapped, float).reshape(points.shape)


def size_of(image: Image) -> tuple[int, int]:
    return image.shape[1], image.shape[0]


def plain_lens(size_px: tuple[int, int], k1: float = 0.0) -> Lens:
    """A lens centred on the picture, with radii in half diagonals."""
    width, height = size_px
    return Lens(((width - 1) / 2, (height - 1) / 2), float(np.hypot(width, height)) / 2, k1)


def corners_mm(mat: Mat) -> Points:
    """Clockwise from the top left of a view from above. Side n runs from corner n to the next."""
    x, y = mat.length_mm / 2, mat.width_mm / 2
    return np.array([(-x, y), (x, y), (x, -y), (-x, -y)])


def cross(first: Floats, second: Floats) -> Floats:
    """Of vectors in the plane, along the last axis."""
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])
