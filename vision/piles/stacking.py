"""The order of a pile's discs from top to bottom, and how high each lies."""

import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import WINK_THICKNESS_MM
from winkeye.vision.piles.discs import CAST, NO_WINK, RADIUS, SHADE, SQUASH, Discs
from winkeye.vision.piles.search import Search

# Log odds under this say little about which of two discs is on top.
_NO_EVIDENCE = 1.5


def stacking_order(search: Search) -> Mask:
    """Where a pair's own overlap shows little, the rest of the pile decides, since cycles are rare."""
    discs, values = search.discs, search.discs.values
    margins = np.zeros(discs.above.shape)
    for pair, trial in search.flips.items():
        margins[pair] = max(trial.margin, 0) * (1 if discs.above[pair] else -1)
    plain = margins > _NO_EVIDENCE
    # A wink high in a pile covers others and is covered by few; it is well lit, tilted, and casts a long shadow.
    lit = values[:, SHADE][:, 0] / search.fitter.look.palette.shades[discs.rows % NO_WINK, 0]
    tilted, shadow_mm = np.linalg.norm(values[:, SQUASH], axis=1), np.linalg.norm(values[:, CAST], axis=1)
    loftiness = plain.sum(axis=1) - plain.sum(axis=0) + 4 * lit + 2 * tilted + 0.7 * shadow_mm
    reasons = np.where(plain | plain.T, 1000 * margins, margins / _NO_EVIDENCE + loftiness[:, None] - loftiness)

    above, implied = discs.above.copy(), np.eye(len(discs), dtype=bool)
    pairs = np.argwhere((reasons > 0) & (discs.overlaps_mm > 0)).tolist()
    for upper, lower in sorted(pairs, key=lambda pair: -reasons[pair[0], pair[1]]):
        against = implied[lower, upper]
        above[upper, lower] = plain[upper, lower] or not against
        above[lower, upper] = not above[upper, lower]
        if not against:
            implied |= np.outer(implied[:, upper], implied[lower])
    return above


def heights_mm(discs: Discs, above: Mask) -> Points:
    """Of each disc's middle. One that rests on another by its edge is raised half as much as one lying flat on it."""
    overlaps = discs.overlaps_mm
    support = np.clip(0.5 + 0.5 * overlaps / discs.values[:, RADIUS, None], 0, 1) * (above & (overlaps > 0))
    bottoms = np.zeros(len(discs))
    for _ in range(min(len(discs), 6)):
        bottoms = (support * (bottoms + WINK_THICKNESS_MM)).max(axis=1)
    return bottoms + WINK_THICKNESS_MM / 2
