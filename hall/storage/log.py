"""Games in the database. Events and names are only ever added; summaries are worked out from them."""

import json
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime

from winkeye.hall.storage.database import Database
from winkeye.hall.storage.games import StoredGame, Summary, read_summary, summarise, summary_to_json
from winkeye.hall.storage.mat_pictures import MatPictures
from winkeye.hall.storage.rows import game_from_rows
from winkeye.readings.open_doubts import check_doubts
from winkeye.recorder.pictures import Area, Picture
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import event_from_json, event_to_json
from winkeye.rules.formats.record_json import record_to_json
from winkeye.rules.match import player_key, without_handicap
from winkeye.rules.play.events import Event
from winkeye.rules.play.game import Game, replay
from winkeye.rules.play.record import Record

LIST, RESULTS = "list", "results"

_UNLIST_IF_EMPTY = """
DELETE FROM summaries WHERE game = (SELECT max(id) FROM games WHERE table_number = ?)
AND NOT EXISTS (SELECT 1 FROM events WHERE game = summaries.game) AND summary LIKE '%"void": false%'
"""


def local_time() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


class Log:
    """Methods that return a `StoredGame` with a change in it are for use inside one `Database.transaction`."""

    def __init__(self, database: Database) -> None:
        self._database, self._run, self._read = database, database.run, database.read
        self.transaction = database.transaction
        self.mat_pictures = MatPictures(database, self.changing)
        self.changes: Counter[int | str] = Counter()
        """How often each game, the `LIST` of them and the `RESULTS` have changed in this run."""

    def begin(self, table: int, heading: Record, listed: bool) -> StoredGame:
        """A game that nobody asked for isn't `listed` until something happens in it. Nor is one that is left empty."""
        self._run(_UNLIST_IF_EMPTY, table)
        heading = replace(heading, uid=secrets.token_hex(16))
        game_id, created = self.add_game(table, heading.uid)
        stored = StoredGame(game_id, table, created, Game(heading))
        self._add_heading(stored)
        # The table's last game is no longer in play, which may free its fixture.
        self.changing(RESULTS, LIST)
        return self.summarised(stored) if listed else stored

    def add_game(self, table: int, uid: str | None) -> tuple[int, str]:
        """The id and date of a new game, which has yet to be given a heading. With no `uid` they make its identity."""
        created = local_time()
        [(game_id,)] = self._run("INSERT INTO games VALUES (NULL, ?, ?) RETURNING id", table, created)
        self._run("INSERT INTO identities VALUES (?, ?, NULL)", game_id, uid or f"{game_id}@{created}")
        return game_id, created

    def append(self, stored: StoredGame, event: Event, picture: Picture | None = None) -> StoredGame:
        # What is played is what a restart will read, so nothing unreadable is ever stored.
        event = event_from_json(event_to_json(event))
        check_doubts(event)
        game, index = stored.game.after(event), stored.game.event_count
        self._run("INSERT INTO events VALUES (?, ?, ?)", stored.id, index, json.dumps(event_to_json(event)))
        if picture:
            area = json.dumps(asdict(picture.area))
            self._run("INSERT INTO pictures VALUES (?, ?, ?, ?)", stored.id, index, area, picture.jpeg)
        # A game's first event may be what lists it, with its names.
        bears_on_results = index == 0 or stored.game.state.is_over or game.state.is_over
        return self.summarised(replace(stored, game=game, revision=stored.revision + 1), bears_on_results)

    def rename(self, stored: StoredGame, heading: Record) -> StoredGame:
        """A new mode or starter changes the turns, so the game is played through again."""
        game = replay(replace(heading, events=stored.game.record.events, uid=stored.game.heading.uid))
        stored = replace(stored, game=game, revision=stored.revision + 1)
        self._add_heading(stored)
        return self.summarised(stored)

    def summarised(self, stored: StoredGame, bears_on_results: bool = True) -> StoredGame:
        self.put_summary(summarise(stored), bears_on_results)
        return stored

    def put_summary(self, summary: Summary, bears_on_results: bool = True) -> None:
        text = json.dumps(summary_to_json(summary))
        self._run("REPLACE INTO summaries VALUES (?, ?, ?)", summary.id, player_key(summary.match or ""), text)
        self.changing(summary.id, LIST, *[RESULTS] * bears_on_results)

    def load(self, game_id: int) -> StoredGame:
        """Raises `damaged_game` for one that has yet to be repaired."""
        stored, lost = self.what_is_left(game_id)
        if self.is_new_damage(game_id, lost):
            raise _damaged(game_id)
        return stored

    def what_is_left(self, game_id: int) -> tuple[StoredGame, list[str]]:
        """The game, and the parts of it that can't be read."""
        table, created = self.table_and_date(game_id)
        headings = [text for (text,) in self._read("SELECT heading FROM headings WHERE game = ? ORDER BY id", game_id)]
        events = dict(self._read("SELECT number, event FROM events WHERE game = ? ORDER BY number", game_id))
        game, lost = game_from_rows(headings, events)
        for (uid,) in self._read("SELECT uid FROM identities WHERE game = ?", game_id):
            game = replace(game, heading=replace(game.heading, uid=uid))
        return StoredGame(game_id, table, created, game, len(events) + len(headings) - 1), lost

    def is_new_damage(self, game_id: int, lost: Sequence[str]) -> bool:
        known = self._read("SELECT parts FROM damage WHERE game = ?", game_id) if lost else []
        return bool(set(lost).difference(*(parts.split(", ") for (parts,) in known)))

    def note_damage(self, game_id: int, lost: Sequence[str], notice: str) -> None:
        self._run("REPLACE INTO damage VALUES (?, ?, ?)", game_id, ", ".join(lost), notice)

    def damage(self) -> dict[int, str]:
        """What was lost of each game that has been repaired."""
        return dict(self._read("SELECT game, notice FROM damage ORDER BY game"))

    def in_need_of_repair(self) -> list[int]:
        """Games whose summaries are damaged, missing or out of step with their rows. No game is replayed."""
        rows = self._read("""
            SELECT id, summary, (SELECT count(*) FROM events WHERE game = games.id),
                (SELECT count(*) FROM headings WHERE game = games.id)
            FROM games LEFT JOIN summaries ON game = id
        """)
        return [
            game_id
            for game_id, text, events, headings in rows
            if (text is not None or events)
            and not ((kept := read_summary(text)) and kept.revision == events + headings - 1)
        ]

    def last_summary(self, game_id: int) -> Summary | None:
        rows = self._read("SELECT summary FROM summaries WHERE game = ?", game_id)
        return read_summary(rows[0][0], of_any_version=True) if rows else None

    def summary_before(self, stored: StoredGame) -> Summary | None:
        """Of the last listed game that this one's table had before it."""
        query = "SELECT summary FROM summaries JOIN games ON game = id WHERE table_number = ? AND id < ?"
        rows = self._read(f"{query} ORDER BY id DESC LIMIT 1", stored.table, stored.id)
        return read_summary(rows[0][0]) if rows else None

    def summary_from_rows(self, game_id: int) -> Summary:
        return summarise(self.what_is_left(game_id)[0])

    def request_with(self, key: str) -> str | None:
        """The write that was saved under this key, if any."""
        return next((request for (request,) in self._read("SELECT request FROM writes WHERE key = ?", key)), None)

    def note_write(self, key: str, request: str) -> None:
        self._run("INSERT INTO writes VALUES (?, ?)", key, request)

    def noted_time_s(self, game_id: int) -> float:
        return next((time_s for (time_s,) in self._read("SELECT time_s FROM clocks WHERE game = ?", game_id)), 0.0)

    def note_times(self, times_s: Mapping[int, float]) -> None:
        """How long each running game has gone on, in case of a crash."""
        with self.transaction():
            for game_id, time_s in times_s.items():
                self._run("REPLACE INTO clocks VALUES (?, ?)", game_id, time_s)

    def table_and_date(self, game_id: int) -> tuple[int, str]:
        for table, created in self._read("SELECT table_number, created FROM games WHERE id = ?", game_id):
            return table, created
        raise WinkeyeError("not_found", f"There is no game {game_id}. /api/games lists them.")

    def newest_game(self, table: int) -> int | None:
        game_id: int | None = self._read("SELECT max(id) FROM games WHERE table_number = ?", table)[0][0]
        return game_id

    def summaries(self, match: str | None = None, limit: int = -1, offset: int = 0) -> list[Summary]:
        """Newest first. Raises `damaged_game` if one has yet to be repaired."""
        where, values = _in_match(match)
        query = f"SELECT game, summary FROM summaries {where} ORDER BY game DESC LIMIT ? OFFSET ?"
        summaries = []
        for game_id, text in self._read(query, *values, limit, offset):
            if (summary := read_summary(text)) is None:
                raise _damaged(game_id)
            summaries.append(summary)
        return summaries

    def has_player(self, name: str) -> bool:
        summaries = filter(None, (read_summary(text) for (text,) in self._read("SELECT summary FROM summaries")))
        return any(player_key(name) in map(player_key, summary.players.values()) for summary in summaries)

    def count(self, match: str | None = None) -> int:
        where, values = _in_match(match)
        return int(self._read(f"SELECT count(*) FROM summaries {where}", *values)[0][0])

    def pictured_events(self, game_id: int) -> set[int]:
        return {event for (event,) in self._read("SELECT event FROM pictures WHERE game = ?", game_id)}

    def pictured_areas(self, game_id: int) -> dict[int, Area]:
        """By the index of the event."""
        rows = self._read("SELECT event, area FROM pictures WHERE game = ?", game_id)
        return {event: Area(**json.loads(area)) for event, area in rows}

    def picture(self, game_id: int, event: int) -> Picture:
        query = "SELECT area, jpeg FROM pictures WHERE game = ? AND event = ?"
        for area, jpeg in self._read(query, game_id, event):
            return Picture(jpeg, Area(**json.loads(area)))
        raise WinkeyeError("not_found", f"Event {event} has no picture. Only cameras' and photos' events have one.")

    def handicaps(self, match: str | None) -> dict[str, float]:
        """A match that has never been given its own has those that were set for all games."""
        query = "SELECT handicaps FROM handicaps WHERE match_key IN (?, '') ORDER BY match_key DESC"
        rows = self._read(query, player_key(match or ""))
        try:
            return dict(json.loads(rows[0][0])) if rows else {}
        except (ValueError, TypeError):  # The standings show that there are none, and they can be set again.
            return {}

    def set_handicaps(self, match: str | None, handicaps: Mapping[str, float]) -> None:
        with self.transaction():
            self.put_handicaps(match, handicaps)

    def put_handicaps(self, match: str | None, handicaps: Mapping[str, float]) -> None:
        """For use inside a transaction, as is the next."""
        self._run("REPLACE INTO handicaps VALUES (?, ?)", player_key(match or ""), json.dumps(handicaps))
        self.changing(RESULTS)

    def hand_on_handicaps(self, old: str, new: str) -> None:
        """From a name to its correction, unless that has one already."""
        for (match,) in self._read("SELECT match_key FROM handicaps"):
            handicaps = self.handicaps(match)
            if theirs := [name for name in handicaps if player_key(name) == player_key(old)]:
                handicap = handicaps[theirs[-1]]
                handicaps = {name: each for name, each in handicaps.items() if name not in theirs}
                self.put_handicaps(match, handicaps | dict.fromkeys(without_handicap([new], handicaps), handicap))

    def _add_heading(self, stored: StoredGame) -> None:
        heading = json.dumps(record_to_json(replace(stored.game.heading, uid=None)))
        self._run("INSERT INTO headings VALUES (NULL, ?, ?)", stored.id, heading)

    def changing(self, *subjects: int | str) -> None:
        self._database.once_saved(lambda: self.changes.update(subjects))


def _damaged(game_id: int) -> WinkeyeError:
    return WinkeyeError("damaged_game", f"Game {game_id} is damaged. Start winkeye again, and it will be repaired.")


def _in_match(match: str | None) -> tuple[str, list[str]]:
    return ("WHERE match_key = ?", [player_key(match)]) if match else ("", [])
