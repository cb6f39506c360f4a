"""The times that a table gives to events.

A record's `time_s` never falls, so one wrong time raises all that follow. The rules go by `played_s` where there is
one, and that is how the game's time comes back when the wrong event is undone.
"""

from dataclasses import replace

from winkeye.hall.storage.games import StoredGame
from winkeye.hall.storage.log import Log
from winkeye.recorder.pictures import Picture
from winkeye.rules.play.events import Event, Pause, Resume, Revision, Tick, Undo
from winkeye.rules.play.game import Game, Step

AHEAD = "ahead_s"
"""The field that says how far an event's own time took the game's on."""

CLOCKWORK = (Tick, Pause, Resume)


def seconds_ahead(game: Game) -> float:
    """How far events that came with their own times have taken the game ahead of the server's clock."""
    return sum(_ahead_s(step) for step in game.steps_back() if not step.revised.undone)


def timed(game: Game, event: Event, now_s: float) -> list[Event]:
    """The event as it is to be recorded, with any that must go with it."""
    if isinstance(event, Revision):
        event = replace(event, time_s=max(event.time_s, game.time_s))
        return [*_unwinding(game, event, now_s), event] if isinstance(event, Undo) else [event]
    extras = {name: value for name, value in event.extras.items() if name != AHEAD}
    if event.happened_s > now_s:
        extras[AHEAD] = round(event.happened_s - now_s, 3)
    played_s = event.played_s
    if played_s is None and max(event.time_s, game.state.clock.now_s) < game.time_s:
        played_s = max(event.time_s, game.state.clock.now_s)
    return [replace(event, time_s=max(event.time_s, game.time_s), played_s=played_s, extras=extras)]


def appended(log: Log, stored: StoredGame, event: Event, now_s: float, picture: Picture | None = None) -> StoredGame:
    """For use inside a transaction."""
    for each in timed(stored.game, event, now_s):
        stored = log.append(stored, each, picture)
    return stored


def pausing(game: Game, now_s: float) -> list[Event]:
    return [Pause(time_s=now_s, extras={"reason": "restart"})] if game.state.time_up_s is not None else []


def _unwinding(game: Game, undo: Undo, now_s: float) -> list[Event]:
    """Ticks and pauses since a wrong time were stamped from it, and would hold the clock there."""
    since = [step for step in game.steps_back() if step.index >= undo.event and not step.revised.undone]
    if not since or since[-1].index != undo.event or not (ahead_s := _ahead_s(since[-1])):
        return []
    clockwork = [step for step in since[:-1] if isinstance(step.event, CLOCKWORK)]
    events: list[Event] = [Undo(time_s=undo.time_s, event=step.index) for step in clockwork]
    if clockwork and not game.state.clock.is_running and not game.state.is_over:
        events.append(Pause(time_s=undo.time_s, played_s=round(max(0.0, now_s - ahead_s), 3)))
    return events


def _ahead_s(step: Step) -> float:
    ahead_s = None if isinstance(step.recorded, Revision) else step.recorded.extras.get(AHEAD)
    return ahead_s if isinstance(ahead_s, float) else 0.0
