"""One table: the one place where its games are changed, a write at a time."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from winkeye.hall.storage.games import StoredGame
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.repairs import repair
from winkeye.hall.tables.display import Display, Snapshot
from winkeye.hall.tables.intents import UNCONDITIONAL, Intent
from winkeye.hall.tables.real_mat import RealMat
from winkeye.hall.tables.resuming import resumed
from winkeye.hall.tables.table_clock import TableClock
from winkeye.hall.tables.timekeeping import appended
from winkeye.hall.tournaments.programme import Programme
from winkeye.recorder.live.camera_reports import CameraState
from winkeye.recorder.mat_size import with_mat
from winkeye.recorder.pictures import Picture
from winkeye.rules.equipment import Colour, Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Event
from winkeye.rules.play.game import Game
from winkeye.rules.play.record import Record

TableEdit = Callable[[Game, float], Sequence[Event | Record]]
"""Given a game and its present time, the events to add and any new heading, in order."""


class Table:
    """A writer takes the `lock`, works inside `saving`, and then has the table `adopt` what was saved."""

    def __init__(
        self, number: int, log: Log, programme: Programme, mat: Mat, version: int, publish: Callable[[Snapshot], None]
    ) -> None:
        self.number, self.log, self.programme = number, log, programme
        self.lock = threading.RLock()
        self.stored = resumed(log, number)
        self.clock = TableClock(self.stored.game)
        self.display = Display(self.lock, log, programme, mat, version, publish)
        self.real_mat = RealMat(self.lock, log, self.display, self.stored)
        self.display.set_game(self.stored, self.clock.zero_s, log.damage().get(self.stored.id))

    @property
    def snapshot(self) -> Snapshot:
        return self.display.snapshot

    @property
    def camera(self) -> CameraState | None:
        return self.display.camera

    @property
    def mat(self) -> Mat:
        return self.display.mat

    def is_wanted(self, intent: Intent) -> bool:
        """False for a write that is saved already. Raises for one that was meant for a game that has moved on.

        A version is stale once the game has changed, but not when only the camera's status has.
        """
        with self.lock:
            if intent.is_saved(self.log):
                return False
            intent.check(self.stored.id, self.display.game_version, self.display.version)
            return True

    def begin(self, heading: Record, intent: Intent = UNCONDITIONAL) -> Snapshot:
        with self.lock:
            if not self.is_wanted(intent):
                return self.snapshot
            with self.saving(intent):
                if intent.by_link:
                    self.programme.link_limits.check_new_game(self.stored, heading.match)
                stored = self.log.begin(self.number, heading, listed=True)
            return self.adopt(stored)

    def begin_fixture(self, fixture_id: int, first: Colour | None, intent: Intent = UNCONDITIONAL) -> Snapshot:
        with self.lock:
            if not self.is_wanted(intent):
                return self.snapshot
            with self.saving(intent):
                stored = self.programme.begin(self.stored, fixture_id, first, in_order=intent.by_link)
            return self.adopt(stored)

    def edit(self, edit: TableEdit, intent: Intent = UNCONDITIONAL, picture: Picture | None = None) -> Snapshot:
        """Returns once the change is on disk."""
        with self.lock:
            if not self.is_wanted(intent):
                return self.snapshot
            return self.adopt(self._edited(self.stored, edit, intent, picture))

    def edit_game(self, game_id: int, edit: TableEdit, intent: Intent = UNCONDITIONAL) -> StoredGame:
        """For any game of this table's. A past game's time stands still."""
        with self.lock:
            stored = self.game(game_id)
            if intent.is_saved(self.log):
                return stored
            intent.check(stored.id, stored.revision, stored.revision)
            stored = self._edited(stored, edit, intent)
            if game_id == self.stored.id:
                self.adopt(stored)
            return stored

    def game(self, game_id: int) -> StoredGame:
        """Any game of this table's. Only a damaged one waits for the table's lock."""
        if (present := self.stored).id == game_id:
            return present
        try:
            return self.log.load(game_id)
        except WinkeyeError as error:
            if error.code != "damaged_game":
                raise
        return self.repair(game_id)

    def repair(self, game_id: int) -> StoredGame:
        with self.held(), self.saving():
            return repair(self.log, game_id)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps the table still while its games are changed from outside, and then catches up with them."""
        with self.lock:
            changes = self.log.changes[self.stored.id]
            yield
            newest = self.log.newest_game(self.number) or self.stored.id
            if newest != self.stored.id or changes != self.log.changes[newest]:
                stored, _ = self.log.what_is_left(newest)
                if (stored.id, stored.revision) != (self.stored.id, self.stored.revision):
                    self.adopt(stored)
            self.display.follow_programme()

    @contextmanager
    def saving(self, intent: Intent = UNCONDITIONAL) -> Iterator[None]:
        """One transaction. A failure of the disk is shown at the table."""
        try:
            with self.log.transaction():
                intent.note(self.log)
                yield
        except WinkeyeError as error:
            if error.code == "storage_failed":
                self.display.set_trouble(error.message)
            raise

    def adopt(self, stored: StoredGame) -> Snapshot:
        """Makes a saved game the present one."""
        if stored is not self.stored:
            if stored.id == self.stored.id:
                self.clock.follow(stored.game)
            else:
                self.clock.start(stored.game)
                self.real_mat.note_new_game(stored)
            self.stored = stored
            self.display.set_game(stored, self.clock.zero_s)
        return self.snapshot

    def _edited(
        self, stored: StoredGame, edit: TableEdit, intent: Intent, picture: Picture | None = None
    ) -> StoredGame:
        is_present = stored.id == self.stored.id
        now_s = self.clock.now_s() if is_present else stored.game.state.clock.now_s
        changes = edit(stored.game, now_s)
        if not changes and intent.key is None:
            return stored
        was = stored
        with self.saving(intent):
            for change in changes:
                if isinstance(change, Record):
                    stored = self.log.rename(stored, change)
                else:
                    event = with_mat(change, self.mat) if is_present else change
                    stored = appended(self.log, stored, event, now_s, picture)
            self.programme.check(was, stored, intent.by_link)
            return stored
