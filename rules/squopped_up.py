"""A side with nothing to play, and its opponents' free turns."""

from dataclasses import dataclass

from winkeye.rules.position import Position
from winkeye.rules.sides import Side


@dataclass(frozen=True)
class SquoppedUp:
    side: Side
    free_turns: int
    # False until the turn in progress ends, since that is not one of the free turns.
    counting: bool = True


def is_squopped_up(position: Position, side: Side) -> bool:
    """Every unpotted wink of both colours is squopped. After a pot-out no squop lasts."""
    return not any(map(position.can_play, side.colours)) and not position.potted_out


def free_turns(position: Position, side: Side) -> int:
    """One for each of the side's winks in play that is in no pile."""
    return sum(wink.in_play and not position.is_in_pile(wink) for wink in position.winks_of(*side.colours))


def count_free_turns(position: Position, mid_turn: bool = False) -> SquoppedUp | None:
    for side in Side:
        if is_squopped_up(position, side):
            return SquoppedUp(side, free_turns(position, side.opponents), counting=not mid_turn)
    return None


def is_deadlocked(position: Position) -> bool:
    """No wink on either side is playable, which takes a cycle of squops."""
    return all(is_squopped_up(position, side) for side in Side)
