"""A mat's size, as a person types it and as a game's events carry it."""

import re
from contextlib import suppress
from dataclasses import replace

from winkeye.calibration.file import LEAST_MAT_MM, MOST_MAT_MM
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Event
from winkeye.rules.play.game import Game

_SIDE = r"(\+?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)([a-z]*)"
_MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "ft": 304.8}
_LONGEST = 60


def parse_mat(text: str | None) -> Mat:
    """With nothing typed, a tournament mat. With no unit, small numbers are feet and large ones millimetres."""
    if text is None or not text.strip():
        return TOURNAMENT_MAT
    if len(text) <= _LONGEST and (match := re.fullmatch(rf"{_SIDE}[x×*]{_SIDE}", text.lower().replace(" ", ""))):
        first, first_unit, second, unit = match.groups()
        usual = "ft" if max(float(first), float(second)) * _MM_PER_UNIT["ft"] <= MOST_MAT_MM else "mm"
        units = first_unit or unit or usual, unit or first_unit or usual
        width_mm, length_mm = sorted(
            float(number) * _MM_PER_UNIT.get(unit, 0) for number, unit in zip((first, second), units, strict=True)
        )
        if LEAST_MAT_MM <= width_mm <= length_mm <= MOST_MAT_MM:
            return Mat(round(length_mm, 3), round(width_mm, 3))
    raise WinkeyeError(
        "bad_mat",
        f"{text[:_LONGEST]} is not a mat's size. Give two sides of {LEAST_MAT_MM:g} to {MOST_MAT_MM:g} mm, "
        "as in 1800x900, 180x90cm or 6x3ft.",
    )


def mat_text(mat: Mat) -> str:
    return f"{mat.length_mm:g}x{mat.width_mm:g}"


def with_mat(event: Event, mat: Mat) -> Event:
    """An event that gives a position says what it is on, unless that is a tournament mat."""
    if mat == TOURNAMENT_MAT or getattr(event, "position", None) is None:
        return event
    return replace(event, extras={"mat": mat_text(mat), **event.extras})


def mat_of(game: Game) -> Mat | None:
    for step in game.steps_back():
        if step.stands and isinstance(text := step.event.extras.get("mat"), str):
            with suppress(WinkeyeError):
                return parse_mat(text)
    return None
