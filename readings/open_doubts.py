"""A game's open doubts. They travel as the `doubts` field of the event that gave the position."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from winkeye.readings.reading import Reading
from winkeye.rules.formats.event_json import read_doubt_fields
from winkeye.rules.formats.fields import Field
from winkeye.rules.play.events import Amend, Author, Call, Correction, End, Event, Shot, Start
from winkeye.rules.play.game import Game, Step
from winkeye.rules.position import State

AnyEvent = TypeVar("AnyEvent", bound=Event)

_NEVER_OFF = (State.POTTED, State.UNPLAYED)

ANSWER = "answer"
"""The field of an amend that has the question which it answered, and the answer."""


def with_doubts(event: AnyEvent, reading: Reading) -> AnyEvent:
    """For an event whose position is this reading's."""
    return event.restated(doubts=reading.doubts, whole_mat=reading.whole_mat)


def check_doubts(event: Event) -> None:
    """Refuses an event that came with doubts that couldn't be read."""
    if event.doubts is None:
        read_doubt_fields(Field(dict(event.extras), "bad_event", "The event"))


def position_step(game: Game) -> Step | None:
    """The event that gave the present position."""
    return next((step for step in game.steps_back() if step.stands and gives_position(step)), None)


def present_reading(game: Game) -> Reading:
    """The present position with the doubts that nobody has answered, by a typed result or an umpire's call either."""
    step = position_step(game)
    if step is None or game.state.typed_score:
        return Reading(game.state.position)
    reading = Reading(game.state.position, step.event.doubts or (), step.event.whole_mat is not False)
    if isinstance(step.event, End) and step.event.position is None:
        # It saw nothing new, so its doubts are added to those that were open.
        before = present_reading(Game(game.heading, step.previous))
        doubts = tuple(dict.fromkeys((*reading.doubts, *before.doubts)))
        reading = replace(reading, doubts=doubts, whole_mat=before.whole_mat)
    called = [
        {later.event.over, later.event.under}
        for later in game.steps_back()
        if later.index > step.index and later.stands and isinstance(later.event, Call)
    ]
    return reading.updated(reading.position, called=called) if called else reading


def reading_after(game: Game, step: Step) -> Reading:
    return present_reading(Game(game.heading, step))


def is_provisional(game: Game) -> bool:
    """A doubt is open, or some of the mat or its winks weren't seen and nobody has confirmed the position."""
    reading, step = present_reading(game), position_step(game)
    if step is None or game.state.typed_score:
        return False
    unseen = not reading.whole_mat or any(wink.state is State.UNSEEN for wink in reading.position.winks)
    return bool(reading.doubts) or (unseen and not step.event.confirmed)


def settling(game: Game, index: int, picks: Sequence[int]) -> list[Amend]:
    """An answer amends the shot that was in doubt, so a wink that proves to be potted earns its extra shot."""
    reading = present_reading(game)
    settled, doubt = reading.settled(index, picks), reading.doubts[index]
    given = (f"{choice.label} {choice.answers[pick].label}" for choice, pick in zip(doubt.choices, picks, strict=True))
    words = f"{doubt.message} {'; '.join(map(str.strip, given)) or 'It is right as drawn'}"
    return [replace(amend, extras={ANSWER: words}) for amend in amending(game, settled)]


def amending(game: Game, reading: Reading, confirmed: bool | None = None) -> list[Amend]:
    step = position_step(game)
    return [replace(amend_to(step, reading, game.time_s), confirmed=confirmed)] if step else []


def amend_to(step: Step, reading: Reading, time_s: float) -> Amend:
    """Makes this the reading that the event gave."""
    amend = Amend(time_s=time_s, event=step.index, position=reading.position)
    return with_doubts(keeping_off_mat_true(amend, step), reading)


def keeping_off_mat_true(amend: Amend, step: Step) -> Amend:
    """A wink that proves to be in the pot, or not to have been played, didn't go off."""
    if not isinstance(shot := step.event, Shot) or amend.position is None:
        return amend
    said = shot.off_mat if amend.off_mat is None else amend.off_mat
    were, are = shot.position.completed(), amend.position.completed()
    changed = {each for each in said if are.wink(each).state is not were.wink(each).state}
    off = tuple(each for each in said if each not in changed or are.wink(each).state not in _NEVER_OFF)
    return amend if off == said else replace(amend, off_mat=off)


def gives_position(step: Step) -> bool:
    match step.event:
        case Shot() | Correction(by=Author.CAMERA):
            return not step.before.is_over
        case End(by=Author.CAMERA) if step.before.is_over or not step.state.is_over:
            return False
        case End(position=position, doubts=doubts):
            return position is not None or bool(doubts)
        case Correction(position=position) | Start(position=position):
            return position is not None
    return False
