"""What a change looks like: one shot, several, or the work of a hand."""

import math
from collections.abc import Iterator

from winkeye.rules.equipment import Colour
from winkeye.rules.movement import LEAST_MOVE_MM
from winkeye.rules.play.state import GameState, Phase, PlayedShot
from winkeye.rules.play.turns import out_of_turn
from winkeye.rules.position import Position, State, Wink
from winkeye.rules.sides import next_colour
from winkeye.vision.tracking.change import Change

# A wink that another strikes lay within about two large winks' widths of where it started, or of where it came to rest.
STRIKING_DISTANCE_MM = 60.0
# Clear of a large pile, which is as far as desquopping takes a wink.
LONGEST_DESQUOP_MM = 70.0
# A hand puts a wink where it should be to within this.
HAND_ERROR_MM = 10.0
# A third of the set. If more have moved, and not by one shot, it is likelier a sweep than a gap in the frames.
MOST_MOVED_UNSEEN = 8


def has_really_moved(change: Change) -> bool:
    """More than a wink settling, or being read a little differently."""
    return any(change.distance_mm(wink_id) >= LEAST_MOVE_MM for wink_id in change.moved) or any(
        change.before.wink(wink_id).state is not change.position.wink(wink_id).state for wink_id in change.moved
    )


def is_another_shot(change: Change, state: GameState) -> bool:
    """Not a nudge, or a wink of the last shot being placed better."""
    is_play = not is_desquopping(change, state) and not is_clearing_up(change, state)
    return is_play and any(change.distance_mm(wink_id) >= HAND_ERROR_MM for wink_id in change.moved)


def is_measured_anew(change: Change) -> bool:
    """Whether it is no more than a new calibration would make of the same position."""
    before, after = change.before, change.position
    is_same = all(wink.state is after.wink(wink.id).state for wink in before.winks)
    return is_same and all(change.distance_mm(wink_id) < HAND_ERROR_MM for wink_id in change.moved)


def colour_played(change: Change, state: GameState) -> Colour:
    """The first in turn that could have made the shot. A wink that is played on a pile may itself stay put."""
    before = change.before
    movers = [before.wink(wink_id) for wink_id in change.moved]
    on_top = [before.wink(squop.over) for squop in before.squops if squop.under in change.moved]
    free, above = ({wink.colour for wink in winks if wink.is_playable} for winks in (movers, on_top))
    if state.to_play in free | above:
        return state.to_play
    colours = free or above or {wink.colour for wink in movers}
    return next(colour for colour in _in_turn(state.to_play or Colour.BLUE) if colour in colours)


def brought_in_unnoticed(change: Change, state: GameState) -> frozenset[str]:
    """A wink of the colour to play that was in its corner at the last shot, and has turned up alone in the field."""
    last, position = state.last_shot, change.position
    if last is None or last.colour is state.to_play:
        return frozenset()
    waiting = (position.wink(i) for i in change.turned_up if last.before.wink(i).state is State.UNPLAYED)
    alone = (wink for wink in waiting if wink.state is State.FREE and wink.mm and not position.is_in_pile(wink))
    late = frozenset(wink.id for wink in alone if wink.colour is state.to_play) - change.unconfirmed
    return late if len(late) == 1 else frozenset()


def is_one_shot(change: Change, was_watched: bool = True) -> bool:
    """Whether one wink could have set all the others moving. Unwatched, they must have been in one pile."""
    movers = [wink_id for wink_id in change.moved if change.distance_mm(wink_id) >= LEAST_MOVE_MM]
    if sum(change.before.wink(wink_id).state is State.UNPLAYED for wink_id in movers) > 1:
        return False
    return not movers or any(set_moving_by(first, change, was_watched) >= set(movers) for first in movers)


def set_moving_by(first: str, change: Change, was_watched: bool = True) -> set[str]:
    """The wink, and all of those that moved which it could have struck, or had struck by another."""
    struck = [first]
    for striker in struck:
        struck += [other for other in change.moved - set(struck) if _could_strike(striker, other, change, was_watched)]
    return set(struck)


def is_desquopping(change: Change, state: GameState) -> bool:
    """After a pot-out, winks are moved off each other at the same distance from the pot."""
    if state.phase is not Phase.POT_OUT:
        return False
    moves = [(change.before.wink(wink_id), change.position.wink(wink_id)) for wink_id in change.moved]
    if not all(was.mm and now.mm for was, now in moves):
        return False
    is_undoing_squops = len(change.position.squops) < len(change.before.squops)
    if is_undoing_squops and (len(moves) > 1 or change.distance_mm(moves[0][0].id) < 2 * LONGEST_DESQUOP_MM):
        return True
    return all(
        _is_touching(was, change.before)
        and change.distance_mm(was.id) < LONGEST_DESQUOP_MM
        and abs(_from_pot_mm(was) - _from_pot_mm(now)) < HAND_ERROR_MM / 2
        for was, now in moves
    )


