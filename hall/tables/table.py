"""One table: its present game, and the one place where its games are changed."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice

from winkeye.hall.storage.games import StoredGame
from winkeye.hall.storage.log import RESULTS, Log
from winkeye.hall.storage.repairs import repair
from winkeye.hall.tables.intents import UNCONDITIONAL, Intent
from winkeye.hall.tables.server_time import server_time_s
from winkeye.hall.tables.table_json import Showing, camera_to_json, sees_mat, table_to_json
from winkeye.hall.tables.timekeeping import CLOCKWORK, pausing, seconds_ahead, timed
from winkeye.hall.tournaments.programme import Billing, Programme
from winkeye.hall.tournaments.standings import keep_handicaps
from winkeye.readings.open_doubts import position_step
from winkeye.recorder.cameras.capture import CaptureMode
from winkeye.recorder.live.camera_reports import Basis, CameraState, Report
from winkeye.recorder.mat_size import with_mat
from winkeye.recorder.pictures import Picture
from winkeye.recorder.watching.outputs import LONGEST_HOLD_S, NextGame, Seen
from winkeye.rules.equipment import Colour, Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.fields import LARGEST_NUMBER
from winkeye.rules.play.events import Event, Revision, Tick
from winkeye.rules.play.game import Game
from winkeye.rules.play.record import Record

# Once a game is over the camera reports no more of it, so a later picture may be of winks that have been moved.
LAST_PICTURE_WITHIN_S = 5.0

TableEdit = Callable[[Game, float], Sequence[Event | Record]]
"""Given a game and its present time, the events to add and any new heading, in order."""


@dataclass(frozen=True)
class Snapshot:
    """A table's state, serialised once for everyone who asks."""

    table: int
    version: int
    json: bytes


