"""Read a patch again, knowing what lay there, and tell the winks that stayed from those that came and went."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from winkeye.calibration.light import Floats, Mask
from winkeye.rules.equipment import SQUIDGER_MIN_MM, Colour
from winkeye.rules.position import State, Wink
from winkeye.vision.mat.patches import Patch
from winkeye.vision.mat.top_view import grown
from winkeye.vision.piles.discs import CENTRE, RADIUS, SHADE, DiscKind, Discs
from winkeye.vision.piles.fitting import Fitter
from winkeye.vision.piles.proposals import peeled
from winkeye.vision.piles.samples import Samples
from winkeye.vision.piles.search import Search
from winkeye.vision.piles.sightings import Pile, Sighting
from winkeye.vision.tracking.memory import Memory

# Two readings of a wink in plain view agree to well within this.
SAME_PLACE_MM = 1.8
# The same, when the mat has been found afresh in between.
SAME_PLACE_AFRESH_MM = 4.5
# An outline is blurred over this much on either side.
_EDGE_MM = 1.2
# The crescent that a small wink uncovers by moving 2 mm, less its blurred edges. Less is noise.
LEAST_EVIDENCE_MM2 = 10.0
# In shades. Gloss across a face changes more slowly than this, and the edge of a wink on another faster.
_EVEN_SLOPE_PER_MM = 0.03


@dataclass(frozen=True, eq=False)
class Outcome:
    stayed: dict[str, Sighting]
    covered: list[str]
    """Not found, but nothing shows that they have gone."""
    left: list[str]
    arrived: list[Sighting]
    spare: list[Sighting]
    """Found where nothing changed, and where no wink was known."""
    has_other_things: bool


class Rereading:
    def __init__(self, patch: Patch, changed: Mask, known: Sequence[Wink], memory: Memory) -> None:
        self.patch, self._changed, self._known, self._memory = patch, changed & patch.usable, known, memory
        self._over = {(squop.over, squop.under) for squop in memory.position.squops}
        # How far each pixel is outside each known wink.
        self._outside = {w.id: patch.window.distance_mm(memory.apparent_mm(w)) - w.size.radius_mm for w in known}

    @cached_property
    def search(self) -> Search:
        """Starts from the winks that seem not to have moved, with anything new laid on top."""
        look = self._memory.look
        fitter = Fitter(Samples.of(self.patch, look), look)
        kept = [wink for wink in self._known if self._seems_unmoved(wink)]
        start = Discs.none()
        for index, wink in enumerate(kept):
            shade = look.palette.shades[list(Colour).index(wink.colour)]
            values = fitter.usual_values(self._memory.apparent_mm(wink).astype(np.float32), wink.size.radius_mm, shade)
            over = np.array([(wink.id, other.id) in self._over for other in kept[:index]], bool)
            start = start.adding(values, next(kind for kind in DiscKind if kind.size is wink.size), over)
        fresh = peeled(self.patch, fitter)
        for index in reversed(range(len(fresh))):
            if not len(kept) or self._is_new(fresh, index, kept):
                start = start.adding(fresh.values[index], fresh.kinds[index], over=True)
        search = Search(self.patch, look, start)
        # A wink that seems to show may be a part of a squidger of its colour.
        if kept and (fresh.kinds == DiscKind.SQUIDGER).any():
            afresh = Search(self.patch, look, fresh)
            return afresh if search.guess.weighed(afresh.discs).margin < 0 else search
        return search

    def outcome(self, pile: Pile) -> Outcome:
        outside = [self.patch.window.distance_mm(values[CENTRE]) - values[RADIUS] for values in pile.discs.values]
        index_of = dict(zip(pile.winks, np.flatnonzero(pile.is_wink).tolist(), strict=True))
        showing = {found: self._showing(outside, pile.discs, index) for found, index in index_of.items()}

        def is_same(wink: Wink, found: Sighting, apart_mm: float) -> bool:
            if not self._memory.is_comparable:
                return apart_mm < (wink.size.radius_mm if wink.state is State.SQUOPPED else SAME_PLACE_AFRESH_MM)
            if apart_mm < SAME_PLACE_MM and wink.size is found.size:
                return True
            # A wink that is partly covered is placed only roughly, so the pixels decide whether it has moved.
            others = [each for index, each in enumerate(outside) if index != index_of[found]]
            beyond = showing[found] & self._changed & (self._outside[wink.id] > _EDGE_MM) & ~self._was_covered(wink)
            return self._mm2(beyond | self._contradiction(wink, others)) < LEAST_EVIDENCE_MM2

        stayed: dict[str, Sighting] = {}
        pairs = [
            (math.dist(self._memory.on_mat_mm(wink.mm), found.mm), wink, found)
            for wink in self._known
            for found in pile.winks
            if wink.mm and wink.colour is found.colour
        ]
        for apart_mm, wink, found in sorted(pairs, key=lambda pair: pair[0] + 2 * (pair[1].size is not pair[2].size)):
            is_open = wink.id not in stayed and found not in stayed.values()
            if is_open and apart_mm < wink.size.radius_mm and is_same(wink, found, apart_mm):
                stayed[wink.id] = found

        broad = self._broad_faces()
        unmatched = [
            found
            for found in pile.winks
            if found not in stayed.values() and 2 * self._mm2(showing[found] & broad) <= self._mm2(showing[found])
        ]
        arrived = [
            found
            for found in unmatched
            if self._mm2(showing[found] & self._changed) > max(LEAST_EVIDENCE_MM2 / 2, 0.1 * self._mm2(showing[found]))
        ]
        on_top = [outside[index] for index in (*np.flatnonzero(~pile.is_wink), *map(index_of.__getitem__, arrived))]
        on_top.append(np.where(broad, np.float32(0), np.float32(np.inf)))
        covered: list[str] = []
        left: list[str] = []
        for wink in self._from_the_top([wink for wink in self._known if wink.id not in stayed]):
            above = [self._outside[other] for other in (*stayed, *covered) if (other, wink.id) in self._over]
            has_left = self._mm2(self._contradiction(wink, on_top + above)) >= LEAST_EVIDENCE_MM2
            (left if has_left else covered).append(wink.id)
        spare = [found for found in unmatched if found not in arrived]
        return Outcome(
            stayed, covered, left, arrived, spare, bool(broad.any() or not (pile.winks and pile.is_wink.all()))
        )

    @cached_property
    def _rows(self) -> np.ndarray:
        """Each pixel's row of the palette, and -1 for felt."""
        rows, coloured = np.full(self.patch.window.shape, -1), self.patch.coloured
        rows[coloured] = self._memory.look.palette.distances(self.patch.smooth[coloured]).argmin(axis=0)
        return rows

    @cached_property
    def _felt(self) -> Mask:
        """A glint has no colour either, but has colour all round it."""
        coloured = self.patch.coloured.astype(np.uint8)
        outlines, _ = cv2.findContours(coloured, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return np.asarray(cv2.drawContours(coloured, outlines, -1, [1], cv2.FILLED) == 0)

    def _broad_faces(self) -> Mask:
        """What is of one even shade over more than any wink is a squidger, however well winks could be fitted to it."""
        patch, scale = self.patch, self.patch.window.px_per_mm
        slope = cv2.morphologyEx(patch.smooth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2)
        even = patch.coloured & (slope * scale < _EVEN_SLOPE_PER_MM * 2)
        core = cv2.distanceTransform(even.view(np.uint8), cv2.DIST_L2, 5) > SQUIDGER_MIN_MM / 2 * scale
        return grown(core, (SQUIDGER_MIN_MM / 2 + 2 * _EDGE_MM) * scale) if core.any() else core

    def _mm2(self, mask: Mask) -> float:
        return float(np.count_nonzero(mask) / self.patch.window.px_per_mm**2)

    def _from_the_top(self, winks: list[Wink]) -> list[Wink]:
        return sorted(winks, key=lambda wink: sum(under == wink.id for _, under in self._over))

    def _was_covered(self, wink: Wink) -> Mask:
        return self._within([self._outside[w.id] for w in self._known if (w.id, wink.id) in self._over])

    def _within(self, discs: Sequence[Floats]) -> Mask:
        return np.min(discs, axis=0) < _EDGE_MM if discs else np.zeros_like(self._changed)

    def _showing(self, outside: Sequence[Floats], discs: Discs, index: int) -> Mask:
        above = [outside[other] + _EDGE_MM for other in np.flatnonzero(discs.above[:, index]).tolist()]
        return (outside[index] < -_EDGE_MM / 2) & self.patch.usable & ~self._within(above)

    def _contradiction(self, wink: Wink, covers: Sequence[Floats]) -> Mask:
        """Where a wink should show if it hadn't moved, but something else has come to."""
        face = (self._outside[wink.id] < -_EDGE_MM) & self._changed
        contradiction: Mask = face & (self._rows != list(Colour).index(wink.colour)) & ~self._within(covers)
        return contradiction

    def _seems_unmoved(self, wink: Wink) -> bool:
        face = (self._outside[wink.id] < -_EDGE_MM) & self.patch.usable
        if self._mm2(face & self._felt) >= LEAST_EVIDENCE_MM2:
            return False
        return self._mm2(face & (self._rows == list(Colour).index(wink.colour))) >= LEAST_EVIDENCE_MM2

    def _is_new(self, fresh: Discs, index: int, kept: Sequence[Wink]) -> bool:
        """Whether a proposed disc shows colour that no kept wink accounts for."""
        values = fresh.values[index]
        row = self._memory.look.palette.distances(values[None, SHADE]).argmin()
        alike = [self._outside[wink.id] for wink in kept if list(Colour).index(wink.colour) == row]
        face = (self.patch.window.distance_mm(values[CENTRE]) < values[RADIUS]) & (self._rows == row)
        return self._mm2(face & ~self._within(alike)) >= 2 * LEAST_EVIDENCE_MM2
