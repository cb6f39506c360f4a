"""The picture that goes with a doubt."""

import math
from collections.abc import Sequence

import numpy as np

from winkeye.hall.storage.log import Log
from winkeye.readings.open_doubts import present_reading
from winkeye.recorder.pictures import close_up
from winkeye.rules.doubts import Doubt, DoubtKind
from winkeye.rules.equipment import Point
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.game import Game
from winkeye.rules.position import Position, Wink

# Enough winks to fix the perspective near the pot, and few enough that it hardly changes among them.
NEAREST_WINKS = 8


def doubt_picture(log: Log, game_id: int, game: Game, index: int, choice: int | None = None) -> bytes:
    """Of a doubt, or of one of its choices. It may outlast many shots, so this is cut from the newest picture that
    shows its winks."""
    reading = present_reading(game)
    if index < len(reading.doubts) and (choice is None or choice < len(reading.doubts[index].choices)):
        doubt = reading.doubts[index]
        meant = winks_meant(reading.position, doubt, choice)
        pixels = _pixels_in_question(reading.position, doubt, meant)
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


def winks_meant(position: Position, doubt: Doubt, choice: int | None) -> list[Wink]:
    """Those that show in the picture. An answer's own place for a wink counts first, since the position may leave it
    out."""
    if doubt.kind == DoubtKind.POT and len(doubt.choices) > 1:
        return []  # The whole pot is to be counted, and rings would only hide it.
    if choice is None and len(doubt.choices) == 1:
        choice = 0
    answers = () if choice is None else doubt.choices[choice].answers
    pairs = [pair for each in answers for pair in (*each.apart, *((s.over, s.under) for s in each.squops))]
    named = [*(position.wink(wink) for pair in pairs for wink in pair), *(w for each in answers for w in each.winks)]
    shown = {wink.id: wink for wink in named if wink.pixel}
    return list(shown.values()) or [wink for wink in map(position.wink, doubt.winks) if wink.pixel]


def _pixels_in_question(position: Position, doubt: Doubt, meant: Sequence[Wink]) -> list[Point]:
    if doubt.kind == DoubtKind.POT and (pot := pot_pixel(position)):
        return [pot, *(wink.pixel for wink in position.winks if wink.pixel and not wink.mm)]
    return [wink.pixel for wink in meant if wink.pixel]
