"""From the finder's detections to a pile that can be painted."""

from collections.abc import Sequence

import numpy as np

from winkeye.calibration.light import Floats
from winkeye.vision.mat.inspection import Detection
from winkeye.vision.mat.patches import Patch
from winkeye.vision.piles.discs import Discs, row_of
from winkeye.vision.piles.fitting import Fitter

_LIKELY = 0.45
# A whole set and some squidgers.
_MOST_DISCS = 28


def first_guess(patch: Patch, fitter: Fitter) -> Discs:
    """The likely discs, with each pair in the order that the colour of their overlap suggests."""
    chosen = likely_discs(patch.detections)
    discs = Discs.none()
    for disc in chosen:
        over = np.array([_seems_over(patch, disc, other) for other in discs.detections], bool)
        discs = discs.adding(fitter.usual_values(disc, face_of(patch, disc)[0]), disc, over)
    return discs


def likely_discs(detections: Sequence[Detection]) -> list[Detection]:
    chosen: list[Detection] = []
    for disc in detections:
        if disc.chance > _LIKELY and not any(are_rivals(disc, other) and disc.chance < 0.7 for other in chosen):
            chosen.append(disc)
    return chosen[:_MOST_DISCS]


def are_rivals(one: Detection, other: Detection) -> bool:
    """Whether they may be two readings of one disc: with another colour, or with another size and a shared arc."""
    apart_mm, resized_mm = np.hypot(*(one.apparent_mm - other.apparent_mm)), abs(one.radius_mm - other.radius_mm)
    if one.colour is other.colour:
        return bool(resized_mm > 0 and apart_mm < resized_mm + 2)
    return bool(apart_mm < 2 and resized_mm < 3.5)


def face_of(patch: Patch, disc: Detection) -> tuple[Floats, float]:
    """A disc's mean shade where it shows, and the area of that in mm²."""
    inside = patch.window.distance_mm(disc.apparent_mm) < disc.radius_mm - 1
    weights = patch.faces[row_of(disc.colour)][inside] ** 4 + 1e-6
    return weights @ patch.shades[inside] / weights.sum(), float(weights.sum()) / patch.window.px_per_mm**2


def _seems_over(patch: Patch, one: Detection, other: Detection) -> bool:
    lead = np.clip([one.covering, other.covered, -one.covered, -other.covering], -4, 4).sum()
    if np.hypot(*(one.apparent_mm - other.apparent_mm)) < one.radius_mm + other.radius_mm:
        lens = np.all([patch.window.distance_mm(disc.apparent_mm) < disc.radius_mm for disc in (one, other)], axis=0)
        mine, its = (patch.faces[row_of(disc.colour)][lens].sum() for disc in (one, other))
        lead += 0.3 * (mine - its)
    return bool(lead > 0)
