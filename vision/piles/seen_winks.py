"""From the discs that explain a patch to winks on the mat: where each lies, who is on whom, and how sure that is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from winkeye.calibration.geometry import Calibration, Points
from winkeye.calibration.light import Floats
from winkeye.rules.equipment import WINK_THICKNESS_MM, Colour, Size
from winkeye.vision.mat.patches import Patch
from winkeye.vision.piles.discs import CENTRE, NO_WINK, SHADE, Discs
from winkeye.vision.piles.judging import Judgements, judge_pairs
from winkeye.vision.piles.search import Search
from winkeye.vision.piles.stacking import acyclic, heights_mm, order_margins

# Errors of painting are alike from sample to sample, so centres are less sure than least squares says.
_UNDERSTATED = 4.0
_OVERLAP_WEIGHT = 2.0
# Fitted by logistic regression on renders.
_MEASURE_WEIGHT, _JUDGE_WEIGHT = 0.35, 0.85


@dataclass(frozen=True, eq=False)
class SeenWink:
    """A wink that was seen, before it has an id."""

    colour: Colour
    size: Size
    mm: Points
    """From the middle of the mat, not from the pot."""
    apparent_mm: Points
    pixel: Points
    error_mm: float
    margin: float
    """The log odds that it is there."""
    size_margin: float = 0.0
    next_colour: Colour | None = None
    colour_margin: float = math.inf
    covered: float = -math.inf
    """The finder's log odds that some disc is over it."""
    chance: float = 0.0
    """The finder's, that it is there."""
    strangeness: float = 0.0
    """The squared Mahalanobis distance of its shade from its colour's."""


@dataclass(frozen=True, eq=False)
class Hint:
    """A wink that may be there, but was judged not to be. Its margin is negative."""

    wink: SeenWink
    under: SeenWink | None


@dataclass(frozen=True, eq=False)
class Contact:
    """Two winks that overlap, or nearly do."""

    over: SeenWink
    under: SeenWink
    overlap_mm: float
    error_mm: float
    touch_margin: float
    """The log odds that they overlap."""
    order_margin: float
    """If they do, the log odds that it is this way up."""

    @property
    def touches(self) -> bool:
        return self.touch_margin > 0


@dataclass(frozen=True, eq=False)
class Pile:
    """All that one patch holds, which may be one wink, or several that don't touch."""

    patch: Patch
    discs: Discs
    winks: tuple[SeenWink, ...]
    contacts: tuple[Contact, ...]
    hints: tuple[Hint, ...]
    is_cut_short: bool = False
    """There was no time to try every rival."""

    def nearest(self, mm: Points, but: SeenWink | None = None) -> SeenWink | None:
        return min((wink for wink in self.winks if wink is not but), key=lambda w: math.dist(w.mm, mm), default=None)


@dataclass(frozen=True, eq=False)
class _Stack:
    orders: Points
    """For each pair, the log odds that the first is on top if they overlap."""
    heights_mm: Points
    covariance: Floats


def pile_of(search: Search, calibration: Calibration) -> Pile:
    discs = search.discs
    if not len(discs):
        return Pile(search.patch, discs, (), (), tuple(_hints(search, {}, calibration)))
    judgements = judge_pairs(discs, search.patch.inspection)
    orders = acyclic(discs, order_margins(search, judgements))
    heights = heights_mm(discs, orders > 0, judgements)
    stack = _Stack(orders, heights, search.fitter.centre_covariance(search.guess.painting))
    winks = {
        index: _seen_wink(search, index, stack, calibration) for index in np.flatnonzero(discs.rows != NO_WINK).tolist()
    }
    contacts = tuple(_contacts(search, winks, stack, judgements))
    hints = tuple(_hints(search, winks, calibration))
    return Pile(search.patch, discs, tuple(winks.values()), contacts, hints, search.is_cut_short)


