"""Keeps the mosaic up to date: each part of the mat is read when it has changed, is still and is clear."""

import math
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Mask
from winkeye.vision.mat.inspection import Detection, Inspection, hidden_from_view, inspect
from winkeye.vision.mat.patches import cut_patch, groups_of
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import Window, widened
from winkeye.vision.model.channels import FINDER_PX_PER_MM, FINDER_STRIDE, Surface
from winkeye.vision.piles.first_guess import likely_discs
from winkeye.vision.piles.learning import learn_look
from winkeye.vision.piles.look import Look
from winkeye.vision.piles.search import Effort, Search
from winkeye.vision.piles.sightings import pile_of
from winkeye.vision.pot.finding import find_pot
from winkeye.vision.tracking.glances import Glance
from winkeye.vision.tracking.mosaic import NEVER_SEEN, Mosaic
from winkeye.vision.tracking.pot_watch import pot_sight

# In cells of the glance, which are 3 mm. Fingers blur, and hold a squidger.
_MOVING_MARGIN, _HAND_MARGIN, _FINGERTIP = 3, 2, 5
# The scout tells a sleeve from felt by what lies this far round it.
_CONTEXT = 24
# Hands rest and fidget within this of the edges all through a game.
_EDGE = 25
# A disc that is found within this of where it was has not been read differently.
_SAME_PLACE_MM = 1.5
# Far fewer than a photo may take, so that a heap of other things holds up no frame for long.
_MOST_MOVES = 80


