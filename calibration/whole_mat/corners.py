"""A calibration from four corners that someone has pointed out."""

from dataclasses import replace
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from winkeye.calibration.geometry import Calibration, Image, Lens, Points, corners_mm, cross, plain_lens, size_of
from winkeye.calibration.pinhole import centring, known_focal, likeliest_focal, through_corners
from winkeye.calibration.whole_mat.edge_fit import view_through
from winkeye.calibration.whole_mat.find_mat import facing_right, mat_candidates
from winkeye.calibration.whole_mat.snapping import snapped
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat
from winkeye.rules.errors import WinkeyeError

# A finger on a phone's screen misses by about this share of the picture's diagonal.
_TAP_ERROR = 0.012
# Taps that far out make the shape wrong by about this much.
_SHAPE_TOLERANCE = 0.03
# No view from which winks can be read flattens a corner to within 10° of a straight line.
_LEAST_CORNER_SINE = 0.17


def from_corners(
    image: Image, corners_px: ArrayLike, mat: Mat = TOURNAMENT_MAT, lens: Lens | None = None
) -> Calibration:
    """The corners may be in any order, and rough: the mat's edges are used instead where they are clear."""
    size_px = size_of(image)
    start_lens = lens or plain_lens(size_px)
    tapped_px = checked_corners(corners_px, size_px)
    ideal_px = start_lens.undistort(tapped_px)
    turns = np.stack([ideal_px, np.roll(ideal_px, 1, axis=0)])
    centred = np.linalg.inv(centring(size_px, start_lens)) @ through_corners(turns, mat)
    misfits = likeliest_focal(centred, _SHAPE_TOLERANCE, known_focal(size_px, lens))[1]
    as_tapped = view_through(facing_right(turns[misfits.argmin()]), size_px, mat, start_lens)

    reach_px = _TAP_ERROR * float(np.hypot(*size_px))

    def is_near_taps(view: Calibration) -> bool:
        apart_px = np.linalg.norm(view.to_pixels(corners_mm(mat))[:, None] - tapped_px, axis=-1)
        return bool(apart_px.min(axis=1).max() < 1.5 * reach_px)

    # A search of the whole picture learns the lens first, so it follows edges too bowed for snapping.
    if found := next(filter(is_near_taps, mat_candidates(image, mat, lens)), None):
        return found
    reach_mm = min(reach_px / as_tapped.px_per_mm(), mat.width_mm / 10)
    view = snapped(image, as_tapped, mat, reach_mm, hold_lens=lens is not None)
    if view and is_near_taps(view):
        return view
    # A slip of the finger counts for most at the corner that is furthest from the camera, and up the picture.
    slips_mm = as_tapped.to_mm(tapped_px + np.eye(2)[:, None] * reach_px).reshape(2, 4, 2) - as_tapped.to_mm(tapped_px)
    return replace(as_tapped, corner_error_mm=float(np.linalg.norm(slips_mm, axis=-1).max()))


def corners_px(calibration: Calibration) -> Points:
    """The mat's corners, clockwise from (−x, +y). A close-up has none."""
    return calibration.to_pixels(corners_mm(calibration.mat)) if calibration.mat else np.zeros((0, 2))


def checked_corners(corners_px: ArrayLike, size_px: tuple[int, int]) -> Points:
    try:
        corners = np.asarray(corners_px, np.float64).reshape(4, 2)
    except (ValueError, TypeError):
        _refuse("There must be four corners, each of two numbers")
    # Written so that NaN fails too.
    if not (np.abs(corners / size_px - 0.5) <= 1).all():
        _refuse(f"A corner is far outside the picture, which is {size_px[0]} × {size_px[1]} pixels")
    right, down = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(down, right))]
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    if lengths.min() < 0.02 * max(size_px):
        _refuse("Two of the corners are the same, or nearly so")
    sines = cross(sides, np.roll(sides, -1, axis=0)) / lengths / np.roll(lengths, -1)
    if np.abs(sines).min() < _LEAST_CORNER_SINE:
        _refuse("Three of the corners are in a line")
    if sines.min() < 0:
        _refuse("One corner is inside the triangle of the other three")
    return corners


def _refuse(problem: str) -> NoReturn:
    raise WinkeyeError(
        "bad_corners", f"{problem}. Give the mat's four corners as x,y in pixels from the picture's top left."
    ) from None
