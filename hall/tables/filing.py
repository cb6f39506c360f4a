"""A photo's reading as an event of a table's game."""

from dataclasses import dataclass
from enum import StrEnum

from winkeye.hall.storage.log import local_time
from winkeye.hall.tables.actions import entering
from winkeye.readings.matching import matched_from_either_end
from winkeye.readings.open_doubts import with_doubts
from winkeye.readings.reading import Reading
from winkeye.recorder.mat_size import with_mat
from winkeye.rules.equipment import TOURNAMENT_MAT, Colour, Mat
from winkeye.rules.play.events import Correction, End, Event, Shot
from winkeye.rules.play.game import Game
from winkeye.rules.position import Position


class Use(StrEnum):
    CORRECTION = "correction"
    SHOT = "shot"
    FINAL = "final"


@dataclass(frozen=True)
class Filing:
    reading: Reading
    use: Use
    colour: Colour | None = None
    finishing_order: tuple[Colour, ...] = ()
    mat: Mat = TOURNAMENT_MAT

    def events(self, game: Game, now_s: float) -> list[Event]:
        reading = matched_from_either_end(self.reading, game.state.position)
        return entering(game, with_mat(with_doubts(self._event(game, reading.position, now_s), reading), self.mat))

    def _event(self, game: Game, position: Position, now_s: float) -> Event:
        extras = {"via": "photo", "photo_at": local_time()}
        if self.use is Use.SHOT:
            return Shot(time_s=now_s, colour=self.colour, position=position, extras=extras)
        # Only an end replaces a typed result, which outranks any other position.
        if self.use is Use.FINAL or game.state.typed_score:
            order = tuple(frozenset([colour]) for colour in self.finishing_order)
            return End(time_s=now_s, position=position, finishing_order=order, extras=extras)
        return Correction(time_s=now_s, position=position, extras=extras)
