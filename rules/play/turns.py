"""Whose shot it is: extra shots, lost shots, free turns and rounds."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from winkeye.rules.equipment import Colour
from winkeye.rules.position import FULL_SET, Position, State
from winkeye.rules.sides import Side, next_colour
from winkeye.rules.squopped_up import SquoppedUp, count_free_turns, is_deadlocked, is_squopped_up

LAST_ROUND = 5


@dataclass(frozen=True)
class Turn:
    """A colour's turn, with all that earlier turns have left owing."""

    first: Colour
    colour: Colour
    shots: int = 1
    begun: bool = False
    round: int | None = None
    losing_a_shot: frozenset[Colour] = frozenset()
    squopped_up: SquoppedUp | None = None
    # A side that has been freed, and must get a shot before it is squopped up again.
    freed: Side | None = None
    # After a failure to free, the squopped-up colour plays a colour of its choice.
    nominating: bool = False

    @property
    def side(self) -> Side:
        return Side.of(self.colour)

    @property
    def is_against_squopped_up_side(self) -> bool:
        up = self.squopped_up
        return up is not None and up.counting and up.side is not self.side

    @property
    def must_free(self) -> bool:
        return self.is_against_squopped_up_side and self.squopped_up is not None and not self.squopped_up.free_turns

    @property
    def is_past_last_round(self) -> bool:
        return self.round is not None and self.round > LAST_ROUND


def after_shot(turn: Turn, played: Colour, before: Position, after: Position, off_mat: Collection[str]) -> Turn:
    """A turn is one shot, and one more for each wink of its colour potted. Going off costs the next shot."""
    own = _colours_in_turn(turn, played)
    potted = sum(max(0, after.count(colour, State.POTTED) - before.count(colour, State.POTTED)) for colour in own)
    turn = _shot_taken(turn, extra=potted)
    if any(FULL_SET[wink_id].colour in own for wink_id in off_mat):
        if turn.shots:
            turn = replace(turn, shots=turn.shots - 1)
        else:
            turn = replace(turn, losing_a_shot=turn.losing_a_shot | {turn.colour})
    turn = _squopping_up_and_freeing(turn, after)
    return turn if turn.shots else _next_turn(turn, after, played=True)


def after_pass(turn: Turn, position: Position) -> Turn:
    """Any shot may be passed."""
    turn = _shot_taken(turn, extra=0)
    return turn if turn.shots else _next_turn(turn, position, played=True)


def after_correction(turn: Turn, position: Position) -> Turn:
    """A correction is no shot, so it earns and costs nothing. It may show that a side is squopped up, or isn't."""
    if turn.squopped_up and is_squopped_up(position, turn.squopped_up.side):
        return turn
    up = count_free_turns(position, mid_turn=turn.begun)
    return replace(turn, squopped_up=up, freed=None if up else turn.freed, nominating=turn.nominating and turn.begun)


def next_playable(turn: Turn, position: Position) -> Turn:
    """Pass over each colour that has lost its shot or has nothing to play."""
    if is_deadlocked(position):
        return turn
    for _ in range(2 * len(Colour)):  # The first time round uses up every lost shot.
        if _can_be_taken(turn, position) or (turn.is_past_last_round and not position.potted_out):
            break
        turn = _passed_over(turn, position)
    return turn


def out_of_turn(turn: Turn, colour: Colour, position: Position) -> Turn:
    """Play goes on from the colour that played. A camera can't see a pass, so the turns between count as passed."""
    while turn.colour is not colour:
        if turn.freed is turn.side and _can_be_taken(turn, position):
            turn = replace(turn, freed=None)
        turn = _passed_over(turn, position)
    return replace(turn, losing_a_shot=turn.losing_a_shot - {colour})


def _can_be_taken(turn: Turn, position: Position) -> bool:
    if turn.nominating:
        return True
    if turn.colour in turn.losing_a_shot:
        return False
    if out := position.potted_out:  # Every squop is undone by hand.
        return turn.colour not in out
    return position.can_play(turn.colour)


def _colours_in_turn(turn: Turn, played: Colour) -> tuple[Colour, ...]:
    """A nominating colour has no wink of its own to play. If its choice isn't named, it was an opponent's."""
    if turn.nominating and played is turn.colour and turn.squopped_up:
        return turn.side.opponents.colours
    return (played,)


def _shot_taken(turn: Turn, extra: int) -> Turn:
    had_its_shot = turn.freed is turn.side and not turn.nominating
    return replace(turn, shots=turn.shots - 1 + extra, begun=True, freed=None if had_its_shot else turn.freed)


def _squopping_up_and_freeing(turn: Turn, position: Position) -> Turn:
    """The count of free turns is fixed when a side is squopped up, and ends when it is freed."""
    was = turn.squopped_up
    if was and is_squopped_up(position, was.side):
        return turn
    up = count_free_turns(position, mid_turn=True)
    if up and up.side is turn.freed and up.side is not turn.side:
        # Squopped up again before its shot: that is a failure to free, which ends the turn.
        return replace(turn, shots=0, squopped_up=SquoppedUp(up.side, free_turns=0), freed=None)
    return replace(turn, squopped_up=up, freed=was.side if was else turn.freed)


def _passed_over(turn: Turn, position: Position) -> Turn:
    """The turn still counts, in rounds and as a free turn, and uses up a lost shot."""
    return _next_turn(replace(turn, losing_a_shot=turn.losing_a_shot - {turn.colour}), position, played=False)


def _next_turn(turn: Turn, position: Position, played: bool) -> Turn:
    up = turn.squopped_up
    if up and turn.nominating:
        up = count_free_turns(position)
    elif up and turn.is_against_squopped_up_side:
        up = replace(up, free_turns=max(0, up.free_turns - 1))
    elif up:
        up = replace(up, counting=True)

    ends_a_round = turn.colour is turn.first and not position.potted_out
    return replace(
        turn,
        colour=next_colour(turn.colour),
        shots=1,
        begun=False,
        round=turn.round + 1 if turn.round is not None and ends_a_round else turn.round,
        squopped_up=up,
        nominating=played and turn.must_free,
    )
