"""A person's ruling on a past shot, or correction to it, with the events that make the rest of the game agree."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import dropwhile, pairwise, takewhile

from winkeye.readings.carrying import Difference, by_question, carried, question
from winkeye.readings.open_doubts import (
    amend_to,
    gives_position,
    keeping_off_mat_true,
    position_step,
    present_reading,
    reading_after,
    settling,
)
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import Doubt
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Amend, Event, Pass, Revision, Shot, Undo
from winkeye.rules.play.game import Game, Step
from winkeye.rules.play.revisions import check_reference

CONSEQUENT = "consequent"
"""The field that marks an event as a part of the action before it, with which it is taken back."""


def is_consequent(step: Step) -> bool:
    return step.recorded.extras.get(CONSEQUENT) is True


def revising(game: Game, revision: Revision) -> list[Event]:
    """Every other shot and pass keeps its colour, and later positions keep only what they have news of."""
    revision = replace(revision, time_s=max(revision.time_s, game.time_s))
    check_reference(revision, game.event_count)
    steps = list(game.steps_back())[::-1]
    target = steps[revision.event]
    if isinstance(revision, Undo):
        if not isinstance(target.recorded, Revision):
            return [revision]
        parts = takewhile(is_consequent, steps[target.index + 1 :])
        undos = _marked(Undo(time_s=revision.time_s, event=part.index) for part in parts)
        return [revision, *undos, *_keeping_in_step(game, reduce(Game.after, [revision, *undos], game), target.index)]
    while isinstance(target.recorded, Amend):
        target = steps[target.recorded.event]
    if isinstance(revision, Amend):
        revision = keeping_off_mat_true(revision, target)
    return [revision, *_keeping_in_step(game, game.after(revision), target.index)]


def answering(game: Game, doubt: int, picks: Sequence[int], event: int | None = None) -> list[Event]:
    """Answers a doubt that was open after an event, or is now, at every shot that it was open for."""
    then = game if event is None else as_of(game, event)
    answers = [replace(answer, time_s=game.time_s) for answer in settling(then, doubt, picks)]
    earlier = _marked(_settling_earlier(then, doubt, picks, game.time_s))
    revised = reduce(Game.after, [*answers, *earlier], game)
    return [*answers, *earlier, *_keeping_in_step(game, revised, answers[0].event)]


def as_of(game: Game, event: int) -> Game:
    """The game up to an event, in the light of all that has been learnt since."""
    for step in game.steps_back():
        if step.index == event and step.stands:
            return Game(game.heading, step)
    raise WinkeyeError("not_found", f"Event {event} isn't in this game, or has been taken back. Choose another shot.")


def _settling_earlier(game: Game, index: int, picks: Sequence[int], time_s: float) -> Iterator[Amend]:
    was = present_reading(game)
    now, asked = was.settled(index, picks), was.doubts[index]
    step = position_step(game)
    while step and (step := position_step(Game(game.heading, step.previous))):
        earlier = reading_after(game, step)
        if not _still_asks(earlier, was, asked):
            return
        was, now = earlier, carried(was, now, earlier)
        yield amend_to(step, now, time_s)


def _still_asks(earlier: Reading, later: Reading, doubt: Doubt) -> bool:
    is_asked = question(doubt) in by_question(earlier.doubts)
    return is_asked and not Difference(earlier.position, later.position).bears_on(doubt)


def _keeping_in_step(game: Game, revised: Game, since: int) -> list[Event]:
    """Amends for the events that were entered in the `game` as it stood before the one at this index was revised."""
    amends = _marked(_later_positions(game, revised, since))
    revised = reduce(Game.after, amends, revised)
    return [*amends, *_marked(_colours(game, revised))]


def _later_positions(game: Game, revised: Game, since: int) -> Iterator[Amend]:
    last = next(step for step in game.steps_back() if step.index == since)
    later = [step for step in game.history() if step.index > since]
    now = reading_after(revised, next(step for step in revised.steps_back() if step.index == since))
    for before, step in pairwise([last, *later]):
        was, own = reading_after(game, before), reading_after(game, step)
        if (now.position, now.doubts) == (was.position, was.doubts):
            return
        now = carried(was, now, own)
        if gives_position(step) and getattr(step.event, "position", None) and now != own:
            yield amend_to(step, now, revised.time_s)


def _colours(game: Game, revised: Game) -> Iterator[Amend]:
    """A shot or pass that names no colour is that of the turn, which may have changed."""
    had = {step.index: step.before.to_play for step in _unnamed(game) if step.before.to_play}
    unnamed = (step for step in _unnamed(revised) if step.index in had)
    for step in dropwhile(lambda each: each.before.to_play is had[each.index], unnamed):
        yield Amend(time_s=revised.time_s, event=step.index, colour=had[step.index])


def _unnamed(game: Game) -> list[Step]:
    return [step for step in game.history() if isinstance(step.event, Shot | Pass) and step.event.colour is None]


def _marked(events: Iterable[Event]) -> list[Event]:
    return [replace(event, extras={**event.extras, CONSEQUENT: True}) for event in events]
