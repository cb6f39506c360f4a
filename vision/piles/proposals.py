"""Rough guesses at where discs are, for the fitter to try."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from winkeye.calibration.light import Floats, Mask
from winkeye.rules.equipment import SQUIDGER_MAX_MM, SQUIDGER_MIN_MM, Colour
from winkeye.vision.mat.circles import disc_sums, edge_field, ring_votes
from winkeye.vision.mat.patches import Patch
from winkeye.vision.mat.top_view import grown
from winkeye.vision.piles.discs import CENTRE, DiscKind, Discs
from winkeye.vision.piles.fitting import Fitter
from winkeye.vision.piles.painting import Painting

_WINK_KINDS = (DiscKind.SMALL, DiscKind.LARGE)
# A full set and some squidgers.
_MOST_DISCS = 30
# Less of a colour than this is left to `from_misfit`.
_SLIVER_MM2 = 18.0
# How much a disc's outline counts beside its face.
_OUTLINE_WEIGHT = 1.5
# What a painting must leave unexplained for a disc to be tried: square millimetres of colour, or a share of a circle.
_LEAST_GAIN = 3.0
_LEAST_ARC = 0.13
_WIDE_MM = 17.0
_MORE_THAN_A_WINK_MM2 = 500.0


@dataclass(frozen=True, eq=False)
class Proposal:
    values: Floats
    kind: DiscKind
    merit: float


def peeled(patch: Patch, fitter: Fitter) -> Discs:
    """Take discs off the top of a pile, the plainest first, until its colours are used up."""
    window, scale = patch.window, patch.window.px_per_mm
    labels = _labels(patch, fitter)
    left, discs = patch.usable.copy(), Discs.none()
    while len(discs) < _MOST_DISCS:
        shapes = []
        rings: dict[float, Floats] = {}
        for row in np.unique(labels[left & patch.coloured]):
            mine = (labels == row) & left
            solid = cv2.morphologyEx(mine.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0
            if np.count_nonzero(solid) < _SLIVER_MM2 * scale**2:
                continue
            worth = _worth(patch, mine, left)
            for kind, radius_mm in _radii(solid, scale):
                radius = radius_mm * scale
                if radius not in rings:
                    rings[radius] = ring_votes(patch.edges * left, radius)
                filled = disc_sums(worth, radius) / (np.pi * radius**2)
                _, merit, _, cell = cv2.minMaxLoc((filled + _OUTLINE_WEIGHT * rings[radius]) * (filled > 0.02))
                shapes.append((merit * (radius_mm / 8) ** 0.2, cell, kind, radius_mm, row))
        if not shapes:
            break
        merit, cell, kind, radius_mm, row = max(shapes, key=lambda shape: shape[0])
        distance = window.distance_mm(window.to_mm(cell))
        face = (distance < radius_mm) & left & (labels == row)
        if merit < 0.1 or not face.any():
            break
        values = fitter.usual_values(window.to_mm(cell), radius_mm, np.median(patch.smooth[face], axis=0))
        discs = discs.adding(values, kind, over=False)
        left &= distance > radius_mm + 0.7
    return discs


def _radii(solid: Mask, px_per_mm: float) -> list[tuple[DiscKind, float]]:
    """The two sizes of wink, and a squidger's where one colour is too wide for a wink."""
    radii = [(kind, kind.radius_mm) for kind in _WINK_KINDS]
    widest_mm = float(cv2.distanceTransform(solid.view(np.uint8), cv2.DIST_L2, 5).max()) / px_per_mm
    if widest_mm > SQUIDGER_MIN_MM / 2 - 0.5:
        radii.append((DiscKind.SQUIDGER, min(widest_mm, SQUIDGER_MAX_MM / 2)))
    return radii


