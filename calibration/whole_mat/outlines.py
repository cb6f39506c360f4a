"""Rough four-sided outlines in a picture: the mat's, the table's, or a mixture of the two."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Floats, Image, Lens, Points, cross, plain_lens, size_of
from winkeye.calibration.pinhole import likeliest_focal, through_corners
from winkeye.calibration.sampling import colour_gradient, edge_points, enlarged_px, log_levels, shrunk
from winkeye.calibration.whole_mat.straightening import straightening_k1
from winkeye.rules.equipment import Mat

# At this size the felt's fibres have averaged out, and a mat's edge is still hundreds of pixels long.
_SMALL_PX = 640
# A step of about one grey level, below which an edge is only rounding.
_FAINTEST_SLOPE = 0.002
_ANGLES = 480
# A faint edge's normal is out by up to 6°.
_NORMAL_ERROR_ANGLES = 8
_MOST_LINES = 28
_MOST_POINTS = 6000
_SHORTEST_LINE_PX = 36
# A mat that fills less of the picture has winks too small to read.
_LEAST_AREA_SHARE = 0.06
# A table may be a fifth longer or wider than the shape of its mat.
_SHAPE_TOLERANCE = 0.1


@dataclass(frozen=True, eq=False)
class Outline:
    corners_px: Points
    """Ideal pixels, clockwise, starting with a long side."""
    lens: Lens


def rough_outlines(image: Image, mat: Mat, lens: Lens | None, most: int) -> list[Outline]:
    """Distinct outlines of roughly the mat's shape, best first."""
    if min(image.shape[:2]) * _SMALL_PX < _SHORTEST_LINE_PX * max(*image.shape[:2], _SMALL_PX):
        return []
    small, span = shrunk(image, _SMALL_PX)
    points, outwards = _edges_of_smooth_areas(small)
    if len(points) < 4 * _SHORTEST_LINE_PX:
        return []
    seen_px = enlarged_px(points, span)
    lens = lens or plain_lens(size_of(image), straightening_k1(points, outwards, size_of(small)))
    ideal_px = lens.undistort(seen_px)
    # A strong barrel can't be undone in the picture's far corners.
    undone = np.abs(lens.distort(ideal_px) - seen_px).max(axis=1) < span
    points, outwards = (ideal_px[undone] - lens.centre_px) / span, outwards[undone]
    lines = _lines(points, outwards)
    if len(lines) < 4:
        return []
    corners, support = _quadrilaterals(lines, points, outwards, size_of(small))
    centred = corners / plain_lens(size_of(small)).unit_px
    turns = np.stack([centred, np.roll(centred, -1, axis=1)])
    misfit = likeliest_focal(through_corners(turns, mat), _SHAPE_TOLERANCE)[1]
    corners = np.where((misfit[0] <= misfit[1])[:, None, None], corners, np.roll(corners, -1, axis=1))
    merit = support - 0.02 * misfit.min(axis=0)
    outlines: list[Outline] = []
    while len(outlines) < most and merit.max(initial=0) > 0.3:
        best = corners[merit.argmax()]
        outlines.append(Outline(best * span + lens.centre_px, lens))
        apart_px = np.linalg.norm(corners[:, :, None] - best, axis=-1).min(axis=2).max(axis=1)
        merit[apart_px < 0.03 * _SMALL_PX] = 0
    return outlines


