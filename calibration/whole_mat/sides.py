"""The mat's edges, looked for in strips of the picture along where a calibration expects them."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.geometry import Calibration, Floats, Image, Points, corners_mm
from winkeye.calibration.sampling import Samples, is_inside, light_levels, log_levels, peak_offset, sampled
from winkeye.rules.equipment import Mat

# Felt is cut and laid straight to about this, so there is no use in looking for lines more finely.
_STEP_MM = 1.5
_STRETCHES = 32
# At each end of a side, unplayed winks and their baseline may line up as boldly as an edge.
_CORNER_STRETCHES = 6
_SAMPLES_PER_STRETCH = 8
# A step of half a grey level, for felt so evenly lit and smoothed that it shows no grain at all.
_LEAST_GRAIN = 0.0025
# Arms, paper and sun may hide the rest of a side.
_LEAST_SHARE_SEEN = 0.42
# JPEG spreads ripples of a bold edge through its block of colour. A line so near and so faint may be one of them.
_RIPPLE_PX = 16
_RIPPLE_SHARE = 0.15
_RIPPLE_CERTAINTY = 0.3


@dataclass(frozen=True)
class Edge:
    """A straight edge, by how far outside the expected side it lies at that side's two ends."""

    start_mm: float
    end_mm: float
    share_seen: float
    certainty: float
    """From 0 for what may be noise, to 1."""

    @property
    def middle_mm(self) -> float:
        return (self.start_mm + self.end_mm) / 2


def side_of(mat: Mat, side: int) -> tuple[Points, Points, Points]:
    """Where a side starts and ends, and its outward normal."""
    start, end = np.roll(corners_mm(mat), -side, axis=0)[:2]
    return start, end, (start + end) / np.linalg.norm(start + end)


