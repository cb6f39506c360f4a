"""One table: its present game, and the one place where its games are changed."""

import json
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice

from winkeye.recorder.cameras.camera_reports import Basis, CameraState, Report
from winkeye.recorder.cameras.capture import CaptureMode
from winkeye.recorder.cameras.seam import NextGame, Seen
from winkeye.recorder.storage.database import Database
from winkeye.recorder.storage.games import StoredGame
from winkeye.recorder.storage.log import Log
from winkeye.recorder.storage.pictures import Picture
from winkeye.recorder.tables.server_time import server_time_s
from winkeye.recorder.tables.table_json import Showing, camera_to_json, table_to_json
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Event, Pause, Resume, Revision, Tick
from winkeye.rules.play.game import Game
from winkeye.rules.play.record import Record

# A player who leans on the mat can't put off the time limit for ever.
LONGEST_HOLD_S = 60.0

TableEdit = Callable[[Game, float], Sequence[Event] | Record]
"""Given a game and its present time, the events to add or its new heading."""


@dataclass(frozen=True)
class Snapshot:
    """A table's state, serialised once for everyone who asks."""

    table: int
    version: int
    json: bytes


class Table:
    def __init__(self, number: int, database: Database, version: int, publish: Callable[[Snapshot], None]) -> None:
        self.number = number
        self.camera: CameraState | None = None
        self.trouble: str | None = None
        self._database, self._log, self._publish = database, Log(database), publish
        self._lock = threading.RLock()
        self._version = version
        with database.transaction():
            self.stored = self._resumed()
        # The server's time when the game's was 0.
        self._zero_s = server_time_s() - self.stored.game.time_s
        self._show(game_changed=True)

    @property
    def camera_mode(self) -> CaptureMode | None:
        return camera.mode if (camera := self.camera) else None

    def check(self, versions: Collection[int] | None) -> None:
        """A version is stale once the game has changed, but not when only the camera's status has."""
        if versions is not None and not any(self._game_version <= each <= self._version for each in versions):
            raise _stale()

    def begin(self, heading: Record, versions: Collection[int] | None = None) -> Snapshot:
        with self._lock:
            self.check(versions)
            with self._saving():
                stored = self._log.begin(self.number, heading, listed=True)
            return self._adopt(stored)

    def edit(
        self, edit: TableEdit, versions: Collection[int] | None = None, picture: Picture | None = None
    ) -> Snapshot:
        """Returns once the change is on disk."""
        with self._lock:
            self.check(versions)
            return self._adopt(self._edited(self.stored, edit, self._now_s(), picture))

    def edit_game(self, game_id: int, edit: TableEdit, revisions: Collection[int] | None = None) -> StoredGame:
        """For any game of this table's. A past game's time stands still."""
        with self._lock:
            is_present = game_id == self.stored.id
            stored = self.stored if is_present else self._log.load(game_id)
            if revisions is not None and stored.revision not in revisions:
                raise _stale()
            stored = self._edited(stored, edit, self._now_s() if is_present else stored.game.time_s)
            if is_present:
                self._adopt(stored)
            return stored

    def accept(self, report: Report) -> bool:
        """Record what the camera saw, unless a person has changed the game since the camera last heard of it."""
        with self._lock:
            if not self._still_holds(report):
                return False
            stored, now_s = self.stored, self._now_s()
            try:
                with self._saving():
                    for change in report.changes:
                        if isinstance(change, Seen):
                            event = _stamped(change.event, now_s, report.now_s)
                            stored = self._log.append(stored, event, change.picture)
                        elif stored.game.state.last_shot or stored.game.state.is_over:
                            heading = _next_heading(stored.game)
                            stored, now_s = self._log.begin(self.number, heading, listed=False), 0.0
            except WinkeyeError as error:
                if error.code != "storage_failed":
                    self._set_trouble(f"What the camera saw couldn't be recorded, so enter it by hand. {error}")
                return False
            self._adopt(stored)
            return True

    def basis_and_game(self) -> tuple[Basis, Game]:
        stored = self.stored
        return (stored.id, stored.game.event_count), stored.game

    def set_camera(self, camera: CameraState | None) -> None:
        with self._lock:
            before, self.camera = self.camera, camera
            if camera_to_json(before) != camera_to_json(camera):
                self._show()

    def call_time(self) -> None:
        """Only events move time on, so one is added when time is up. On a full disk the next call tries again."""
        with self._lock, suppress(WinkeyeError):
            due_s = self.stored.game.state.time_up_s
            pending = self.camera and self.camera.status and self.camera.status.shot_pending
            if due_s is not None and self._now_s() >= due_s + (LONGEST_HOLD_S if pending else 0):
                self.edit(lambda _, now_s: [Tick(time_s=now_s)])

    def close(self) -> None:
        """If the pause can't be saved now, the next start adds it."""
        with suppress(WinkeyeError):
            self.edit(_pausing)

    def _resumed(self) -> StoredGame:
        if (game_id := self._log.newest_game(self.number)) is not None:
            try:
                stored = self._log.load(game_id)
            except WinkeyeError as error:
                self.trouble = f"Game {game_id} is still stored but can't be read, so a new one is ready. {error}"
            else:
                for event in _pausing(stored.game, stored.game.time_s):
                    stored = self._log.append(stored, event)
                return stored
        return self._log.begin(self.number, Record(), listed=False)

    def _edited(self, stored: StoredGame, edit: TableEdit, now_s: float, picture: Picture | None = None) -> StoredGame:
        change = edit(stored.game, now_s)
        if not change:
            return stored
        with self._saving():
            if isinstance(change, Record):
                return self._log.rename(stored, change)
            for event in change:
                stored = self._log.append(stored, replace(event, time_s=max(event.time_s, stored.game.time_s)), picture)
            return stored

    def _still_holds(self, report: Report) -> bool:
        """Stopping or starting the clock moves no wink, but it does renumber the events that come after it."""
        if report.basis is None or report.basis[0] != self.stored.id:
            return False
        known, game = report.basis[1], self.stored.game
        since = [step.recorded for step in islice(game.steps_back(), game.event_count - known)]
        events = [change.event for change in report.changes if not isinstance(change, NextGame)]
        names_a_new_event = any(isinstance(event, Revision) and event.event >= known for event in events)
        return not since or (all(isinstance(event, Pause | Resume | Tick) for event in since) and not names_a_new_event)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            with self._database.transaction():
                yield
        except WinkeyeError as error:
            if error.code == "storage_failed":
                self._set_trouble(error.message)
            raise

    def _now_s(self) -> float:
        return max(self.stored.game.time_s, round(server_time_s() - self._zero_s, 3))

    def _adopt(self, stored: StoredGame) -> Snapshot:
        if stored is not self.stored:
            # A new game starts from 0, and an event that came with a later time takes the game on to it.
            zero_s = server_time_s() - stored.game.time_s
            self._zero_s = min(self._zero_s, zero_s) if stored.id == self.stored.id else zero_s
            self.stored, self.trouble = stored, None
            self._show(game_changed=True)
        return self.snapshot

    def _set_trouble(self, trouble: str) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self._show()

    def _show(self, game_changed: bool = False) -> None:
        self._version += 1
        if game_changed:
            self._game_version = self._version
        state = table_to_json(Showing(self.stored, self._version, self._zero_s, self.camera, self.trouble))
        self.snapshot = Snapshot(self.number, self._version, json.dumps(state, separators=(",", ":")).encode())
        self._publish(self.snapshot)


def _stale() -> WinkeyeError:
    return WinkeyeError("stale", "The game has changed since you last saw it. Look at it again, then repeat your edit.")


def _next_heading(game: Game) -> Record:
    """Shots that came to no result were a warm-up or a squidge-off, so the players have yet to play their game."""
    heading = game.heading
    return Record(heading.mode, match=heading.match) if game.state.is_over else replace(heading, first=None)


def _pausing(game: Game, now_s: float) -> list[Event]:
    return [Pause(time_s=now_s, extras={"reason": "restart"})] if game.state.time_up_s is not None else []


def _stamped(event: Event, now_s: float, frames_now_s: float) -> Event:
    ago_s = None if event.played_s is None else min(now_s, max(0.0, frames_now_s - event.played_s))
    played_s = None if ago_s is None else round(now_s - ago_s, 3)
    return replace(event, time_s=now_s, played_s=played_s, extras={**event.extras, "via": "camera"})