def _edges_of_smooth_areas(small: Image) -> tuple[Points, Points]:
    """Edge points with something as plain as felt on one side, and normals that point away from that side."""
    right, down = colour_gradient(np.asarray(cv2.GaussianBlur(log_levels(small), (5, 5), 0.9), np.float32))
    steepness = cv2.magnitude(right, down)
    height, width = steepness.shape
    felt_slope = float(np.median(steepness[height // 3 : -height // 3 : 2, width // 3 : -width // 3 : 2]))
    least_slope = max(2.6 * felt_slope, _FAINTEST_SLOPE)
    points, normals = edge_points(right, down, least_slope)
    busyness = cv2.blur(np.minimum(steepness, 2 * least_slope), (7, 7))
    points, normals = np.concatenate([points, points]), np.concatenate([normals, -normals])
    # The felt may start at once, or beyond a strip of table too narrow to show as an edge of its own.
    behind = points - np.array([7, 12])[:, None, None] * normals
    columns, rows = np.clip(behind, 0, (width - 1, height - 1)).round().astype(int).T
    # A mat is never seen so far off centre that one of its edges faces the middle of the picture from afar.
    facing_out = ((points - (width / 2, height / 2)) * normals).sum(axis=1) > -0.12 * _SMALL_PX
    plain = np.flatnonzero((busyness[rows, columns].min(axis=1) < 0.75 * least_slope) & facing_out)
    plain = plain[:: len(plain) // (2 * _MOST_POINTS) + 1]
    return points[plain], normals[plain]


def _votes(points: Points, outwards: Points) -> tuple[Floats, int]:
    """A Hough transform by the outward normal's angle and the distance from the centre; and distance 0's column."""
    zero = int(np.linalg.norm(points, axis=1).max(initial=0)) + 2
    own = np.round(np.arctan2(outwards[:, 1], outwards[:, 0]) * _ANGLES / (2 * np.pi)).astype(int)
    rows = (own[:, None] + np.arange(-_NORMAL_ERROR_ANGLES, _NORMAL_ERROR_ANGLES + 1)) % _ANGLES
    angles = np.arange(_ANGLES) * 2 * np.pi / _ANGLES
    columns = (points[:, :1] * np.cos(angles)[rows] + points[:, 1:] * np.sin(angles)[rows] + zero + 0.5).astype(int)
    counts = np.bincount((rows * 2 * zero + columns).ravel(), minlength=_ANGLES * 2 * zero)
    return counts.reshape(_ANGLES, -1).astype(np.float32), zero


def _is_on(lines: Floats, points: Points, outwards: Points) -> NDArray[np.bool_]:
    return np.asarray((np.abs(lines[..., :2] @ points.T - lines[..., 2:]) < 1.6) & (lines[..., :2] @ outwards.T > 0.93))


def _lines(points: Points, outwards: Points) -> Floats:
    """Rows of (outward normal, distance from the centre), each with points of its own."""
    votes, zero = _votes(points, outwards)
    votes = np.asarray(cv2.boxFilter(votes, -1, (3, 1), normalize=False))
    peaks = np.flatnonzero((votes >= _SHORTEST_LINE_PX) & (votes == cv2.dilate(votes, np.ones((5, 5), np.uint8))))
    lines = []
    for peak in peaks[np.argsort(-votes.ravel()[peaks])][: 3 * _MOST_LINES]:
        row, column = divmod(int(peak), votes.shape[1])
        angle = row * 2 * np.pi / _ANGLES
        line = np.array([np.cos(angle), np.sin(angle), column - zero])
        on = _is_on(line, points, outwards)
        if on.sum() < _SHORTEST_LINE_PX:
            continue
        dx, dy, x, y = cv2.fitLine(points[on].astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).ravel()
        line = np.array([dy, -dx, dy * x - dx * y], np.float64) * np.sign(dy * line[0] - dx * line[1])
        lines.append(line)
        free = ~(on | _is_on(line, points, outwards))
        points, outwards = points[free], outwards[free]
    return np.array(lines[:_MOST_LINES])


def _quadrilaterals(lines: Floats, points: Points, outwards: Points, size_px: tuple[int, int]) -> tuple[Points, Floats]:
    """Every convex ring of four lines with a fair share of each side seen, and a figure up to 1 for how much is."""
    normals, distances = lines[:, :2], lines[:, 2]
    tangents = normals[:, ::-1] * (-1, 1)
    sines = cross(normals[:, None], normals[None])
    # Perspective at 45° opens or closes a corner by up to 50°.
    follows = sines > 0.6
    along = (distances[None] - distances[:, None] * (normals @ normals.T)) / np.where(np.abs(sines) > 0.1, sines, 1)
    meetings = (normals * distances[:, None])[:, None] + along[..., None] * tangents[:, None]
    follows &= (np.abs(meetings) < np.array(size_px) / 2 + 0.15 * _SMALL_PX).all(axis=-1)
    rings = np.argwhere(follows)
    for _ in range(2):
        ring, line = np.nonzero(follows[rings[:, -1]] & (np.arange(len(lines)) > rings[:, :1]))
        rings = np.column_stack([rings[ring], line])
    rings = rings[follows[rings[:, 3], rings[:, 0]]]
    before, after = np.roll(rings, 1, axis=1), np.roll(rings, -1, axis=1)

    def cell(position_px: Floats) -> NDArray[np.intp]:
        return np.asarray(np.clip(position_px / 2 + _SMALL_PX / 2, 0, _SMALL_PX - 1), int)

    seen = np.zeros((len(lines), _SMALL_PX))
    line, point = np.nonzero(_is_on(lines, points, outwards))
    seen[line, cell((tangents[line] * points[point]).sum(axis=1))] = 1
    seen_so_far = seen.cumsum(axis=1)
    starts, ends = cell(along[rings, before]), cell(along[rings, after])
    shares = (seen_so_far[rings, ends] - seen_so_far[rings, starts]) / np.maximum(ends - starts, 1)
    corners = meetings[before, rings]
    area_share = cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) / 2 / np.prod(size_px)
    kept = (shares.min(axis=1) > 0.2) & (area_share > _LEAST_AREA_SHARE)
    kept &= (ends - starts).min(axis=1) * 2 > _SHORTEST_LINE_PX
    return corners[kept], shares[kept].mean(axis=1)
