"""A stored game's history as the pages show it."""

from dataclasses import asdict
from typing import Annotated

from typing_extensions import TypedDict

from winkeye.hall.storage.games import StoredGame, SummaryJson, summarise, summary_to_json
from winkeye.hall.storage.log import Log
from winkeye.readings.results import OutcomeJson, known_score, outcome_to_json, with_true_score
from winkeye.recorder.mat_size import mat_of
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat
from winkeye.rules.formats.shapes import About, Json, Of
from winkeye.rules.formats.state_json import HistoryRowJson, history_to_json
from winkeye.rules.play.game import Game


class StepJson(OutcomeJson, HistoryRowJson):
    has_picture: bool
    has_score: Annotated[bool, About("False where there is no score worth showing.")]


class HistoryJson(TypedDict):
    game: SummaryJson
    event_count: int
    mat: Annotated[Json, Of(Mat)]
    damage: Annotated[str | None, About("What was lost, if the game has been repaired.")]
    steps: list[StepJson]


def history_of(log: Log, stored: StoredGame, positions: bool) -> HistoryJson:
    game, pictured = stored.game, log.pictured_events(stored.id)
    steps: list[StepJson] = []
    for step, row in zip(game.history(), history_to_json(game, positions), strict=True):
        then = Game(game.heading, step)
        steps.append(
            {
                **with_true_score(row, then),
                **outcome_to_json(then),
                "has_picture": step.index in pictured,
                "has_score": known_score(then) is not None,
            }
        )
    return {
        "game": summary_to_json(summarise(stored)),
        "event_count": game.event_count,
        "mat": asdict(mat_of(game) or TOURNAMENT_MAT),
        "damage": log.damage().get(stored.id),
        "steps": steps,
    }
