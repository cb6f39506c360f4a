"""All that is kept of a game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from winkeye.rules.equipment import Colour
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.events import Event


@dataclass(frozen=True)
class Note:
    text: str = ""
    star: bool = False


@dataclass(frozen=True)
class Record:
    """A game as it is saved.

    >>> winkeye.Record(winkeye.Mode.SINGLES).events
    ()
    """

    mode: Mode = Mode.PAIRS
    first: Colour | None = None
    events: tuple[Event, ...] = ()
    players: Mapping[Colour, str] = field(default_factory=dict)
    match: str | None = None
    extras: Mapping[str, Any] = field(default_factory=dict)
    void: bool = False
    """The game is kept, but has no result."""
    limit_s: float | None = None
    """The time limit, if it isn't the mode's."""
    uid: str | None = None
    """Names the game wherever its record goes, through every correction."""
    notes: Mapping[int, Note] = field(default_factory=dict)
    """By the index of the event."""
