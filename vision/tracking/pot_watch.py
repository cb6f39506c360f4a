"""What has gone into the pot between two clear views of it."""

from dataclasses import dataclass

import cv2
import numpy as np

from winkeye.calibration.light import Floats
from winkeye.calibration.palette import colour_like
from winkeye.rules.equipment import Colour
from winkeye.rules.position import Position, State
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import Window, top_view
from winkeye.vision.pot.contents import PotContents, look_in_pot
from winkeye.vision.pot.finding import Pot

_FLOOR_MM = 15.0
# In log levels. Even a wink of the pot's own colour changes its floor by this much, along its edge and in its shadow.
_POT_CHANGE = 0.06
# A twentieth of a small wink's face, and a fifth.
_FAINT_MM2 = 10.0
_PLAIN_MM2 = 40.0
# On this much of its own colour, a small wink could land and show nothing new.
_A_WINK_MM2 = 200.0
# With this much of the floor in view, a wink that lands in the pot shows.
_FLOOR_IN_VIEW = 0.85


@dataclass(frozen=True, eq=False)
class PotSight:
    pot: Pot
    contents: PotContents
    inside: Floats
    """The opening's colours on a log scale, less their mean. Shape (rows, columns, 3)."""
    blends_in: Colour | None
    """The colour of wink that looks like the pot."""
    seen_s: float


@dataclass(frozen=True)
class PotNews:
    gained: frozenset[Colour] = frozenset()
    """Those that seem to have gone in. On one of its own colour, a wink shows no more than a camera's noise does."""
    ruled_out: frozenset[Colour] = frozenset()
    """Those that plainly haven't."""
    proven: frozenset[Colour] = frozenset()
    """Those of `gained` of which there is plainly more."""


def pot_sight(survey: Survey, pot: Pot, time_s: float) -> PotSight:
    window = Window.spanning(pot.rim_mm - pot.rim_radius_mm, pot.rim_mm + pot.rim_radius_mm, 1)
    view, from_rim_mm = top_view(survey.image, survey.calibration, window)[0], window.distance_mm(pot.rim_mm)
    felt = window.resample(survey.felt, survey.window)
    wall = np.median((view / (felt + np.float32(1)))[np.abs(from_rim_mm - pot.rim_radius_mm + 3) < 1.5], axis=0)
    middle = window.to_cells(pot.rim_mm).tolist()
    levels = cv2.GaussianBlur(np.log(view + np.float32(16)), (0, 0), 1)
    floor = np.asarray(cv2.getRectSubPix(levels, (round(2 * _FLOOR_MM),) * 2, middle), np.float32)
    return PotSight(pot, look_in_pot(pot), floor - floor.mean(axis=(0, 1)), colour_like(wall), time_s)


def pot_news(was: PotSight | None, now: PotSight | None, position: Position) -> PotNews:
    if now is None or now is was:
        return PotNews()
    showing = {glimpse.colour for glimpse in now.contents.glimpses if glimpse.sure}
    firsts = frozenset(colour for colour in showing if not position.count(colour, State.POTTED))
    if was is None:
        return PotNews(firsts, proven=firsts)
    has_changed = np.count_nonzero(np.abs(now.inside - was.inside).max(axis=2) > _POT_CHANGE) > _PLAIN_MM2
    gained, ruled_out, proven = set(), set(), set()
    for colour in Colour:
        area_mm2 = now.contents.area_mm2(colour)
        gain_mm2 = area_mm2 - was.contents.area_mm2(colour)
        # It may have landed on one of its own colour, and so gained nothing.
        if (colour in showing and gain_mm2 > _FAINT_MM2) or (
            has_changed and area_mm2 > _FAINT_MM2 and gain_mm2 > -_PLAIN_MM2
        ):
            gained.add(colour)
            if colour in firsts or (colour in showing and gain_mm2 > _PLAIN_MM2):
                proven.add(colour)
        elif gain_mm2 < _FAINT_MM2 and area_mm2 < _A_WINK_MM2 and not (has_changed and colour is now.blends_in):
            ruled_out.add(colour)
    is_in_view = now.contents.floor_seen > _FLOOR_IN_VIEW
    return PotNews(frozenset(gained), frozenset(ruled_out if is_in_view else ()), frozenset(proven))
