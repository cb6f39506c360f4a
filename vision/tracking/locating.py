"""Finds the mat in a camera's frames: at the start, and again when the camera has been moved."""

from collections.abc import Sequence

from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.whole_mat.corners import from_corners
from winkeye.calibration.whole_mat.find_mat import mat_candidates
from winkeye.calibration.whole_mat.knocks import facing_as, has_moved, refit
from winkeye.rules.equipment import Mat, Point
from winkeye.vision.overview import overview_of


def locate(frame: Image, known: Calibration | None, corners_px: Sequence[Point] | None, mat: Mat) -> Calibration | None:
    """The known calibration while it fits. A cloth that is found unaided is a mat only if a pot stands on it."""
    if known and known.mat:
        return known if not has_moved(frame, known) and overview_of(frame, known).pot else relocate(frame, known)
    return from_corners(frame, corners_px, mat) if corners_px else _with_a_pot(frame, mat)


def relocate(frame: Image, known: Calibration) -> Calibration | None:
    """For a camera that has been moved, perhaps so far that none of the mat's edges is near where it was."""
    found = refit(frame, known) or (known.mat and _with_a_pot(frame, known.mat))
    if found:
        return facing_as(found, known)
    # Where the corners had to be tapped, there may be no edges to find.
    return known if not has_moved(frame, known) and overview_of(frame, known).pot else None


def _with_a_pot(frame: Image, mat: Mat) -> Calibration | None:
    return next((each for each in mat_candidates(frame, mat) if overview_of(frame, each).pot), None)
