"""A lens measured from photos of a flat chessboard, of any number of squares."""

import statistics
from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Image, Lens, size_of
from winkeye.calibration.sampling import enlarged_px, shrunk
from winkeye.rules.errors import WinkeyeError

# Each view of a plane gives two equations for the focal length and the two coordinates of the centre.
_LEAST_VIEWS = 3
_WORKING_PX = 1280
# Views that all face the board squarely can't tell a long lens from a near board.
_WORST_FOCAL_ERROR = 0.03
_REMEDY = "Give ten or so sharp photos from this camera of a flat chessboard, whole and tilted a different way in each."


def measure_lens(photos: Iterable[tuple[str, Image]]) -> tuple[Lens, tuple[int, int]]:
    """From named photos: the lens, and the picture size that it is for. Photos with no board are passed over."""
    size_px, greys, span = None, [], 1.0
    for name, image in photos:
        size_px = size_px or size_of(image)
        if size_of(image) != size_px:
            raise WinkeyeError(
                "bad_lens",
                f"{name} is {image.shape[1]} × {image.shape[0]}, but the first chessboard photo is {size_px[0]} × "
                f"{size_px[1]}. Take them all in one mode, with the camera the same way up.",
            )
        small, span = shrunk(image, _WORKING_PX)
        greys.append(np.asarray(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), np.uint8))
    # An open-ended search may stop short or overrun, so it only votes on how many squares the board has.
    pattern = statistics.mode([found for grey in greys if (found := _pattern(grey))] or [(3, 3)])
    searches = (cv2.findChessboardCornersSB(grey, pattern, flags=cv2.CALIB_CB_EXHAUSTIVE) for grey in greys)
    boards = [enlarged_px(corners.astype(np.float64), span).astype(np.float32) for found, corners in searches if found]
    if size_px is None or len(boards) < _LEAST_VIEWS:
        raise WinkeyeError(
            "bad_lens",
            f"A chessboard was found in {len(boards)} of the photos, and {_LEAST_VIEWS} are needed. {_REMEDY}",
        )
    squares = np.indices((1, pattern[1], pattern[0]), np.float32).reshape(3, -1).T[:, ::-1].copy()
    flags = cv2.CALIB_FIX_ASPECT_RATIO | cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K3
    _, camera, distortion, _, _, errors, *_ = cv2.calibrateCameraExtended(
        [squares] * len(boards), boards, size_px, np.eye(3), np.zeros(5), flags=flags
    )
    focal_px = float(camera[0, 0])
    if not errors.ravel()[:2].max() < _WORST_FOCAL_ERROR * focal_px:
        raise WinkeyeError("bad_lens", f"The chessboard photos are too alike or too unclear to measure. {_REMEDY}")
    k1, k2 = map(float, distortion.ravel()[:2])
    return Lens((float(camera[0, 2]), float(camera[1, 2])), focal_px, k1, k2, focal_px), size_px


def _pattern(grey: NDArray[np.uint8]) -> tuple[int, int] | None:
    """How many inner corners a board seems to have each way, the longer first."""
    found, _, layout = cv2.findChessboardCornersSBWithMeta(grey, (4, 4), cv2.CALIB_CB_LARGER)
    return (max(layout.shape), min(layout.shape)) if found else None
