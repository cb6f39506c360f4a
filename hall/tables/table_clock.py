"""The time of a table's present game."""

from winkeye.hall.tables.server_time import server_time_s
from winkeye.hall.tables.timekeeping import seconds_ahead
from winkeye.rules.formats.fields import LARGEST_NUMBER
from winkeye.rules.play.game import Game


class TableClock:
    """For use under the table's lock."""

    def __init__(self, game: Game) -> None:
        self.start(game)

    def start(self, game: Game) -> None:
        """For a game that is new to the table."""
        self._game = game
        self.zero_s = server_time_s() - game.state.clock.now_s
        """The server's time when the game's was 0."""

    def follow(self, game: Game) -> None:
        """After a change to the same game. An event that came with a later time takes it on, until it is undone."""
        zero_s = self.zero_s + seconds_ahead(self._game) - seconds_ahead(game)
        self.start(game)
        self.zero_s = min(zero_s, self.zero_s)

    def now_s(self) -> float:
        return game_time_s(self._game, server_time_s() - self.zero_s)


def game_time_s(game: Game, time_s: float) -> float:
    """No earlier than the game's clock, and no later than a record can hold."""
    return min(max(game.state.clock.now_s, round(time_s, 3)), LARGEST_NUMBER)
