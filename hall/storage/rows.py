"""A game from its rows, some of which may be damaged or missing."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress

from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import event_from_json
from winkeye.rules.formats.record_json import record_from_json
from winkeye.rules.play.events import Tick
from winkeye.rules.play.game import Game, replay
from winkeye.rules.play.record import Record

_UNREADABLE = (ValueError, TypeError, WinkeyeError)
NAMES = "the names"


def game_from_rows(headings: Sequence[str], events: Mapping[int, str]) -> tuple[Game, list[str]]:
    """The game, and the parts of it that can't be read. A tick keeps the place of each lost event."""
    if headings and list(events) == list(range(len(events))):
        with suppress(*_UNREADABLE):
            data = json.loads(headings[-1]) | {"events": [json.loads(text) for text in events.values()]}
            return replay(record_from_json(data)), []
    read = [_heading(text) for text in reversed(headings)]
    game, lost = Game(next(filter(None, read), Record())), [] if read and read[0] else [NAMES]
    for number in range(max(events, default=-1) + 1):
        try:
            game = game.after(event_from_json(json.loads(events.get(number, ""))))
        except _UNREADABLE:
            game = game.after(Tick(time_s=game.time_s, played_s=game.state.clock.now_s, extras={"lost": True}))
            lost.append(f"event {number}")
    return game, lost


def _heading(text: str) -> Record | None:
    try:
        return record_from_json(json.loads(text))
    except _UNREADABLE:
        return None