class Table:
    def __init__(
        self, number: int, log: Log, programme: Programme, mat: Mat, version: int, publish: Callable[[Snapshot], None]
    ) -> None:
        self.number, self.mat = number, mat
        self.camera: CameraState | None = None
        self._log, self._programme, self._publish = log, programme, publish
        self._billed: tuple[tuple[int, int] | None, Billing] = None, Billing()
        self._lock = threading.RLock()
        self._version = version
        with log.transaction():
            self.stored = self._resumed()
        self._pictured = self._pictured_events()
        self._seen_s = -LAST_PICTURE_WITHIN_S
        self.trouble = log.damage().get(self.stored.id)
        # The server's time when the game's was 0.
        self._zero_s = server_time_s() - self.stored.game.state.clock.now_s
        self._show(game_changed=True)

    @property
    def camera_mode(self) -> CaptureMode | None:
        return camera.mode if (camera := self.camera) else None

    def is_wanted(self, intent: Intent) -> bool:
        """False for a write that is saved already. Raises for one that was meant for a game that has moved on.

        A version is stale once the game has changed, but not when only the camera's status has.
        """
        with self._lock:
            if self._has_saved(intent):
                return False
            intent.check(self.stored.id, self._game_version, self._version)
            return True

    def begin(self, heading: Record, intent: Intent = UNCONDITIONAL) -> Snapshot:
        with self._lock:
            if not self.is_wanted(intent):
                return self.snapshot
            with self._saving(intent):
                stored = self._log.begin(self.number, heading, listed=True)
            return self._adopt(stored)

    def begin_fixture(self, fixture_id: int, first: Colour | None, intent: Intent = UNCONDITIONAL) -> Snapshot:
        with self._lock:
            if not self.is_wanted(intent):
                return self.snapshot
            with self._saving(intent):
                stored = self._programme.begin(self.stored, fixture_id, first)
            return self._adopt(stored)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps the table still while its games are changed from outside, and then catches up with them."""
        with self._lock:
            changes = self._log.changes[self.stored.id]
            yield
            newest = self._log.newest_game(self.number) or self.stored.id
            if newest != self.stored.id or changes != self._log.changes[newest]:
                stored, _ = self._log.what_is_left(newest)
                if (stored.id, stored.revision) != (self.stored.id, self.stored.revision):
                    self._adopt(stored)
            self.follow_programme()

    def follow_programme(self) -> None:
        """A result at another table may change this one's next fixture, or its match's total."""
        with self._lock:
            if self._billed[1] != self._billing():
                self._show()

    def edit(self, edit: TableEdit, intent: Intent = UNCONDITIONAL, picture: Picture | None = None) -> Snapshot:
        """Returns once the change is on disk."""
        with self._lock:
            if not self.is_wanted(intent):
                return self.snapshot
            return self._adopt(self._edited(self.stored, edit, intent, picture))

    def edit_game(self, game_id: int, edit: TableEdit, intent: Intent = UNCONDITIONAL) -> StoredGame:
        """For any game of this table's. A past game's time stands still."""
        with self._lock:
            stored = self.game(game_id)
            if self._has_saved(intent):
                return stored
            intent.check(stored.id, stored.revision, stored.revision)
            stored = self._edited(stored, edit, intent)
            if game_id == self.stored.id:
                self._adopt(stored)
            return stored

    def game(self, game_id: int) -> StoredGame:
        """Any game of this table's. Only a damaged one waits for the table's lock."""
        if (present := self.stored).id == game_id:
            return present
        try:
            return self._log.load(game_id)
        except WinkeyeError as error:
            if error.code != "damaged_game":
                raise
        return self.repair(game_id)

    def repair(self, game_id: int) -> StoredGame:
        with self._lock:
            with self._saving():
                stored = repair(self._log, game_id)
            if game_id == self.stored.id and stored.revision != self.stored.revision:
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
                            event = with_mat(_stamped(change.event, now_s, report.now_s), self.mat)
                            stored = self._appended(self._programme.taking_up(stored), event, now_s, change.picture)
                        elif stored.game.state.last_shot or stored.game.state.is_over:
                            stored, now_s = self._programme.following(stored), 0.0
            except WinkeyeError as error:
                if error.code != "storage_failed":
                    self._set_trouble(f"What the camera saw couldn't be recorded, so enter it by hand. {error}")
                return False
            self._seen_s = server_time_s()
            self._adopt(stored)
            return True

    def show_mat(self, shown: bool) -> Snapshot:
        """Whether spectators may see pictures of the mat, in this table's past games too."""
        with self._lock:
            self._log.mat_pictures.allow(self.number, shown)
            self._pictured = self._pictured_events()
            self._show()
            return self.snapshot

    def wants_mat_picture(self) -> bool:
        return self._event_to_picture() is not None

    def keep_mat_picture(self, basis: Basis | None, jpeg: bytes) -> None:
        """The mat as it lay when the game stood at `basis`. On a full disk it is done without."""
        with self._lock, suppress(WinkeyeError):
            event = self._event_to_picture()
            if event is not None and basis == self.basis_and_game()[0]:
                self._log.mat_pictures.keep(self.stored.id, event, jpeg)
                self._pictured = self._pictured_events()
                self._show()

    def set_mat(self, mat: Mat) -> None:
        with self._lock:
            self.mat = mat
            self._show()

    def time_s(self) -> float:
        """The present game's time now."""
        with self._lock:
            return self._now_s()

    def running_time(self) -> dict[int, float]:
        """By the game's id, how long it has gone on, if its clock is counting down."""
        with self._lock:
            game = self.stored.game
            return {} if game.state.time_up_s is None else {self.stored.id: self._now_s() - seconds_ahead(game)}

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
            self.edit(pausing)

    def _resumed(self) -> StoredGame:
        if (game_id := self._log.newest_game(self.number)) is None:
            return self._log.begin(self.number, Record(), listed=False)
        stored, lost = self._log.what_is_left(game_id)
        if self._log.is_new_damage(game_id, lost):
            stored = repair(self._log, game_id)
        now_s = _game_time_s(stored.game, self._log.noted_time_s(game_id) + seconds_ahead(stored.game))
        for event in pausing(stored.game, now_s):
            stored = self._appended(stored, event, now_s)
        return stored

    def _pictured_events(self) -> set[int] | None:
        pictures = self._log.mat_pictures
        return set(pictures.shown(self.stored.id)) if pictures.are_allowed(self.number) else None

    def _event_to_picture(self) -> int | None:
        game, pictured = self.stored.game, self._pictured
        if pictured is None or (game.state.is_over and server_time_s() > self._seen_s + LAST_PICTURE_WITHIN_S):
            return None
        step = position_step(game)
        return step.index if step and step.index not in pictured and not game.state.mat_cleared else None

    def _has_saved(self, intent: Intent) -> bool:
        return intent.key is not None and intent.is_repeat_of(self._log.request_with(intent.key))

    def _edited(
        self, stored: StoredGame, edit: TableEdit, intent: Intent, picture: Picture | None = None
    ) -> StoredGame:
        is_present = stored.id == self.stored.id
        now_s = self._now_s() if is_present else stored.game.state.clock.now_s
        changes = edit(stored.game, now_s)
        if not changes and intent.key is None:
            return stored
        was = stored
        with self._saving(intent):
            for change in changes:
                if isinstance(change, Record):
                    stored = self._log.rename(stored, change)
                else:
                    stored = self._appended(
                        stored, with_mat(change, self.mat) if is_present else change, now_s, picture
                    )
            self._programme.check(was, stored)
            keep_handicaps(self._log, was.game.heading.players, stored.game.heading.players)
            return stored

    def _appended(self, stored: StoredGame, event: Event, now_s: float, picture: Picture | None = None) -> StoredGame:
        for each in timed(stored.game, event, now_s):
            stored = self._log.append(stored, each, picture)
        return stored

    def _still_holds(self, report: Report) -> bool:
        """Stopping or starting the clock moves no wink, but it does renumber the events that come after it."""
        if report.basis is None or report.basis[0] != self.stored.id:
            return False
        known, game = report.basis[1], self.stored.game
        since = [step.recorded for step in islice(game.steps_back(), game.event_count - known)]
        events = [change.event for change in report.changes if not isinstance(change, NextGame)]
        names_a_new_event = any(isinstance(event, Revision) and event.event >= known for event in events)
        return not since or (all(isinstance(event, CLOCKWORK) for event in since) and not names_a_new_event)

    @contextmanager
    def _saving(self, intent: Intent = UNCONDITIONAL) -> Iterator[None]:
        try:
            with self._log.transaction():
                if intent.key is not None:
                    self._log.note_write(intent.key, intent.request)
                yield
        except WinkeyeError as error:
            if error.code == "storage_failed":
                self._set_trouble(error.message)
            raise

    def _now_s(self) -> float:
        return _game_time_s(self.stored.game, server_time_s() - self._zero_s)

    def _adopt(self, stored: StoredGame) -> Snapshot:
        if stored is not self.stored:
            # A new game starts from 0. An event that came with a later time takes the game on, until it is undone.
            latest_s = server_time_s() - stored.game.state.clock.now_s
            zero_s = self._zero_s + seconds_ahead(self.stored.game) - seconds_ahead(stored.game)
            self._zero_s = min(zero_s, latest_s) if stored.id == self.stored.id else latest_s
            if stored.id != self.stored.id and self._pictured:
                self._pictured = set()
            self.stored, self.trouble = stored, None
            self._show(game_changed=True)
        return self.snapshot

    def _set_trouble(self, trouble: str) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self._show()

    def _billing(self) -> Billing:
        """If the database can't be read, the last one stays up."""
        if (basis := (self.stored.id, self._log.changes[RESULTS])) != self._billed[0]:
            with suppress(WinkeyeError):
                self._billed = basis, self._programme.billing(self.stored)
        return self._billed[1]

    def _show(self, game_changed: bool = False) -> None:
        self._version += 1
        if game_changed:
            self._game_version = self._version
        self.showing = Showing(
            self.stored,
            self._version,
            self._zero_s,
            self.camera,
            self.trouble,
            self.mat,
            self._billing(),
            sees_mat(self.camera),
            self._pictured,
        )
        state = table_to_json(self.showing)
        self.snapshot = Snapshot(self.number, self._version, json.dumps(state, separators=(",", ":")).encode())
        self._publish(self.snapshot)


def _game_time_s(game: Game, time_s: float) -> float:
    """No earlier than the game's clock, and no later than a record can hold."""
    return min(max(game.state.clock.now_s, round(time_s, 3)), LARGEST_NUMBER)


def _stamped(event: Event, now_s: float, frames_now_s: float) -> Event:
    ago_s = None if event.played_s is None else min(now_s, max(0.0, frames_now_s - event.played_s))
    played_s = None if ago_s is None else round(now_s - ago_s, 3)
    return replace(event, time_s=now_s, played_s=played_s, extras={**event.extras, "via": "camera"})
