"""Deduce the winks that aren't plainly on the mat, from the set, the pot and the places to hide."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from winkeye.rules.doubts import Answer, Doubt
from winkeye.rules.equipment import Size
from winkeye.rules.position import Position, State, Wink
from winkeye.vision.inventory.hiding import hiding_places
from winkeye.vision.inventory.missing import Absentee, Whereabouts, absentee, potted_chance, whereabouts
from winkeye.vision.inventory.missing_questions import missing_doubts
from winkeye.vision.inventory.questions import SURE
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.piles.sightings import Sighting
from winkeye.vision.pot.contents import PotContents

# The odds that a colour that plainly shows in the pot is really there, against a disc of even odds on the mat.
_SEEN_IN_POT = 30.0
# That a given wink is where a disc of even odds was seen.
_AT_A_DISC = 0.3


def seen_in_pot(scene: Scene, missing: list[Wink]) -> list[Wink]:
    potted = []
    for glimpse in scene.in_pot.glimpses if scene.in_pot else ():
        shown_mm2 = glimpse.area_mm2
        # The large come first. They are hard to hide, so it is a small one that stays in doubt.
        for wink in (wink for wink in missing if wink.colour is glimpse.colour and glimpse.sure):
            column, row = scene.survey.calibration.to_pixels(glimpse.apparent_mm)[0]
            potted.append(replace(wink, state=State.POTTED, seen=True, pixel=(float(column), float(row))))
            # More of a colour than one wink could show, even blurred, is two winks.
            if (shown_mm2 := shown_mm2 - math.pi * (wink.size.radius_mm + 0.8) ** 2) < 0:
                break
    return potted


def place_missing(scene: Scene, position: Position, winks: dict[Sighting, Wink]) -> tuple[Position, list[Doubt]]:
    """The position with each missing wink in its likeliest place, and the doubts about them."""
    # With no pot in sight, something may be in front of it, so nothing is known of what is in it.
    in_pot = scene.in_pot or PotContents((), 0.0)
    absentees = [*_missing(scene, position, winks, in_pot), *_barely_seen(scene, position, winks, in_pot)]
    for one in absentees:
        position = Answer("", (one.places[0].wink,), one.places[0].squops).applied_to(position)
    doubts = missing_doubts(absentees, position, is_close_up=not scene.survey.calibration.mat)
    for choice in (choice for doubt in doubts for choice in doubt.choices):
        position = choice.answers[0].applied_to(position)
    return position, doubts


def _missing(scene: Scene, position: Position, winks: dict[Sighting, Wink], in_pot: PotContents) -> Iterator[Absentee]:
    missing = [wink for wink in position.winks if not wink.seen]
    # If a sliver that was taken for a small wink is really a large one, the missing wink is small and easily hidden.
    resizable = {seen.colour for seen in winks if seen.size is Size.SMALL and seen.size_margin < SURE / 2}
    for (colour, size), alike in groupby(missing, lambda wink: (wink.colour, wink.size)):
        places = hiding_places(scene, colour, Size.SMALL if colour in resizable else size)
        for wink in alike:
            elsewhere = [whereabouts(wink, place, winks.get) for place in places]
            yield absentee(wink, potted_chance(in_pot, colour, len(missing)), elsewhere)


def _barely_seen(
    scene: Scene, position: Position, winks: dict[Sighting, Wink], in_pot: PotContents
) -> Iterator[Absentee]:
    """Such a wink might be a trick of the light, and the real one potted. One must be, if the pot has a seventh."""
    missing = sum(not wink.seen for wink in position.winks)
    surplus = {one.colour for one in in_pot.glimpses if one.sure and not position.count(one.colour, State.POTTED)}
    for sighting in sorted(winks, key=lambda sighting: sighting.margin):
        wink, margin = position.wink(winks[sighting].id), sighting.margin
        odds = potted_chance(in_pot, wink.colour, missing + 1)
        if wink.colour in surplus:
            surplus.remove(wink.colour)
            odds, margin = _SEEN_IN_POT, min(margin, 1.5 * SURE)
        elif margin > SURE:
            continue
        squops = tuple(squop for squop in position.squops if wink.id in (squop.over, squop.under))
        marked = Whereabouts("where it is marked", wink, squops, _AT_A_DISC * math.exp(margin))
        places = hiding_places(scene, wink.colour, wink.size) if margin < SURE / 2 else []
        one = absentee(
            wink,
            odds,
            [marked, *(whereabouts(wink, place, winks.get) for place in places if place.under is not sighting)],
        )
        if any(place.wink is not wink for place in one.places):
            yield one
