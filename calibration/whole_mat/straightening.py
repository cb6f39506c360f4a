"""A first guess at the lens, from how the long edges in a picture bow."""

import cv2
import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Points, plain_lens
from winkeye.calibration.pinhole import K1_RANGE

# A shorter edge bows by too little to measure.
_LEAST_POINTS = 60
_MOST_EDGES = 24
# An edge that strays further from a simple bow is a sleeve, or two edges joined.
_ROUGHEST_PX = 0.6
# In half diagonals. The strongest trial barrel folds back on itself a little beyond this.
_FURTHEST = 0.8
_TRIAL_K1S = np.linspace(*K1_RANGE, 16)


def straightening_k1(points: Points, normals: Points, size_px: tuple[int, int]) -> float:
    """The distortion that most of the edges agree on, from edge points in a small picture."""
    lens = plain_lens(size_px)
    central = np.hypot(*(points - lens.centre_px).T) < _FURTHEST * lens.unit_px
    points = points[central]
    edges = _long_edges(points, normals[central], size_px)
    if not edges:
        return 0.0
    seen = points[np.concatenate(edges)]
    ideal = np.stack([plain_lens(size_px, float(k1)).undistort(seen) for k1 in _TRIAL_K1S])
    k1s, weights = [0.0], [1e-9]
    for own in np.split(ideal, np.cumsum([len(edge) for edge in edges])[:-1], axis=1):
        offsets = own - own.mean(axis=1, keepdims=True)
        variances = np.linalg.eigvalsh(offsets.transpose(0, 2, 1) @ offsets / own.shape[1])
        # Measured against the edge's length, so that shrinking the picture is no gain.
        crookedness = variances[:, 0] / variances[:, 1] * variances[:, 1].min()
        best = int(crookedness.argmin())
        if best in (0, len(_TRIAL_K1S) - 1):
            continue
        before, here, after = crookedness[best - 1 : best + 2]
        if here < _ROUGHEST_PX**2 and (sharpness := before + after - 2 * here) > 0:
            k1s.append(float(np.interp(best + (before - after) / sharpness / 2, range(len(_TRIAL_K1S)), _TRIAL_K1S)))
            weights.append(sharpness)
    return float(np.quantile(k1s, 0.5, weights=weights, method="inverted_cdf"))


def _long_edges(points: Points, normals: Points, size_px: tuple[int, int]) -> list[NDArray[np.intp]]:
    """Runs of neighbouring points that face much the same way, thinned to a few dozen points each."""
    columns, rows = np.clip(points, 0, np.subtract(size_px, 1)).round().astype(int).T
    edges = []
    for angle in np.arange(8) * np.pi / 4:
        facing = np.flatnonzero(normals @ (np.cos(angle), np.sin(angle)) > np.cos(np.pi / 6))
        drawn = np.zeros(size_px[::-1], np.uint8)
        drawn[rows[facing], columns[facing]] = 1
        labels = cv2.connectedComponents(cv2.dilate(drawn, np.ones((2, 2), np.uint8)))[1][rows[facing], columns[facing]]
        edges += [facing[labels == label] for label in np.flatnonzero(np.bincount(labels) >= _LEAST_POINTS)]
    return [edge[:: len(edge) // 40] for edge in sorted(edges, key=len)[-_MOST_EDGES:]]
