"""Says which wink of the set each sighting is, by the story that costs least. Costs are like log odds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, Size
from winkeye.rules.movement import LEAST_MOVE_MM
from winkeye.rules.position import State, Wink
from winkeye.vision.inventory.questions import SURE
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.tracking.glances import differences
from winkeye.vision.tracking.memory import Memory
from winkeye.vision.tracking.mosaic import Mosaic
from winkeye.vision.tracking.pot_watch import PotNews
from winkeye.vision.tracking.traces import Trace, is_at, trace_of

_NEVER = 1e3
_MOVE = 3.0
# For leaving a place of which the mosaic shows this.
_LEAVING = {Trace.GONE: 0.0, Trace.UNPLACED: 1.0, Trace.HIDDEN: 2.5, Trace.COVERED: 4.5, Trace.THERE: 7.0}
_OUT_OF_THE_POT, _NEVER_IN_THE_POT = 5.0, 1.5
# For a wink that has moved to a place where the picture is the same as before.
_UNNOTICED = 6.0
# For a wink that has changed places with one that lay on it. More often, another like it has landed there.
_SURFACING = 4.0
_HINT_WEIGHT, _WRONG_COLOUR = 0.5, 7.0
_OFF_THE_MAT, _ON_ITS_LIKE = 9.0, 8.0
_VANISHING, _INTO_THE_POT, _INTO_THE_HEAP = 6.0, 1.5, 3.0
# For believing that a disc is no wink of the set, however plain it is.
_STRAY, _STRAY_IN_A_HEAP, _FAINT_STRAY = 9.0, 3.5, 1.2
# In a heap of one colour, little can be told of which winks are still there, and players shuffle them.
_OUT_OF_A_HEAP, _SHUFFLE = 3.0, 0.8
# A wink of which only a sliver shows may be placed this far out.
_SLIVER_ERROR_MM = 7.0
# Players shuffle the winks in a corner, which is about this wide.
_CORNER_MM = 300.0


@dataclass(frozen=True, eq=False)
class Comparison:
    """The mosaic, set beside what is believed."""

    memory: Memory
    mosaic: Mosaic

    @cached_property
    def traces(self) -> dict[str, Trace]:
        traces = {
            wink.id: trace_of(wink, self.memory, self.mosaic, self.was_stirred(wink))
            for wink in self.memory.position.winks
        }
        # Where a person has put a wink on bare felt, it hasn't gone anywhere until the picture there changes.
        for wink in map(self.memory.position.wink, self.memory.ruled):
            if traces[wink.id] is Trace.GONE and not self.was_stirred(wink):
                traces[wink.id] = Trace.UNPLACED
        return traces

    @cached_property
    def _stirred(self) -> Mask:
        if self.memory.picture is None:
            return np.ones(self.mosaic.window.shape, bool)
        return differences(self.mosaic.picture, self.memory.picture)

    def is_stirred(self, centre_mm: Points, radius_mm: float) -> bool:
        """Whether the picture has changed at a place. Where it hasn't, a new reading corrects the old."""
        return self.mosaic.window.share(self._stirred, centre_mm, radius_mm + 1) > 0.03

    def was_stirred(self, wink: Wink) -> bool:
        return wink.id in self._disturbed

    @cached_property
    def _disturbed(self) -> set[str]:
        placed = (wink for wink in self.memory.position.winks if wink.mm)
        return {wink.id for wink in placed if self.is_stirred(self.memory.apparent_mm(wink), wink.size.radius_mm)}

    @cached_property
    def _fresh(self) -> set[Sighting]:
        sightings = (*self.mosaic.winks, *self.faint_landings)
        return {seen for seen in sightings if self.is_stirred(seen.apparent_mm, seen.size.radius_mm)}

    @cached_property
    def _stale(self) -> set[Sighting]:
        return {seen for seen in self.mosaic.winks if self.mosaic.is_stale(seen.apparent_mm, seen.size.radius_mm)}

    def has_stayed(self, wink: Wink, seen: Sighting) -> bool:
        if wink.mm is None or wink.state in (State.POTTED, State.UNSEEN):
            return False
        apart_mm = math.dist(self.memory.on_mat_mm(wink.mm), seen.mm)
        if apart_mm < LEAST_MOVE_MM or self.traces[wink.id] is Trace.GONE:
            return apart_mm < LEAST_MOVE_MM
        return apart_mm < _SLIVER_ERROR_MM and (self.mosaic.is_covered(seen) or not self.was_stirred(wink))

    def matches(self, pot: PotNews) -> dict[str, Sighting]:
        """By id."""
        winks = self.memory.position.winks
        sightings = [seen for seen in (*self.mosaic.winks, *self.faint_landings) if not self._is_on_the_rim(seen)]
        unmatched = [self._unseen_cost(wink, pot) for wink in winks]
        costs = np.reshape([[self._cost(wink, seen) for seen in sightings] for wink in winks], (len(winks), -1))
        gains = np.maximum(np.add.outer(unmatched, [self._stray_cost(seen) for seen in sightings]) - costs, 0)
        pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
        return {winks[row].id: sightings[column] for row, column in pairs if gains[row, column] > 0}

    def strays(self, matches: Mapping[str, Sighting]) -> list[Sighting]:
        spare = (seen for seen in self.mosaic.winks if seen not in matches.values() and not self._is_on_the_rim(seen))
        return [seen for seen in spare if self._stray_cost(seen) >= _STRAY and not self.memory.is_in_corner(seen.mm)]

    @cached_property
    def faint_landings(self) -> list[Sighting]:
        """Where a wink that has left may be without being made out: at a hint, or on a larger of its colour."""
        colours = {wink.colour for wink in self.memory.position.winks if self.traces[wink.id] is Trace.GONE}
        hosts = (seen for seen in self.mosaic.winks if seen.size is Size.LARGE)
        riders = (replace(host, size=Size.SMALL, margin=-_ON_ITS_LIKE) for host in hosts)
        places = (seen for seen in (*self.mosaic.hints, *riders) if seen.colour in colours)
        in_field = (seen for seen in places if not self.memory.is_in_corner(seen.mm))
        return [seen for seen in in_field if self.is_stirred(seen.apparent_mm, seen.size.radius_mm)]

    @cached_property
    def _sighted(self) -> set[str]:
        """The winks that the mosaic has just where they are believed to be. Of two in one place, it has the upper."""
        sighted: set[str] = set()
        from_the_top = sorted(self.memory.position.winks, key=lambda wink: wink.state is State.SQUOPPED)
        for seen in self.mosaic.winks:
            there = (w.id for w in from_the_top if is_at(w, seen, self.memory) and not self._has_surfaced(w, seen))
            sighted.update([wink_id for wink_id in there if wink_id not in sighted][:1])
        return sighted

    def _has_surfaced(self, wink: Wink, seen: Sighting) -> bool:
        """Whether, to be this sighting, a wink must just have come out on top of one that lay on it and is unmoved."""
        position = self.memory.position
        covers = [position.wink(squop.over) for squop in position.squops if squop.under == wink.id]
        beneath = (c.under for c in self.mosaic.contacts if c.over is seen and c.touches and c.order_margin > SURE)
        return seen in self._fresh and any(is_at(cover, lower, self.memory) for lower in beneath for cover in covers)

    def _cost(self, wink: Wink, seen: Sighting) -> float:
        misread = self._misreading_cost(wink, seen)
        if seen in self.faint_landings:
            misread += -_HINT_WEIGHT * seen.margin if self.traces[wink.id] is Trace.GONE and not misread else _NEVER
        if misread >= _NEVER:
            return _NEVER
        apart_mm = math.dist(self.memory.on_mat_mm(wink.mm), seen.mm) if wink.mm else 0.0
        if self.has_stayed(wink, seen):
            return misread + 0.15 * apart_mm + _SURFACING * self._has_surfaced(wink, seen)
        has_landed = seen in self._fresh
        if wink.id in self.memory.ruled and not has_landed:
            return _NEVER
        if wink.state is State.UNPLAYED and self.memory.is_in_corner(seen.mm):
            return misread + _SHUFFLE + 0.001 * apart_mm if apart_mm < _CORNER_MM else _NEVER
        if self.traces[wink.id] is not Trace.GONE and seen in self._stale:
            return _NEVER
        if not has_landed and self.was_stirred(wink):
            misread += _UNNOTICED
        # A nudge leaves most of a wink where it was.
        leaving = 0.0 if wink.mm and apart_mm < _SLIVER_ERROR_MM else self._leaving_cost(wink)
        return misread + _MOVE + leaving + 0.02 * math.sqrt(apart_mm) + 0.5 * (wink.state is State.SQUOPPED)

    def _misreading_cost(self, wink: Wink, seen: Sighting) -> float:
        if wink.colour is not seen.colour:
            if wink.size is not seen.size or not (
                wink.colour is seen.next_colour or self.traces[wink.id] is Trace.GONE
            ):
                return _NEVER
            return (
                min(1 + max(seen.colour_margin, 0), _WRONG_COLOUR) if wink.colour is seen.next_colour else _WRONG_COLOUR
            )
        if wink.size is not seen.size:
            return 2 + min(max(seen.size_margin, 0), 3 if self.mosaic.is_covered(seen) else 12)
        return 0.0

    def _leaving_cost(self, wink: Wink) -> float:
        trace = self.traces[wink.id]
        if trace is Trace.POTTED:
            is_in_doubt = any(wink.id in doubt.winks for doubt in self.memory.reading.doubts)
            return _NEVER_IN_THE_POT if is_in_doubt else _OUT_OF_THE_POT
        if wink.state is State.UNPLAYED and trace in (Trace.COVERED, Trace.THERE) and self.was_stirred(wink):
            return _OUT_OF_A_HEAP
        # A sighting that is left behind pays for itself.
        return 0.3 if wink.id in self._sighted else _LEAVING[trace]

    def _unseen_cost(self, wink: Wink, pot: PotNews) -> float:
        if wink.id in self._sighted:
            return _VANISHING
        if self.traces[wink.id] is not Trace.GONE:
            return 0.0
        if wink.colour in pot.gained:
            return _INTO_THE_POT
        return (
            _INTO_THE_HEAP
            if wink.state is State.UNPLAYED
            else _OFF_THE_MAT
            if wink.colour in pot.ruled_out
            else _VANISHING
        )

    def _stray_cost(self, seen: Sighting) -> float:
        if seen in self.faint_landings:
            return 0.0
        is_heaped = any(seen in (contact.over, contact.under) and contact.touches for contact in self.mosaic.contacts)
        most = _STRAY_IN_A_HEAP if is_heaped and self.memory.is_in_corner(seen.mm) else _STRAY
        # What is hidden now may have gone since it was seen, but is still where a wink that has left could be.
        return min(_FAINT_STRAY + max(seen.margin, 0), most, _MOVE + 0.8 if seen in self._stale else _STRAY)

    def _is_on_the_rim(self, seen: Sighting) -> bool:
        """No wink on the felt can be this close to the pot's middle."""
        return math.dist(seen.mm, self.memory.origin_mm) < POT_BASE_RADIUS_MM + seen.size.radius_mm / 3
