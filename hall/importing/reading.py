"""Reading a file that is to be imported. All the slow work is done here, in a process of its own."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from winkeye.hall.importing.arrival import Arrival
from winkeye.hall.storage.games import StoredGame, summarise
from winkeye.hall.tables.headings import new_heading
from winkeye.readings.open_doubts import check_doubts
from winkeye.recorder.pictures import Picture
from winkeye.recorder.processes import Pipe
from winkeye.rules.equipment import Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import event_to_json
from winkeye.rules.formats.record_json import FORMAT, record_from_json, record_to_json
from winkeye.rules.play.events import Pause
from winkeye.rules.play.game import Game, replay
from winkeye.rules.play.record import Record

LARGEST_FILE_BYTES, MOST_GAMES = 32 * 2**20, 1000
# A long game's record is under 1 MB, with some 400 events. A stored game is read through whenever it is opened.
LARGEST_RECORD, MOST_EVENTS = 4 * 2**20, 5000
# Reading costs by the value, and 4 MB of empty lists has several times as many as 4 MB of shots.
MOST_VALUES = 400_000
# The server parses an event at one go, and no other thread runs meanwhile. A shot is about 3 KB.
LARGEST_EVENT = 64 * 2**10
# All but the events and their notes.
LARGEST_HEADING = 16 * 2**10

_NO_GAME = "No game is that long. Take out what isn't the game's, or save it again from the game's page."
_NOT_BLANK = re.compile(r"\S")


def read_file(pipe: Pipe, path: Path, heading: Record, mat: Mat, priority: int) -> None:
    """Sends the share that has been read, and then an error, or else each arrival and a list of notes."""

    def give_way() -> None:
        with suppress(psutil.AccessDenied):
            psutil.Process().nice(priority)

    try:
        notes: list[str] = []
        if is_records(path):
            arrivals = records_in(path, give_way)
        else:
            # Each takes a while to load, and a refusal shouldn't wait for the follower.
            from winkeye.recorder.cameras.video import Video

            video = Video(path)
            give_way()
            from winkeye.hall.importing.videos import games_in

            games, notes = games_in(video, heading, mat, pipe.send)
            arrivals = [arrival_of(*each) for each in games]
        for message in (*arrivals, notes):
            pipe.send(message)
    except WinkeyeError as error:
        pipe.send(error)


def is_records(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() in (".json", ".jsonl") or file.read(64).lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"{"


def records_in(path: Path, before_replaying: Callable[[], None] = lambda: None) -> list[Arrival]:
    """One record, or one after another, as `winkeye record --json` prints them."""
    if path.stat().st_size > LARGEST_FILE_BYTES:
        raise _too_large(f"That file is over {LARGEST_FILE_BYTES // 2**20} MB. Import a few games at a time.")
    try:
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
        # Every limit is checked before the slow work, and only one record is parsed at a time.
        spans = list(_records_within_limits(text))
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        message = f"That isn't a record: its JSON can't be read{place}. Save it again from the game's page."
        raise WinkeyeError("bad_record", message) from None
    before_replaying()
    arrivals = [arrival_of(_checked(replay(record_from_json(json.loads(text[span])))), {}) for span in spans]
    if not arrivals or not all(arrival.events for arrival in arrivals):
        raise WinkeyeError("bad_record", "That file is empty, or has a game in which nothing happened. Choose another.")
    return arrivals


def arrival_of(game: Game, pictures: Mapping[int, Picture]) -> Arrival:
    """A clock that was left running is paused."""
    if game.event_count and game.state.time_up_s is not None:
        game = game.after(Pause(time_s=game.time_s, extras={"reason": "import"}))
    return Arrival(
        game.heading.uid,
        json.dumps(record_to_json(replace(game.heading, uid=None))),
        [json.dumps(event_to_json(event)) for event in game.record.events],
        summarise(StoredGame(0, 0, "", game)),
        pictures,
    )


def _records_within_limits(text: str) -> Iterator[slice]:
    end, count = 0, 0
    while found := _NOT_BLANK.search(text, end):
        start, count = found.start(), count + 1
        if count > MOST_GAMES:
            raise _too_large(f"That file has over {MOST_GAMES:,} games. Import fewer at a time.")
        try:
            value, length = json.JSONDecoder().raw_decode(text[start : start + LARGEST_RECORD])
        except json.JSONDecodeError as error:
            # A value that was cut off is reported from where it began.
            was_cut_off = error.pos > LARGEST_RECORD - 20 or error.msg.startswith("Unterminated")
            if was_cut_off and len(text) - start > LARGEST_RECORD:
                raise _too_large(f"Record {count} is over {LARGEST_RECORD // 2**20} MB. {_NO_GAME}") from None
            raise json.JSONDecodeError(error.msg, text, start + error.pos) from None
        span = slice(start, end := start + length)
        _check_size(value, text[span], f"Record {count}")
        yield span


def _check_size(record: object, text: str, name: str) -> None:
    # Every value but the outermost follows one of these.
    if sum(map(text.count, ",[{")) > MOST_VALUES:
        raise _too_large(f"{name} has over {MOST_VALUES:,} values. {_NO_GAME}")
    if isinstance(record, dict):
        for kind in ("events", "notes"):
            if isinstance(items := record.get(kind), list) and len(items) > MOST_EVENTS:
                raise _too_large(f"{name} has over {MOST_EVENTS:,} {kind}. {_NO_GAME}")
        if isinstance(events := record.get("events"), list) and any(
            len(json.dumps(event)) > LARGEST_EVENT for event in events
        ):
            raise _too_large(f"{name} has an event of over {LARGEST_EVENT // 2**10} KB. Leave out its extra fields.")
        # An older format's field of that name is no list of notes, and would be stored as it came.
        notes: dict[str, object] = {"notes": []} if record.get("format") == FORMAT else {}
        if len(json.dumps(record | {"events": []} | notes)) > LARGEST_HEADING:
            raise _too_large(f"{name} has over {LARGEST_HEADING // 2**10} KB besides its events. Leave that out.")


def _checked(game: Game) -> Game:
    # For its checks on the names, which a record's own reader doesn't make.
    new_heading({"players": dict(game.heading.players), "match": game.heading.match})
    for event in game.record.events:
        check_doubts(event)
    return game


def _too_large(message: str) -> WinkeyeError:
    return WinkeyeError("too_large", message)
