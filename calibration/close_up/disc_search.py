"""Circles among edge points, whole or partly covered. Lengths are in whatever unit the points are."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Floats, Points

_SECTORS = 24
# A shorter arc says little about its radius.
_LEAST_SHARE_SEEN = 0.37
# There are 24 winks, and each makes a few lesser peaks.
_TRIALS_PER_RADIUS = 40
_MOST_CELLS = 600


@dataclass(frozen=True, eq=False)
class Circle:
    centre: Points
    radius: float
    members: NDArray[np.intp]
    """Which of the edge points lie on it."""
    share_seen: float


def find_circles(points: Points, normals: Points, radii: Floats, tolerance: float, hold_radius: bool) -> list[Circle]:
    """Circles of about these radii, with no point in two. `tolerance` is a share of the radius."""
    if len(points) < _SECTORS:
        return []
    low, high = points.min(axis=0) - radii.max(), points.max(axis=0) + radii.max()
    cell = max(radii.min() / 5, (high - low).max() / _MOST_CELLS)
    columns, rows = ((high - low) / cell).astype(int) + 2
    trials = []
    for radius in radii:
        x, y = (
            ((np.concatenate([points + radius * normals, points - radius * normals]) - low) / cell + 0.5).astype(int).T
        )
        counts = np.bincount(y * columns + x, minlength=rows * columns).reshape(rows, columns).astype(np.float32)
        votes = cv2.GaussianBlur(counts, (5, 5), 1.0)
        peaks = np.flatnonzero((votes > 0.5) & (votes == cv2.dilate(votes, np.ones((5, 5), np.uint8))))
        trials.append(
            np.stack([votes.ravel()[peaks] / radius, peaks % columns, peaks // columns, peaks * 0 + radius], 1)
        )
    ranked = np.concatenate(trials)
    free = np.ones(len(points), bool)
    circles: list[Circle] = []
    for _, column, row, radius in ranked[np.argsort(-ranked[:, 0])[: _TRIALS_PER_RADIUS * len(radii)]]:
        centre = low + np.array([column, row]) * cell
        if any(np.hypot(*(centre - c.centre)) + abs(radius - c.radius) < 0.3 * radius for c in circles):
            continue
        near = np.flatnonzero(free & (np.abs(points[:, 0] - centre[0]) < 1.5 * radius))
        near = near[np.abs(points[near, 1] - centre[1]) < 1.5 * radius]
        if circle := _grown(points, normals, Circle(centre, radius, near, 0.0), tolerance, hold_radius):
            circles.append(circle)
            free[circle.members] = False
    return circles


def on_circle(points: Points, normals: Points, centre: Points, radius: float, reach: float) -> NDArray[np.bool_]:
    offsets = points - centre
    distances = np.hypot(*offsets.T)
    return np.asarray((np.abs(distances - radius) < reach) & (np.abs((offsets * normals).sum(1)) > 0.95 * distances))


def _grown(points: Points, normals: Points, start: Circle, tolerance: float, hold_radius: bool) -> Circle | None:
    centre, radius, near = start.centre, start.radius, start.members
    points, normals = points[near], normals[near]
    for slack in (2.0, 1.3, 1.0):
        on = on_circle(points, normals, centre, radius, slack * tolerance * radius)
        if on.sum() < _SECTORS / 2:
            return None
        offsets = points[on] - centre
        distances = np.hypot(*offsets.T)
        slopes = np.column_stack([offsets / distances[:, None], np.full(len(offsets), 0.0 if hold_radius else 1.0)])
        step = np.linalg.solve(slopes.T @ slopes + 0.1 * np.eye(3), slopes.T @ (distances - radius))
        centre, radius = centre + step[:2], radius + float(step[2])
    sectors = (np.arctan2(offsets[:, 1], offsets[:, 0]) / (2 * np.pi) % 1 * _SECTORS).astype(int)
    counts = np.bincount(sectors)
    share_seen = float((counts >= 0.3 * np.quantile(counts[counts > 0], 0.75)).sum() / _SECTORS)
    return Circle(centre, radius, near[on], share_seen) if share_seen >= _LEAST_SHARE_SEEN else None