def sent_by(shot: PlayedShot) -> set[str]:
    """The winks that it moved by more than a hand's error."""
    return {wink.id for wink in shot.after.winks if not is_near(wink, shot.before.wink(wink.id), HAND_ERROR_MM)}


def is_putting_back(change: Change, state: GameState) -> bool:
    """Whether the winks of the last shot, and no others, are back where they were before it."""
    shot = state.last_shot
    if shot is None:
        return False
    is_back = all(is_near(wink, shot.before.wink(wink.id), HAND_ERROR_MM) for wink in change.position.winks)
    has_gone_far = any(change.distance_mm(wink_id) > 2 * HAND_ERROR_MM for wink_id in sent_by(shot))
    return is_back and has_gone_far and (bool(state.flags) or shot.colour is not state.to_play)


def is_clearing_up(change: Change, state: GameState) -> bool:
    """The pot is emptied, winks are gathered up, or piles are taken apart where no shot could have done it."""
    before, after = change.before, change.position
    unpotted = sum(before.wink(wink_id).state is State.POTTED for wink_id in change.turned_up)
    gathered = sum(after.wink(wink_id).state in (State.UNSEEN, State.UNPLAYED) for wink_id in change.moved)
    potted = sum(after.wink(wink_id).state is State.POTTED for wink_id in change.moved)
    cornered = sum(after.wink(wink_id).state is State.UNPLAYED for wink_id in change.moved)
    if unpotted > 1 or cornered > 1 or gathered + potted > 2:
        return True
    if not change.moved or state.due is None:
        return False
    if state.phase is Phase.ROUNDS and out_of_turn(state.due, colour_played(change, state), before).is_past_last_round:
        return True
    if is_one_shot(change):
        return False
    from_piles = all(before.is_in_pile(before.wink(wink_id)) for wink_id in change.moved)
    opened = len(before.squops) - len(after.squops)
    return gathered > 1 or (opened > 1 and (from_piles or not after.squops)) or len(change.moved) > MOST_MOVED_UNSEEN


def borne_out(change: Change, state: GameState) -> set[str]:
    """Winks that the last shot was thought to pot, or to leave on the mat, now that the right colour has played next.

    The players could see into the pot, and would have put back a wink that went off.
    """
    last = state.last_shot
    if last is None or not has_really_moved(change) or colour_played(change, state) is not state.to_play:
        return set()
    mine = (wink for wink in last.after.winks_of(last.colour) if wink.state is not State.UNSEEN)
    return {w.id for w in mine if w.id not in change.moved and not is_near(w, last.before.wink(w.id), LEAST_MOVE_MM)}


def is_by_the_edge(change: Change, wink_id: str) -> bool:
    mm = change.position.wink(wink_id).mm
    return mm is not None and change.after.is_by_the_edge(change.after.on_mat_mm(mm))


def _in_turn(colour: Colour) -> Iterator[Colour]:
    for _ in Colour:
        yield colour
        colour = next_colour(colour)


def _could_strike(striker: str, struck: str, change: Change, was_watched: bool) -> bool:
    was, now, target = change.before.wink(striker), change.position.wink(striker), change.before.wink(struck)
    if target.mm is None or target.state is State.UNPLAYED:
        return target.in_play
    if not was_watched:
        return is_near(was, target, was.size.radius_mm + target.size.radius_mm) and was.in_play
    # In between, a wink is in the air.
    ends = [point for point in (was.mm, (0.0, 0.0) if now.state is State.POTTED else now.mm) if point]
    return not ends or min(math.dist(target.mm, end) for end in ends) < STRIKING_DISTANCE_MM


def _from_pot_mm(wink: Wink) -> float:
    return math.hypot(*wink.mm) if wink.mm else math.inf


def _is_touching(wink: Wink, position: Position) -> bool:
    return any(
        other.in_play and other.id != wink.id and is_near(wink, other, wink.size.radius_mm + other.size.radius_mm + 2)
        for other in position.winks
    )


def is_near(one: Wink, other: Wink, within_mm: float) -> bool:
    if one.in_play and other.in_play and one.mm and other.mm:
        return math.dist(one.mm, other.mm) < within_mm
    return one.state is other.state
