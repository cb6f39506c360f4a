"""A rough camera from the pot alone. Its rim gives the scale and the tilt, and its foot which way the camera is."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from winkeye.calibration.close_up.disc_fit import Pose
from winkeye.calibration.geometry import Points
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, POT_HEIGHT_MM, POT_RIM_RADIUS_MM

# In degrees. The lower the camera, the more a degree changes a circle's shape.
_TILTS = (0, 12, 22, 31, 39, 46, 52, 57)
# The largest circle inside the pot's outline is its rim from above, and a little less from the side.
_INNER_RADII_MM = np.geomspace(21.0, 25.0, 5)
# Votes are counted in square millimetres, up to half this far from where that circle puts the pot.
_SIDE_MM = 72
_MOST_POINTS = 500
# In radians. Poses that are closer than this end at the same one when they are fitted.
_DISTINCT_TILT = 0.3
_ZOOM = 2.5


def rough_poses(points: Points, normals: Points, pot: Points, radius: float) -> list[Pose]:
    """From the largest circle inside the pot's outline.

    The best pose; the same zoomed in, which the pot is too small to tell; and the best at another tilt, since a foot in
    shadow is faint.
    """
    near = np.flatnonzero(np.hypot(*(points - pot).T) < 2.2 * radius)
    near = near[:: len(near) // _MOST_POINTS + 1]
    trials = [_best_at(tilt, points[near], normals[near], pot, radius) for tilt in _tilts()]
    best, *rest = (pose for _, pose in sorted(trials, key=lambda trial: -trial[0]))
    other = next(p for p in rest if np.hypot(p.tilt_x - best.tilt_x, p.tilt_y - best.tilt_y) > _DISTINCT_TILT)
    return [best, replace(best, log_focal=best.log_focal + np.log(_ZOOM)), other]


def _tilts() -> Iterator[Points]:
    for degrees in _TILTS:
        for bearing in np.linspace(0, 2 * np.pi, max(degrees // 2, 1), endpoint=False):
            yield np.radians(degrees) * np.array([np.cos(bearing), np.sin(bearing)])


def _best_at(tilt: Points, points: Points, normals: Points, pot: Points, radius: float) -> tuple[float, Pose]:
    """A Hough transform: each edge point votes for where the pot would stand if it were on the rim, or on the foot."""
    unit = Pose(0.0, *tilt)
    (middle, *beside), camera = unit.to_mm(pot + radius * np.array([(0, 0), (1, 0), (0, 1)])), unit.camera_mm
    across = np.linalg.svd(beside - middle, compute_uv=False).min()
    # The rim is nearer to the camera than the felt is, and so seems larger and further off.
    nearer = POT_HEIGHT_MM / camera[2]
    scales = (_INNER_RADII_MM / across + nearer)[:, None, None]
    places, outwards = unit.edges_mm(points, normals, 0.0)
    on_felt = (places - middle) * scales + (middle - camera[:2]) * nearer / 2
    circles = ((on_felt - (places - camera[:2]) * nearer, POT_RIM_RADIUS_MM), (on_felt, POT_BASE_RADIUS_MM))
    bases = np.hstack([on + side * radius_mm * outwards for on, radius_mm in circles for side in (1, -1)])
    columns, rows = (bases + _SIDE_MM / 2).round().astype(int).clip(0, _SIDE_MM - 1).transpose(2, 0, 1)
    cells = (np.arange(len(scales))[:, None] * _SIDE_MM + rows) * _SIDE_MM + columns
    counts = np.bincount(cells.ravel(), minlength=len(scales) * _SIDE_MM**2).reshape(-1, _SIDE_MM, _SIDE_MM)
    inside = counts[:, 1:-1, 1:-1].astype(np.float32)
    votes = [float(cv2.GaussianBlur(each, (7, 7), 1.3).max()) for each in inside]
    return max(votes), Pose(float(np.log(scales.flat[np.argmax(votes)])), *tilt)
