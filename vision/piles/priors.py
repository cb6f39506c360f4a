"""How unusual some discs are, before they are compared with any picture."""

from typing import cast

import numpy as np

from winkeye.calibration.light import Floats
from winkeye.vision.piles.appearance import Appearance
from winkeye.vision.piles.discs import (
    CAST,
    CENTRE,
    COLUMNS,
    DARKNESS,
    HALO,
    NO_WINK,
    RADIUS,
    RIM,
    SHADE,
    SHEEN,
    SQUASH,
    TILT,
    Discs,
)


def _by_column(*settings: tuple[int | slice, float], rest: float) -> Floats:
    values = np.full(COLUMNS, rest, np.float32)
    for columns, value in settings:
        values[columns] = value
    return values


# The standard deviation of each value in a wink that rests on another. A shade has the palette's spread instead.
_DEVIATIONS = _by_column(
    (RADIUS, 0.15),
    (SHEEN, 0.05),
    (DARKNESS, 0.05),
    (CAST, 0.4),
    (RIM, 0.1),
    (HALO, 0.12),
    (SQUASH, 0.1),
    (TILT, 0.06),
    rest=1e3,
)
# One that covers nothing lies flat on the felt.
_FLAT_DEVIATIONS = _DEVIATIONS * _by_column((CAST, 0.4), (SQUASH, 0.25), (TILT, 0.25), rest=1)
# The finder's error in a squidger's radius.
_SQUIDGER_DEVIATION_MM = 1.5
# Resting on another, a wink is about half as high again, and so is its shadow longer.
_LONGER_SHADOW = 0.7
# Beyond this many squared strays the cost grows slowly: a wink may be steeply tilted, but not much resized.
_TAILS = _by_column((RADIUS, 300), rest=16)
_SHADE_TAIL = 100.0
# A disc's shade is measured at hundreds of samples whose errors are alike, so its prior is given extra weight.
_SHADE_WEIGHT = 3.0

_CYCLE_COST = 30.0


def prior_cost(discs: Discs, appearance: Appearance) -> float:
    squops = discs.squops.astype(np.float32)
    cycles = np.trace(squops @ squops @ squops) / 3
    return float((prior_terms(discs, appearance)[0] + slightness(discs)).sum() + _CYCLE_COST * cycles)


def slightness(discs: Discs) -> Floats:
    """Errors of painting gather along outlines, so a disc that shows little else needs more evidence."""
    area_mm2, outline_mm = discs.showing
    # Shading across a face, or a thick edge, is easily taken for a second disc of the same colour.
    chromas, radii = discs.values[:, SHADE][:, 1:] @ (1, 1j), discs.values[:, RADIUS]
    alike = np.abs(np.angle(chromas * chromas.conj()[:, None])) < np.radians(35)
    # A real second disc tends to be the darker for lying beneath.
    lumas = discs.values[:, SHADE][:, 0] + 0.05
    even = 0.4 + 0.6 * np.exp(-np.square((lumas - lumas[:, None]) / (lumas + lumas[:, None]) / 0.1))
    protrusion_mm = np.maximum(2 * np.minimum(radii, radii[:, None]) - discs.overlaps_mm, 0)
    nested = (np.exp(-np.square(protrusion_mm / 2.4)) * alike * even).sum(axis=1)
    return cast(Floats, 40 * np.exp(-area_mm2 / 25) + 30 * np.exp(-outline_mm / 6) + 85 * nested)


def prior_terms(discs: Discs, appearance: Appearance) -> tuple[Floats, Floats, Floats]:
    """Each disc's cost for being unlike a usual wink, with the precision and offsets that pull it back."""
    palette, is_wink, rows = appearance.palette, discs.rows != NO_WINK, discs.rows % NO_WINK
    strangeness = palette.distances(discs.values[:, SHADE])[rows, np.arange(len(rows))] / _SHADE_TAIL
    offsets = discs.values - appearance.usual
    offsets[:, CENTRE] -= np.reshape([disc.apparent_mm for disc in discs.detections], (-1, 2))
    offsets[:, RADIUS] = offsets[:, RADIUS] - [disc.radius_mm for disc in discs.detections]
    offsets[:, SHADE] -= palette.shades[rows]

    is_raised = discs.squops.any(axis=1, keepdims=True)
    offsets[:, CAST] -= appearance.usual[CAST] * is_raised * _LONGER_SHADOW
    deviations = np.where(is_raised, _DEVIATIONS, _FLAT_DEVIATIONS)
    deviations[:, CENTRE] = np.reshape([disc.error_mm for disc in discs.detections], (-1, 1))
    deviations[~is_wink, RADIUS] = _SQUIDGER_DEVIATION_MM
    unusual = np.square(offsets / deviations) / _TAILS
    diagonal = 1 / (np.square(deviations) * (1 + unusual))
    precision = diagonal[:, None] * np.eye(COLUMNS, dtype=np.float32)
    pull = _SHADE_WEIGHT * is_wink / (1 + strangeness) + 0.01
    precision[:, SHADE, SHADE] += palette.precisions[rows] * pull[:, None, None]
    shade_cost = _SHADE_WEIGHT * _SHADE_TAIL * np.log1p(strangeness)
    return np.log1p(unusual) @ _TAILS + shade_cost * is_wink, precision, offsets
