"""Follows a simulated game, and grades the counts on show after each shot."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from training.simulation.camera import Camera
from training.simulation.players import Act, Players, Style
from training.simulation.reader_errors import ReaderErrors
from training.simulation.table import Table
from winkeye.following.replaying import Replay
from winkeye.following.scoresheet import Scoresheet
from winkeye.readings.observations import Observation
from winkeye.readings.open_doubts import is_provisional, present_reading
from winkeye.rules.equipment import Colour
from winkeye.rules.play.game import Game
from winkeye.rules.position import Position
from winkeye.rules.scoring import position_points, tiddlies

# An umpire could call an overlap or a gap this small either way.
_CLOSE_CALL_MM = 0.5
# Of the pots that clubs have, this share are the colour of some wink.
_COLOURED_POTS = 0.8


@dataclass
class Trial:
    figures: Counter[str] = field(default_factory=Counter)
    stated: list[tuple[float, bool]] = field(default_factory=list)
    """For each shot, the chance that its doubts give the counts on show, and whether those were right."""


def trial(seed: int, errors: ReaderErrors) -> Trial:
    replay, result, table = Replay(Scoresheet(Game.new())), Trial(), Table()
    for act, observations in filmed(seed, errors):
        for observation in observations:
            replay.see(observation)
        if act.shot_by:
            _grade(replay.sheet.game, table := act.table, result)
    game, figures = replay.sheet.game, result.figures
    recorded = sum(bool(step.shot) for step in game.history())
    is_right = any(position_points(game.state.position) == position_points(each) for each in _fair(table))
    figures.update(games=1, split=len(replay.sheet.finished), miscounted=abs(recorded - figures["shots"]))
    figures.update(wrong_results=not is_right, firm_wrong_results=not is_right and not is_provisional(game))
    return result


def filmed(seed: int, errors: ReaderErrors) -> Iterator[tuple[Act, list[Observation]]]:
    """Each act, with the observations from when a hand reaches in for it until one reaches in for the next."""
    rng = np.random.default_rng(seed)
    pot_colour = list(Colour)[rng.integers(len(Colour))] if rng.random() < _COLOURED_POTS else None
    players, camera = Players(rng, list(Style)[seed % len(Style)]), Camera(errors, rng, pot_colour)
    table, time_s = players.table.copy(), 0.0
    observations, acts = [camera.observe(table, time_s)], list(players.acts())
    for act, following in zip(acts, [*acts[1:], None], strict=True):
        is_hurrying = bool(following and following.is_hurried)
        after = [0.3, 0.8] if is_hurrying else [0.3, 0.8, *[1.0] * round(rng.uniform(0.6, 2.4) + act.wait_s)]
        moments = [(table, act.hand_mm, 0.4), (act.table, act.hand_mm, rng.uniform(1, 1.9))]
        for table, hand_mm, pause_s in (*moments, *((act.table, None, each) for each in after)):
            shown, time_s = table.copy(), round(time_s + pause_s, 2)
            shown.hand_mm = hand_mm
            observations.append(camera.observe(shown, time_s))
        yield act, observations
        observations = []


def _fair(table: Table) -> list[Position]:
    return [table.position(least_mm) for least_mm in (0, -_CLOSE_CALL_MM, _CLOSE_CALL_MM)]


def _grade(game: Game, table: Table, result: Trial) -> None:
    reading, fair = present_reading(game), [tiddlies(each) for each in _fair(table)]
    is_right = all(min(f[c] for f in fair) <= count <= max(f[c] for f in fair) for c, count in reading.tiddlies.items())
    is_gap = any(flag.kind == "gap" for flag in game.state.flags)
    is_asked = any(not doubt.is_repeat for doubt in reading.doubts)
    result.figures.update(shots=1, exact=is_right, asked=is_asked, silent=not (is_right or reading.doubts or is_gap))
    if all(doubt.choices for doubt in reading.doubts):
        chance = math.prod(choice.answers[0].likelihood for doubt in reading.doubts for choice in doubt.choices)
        result.stated.append((chance, reading.tiddlies == fair[0]))
