"""How often the reader is right, from what it measured. `training.photo_odds` fits the weights in `odds.json`.

Each is a logistic regression. Margins count by their logarithms too, since the surest overstate.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from scipy import special

from winkeye.calibration.geometry import Points
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, WINK_THICKNESS_MM, WINKS_PER_COLOUR, Colour, Size
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.mat.top_view import Window
from winkeye.vision.piles.discs import NO_WINK, RADIUS
from winkeye.vision.piles.seen_winks import Contact, Pile, SeenWink

Features = Sequence[float]

# A count of the pot is told apart up to this, and each more is this much rarer.
MOST_TOLD_APART, _EACH_MORE = 3, 0.35
# One wink that is hidden in the pot makes the next this much likelier to be.
_HIDDEN_TOGETHER = 3.0
# Of a small wink's face.
_SPECK = 0.03
_SUREST = 20.0
_BY_THE_POT_MM = 26.0
# The middle of a wink that stands against the pot is no nearer than this to the middle of its base.
_LEANING_MM, _LEANING_ERROR_MM = POT_BASE_RADIUS_MM + 2 * WINK_THICKNESS_MM, 0.7
_SMALL_FACE_MM2 = math.pi * Size.SMALL.radius_mm**2


@cache
def fitted() -> dict[str, Points]:
    text = (files("winkeye.vision.model") / "odds.json").read_text(encoding="utf-8")
    return {name: np.array(weights) for name, weights in json.loads(text).items()}


def log_odds(name: str, features: Features) -> float:
    return float(fitted()[name] @ features)


def chance(name: str, features: Features) -> float:
    return float(special.expit(log_odds(name, features)))


def of_a_disc(wink: SeenWink, pile: Pile, scene: Scene) -> Features:
    """That a wink of its colour is there. A stamp or a counter may have a wink's shade, but seldom its size too."""
    fitted_mm = pile.discs.values[pile.discs.rows != NO_WINK, RADIUS][pile.winks.index(wink)]
    misfit_mm = abs(float(fitted_mm) - scene.appearance.swell_mm - wink.size.radius_mm)
    from_the_side = math.hypot(*pile.patch.lean) * math.log(len(pile.winks))
    return 1, *_tempered(wink.margin), wink.chance, math.log1p(wink.strangeness), min(misfit_mm, 3) ** 2, from_the_side


def outside_the_pot(wink: SeenWink, scene: Scene) -> float:
    """Log odds from its place alone, and not fitted. A disc that would overlap the pot's base is in the pot."""
    return (math.hypot(*scene.from_pot(wink.mm)) - _LEANING_MM) / _LEANING_ERROR_MM if scene.pot else math.inf


def of_a_hint(wink: SeenWink, pile: Pile, scene: Scene) -> Features:
    """A painting has no pot in it, so it is no judge of a wink that the pot partly hides, unless that is the pot."""
    is_by_pot = bool(scene.pot) and 0 < math.hypot(*scene.from_pot(wink.mm)) - POT_BASE_RADIUS_MM < _BY_THE_POT_MM
    stands_out = is_by_pot and bool(scene.in_pot and scene.in_pot.blends_in is not wink.colour)
    found, crowd = math.log(wink.chance + 0.02), math.log(max(len(pile.winks), 1))
    return 1, _tempered(wink.margin)[0], found, crowd, stands_out, stands_out * wink.chance


def of_a_size(wink: SeenWink) -> Features:
    return 1, *_tempered(wink.size_margin), math.isinf(wink.size_margin), _tempered(wink.margin)[0]


def of_a_touch(contact: Contact, pile: Pile) -> Features:
    margin, lean = _tempered(contact.touch_margin), math.hypot(*pile.patch.lean)
    measured, weaker = (
        _tempered(contact.overlap_mm / contact.error_mm)[0],
        min(contact.over.margin, contact.under.margin),
    )
    return (
        1,
        *margin,
        measured,
        margin[0] * lean,
        margin[0] * _tempered(weaker)[0] / 3,
        max(contact.under.covered, -6) / 6,
    )


def of_an_order(contact: Contact, pile: Pile) -> Features:
    margin, is_alike = _tempered(contact.order_margin), contact.over.colour is contact.under.colour
    covered = _tempered(contact.under.covered - contact.over.covered)[0]
    return *margin, margin[0] * math.hypot(*pile.patch.lean), margin[0] * is_alike, covered


def of_a_cover(wink: SeenWink, pile: Pile, scene: Scene) -> Features:
    """That a wink which wasn't found lies on it."""
    touches = (each.touch_margin for each in pile.contacts if each.under is wink)
    explained = float(special.expit(max(touches, default=-_SUREST) / 2))
    covered = max(-6, min(wink.covered, 6))
    return 1, covered, explained, covered * explained, _is_by_a_blind_spot(scene, wink), math.log(len(pile.winks))


def of_the_pot(scene: Scene, colour: Colour) -> Features:
    """With no pot in sight, something may be in front of it, so nothing is known of what is in it."""
    pot = scene.in_pot
    shown = pot.area_mm2(colour) / _SMALL_FACE_MM2 if pot else 0.0
    others = sum(map(pot.area_mm2, Colour)) / _SMALL_FACE_MM2 - shown if pot else 0.0
    is_sure = bool(pot and any(patch.sure and patch.colour is colour for patch in pot.blobs))
    # A wink in the pot lies over its middle, so a part of the floor is enough to show it.
    blind = max(1 - (pot.floor_seen if pot else 0) / 0.8, 0)
    hiding, some, blends = math.log1p(3 * others), math.log1p(10 * shown), bool(pot and pot.blends_in is colour)
    is_bare = bool(pot) and not (blends or blind or others > _SPECK or shown > _SPECK)
    plain, obscured = (1, shown, some, is_sure, is_bare), (hiding, blind, hiding * blind, blind * some)
    return *plain, *obscured, blends, blends * some, blends * is_sure


def pot_chances(features: Features) -> Points:
    """Of 0 to 6 winks."""
    told_apart = special.softmax(fitted()["pot"] @ features)
    more = _EACH_MORE ** np.arange(WINKS_PER_COLOUR - MOST_TOLD_APART + 1)
    chances = np.concatenate([told_apart[:-1], told_apart[-1] * more / more.sum()])
    # Too few pots look empty and aren't for a fit. Each more wink that one hides is about as unlikely as the first.
    bounded = np.minimum(chances, chances[0] * (_HIDDEN_TOGETHER * chances[1] / chances[0]) ** np.arange(len(chances)))
    return np.asarray(bounded / bounded.sum())


def _tempered(margin: float) -> tuple[float, float]:
    margin = max(-_SUREST, min(margin, _SUREST))
    return math.asinh(margin), margin / 4


def _is_by_a_blind_spot(scene: Scene, wink: SeenWink) -> bool:
    """Whether the middle of a small wink that just overlapped it could be out of sight."""
    reach_mm = wink.size.radius_mm + Size.SMALL.radius_mm
    window = Window.spanning(wink.apparent_mm - reach_mm, wink.apparent_mm + reach_mm, 0.5)
    return bool(np.any(scene.blind_in(window)[window.distance_mm(wink.apparent_mm) < reach_mm]))
