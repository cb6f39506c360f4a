"""The picture that goes with a doubt."""

import math

import numpy as np

from winkeye.hall.storage.log import Log
from winkeye.readings.open_doubts import present_reading
from winkeye.recorder.pictures import close_up
from winkeye.rules.doubts import Doubt, DoubtKind
from winkeye.rules.equipment import Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.game import Game
from winkeye.rules.position import Position

# Enough winks to fix the perspective near the pot, and few enough that it hardly changes among them.
NEAREST_WINKS = 8


def doubt_picture(log: Log, game_id: int, game: Game, index: int) -> bytes:
    """A doubt can outlast many shots, so this is cut from the newest picture that shows its winks."""
    reading = present_reading(game)
    if index < len(reading.doubts):
        pixels = _pixels_in_question(reading.position, reading.doubts[index])
        meant = [reading.position.wink(wink) for wink in reading.doubts[index].winks]
        areas = log.pictured_areas(game_id)
        for each in game.steps_back():
            if each.index in areas and not each.revised.undone and areas[each.index].holds(pixels):
                picture = log.picture(game_id, each.index)
                return close_up(picture, pixels, meant) if pixels else picture.jpeg
    raise WinkeyeError("not_found", f"There is no picture for doubt {index}. Look at the mat itself.")


def pot_pixel(position: Position) -> Point | None:
    """Where the pot's base is in the picture, going by the winks round it."""
    placed = [(wink.mm, wink.pixel) for wink in position.winks if wink.mm and wink.pixel]
    nearest = sorted(placed, key=lambda both: math.hypot(*both[0]))[:NEAREST_WINKS]
    if not nearest:
        return None
    fit, _, rank, _ = np.linalg.lstsq([(*mm, 1.0) for mm, _ in nearest], [pixel for _, pixel in nearest])
    return (round(float(fit[2, 0]), 1), round(float(fit[2, 1]), 1)) if rank == 3 else None


def _pixels_in_question(position: Position, doubt: Doubt) -> list[Point]:
    if doubt.kind == DoubtKind.POT and (pot := pot_pixel(position)):
        return [pot, *(wink.pixel for wink in position.winks if wink.pixel and not wink.mm)]
    return [pixel for wink in doubt.winks if (pixel := position.wink(wink).pixel)]