def edges_near(
    image: Image, view: Calibration, mat: Mat, side: int, inside_mm: float, outside_mm: float, skew_mm: float
) -> list[Edge]:
    """The long straight edges near a side, from the inside outwards. Their ends may differ by twice `skew_mm`."""
    step_mm = max(_STEP_MM, 0.8 / view.px_per_mm())
    offsets_mm = np.arange(-inside_mm, outside_mm + step_mm, step_mm)
    strip, visible = _strip(image, view, mat, side, offsets_mm, _STRETCHES * _SAMPLES_PER_STRETCH)
    contrast = _contrast(log_levels(strip), _STRETCHES)
    # Compression leaves felt flat but for steps between its blocks, so the grain is judged by its peaks as well.
    usual, high = np.quantile(contrast[: max(len(contrast) // 3, 1)], (0.4, 0.85))
    boldness = contrast / max(float(usual), min(float(high) / 1.6, 3 * float(usual) + _LEAST_GRAIN), _LEAST_GRAIN)
    tall = np.ones((3, 1), np.uint8)
    nearby = np.asarray(cv2.dilate(boldness, tall), np.float32)
    # Only crests count, so that the soft edge of a shadow is no line; and a bold edge counts no more than a clear one.
    crests = (boldness >= nearby) & (boldness > 1.15 * cv2.blur(boldness, (1, 15))) & visible
    on_crest = (np.clip(boldness - 1.7, 0, 1) * crests).astype(np.float32)
    evidence = np.asarray(0.9 * cv2.dilate(on_crest, tall) + 0.1 * on_crest, np.float32)

    edges, ripple_rows = [], int(_RIPPLE_PX / view.px_per_mm() / step_mm) + 2
    for row, skew, rows, share in _straight_runs(evidence, int(skew_mm / step_mm) + 1):
        # Noise can line up faintly along half a side, but neither along nearly all of it nor boldly.
        middle = (nearby * visible)[rows, np.arange(_STRETCHES)][_CORNER_STRETCHES:-_CORNER_STRETCHES]
        boldest_third = float(np.sort(middle)[-len(middle) // 3])
        certainty = float(np.clip(max((share - 0.55) / 0.3, (boldest_third - 4) / 4), 0, 1))
        beyond = nearby[np.minimum(rows + np.arange(ripple_rows)[:, None], len(nearby) - 1), np.arange(_STRETCHES)]
        if boldest_third < _RIPPLE_SHARE * np.median(beyond.max(axis=0)):
            certainty = min(certainty, _RIPPLE_CERTAINTY)
        middle_mm, half_mm = float(offsets_mm[row]), skew * step_mm
        edges.append(Edge(middle_mm - half_mm, middle_mm + half_mm, share, certainty))
    least_certainty = max((edge.certainty for edge in edges), default=0) / 4
    return sorted((edge for edge in edges if edge.certainty >= least_certainty), key=lambda edge: edge.middle_mm)


def _straight_runs(evidence: Samples, reach: int) -> Iterator[tuple[int, int, NDArray[np.intp], float]]:
    """Lines across a strip, best first: the middle row, the rise to the end, each stretch's row, and the share seen."""
    columns, last = np.arange(_STRETCHES), len(evidence) - 1
    shifts = np.round(np.arange(-reach, reach + 1)[:, None] * np.linspace(-1, 1, _STRETCHES)).astype(int)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(evidence.T, ((0, 0), (reach, reach))), len(evidence), 1)
    shares = windows[columns, shifts + reach].mean(axis=1)
    best = shares.max(axis=0)
    for row in np.argsort(-best, kind="stable")[: (best >= _LEAST_SHARE_SEEN).sum()]:
        skew = int(shares[:, row].argmax())
        rows = np.clip(row + shifts[skew], 0, last)
        # A line that only cuts across a better one has no evidence of its own.
        if (share := float(evidence[rows, columns].mean())) >= _LEAST_SHARE_SEEN:
            evidence[np.clip(rows + np.arange(-3, 4)[:, None], 0, last), columns] = 0
            yield int(row), skew - reach, rows, share


def points_on_side(image: Image, view: Calibration, mat: Mat, side: int, reach_mm: float) -> Points:
    """Pixels on the edge within `reach_mm` of a side, to a fraction of a pixel, wherever it is clear."""
    stretches = 2 * _STRETCHES
    step_mm = max(0.6 / view.px_per_mm(), _STEP_MM / 3)
    reach = int(reach_mm / step_mm) + 2
    # The felt further in shows what no edge looks like.
    offsets_mm = np.arange(-reach - 20, reach + 5) * step_mm
    strip, visible = _strip(image, view, mat, side, offsets_mm, stretches * _SAMPLES_PER_STRETCH)
    light = light_levels(strip)
    contrast = _contrast(light / (light[:16].mean(axis=0) + 0.01) / 2.4, stretches)
    grain = max(float(np.median(contrast[2:16])), _LEAST_GRAIN / 2)
    near = contrast[20:-4]
    # Of a weak edge and a bolder one beyond it, the mat's is the first.
    crests = (near >= contrast[19:-5]) & (near > contrast[21:-3]) & (near > np.maximum(2 * grain, 0.4 * near.max(0)))
    rows, columns = crests.argmax(axis=0) + 20, np.arange(stretches)
    clear = crests.any(axis=0) & visible[rows, columns]
    offset_mm = offsets_mm[rows] + step_mm * peak_offset(*(contrast[rows + n, columns] for n in (-1, 0, 1)))
    start, end, outward = side_of(mat, side)
    on_mat = start + (columns[:, None] + 0.5) / stretches * (end - start) + offset_mm[:, None] * outward
    return view.to_pixels(on_mat[clear])


def _strip(
    image: Image, view: Calibration, mat: Mat, side: int, offsets_mm: Floats, samples: int
) -> tuple[Image, NDArray[np.bool_]]:
    """Colours, with rows going outwards and columns along the side; and which stretches are in the picture."""
    start, end, outward = side_of(mat, side)
    # The mapping is smooth, so it is worked out on a coarse grid and stretched.
    rows_per_knot, columns_per_knot = 16, _SAMPLES_PER_STRETCH
    rows = (np.arange(-1, len(offsets_mm) // rows_per_knot + 2) + 0.5) * rows_per_knot - 0.5
    along = (np.arange(-1, samples // columns_per_knot + 1) + 0.5) * columns_per_knot / samples
    across_mm = offsets_mm[0] + rows * (offsets_mm[1] - offsets_mm[0])
    grid = start + along[:, None] * (end - start) + across_mm[:, None, None] * outward
    knots = view.to_pixels(grid).reshape(grid.shape).astype(np.float32)
    fine = cv2.resize(knots, None, fx=columns_per_knot, fy=rows_per_knot)
    pixels = np.asarray(fine[rows_per_knot:, columns_per_knot:][: len(offsets_mm), :samples], np.float32)
    visible = is_inside(image, pixels[:, columns_per_knot // 2 :: columns_per_knot], 1.5)
    return sampled(image, pixels), visible


def _contrast(strip: Samples, stretches: int) -> Samples:
    """How sharply the colour changes outwards in each stretch, whichever way: wood is both lighter and darker."""
    change = cv2.sepFilter2D(strip, -1, np.array([0.25, 0.5, 0.25]), np.array([-1, -2, 0, 2, 1]) / 3)
    # Felt is mottled in brightness but hardly in hue, so a change of hue counts double.
    mixed = cv2.transform(change, np.array([(1 / 3, 1 / 3, 1 / 3), (1, 0, -1), (-0.5, 1, -0.5)]))
    squares = cv2.resize(mixed * mixed, (stretches, len(strip)), interpolation=cv2.INTER_AREA)
    return np.asarray(np.sqrt(cv2.transform(squares, np.ones((1, 3)))), np.float32)
