"""Where the winks are, and who is on whom."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour, Point, Size


class State(StrEnum):
    """Where a wink is.

    >>> winkeye.State.POTTED == "potted"
    True
    """

    FREE = "free"
    SQUOPPED = "squopped"
    POTTED = "potted"
    UNPLAYED = "unplayed"
    UNSEEN = "unseen"


@dataclass(frozen=True)
class Wink:
    """One wink. `mm` is from the pot, with x along the mat.

    >>> position = winkeye.position_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> position.wink("blue-1").in_play
    False
    """

    id: str
    colour: Colour
    size: Size
    state: State
    seen: bool = True
    mm: Point | None = None
    pixel: Point | None = None

    @property
    def name(self) -> str:
        """No drawing shows the number in its id."""
        return f"{self.size} {self.colour}"

    @property
    def in_play(self) -> bool:
        return self.state in (State.FREE, State.SQUOPPED)

    @property
    def is_playable(self) -> bool:
        """An unseen wink is taken to be playable, so that nobody loses a turn to a hidden wink."""
        return self.state not in (State.SQUOPPED, State.POTTED)


@dataclass(frozen=True)
class Squop:
    """One wink over another, by their ids.

    >>> winkeye.Squop("blue-1", "green-3").under
    'green-3'
    """

    over: str
    under: str
    overlap_mm: float | None = None


@dataclass(frozen=True)
class Position:
    """The winks and their squops.

    >>> position = winkeye.position_from_json({"winks": [{"id": "blue-1", "state": "potted"}]})
    >>> position.count(winkeye.Colour.BLUE, winkeye.State.POTTED)
    1
    """

    winks: tuple[Wink, ...]
    squops: tuple[Squop, ...] = ()

    @classmethod
    def of(cls, winks: Iterable[Wink], squops: Iterable[Squop]) -> "Position":
        """A position that agrees with itself: only winks in play squop, and they are free unless covered."""
        winks = tuple(winks)
        in_play = {wink.id for wink in winks if wink.in_play}
        squops = tuple(squop for squop in squops if {squop.over, squop.under} <= in_play)
        covered = {squop.under for squop in squops}

        def settled(wink: Wink) -> Wink:
            state = State.SQUOPPED if wink.id in covered else State.FREE
            return replace(wink, state=state) if wink.in_play and wink.state is not state else wink

        return cls(tuple(map(settled, winks)), squops)

    def wink(self, wink_id: str) -> Wink:
        return next(wink for wink in self.winks if wink.id == wink_id)

    def winks_of(self, *colours: Colour) -> list[Wink]:
        return [wink for wink in self.winks if wink.colour in colours]

    def count(self, colour: Colour, state: State) -> int:
        return sum(wink.colour is colour and wink.state is state for wink in self.winks)

    def can_play(self, colour: Colour) -> bool:
        return any(wink.colour is colour and wink.is_playable for wink in self.winks)

    def is_in_pile(self, wink: Wink) -> bool:
        return any(wink.id in (squop.over, squop.under) for squop in self.squops)

    def follow_through(self, wink_id: str) -> list[str]:
        """The winks that a squidger may go on to touch: only those vertically below the one it touched first."""
        return [squop.under for squop in self.squops if squop.over == wink_id]

    @property
    def potted_out(self) -> frozenset[Colour]:
        potted = [wink.colour for wink in self.winks if wink.state is State.POTTED]
        return frozenset(colour for colour in Colour if potted.count(colour) >= WINKS_PER_COLOUR)

    def with_call(self, over: str, under: str, squopped: bool) -> "Position":
        """The position once one wink is ruled to be over another, or the two to be apart."""
        others = [squop for squop in self.squops if {squop.over, squop.under} != {over, under}]
        return Position.of(self.winks, [*others, Squop(over, under)] if squopped else others)

    def completed(self) -> "Position":
        """All 24 winks, with any that were left out unplayed."""
        listed = {wink.id for wink in self.winks}
        missing = tuple(wink for wink in FULL_SET.values() if wink.id not in listed)
        return Position(self.winks + missing, self.squops) if missing else self


FULL_SET = {
    f"{colour}-{number}": Wink(f"{colour}-{number}", colour, size, State.UNPLAYED, seen=False)
    for colour in Colour
    for size in Size
    for number in size.numbers
}
OPENING_POSITION = Position(tuple(FULL_SET.values()))
