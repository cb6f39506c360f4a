"""Reading a file of records, and adding games to the hall's."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from winkeye.hall.storage.games import StoredGame
from winkeye.hall.tables.hall import IMPORTED, Hall
from winkeye.hall.tables.headings import new_heading
from winkeye.hall.tables.timekeeping import CLOCKWORK, pausing
from winkeye.readings.open_doubts import check_doubts
from winkeye.recorder.pictures import Picture
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import event_to_json
from winkeye.rules.formats.record_json import record_from_json
from winkeye.rules.play.game import Game, replay

# A long game's record is under 1 MB.
LARGEST_FILE_BYTES = 32 * 2**20
_NOT_BLANK = re.compile(r"\S")


@dataclass(frozen=True)
class Arrival:
    game: Game
    pictures: Mapping[int, Picture] = field(default_factory=dict)
    """By the index of the event."""


def is_records(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() in (".json", ".jsonl") or file.read(64).lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{"


def records_in(path: Path) -> list[Arrival]:
    """One record, or one after another, as `winkeye record --json` prints them."""
    if path.stat().st_size > LARGEST_FILE_BYTES:
        raise WinkeyeError("too_large", "That is too large for a file of records. Import a few games at a time.")
    try:
        data = path.read_bytes()
        games = [replay(record_from_json(each)) for each in _values(data.decode(json.detect_encoding(data)))]
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        message = f"That isn't a record: its JSON can't be read{place}. Save it again from the game's page."
        raise WinkeyeError("bad_record", message) from None
    if not games or not all(game.event_count for game in games):
        raise WinkeyeError("bad_record", "That file is empty, or has a game in which nothing happened. Choose another.")
    for game in games:
        # For its checks on the names, which a record's own reader doesn't make.
        new_heading({"players": dict(game.heading.players), "match": game.heading.match})
        for event in game.record.events:
            check_doubts(event)
    return [Arrival(game) for game in games]


def add_game(hall: Hall, arrival: Arrival) -> tuple[StoredGame, bool]:
    """The stored game, and whether it is new. One that is here already would otherwise count twice."""
    if twin := _twin(hall, arrival.game):
        return twin, False
    game, log = arrival.game, hall.log
    with hall.imports_table().held(), log.transaction():
        stored = log.begin(IMPORTED, game.heading, listed=True)
        for index, event in enumerate([*game.record.events, *pausing(game, game.time_s)]):
            stored = log.append(stored, event, arrival.pictures.get(index))
    return stored, True


def _values(text: str) -> Iterator[object]:
    end = 0
    while start := _NOT_BLANK.search(text, end):
        value, end = json.JSONDecoder().raw_decode(text, start.start())
        yield value


def _twin(hall: Hall, game: Game) -> StoredGame | None:
    """The same game, though either copy may have gone on or been corrected since. Without shots, its names tell."""
    shots, story = game.state.last_shot, _story(game)
    for summary in hall.summaries():
        same_names = (summary.players, summary.match) == (game.heading.players, game.heading.match)
        if not summary.void and (same_names or (shots and shots.number == summary.shots)):
            stored = hall.game(summary.id)
            theirs = _story(stored.game)
            shared = min(len(story), len(theirs))
            if story[:shared] == theirs[:shared] and (story == theirs or (shots and summary.shots)):
                return stored
    return None


def _story(game: Game) -> list[object]:
    return [event_to_json(event) for event in game.record.events if not isinstance(event, CLOCKWORK)]
