"""Where on the mat a wink could be without being seen, and how much room each place has."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from winkeye.calibration.geometry import Points
from winkeye.calibration.light import Mask
from winkeye.rules.equipment import BASELINE_FROM_CORNER_MM, POT_BASE_RADIUS_MM, Size
from winkeye.rules.evidence import SORTS
from winkeye.rules.landing import SPREADS_MM
from winkeye.rules.position import State
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.mat.top_view import Window, grown
from winkeye.vision.piles.discs import CENTRE, NO_WINK, RADIUS
from winkeye.vision.piles.seen_winks import Pile, SeenWink
from winkeye.vision.pot.finding import Pot

# The chances below are rough. Each `Cover` is scaled by a fitted rate.

# A wink that shows more than this share of its face is found, or leaves a hint.
_MISSABLE = 0.04
# Edges blur and a pile casts shadows, and a sliver is easily lost beside a wink of its own colour.
_IN_A_PILE, _BESIDE_ITS_LIKE = 0.08, 0.07
# The chance that a given wink's centre is in a given square millimetre: in a pile, for each of the pile's winks; in its
# corner's heap; beside the pot; and anywhere in a corner.
_PILE_DENSITY, _HEAP_DENSITY, _NEAR_POT_DENSITY, _CORNER_DENSITY = 2.5e-5, 1.5e-4, 6e-6, 3e-6
_LARGE_PILE = 7
# That a given wink is missed although it shows: beside any one wink of a pile, or anywhere at all.
_IN_A_CROWD, _OVERLOOKED = 1e-4, 5e-4
# Where not even the pot was found, something unnoticed may be in the way.
_ANYWHERE = 0.02
# That a given wink is outside a close-up.
_OUTSIDE_A_CLOSE_UP = 0.15
# Of the winks in play that a picture leaves out.
_FREE_OUT_OF_VIEW = 0.7
# A disc of the right size but of no wink's colour was seen, which doesn't say which of the missing winks it is.
_IN_GLARE, _SAME_SIZE_MM = 0.05, 1.8


class Cover(StrEnum):
    WINK = "wink"
    PILE = "pile"
    CROWD = "crowd"
    ATOP_A_CROWD = "atop_a_crowd"
    CORNER = "corner"
    POT = "pot"
    SQUIDGER = "squidger"
    GLARE = "glare"
    NOTHING = "nothing"
    HAND = "hand"
    FRAME = "frame"
    CLOSE_UP = "close_up"
    HINT = "hint"
    ON_TOP = "on_top"


@dataclass(frozen=True, eq=False)
class Spot:
    cover: Cover
    state: State
    weights: Points
    """That a given wink of each sort is there, before the winks are counted."""
    mm: Points | None = None
    under: SeenWink | None = None
    on: SeenWink | None = None

    @property
    def is_blind(self) -> bool:
        return self.cover in (Cover.HAND, Cover.FRAME, Cover.CLOSE_UP)


def hiding_spots(scene: Scene) -> Iterator[Spot]:
    survey, waiting_share = scene.survey, _waiting_share(scene)
    yield Spot(Cover.NOTHING, State.FREE, np.full(len(SORTS), _OVERLOOKED))
    if survey.calibration.mat:
        yield Spot(Cover.NOTHING, State.UNPLAYED, np.full(len(SORTS), _OVERLOOKED * min(waiting_share, 1) / 2))
    for pile in scene.piles:
        yield from _in_pile(scene, pile)
    if scene.pot:
        yield Spot(Cover.POT, State.FREE, _by_size({size: _behind_pot(scene.pot, size) for size in Size}))
    for squidger in scene.squidgers:
        density = float(_in_play(scene, squidger.apparent_mm[None])[0])
        spare_mm = {size: squidger.radius_mm - size.radius_mm for size in Size}
        rooms = {size: density * math.pi * max(mm + 1, 0) ** 2 for size, mm in spare_mm.items()}
        yield Spot(Cover.SQUIDGER, State.FREE, _by_size(rooms), squidger.apparent_mm)
        likeness = {size: _IN_GLARE * squidger.chance * (abs(mm) < _SAME_SIZE_MM) for size, mm in spare_mm.items()}
        yield Spot(Cover.GLARE, State.FREE, _by_size(likeness), squidger.apparent_mm)
    beyond = _ANYWHERE * (not scene.pot) + _OUTSIDE_A_CLOSE_UP * (not survey.calibration.mat)
    edge = Cover.FRAME if survey.calibration.mat else Cover.CLOSE_UP
    for cover, mask, more in ((Cover.HAND, scene.hidden, 0.0), (edge, ~survey.shown, beyond)):
        in_play, waiting = (np.array([_behind(scene, mask, size) for size in Size]) + more * np.array([1, 0.5])).T
        for state, chances in (
            (State.FREE, in_play * _FREE_OUT_OF_VIEW),
            (State.SQUOPPED, in_play * (1 - _FREE_OUT_OF_VIEW)),
            (State.UNPLAYED, waiting * waiting_share),
        ):
            yield Spot(cover, state, _by_size(dict(zip(Size, chances, strict=True))))


def _waiting_share(scene: Scene) -> float:
    """How likely a wink is to be unplayed, against the middle of a game. Once most are in play, the rest soon are."""
    mat = scene.survey.calibration.mat
    in_play = sum(not mat or mat.behind_baseline_mm((wink.mm[0], wink.mm[1])) < 0 for wink in scene.winks)
    return float(np.interp(in_play, (0, 8, 16), (3, 1, 0.1))) + 0.3 * (len(scene.winks) - in_play)


def _by_size(chances: dict[Size, float]) -> Points:
    return np.array([chances[size] for _, size in SORTS])


def _in_play(scene: Scene, places_mm: Points) -> Points:
    squared = np.square(places_mm - (scene.pot.base_mm if scene.pot else 0)).sum(axis=1)
    return np.asarray(sum(share * np.exp(-squared / (2 * mm**2)) / (2 * np.pi * mm**2) for mm, share in SPREADS_MM))


def _behind(scene: Scene, mask: Mask, size: Size) -> tuple[float, float]:
    """The chances that a given wink is there in play, and that it is there in its corner."""
    window, mat = scene.survey.window, scene.survey.calibration.mat
    room = grown(np.pad(mask, 1), -0.8 * size.radius_mm * window.px_per_mm)[1:-1, 1:-1]
    places_mm, cell_mm2 = window.to_mm(np.argwhere(room[::2, ::2])[:, ::-1] * 2), (2 / window.px_per_mm) ** 2
    corner = np.array([mat.length_mm, mat.width_mm]) / 2 if mat else None
    waiting = [] if corner is None else (corner - abs(places_mm)) @ corner / np.hypot(*corner) < BASELINE_FROM_CORNER_MM
    return float(_in_play(scene, places_mm).sum()) * cell_mm2, _CORNER_DENSITY * float(np.sum(waiting)) * cell_mm2


def _in_pile(scene: Scene, pile: Pile) -> Iterator[Spot]:
    if not pile.winks:
        return
    window, mat = pile.patch.window, scene.survey.calibration.mat
    discs = pile.discs.values[pile.discs.rows != NO_WINK]
    winks = np.any([window.distance_mm(values[CENTRE]) < values[RADIUS] for values in discs], axis=0)
    is_by_pot = scene.pot and np.hypot(*(discs[:, CENTRE] - scene.pot.rim_mm).T).min() < 90
    cover = winks | (scene.pot.hides(window) if scene.pot and is_by_pot else False)
    shares, near = {size: _covered_share(window, cover, size) for size in Size}, grown(winks, 2 * window.px_per_mm)
    alike = np.array([any(wink.colour is colour for wink in pile.winks) for colour, _ in SORTS])
    missable = _MISSABLE + _IN_A_PILE * min(len(pile.winks) - 1, 3) / 3 + _BESIDE_ITS_LIKE * alike
    rooms = [np.count_nonzero((shares[size] > 1 - its) & near) for (_, size), its in zip(SORTS, missable, strict=True)]
    rooms_mm2 = np.array(rooms) / window.px_per_mm**2
    deepest = pile.nearest(window.to_mm(cv2.minMaxLoc(shares[Size.LARGE])[3]))
    assert deepest
    if mat and mat.behind_baseline_mm((deepest.mm[0], deepest.mm[1])) > 0:
        is_heap = any(contact.overlap_mm > 0 for contact in pile.contacts)
        heaped = rooms_mm2 * (_HEAP_DENSITY if is_heap else _NEAR_POT_DENSITY) + _IN_A_CROWD * len(pile.winks)
        yield Spot(Cover.CORNER, State.UNPLAYED, heaped * alike, deepest.mm)
        return
    # Players aim at piles, so the larger one is, the more winks have landed on it.
    buried = rooms_mm2 * _PILE_DENSITY * min(len(pile.winks), _LARGE_PILE)
    yield Spot(Cover.PILE if len(pile.winks) > 1 else Cover.WINK, State.SQUOPPED, buried, deepest.mm, deepest)
    crowded = _IN_A_CROWD * len(pile.winks) ** 1.5 * (1 + 2 * alike)
    yield Spot(Cover.CROWD, State.SQUOPPED, crowded, deepest.mm, deepest)
    yield Spot(Cover.ATOP_A_CROWD, State.FREE, crowded, deepest.mm)


def _behind_pot(pot: Pot, size: Size) -> float:
    """Or leaning on it, which may be missed though much of the wink shows."""
    window = Window.spanning(pot.rim_mm - 60, pot.rim_mm + 60, 0.7)
    clear_of_base = window.distance_mm(pot.base_mm) > POT_BASE_RADIUS_MM + size.radius_mm / 2
    room = np.clip(2 * _covered_share(window, pot.hides(window, 0), size) - 0.8, 0, 1)[clear_of_base]
    return float(room.sum()) / window.px_per_mm**2 * _NEAR_POT_DENSITY


def _covered_share(window: Window, cover: Mask, size: Size) -> Points:
    """Of the face of a wink that lay at each place."""
    radius = size.radius_mm * window.px_per_mm
    face = np.clip(radius + 0.5 - np.hypot(*np.indices((2 * int(radius) + 3,) * 2) - int(radius) - 1), 0, 1)
    return np.asarray(cv2.filter2D(cover.astype(np.float32), -1, face / face.sum(), borderType=cv2.BORDER_CONSTANT))
