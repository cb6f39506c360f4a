"""Who is on whom. Winks that stayed keep their order and one that landed is on top, unless the picture is plain."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

from winkeye.rules.doubts import CONTACT_KINDS, Doubt
from winkeye.rules.position import Position, Squop, Wink
from winkeye.vision.inventory.questions import SURE, contact_doubt
from winkeye.vision.piles.sightings import Contact, Sighting, touch_margin
from winkeye.vision.tracking.memory import Memory

# Log odds. A wink can slide under a raised edge, but the picture must show that plainly.
_LANDED_ON_TOP = 3 * SURE
# Only a plainer sight than this outranks what was settled when two winks met.
_SETTLED = 3.3 * SURE
# Glare can make an order seem sure in one look of many, so memory gives way only where there is no mistaking it.
_UNMISTAKABLE_ORDER = 2.1 * SURE
# The error of the gap between a wink just read and one remembered, from parallax and blur.
_REMEMBERED_ERROR_MM = 0.3
_CLEAR_GAP_MM, _WIDE_MM = 3.0, 4.0


def layered(
    memory: Memory,
    winks: Mapping[str, Wink],
    moved: Collection[str],
    found: Mapping[str, Sighting],
    contacts: Sequence[Contact],
) -> tuple[Position, list[Doubt]]:
    """`found` has the sighting of every wink that has one. The doubts are only those about contacts."""
    before = memory.reading
    were = {frozenset((squop.over, squop.under)): squop for squop in before.position.squops}
    squops = {pair: squop for pair, squop in were.items() if pair.isdisjoint(moved)}
    doubts = {
        frozenset(d.winks): d for d in before.doubts if d.kind in CONTACT_KINDS and set(d.winks).isdisjoint(moved)
    }
    pictured = {frozenset((contact.over, contact.under)): contact for contact in contacts}

    for one, other in combinations([wink for wink in winks.values() if wink.in_play and wink.mm], 2):
        assert one.mm and other.mm
        overlap_mm = one.size.radius_mm + other.size.radius_mm - math.dist(one.mm, other.mm)
        pair, sightings = frozenset((one.id, other.id)), [found[wink.id] for wink in (one, other) if wink.id in found]
        seen, movers = pictured.get(frozenset(sightings)), pair.intersection(moved)
        if overlap_mm < -_CLEAR_GAP_MM or not (movers or (seen and pair.isdisjoint(memory.ruled))):
            continue
        touch = touch_margin(overlap_mm, _REMEMBERED_ERROR_MM)
        if seen and abs(seen.overlap_mm - overlap_mm) < 1:
            # Two measures, though not independent ones.
            touch = 0.6 * (touch + seen.touch_margin)
        seen_over = max(seen.order_margin, 0) * (1 if seen.over is found[one.id] else -1) if seen else 0.0
        if abs(seen_over) > SURE and _is_buried(before.position, one, other, winks):
            seen_over = max(-SURE, min(seen_over, SURE))
        was_over = (1 if were[pair].over == one.id else -1) if pair in were else 0
        is_reversed = was_over * seen_over < -_UNMISTAKABLE_ORDER
        is_contradicted = abs(touch) > _SETTLED if (touch > 0) != (pair in were) else is_reversed
        if not (movers or pair in doubts or is_contradicted):
            continue
        is_whole = pair in were and abs((were[pair].overlap_mm or 0) - overlap_mm) < _WIDE_MM
        remembered = _remembered_order(one.id, movers, was_over, is_whole)
        over_by = seen_over + (0 if abs(seen_over) > _UNMISTAKABLE_ORDER else remembered)
        over, under = (one, other) if over_by >= 0 else (other, one)
        contact = Contact(sightings[0], sightings[-1], overlap_mm, _REMEMBERED_ERROR_MM, touch, abs(over_by))
        doubt = contact_doubt(contact, over, under)
        if doubt and pair in doubts:
            continue
        squops.pop(pair, None)
        doubts.pop(pair, None)
        if contact.touches:
            squops[pair] = Squop(over.id, under.id, max(overlap_mm, 0.0))
        if doubt:
            doubts[pair] = doubt
    return Position.of(winks.values(), squops.values()), list(doubts.values())


def _is_buried(before: Position, one: Wink, other: Wink, winks: Mapping[str, Wink]) -> bool:
    """Whether a third wink still lies over both. With the colour of either, it is easily taken for a part of it."""
    above = [{squop.over for squop in before.squops if squop.under == wink.id} for wink in (one, other)]
    return any(
        cover.in_play
        and cover.mm
        and one.mm
        and math.dist(cover.mm, one.mm) < cover.size.radius_mm + one.size.radius_mm
        for cover in (winks[wink_id] for wink_id in above[0] & above[1])
    )


def _remembered_order(one: str, movers: Collection[str], was_over: int, is_whole: bool) -> float:
    """The log odds that one of a pair is on top, before the picture is looked at. `was_over` is 1, −1 or 0."""
    if len(movers) == 1:
        return _LANDED_ON_TOP * (was_over or (1 if one in movers else -1))
    # A pile that is moved whole keeps its order, and one that is blown up may not.
    return was_over * (_SETTLED if movers and is_whole else 1.0)
