"""What two positions show to have moved."""

import math

from winkeye.rules.position import Position, State, Wink

# Above a camera's scatter, which is greatest for a wink that is mostly covered.
LEAST_MOVE_MM = 3.0

Move = tuple[Wink, Wink]


def moves(before: Position, after: Position) -> list[Move]:
    """Each wink that surely moved, as it was and as it is."""
    were = {wink.id: wink for wink in before.winks}
    return [(were[now.id], now) for now in after.winks if now.id in were and _has_moved(were[now.id], now)]


def distance_mm(one: Wink, other: Wink) -> float | None:
    """Between centres, if both places are known."""
    return None if one.mm is None or other.mm is None else math.dist(one.mm, other.mm)


def _has_moved(was: Wink, now: Wink) -> bool:
    if (was.state is now.state and was.mm == now.mm) or State.UNSEEN in (was.state, now.state):
        return False
    if was.in_play and now.in_play:
        return was.seen and now.seen and (distance_mm(was, now) or 0.0) >= LEAST_MOVE_MM
    return was.state is not now.state
