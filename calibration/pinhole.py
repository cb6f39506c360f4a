"""What a homography says about the camera, and whether any ordinary camera could have made it.

The homographies here are *centred*: from millimetres to ideal pixels measured from the lens's centre, in half
diagonals of the picture. Focal lengths are in half diagonals too. Leading axes are batches.
"""

import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Floats, Lens, Points, corners_mm, cross, plain_lens
from winkeye.rules.equipment import Mat

# A field of 74° across the diagonal: between a phone's main camera and a webcam. Most are within a third of it.
USUAL_FOCAL = 1.32
FOCAL_LOG_SPREAD = 0.25
# From a phone's ultra-wide camera to a threefold zoom.
_FOCALS = np.geomspace(0.5, 4.0, 105)
# From a zoom's pincushion to a wide webcam's barrel. A wider lens needs a second term, measured from a chessboard.
K1_RANGE = (-0.22, 0.08)


def centring(size_px: tuple[int, int], lens: Lens) -> Floats:
    """From centred coordinates to ideal pixels."""
    unit_px = plain_lens(size_px).unit_px
    return np.array([(unit_px, 0, lens.centre_px[0]), (0, unit_px, lens.centre_px[1]), (0, 0, 1)])


def through_corners(corners: Points, mat: Mat) -> NDArray[np.float64]:
    """The homography that takes the mat's corners to convex ones of shape (..., 4, 2)."""
    first, second, third, fourth = np.moveaxis(corners, -2, 0)
    twist, area = first - second + third - fourth, cross(second - third, fourth - third)
    g, h = (cross(twist, fourth - third) / area)[..., None], (cross(second - third, twist) / area)[..., None]
    columns = [(second * (1 + g) - first, g), (fourth * (1 + h) - first, h), (first, np.ones_like(g))]
    from_square = np.stack([np.concatenate(column, axis=-1) for column in columns], axis=-1)
    left_mm, top_mm = corners_mm(mat)[0]
    matrix = from_square @ np.array([(-0.5 / left_mm, 0, 0.5), (0, -0.5 / top_mm, 0.5), (0, 0, 1)])
    return np.asarray(matrix / matrix[..., 2:, 2:])


def deformation(homography: Floats, focal: Floats) -> tuple[Floats, Floats]:
    """How much the mat must be stretched and sheared, as fractions, for this camera to see it so."""

    def dot(one: int, other: int) -> Floats:
        products = homography[..., one] * homography[..., other]
        return np.asarray(products[..., 0] + products[..., 1] + products[..., 2] * focal**2)

    along, across = dot(0, 0), dot(1, 1)
    return np.log(along / across) / 2, dot(0, 1) / np.sqrt(along * across)


def likeliest_focal(homography: Floats, tolerance: float, known: float | None = None) -> tuple[Floats, Floats]:
    """The focal length, and the misfit in squared standard deviations, for a mat true to within `tolerance`."""
    focals = _FOCALS if known is None else np.array([known])
    stretch, shear = deformation(homography[..., None, :, :], focals)
    misfit = (stretch**2 + shear**2) / tolerance**2
    if known is None:
        misfit += (np.log(focals / USUAL_FOCAL) / FOCAL_LOG_SPREAD) ** 2
    return focals[misfit.argmin(axis=-1)], misfit.min(axis=-1)


def known_focal(size_px: tuple[int, int], lens: Lens | None) -> float | None:
    return None if lens is None or lens.focal_px is None else lens.focal_px / plain_lens(size_px).unit_px


def camera_position_mm(homography: Floats, focal: float) -> tuple[float, float, float]:
    along, across, origin = (homography / np.array([[focal], [focal], [1.0]])).T
    scale = np.sqrt(np.linalg.norm(along) * np.linalg.norm(across))
    x, y, z = np.linalg.solve(np.stack([along, across, np.cross(along, across) / scale], axis=1), -origin)
    return float(x), float(y), abs(float(z))
