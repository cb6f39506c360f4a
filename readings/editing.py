"""A person's changes to a reading. Each closes the questions that it answers, and no others."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Protocol, Self, TypeVar

from winkeye.rules.doubts import Doubt
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, TOURNAMENT_MAT, Mat, Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.position_json import read_point
from winkeye.rules.movement import LEAST_MOVE_MM, distance_mm
from winkeye.rules.position import Position, Squop, State, Wink


class Action(StrEnum):
    MOVE = "move"
    OFF = "off"
    POT = "pot"
    UNPLAY = "unplay"
    FREE = "free"
    UNCOVER = "uncover"
    OVER = "over"
    UNDER = "under"
    APART = "apart"


_OF_TWO = (Action.OVER, Action.UNDER, Action.APART)


@dataclass(frozen=True)
class Edit:
    action: Action
    wink: str
    mm: Point | None = None
    other: str | None = None


class Editable(Protocol):
    """A `Reading`, which itself imports this module."""

    @property
    def position(self) -> Position: ...
    @property
    def doubts(self) -> tuple[Doubt, ...]: ...
    def updated(self, position: Position, *, placed: set[str], called: list[tuple[str, str]]) -> Self: ...
    def in_order(self) -> Self: ...


Edited = TypeVar("Edited", bound=Editable)


def edits_from_json(data: object) -> list[Edit]:
    return [
        Edit(
            item["action"].choice(Action),
            item["wink"].word(),
            item["mm"].optional(read_point),
            item["other"].optional(Field.word),
        )
        for item in Field(data, "bad_request", "The changes").items()
    ]


def edited(reading: Edited, changes: Iterable[Edit], mat: Mat = TOURNAMENT_MAT) -> Edited:
    for change in changes:
        before = reading.position.completed()
        after = _changed(before, change, mat)
        called = [*_called(change, before, after), *_ruled_out(change, reading)]
        reading = reading.updated(after, placed=_placed(change, before, after), called=called)
    return reading.in_order()


def _changed(position: Position, change: Edit, mat: Mat) -> Position:
    wink = _named(position, change.wink)
    match change.action:
        case Action.MOVE | Action.OFF if change.mm is None:
            raise WinkeyeError("bad_request", f"Moving {wink.id} needs a place. Give mm.")
        case Action.OFF if change.mm:
            return _moved(position, wink, mat.put_back(change.mm), mat)
        case Action.MOVE if change.mm and math.hypot(*change.mm) > POT_BASE_RADIUS_MM:
            return _moved(position, wink, change.mm, mat)
        case Action.MOVE | Action.POT:
            return _alone(position, wink if wink.state is State.POTTED else _unplaced(wink, State.POTTED))
        case Action.UNPLAY:
            return _alone(position, wink if wink.state is State.UNPLAYED else _unplaced(wink, State.UNPLAYED))
        case Action.UNCOVER if wink.in_play:
            return Position.of(position.winks, (squop for squop in position.squops if squop.under != wink.id))
        case Action.FREE | Action.UNCOVER:
            return _alone(position, _in_play(wink, mat))
    other = _named(position, change.other)
    if other is wink:
        raise WinkeyeError("bad_request", f"{wink.id} can't squop itself. Name two different winks.")
    if change.action is Action.APART:
        return position.with_call(wink.id, other.id, squopped=False)
    if other.state is State.POTTED:
        name = f"The {other.size} {other.colour}"
        raise WinkeyeError("bad_request", f"{name} is in the pot, so it is in no pile. If it isn't, move it out first.")
    if not other.in_play:
        position = _alone(position, other := _in_play(other, mat))
    if not wink.in_play or -(_overlap_mm(wink, other) or 0.0) > LEAST_MOVE_MM:
        position = _alone(position, _unplaced(wink, State.FREE))
    over, under = (wink, other) if change.action is Action.OVER else (other, wink)
    return position.with_call(over.id, under.id, squopped=True)


def _moved(position: Position, was: Wink, mm: Point, mat: Mat) -> Position:
    """It lands on top of what it now overlaps, but keeps its place in a pile that it hasn't left."""
    waiting = was.state is State.UNPLAYED and mat.behind_baseline_mm(mm) > 0
    is_tidying = was.mm and not mat.is_in_field(was.mm) and _is_nudge(was, mm)
    if not (waiting or is_tidying or mat.is_in_field(mm)):
        raise WinkeyeError(
            "out_of_field",
            f"That puts {was.id} off the mat or behind a baseline. Say that it went off, or that it isn't played.",
        )
    wink = replace(was, state=State.UNPLAYED if waiting else State.FREE, seen=True, mm=mm, pixel=None)
    nudged = _is_nudge(was, mm)
    old = {frozenset((squop.over, squop.under)): squop for squop in position.squops}
    rest, squops = _alone(position, wink), []
    for other in (other for other in position.winks if other.id != wink.id):
        squop, overlap_mm = old.get(frozenset((wink.id, other.id))), _overlap_mm(wink, other)
        # A person's call outranks the drawing, so a nudge changes a pair only if it makes or ends an overlap.
        if nudged and was.in_play and _overlaps(was, other) == _overlaps(wink, other):
            squops += [replace(squop, overlap_mm=overlap_mm) if _overlaps(wink, other) else squop] if squop else []
        elif overlap_mm is not None and overlap_mm > 0:
            squops.append(replace(squop or Squop(wink.id, other.id), overlap_mm=overlap_mm))
    return Position.of(rest.winks, [*rest.squops, *squops])


