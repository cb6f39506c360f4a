"""Who starts."""

import math
from collections.abc import Iterable

from winkeye.rules.equipment import POT_BASE_RADIUS_MM, Colour
from winkeye.rules.position import Position, State, Wink


def squidge_off_leaders(
    position: Position, among: Iterable[Colour] = Colour, tolerance_mm: float = 0.0
) -> tuple[Colour, ...]:
    """The colour nearest to the pot, or the tied colours, who play again and are then `among`.

    Distances that differ by no more than `tolerance_mm` are tied.

    >>> position = winkeye.position_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> print(*winkeye.squidge_off_leaders(position))
    blue
    """
    distances = {colour: min(map(_from_pot_mm, position.winks_of(colour)), default=math.inf) for colour in among}
    nearest = min(distances.values())
    return tuple(colour for colour, distance in distances.items() if distance <= nearest + tolerance_mm + 1e-9)


def _from_pot_mm(wink: Wink) -> float:
    """From the wink's near edge. Potted beats all, and a wink that isn't in play beats none."""
    if wink.state is State.POTTED:
        return -math.inf
    if not wink.in_play or wink.mm is None:
        return math.inf
    return math.hypot(*wink.mm) - wink.size.radius_mm - POT_BASE_RADIUS_MM
