"""The figures from one player's shots. Each lists the shots that it rests on."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from typing_extensions import TypedDict

from winkeye.hall.storage.games import StoredGame
from winkeye.readings.open_doubts import is_provisional
from winkeye.readings.results import known_score, result_of
from winkeye.rules.formats.shapes import About
from winkeye.rules.play.deeds import Deeds, deeds_in
from winkeye.rules.play.game import Game
from winkeye.rules.sides import Side
from winkeye.rules.words.commentary import describe
from winkeye.rules.words.notation import points_text

POT_RANGES_MM = (0, 100, 200, 400)
SQUOP_RANGES_MM = (0, 50, 100, 200)
SWINGS_LISTED = 5


@dataclass(frozen=True)
class ShotTaken:
    game_id: int
    event: int
    number: int
    text: str
    provisional: bool
    deeds: Deeds
    points: tuple[Fraction, Fraction] | None
    """Its side's, before and after, if both are known."""


class CitedShotJson(TypedDict):
    game_id: int
    event: int
    number: int
    text: str
    provisional: Annotated[bool, About("Something was in doubt in the position before it or after it.")]
    value: Annotated[float | None, About("What the figure measures: millimetres, seconds, winks or points.")]


class SwingJson(CitedShotJson):
    before: Annotated[str, About("The side's points, as players write them.")]
    after: str


class FigureJson(TypedDict):
    count: int
    shots: list[CitedShotJson]


class MedianJson(FigureJson):
    median: float | None


class RangeJson(FigureJson):
    from_mm: Annotated[int | None, About("Null for shots whose range isn't known.")]
    to_mm: int | None


class SentOffJson(FigureJson):
    winks: int
    own_winks: Annotated[int, About("Those of the colour that was played.")]


class FiguresJson(TypedDict):
    games: int
    shots: int
    bring_ins: MedianJson
    pots: list[RangeJson]
    squops: list[RangeJson]
    sent_off: SentOffJson
    time_per_shot: MedianJson
    swings: list[SwingJson]


def shots_in(stored: StoredGame) -> list[ShotTaken]:
    shots, heading = [], stored.game.heading
    for step, shot, deeds in deeds_in(stored.game):
        then, now = Game(heading, step.previous), Game(heading, step)
        is_pot_out = step.state.finished and not step.before.finished
        # Before the first shot all four colours are level, though there is no score to show.
        before, after = step.before.score, result_of(stored.game) if is_pot_out else known_score(now)
        side = Side.of(deeds.taken_by)
        points = (before.of(side), after.of(side)) if before and after else None
        provisional = is_provisional(then) or is_provisional(now)
        shots.append(ShotTaken(stored.id, shot.event, shot.number, describe(shot), provisional, deeds, points))
    return shots


def figures_of(shots: Sequence[ShotTaken]) -> FiguresJson:
    off = [shot for shot in shots if shot.deeds.sent_off]
    return {
        "games": len({shot.game_id for shot in shots}),
        "shots": len(shots),
        "bring_ins": _with_median((shot, shot.deeds.left_from_pot_mm) for shot in shots),
        "pots": _by_range([(shot, shot.deeds.pot_range_mm) for shot in shots if shot.deeds.potted], POT_RANGES_MM),
        "squops": _by_range(
            [(shot, shot.deeds.squop_range_mm) for shot in shots if shot.deeds.squopped], SQUOP_RANGES_MM
        ),
        "sent_off": {
            **_figure((shot, shot.deeds.sent_off) for shot in off),
            "winks": sum(shot.deeds.sent_off for shot in off),
            "own_winks": sum(shot.deeds.own_sent_off for shot in off),
        },
        "time_per_shot": _with_median((shot, shot.deeds.took_s) for shot in shots),
        "swings": _swings(shots),
    }


_Measured = tuple[ShotTaken, float | None]


def _cited(shot: ShotTaken, value: float | None) -> CitedShotJson:
    return {
        "game_id": shot.game_id,
        "event": shot.event,
        "number": shot.number,
        "text": shot.text,
        "provisional": shot.provisional,
        "value": None if value is None else round(value, 2),
    }


def _figure(measured: Iterable[_Measured]) -> FigureJson:
    shots = [_cited(*each) for each in measured]
    return {"count": len(shots), "shots": shots}


def _with_median(measured: Iterable[_Measured]) -> MedianJson:
    known = [(shot, value) for shot, value in measured if value is not None]
    return {"median": round(statistics.median(value for _, value in known), 1) if known else None, **_figure(known)}


def _by_range(measured: Sequence[_Measured], starts_mm: Sequence[int]) -> list[RangeJson]:
    def start_mm(range_mm: float | None) -> int | None:
        return None if range_mm is None else max(start for start in starts_mm if start <= range_mm)

    return [
        {"from_mm": start, "to_mm": end, **_figure(each for each in measured if start_mm(each[1]) == start)}
        for start, end in (*zip(starts_mm, (*starts_mm[1:], None), strict=True), (None, None))
    ]


def _swings(shots: Sequence[ShotTaken]) -> list[SwingJson]:
    """Each plain bring-in swings the score of an opening, and means little. Of equal swings, the later matters more."""
    swung = [
        (shot, *shot.points)
        for shot in shots
        if shot.points and (shot.deeds.potted or shot.deeds.squopped or not shot.deeds.brought_in)
    ]
    swung.sort(key=lambda each: (abs(each[2] - each[1]), each[0].number), reverse=True)
    return [
        {**_cited(shot, float(after - before)), "before": points_text(before), "after": points_text(after)}
        for shot, before, after in swung[:SWINGS_LISTED]
        if after != before
    ]
