"""A game: its record, and the state after each event."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.effects import after_event, refuse
from winkeye.rules.play.events import Decision, Event, Revision, Shot
from winkeye.rules.play.flags import Flag
from winkeye.rules.play.record import Record
from winkeye.rules.play.revisions import Revised, check_reference, revise
from winkeye.rules.play.state import GameState, PlayedShot


@dataclass(frozen=True, eq=False)
class Step:
    """One event and the state after it, in the light of all that was learnt later."""

    index: int
    recorded: Event
    revised: Revised
    before: GameState
    state: GameState
    # A chain, so that a longer game shares its past with the shorter one and copies none of it.
    previous: "Step | None" = field(repr=False)

    @property
    def event(self) -> Event:
        """As amended."""
        return self.revised.event

    @property
    def stands(self) -> bool:
        """False for an event that was taken back, and for one that only revises another."""
        taken_back = self.revised.undone or self.revised.decision is Decision.REPLAY
        return not taken_back and not isinstance(self.recorded, Revision)

    @property
    def shot(self) -> PlayedShot | None:
        """The shot that this event was, if it counted."""
        shot = self.state.last_shot
        return shot if shot and shot.event == self.index else None

    @property
    def flags(self) -> tuple[Flag, ...]:
        return tuple(flag for flag in self.state.flags if flag.event == self.index)


@dataclass(frozen=True, eq=False)
class Game:
    """Immutable, so `game.after(shot).state` asks what a shot would do without changing anything.

    >>> game = winkeye.Game.new(first=winkeye.Colour.BLUE)
    >>> event = winkeye.event_from_json({"type": "pass", "time_s": 5})
    >>> print(game.after(event).state.to_play)
    green
    """

    # The record without its events.
    heading: Record
    last_step: Step | None = None

    @classmethod
    def new(cls, mode: Mode = Mode.PAIRS, first: Colour | None = None) -> "Game":
        return cls(Record(mode, first))

    @property
    def state(self) -> GameState:
        heading = self.heading
        return self.last_step.state if self.last_step else GameState.new(heading.mode, heading.first, heading.limit_s)

    @property
    def event_count(self) -> int:
        """Which is the index that the next event will have."""
        return self.last_step.index + 1 if self.last_step else 0

    @property
    def time_s(self) -> float:
        """When the last event was published. The next may be no earlier."""
        return self.last_step.recorded.time_s if self.last_step else 0.0

    @property
    def record(self) -> Record:
        """For export, with `first` filled in once it is known."""
        events = tuple(step.recorded for step in self.steps_back())[::-1]
        return replace(self.heading, first=self.heading.first or self.state.first, events=events)

    def steps_back(self) -> Iterator[Step]:
        """Every event, newest first."""
        step = self.last_step
        while step:
            yield step
            step = step.previous

    def history(self) -> list[Step]:
        """The events that stand, oldest first."""
        return [step for step in self.steps_back() if step.stands][::-1]

    def after(self, event: Event) -> "Game":
        """The game with one more event, or a `WinkeyeError` with the code `bad_event`.

        The cost doesn't grow with the game, except that a revision replays it from the event that it changes.
        """
        if not isinstance(event, Revision):
            return self._followed_by([event])
        check_reference(event, self.event_count)
        events: list[Event] = [event]
        changed, kept = event.event, self.last_step
        while kept and kept.index >= changed:
            events.append(kept.recorded)
            if kept.index == changed and isinstance(kept.recorded, Revision):
                changed = kept.recorded.event
            kept = kept.previous
        return Game(self.heading, kept)._followed_by(events[::-1])

    def _followed_by(self, events: Sequence[Event]) -> "Game":
        step, state, time_s, start = self.last_step, self.state, self.time_s, self.event_count
        for index, (event, revised) in enumerate(zip(events, revise(events, start), strict=True), start):
            if not event.time_s >= time_s:
                refuse(index, "time_s", f"{event.time_s} is before the last event. Give {time_s} or later.")
            step = Step(index, event, revised, state, _after_revised(state, revised, index), step)
            state, time_s = step.state, event.time_s
        return Game(self.heading, step)

    def __reduce__(self) -> tuple[Callable[[Record], "Game"], tuple[Record]]:
        """Pickle would recurse down the whole chain of steps."""
        return replay, (replace(self.record, first=self.heading.first),)


def replay(record: Record) -> Game:
    """The game that a record describes, in time proportional to its length.

    >>> record = winkeye.record_from_json({"format": 3, "mode": "singles", "first": "red", "events": []})
    >>> print(winkeye.replay(record).state.to_play)
    red
    """
    try:
        return Game(replace(record, events=()))._followed_by(record.events)
    except WinkeyeError as error:
        raise WinkeyeError("bad_record", error.message) from None


def _after_revised(state: GameState, revised: Revised, index: int) -> GameState:
    event = revised.event
    if revised.undone or isinstance(event, Revision):
        return state
    after = after_event(state, event, index)
    if revised.decision is Decision.ACCEPT:
        return replace(after, flags=tuple(flag for flag in after.flags if flag.event != index))
    if revised.decision is Decision.REPLAY:
        # The winks go back, but the time that the shot took is spent.
        clock = state.clock.at(event.happened_s)
        return replace(state, clock=clock.running() if isinstance(event, Shot) and not state.is_over else clock)
    return after
