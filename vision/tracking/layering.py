"""Who is on whom after a move. Winks that stayed keep their order, and one that landed is on top."""

import math
from collections.abc import Mapping
from itertools import combinations

from winkeye.readings.reading import Reading
from winkeye.rules.doubts import CONTACT_KINDS, Doubt, DoubtKind
from winkeye.rules.position import Position, Squop, Wink
from winkeye.vision.inventory.questions import SURE_ORDER, contact_doubt
from winkeye.vision.piles.sightings import Contact, Sighting

# In the search's margins. A wink can slide under a raised edge, but the picture must show that plainly.
_LANDED_ON_TOP = 2.0 * SURE_ORDER
_KEPT_ITS_ORDER = 1.0 * SURE_ORDER
# The error of the gap between a wink just read and one remembered, from parallax and blur.
_LEAST_ERROR_MM = 0.25
_CLEAR_GAP_MM = 4.0


def layered(
    before: Reading, winks: Mapping[str, Wink], moved: set[str], found: Mapping[str, Sighting], contacts: list[Contact]
) -> tuple[Position, list[Doubt]]:
    """`found` has the sighting of every wink that was reread. The doubts are only those about contacts."""
    squops = {frozenset((s.over, s.under)): s for s in before.position.squops if not {s.over, s.under} & moved}
    doubts = {frozenset(d.winks): d for d in before.doubts if d.kind in CONTACT_KINDS and not set(d.winks) & moved}
    pictured = {frozenset((contact.over, contact.under)): contact for contact in contacts}
    was_over = {(squop.over, squop.under) for squop in before.position.squops}

    for one, other in combinations([wink for wink in winks.values() if wink.in_play and wink.mm], 2):
        pair = frozenset((one.id, other.id))
        sightings = [found[wink] for wink in (one.id, other.id) if wink in found]
        seen = pictured.get(frozenset(sightings))
        is_second_look = pair in doubts and seen is not None and seen.exposed
        if not sightings or not (pair & moved or is_second_look):
            continue
        assert one.mm and other.mm
        overlap_mm = one.size.radius_mm + other.size.radius_mm - math.dist(one.mm, other.mm)
        if overlap_mm < -_CLEAR_GAP_MM:
            continue
        error_mm = math.hypot(_LEAST_ERROR_MM, *(2 * found[wink].error_mm for wink in pair & moved if wink in found))

        for_one = 0.0 if seen is None else max(seen.order_margin, 0) * (1 if seen.over is found[one.id] else -1)
        if (one.id, other.id) in was_over or (other.id, one.id) in was_over:
            is_known = not is_second_look or doubts[pair].kind == DoubtKind.CLOSE_CALL
            for_one += (_KEPT_ITS_ORDER if is_known else 1) * (1 if (one.id, other.id) in was_over else -1)
        else:
            for_one += _LANDED_ON_TOP * ((one.id in moved) - (other.id in moved))
        over, under = (one, other) if for_one >= 0 else (other, one)
        doubt = contact_doubt(
            Contact(sightings[0], sightings[-1], overlap_mm, error_mm, abs(for_one), True), over, under
        )
        if is_second_look and (doubt or doubts[pair].kind == DoubtKind.CLOSE_CALL):
            continue
        squops.pop(pair, None)
        doubts.pop(pair, None)
        if overlap_mm > 0:
            squops[pair] = Squop(over.id, under.id, overlap_mm)
        if doubt:
            doubts[pair] = doubt
    return Position.of(winks.values(), squops.values()), list(doubts.values())
