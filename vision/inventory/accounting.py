"""Count one or more scenes into a reading."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from winkeye.readings.contact_question import contact_doubt
from winkeye.readings.dissent import NEGLIGIBLE
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import Doubt, DoubtKind
from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.evidence import SORTS, Evidence
from winkeye.rules.position import Position, Squop, State, Wink
from winkeye.vision.inventory import odds
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.inventory.together import combined
from winkeye.vision.inventory.weighing import pair_chances, unplayed_chance, weighed
from winkeye.vision.piles.seen_winks import SeenWink

# A disc with this weight is there some 99 times in 100.
_PLAIN = 25.0


def account_for(scenes: Sequence[Scene], names: Sequence[str] = ()) -> Reading:
    """`names` are what errors call the photos, if there are several."""
    evidence = combined([weighed(scene) for scene in scenes], names)
    reading = Reading.of(evidence)
    is_whole = any(scene.survey.calibration.mat for scene in scenes) or not reading.asks_about_the_rest
    return Reading(reading.position, (*reading.doubts, *_extra_discs(evidence, reading.position)), is_whole)


def as_seen(scene: Scene) -> Reading:
    """Any number of discs, with none deduced."""
    winks = dict(_numbered(scene))
    squops: list[Squop] = []
    doubts: list[Doubt] = []
    for pile, contact in ((each, contact) for each in scene.piles for contact in each.contacts):
        over, under, chances = winks.get(contact.over), winks.get(contact.under), pair_chances(contact, pile)
        if over and under and over.in_play and under.in_play:
            doubt, _ = contact_doubt(over, under, chances, (contact.overlap_mm, contact.error_mm))
            squops += doubt.choices[0].answers[0].squops
            doubts += [doubt] * (max(chances) < 1 - NEGLIGIBLE)
    reading = Reading(Position.of(winks.values(), squops), tuple(doubts), whole_mat=False)
    return replace(reading, doubts=tuple(filter(reading.changes_counts, doubts))).in_order()


def _numbered(scene: Scene) -> Iterator[tuple[SeenWink, Wink]]:
    """Ids go out from the middle, and on past 6 where a set would have no room."""
    spare = Counter(dict.fromkeys(Colour, WINKS_PER_COLOUR))
    likely = [
        w for pile in scene.piles for w in pile.winks if odds.log_odds("disc", odds.of_a_disc(w, pile, scene)) > 0
    ]
    for colour, size in SORTS:
        alike = (seen for seen in likely if (seen.colour, seen.size) == (colour, size))
        for rank, seen in enumerate(sorted(alike, key=lambda seen: math.hypot(*seen.mm))):
            spare[colour] += rank >= len(size.numbers)
            number = size.numbers[rank] if rank < len(size.numbers) else spare[colour]
            state = State.UNPLAYED if unplayed_chance(scene, seen) > 0.5 else State.FREE
            pixel = float(seen.pixel[0]), float(seen.pixel[1])
            yield seen, Wink(f"{colour}-{number}", colour, size, state, True, scene.from_pot(seen.mm), pixel)


def _extra_discs(evidence: Evidence, position: Position) -> Iterator[Doubt]:
    """Any of the discs could be the stranger, so that colour's count is open until a person has looked."""
    for number, colour in enumerate(Colour):
        plain = sum(sum(each.weights[2 * number : 2 * number + 2]) > _PLAIN for each in evidence.candidates)
        if plain > WINKS_PER_COLOUR:
            message = (
                f"There are more {colour} discs in view than a set has. "
                "Take away the one that is no wink, or check that the right ones are counted."
            )
            yield Doubt(DoubtKind.EXTRA_DISC, tuple(wink.id for wink in position.winks_of(colour)), message)
