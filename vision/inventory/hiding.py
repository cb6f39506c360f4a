"""Where on the mat a wink could be without being seen, and how likely each place is."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np
from scipy import special

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import BASELINE_FROM_CORNER_MM, POT_BASE_RADIUS_MM, Colour, Size
from winkeye.vision.inventory.questions import SURE
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.mat.top_view import Window, grown
from winkeye.vision.piles.discs import CENTRE, NO_WINK, RADIUS
from winkeye.vision.piles.sightings import Pile, Sighting
from winkeye.vision.pot.finding import Pot

# A wink that shows more than this share of its face is found, or leaves a hint.
_MISSABLE = 0.04
# Edges blur and a pile casts shadows, and a sliver is easily lost beside a wink of its own colour.
_IN_A_PILE = 0.08
_BESIDE_ITS_LIKE = 0.07
# The chance that a given wink's centre is in a given square millimetre: in a pile, for each of the pile's winks; in its
# corner's heap; and beside the pot.
_PILE_DENSITY = 2.5e-5
_LARGE_PILE = 7
_HEAP_DENSITY = 1.5e-4
_NEAR_POT_DENSITY = 6e-6
# Of winks in play, most lie within this of the pot, and the rest are scattered.
_GATHERED_MM, _GATHERED_SHARE = 120.0, 0.7
_SCATTERED_MM, _SCATTERED_SHARE = 350.0, 0.12
_CORNER_DENSITY = 3e-6
# Where not even the pot was found, something unnoticed may be in the way.
_ANYWHERE = 0.02
# That a given wink is outside a close-up.
_OUTSIDE_A_CLOSE_UP = 0.15
# That a given wink is where there is a hint of even odds.
_AT_A_HINT = 0.3
# A disc of the right size but of no wink's colour was seen, which doesn't say which of the missing winks it is.
_IN_GLARE, _SAME_SIZE_MM = 0.2, 1.8
# That it lies in the open and left no hint at all.
_OVERLOOKED = 1e-4


class Cover(StrEnum):
    PILE = "pile"
    CORNER = "corner"
    POT = "pot"
    SQUIDGER = "squidger"
    GLARE = "glare"
    NOTHING = "nothing"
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
    survey = scene.survey
    places = [HidingPlace(Cover.NOTHING, _OVERLOOKED), *_at_hints(scene, colour, size)]
    places += [place for pile in scene.piles for place in _in_pile(scene, pile, colour, size)]
    places.append(_behind_pot(scene.pot, size) if scene.pot else HidingPlace(Cover.FRAME, _ANYWHERE))
    for squidger in scene.squidgers:
        room_mm2 = np.pi * max(squidger.radius_mm - size.radius_mm + 1, 0) ** 2
        places.append(HidingPlace(Cover.SQUIDGER, room_mm2 * float(_density(scene, squidger.apparent_mm[None])[0])))
        if abs(squidger.radius_mm - size.radius_mm) < _SAME_SIZE_MM:
            places.append(HidingPlace(Cover.GLARE, _IN_GLARE * squidger.chance))
    for cover, mask in ((Cover.HAND, scene.hidden), (Cover.FRAME, ~survey.shown)):
        room = grown(np.pad(mask, 1), -0.8 * size.radius_mm * survey.window.px_per_mm)[1:-1, 1:-1]
        densities = _density(scene, survey.window.to_mm(np.argwhere(room[::2, ::2])[:, ::-1] * 2))
        places.append(HidingPlace(cover, float(densities.sum()) * (2 / survey.window.px_per_mm) ** 2))
    if not survey.calibration.mat:
        places.append(HidingPlace(Cover.FRAME, _OUTSIDE_A_CLOSE_UP))
    return sorted((place for place in places if place.chance > 0), key=lambda place: -place.chance)


def density_in_play(from_pot_mm: Points) -> Points:
    """The chance that a given wink is in play in a square millimetre at each place."""
    squared, density = np.square(from_pot_mm).sum(axis=1), np.zeros(len(from_pot_mm))
    for spread_mm, share in ((_GATHERED_MM, _GATHERED_SHARE), (_SCATTERED_MM, _SCATTERED_SHARE)):
        density += share * np.exp(-squared / (2 * spread_mm**2)) / (2 * np.pi * spread_mm**2)
    return density


def _density(scene: Scene, places_mm: Points) -> Points:
    """Winks gather round the pot, and wait in the corners."""
    density = density_in_play(places_mm - (scene.pot.base_mm if scene.pot else 0))
    if mat := scene.survey.calibration.mat:
        corner = np.array([mat.length_mm, mat.width_mm]) / 2
        density += _CORNER_DENSITY * (
            (corner - np.abs(places_mm)) @ corner / np.hypot(*corner) < BASELINE_FROM_CORNER_MM
        )
    return density


def _at_hints(scene: Scene, colour: Colour, size: Size) -> Iterator[HidingPlace]:
    hints = [(pile, hint) for pile in scene.piles for hint in pile.hints if hint.wink.colour is colour]
    for pile, hint in hints:
        chance = _AT_A_HINT * float(special.expit(hint.wink.margin)) * (1 if hint.wink.size is size else 0.2)
        cover = Cover.CORNER if _is_in_corner(scene, hint.wink.mm) else Cover.PILE if hint.under else Cover.NOTHING
        yield HidingPlace(
            cover, chance, _surely_over(pile, hint.under.mm) if hint.under and cover is Cover.PILE else None
        )


def _surely_over(pile: Pile, mm: Points) -> Sighting:
    """The nearest wink that is plainly there. If a doubtful one were answered away, what lay under it would be free."""
    return min(pile.winks, key=lambda wink: (wink.margin <= SURE, float(np.hypot(*(wink.mm - mm)))))


def _is_in_corner(scene: Scene, mm: Points) -> bool:
    mat = scene.survey.calibration.mat
    return mat is not None and mat.behind_baseline_mm((mm[0], mm[1])) > 0


def _in_pile(scene: Scene, pile: Pile, colour: Colour, size: Size) -> Iterator[HidingPlace]:
    if not pile.winks or (len(pile.winks) == 1 and pile.winks[0].size.radius_mm < size.radius_mm):
        return
    window = pile.patch.window
    discs = pile.discs.values[pile.discs.rows != NO_WINK]
    winks = np.any([window.distance_mm(values[CENTRE]) < values[RADIUS] for values in discs], axis=0)
    is_by_pot = scene.pot and np.hypot(*(discs[:, CENTRE] - scene.pot.rim_mm).T).min() < 90
    blind = scene.pot.hides(window) if scene.pot and is_by_pot else False
    alike = any(wink.colour is colour for wink in pile.winks)
    several = any(contact.overlap_mm > 0 for contact in pile.contacts)
    missable = _MISSABLE + _IN_A_PILE * min(len(pile.winks) - 1, 3) / 3 + _BESIDE_ITS_LIKE * alike
    room_mm2, middle = _room(window, winks | blind, size, missable, grown(np.asarray(winks), 2 * window.px_per_mm))
    nearest = _surely_over(pile, middle)
    if not _is_in_corner(scene, nearest.mm):
        # Players aim at piles, so the larger one is, the more winks have landed on it.
        yield HidingPlace(Cover.PILE, room_mm2 * _PILE_DENSITY * min(len(pile.winks), _LARGE_PILE), nearest)
    elif alike:
        yield HidingPlace(Cover.CORNER, room_mm2 * (_HEAP_DENSITY if several else _NEAR_POT_DENSITY))


def _behind_pot(pot: Pot, size: Size) -> HidingPlace:
    window = Window.spanning(pot.rim_mm - 60, pot.rim_mm + 60, 0.7)
    clear_of_base = window.distance_mm(pot.base_mm) > POT_BASE_RADIUS_MM + size.radius_mm
    return HidingPlace(Cover.POT, _room(window, pot.hides(window, 0), size, 0.1, clear_of_base)[0] * _NEAR_POT_DENSITY)


def _room(window: Window, cover: Mask, size: Size, missable: float, allowed: Mask) -> tuple[float, Points]:
    """The area in which a wink's centre could lie with hardly any of it showing, and the deepest point of that."""
    radius = size.radius_mm * window.px_per_mm
    face = np.clip(radius + 0.5 - np.hypot(*np.indices((2 * int(radius) + 3,) * 2) - int(radius) - 1), 0, 1)
    covered = cv2.filter2D(cover.astype(np.float32), -1, face / face.sum(), borderType=cv2.BORDER_CONSTANT)
    fits = (covered > 1 - missable) & allowed
    _, _, _, cell = cv2.minMaxLoc(cv2.distanceTransform(fits.view(np.uint8), cv2.DIST_L2, 3))
    return float(fits.sum()) / window.px_per_mm**2, window.to_mm(cell)
