"""Count a scene into a reading: give the winks their ids, account for the rest of the set, and list the doubts."""

import math
from dataclasses import replace

import numpy as np

from winkeye.readings.reading import Reading
from winkeye.rules.doubts import CONTACT_KINDS, Doubt, DoubtKind
from winkeye.rules.equipment import Colour, Size
from winkeye.rules.position import FULL_SET, Position, Squop, State, Wink
from winkeye.vision.inventory.deducing import place_missing, seen_in_pot
from winkeye.vision.inventory.questions import SURE, baseline_doubt, colour_doubt, contact_doubt, extra_doubt
from winkeye.vision.inventory.scene import Scene
from winkeye.vision.inventory.unseen_on_top import asking_what_is_on_top, suspects
from winkeye.vision.piles.sightings import Sighting

# With no edges to go by, a wink this far from the pot may be in a corner, and one this much further probably is.
_FAR_OUT_MM, _FAR_OUT_ERROR_MM = 915.0, 130.0


def account_for(scene: Scene, any_set: bool = False) -> Reading:
    calibration = scene.survey.calibration
    winks, extras = _identify(scene, scene.winks, any_set)
    squops, doubts = _squops(scene, winks)
    error_mm = calibration.corner_error_mm if calibration.mat else _FAR_OUT_ERROR_MM
    for sighting, wink in winks.items():
        doubts += filter(None, [baseline_doubt(wink, _behind_baseline_mm(scene, sighting), error_mm)])
    if any_set:
        return _reading(Position.of(winks.values(), squops), doubts, whole_mat=False)

    for extra in {(extra.colour, extra.size): extra for extra in extras}.values():
        doubts.append(
            extra_doubt(extra, [w for w in winks.values() if (w.colour, w.size) == (extra.colour, extra.size)])
        )
    everyone = {wink.id: replace(wink, state=State.UNSEEN) for wink in FULL_SET.values()}
    everyone |= {wink.id: wink for wink in winks.values()}
    everyone |= {wink.id: wink for wink in seen_in_pot(scene, [w for w in everyone.values() if not w.seen])}
    position = Position.of(everyone.values(), squops)
    for sighting, wink in winks.items():
        rivals = [
            w for w in everyone.values() if not w.seen and (w.colour, w.size) == (sighting.next_colour, wink.size)
        ]
        if rivals and sighting.colour_margin < SURE:
            doubts.append(colour_doubt(position, wink.id, rivals[0], sighting.colour_margin))
    position, about_missing = place_missing(scene, position, winks)
    about_missing = asking_what_is_on_top(about_missing, position, suspects(scene, position, winks, doubts))
    is_whole = bool(calibration.mat) or all(doubt.kind != DoubtKind.OUT_OF_VIEW for doubt in about_missing)
    return _reading(position, doubts + about_missing, is_whole)


def _reading(position: Position, doubts: list[Doubt], whole_mat: bool) -> Reading:
    """The order of two winks that are both squopped anyway is not worth a player's time."""
    reading = Reading(position, tuple(doubts), whole_mat)
    kept = tuple(doubt for doubt in doubts if doubt.kind not in CONTACT_KINDS or reading.changes_counts(doubt))
    return Reading(position, kept, whole_mat).in_order()


def _behind_baseline_mm(scene: Scene, sighting: Sighting) -> float:
    if mat := scene.survey.calibration.mat:
        return mat.behind_baseline_mm((sighting.mm[0], sighting.mm[1]))
    return math.hypot(*scene.from_pot(sighting.mm)) - _FAR_OUT_MM if scene.pot else -math.inf


def _identify(scene: Scene, sightings: list[Sighting], any_set: bool) -> tuple[dict[Sighting, Wink], list[Sighting]]:
    """Ids go out from the pot. Where a set has no room for a disc, the least likely is left out."""
    winks, extras = {}, []
    for colour in Colour:
        spare = max(Size.SMALL.numbers)
        for size in Size:
            alike = sorted((s for s in sightings if (s.colour, s.size) == (colour, size)), key=lambda s: -s.margin)
            if not any_set:
                alike, left_out = alike[: len(size.numbers)], alike[len(size.numbers) :]
                extras += left_out
            for rank, sighting in enumerate(sorted(alike, key=lambda s: float(np.hypot(*s.mm)))):
                spare += rank >= len(size.numbers)
                number = size.numbers[rank] if rank < len(size.numbers) else spare
                state = State.UNPLAYED if _behind_baseline_mm(scene, sighting) > 0 else State.FREE
                pixel = (float(sighting.pixel[0]), float(sighting.pixel[1]))
                winks[sighting] = Wink(
                    f"{colour}-{number}", colour, size, state, True, scene.from_pot(sighting.mm), pixel
                )
    return winks, extras


def _squops(scene: Scene, winks: dict[Sighting, Wink]) -> tuple[list[Squop], list[Doubt]]:
    squops, doubts = [], []
    for contact in (contact for pile in scene.piles for contact in pile.contacts):
        over, under = winks.get(contact.over), winks.get(contact.under)
        if over and under and over.in_play and under.in_play:
            if contact.touches:
                squops.append(Squop(over.id, under.id, max(contact.overlap_mm, 0.0)))
            if doubt := contact_doubt(contact, over, under):
                doubts.append(doubt)
    return squops, doubts
