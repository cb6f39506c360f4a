"""A stored game's history as the pages show it."""

from dataclasses import asdict
from typing import Annotated

from typing_extensions import TypedDict

from winkeye.hall.storage.games import StoredGame, SummaryJson, summarise, summary_to_json
from winkeye.hall.storage.log import Log
from winkeye.hall.tables.actions import ActionJson, action_to_json, last_action
from winkeye.hall.tables.revising import as_of
from winkeye.readings.open_doubts import present_reading
from winkeye.readings.reading_json import SavedReadingJson, reading_to_json
from winkeye.readings.results import OutcomeJson, known_score, outcome_to_json, with_true_score
from winkeye.recorder.mat_size import mat_of
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat
from winkeye.rules.formats.record_json import NoteJson, note_to_json
from winkeye.rules.formats.shapes import About, ColourName, Json, Of
from winkeye.rules.formats.state_json import HistoryRowJson, history_to_json
from winkeye.rules.play.game import Game


class StepJson(OutcomeJson, HistoryRowJson):
    note: NoteJson | None
    has_picture: bool
    certain: bool
    score_certain: Annotated[bool, About("True if nothing was provisional, or the doubts couldn't change the score.")]
    tiddly_range: Annotated[dict[ColourName, list[int]] | None, About("Null unless something was provisional.")]
    has_score: Annotated[bool, About("False where there is no score worth showing.")]


class HistoryJson(TypedDict):
    game: SummaryJson
    event_count: int
    mat: Annotated[Json, Of(Mat)]
    damage: Annotated[str | None, About("What was lost, if the game has been repaired.")]
    steps: list[StepJson]
    last_event: Annotated[ActionJson | None, About("What an undo button would take back.")]


class PastShotJson(TypedDict):
    revision: int
    reading: SavedReadingJson


def history_of(log: Log, stored: StoredGame, positions: bool) -> HistoryJson:
    game, pictured = stored.game, log.pictured_events(stored.id)
    steps: list[StepJson] = []
    for step, row in zip(game.history(), history_to_json(game, positions), strict=True):
        then = Game(game.heading, step)
        outcome = outcome_to_json(then)
        reading = present_reading(then) if outcome["provisional"] else None
        steps.append(
            {
                **with_true_score(row, then),
                **outcome,
                "certain": reading is None or reading.certain,
                "score_certain": reading is None or reading.score_certain,
                "tiddly_range": {c.value: list(span) for c, span in reading.tiddly_range.items()} if reading else None,
                "note": note_to_json(note) if (note := game.heading.notes.get(step.index)) else None,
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
        "last_event": action_to_json(game, action) if (action := last_action(game)) else None,
    }


def past_shot_to_json(stored: StoredGame, event: int) -> PastShotJson:
    return {"revision": stored.revision, "reading": reading_to_json(present_reading(as_of(stored.game, event)))}
