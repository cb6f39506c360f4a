"""From an outline that is roughly right to the mat's own edges."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from winkeye.calibration.geometry import Calibration, Image, Points, projected
from winkeye.calibration.pinhole import centring, known_focal, likeliest_focal, through_corners
from winkeye.calibration.whole_mat.edge_fit import fitted_to_edges, view_through
from winkeye.calibration.whole_mat.sides import Edge, edges_near, side_of
from winkeye.rules.equipment import Mat

# Most mats are true to the first share of their size. Some were cut by hand, or have shrunk, and are out by the second.
_SHAPE_TOLERANCES = (0.003, 0.012)
_POOR_SHAPE_MISFIT = 3.0
_WORST_SHAPE_MISFIT = 30.0
# There are no straight edges on a mat, bar the odd crease or shadow, so passing over a clear one is this unlikely.
_PASSED_EDGE_MISFIT = 9.0
_EDGES_PER_SIDE = 4


@dataclass(frozen=True, eq=False)
class MatFit:
    view: Calibration
    misfit: float
    """In squared standard deviations: for the shape, for edges unseen, and for edges left inside."""


def proposals(
    image: Image, view: Calibration, mat: Mat, inside_mm: float, outside_mm: float, skew_mm: float
) -> Iterator[MatFit]:
    """Ways to choose an edge near each side that make the mat's shape, best first. The table's edge is never inside."""
    sides = []
    for side in range(4):
        sides.append(edges_near(image, view, mat, side, inside_mm, outside_mm, skew_mm)[:_EDGES_PER_SIDE])
        if not sides[-1]:
            return
    choices = np.array(list(itertools.product(*(range(len(edges)) for edges in sides))))
    lines = np.stack([np.array([_line(mat, n, e) for e in edges])[choices[:, n]] for n, edges in enumerate(sides)], 1)
    meetings = np.cross(np.roll(lines, 1, axis=1), lines)
    corners = projected(view.homography, (meetings[..., :2] / meetings[..., 2:]).reshape(-1, 2)).reshape(-1, 4, 2)
    centred = np.linalg.inv(centring(view.size_px, view.lens)) @ through_corners(corners, mat)
    focal = known_focal(view.size_px, view.lens)
    true, poor = (likeliest_focal(centred, tolerance, focal)[1] for tolerance in _SHAPE_TOLERANCES)
    shape = np.minimum(true, poor + _POOR_SHAPE_MISFIT)
    misfits = shape + sum(_misfits(edges)[choices[:, n]] for n, edges in enumerate(sides))
    for n in np.argsort(misfits):
        if shape[n] < _WORST_SHAPE_MISFIT:
            yield MatFit(view_through(corners[n], view.size_px, mat, view.lens), float(misfits[n]))


def snapped(image: Image, view: Calibration, mat: Mat, reach_mm: float, hold_lens: bool) -> Calibration | None:
    """The calibration from the edges within `reach_mm` of those expected, if they are clear."""
    best = next(proposals(image, view, mat, 2 * reach_mm, reach_mm, reach_mm), None)
    return fitted_to_edges(image, best.view, mat, hold_lens) if best else None


def _line(mat: Mat, side: int, edge: Edge) -> Points:
    start, end, outward = side_of(mat, side)
    return np.cross([*(start + edge.start_mm * outward), 1], [*(end + edge.end_mm * outward), 1])


def _misfits(edges: list[Edge]) -> Points:
    shares = np.array([edge.share_seen for edge in edges])
    certainties = np.array([edge.certainty for edge in edges])
    passed = np.cumsum(certainties) - certainties
    return np.asarray(_PASSED_EDGE_MISFIT * passed + 4 * (1 - shares) + 4 * (1 - certainties))