def _alone(position: Position, wink: Wink) -> Position:
    winks = (wink if each.id == wink.id else each for each in position.winks)
    return Position.of(winks, (squop for squop in position.squops if wink.id not in (squop.over, squop.under)))


def _unplaced(wink: Wink, state: State) -> Wink:
    return replace(wink, state=state, seen=False, mm=None, pixel=None)


def _in_play(wink: Wink, mat: Mat) -> Wink:
    on_baseline = wink.state is State.UNPLAYED and wink.mm and mat.behind_baseline_mm(wink.mm) < LEAST_MOVE_MM
    return replace(wink, state=State.FREE) if wink.in_play or on_baseline else _unplaced(wink, State.FREE)


def _overlap_mm(one: Wink, other: Wink) -> float | None:
    apart = distance_mm(one, other)
    return None if apart is None else one.size.radius_mm + other.size.radius_mm - apart


def _overlaps(one: Wink, other: Wink) -> bool:
    return (_overlap_mm(one, other) or 0.0) > 0


def _named(position: Position, wink_id: str | None) -> Wink:
    if all(wink.id != wink_id for wink in position.winks):
        raise WinkeyeError("bad_request", 'A change names no wink of the set. Give an id such as "blue-1".')
    return position.wink(str(wink_id))


def _placed(change: Edit, before: Position, after: Position) -> set[str]:
    """The winks whose whereabouts the change gives. A nudge only tidies the drawing."""
    was, now = before.wink(change.wink), after.wink(change.wink)
    is_nudge = change.action is Action.MOVE and _is_nudge(was, now.mm) and was.in_play == now.in_play
    if is_nudge or change.action is Action.APART:
        return set()
    return {change.wink, change.other} if change.other and change.action in _OF_TWO else {change.wink}


def _called(change: Edit, before: Position, after: Position) -> list[tuple[str, str]]:
    """The pairs of which the change says whether one is on the other: those that it names, changes or parts."""
    pairs = [*_pairs(before) ^ _pairs(after)]
    if change.other and change.action in _OF_TWO:
        pairs.append((change.wink, change.other))
    was, now = before.wink(change.wink), after.wink(change.wink)
    is_alone = change.action in (Action.POT, Action.UNPLAY, Action.FREE) or (was.mm and not now.mm)
    for other in after.winks:
        if is_alone or (now.mm != was.mm and -(_overlap_mm(now, other) or 0.0) > LEAST_MOVE_MM):
            pairs.append((now.id, other.id))
    return pairs


def _ruled_out(change: Edit, reading: Editable) -> list[tuple[str, str]]:
    """To uncover a wink answers each question whose other answers would all put something on it."""
    if change.action is not Action.UNCOVER:
        return []
    pairs = []
    for choice in (choice for doubt in reading.doubts for choice in doubt.choices):
        others = [answer.squops for answer in choice.answers[1:] if not answer.none]
        covers = [[(squop.over, squop.under) for squop in each if squop.under == change.wink] for each in others]
        pairs += [pair for each in covers for pair in each] if all(covers) else []
    return pairs


def _is_nudge(was: Wink, mm: Point | None) -> bool:
    return was.mm is not None and mm is not None and math.dist(was.mm, mm) < was.size.radius_mm


def _pairs(position: Position) -> set[tuple[str, str]]:
    return {(squop.over, squop.under) for squop in position.squops}
