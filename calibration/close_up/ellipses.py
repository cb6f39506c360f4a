"""A camera from the ellipses that lone winks make, for wide or low views in which a part of the mat is cut off."""

import itertools
from dataclasses import astuple

import cv2
import numpy as np
from scipy.optimize import least_squares
from skimage import measure

from winkeye.calibration.close_up.disc_fit import Pose
from winkeye.calibration.geometry import Floats, Image, Points, plain_lens, size_of
from winkeye.calibration.pinhole import FOCAL_LOG_SPREAD, USUAL_FOCAL
from winkeye.calibration.sampling import enlarged_px, log_levels, shrunk
from winkeye.rules.equipment import Size

_WORKING_PX = 2000
# In log levels. Coloured plastic differs from felt by more, and stains by less.
_LEAST_CONTRAST = 0.25
_LEAST_AREA_PX, _MOST_ELLIPSES = 40, 60
_LEAST_WINKS = 3
_LOG_RADII = np.log([size.radius_mm for size in Size])
# Of the logarithm of a wink's radius, and of the ratio of its axes.
_SIZE_ERROR, _SHAPE_ERROR = 0.035, 0.06
# Beyond this many squared errors an ellipse is a pile, a squidger or a button.
_OUTLIER = 7.0
_TILTS = np.radians(np.arange(-60, 61, 5))
# From a picture that spans a hand to one that spans a room.
_LOG_SCALES = np.arange(np.log(80), np.log(2500), 0.025)
# People hold a phone upright, so the top of a picture is seldom the nearer part.
_UPSIDE_DOWN = 4.0


def likely_poses(image: Image) -> list[Pose]:
    """The best, and the best at another scale, since small winks from close to are like large ones from afar."""
    ellipses = _ellipses(image)
    if len(ellipses) < _LEAST_WINKS:
        return []
    tilts = [tilt for tilt in itertools.product(_TILTS, repeat=2) if np.hypot(*tilt) <= _TILTS.max()]
    costs = np.array([_costs(Pose(0.0, *tilt), ellipses) for tilt in tilts])
    poses = []
    for _ in range(2):
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        if costs[row, column] < _OUTLIER * (len(ellipses) - _LEAST_WINKS + 1):
            poses.append(_refined(Pose(_LOG_SCALES[column], *tilts[row]), ellipses))
        costs[:, np.abs(_LOG_SCALES - _LOG_SCALES[column]) < 0.2] = np.inf
    return poses


def _ellipses(image: Image) -> Floats:
    """The four ends of each one's axes, in half diagonals from the picture's centre. Shape (N, 4, 2)."""
    working, span = shrunk(image, _WORKING_PX)
    coarse = cv2.medianBlur(shrunk(working, _WORKING_PX // 8)[0], 21)
    change = log_levels(working) - log_levels(np.asarray(cv2.resize(coarse, working.shape[1::-1]), np.uint8))
    # A shadow darkens all three channels alike, so brightness counts for less than hue.
    contrast = cv2.GaussianBlur(np.linalg.norm(cv2.transform(change, np.eye(3) - 0.2), axis=2), (3, 3), 0)
    solid = (contrast > _LEAST_CONTRAST / 2) & (contrast > 0.5 * cv2.dilate(contrast, np.ones((7, 7), np.uint8)))
    is_plain = cv2.blur(solid.astype(np.float32), (101, 101)) < 0.3
    ellipses = []
    for region in measure.regionprops(measure.label(solid & is_plain), contrast):
        if region.num_pixels < _LEAST_AREA_PX or region.intensity_max < _LEAST_CONTRAST:
            continue
        pixels = np.argwhere(region.image_filled)[:, ::-1] + region.bbox[1::-1]
        variances, axes = np.linalg.eigh(np.cov(pixels.T))
        reaches = (2 * np.sqrt(variances) * axes).T
        # No shape has as much area for its spread as an ellipse has.
        if len(pixels) > 0.985 * 4 * np.pi * np.sqrt(variances.prod()) and variances[1] < 9 * variances[0]:
            ellipses.append(pixels.mean(axis=0) + np.concatenate([reaches, -reaches]))
    lens = plain_lens(size_of(image))
    ends = (enlarged_px(np.reshape(ellipses, (-1, 4, 2)), span) - lens.centre_px) / lens.unit_px
    return np.asarray(ends[np.argsort(np.hypot(*ends.mean(axis=1).T))[:_MOST_ELLIPSES]])


def _on_the_mat(pose: Pose, ellipses: Floats) -> tuple[Floats, Points]:
    """The logarithm of each one's radius, and how far from round it is, as two parts that are each near 0."""
    ends = pose.to_mm(np.asarray(ellipses, np.float64).reshape(-1, 2)).reshape(-1, 4, 2)
    first, second = np.moveaxis(ends[:, :2] - ends[:, 2:], 1, 0) / 2
    area = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) + 1e-12
    stretch, shear = (np.square(first) - np.square(second)).sum(axis=1) / 2, (first * second).sum(axis=1)
    return np.log(area) / 2, np.stack([stretch, shear]) / area


def _costs(pose: Pose, ellipses: Floats) -> Floats:
    """For each of `_LOG_SCALES`."""
    log_radii, shapes = _on_the_mat(pose, ellipses)
    sizes = np.abs((_LOG_SCALES[:, None] + log_radii)[..., None] - _LOG_RADII).min(axis=2)
    each = np.square(sizes / _SIZE_ERROR) + np.square(shapes / _SHAPE_ERROR).sum(axis=0)
    return np.asarray(np.minimum(each, _OUTLIER).sum(axis=1) + _UPSIDE_DOWN * max(-pose.tilt_x, 0))


def _refined(pose: Pose, ellipses: Floats) -> Pose:
    def residuals(values: Floats) -> Floats:
        log_radii, shapes = _on_the_mat(Pose(*values), ellipses)
        sizes = np.abs(log_radii[:, None] - _LOG_RADII).min(axis=1)
        focal = (values[3] - np.log(USUAL_FOCAL)) / (FOCAL_LOG_SPREAD / 2)
        return np.concatenate([sizes / _SIZE_ERROR, shapes.ravel() / _SHAPE_ERROR, [focal]])

    return Pose(*map(float, least_squares(residuals, astuple(pose), loss="arctan", f_scale=1.5, max_nfev=20).x))
