"""Games in the database. Events and names are only ever added; summaries are worked out from them."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import datetime

from winkeye.readings.open_doubts import check_doubts
from winkeye.recorder.storage.database import Database
from winkeye.recorder.storage.games import StoredGame, Summary, summarise, summary_from_json, summary_to_json
from winkeye.recorder.storage.pictures import Area, Picture
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import event_from_json, event_to_json
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.match import player_key
from winkeye.rules.play.events import Event
from winkeye.rules.play.game import Game, replay
from winkeye.rules.play.record import Record


def local_time() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


class Log:
    """Methods that return a `StoredGame` with a change in it are for use inside one `Database.transaction`."""

    def __init__(self, database: Database) -> None:
        self._run = database.run

    def begin(self, table: int, heading: Record, listed: bool) -> StoredGame:
        """A game that nobody asked for isn't `listed` until something happens in it."""
        created = local_time()
        [(game_id,)] = self._run("INSERT INTO games VALUES (NULL, ?, ?) RETURNING id", table, created)
        stored = StoredGame(game_id, table, created, Game(heading))
        self._add_heading(stored)
        return self._summarised(stored) if listed else stored

    def append(self, stored: StoredGame, event: Event, picture: Picture | None = None) -> StoredGame:
        # What is played is what a restart will read, so nothing unreadable is ever stored.
        event = event_from_json(event_to_json(event))
        check_doubts(event)
        game, index = stored.game.after(event), stored.game.event_count
        self._run("INSERT INTO events VALUES (?, ?, ?)", stored.id, index, json.dumps(event_to_json(event)))
        if picture:
            area = json.dumps(asdict(picture.area))
            self._run("INSERT INTO pictures VALUES (?, ?, ?, ?)", stored.id, index, area, picture.jpeg)
        return self._summarised(replace(stored, game=game, revision=stored.revision + 1))

    def rename(self, stored: StoredGame, heading: Record) -> StoredGame:
        stored = replace(stored, game=replace(stored.game, heading=heading), revision=stored.revision + 1)
        self._add_heading(stored)
        return self._summarised(stored)

    def load(self, game_id: int) -> StoredGame:
        table, created = self.table_and_date(game_id)
        headings = self._run("SELECT heading FROM headings WHERE game = ? ORDER BY id", game_id)
        events = self._run("SELECT event FROM events WHERE game = ? ORDER BY number", game_id)
        record = record_from_json(json.loads(headings[-1][0]) | {"events": [json.loads(row[0]) for row in events]})
        return StoredGame(game_id, table, created, replay(record), len(events) + len(headings) - 1)

    def table_and_date(self, game_id: int) -> tuple[int, str]:
        for table, created in self._run("SELECT table_number, created FROM games WHERE id = ?", game_id):
            return table, created
        raise WinkeyeError("not_found", f"There is no game {game_id}. /api/games lists them.")

    def newest_game(self, table: int) -> int | None:
        game_id: int | None = self._run("SELECT max(id) FROM games WHERE table_number = ?", table)[0][0]
        return game_id

    def summaries(self, match: str | None = None, limit: int = -1, offset: int = 0) -> list[Summary]:
        """Newest first."""
        where, values = _in_match(match)
        query = f"SELECT summary FROM summaries {where} ORDER BY game DESC LIMIT ? OFFSET ?"
        return [summary_from_json(json.loads(row[0])) for row in self._run(query, *values, limit, offset)]

    def count(self, match: str | None = None) -> int:
        where, values = _in_match(match)
        return int(self._run(f"SELECT count(*) FROM summaries {where}", *values)[0][0])

    def pictured_areas(self, game_id: int) -> dict[int, Area]:
        """By the index of the event."""
        rows = self._run("SELECT event, area FROM pictures WHERE game = ?", game_id)
        return {event: Area(**json.loads(area)) for event, area in rows}

    def picture(self, game_id: int, event: int) -> Picture:
        query = "SELECT area, jpeg FROM pictures WHERE game = ? AND event = ?"
        for area, jpeg in self._run(query, game_id, event):
            return Picture(jpeg, Area(**json.loads(area)))
        raise WinkeyeError("not_found", f"Event {event} has no picture. Only cameras' and photos' events have one.")

    def handicaps(self, match: str | None) -> dict[str, float]:
        rows = self._run("SELECT handicaps FROM handicaps WHERE match_key = ?", player_key(match or ""))
        return dict(json.loads(rows[0][0])) if rows else {}

    def set_handicaps(self, match: str | None, handicaps: Mapping[str, float]) -> None:
        self._run("REPLACE INTO handicaps VALUES (?, ?)", player_key(match or ""), json.dumps(handicaps))

    def _add_heading(self, stored: StoredGame) -> None:
        heading = json.dumps(record_to_json(stored.game.heading))
        self._run("INSERT INTO headings VALUES (NULL, ?, ?)", stored.id, heading)

    def _summarised(self, stored: StoredGame) -> StoredGame:
        summary = summarise(stored)
        text = json.dumps(summary_to_json(summary))
        self._run("REPLACE INTO summaries VALUES (?, ?, ?)", stored.id, player_key(summary.match or ""), text)
        return stored


def _in_match(match: str | None) -> tuple[str, list[str]]:
    return ("WHERE match_key = ?", [player_key(match)]) if match else ("", [])
