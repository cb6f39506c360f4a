"""What looks wrong. A flag refuses nothing: the shot stands until an event reverses it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum

from winkeye.rules.equipment import Colour
from winkeye.rules.movement import distance_mm, moves
from winkeye.rules.position import Position, State

PUT_BACK_CLEARANCE_MM = 100.0


class FlagKind(StrEnum):
    OUT_OF_TURN = "out_of_turn"
    SQUOPPED_WINK_MOVED = "squopped_wink_moved"
    OTHER_COLOUR_MOVED = "other_colour_moved"
    PUT_BACK_TOO_CLOSE = "put_back_too_close"
    LEFT_THE_POT = "left_the_pot"
    FAILURE_TO_FREE = "failure_to_free"
    GAP = "gap"
    FINISHING_ORDER_UNKNOWN = "finishing_order_unknown"
    NO_EFFECT = "no_effect"


@dataclass(frozen=True)
class Flag:
    kind: FlagKind
    event: int
    message: str
    winks: tuple[str, ...] = ()


def flags_for_shot(event: int, before: Position, after: Position, off_mat: Collection[str]) -> Iterator[Flag]:
    """Only what still pictures can show. How a shot was struck is for an umpire."""
    moved = moves(before, after)
    if len(moved) == 1 and _is_squopped_wink_moved_alone(moved[0][0].id, before):
        wink = moved[0][0]
        yield Flag(FlagKind.SQUOPPED_WINK_MOVED, event, f"Only a {wink.name} moved, and it was squopped.", (wink.id,))

    for was, _ in moved:
        if was.state is State.POTTED and after.count(was.colour, was.state) < before.count(was.colour, was.state):
            yield Flag(FlagKind.LEFT_THE_POT, event, f"A {was.name} was in the pot, so it goes back in.", (was.id,))

    for wink_id in off_mat:
        if neighbour := _nearest_within_clearance(wink_id, after):
            one, other = after.wink(wink_id).name, after.wink(neighbour).name
            message = f"A {one} was put back within {PUT_BACK_CLEARANCE_MM:.0f} mm of a {other}."
            yield Flag(FlagKind.PUT_BACK_TOO_CLOSE, event, message, (wink_id, neighbour))


def flags_for_colour(event: int, colour: Colour, before: Position, after: Position) -> Iterator[Flag]:
    """A wink of the colour in turn may have been played unnoticed if its place isn't known."""
    moved = [was for was, _ in moves(before, after)]
    own = (wink for position in (before, after) for wink in position.winks_of(colour) if wink.is_playable)
    if len(moved) != 1 or moved[0].colour is colour or moved[0].state is not State.FREE or before.potted_out:
        return
    if all(wink.state is State.UNPLAYED or (wink.mm and wink.seen) for wink in own):
        message = f"Only a {moved[0].name} moved, and it was {colour}'s shot."
        yield Flag(FlagKind.OTHER_COLOUR_MOVED, event, message, (moved[0].id,))


def _is_squopped_wink_moved_alone(wink_id: str, before: Position) -> bool:
    """A wink on top of it may have been played unnoticed if its place isn't known."""
    above = [before.wink(squop.over) for squop in before.squops if squop.under == wink_id]
    return bool(above) and all(wink.mm and wink.seen for wink in above) and not before.potted_out


def _nearest_within_clearance(wink_id: str, position: Position) -> str | None:
    wink = position.wink(wink_id)
    gaps = [
        (apart - wink.size.radius_mm - other.size.radius_mm, other.id)
        for other in position.winks
        if other is not wink and other.state is not State.POTTED and (apart := distance_mm(wink, other)) is not None
    ]
    return min(gaps)[1] if gaps and min(gaps)[0] < PUT_BACK_CLEARANCE_MM else None
