"""The winks played since all were in their corners. They were a squidge-off if they go back, and a game if not."""

from dataclasses import dataclass, replace

from winkeye.rules.equipment import Colour
from winkeye.rules.play.events import Shot
from winkeye.rules.position import OPENING_POSITION, Position, State, Wink
from winkeye.rules.squidge_off import squidge_off_leaders

# Players who can't tell by eye or with a ruler play again.
TIE_MM = 3.0
# One wink that goes back to its corner is a practice shot.
_ENOUGH_ENTRIES = 2


@dataclass(frozen=True)
class Opening:
    home: Position
    shots: tuple[Shot, ...] = ()
    contenders: frozenset[Colour] = frozenset(Colour)
    entries: tuple[Wink, ...] = ()
    """The wink that each contender has played."""

    @classmethod
    def joined_at(cls, position: Position) -> "Opening | None":
        """For a camera that starts late. None if a colour has played twice."""
        out = tuple(wink for wink in position.winks if wink.in_play or wink.state is State.POTTED)
        if len({wink.colour for wink in out}) < len(out):
            return None
        return cls(OPENING_POSITION if out else position, entries=out)

    @property
    def winner(self) -> Colour | None:
        if {wink.colour for wink in self.entries} != self.contenders:
            return None
        return squidge_off_leaders(Position(self.entries), sorted(self.contenders))[0]

    @property
    def leader(self) -> Colour | None:
        """The winner as far as can be told, where a shot was missed."""
        if len(self.entries) < min(len(self.contenders), _ENOUGH_ENTRIES):
            return None
        return squidge_off_leaders(Position(self.entries), sorted(self.contenders))[0]

    def after(self, shot: Shot, played: Wink) -> "Opening | None":
        """None once a colour plays twice with no tie to settle."""
        contenders, entries = self.contenders, self.entries
        if self.winner:
            tied = squidge_off_leaders(Position(entries), sorted(contenders), TIE_MM)
            contenders, entries = frozenset(tied if len(tied) > 1 else ()), ()
        if played.colour not in contenders or any(wink.colour is played.colour for wink in entries):
            return None
        # A later wink may knock an earlier one.
        now = (shot.position.wink(wink.id) for wink in entries)
        entries = tuple(new if new.in_play else old for old, new in zip(entries, now, strict=True))
        return replace(self, shots=(*self.shots, shot), contenders=contenders, entries=(*entries, played))
