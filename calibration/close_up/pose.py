"""Scale and tilt for pictures that show no mat edges."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from skimage import measure, segmentation

from winkeye.calibration.close_up.disc_fit import Body, Pose, fitted_pose
from winkeye.calibration.close_up.disc_search import Circle, find_circles, on_circle
from winkeye.calibration.close_up.ellipses import likely_poses
from winkeye.calibration.close_up.pot_outline import rough_poses
from winkeye.calibration.geometry import Calibration, Image, Points, plain_lens, size_of
from winkeye.calibration.sampling import colour_gradient, edge_points, enlarged_px, log_levels, middle_of, shrunk
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, POT_HEIGHT_MM, POT_RIM_RADIUS_MM, WINK_THICKNESS_MM, Size
from winkeye.rules.errors import WinkeyeError

# From a wink 2 pixels wide to one that fills a photo.
LEAST_PX_PER_MM, MOST_PX_PER_MM = 0.1, 200.0

_WORKING_PX = 1600
_SKETCH_PX = 640
_WINK_RADII_MM = np.array([size.radius_mm for size in Size])
# Coloured plastic differs from felt by more than this in log levels, and stains by less.
_LEAST_CONTRAST = 0.2
_LEAST_FELT_SHARE = 0.45
_LEAST_WINKS = 2
_WORST_OUTLINE_MM, _WORST_POT_MM = 0.3, 0.8
_LEAST_EXPLAINED = 0.2
_MOST_EDGE_POINTS = 20_000


def close_up(image: Image) -> Calibration | None:
    """From the outlines of the pot and the winks, if it shows them. The origin is at the picture's centre."""
    pots = _possible_pots(image)
    if not pots:
        return None
    lens = plain_lens(size_of(image))
    pixels, normals = _outlines(image)
    points = (pixels - lens.centre_px) / lens.unit_px
    for centre_px, radius_px in pots:
        pot = (centre_px - lens.centre_px) / lens.unit_px
        starts = rough_poses(points, normals, pot, radius_px / lens.unit_px)
        if fits := [fit for start in starts if (fit := _fitted_to_discs(start, points, normals, pot))]:
            return _calibration(max(fits, key=lambda fit: fit[0])[1], size_of(image))
    return None


def part_views(image: Image) -> Iterator[Calibration]:
    """Calibrations with no mat edges, the most exact first."""
    if calibration := close_up(image):
        yield calibration
    yield from (_calibration(pose, size_of(image)) for pose in likely_poses(image))


def _calibration(pose: Pose, size_px: tuple[int, int]) -> Calibration:
    lens, square = plain_lens(size_px), np.array([(-0.2, -0.2), (0.2, -0.2), (0.2, 0.2), (-0.2, 0.2)])
    homography = cv2.findHomography(pose.to_mm(square), square * lens.unit_px + lens.centre_px)[0]
    x, y, height = map(float, pose.camera_mm)
    lens = replace(lens, focal_px=float(np.exp(pose.log_focal)) * lens.unit_px)
    return Calibration(size_px, np.asarray(homography, np.float64), (x, y, height), None, lens)


def top_down(size_px: tuple[int, int], px_per_mm: float) -> Calibration:
    """For a picture taken from far above, at a known scale. The origin is at its centre."""
    if not LEAST_PX_PER_MM <= px_per_mm <= MOST_PX_PER_MM:
        raise WinkeyeError(
            "bad_scale",
            f"{px_per_mm:g} pixels per millimetre is no usable scale. Give a number from {LEAST_PX_PER_MM:g} to "
            f"{MOST_PX_PER_MM:g}: the width of a large wink in pixels, divided by {2 * Size.LARGE.radius_mm:g}.",
        )
    lens = plain_lens(size_px)
    homography = np.array([(px_per_mm, 0, lens.centre_px[0]), (0, -px_per_mm, lens.centre_px[1]), (0, 0, 1.0)])
    return Calibration(size_px, homography, (0.0, 0.0, 1e6), None, lens)


def _possible_pots(image: Image) -> list[tuple[Points, float]]:
    """The largest circles, in pixels, that fit inside things that lie on a plain ground."""
    if min(image.shape[:2]) < max(image.shape[:2]) / 10 or min(image.shape[:2]) < 32:
        return []
    small, span = shrunk(image, _SKETCH_PX)
    levels = log_levels(small)
    change = levels - np.median(middle_of(levels)[::4, ::4], axis=(0, 1)).astype(np.float32)
    red, green, blue = cv2.split(change)
    hue_change = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    solid = ((hue_change > _LEAST_CONTRAST) | (green < -4 * _LEAST_CONTRAST)).astype(np.uint8)
    if middle_of(solid).mean() > 1 - _LEAST_FELT_SHARE:
        return []
    pots = []
    for region in measure.regionprops(measure.label(segmentation.clear_border(solid))):
        # An arm or the table runs out of the picture, and has been cleared away.
        if min(region.image.shape) >= 8:
            filled = np.pad(region.image_filled, 1).astype(np.uint8)
            _, depth, _, (column, row) = cv2.minMaxLoc(cv2.distanceTransform(filled, cv2.DIST_L2, 5))
            if depth >= 4:
                top, left = region.bbox[:2]
                pots.append((enlarged_px(np.array([column + left - 1.0, row + top - 1.0]), span), depth * span))
    pots.sort(key=lambda pot: -pot[1])
    # Only a heap, a squidger or a stain rivals the pot in size.
    return [pot for pot in pots[:4] if pot[1] > 0.6 * pots[0][1]]


