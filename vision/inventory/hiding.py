"""Where on the mat a wink could be without being seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import BASELINE_FROM_CORNER_MM, POT_BASE_RADIUS_MM, Colour, Size
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.mat.circles import disc_sums
from winkeye.vision.mat.survey import Survey
from winkeye.vision.mat.top_view import Window, grown
from winkeye.vision.piles.discs import CENTRE, RADIUS
from winkeye.vision.piles.sightings import Pile, Sighting
from winkeye.vision.pot.finding import Pot

# A wink that shows more than this share of its face is found.
_MISSABLE = 0.04
# Edges blur and a pile casts shadows, and a sliver is easily lost beside a wink of its own colour.
_IN_A_PILE = 0.06
_BESIDE_ITS_LIKE = 0.08
# Less room than this means lying exactly under a wink of its own size, which no shot achieves.
_LEAST_ROOM_MM2 = 10.0
# The chance that a given wink's centre is in a given square millimetre: in a pile, in its corner's heap, near the
# pot, and elsewhere.
_PILE_DENSITY = 4e-5
_HEAP_DENSITY = 1.5e-4
_NEAR_POT_DENSITY = 2e-5
_OPEN_DENSITY = 1e-6
# Where not even the pot was found, something unnoticed may be in the way.
_ANYWHERE = 0.02
# A rim of the right size was seen, but it doesn't say which of the missing winks it is.
_IN_GLARE = 0.2


class Cover(StrEnum):
    PILE = "pile"
    CORNER = "corner"
    POT = "pot"
    THING = "thing"
    GLARE = "glare"
    HAND = "hand"
    FRAME = "frame"


@dataclass(frozen=True, eq=False)
class HidingPlace:
    cover: Cover
    chance: float
    """That a given wink is there, before the winks are counted."""
    under: Sighting | None = None


def hiding_places(scene: Scene, colour: Colour, size: Size) -> list[HidingPlace]:
    """The likeliest first."""
    places = [place for pile in scene.piles for place in _in_pile(scene, pile, colour, size)]
    if scene.pot:
        places += _behind_pot(scene.pot, size)
    else:
        places.append(HidingPlace(Cover.FRAME, _ANYWHERE))
    if size in scene.washed_out_sizes:
        places.append(HidingPlace(Cover.GLARE, _IN_GLARE))
    for cover, mask in ((Cover.HAND, scene.survey.obstructed), (Cover.FRAME, ~scene.survey.shown)):
        if np.count_nonzero(mask) / scene.survey.window.px_per_mm**2 > np.pi * size.radius_mm**2:
            places.append(HidingPlace(cover, _chance_within(scene.survey, mask)))
    return sorted(places, key=lambda place: -place.chance)


def _chance_within(survey: Survey, mask: Mask) -> float:
    """Winks gather round the pot, and wait in the corners."""
    distance_mm = survey.window.distance_mm((0, 0))[mask]
    in_corner = distance_mm > np.hypot(*survey.window.top_left_mm) - BASELINE_FROM_CORNER_MM
    density = np.where((distance_mm < 200) | in_corner, _NEAR_POT_DENSITY / 3, _OPEN_DENSITY)
    return float(density.sum()) / survey.window.px_per_mm**2


def _in_pile(scene: Scene, pile: Pile, colour: Colour, size: Size) -> Iterator[HidingPlace]:
    window, mat = pile.patch.window, scene.survey.calibration.mat
    winks = np.zeros(window.shape, bool)
    for values in pile.discs.values[pile.is_wink]:
        winks |= window.distance_mm(values[CENTRE]) < values[RADIUS]
    things = grown(grown(pile.patch.coloured & ~winks, -2 * window.px_per_mm), 2 * window.px_per_mm)
    if things.any():
        room_mm2, _ = _room(window, things | winks, size, 0.5, reaching=things)
        yield from [HidingPlace(Cover.THING, room_mm2 * _OPEN_DENSITY)] * (room_mm2 > _LEAST_ROOM_MM2)
    if not pile.winks:
        return
    blind = scene.pot.hides(window) if scene.pot else False
    alike = any(wink.colour is colour for wink in pile.winks)
    several = any(contact.overlap_mm > 0 for contact in pile.contacts)
    missable = _MISSABLE + several * (_IN_A_PILE + _BESIDE_ITS_LIKE * alike)
    room_mm2, middle = _room(window, winks | blind, size, missable, reaching=winks)
    if room_mm2 > _LEAST_ROOM_MM2:
        nearest = min(pile.winks, key=lambda wink: float(np.hypot(*(wink.mm - middle))))
        if not mat or mat.behind_baseline_mm((nearest.mm[0], nearest.mm[1])) <= 0:
            yield HidingPlace(Cover.PILE, room_mm2 * _PILE_DENSITY, nearest)
        elif alike:
            yield HidingPlace(Cover.CORNER, room_mm2 * (_HEAP_DENSITY if several else _NEAR_POT_DENSITY))


def _behind_pot(pot: Pot, size: Size) -> list[HidingPlace]:
    window = pot.patch.window
    clear_of_base = window.distance_mm(pot.base_mm) > POT_BASE_RADIUS_MM + size.radius_mm - 1
    room_mm2, _ = _room(window, pot.hides(window), size, 0.15, allowed=clear_of_base)
    return [HidingPlace(Cover.POT, room_mm2 * _NEAR_POT_DENSITY)] if room_mm2 > _LEAST_ROOM_MM2 else []


def _room(
    window: Window, cover: Mask, size: Size, missable: float, reaching: Mask | None = None, allowed: Mask | bool = True
) -> tuple[float, Points]:
    """The area in which a wink's centre could lie with hardly any of it showing, and the deepest point of that."""
    radius = size.radius_mm * window.px_per_mm
    fits = (disc_sums(cover.astype(np.float32), radius) > (1 - missable) * np.pi * radius**2) & allowed
    if reaching is not None:
        fits &= grown(reaching, 2 * window.px_per_mm)
    _, _, _, cell = cv2.minMaxLoc(cv2.distanceTransform(fits.view(np.uint8), cv2.DIST_L2, 3))
    return float(fits.sum()) / window.px_per_mm**2, window.to_mm(cell)
