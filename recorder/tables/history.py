"""A stored game's history as the pages show it."""

import json
from functools import lru_cache
from typing import Annotated

from typing_extensions import TypedDict

from winkeye.readings.open_doubts import is_provisional
from winkeye.recorder.storage.games import StoredGame, SummaryJson, summarise, summary_to_json
from winkeye.recorder.storage.log import Log
from winkeye.rules.formats.shapes import About
from winkeye.rules.formats.state_json import HistoryRowJson, history_to_json
from winkeye.rules.play.game import Game


class StepJson(HistoryRowJson):
    has_picture: bool
    provisional: Annotated[bool, About("The position after this event was left in doubt.")]


class HistoryJson(TypedDict):
    game: SummaryJson
    steps: list[StepJson]


# After an undo, every viewer of a table asks for the same history at once.
@lru_cache(maxsize=16)
def history_json(log: Log, stored: StoredGame, positions: bool) -> bytes:
    game, pictured = stored.game, log.pictured_areas(stored.id)
    steps: list[StepJson] = [
        {**row, "has_picture": step.index in pictured, "provisional": is_provisional(Game(game.heading, step))}
        for step, row in zip(game.history(), history_to_json(game, positions), strict=True)
    ]
    history: HistoryJson = {"game": summary_to_json(summarise(stored)), "steps": steps}
    return json.dumps(history, separators=(",", ":")).encode()
