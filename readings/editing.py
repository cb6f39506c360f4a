"""A person's changes to a reading. Each closes the questions that it answers, and no others."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from winkeye.readings.doubts import Answer, Choice, Doubt
from winkeye.readings.reading import Reading
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, TOURNAMENT_MAT, Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.movement import LEAST_MOVE_MM, distance_mm
from winkeye.rules.position import Position, Squop, State, Wink


class Action(StrEnum):
    MOVE = "move"
    POT = "pot"
    UNPLAY = "unplay"
    FREE = "free"
    OVER = "over"
    UNDER = "under"
    APART = "apart"


@dataclass(frozen=True)
class Edit:
    action: Action
    wink: str
    mm: Point | None = None
    other: str | None = None


def edited(reading: Reading, changes: Iterable[Edit]) -> Reading:
    for change in changes:
        position = _changed(reading.position.completed(), change)
        doubts = tuple(filter(None, (_still_open(doubt, change, position) for doubt in reading.doubts)))
        # A close-up is as good as a whole mat once a person has accounted for every wink outside it.
        accounted_for = _has_unseen(reading.position) and not _has_unseen(position)
        reading = Reading(position, doubts, reading.whole_mat or accounted_for)
    return reading.in_order()


def _changed(position: Position, change: Edit) -> Position:
    wink = _named(position, change.wink)
    match change.action:
        case Action.MOVE if change.mm is None:
            raise WinkeyeError("bad_request", f"Moving {wink.id} needs a place. Give mm.")
        case Action.MOVE if change.mm and math.hypot(*change.mm) > POT_BASE_RADIUS_MM:
            return _moved(position, wink, change.mm)
        case Action.MOVE | Action.POT:
            return _alone(position, _unplaced(wink, State.POTTED))
        case Action.UNPLAY:
            return _alone(position, wink if wink.state is State.UNPLAYED else _unplaced(wink, State.UNPLAYED))
        case Action.FREE:
            return _alone(position, _in_play(wink))
    other = _named(position, change.other)
    if other is wink:
        raise WinkeyeError("bad_request", f"{wink.id} can't squop itself. Name two different winks.")
    if change.action is Action.APART:
        return position.with_call(wink.id, other.id, squopped=False)
    if not other.in_play:
        position = _alone(position, other := _in_play(other))
    if not wink.in_play or -(_overlap_mm(wink, other) or 0.0) > LEAST_MOVE_MM:
        position = _alone(position, _unplaced(wink, State.FREE))
    over, under = (wink, other) if change.action is Action.OVER else (other, wink)
    return position.with_call(over.id, under.id, squopped=True)


def _moved(position: Position, was: Wink, mm: Point) -> Position:
    """It lands on top of what it now overlaps, but keeps its place in a pile that it hasn't left."""
    waiting = was.state is State.UNPLAYED and TOURNAMENT_MAT.behind_baseline_mm(mm) > 0
    wink = replace(was, state=State.UNPLAYED if waiting else State.FREE, seen=True, mm=mm, pixel=None)
    nudged = was.mm is not None and math.dist(was.mm, mm) < was.size.radius_mm
    old = {frozenset((squop.over, squop.under)): squop for squop in position.squops}
    rest, squops = _alone(position, wink), []
    for other in (other for other in position.winks if other.id != wink.id):
        squop, overlap_mm = old.get(frozenset((wink.id, other.id))), _overlap_mm(wink, other)
        if overlap_mm is None and squop and nudged:
            squops.append(squop)
        elif overlap_mm is not None and overlap_mm > 0:
            squops.append(replace(squop or Squop(wink.id, other.id), overlap_mm=overlap_mm))
    return Position.of(rest.winks, [*rest.squops, *squops])


def _alone(position: Position, wink: Wink) -> Position:
    winks = (wink if each.id == wink.id else each for each in position.winks)
    return Position.of(winks, (squop for squop in position.squops if wink.id not in (squop.over, squop.under)))


def _unplaced(wink: Wink, state: State) -> Wink:
    return replace(wink, state=state, seen=False, mm=None, pixel=None)


def _in_play(wink: Wink) -> Wink:
    on_baseline = (
        wink.state is State.UNPLAYED and wink.mm and TOURNAMENT_MAT.behind_baseline_mm(wink.mm) < LEAST_MOVE_MM
    )
    return replace(wink, state=State.FREE) if wink.in_play or on_baseline else _unplaced(wink, State.FREE)


def _overlap_mm(one: Wink, other: Wink) -> float | None:
    apart = distance_mm(one, other)
    return None if apart is None else one.size.radius_mm + other.size.radius_mm - apart


def _named(position: Position, wink_id: str | None) -> Wink:
    if all(wink.id != wink_id for wink in position.winks):
        raise WinkeyeError("bad_request", 'A change names no wink of the set. Give an id such as "blue-1".')
    return position.wink(str(wink_id))


def _has_unseen(position: Position) -> bool:
    return any(wink.state is State.UNSEEN for wink in position.winks)


def _still_open(doubt: Doubt, change: Edit, position: Position) -> Doubt | None:
    about = {change.wink, change.other or change.wink}
    if about.isdisjoint(doubt.winks):
        return doubt
    if not doubt.choices:
        winks = tuple(wink for wink in doubt.winks if wink != change.wink)
        return replace(doubt, winks=winks) if winks else None
    choices = tuple(filter(None, (_narrowed(choice, change, position) for choice in doubt.choices)))
    return replace(doubt, choices=choices) if choices else None


def _narrowed(choice: Choice, change: Edit, position: Position) -> Choice | None:
    """Only the answers that fit the change, and only while one of them says something that the position doesn't."""
    about = {change.wink, change.other or change.wink}
    placed = set() if change.action is Action.APART else about
    fitting = [answer for answer in choice.answers if _fits(answer, placed, position)] or choice.answers
    answers = [
        replace(
            answer,
            winks=tuple(wink for wink in answer.winks if wink.id not in placed),
            squops=tuple(squop for squop in answer.squops if not about <= {squop.over, squop.under}),
            apart=tuple(pair for pair in answer.apart if not about <= set(pair)),
        )
        for answer in fitting
    ]
    news = [answer for answer in answers if _facts(answer.applied_to(position)) != _facts(position)]
    as_it_is = [answer for answer in answers if answer not in news] or [Answer("As it is drawn")]
    return replace(choice, answers=(as_it_is[0], *news)) if news else None


def _fits(answer: Answer, placed: Collection[str], position: Position) -> bool:
    pairs = [(wink, position.wink(wink.id)) for wink in answer.winks if wink.id in placed]
    return all(said.state is real.state or (said.in_play and real.in_play) for said, real in pairs)


def _facts(position: Position) -> tuple[list[State], set[tuple[str, str]]]:
    return [wink.state for wink in position.winks], {(squop.over, squop.under) for squop in position.squops}
