"""From a scene to evidence: a weight for each disc, pair, hiding place and count of the pot."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from winkeye.calibration.geometry import Points
from winkeye.rules.equipment import Colour, Point
from winkeye.rules.evidence import SORTS, Candidate, Evidence, HidingPlace, InPot, Pair
from winkeye.rules.position import State
from winkeye.vision.inventory import odds
from winkeye.vision.inventory.hiding import Cover, Spot, hiding_spots
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.piles.seen_winks import Contact, Pile, SeenWink

# With no edges to go by, a wink this far from the pot may be in a corner, give or take the second.
_FAR_OUT_MM, _FAR_OUT_ERROR_MM = 915.0, 130.0
# Corners are where the lens and the mat's cut edges are least well known.
_BASELINE_ERROR_MM = 2.5
# Winks wait close behind their baseline, and few that are played stop just in front of one.
_WAITING_BY_A_BASELINE = 10.0
# Of a late game's 24 winks, so many aren't potted.
_OUT_OF_THE_POT = 20
# A weight below this changes nothing.
_LEAST = 1e-6
# A disc whose colour is plainer than these log odds is given no other.
_PLAIN_COLOUR = 10.0
# However plain it is, a disc may be a stranger to the set, so its log odds are no more than these.
_SUREST_DISC = 8.0
# The share of its log odds that a pair keeps, in a pile that was not fully searched.
_IF_CUT_SHORT = 0.5
# That a faint disc has the size that it seems to.
_HINTED_SIZE = 0.7
_OF_EACH_SORT = np.array([len(size.numbers) for _, size in SORTS])


@dataclass(frozen=True, eq=False)
class WeighedScene:
    scene: Scene
    evidence: Evidence
    spots: list[Spot]
    """One for each of the evidence's hiding places."""


def weighed(scene: Scene) -> WeighedScene:
    numbers: dict[SeenWink | None, int] = {wink: number for number, wink in enumerate(scene.winks)}
    pairs = (
        Pair(numbers[each.over], numbers[each.under], rounded(pair_chances(each, pile)), *_measure_mm(each))
        for pile in scene.piles
        for each in pile.contacts
    )
    rates = dict(zip(Cover, odds.fitted()["hiding"].tolist(), strict=True))
    spots = [(spot, spot.weights * rates[spot.cover]) for spot in (*hiding_spots(scene), *likely_spots(scene))]
    spots = [(spot, weights) for spot, weights in spots if weights.max() > _LEAST]
    places = (
        HidingPlace(spot.state, rounded(weights), numbers.get(spot.under), numbers.get(spot.on), spot.is_blind)
        for spot, weights in spots
    )
    candidates = tuple(_candidate(scene, wink, pile) for pile in scene.piles for wink in pile.winks)
    evidence = Evidence(candidates, tuple(pairs), tuple(places), tuple(_in_pot(scene, colour) for colour in Colour))
    return WeighedScene(scene, evidence, [spot for spot, _ in spots])


def rounded(weights: Iterable[float]) -> tuple[float, ...]:
    """No odds are known to more than three figures."""
    return tuple(float(f"{weight:.3g}") for weight in weights)


def pair_chances(contact: Contact, pile: Pile) -> tuple[float, float, float]:
    trust = _IF_CUT_SHORT if pile.is_cut_short else 1
    touching = float(special.expit(trust * odds.log_odds("touch", odds.of_a_touch(contact, pile))))
    as_seen = float(special.expit(trust * odds.log_odds("order", odds.of_an_order(contact, pile))))
    return touching * as_seen, touching * (1 - as_seen), 1 - touching


def unplayed_chance(scene: Scene, wink: SeenWink) -> float:
    calibration = scene.survey.calibration
    if calibration.mat:
        behind_mm = calibration.mat.behind_baseline_mm((wink.mm[0], wink.mm[1]))
        error_mm = max(calibration.corner_error_mm, _BASELINE_ERROR_MM)
    else:
        behind_mm = math.hypot(*scene.from_pot(wink.mm)) - _FAR_OUT_MM if scene.pot else -math.inf
        error_mm = _FAR_OUT_ERROR_MM
    # An error is stated as twice its standard deviation.
    behind = float(special.ndtr(2 * behind_mm / error_mm))
    return round(_WAITING_BY_A_BASELINE * behind / (1 + (_WAITING_BY_A_BASELINE - 1) * behind), 4)