def _outlines(image: Image) -> tuple[Points, Points]:
    working, span = shrunk(image, _WORKING_PX)
    felt = np.median(middle_of(working)[::8, ::8], axis=(0, 1)) + 8
    # Shadows would fatten the winks, so edges are sought in how the colour differs from the felt's, with only a
    # little brightness left in for a black or white pot.
    tint = cv2.transform(working.astype(np.float32), (np.eye(3) - 0.3) / felt)
    right, down = colour_gradient(np.asarray(cv2.GaussianBlur(tint, (7, 7), 1.2), np.float32))
    steepness = cv2.magnitude(right, down)
    points, normals = edge_points(right, down, max(4 * float(np.median(middle_of(steepness)[::4, ::4])), 0.008))
    # Beside an outline run fainter ones: shadows, glints and JPEG's ripples.
    columns, rows = points.round().astype(int).T
    boldest = steepness[rows, columns] > 0.6 * cv2.dilate(steepness, np.ones((11, 11), np.uint8))[rows, columns]
    points, normals = points[boldest], normals[boldest]
    every = len(points) // _MOST_EDGE_POINTS + 1
    return enlarged_px(points[::every], span), normals[::every]


def _fitted_to_discs(pose: Pose, points: Points, normals: Points, pot: Points) -> tuple[int, Pose] | None:
    """With how many points lie on winks. None unless the pot and some winks prove round, and of their right sizes."""
    for tolerance in (0.09, 0.06, 0.045, 0.035):
        if (pot_body := _pot(pose, points, normals, pot, tolerance)) is None:
            return None
        # Winks in the pot are at unknown heights.
        clear = np.hypot(*(pose.to_mm(points, POT_HEIGHT_MM) - pot_body.centre_mm).T) > 1.08 * POT_RIM_RADIUS_MM
        edges_mm = pose.edges_mm(points[clear], normals[clear], WINK_THICKNESS_MM)
        winks = _winks(pose, points[clear], find_circles(*edges_mm, _WINK_RADII_MM, tolerance, hold_radius=True))
        if len(winks) < _LEAST_WINKS:
            return None
        pose, misfits_mm = fitted_pose(pose, [pot_body, *winks])
        pot_mm = pot_body.centre_mm
    good = [wink for wink, misfit_mm in zip(winks, misfits_mm[1:], strict=True) if misfit_mm < _WORST_OUTLINE_MM]
    # Round things turn up by chance in any busy picture, but between a real pot and its winks there is little else.
    away_mm = np.hypot(*(pose.to_mm(points, POT_HEIGHT_MM / 2) - pot_mm).T)
    reach_mm = np.median([np.hypot(*(wink.centre_mm - pot_mm)) for wink in winks]) + POT_RIM_RADIUS_MM
    edges_nearby = ((away_mm > 2 * POT_RIM_RADIUS_MM) & (away_mm < reach_mm)).sum()
    explained = sum(len(wink.points) for wink in good if np.hypot(*(wink.centre_mm - pot_mm)) < reach_mm)
    is_real = explained > _LEAST_EXPLAINED * edges_nearby and len(good) >= _LEAST_WINKS
    return (sum(len(wink.points) for wink in good), pose) if is_real and misfits_mm[0] < _WORST_POT_MM else None


def _winks(pose: Pose, points: Points, circles: list[Circle]) -> list[Body]:
    bodies = []
    for circle in circles:
        own = points[circle.members]
        # The outline is the top of the rounded rim on the far side, and its bottom on the near side.
        is_far = (pose.to_mm(own, WINK_THICKNESS_MM) - circle.centre) @ (circle.centre - pose.camera_mm[:2]) > 0
        in_pile = sum(np.hypot(*(circle.centre - other.centre)) < circle.radius + other.radius for other in circles) > 1
        heights_mm = WINK_THICKNESS_MM * (np.where(is_far, 0.7, 0.3) + (circle.share_seen if in_pile else 0.0))
        weight = circle.share_seen * (0.1 if in_pile else 1.0)
        bodies.append(Body(own, np.full(len(own), circle.radius), heights_mm, circle.centre, weight))
    return bodies


def _pot(pose: Pose, points: Points, normals: Points, roughly: Points, tolerance: float) -> Body | None:
    """The rim, and as much of the foot as shows beside it, which tells which way the camera is."""
    rim_mm, rim_normals = pose.edges_mm(points, normals, POT_HEIGHT_MM)
    near = np.flatnonzero(np.hypot(*(rim_mm - pose.to_mm(roughly[None], POT_HEIGHT_MM)).T) < 2.2 * POT_RIM_RADIUS_MM)
    points, normals, rim_mm, rim_normals = points[near], normals[near], rim_mm[near], rim_normals[near]
    rims = find_circles(rim_mm, rim_normals, np.array([POT_RIM_RADIUS_MM]), tolerance, hold_radius=False)
    rim = max(rims, key=lambda circle: circle.share_seen, default=None)
    if rim is None or rim.share_seen < 0.45 or abs(rim.radius / POT_RIM_RADIUS_MM - 1) > 0.12:
        return None
    foot_mm, foot_normals = pose.edges_mm(points, normals, 0.0)
    foot = on_circle(foot_mm, foot_normals, rim.centre, POT_BASE_RADIUS_MM, 60 * tolerance)
    foot &= np.hypot(*(rim_mm - rim.centre).T) > 1.04 * rim.radius
    # Only against the felt is the rim's outer edge its clearest.
    top = rim.members[np.hypot(*(foot_mm[rim.members] - rim.centre).T) > 1.1 * POT_BASE_RADIUS_MM]
    counts = len(top), foot.sum()
    if len(top) < len(rim.members) / 3:
        return None
    return Body(
        np.concatenate([points[top], points[foot]]),
        np.repeat([POT_RIM_RADIUS_MM, POT_BASE_RADIUS_MM], counts),
        np.repeat([POT_HEIGHT_MM, 0.0], counts),
        rim.centre,
        1.0,
    )