def covered_squidgers(patch: Patch, fitter: Fitter) -> list[Proposal]:
    """With winks lying on it, a squidger looks narrow enough to be winks itself."""
    scale, labels = patch.window.px_per_mm, _labels(patch, fitter)
    proposals = []
    for row in np.unique(labels[patch.coloured]):
        mine = labels == row
        inner = grown(mine, -_WIDE_MM / 2 * scale)
        if not inner.any() or np.count_nonzero(mine & grown(inner, 15 * scale)) < _MORE_THAN_A_WINK_MM2 * scale**2:
            continue
        worth = _worth(patch, mine, patch.usable)
        edges = edge_field(patch.shades, 1.5 * scale, 2 * fitter.look.noise[0])
        shapes = []
        for radius_mm in np.arange(14, SQUIDGER_MAX_MM / 2, 1.2).tolist():
            filled = disc_sums(worth, radius_mm * scale) / (np.pi * (radius_mm * scale) ** 2)
            if filled.max() < 0.4:
                break
            _, votes, _, cell = cv2.minMaxLoc(ring_votes(edges, radius_mm * scale) * (filled > 0.4))
            shapes.append((votes, cell, radius_mm))
        votes, cell, radius_mm = max(shapes, default=(0, (0, 0), 0), key=lambda shape: shape[0])
        if votes > 0.3:
            values = fitter.usual_values(patch.window.to_mm(cell), radius_mm, np.median(patch.smooth[inner], axis=0))
            proposals.append(Proposal(values, DiscKind.SQUIDGER, votes))
    return proposals


def _labels(patch: Patch, fitter: Fitter) -> NDArray[np.intp]:
    """Each coloured pixel's row of the palette, and -1 elsewhere."""
    labels = np.full(patch.window.shape, -1, np.intp)
    labels[patch.coloured] = fitter.look.palette.distances(patch.smooth[patch.coloured]).argmin(axis=0)
    return labels


def _worth(patch: Patch, mine: Mask, left: Mask) -> Floats:
    """What each pixel says for a disc of one colour lying there. Another colour may be on top of it, but felt can't."""
    against = np.where(patch.coloured, 0.5 * (left & ~mine), 2.0 * patch.usable)
    return cast(Floats, (mine - against).astype(np.float32))


def from_misfit(patch: Patch, painting: Painting, fitter: Fitter) -> list[Proposal]:
    """Discs that would explain what a painting leaves over: slivers of a colour, and rims within one colour."""
    window, scale, look = patch.window, patch.window.px_per_mm, fitter.look
    residuals = painting.samples.as_picture(painting.residuals, window.shape)
    missed = cast(Floats, cv2.GaussianBlur(residuals, (0, 0), 0.5 * scale))
    edges = edge_field(residuals, scale, 2 * look.noise[0]) * grown(patch.coloured, scale)
    felt = (patch.usable & ~grown(patch.coloured, 0.7 * scale)).astype(np.float32)
    rings = [ring_votes(edges, kind.radius_mm * scale) for kind in _WINK_KINDS]
    spills_mm2 = [disc_sums(felt, kind.radius_mm * scale) / scale**2 for kind in _WINK_KINDS]

    proposals = []
    # Shadows darken too, so luma counts for little.
    weights = np.array([0.3, 1, 1], np.float32) / np.array(look.noise, np.float32)[[0, 1, 1]] ** 2
    for shade in look.palette.shades[: len(Colour)]:
        # The gain from mixing in as much of this colour as helps.
        towards = shade - (patch.smooth - missed)
        along, length = (missed * towards) @ weights, (towards * towards) @ weights + 9
        share = np.clip(along / length, 0, 1)
        gain = np.log1p(np.maximum(2 * share * along - share**2 * length, 0) / 4) * share * (share > 0.2) / scale**2
        for kind in _WINK_KINDS if gain.sum() > _LEAST_GAIN else ():
            gained = disc_sums(gain, kind.radius_mm * scale)
            _, merit, _, cell = cv2.minMaxLoc(gained * (1 + 2 * rings[kind]) - spills_mm2[kind])
            if merit > _LEAST_GAIN:
                proposals.append(Proposal(fitter.usual_values(window.to_mm(cell), kind.radius_mm, shade), kind, merit))
    for kind in _WINK_KINDS:
        # A ring along an outline that is already painted says only that the outline is painted roughly.
        merits = rings[kind] * np.maximum(1 - spills_mm2[kind] / 15, 0)
        for values in painting.discs.values[painting.discs.kinds == kind]:
            merits *= window.distance_mm(values[CENTRE]) > 2
        _, votes, _, cell = cv2.minMaxLoc(merits)
        face = (window.distance_mm(window.to_mm(cell)) < kind.radius_mm) & patch.coloured
        if votes > _LEAST_ARC and face.any():
            values = fitter.usual_values(window.to_mm(cell), kind.radius_mm, np.median(patch.smooth[face], axis=0))
            proposals.append(Proposal(values, kind, 100 * votes))
    return sorted(proposals, key=lambda proposal: -proposal.merit)
