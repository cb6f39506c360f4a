"""How a game stands, and how it ended."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from winkeye.rules.equipment import Colour
from winkeye.rules.play.clock import Clock, Mode
from winkeye.rules.play.flags import Flag
from winkeye.rules.play.turns import Turn, next_playable
from winkeye.rules.position import OPENING_POSITION, Position
from winkeye.rules.pot_out import a_side_has_finished, pot_out_points, pot_out_score
from winkeye.rules.scoring import Places, Points, Score, position_points, score_of, tiddlies
from winkeye.rules.squopped_up import SquoppedUp, is_deadlocked


class Phase(StrEnum):
    """The stage that a game has reached.

    >>> winkeye.Game.new().state.phase is winkeye.Phase.SQUIDGE_OFF
    True
    """

    SQUIDGE_OFF = "squidge_off"
    TIMED = "timed"
    ROUNDS = "rounds"
    POT_OUT = "pot_out"
    OVER = "over"


class Ending(StrEnum):
    ROUNDS = "rounds"
    POT_OUT = "pot_out"
    NO_PLAYABLE_WINK = "no_playable_wink"
    BY_HAND = "by_hand"
    MAT_CLEARED = "mat_cleared"
    TYPED_RESULT = "typed_result"


@dataclass(frozen=True)
class PlayedShot:
    """A shot that counted. `number` is from 1, and `event` is its index in the record."""

    number: int
    event: int
    colour: Colour
    before: Position
    after: Position
    off_mat: tuple[str, ...] = ()


@dataclass(frozen=True)
class GameState:
    """How a game stands.

    >>> game = winkeye.Game.new(first=winkeye.Colour.BLUE)
    >>> print(game.state.to_play, game.state.phase)
    blue timed
    """

    mode: Mode
    clock: Clock
    position: Position = OPENING_POSITION
    # The turn that comes next in rotation, before any colour is passed over. None during the squidge-off.
    due: Turn | None = None
    finished: Places = ()
    ended_by_hand: bool = False
    mat_cleared: bool = False
    declared_order: Places = ()
    typed_score: Score | None = None
    last_shot: PlayedShot | None = None
    # Raised by the last shot or pass, or since.
    flags: tuple[Flag, ...] = ()

    @classmethod
    def new(cls, mode: Mode, first: Colour | None, limit_s: float | None = None) -> "GameState":
        return cls(mode, Clock(limit_s or mode.limit_s), due=Turn(first, first) if first else None)

    @cached_property
    def ending(self) -> Ending | None:
        if self.typed_score:
            return Ending.TYPED_RESULT
        if self.ended_by_hand:
            return Ending.BY_HAND
        if self.mat_cleared:
            return Ending.MAT_CLEARED
        if self._playable is None:
            return None
        if self.finished:
            return Ending.POT_OUT if a_side_has_finished(self.finished) else None
        if is_deadlocked(self.position):
            return Ending.NO_PLAYABLE_WINK
        return Ending.ROUNDS if self._playable.is_past_last_round else None

    @property
    def is_over(self) -> bool:
        return self.ending is not None

    @property
    def phase(self) -> Phase:
        if self.is_over:
            return Phase.OVER
        if self.turn is None:
            return Phase.SQUIDGE_OFF
        if self.finished:
            return Phase.POT_OUT
        return Phase.TIMED if self.turn.round is None else Phase.ROUNDS

    @property
    def first(self) -> Colour | None:
        return self.due.first if self.due else None

    @property
    def turn(self) -> Turn | None:
        """The turn that the next shot falls in."""
        return None if self.is_over else self._playable

    @property
    def to_play(self) -> Colour | None:
        return self.turn.colour if self.turn else None

    @property
    def round(self) -> int | None:
        return self.turn.round if self.turn and not self.finished else None

    @property
    def squopped_up(self) -> SquoppedUp | None:
        return self.turn.squopped_up if self.turn else None

    @property
    def free_turns(self) -> int | None:
        return self.squopped_up.free_turns if self.squopped_up else None

    @property
    def must_free(self) -> bool:
        return self.turn is not None and self.turn.must_free

    @property
    def must_desquop(self) -> bool:
        """After a pot-out, squops are undone by hand."""
        return self.phase is Phase.POT_OUT and bool(self.position.squops)

    @property
    def time_up_s(self) -> float | None:
        """When a `Tick` is due, on the record's time scale. None unless the clock is counting down."""
        counting_down = self.phase is Phase.TIMED and self.clock.is_running
        return self.clock.now_s + self.clock.remaining_s if counting_down else None

    @property
    def finishing_order(self) -> Places:
        """What the scorer declared outranks what was seen."""
        rest = (tied.difference(*self.declared_order) for tied in self.finished)
        return self.declared_order + tuple(tied for tied in rest if tied)

    @property
    def tiddlies(self) -> dict[Colour, int]:
        return tiddlies(self.position)

    @cached_property
    def points(self) -> Points | None:
        """Each colour's points if the game ended now. After a pot-out there are none until it does end."""
        if self.typed_score:
            return None
        if self.finishing_order and self.is_over:
            return pot_out_points(self.finishing_order, self.position)
        return position_points(self.position)

    @cached_property
    def score(self) -> Score | None:
        if (points := self.points) is None:
            return self.typed_score
        return pot_out_score(self.finishing_order, points) if self.finishing_order else score_of(points)

    @cached_property
    def _playable(self) -> Turn | None:
        return next_playable(self.due, self.position) if self.due else None
