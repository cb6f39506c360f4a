"""A stored game's history as the pages show it."""

import json
from functools import lru_cache

from winkeye.readings.open_doubts import is_provisional
from winkeye.recorder.storage.games import StoredGame, summarise, summary_to_json
from winkeye.recorder.storage.log import Log
from winkeye.rules.formats.state_json import history_to_json
from winkeye.rules.play.game import Game


# After an undo, every viewer of a table asks for the same history at once.
@lru_cache(maxsize=16)
def history_json(log: Log, stored: StoredGame, positions: bool) -> bytes:
    game, pictured = stored.game, log.pictured_areas(stored.id)
    steps = [
        row | {"has_picture": step.index in pictured, "provisional": is_provisional(Game(game.heading, step))}
        for step, row in zip(game.history(), history_to_json(game, positions), strict=True)
    ]
    return json.dumps({"game": summary_to_json(summarise(stored)), "steps": steps}, separators=(",", ":")).encode()
