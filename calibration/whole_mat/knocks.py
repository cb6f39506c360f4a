"""Keeping a live camera's calibration right when the camera is knocked."""

from dataclasses import replace

import numpy as np

from winkeye.calibration.geometry import Calibration, Image, size_of
from winkeye.calibration.whole_mat.centre_pot import has_pot
from winkeye.calibration.whole_mat.find_mat import mat_candidates
from winkeye.calibration.whole_mat.sides import edges_near, points_on_side, side_of
from winkeye.calibration.whole_mat.snapping import snapped
from winkeye.rules.equipment import Mat

# A knock moves the picture by up to this share of the mat's width.
_KNOCK = 0.07
# Felt's edges wander about the fitted sides by less than this.
_SIDE_SLACK_MM = 5.0
# Opposite sides, taken together, repeat much better than this from frame to frame.
_SLIDE_MM = 1.5
# A knock turns the camera but hardly raises it, so a mat of another apparent size is some other outline.
_KNOCK_ZOOM = 0.012


def has_moved(image: Image, calibration: Calibration) -> bool:
    """Whether the mat's edges are plainly somewhere else. Edges that can't be seen are taken to have stayed."""
    if size_of(image) != calibration.size_px:
        return True
    mat = calibration.mat
    return mat is not None and (_has_jumped(image, calibration, mat) or _has_slid(image, calibration, mat))


def refit(image: Image, previous: Calibration) -> Calibration | None:
    """The calibration after a knock, with the same lens and the same end as +x. None while the edges are unclear."""
    mat = previous.mat
    if mat is None or size_of(image) != previous.size_px:
        return None
    lens = None if previous.lens.focal_px is None else previous.lens
    view = snapped(image, previous, mat, _KNOCK * mat.width_mm, hold_lens=lens is not None)
    if view and abs(view.px_per_mm() / previous.px_per_mm() - 1) < _KNOCK_ZOOM:
        return view
    view = next((found for found in mat_candidates(image, mat, lens)[:1] if has_pot(image, found)), None)
    return view and facing_as(view, previous)


def facing_as(view: Calibration, previous: Calibration) -> Calibration:
    """With +x towards the same side of the picture."""
    left_mm, right_mm = previous.to_mm(view.to_pixels([(-100, 0), (100, 0)]))
    return view if right_mm[0] > left_mm[0] else _half_turned(view)


def _has_jumped(image: Image, view: Calibration, mat: Mat) -> bool:
    """Any movement displaces two sides, and brings one inwards. Light and arms only hide sides, or add one."""
    reach_mm = _KNOCK * mat.width_mm
    displaced, inwards = 0, False
    for side in range(4):
        edges = edges_near(image, view, mat, side, 2 * reach_mm, 2 * _SIDE_SLACK_MM, reach_mm / 2)
        ends_mm = (edges[0].start_mm, edges[0].end_mm) if edges else (np.inf,)
        displaced += max(map(abs, ends_mm)) > _SIDE_SLACK_MM
        inwards |= min(ends_mm) < -1.5 * _SIDE_SLACK_MM
    return displaced >= 2 and inwards


def _has_slid(image: Image, view: Calibration, mat: Mat) -> bool:
    outwards_mm = np.full(4, np.nan)
    for side in range(4):
        start, _, outward = side_of(mat, side)
        pixels = points_on_side(image, view, mat, side, 1.6 * _SIDE_SLACK_MM)
        if len(pixels) >= 32:
            outwards_mm[side] = np.median((view.to_mm(pixels) - start) @ outward)
    first, opposite = outwards_mm[:2], outwards_mm[2:]
    return bool(((np.abs(first - opposite) > 2 * _SLIDE_MM) & (first * opposite < 0)).any())


def _half_turned(view: Calibration) -> Calibration:
    x, y, height = view.camera_mm
    return replace(view, homography=view.homography * (-1, -1, 1), camera_mm=(-x, -y, height))