class Reader:
    def __init__(self, glance: Glance) -> None:
        window = glance.window
        low_mm, high_mm = window.to_mm([(0, window.shape[0]), (window.shape[1], 0)])
        fine = Window.spanning(low_mm, high_mm, FINDER_PX_PER_MM / FINDER_STRIDE)
        unknown = np.full(fine.shape, NEVER_SEEN, np.uint8)
        self.mosaic = Mosaic(glance, glance.even.copy(), fine, unknown, glance.shown.copy(), glance.shown.copy())
        self.moving_mm2 = math.inf
        """How much of the field was moving in the last glance."""
        self._unread = glance.shown.copy()
        self._disturbed = np.zeros_like(glance.shown)
        self._wanted = glance.shown.copy()
        self._tried = glance.even.copy()
        self._look: Look | None = None

    def want(self, centre_mm: Points, radius_mm: float) -> None:
        """Has a place read again, though it looks the same."""
        part, window = self.mosaic.window.around(centre_mm, radius_mm)
        self._wanted[part] |= window.distance_mm(centre_mm) < radius_mm

    def recheck(self, relearn: bool) -> None:
        """Has the whole mat read again, perhaps with the winks' shades learnt afresh."""
        self._wanted, self._look = self.mosaic.glance.shown.copy(), None if relearn else self._look

    def see(self, glance: Glance, time_s: float, search: bool = False) -> bool:
        """Whether anything was read. With `search` the whole mat is scouted, to learn what is hidden."""
        mosaic = self.mosaic
        moving = widened(glance.differs_from(mosaic.glance.even), _MOVING_MARGIN)
        changed = glance.differs_from(mosaic.picture)
        self.moving_mm2 = np.count_nonzero(moving[_EDGE:-_EDGE, _EDGE:-_EDGE]) / glance.window.px_per_mm**2
        mosaic.glance, mosaic.stale = glance, changed | self._unread
        # What proved to be a hand is left alone until something moves near it. A plain sleeve moves only at its edges.
        near_motion = widened(moving, _CONTEXT)
        disturbed, self._disturbed = self._disturbed | near_motion, near_motion
        due = (mosaic.stale & (disturbed | glance.differs_from(self._tried)) | self._wanted) & ~moving
        whole = (slice(0, glance.window.shape[0]), slice(0, glance.window.shape[1]))
        parts = [whole] if search or self._look is None else _parts_round(due)
        was_read = False
        for rows, columns in parts:
            part = rows, columns
            window = Window(glance.window.to_mm((columns.start, rows.start)), due[part].shape, glance.window.px_per_mm)
            was_read |= self._read(glance.survey(part, window), part, due[part], moving[part], time_s)
            due[part] = False
        return was_read or search

    def _read(self, survey: Survey, part: tuple[slice, slice], due: Mask, moving: Mask, time_s: float) -> bool:
        mosaic, window = self.mosaic, survey.window
        cv2.copyTo(mosaic.glance.even[part], widened(due, 1).view(np.uint8), self._tried[part])
        self._wanted[part] &= ~due
        blocked = survey.obstructed | moving
        mosaic.unsearched[part] &= blocked | (mosaic.stale[part] & ~due)
        old = self._footprints(window, [(wink.apparent_mm, wink.size.radius_mm) for wink in mosaic.winks])
        # The scout often takes a fingertip for a disc.
        discs = old | _touching(survey.things, ~widened(survey.obstructed, _FINGERTIP))
        discs = _touching(widened(discs & ~blocked, 1), due & ~blocked)
        inspections, unread = inspect(survey, discs)
        hidden = widened(hidden_from_view(survey, inspections, unread) | moving, _HAND_MARGIN)
        clear = (widened(due, 2) | discs) & ~hidden
        if not clear.any():
            return False

        groups = [(inspection, group) for inspection in inspections for group in groups_of(inspection.discs)]
        reaches = [self._footprints(window, _places(group)) for _, group in groups]
        # A pile is taken whole or not at all, as it was and as it is.
        spoilt = _touching(np.any([old, *reaches], axis=0), ~clear & survey.shown)
        clear &= ~spoilt
        self._look = self._look or learn_look(survey, [cut_patch(survey, *group) for group in groups])
        fresh, kept = [], np.zeros_like(clear)
        for (inspection, group), reach in zip(groups, reaches, strict=True):
            if not (reach & clear).any():
                continue
            if (reach & mosaic.stale[part]).any() or not self._is_as_known(group):
                fresh.append((inspection, group))
            else:
                kept |= reach
        self._replace_winks(survey, clear & ~kept, fresh)
        self._replace_the_rest(survey, inspections, clear, time_s)
        cv2.copyTo(mosaic.glance.even[part], clear.view(np.uint8), mosaic.picture[part])
        self._unread[part] &= ~clear
        mosaic.stale[part] &= ~clear
        return bool((clear & discs).any())

    def _is_as_known(self, group: Sequence[Detection]) -> bool:
        """Whether the finder sees just the winks that were plainly read there before."""
        likely = [disc for disc in likely_discs(group) if disc.colour]
        known = [
            w for w in self.mosaic.winks if any(math.dist(w.apparent_mm, d.apparent_mm) < d.radius_mm for d in group)
        ]
        return len(likely) == len(known) and all(
            any(
                (w.colour, w.size) == (d.colour, d.size) and math.dist(w.apparent_mm, d.apparent_mm) < _SAME_PLACE_MM
                for w in known
            )
            for d in likely
        )

    def _replace_winks(
        self, survey: Survey, within: Mask, groups: Sequence[tuple[Inspection, tuple[Detection, ...]]]
    ) -> None:
        assert self._look
        mosaic, effort = self.mosaic, Effort(_MOST_MOVES)
        piles = [pile_of(Search(cut_patch(survey, *group), self._look, effort), survey.calibration) for group in groups]
        kept, hints = (
            [w for w in old if survey.window.share(within, w.apparent_mm, 3) <= 0.5]
            for old in (mosaic.winks, mosaic.hints)
        )
        mosaic.hints = hints + [hint.wink for pile in piles for hint in pile.hints]
        mosaic.contacts = [contact for contact in mosaic.contacts if contact.over in kept and contact.under in kept]
        mosaic.contacts += [contact for pile in piles for contact in pile.contacts]
        mosaic.winks = kept + [wink for pile in piles for wink in pile.winks]

    def _replace_the_rest(self, survey: Survey, inspections: Sequence[Inspection], clear: Mask, time_s: float) -> None:
        mosaic, window = self.mosaic, survey.window
        part, fine = mosaic.fine.part(window)
        surfaces = np.full(fine.shape, Surface.FELT, np.uint8)
        for one in inspections:
            its_part, its_window = fine.part(one.window)
            likeliest = its_window.resample(one.surfaces.argmax(axis=0).astype(np.uint8), one.window, cv2.INTER_NEAREST)
            cv2.copyTo(likeliest, its_window.resample_mask(one.own, one.window).view(np.uint8), surfaces[its_part])
        cv2.copyTo(surfaces, fine.resample_mask(clear, window).view(np.uint8), mosaic.surfaces[part])

        def is_clear(centre_mm: Points, radius_mm: float) -> bool:
            return window.share(clear, centre_mm, radius_mm) > 0.97

        squidgers = (disc for one in inspections for disc in one.discs if not disc.colour and disc.chance > 0.5)
        mosaic.squidgers = [old for old in mosaic.squidgers if not is_clear(old.apparent_mm, 3)]
        mosaic.squidgers += [new for new in squidgers if is_clear(new.apparent_mm, 3)]
        was, pot = mosaic.in_pot, find_pot(survey.calibration, inspections)
        has_gone = was is not None and is_clear(was.pot.rim_mm, was.pot.rim_radius_mm)
        is_the_pot = pot and (
            was is None or has_gone or mosaic.is_pot_missing or math.dist(pot.rim_mm, was.pot.rim_mm) < 40
        )
        if pot and is_the_pot and is_clear(pot.rim_mm, pot.rim_radius_mm):
            mosaic.in_pot, mosaic.is_pot_missing = pot_sight(survey, pot, time_s), False
        elif has_gone:
            mosaic.is_pot_missing = True

    @staticmethod
    def _footprints(window: Window, discs: Sequence[tuple[Points, float]]) -> Mask:
        mask = np.zeros(window.shape, np.uint8)
        for centre_mm, radius_mm in discs:
            centre = (window.to_cells(centre_mm) * 16).round().astype(int).tolist()
            cv2.circle(mask, centre, round(16 * radius_mm * window.px_per_mm), [1], cv2.FILLED, shift=4)
        return mask > 0


def _places(group: Sequence[Detection]) -> list[tuple[Points, float]]:
    return [(disc.apparent_mm, disc.radius_mm) for disc in likely_discs(group) or group[:1]]


def _parts_round(due: Mask) -> list[tuple[slice, slice]]:
    if not due.any():
        return []
    _, _, boxes, _ = cv2.connectedComponentsWithStats(widened(due, _CONTEXT).view(np.uint8))
    return [(slice(top, top + rows), slice(left, left + columns)) for left, top, columns, rows, _ in boxes[1:].tolist()]


def _touching(mask: Mask, other: Mask) -> Mask:
    """The whole of each region of a mask that another reaches into."""
    count, numbered = cv2.connectedComponents(mask.view(np.uint8))
    labels = np.asarray(numbered, np.int32)
    is_touched = np.zeros(count, bool)
    is_touched[labels[mask & other]] = True
    return cast(Mask, is_touched[labels])
