"""Keeps the mosaic up to date: each part of the mat is read when it has changed, is still and is clear."""

import math
from collections import deque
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
from winkeye.vision.piles.appearance import Appearance
from winkeye.vision.piles.first_guess import likely_discs
from winkeye.vision.piles.learning import learn_appearance
from winkeye.vision.piles.search import Effort, Search
from winkeye.vision.piles.seen_winks import SeenWink, pile_of
from winkeye.vision.pot.contents import look_in_pot
from winkeye.vision.pot.finding import find_pot
from winkeye.vision.tracking.mosaic import Mosaic
from winkeye.vision.tracking.thumbnails import Thumbnail

# In cells of the thumbnail, which are 3 mm. Fingers blur, and hold a squidger.
_MOVING_MARGIN, _HAND_MARGIN, _FINGERTIP = 3, 2, 5
# The scout tells a sleeve from felt by what lies this far round it.
_CONTEXT = 24
# Hands rest and fidget within this of the edges all through a game.
_EDGE = 25
# A disc that is found within this of where it was has not been read differently.
_SAME_PLACE_MM = 1.5
# Enough to read a late game all over again, and few enough that a heap of other things holds up no frame for long.
_MOST_MOVES = 240
# What has changed is read again this much later, when the hand and its shadow have gone and the camera has focused.
_SECOND_LOOK_S = 1.2