def _seen_wink(search: Search, index: int, stack: _Stack, calibration: Calibration) -> SeenWink:
    disc, apparent_mm = search.discs.detections[index], search.discs.values[index, CENTRE].astype(np.float64)
    assert disc.colour
    mm = apparent_mm - calibration.lean(apparent_mm) * stack.heights_mm[index]
    rivals = [(trial.margin, trial.adds) for trial in search.trials if trial.removes is disc]
    recolourings = [(margin, new.colour) for margin, new in rivals if new and new.colour not in (None, disc.colour)]
    colour_margin, next_colour = min(recolourings, key=lambda one: one[0], default=(math.inf, None))
    strangeness = search.fitter.appearance.palette.distances(search.discs.values[[index], SHADE])
    return SeenWink(
        disc.colour,
        disc.size,
        mm,
        apparent_mm,
        pixel=calibration.to_pixels(mm, stack.heights_mm[index] + WINK_THICKNESS_MM / 2)[0],
        error_mm=math.sqrt(max(np.trace(stack.covariance[index, index]), 0)),
        margin=min(margin for margin, new in rivals if new is None or new.colour is None),
        size_margin=min((margin for margin, new in rivals if new and new.colour is disc.colour), default=math.inf),
        next_colour=next_colour,
        colour_margin=colour_margin,
        covered=disc.covered,
        chance=disc.chance,
        strangeness=float(strangeness[search.discs.rows[index], 0]),
    )


def _hints(search: Search, winks: dict[int, SeenWink], calibration: Calibration) -> Iterator[Hint]:
    for trial in search.trials:
        if (new := trial.adds) and new.colour and not (trial.removes and trial.removes.colour):
            near = np.flatnonzero(search.discs.near(np.array([(*new.apparent_mm, new.radius_mm)], np.float32), 0.0))
            over = [winks[index] for index in near.tolist() if index in winks and new.covered > 0]
            nearest = min(over, key=lambda wink: math.dist(wink.mm, new.apparent_mm), default=None)
            mm = new.apparent_mm - calibration.lean(new.apparent_mm) * WINK_THICKNESS_MM * (1 + bool(len(near)))
            pixel = calibration.to_pixels(new.apparent_mm)[0]
            faint = SeenWink(new.colour, new.size, mm, new.apparent_mm, pixel, new.error_mm, -trial.margin)
            yield Hint(replace(faint, covered=new.covered, chance=new.chance), nearest)


def _contacts(
    search: Search, seen_winks: dict[int, SeenWink], stack: _Stack, judgements: Judgements
) -> Iterator[Contact]:
    for pair, judgement in judgements.items():
        upper, lower = pair if stack.orders[pair] > 0 else pair[::-1]
        over, under = seen_winks[upper], seen_winks[lower]
        distance_mm = math.dist(over.mm, under.mm)
        overlap_mm = over.size.radius_mm + under.size.radius_mm - distance_mm
        along, covariance = (over.mm - under.mm) / (distance_mm + 1e-9), stack.covariance
        variance = along @ (covariance[upper, upper] + covariance[lower, lower] - 2 * covariance[upper, lower]) @ along
        # Heights are worked out, not seen, and from the side a wrong height is a wrong place.
        parallax_mm = abs(along @ search.patch.lean) * (stack.heights_mm[upper] + stack.heights_mm[lower]) / 4
        edge_mm = 0.1 + 0.2 * search.fitter.appearance.blur_mm[0]
        error_mm = math.sqrt(_UNDERSTATED * max(variance, 0) + parallax_mm**2 + edge_mm**2)
        # Rivals for a wink's size are at other places, so little is known of where its edge is.
        error_mm = math.hypot(error_mm, 1.0 * (min(over.size_margin, under.size_margin) < 0))
        touch = _MEASURE_WEIGHT * touch_margin(overlap_mm, error_mm) + _JUDGE_WEIGHT * judgement.touch
        yield Contact(over, under, overlap_mm, error_mm, touch, float(stack.orders[upper, lower]))


def touch_margin(overlap_mm: float, error_mm: float) -> float:
    """The log odds that two winks overlap, from a measure of it."""
    return _OVERLAP_WEIGHT * overlap_mm / error_mm