def likely_spots(scene: Scene) -> Iterator[Spot]:
    """Where the picture hints at a wink that wasn't found: at a faint disc, or on a wink that looks covered."""
    for pile in scene.piles:
        for hint in pile.hints:
            there = odds.log_odds("hint", odds.of_a_hint(hint.wink, pile, scene))
            weights = _sort_weights(hint.wink, there, _HINTED_SIZE)
            if unplayed_chance(scene, hint.wink) > 0.5:
                yield Spot(Cover.HINT, State.UNPLAYED, weights, hint.wink.mm)
            else:
                is_near = any(_overlap(hint.wink, wink) for wink in pile.winks)
                covered = float(np.clip(special.expit(hint.wink.covered), 0.05, 0.95)) if is_near else 0.0
                yield Spot(Cover.HINT, State.FREE, weights * (1 - covered), hint.wink.mm)
                under = hint.under or pile.nearest(hint.wink.mm)
                yield Spot(Cover.HINT, State.SQUOPPED, weights * covered, hint.wink.mm, under)
        for wink in (wink for wink in pile.winks if unplayed_chance(scene, wink) < 0.5):
            each = math.exp(odds.log_odds("cover", odds.of_a_cover(wink, pile, scene))) / _OUT_OF_THE_POT
            weights, other = np.full(len(SORTS), each), pile.nearest(wink.mm, but=wink)
            yield Spot(Cover.ON_TOP, State.FREE, weights / (1 + bool(other)), wink.mm, on=wink)
            yield from [Spot(Cover.ON_TOP, State.SQUOPPED, weights / 2, wink.mm, other, wink)] * bool(other)


def _overlap(one: SeenWink, other: SeenWink) -> bool:
    return math.dist(one.mm, other.mm) < one.size.radius_mm + other.size.radius_mm + one.error_mm


def _candidate(scene: Scene, wink: SeenWink, pile: Pile) -> Candidate:
    mm, pixel = _point(np.array(scene.from_pot(wink.mm))), _point(wink.pixel)
    seen = odds.log_odds("disc", odds.of_a_disc(wink, pile, scene))
    there = -float(special.logsumexp([-seen, -odds.outside_the_pot(wink, scene), -_SUREST_DISC]))
    sized = odds.chance("size", odds.of_a_size(wink))
    return Candidate(rounded(_sort_weights(wink, there, sized)), mm, pixel, unplayed_chance(scene, wink))


def _sort_weights(wink: SeenWink, log_odds: float, sized: float) -> Points:
    """The odds that it is some wink of a sort are shared among that sort's winks."""
    colours = {wink.colour: 1.0}
    if wink.next_colour and wink.colour_margin < _PLAIN_COLOUR:
        colours[wink.next_colour] = 1 / (1 + max(wink.colour_margin, 0)) ** 3
    shares = [colours.get(colour, 0) * (sized if size is wink.size else 1 - sized) for colour, size in SORTS]
    return np.asarray(math.exp(log_odds) * np.array(shares) / _OF_EACH_SORT)


def _in_pot(scene: Scene, colour: Colour) -> InPot:
    pot = scene.in_pot
    blobs = [each for each in (pot.blobs if pot else ()) if each.sure and each.colour is colour]
    pixel = next((_point(scene.survey.calibration.to_pixels(each.apparent_mm)[0]) for each in blobs), None)
    area_mm2 = sum(each.area_mm2 for each in blobs) if pot and pot.blends_in is not colour else 0
    return InPot(rounded(odds.pot_chances(odds.of_the_pot(scene, colour))), pixel, round(area_mm2))


def _measure_mm(contact: Contact) -> tuple[float, float]:
    return round(contact.overlap_mm, 2), round(contact.error_mm, 2)


def _point(values: Points) -> Point:
    return round(float(values[0]), 2), round(float(values[1]), 2)
