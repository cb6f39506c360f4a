"""Writes a follower's events into games, as a live table would, with the observations' time for a clock."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from winkeye.rules.play.events import Event, Tick
from winkeye.rules.play.game import Game

# A player who leans on the mat can't put off the time limit for ever.
LONGEST_HOLD_S = 60.0


@dataclass(frozen=True)
class NextGame:
    """The winks are back in their corners. Later events are the next game's.

    Ignored unless a shot stands or the game is over. If it isn't over, its names pass to the next.
    """


class Scoresheet:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.finished: list[Game] = []
        """The earlier games that had a shot."""

    def write(self, news: Iterable[Event | NextGame], time_s: float) -> None:
        for each in news:
            if isinstance(each, NextGame):
                self.finished += [self.game] if self.game.state.last_shot else []
                self.game = Game.new(self.game.heading.mode)
            else:
                self.game = self.game.after(replace(each, time_s=time_s))

    def call_time(self, time_s: float, is_shot_pending: bool) -> None:
        due_s = self.game.state.time_up_s
        if due_s is not None and time_s >= due_s + LONGEST_HOLD_S * is_shot_pending:
            self.write([Tick(time_s=time_s)], time_s)
