"""How unusual some discs are, before they are compared with any picture."""

from typing import cast

import numpy as np

from winkeye.calibration.light import Floats
from winkeye.rules.equipment import Colour
from winkeye.vision.piles.discs import (
    CAST,
    CENTRE,
    COLUMNS,
    DARKNESS,
    HALO,
    RADIUS,
    RIM,
    SHADE,
    SHEEN,
    SQUASH,
    TILT,
    WINK_RADII_MM,
    DiscKind,
    Discs,
)
from winkeye.vision.piles.look import Look


def _by_column(*settings: tuple[int | slice, float], rest: float) -> Floats:
    values = np.full(COLUMNS, rest, np.float32)
    for columns, value in settings:
        values[columns] = value
    return values


# How much each value usually strays in a wink that rests on another. A shade has the palette's spread instead.
_STRAY = _by_column(
    (CENTRE, 30),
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
_FLAT_STRAY = _STRAY * _by_column((CAST, 0.4), (SQUASH, 0.25), (TILT, 0.25), rest=1)
# Resting on another, a wink is about half as high again, and so is its shadow longer.
_LONGER_SHADOW = 0.7
# Beyond this many squared strays the cost grows slowly: a wink may be steeply tilted, but not much resized.
_TAILS = _by_column((RADIUS, 300), rest=16)
_SHADE_TAIL = 100.0
# A disc's shade is measured at hundreds of samples whose errors are alike, so its prior is given extra weight.
_SHADE_WEIGHT = 3.0

_OTHER_COLOUR_COST = 15.0
_SQUIDGER_COST = 90.0
_SQUIDGER_IN_PILE_COST = 150.0
_CYCLE_COST = 30.0
_RADII_MM = np.array([*WINK_RADII_MM, 0], np.float32)


def oddness(discs: Discs, look: Look) -> float:
    squops = (discs.above & (discs.overlaps_mm > 0)).astype(np.float32)
    cycles = np.trace(squops @ squops @ squops) / 3
    in_piles = ((discs.kinds == DiscKind.SQUIDGER) & (discs.overlaps_mm > 2).any(axis=1)).sum()
    each = prior_terms(discs, look)[0] + look.caution * slightness(discs)
    return float(each.sum() + _CYCLE_COST * cycles + _SQUIDGER_IN_PILE_COST * in_piles)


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
    thick = np.where((discs.kinds == DiscKind.SQUIDGER) | (discs.kinds[:, None] == DiscKind.SQUIDGER), 2.5, 1)
    nested = (thick * np.exp(-np.square(protrusion_mm / thick / 2.4)) * alike * even).sum(axis=1)
    return cast(Floats, 40 * np.exp(-area_mm2 / 25) + 30 * np.exp(-outline_mm / 6) + 85 * nested)


def prior_terms(discs: Discs, look: Look) -> tuple[Floats, Floats, Floats]:
    """Each disc's cost for being unlike a usual wink, with the precision and offsets that pull it back."""
    palette, is_wink = look.palette, discs.kinds != DiscKind.SQUIDGER
    distances = palette.distances(discs.values[:, SHADE])
    rows, strangeness = distances.argmin(axis=0), distances.min(axis=0) / _SHADE_TAIL
    offsets = discs.values - look.usual
    offsets[:, CENTRE] = 0
    offsets[:, RADIUS] = (offsets[:, RADIUS] - _RADII_MM[discs.kinds]) * is_wink
    offsets[:, SHADE] -= palette.shades[rows]

    is_raised = (discs.above & (discs.overlaps_mm > 0)).any(axis=1, keepdims=True)
    offsets[:, CAST] -= look.usual[CAST] * is_raised * _LONGER_SHADOW
    stray = np.where(is_raised, _STRAY, _FLAT_STRAY)
    unusual = np.square(offsets / stray) / _TAILS
    diagonal = 1 / (np.square(stray) * (1 + unusual))
    diagonal[~is_wink, RADIUS] = 0.1
    precision = diagonal[:, None] * np.eye(COLUMNS, dtype=np.float32)
    pull = _SHADE_WEIGHT * is_wink / (1 + strangeness) + 0.01
    precision[:, SHADE, SHADE] += palette.precisions[rows] * pull[:, None, None]
    shade_cost = _SHADE_WEIGHT * _SHADE_TAIL * np.log1p(strangeness) + _OTHER_COLOUR_COST * (rows >= len(Colour))
    return np.log1p(unusual) @ _TAILS + np.where(is_wink, shade_cost, _SQUIDGER_COST), precision, offsets
