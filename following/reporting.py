"""The events that bring the recorded game into line with a hypothesis. A record is only ever added to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from winkeye.following.hypotheses import Kind, Step
from winkeye.following.layout import WINKS
from winkeye.rules.doubts import Doubt
from winkeye.rules.movement import LEAST_MOVE_MM, distance_mm
from winkeye.rules.play.events import Amend, Author, Correction, Decision, Event, Ruling, Shot, Start, Undo
from winkeye.rules.position import Position

_SILENT = (Kind.CLEARING,)


@dataclass(frozen=True)
class Told:
    """A step as it was last reported."""

    step: Step
    event: int | None = None
    """Its index in the record, once that is known."""


@dataclass(frozen=True)
class News:
    event: Event
    step: Step | None = None
    """That it tells of for the first time."""


def reportable(history: Sequence[Step]) -> list[Step]:
    return [step for step in history if step.kind not in _SILENT]


def is_same_position(one: Position, other: Position) -> bool:
    return {(s.over, s.under) for s in one.squops} == {(s.over, s.under) for s in other.squops} and all(
        was.state is now.state and (not now.in_play or (distance_mm(was, now) or 0) < LEAST_MOVE_MM)
        for was, now in zip(one.winks, other.winks, strict=True)
    )


@lru_cache(1024)
def is_same_step(one: Step, other: Step) -> bool:
    return one is other or (
        (one.kind, one.colour, one.off_mat) == (other.kind, other.colour, other.off_mat)
        and (one.layout is other.layout or is_same_position(one.layout.position, other.layout.position))
    )


def brought_up_to_date(
    told: Sequence[Told], steps: Sequence[Step], position: Position, now_s: float
) -> tuple[list[Told], list[News]]:
    """Steps of the same kind are amended, so a shot that was missed is inserted by moving the later ones along.

    `position` is the last step's, with all that is known of the unplayed winks. The last event always gives it.
    """
    shared = next((n for n, (a, b) in enumerate(zip(told, steps, strict=False)) if a.step.kind is not b.kind), None)
    shared = min(len(told), len(steps)) if shared is None else shared
    taken_back = (each.event for each in reversed(told[shared:]) if each.step.kind is not Kind.PRACTICE)
    news = [News(Undo(time_s=now_s, event=event)) for event in taken_back if event is not None]
    is_changed = len(told) > shared
    now_told: list[Told] = []
    for number, step in enumerate(steps):
        is_last = number == len(steps) - 1
        shown = position if is_last else None
        if number >= shared:
            if step.kind is Kind.PUT_BACK and (shot := now_told[-1].event) is not None:
                news.append(News(Ruling(time_s=now_s, event=shot, decision=Decision.REPLAY)))
            news.append(News(_event(step, shown or step.layout.position, now_s), step))
            now_told.append(Told(step))
        elif is_same_step(told[number].step, step) and not (is_last and is_changed):
            now_told.append(told[number])
        elif (event := told[number].event) is None or (is_last and len(told) > shared and step.kind is not Kind.SHOT):
            # There is nothing of the camera's to amend, or practice that stands in the record has come after it.
            news += [News(Correction(time_s=now_s, position=position, by=Author.CAMERA), step)] * is_last
            now_told.append(Told(step))
        else:
            is_changed = True
            news.append(News(_amend(event, step, shown or step.layout.position, now_s)))
            now_told.append(Told(step, event))
    return now_told, news


def with_doubts(news: News, doubts: Sequence[Doubt]) -> News:
    return replace(news, event=news.event.restated(doubts=tuple(doubts), whole_mat=True))


def _event(step: Step, position: Position, now_s: float) -> Event:
    if step.kind is Kind.SHOT:
        return Shot(time_s=now_s, played_s=step.time_s, colour=step.colour, position=position, off_mat=_off_mat(step))
    if step.kind is Kind.START:
        return Start(time_s=now_s, played_s=step.time_s, first=step.colour, position=position)
    return Correction(time_s=now_s, position=position, by=Author.CAMERA, gap=step.kind is Kind.GAP)


def _amend(event: int, step: Step, position: Position, now_s: float) -> Amend:
    """The doubts that it had were about another position."""
    off_mat = _off_mat(step) if step.kind is Kind.SHOT else None
    return Amend(time_s=now_s, event=event, colour=step.colour, position=position, off_mat=off_mat, doubts=())


def _off_mat(step: Step) -> tuple[str, ...]:
    return tuple(WINKS[number].id for number in sorted(step.off_mat))
