"""A game's open doubts. They travel as the `doubts` field of the event that gave the position."""

from collections.abc import Mapping, Sequence
from typing import Any

from winkeye.readings.reading import Reading
from winkeye.readings.reading_json import doubt_to_json, read_doubts
from winkeye.rules.formats.fields import Field
from winkeye.rules.formats.position_json import Json
from winkeye.rules.play.events import Amend, Author, Call, Correction, End, Event, Shot, Start
from winkeye.rules.play.game import Game, Step
from winkeye.rules.position import OPENING_POSITION, State


def doubt_fields(reading: Reading) -> Json:
    """The `extras` of an event whose position is this reading's."""
    return {"doubts": [doubt_to_json(doubt) for doubt in reading.doubts], "whole_mat": reading.whole_mat}


def check_doubts(event: Event) -> None:
    _reading(event.extras)


def position_step(game: Game) -> Step | None:
    """The event that gave the present position."""
    return next((step for step in game.steps_back() if step.stands and _gives_position(step)), None)


def present_reading(game: Game) -> Reading:
    """The present position with the doubts that nobody has answered, by a typed result or an umpire's call either."""
    step = position_step(game)
    if step is None or game.state.typed_score:
        return Reading(game.state.position)
    reading = _reading(step.event.extras)
    called = [
        {later.event.over, later.event.under}
        for later in game.steps_back()
        if later.index > step.index and later.stands and isinstance(later.event, Call)
    ]
    doubts = tuple(doubt for doubt in reading.doubts if set(doubt.winks) not in called)
    return Reading(game.state.position, doubts, reading.whole_mat)


def is_provisional(game: Game) -> bool:
    """A doubt is open, or some of the mat or its winks weren't seen and nobody has confirmed the position."""
    reading, step = present_reading(game), position_step(game)
    if step is None or game.state.typed_score:
        return False
    unseen = not reading.whole_mat or any(wink.state is State.UNSEEN for wink in reading.position.winks)
    return bool(reading.doubts) or (unseen and not step.event.extras.get("confirmed"))


def settling(game: Game, index: int, picks: Sequence[int]) -> list[Event]:
    """An answer amends the shot that was in doubt, so a wink that proves to be potted earns its extra shot."""
    return _amending(game, present_reading(game).settled(index, picks))


def confirming(game: Game) -> list[Event]:
    """Takes the best guess for every open doubt."""
    return _amending(game, Reading(game.state.position), confirmed=True) if is_provisional(game) else []


def _amending(game: Game, reading: Reading, **more: bool) -> list[Event]:
    step = position_step(game)
    extras = doubt_fields(reading) | more
    return [Amend(time_s=game.time_s, event=step.index, position=reading.position, extras=extras)] if step else []


def _gives_position(step: Step) -> bool:
    match step.event:
        case Shot() | Correction(by=Author.CAMERA):
            return not step.before.is_over
        case Correction(position=position) | Start(position=position) | End(position=position):
            return position is not None
    return False


def _reading(extras: Mapping[str, Any]) -> Reading:
    field = Field(dict(extras), "bad_event", "The event")
    whole_mat = field["whole_mat"].optional(Field.boolean) is not False
    return Reading(OPENING_POSITION, read_doubts(field["doubts"], OPENING_POSITION), whole_mat)
