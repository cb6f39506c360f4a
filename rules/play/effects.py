"""What each event does to a game."""

from dataclasses import replace
from typing import NoReturn

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play import turns
from winkeye.rules.play.clock import Clock
from winkeye.rules.play.events import (
    Author,
    Call,
    Correction,
    End,
    Event,
    Pass,
    Pause,
    Result,
    Resume,
    SetTurn,
    Shot,
    Start,
)
from winkeye.rules.play.flags import Flag, FlagKind, flags_for_colour, flags_for_shot
from winkeye.rules.play.state import GameState, Phase, PlayedShot
from winkeye.rules.play.turns import LAST_ROUND, Turn
from winkeye.rules.position import Position, State
from winkeye.rules.pot_out import finishing_order


def after_event(state: GameState, event: Event, index: int) -> GameState:
    """The state after the event with this index. Amends, undos and rulings have been applied to it already."""
    state = _at(state, event.happened_s)
    match event:
        case Shot() | Pass() | Correction(by=Author.CAMERA) | End(by=Author.CAMERA) if state.is_over:
            return _flagged(state, Flag(FlagKind.NO_EFFECT, index, "The game was over, so the result stands."))
        case End(by=Author.CAMERA) if state.last_shot is None:
            pass
        case Start():
            state = _start(state, event, index)
        case Shot() | Pass():
            state = _shot_or_pass(state, event, index)
        case Pause():
            state = replace(state, clock=state.clock.paused())
        case Resume() if state.clock.has_started:
            state = replace(state, clock=state.clock.running())
        case Correction():
            state = _correction(state, event, index)
        case SetTurn():
            state = _set_turn(state, event, index)
        case Call():
            state = _call(state, event, index)
        case End():
            state = _end(state, event, index)
        case Result():
            state = replace(state, typed_score=event.score)
    return replace(state, clock=state.clock.paused()) if state.is_over else _at(state, event.happened_s)


def refuse(index: int, field: str, problem: str) -> NoReturn:
    raise WinkeyeError("bad_event", f"Event {index}, field {field}: {problem}")


def _at(state: GameState, time_s: float) -> GameState:
    """When time runs out, the turn being played falls in round 0."""
    clock = state.clock.at(time_s)
    if clock.is_up and state.phase is Phase.TIMED and state.turn:
        return replace(state, clock=clock, due=replace(state.turn, round=0))
    return state if clock == state.clock else replace(state, clock=clock)


def _start(state: GameState, start: Start, index: int) -> GameState:
    first = start.first or state.first
    if first is None:
        refuse(index, "first", "missing. Give the colour that won the squidge-off.")
    if state.last_shot:
        refuse(index, "type", "play has begun, so this game can't start again. Start a new game, or undo its shots.")
    fresh = replace(state, clock=Clock(state.clock.limit_s, state.clock.now_s).running(), due=Turn(first, first))
    return _corrected(fresh, start.position or state.position)


def _turn_in_play(state: GameState, index: int) -> Turn:
    if state.due is None:
        refuse(index, "type", "nobody has won the squidge-off yet. Give first, or put a start event before this one.")
    return state.turn or state.due


def _shot_or_pass(state: GameState, event: Shot | Pass, index: int) -> GameState:
    turn, before, flags = _turn_in_play(state, index), state.position, []
    colour = event.colour or turn.colour
    if colour is not turn.colour and not turn.nominating:
        flags.append(Flag(FlagKind.OUT_OF_TURN, index, f"It was {turn.colour}'s turn, but {colour} took it."))
        turn = turns.out_of_turn(state.due or turn, colour, before)

    if isinstance(event, Shot):
        after = event.position.completed()
        for wink_id in event.off_mat:
            if after.wink(wink_id).state is State.POTTED:
                refuse(index, "off_mat", f"{wink_id} is potted, so it didn't go off. Change one or the other.")
        flags += flags_for_shot(index, before, after, event.off_mat)
        if not turn.nominating:
            flags += flags_for_colour(index, colour, before, after)
        due = turns.after_shot(turn, colour, before, after, event.off_mat)
        number = state.last_shot.number + 1 if state.last_shot else 1
        state = replace(
            state,
            clock=state.clock.running(),
            position=after,
            finished=finishing_order(state.finished, after),
            last_shot=PlayedShot(number, index, colour, before, after, event.off_mat),
        )
    else:
        due = turns.after_pass(turn, before)
        state = replace(state, clock=state.clock.running()) if state.clock.has_started else state

    if due.nominating and not due.begun:
        message = f"{colour.capitalize()} failed to free, so {due.colour} plays a colour of its choice."
        flags.append(Flag(FlagKind.FAILURE_TO_FREE, index, message))
    return replace(state, due=due, flags=tuple(flags))


def _correction(state: GameState, correction: Correction, index: int) -> GameState:
    if len(correction.position.potted_out.difference(*state.finished)) > 1:
        message = "Several colours have potted out unseen. They share their places unless the order is given."
        state = _flagged(state, Flag(FlagKind.FINISHING_ORDER_UNKNOWN, index, message))
    if correction.gap:
        state = _flagged(state, Flag(FlagKind.GAP, index, "Shots may have been missed. Check whose turn it is."))
    return _corrected(state, correction.position)


def _set_turn(state: GameState, event: SetTurn, index: int) -> GameState:
    turn = _turn_in_play(state, index)
    up = turn.squopped_up
    if up:
        up = replace(up, counting=True, free_turns=up.free_turns if event.free_turns is None else event.free_turns)
    round_ = turn.round if event.round is None else event.round
    due = Turn(
        turn.first,
        event.colour,
        event.shots,
        round=None if round_ is None or (event.timed and not state.clock.is_up) else min(round_, LAST_ROUND),
        losing_a_shot=turn.losing_a_shot - {event.colour},
        squopped_up=up,
    )
    return _unflagged(replace(state, due=due), FlagKind.GAP)


def _call(state: GameState, call: Call, index: int) -> GameState:
    for wink in map(state.position.wink, (call.over, call.under)):
        if not wink.in_play:
            message = f"{wink.id} is {wink.state}, so the call changes nothing."
            return _flagged(state, Flag(FlagKind.NO_EFFECT, index, message, (wink.id,)))
    return _corrected(state, state.position.with_call(call.over, call.under, call.squopped))


def _end(state: GameState, end: End, index: int) -> GameState:
    position = end.position or state.position
    unplaced = position.potted_out.difference(*state.finished, *end.finishing_order)
    by_hand = end.by is Author.PERSON
    if len(unplaced) > 1:
        refuse(index, "finishing_order", f"{' and '.join(sorted(unplaced))} have potted out. List them in order.")
    if end.finishing_order:
        state = _unflagged(state, FlagKind.FINISHING_ORDER_UNKNOWN)
    state = replace(state, ended_by_hand=by_hand, mat_cleared=not by_hand)
    return _corrected(replace(state, declared_order=end.finishing_order, typed_score=None), position)


def _corrected(state: GameState, position: Position) -> GameState:
    position = position.completed()
    due = turns.after_correction(state.due, position) if state.due else None
    return replace(state, position=position, due=due, finished=finishing_order(state.finished, position))


def _flagged(state: GameState, flag: Flag) -> GameState:
    """Only the newest of a kind is kept, so that the state stays small however many arrive."""
    return replace(state, flags=(*_unflagged(state, flag.kind).flags, flag))


def _unflagged(state: GameState, kind: FlagKind) -> GameState:
    return replace(state, flags=tuple(flag for flag in state.flags if flag.kind is not kind))
