"""What can happen in a game. Nothing is rewritten: what is learnt later is a new event."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar, Self

from winkeye.rules.doubts import Doubt
from winkeye.rules.equipment import Colour
from winkeye.rules.position import Position
from winkeye.rules.scoring import Places, Score

DOUBT_FIELDS = ("doubts", "whole_mat", "confirmed")


class Author(StrEnum):
    PERSON = "person"
    CAMERA = "camera"


class Decision(StrEnum):
    ACCEPT = "accept"
    REPLAY = "replay"


@dataclass(frozen=True, kw_only=True)
class Event:
    """`time_s` is when it was published, and never falls. The rules only carry the fields after `played_s`."""

    type: ClassVar[str]

    time_s: float
    played_s: float | None = None
    doubts: tuple[Doubt, ...] | None = None
    """What is open about the position that it gives."""
    whole_mat: bool | None = None
    confirmed: bool | None = None
    """A person has accepted the position, though some of it wasn't seen."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """Other JSON fields. Read from JSON, it also has the three above as they came, to be written back unchanged."""

    @property
    def happened_s(self) -> float:
        return self.time_s if self.played_s is None else self.played_s

    def restated(self, **changes: Any) -> Self:
        """With new values for some fields, and without the JSON that the old values came as."""
        extras = {name: value for name, value in self.extras.items() if name not in changes.keys() & DOUBT_FIELDS}
        return replace(self, **changes, extras=extras)


@dataclass(frozen=True, kw_only=True)
class Start(Event):
    """The squidge-off is over and the winks are back in their corners. The clock starts."""

    type = "start"
    first: Colour | None = None
    position: Position | None = None


@dataclass(frozen=True, kw_only=True)
class Shot(Event):
    """`position` is once any winks that went off are back. With no `colour`, it is the colour to play."""

    type = "shot"
    colour: Colour | None = None
    position: Position
    off_mat: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Pass(Event):
    type = "pass"
    colour: Colour | None = None


@dataclass(frozen=True, kw_only=True)
class Pause(Event):
    type = "pause"


@dataclass(frozen=True, kw_only=True)
class Resume(Event):
    type = "resume"


@dataclass(frozen=True, kw_only=True)
class Tick(Event):
    """Only moves time on, as when time is up."""

    type = "tick"


@dataclass(frozen=True, kw_only=True)
class Correction(Event):
    """A new position that no shot made. `gap` says that shots may have been missed."""

    type = "correction"
    position: Position
    by: Author = Author.PERSON
    gap: bool = False


@dataclass(frozen=True, kw_only=True)
class SetTurn(Event):
    """The scorer says whose turn it is, and perhaps the round and the free turns left."""

    type = "turn"
    colour: Colour
    shots: int = 1
    round: int | None = None
    free_turns: int | None = None
    timed: bool | None = None
    """The rounds were entered by mistake. It has no effect once time is up."""


@dataclass(frozen=True, kw_only=True)
class Call(Event):
    """An umpire says that one wink is over another or, with `squopped` false, that they are apart."""

    type = "call"
    over: str
    under: str
    squopped: bool = True


@dataclass(frozen=True, kw_only=True)
class End(Event):
    """The game is ended, perhaps on a final position, with the order of finishing after a pot-out.

    A camera ends it when the mat is cleared. That counts only while the game has a shot that stands.
    """

    type = "end"
    position: Position | None = None
    finishing_order: Places = ()
    by: Author = Author.PERSON


@dataclass(frozen=True, kw_only=True)
class Result(Event):
    """A typed score, which outranks the position."""

    type = "result"
    score: Score


@dataclass(frozen=True, kw_only=True)
class Revision(Event):
    """Changes what the earlier event with this index means. It doesn't move the clock."""

    event: int


@dataclass(frozen=True, kw_only=True)
class Amend(Revision):
    """Replaces the fields that it gives, extras included."""

    type = "amend"
    colour: Colour | None = None
    position: Position | None = None
    off_mat: tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class Undo(Revision):
    type = "undo"


@dataclass(frozen=True, kw_only=True)
class Ruling(Revision):
    """The opponents accept an illegal shot, or have the winks put back for a replay."""

    type = "ruling"
    decision: Decision
