"""Deduce the winks that aren't plainly on the mat, from the set, the pot and the places to hide."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from winkeye.rules.doubts import Answer, Doubt
from winkeye.rules.equipment import Size
from winkeye.rules.position import Position, State, Wink
from winkeye.vision.inventory.hiding import hiding_places
from winkeye.vision.inventory.missing import Absentee, Whereabouts, absentee, missing_doubts, potted_chance
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.pot.contents import PotContents

# Under these margins, a disc may be a trick of the light, or have the other size.
_SURE_WINK = 30.0
_SURE_SIZE = 15.0
_BEYOND_DOUBT = 0.995
# The odds that a colour that shows in the pot is really there, against a barely seen disc on the mat.
_SEEN_IN_POT = 100.0


def seen_in_pot(scene: Scene, missing: list[Wink]) -> list[Wink]:
    potted = []
    for glimpse in scene.in_pot.glimpses if scene.in_pot else ():
        mine = [wink for wink in missing if wink.colour is glimpse.colour]
        shown_mm2 = glimpse.area_mm2
        while glimpse.sure and mine and shown_mm2 >= 0:
            # A large wink is hard to hide, so unless this one is plainly small, a small one stays in doubt.
            wink = next((wink for wink in mine if wink.size is (glimpse.size or Size.LARGE)), mine[0])
            mine.remove(wink)
            column, row = scene.survey.calibration.to_pixels(glimpse.apparent_mm)[0]
            potted.append(replace(wink, state=State.POTTED, seen=True, pixel=(float(column), float(row))))
            # More of a colour than one wink could show, even blurred, is two winks.
            shown_mm2 -= math.pi * (wink.size.radius_mm + 1.6) ** 2
    return potted


def place_missing(scene: Scene, position: Position, winks: dict[Sighting, Wink]) -> tuple[Position, list[Doubt]]:
    """The position with each missing wink in its likeliest place, and the doubts about them."""
    # With no pot in sight, something may be in front of it, so nothing is known of what is in it.
    in_pot = scene.in_pot or PotContents((), 0.0, None)
    absentees = [*_missing(scene, position, winks, in_pot), *_barely_seen(position, winks, in_pot)]
    for one in absentees:
        place = one.elsewhere[0] if one.outside_likelihood > 0.5 else None
        position = (Answer("", (place.wink,), place.squops) if place else Answer("", (one.potted,))).applied_to(
            position
        )
    in_doubt = {one.wink.id: one for one in absentees if one.elsewhere}
    surely_potted = [wink for wink in position.winks if wink.state is State.POTTED and wink.id not in in_doubt]
    doubts = missing_doubts(list(in_doubt.values()), surely_potted)
    for choice in (choice for doubt in doubts for choice in doubt.choices):
        position = choice.answers[0].applied_to(position)
    return position, doubts


def _missing(scene: Scene, position: Position, winks: dict[Sighting, Wink], in_pot: PotContents) -> Iterator[Absentee]:
    missing = [wink for wink in position.winks if not wink.seen]
    # If a sliver that was taken for a small wink is really a large one, the missing wink is small and easily hidden.
    resizable = {seen.colour for seen in winks if seen.size is Size.SMALL and seen.size_margin < _SURE_SIZE}
    for (colour, size), alike in groupby(missing, lambda wink: (wink.colour, wink.size)):
        places = hiding_places(scene, colour, Size.SMALL if colour in resizable else size)
        for wink in alike:
            yield absentee(wink, potted_chance(in_pot, colour, len(missing)), places, winks.get)


def _barely_seen(position: Position, winks: dict[Sighting, Wink], in_pot: PotContents) -> Iterator[Absentee]:
    """Such a wink might be a trick of the light, and the real one potted. One must be, if the pot has a seventh."""
    missing = sum(not wink.seen for wink in position.winks)
    surplus = {one.colour for one in in_pot.glimpses if one.sure and not position.count(one.colour, State.POTTED)}
    for sighting in sorted(winks, key=lambda sighting: sighting.margin):
        wink = position.wink(winks[sighting].id)
        if wink.colour in surplus:
            surplus.remove(wink.colour)
            odds = _SEEN_IN_POT
        elif sighting.wary_margin < _SURE_WINK and wink.in_play:
            odds = potted_chance(in_pot, wink.colour, missing + 1)
        else:
            continue
        squops = tuple(squop for squop in position.squops if wink.id in (squop.over, squop.under))
        chance = math.exp(float(np.clip(sighting.margin, -20, 110)) / 20)
        one = Absentee(wink, odds, (Whereabouts("where it is marked", wink, squops, chance),))
        if one.outside_likelihood < _BEYOND_DOUBT:
            yield one
