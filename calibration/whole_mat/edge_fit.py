"""The camera and lens that best put the mat's four sides on their edges in the picture."""

from dataclasses import replace

import numpy as np
from scipy.optimize import least_squares

from winkeye.calibration.geometry import Calibration, Floats, Image, Lens, Points, corners_mm, plain_lens, size_of
from winkeye.calibration.pinhole import (
    FOCAL_LOG_SPREAD,
    K1_RANGE,
    USUAL_FOCAL,
    camera_position_mm,
    centring,
    deformation,
    known_focal,
    likeliest_focal,
    through_corners,
)
from winkeye.calibration.whole_mat.sides import points_on_side, side_of
from winkeye.rules.equipment import Mat

# A cut edge wanders by about this much, over lengths of a quarter of a side or so.
_EDGE_WANDER_MM = 0.8
_POINTS_PER_WANDER = 16
# A good mat is this true to its shape. One that plainly isn't, or a cropped picture, is let off.
_SHAPE_TOLERANCE = 0.001
_K1_SPREAD = 0.1
_OUTLIER = 2.5
_LEAST_POINTS_PER_SIDE = 14


def view_through(corners_px: Points, size_px: tuple[int, int], mat: Mat, lens: Lens) -> Calibration:
    """The calibration that puts the mat's corners at these ideal pixels."""
    homography = through_corners(corners_px, mat)
    centred = np.linalg.solve(centring(size_px, lens), homography)
    focal = float(likeliest_focal(centred, 3 * _SHAPE_TOLERANCE, known_focal(size_px, lens))[0])
    return Calibration(size_px, homography, camera_position_mm(centred, focal), mat, lens)


def fitted_to_edges(image: Image, view: Calibration, mat: Mat, hold_lens: bool) -> Calibration | None:
    """Polishes a calibration that is within a few millimetres. None unless all four edges are there, and straight."""
    pixel_mm = 1 / view.px_per_mm()
    for reach_mm in (5, 3.5, 3.5, 3.5):
        sides = [points_on_side(image, view, mat, side, reach_mm + pixel_mm) for side in range(4)]
        if min(map(len, sides)) < _LEAST_POINTS_PER_SIDE:
            return None
        corners_px = view.to_pixels(corners_mm(mat))
        view = _fit(view, mat, sides, size_of(image), hold_lens)
        if np.abs(view.to_mm(corners_px) - corners_mm(mat)).max() < 1.5:
            break
    for side, pixels in enumerate(sides):
        start, _, outward = side_of(mat, side)
        if (np.abs((view.to_mm(pixels) - start) @ outward) < 3 * _EDGE_WANDER_MM).sum() < _LEAST_POINTS_PER_SIDE:
            return None
    return view


def _fit(view: Calibration, mat: Mat, sides: list[Points], size_px: tuple[int, int], hold_lens: bool) -> Calibration:
    lens, frame = view.lens, centring(size_px, view.lens)
    unit_px, half_mm = plain_lens(size_px).unit_px, corners_mm(mat)[1]
    outwards = np.concatenate([np.tile(side_of(mat, n)[2], (len(points), 1)) for n, points in enumerate(sides)])
    seen_px = np.concatenate(sides)
    seen_mm = view.to_mm(seen_px)
    on_side_mm = np.where(np.abs(outwards) > 0.5, outwards * half_mm, seen_mm)
    # How many millimetres outwards a step of one pixel is, at each point.
    outward_mm_per_px = np.stack([((view.to_mm(seen_px + step) - seen_mm) * outwards).sum(1) for step in np.eye(2)])
    on_side = np.vstack([on_side_mm.T, np.ones(len(seen_px))])
    scaling = np.array([*half_mm, 1.0])
    held_focal = known_focal(size_px, lens) if hold_lens else None

    def homographies(values: Floats) -> Floats:
        return np.asarray(np.column_stack([values[:, :8], np.ones(len(values))]).reshape(-1, 3, 3) / scaling)

    def residuals(values: Floats) -> Floats:
        """In standard deviations, for each row of (homography, k1, log focal length): edges, shape, then priors."""
        matrices, k1, log_focal = homographies(values), values[:, 8], values[:, 9]
        mapped = matrices @ on_side
        ideal = mapped[:, :2] / mapped[:, 2:] * unit_px
        squared = (ideal**2).sum(axis=1, keepdims=True) / lens.unit_px**2
        pixels = ideal * (1 + squared * (k1[:, None, None] + lens.k2 * squared))
        off_mm = ((pixels - (seen_px - lens.centre_px).T) * outward_mm_per_px).sum(axis=1)
        shape = np.stack(deformation(matrices, np.exp(log_focal)), axis=1) / _SHAPE_TOLERANCE
        priors = k1 / _K1_SPREAD, (log_focal - np.log(USUAL_FOCAL)) / FOCAL_LOG_SPREAD
        return np.column_stack([off_mm / _EDGE_WANDER_MM, shape, *priors])

    start = np.linalg.solve(frame, view.homography)
    focal = likeliest_focal(start, 3 * _SHAPE_TOLERANCE, held_focal)[0]
    values = np.array([*(start * scaling / start[2, 2]).ravel()[:8], lens.k1, np.log(focal)])
    free = np.array([*[True] * 8, not hold_lens, held_focal is None])
    nudges = np.vstack([np.zeros(10), np.eye(10)[free] * 1e-6])

    def trials(chosen: Floats) -> Floats:
        values[free] = chosen
        return residuals(values + nudges)

    def jacobian(chosen: Floats) -> Floats:
        here, *nudged = trials(chosen)
        return np.asarray((np.array(nudged) - here).T / 1e-6)

    def errors(chosen: Points) -> Points:
        return np.asarray(trials(chosen)[0])

    def loss(squares: Points, /, *, cost_only: bool | None = None) -> Points:
        """Geman and McClure's for the edges and the shape, with its first two derivatives. Priors are squared."""
        ease, share = np.full(len(squares), 1 / _OUTLIER**2), np.ones(len(squares))
        ease[-2:], share[:-4] = 0, 1 / _POINTS_PER_WANDER
        return np.asarray(share * [squares / (1 + ease * squares), (1 + ease * squares) ** -2, 0 * squares])

    low, high = np.full(10, -np.inf), np.full(10, np.inf)
    low[8:], high[8:] = (K1_RANGE[0], -1), (K1_RANGE[1], 2)
    first = values[free].clip(low[free], high[free])
    values[free] = least_squares(errors, first, jacobian, (low[free], high[free]), "dogbox", loss=loss, max_nfev=7).x
    centred, focal_now = homographies(values[None])[0], float(np.exp(values[9]))
    lens = replace(lens, k1=float(values[8]), focal_px=focal_now * unit_px)
    return Calibration(size_px, frame @ centred, camera_position_mm(centred, focal_now), mat, lens)
