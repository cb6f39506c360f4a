"""From the mosaic to an observation."""

from itertools import count

import cv2
import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.readings.observations import REGION_CELL_MM, Disc, Observation, Overlap, PotView, Region
from winkeye.rules.equipment import Colour, Point
from winkeye.vision.piles.seen_winks import SeenWink
from winkeye.vision.pot.contents import PotContents
from winkeye.vision.pot.finding import Pot
from winkeye.vision.tracking.mosaic import Mosaic

# Beyond these log odds the reader has only stopped counting.
_SUREST = 20.0
# Of a region's cell. Less is a shadow's edge, or noise.
_HIDDEN_SHARE = 0.25


class Observer:
    """Gives each disc a key that lasts as long as its reading does."""

    def __init__(self) -> None:
        self._keys = count()
        self._discs: dict[SeenWink, Disc] = {}

    def observation(self, mosaic: Mosaic, time_s: float) -> Observation:
        assert mosaic.pot and mosaic.in_pot
        known = self._discs
        self._discs = discs = {seen: known.get(seen) or self._disc(seen) for seen in (*mosaic.winks, *mosaic.hints)}
        pot = mosaic.pot
        return Observation(
            time_s,
            _pot_view(pot, mosaic.in_pot),
            tuple(discs.values()),
            tuple(
                Overlap(discs[each.over].key, discs[each.under].key, _odds(each.touch_margin), _odds(each.order_margin))
                for each in mosaic.contacts
            ),
            tuple((_point(each.apparent_mm), round(each.radius_mm, 1)) for each in mosaic.squidgers),
            _hidden(mosaic),
            frozenset(
                disc.key for seen, disc in discs.items() if mosaic.is_stale(seen.apparent_mm, seen.size.radius_mm)
            ),
            mosaic.is_pot_missing or mosaic.is_stale(pot.rim_mm, pot.rim_radius_mm),
            tuple(map(_point, mosaic.take_changes())),
        )

    def _disc(self, seen: SeenWink) -> Disc:
        return Disc(
            next(self._keys),
            seen.colour,
            seen.size,
            _point(seen.mm),
            _point(seen.pixel),
            round(min(seen.error_mm, _SUREST), 2),
            _odds(seen.margin),
            _odds(seen.size_margin),
            seen.next_colour,
            _odds(seen.colour_margin),
        )


def _pot_view(pot: Pot, contents: PotContents) -> PotView:
    shown_mm2, floor_seen = tuple(round(contents.area_mm2(each), 1) for each in Colour), round(contents.floor_seen, 2)
    return PotView(_point(pot.base_mm), _point(pot.rim_mm), shown_mm2, floor_seen, contents.blends_in)


def _hidden(mosaic: Mosaic) -> Region:
    window = mosaic.window
    step = round(REGION_CELL_MM * window.px_per_mm)
    # A region's rows count upwards.
    corner_mm = window.to_mm((0, window.shape[0] - 1))
    first = np.ceil(corner_mm / REGION_CELL_MM).astype(int)
    left, bottom = ((first * REGION_CELL_MM - corner_mm) * window.px_per_mm).round().astype(int).tolist()
    stale = cv2.flip(mosaic.stale.view(np.uint8), 0)[bottom:, left:] * np.uint8(255)
    shares = cv2.resize(stale, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    return Region.of(shares > 255 * _HIDDEN_SHARE, int(first[1]), int(first[0]))


def _point(values: Points) -> Point:
    return round(float(values[0]), 2), round(float(values[1]), 2)


def _odds(margin: float) -> float:
    return round(max(-_SUREST, min(float(margin), _SUREST)), 2)
