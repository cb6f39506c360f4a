"""From the discs that explain a patch to winks on the mat: where each lies, who is on whom, and how sure that is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from winkeye.calibration.geometry import Calibration, Points
from winkeye.calibration.light import Floats, Mask
from winkeye.rules.equipment import WINK_THICKNESS_MM, Colour, Size
from winkeye.vision.mat.patches import Patch
from winkeye.vision.piles.discs import CENTRE, SHADE, DiscKind, Discs
from winkeye.vision.piles.look import FULL_CAUTION
from winkeye.vision.piles.priors import slightness
from winkeye.vision.piles.search import Search
from winkeye.vision.piles.stacking import heights_mm, stacking_order
from winkeye.vision.piles.strangers import plain_winks

# The set gave this wink a size that the picture is much against, so little else about it is known either.
_FORCED = -80.0
# Pairs with a wider gap are plainly apart.
_CLEAR_GAP_MM = 4.0
# Errors of painting are alike from sample to sample, so centres are less sure than least squares says.
_UNDERSTATED = 4.0


@dataclass(frozen=True, eq=False)
class Sighting:
    """A wink that was seen, before it has an id."""

    colour: Colour
    size: Size
    mm: Points
    """From the middle of the mat, not from the pot."""
    pixel: Points
    error_mm: float
    margin: float
    """How much worse the picture is explained without it."""
    wary_margin: float
    """The same, with full caution."""
    size_margin: float
    next_colour: Colour
    colour_margin: float
    strangeness: float
    """Of its shade, in squared spreads."""


@dataclass(frozen=True, eq=False)
class Contact:
    """Two winks that overlap, or nearly do."""

    over: Sighting
    under: Sighting
    overlap_mm: float
    error_mm: float
    order_margin: float
    exposed: bool
    """No third disc covers the place where they meet."""


@dataclass(frozen=True, eq=False)
class Pile:
    """All that one patch holds, which may be one wink, or several that don't touch."""

    patch: Patch
    discs: Discs
    winks: tuple[Sighting, ...]
    contacts: tuple[Contact, ...]
    is_wink: Mask
    """For each disc. The rest are squidgers and other things."""


@dataclass(frozen=True, eq=False)
class _Stack:
    above: Mask
    heights_mm: Points
    covariance: Floats


def pile_of(search: Search, calibration: Calibration) -> Pile:
    discs = search.discs
    is_wink = plain_winks(search) | np.isin(np.arange(len(discs)), search.pardoned)
    if not is_wink.any():
        return Pile(search.patch, discs, (), (), is_wink)
    above = stacking_order(search)
    stack = _Stack(above, heights_mm(discs, above), search.fitter.centre_covariance(search.guess.painting))
    sightings = {index: _sighting(search, index, stack, calibration) for index in np.flatnonzero(is_wink).tolist()}
    return Pile(search.patch, discs, tuple(sightings.values()), tuple(_contacts(search, sightings, stack)), is_wink)


def _sighting(search: Search, index: int, stack: _Stack, calibration: Calibration) -> Sighting:
    discs, look = search.discs, search.fitter.look
    apparent_mm = discs.values[index, CENTRE].astype(np.float64)
    mm = apparent_mm - calibration.lean(apparent_mm) * stack.heights_mm[index]
    distances = look.palette.distances(discs.values[[index], SHADE])[: len(Colour), 0].tolist()
    (nearest, colour), (next_nearest, next_colour) = sorted(zip(distances, Colour, strict=True))[:2]
    margin = 0.0 if index in search.pardoned else search.removals[index].margin
    return Sighting(
        colour,
        DiscKind(discs.kinds[index]).size,
        mm,
        pixel=calibration.to_pixels(mm, stack.heights_mm[index] + WINK_THICKNESS_MM / 2)[0],
        error_mm=math.sqrt(max(np.trace(stack.covariance[index, index]), 0)),
        margin=margin,
        wary_margin=margin - (FULL_CAUTION - look.caution) * float(slightness(discs)[index]),
        size_margin=search.resizings[index].margin,
        next_colour=next_colour,
        colour_margin=next_nearest - nearest,
        strangeness=nearest,
    )


def _contacts(search: Search, sightings: dict[int, Sighting], stack: _Stack) -> Iterator[Contact]:
    for pair in combinations(sightings, 2):
        upper, lower = pair if stack.above[pair] else pair[::-1]
        over, under = sightings[upper], sightings[lower]
        distance_mm = math.dist(over.mm, under.mm)
        overlap_mm = over.size.radius_mm + under.size.radius_mm - distance_mm
        if overlap_mm < -_CLEAR_GAP_MM:
            continue
        along, covariance = (over.mm - under.mm) / (distance_mm + 1e-9), stack.covariance
        variance = along @ (covariance[upper, upper] + covariance[lower, lower] - 2 * covariance[upper, lower]) @ along
        # Heights are worked out, not seen, and from the side a wrong height is a wrong place.
        parallax_mm = abs(along @ search.patch.lean) * (stack.heights_mm[upper] + stack.heights_mm[lower]) / 4
        edge_mm = 0.1 + 0.2 * search.fitter.look.blur_mm[0]
        error_mm = math.sqrt(_UNDERSTATED * max(variance, 0) + parallax_mm**2 + edge_mm**2)
        margin = search.flips[pair].margin if pair in search.flips else 0.0
        if min(over.size_margin, under.size_margin) < _FORCED:
            margin, error_mm = 0.0, max(error_mm, 1.0)
        meeting_mm = search.discs.values[lower, CENTRE] + along * (under.size.radius_mm - overlap_mm / 2)
        covers = search.discs.near(np.append(meeting_mm, 0)[None], 0.0) & stack.above[:, upper]
        yield Contact(over, under, overlap_mm, error_mm, margin, exposed=not covers.any())