class Reader:
    def __init__(self, thumbnail: Thumbnail) -> None:
        self.mosaic = Mosaic(thumbnail, thumbnail.even.copy(), thumbnail.shown.copy(), np.zeros_like(thumbnail.shown))
        self.moving_mm2 = math.inf
        """How much of the field was moving in the last thumbnail."""
        self._unread = thumbnail.shown.copy()
        self._disturbed = np.zeros_like(thumbnail.shown)
        self._wanted = thumbnail.shown.copy()
        self._tried = thumbnail.even.copy()
        self._second_looks: deque[tuple[float, tuple[slice, slice], Mask]] = deque()
        self._appearance: Appearance | None = None

    def recheck(self, relearn: bool) -> None:
        """Has the whole mat read again, perhaps with the winks' shades learnt afresh."""
        self._wanted, self._appearance = self.mosaic.thumbnail.shown.copy(), None if relearn else self._appearance

    def see(self, thumbnail: Thumbnail, time_s: float) -> None:
        mosaic = self.mosaic
        while self._second_looks and self._second_looks[0][0] <= time_s:
            _, part, places = self._second_looks.popleft()
            self._wanted[part] |= places
        moving = widened(thumbnail.differs_from(mosaic.thumbnail.even), _MOVING_MARGIN)
        changed = thumbnail.differs_from(mosaic.picture)
        self.moving_mm2 = np.count_nonzero(moving[_EDGE:-_EDGE, _EDGE:-_EDGE]) / thumbnail.window.px_per_mm**2
        mosaic.thumbnail, mosaic.stale = thumbnail, changed | self._unread
        # What proved to be a hand is left alone until something moves near it. A plain sleeve moves only at its edges.
        near_motion = widened(moving, _CONTEXT)
        disturbed, self._disturbed = self._disturbed | near_motion, near_motion
        due = (mosaic.stale & (disturbed | thumbnail.differs_from(self._tried)) | self._wanted) & ~moving
        whole = (slice(0, thumbnail.window.shape[0]), slice(0, thumbnail.window.shape[1]))
        parts = [whole] if self._appearance is None else _parts_round(due)
        for rows, columns in parts:
            part = rows, columns
            window = Window(
                thumbnail.window.to_mm((columns.start, rows.start)), due[part].shape, thumbnail.window.px_per_mm
            )
            self._read(thumbnail.survey(part, window), part, due[part], moving[part], time_s)
            due[part] = False

    def _read(self, survey: Survey, part: tuple[slice, slice], due: Mask, moving: Mask, time_s: float) -> None:
        mosaic, window = self.mosaic, survey.window
        cv2.copyTo(mosaic.thumbnail.even[part], widened(due, 1).view(np.uint8), self._tried[part])
        self._wanted[part] &= ~due
        blocked = survey.obstructed | moving
        old = self._footprints(window, [(wink.apparent_mm, wink.size.radius_mm) for wink in mosaic.winks])
        # The scout often takes a fingertip for a disc.
        discs = old | _touching(survey.things, ~widened(survey.obstructed, _FINGERTIP))
        discs = _touching(widened(discs & ~blocked, 1), due & ~blocked)
        inspections, unread = inspect(survey, discs)
        hidden = widened(hidden_from_view(survey, inspections, unread) | moving, _HAND_MARGIN)
        clear = (widened(due, 2) | discs) & ~hidden
        if not clear.any():
            return

        groups = [(inspection, group) for inspection in inspections for group in groups_of(inspection.discs)]
        reaches = [self._footprints(window, _places(group)) for _, group in groups]
        # A pile is taken whole or not at all, as it was and as it is. It may reach onto felt that is bare as ever.
        piles = np.any([old, *reaches], axis=0)
        clear |= _touching(piles, clear) & ~(hidden | old | survey.things | mosaic.stale[part])
        spoilt = _touching(piles, ~clear & survey.shown)
        clear &= ~spoilt
        self._appearance = self._appearance or learn_appearance(survey, [cut_patch(survey, *group) for group in groups])
        fresh, kept = [], np.zeros_like(clear)
        for (inspection, group), reach in zip(groups, reaches, strict=True):
            if not (reach & clear).any():
                continue
            if (reach & mosaic.stale[part]).any() or not self._is_as_known(group):
                fresh.append((inspection, group))
            else:
                kept |= reach
        self._replace_winks(survey, clear & ~kept, fresh)
        self._replace_the_rest(survey, inspections, clear)
        changed = clear & mosaic.stale[part] & ~self._unread[part]
        mosaic.changed[part] |= changed
        if (changed & discs).any():
            self._second_looks.append((time_s + _SECOND_LOOK_S, part, changed & discs))
        cv2.copyTo(mosaic.thumbnail.even[part], clear.view(np.uint8), mosaic.picture[part])
        self._unread[part] &= ~clear
        mosaic.stale[part] &= ~clear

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
        assert self._appearance
        mosaic, effort = self.mosaic, Effort(_MOST_MOVES)
        piles = [
            pile_of(Search(cut_patch(survey, *group), self._appearance, effort), survey.calibration) for group in groups
        ]

        def is_within(wink: SeenWink) -> bool:
            return survey.window.share(within, wink.apparent_mm, 3) > 0.5

        # A group may hold piles that only nearly touch, of which one is clear and another isn't.
        winks = [wink for wink in mosaic.winks if not is_within(wink)]
        winks += [wink for pile in piles for wink in pile.winks if is_within(wink)]
        contacts = (*mosaic.contacts, *(contact for pile in piles for contact in pile.contacts))
        mosaic.winks, mosaic.contacts = winks, [each for each in contacts if each.over in winks and each.under in winks]
        mosaic.hints = [hint for hint in mosaic.hints if not is_within(hint)]
        mosaic.hints += [hint.wink for pile in piles for hint in pile.hints if is_within(hint.wink)]

    def _replace_the_rest(self, survey: Survey, inspections: Sequence[Inspection], clear: Mask) -> None:
        mosaic, window = self.mosaic, survey.window

        def is_clear(centre_mm: Points, radius_mm: float) -> bool:
            return window.share(clear, centre_mm, radius_mm) > 0.97

        squidgers = (disc for one in inspections for disc in one.discs if not disc.colour and disc.chance > 0.5)
        mosaic.squidgers = [old for old in mosaic.squidgers if not is_clear(old.apparent_mm, 3)]
        mosaic.squidgers += [new for new in squidgers if is_clear(new.apparent_mm, 3)]
        was, pot = mosaic.pot, find_pot(survey.calibration, inspections)
        has_gone = was is not None and is_clear(was.rim_mm, was.rim_radius_mm)
        is_the_pot = pot and (
            was is None or has_gone or mosaic.is_pot_missing or math.dist(pot.rim_mm, was.rim_mm) < 40
        )
        if pot and is_the_pot and is_clear(pot.rim_mm, pot.rim_radius_mm):
            mosaic.pot, mosaic.in_pot, mosaic.is_pot_missing = pot, look_in_pot(pot, survey), False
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
