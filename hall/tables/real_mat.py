"""The pictures of a table's whole mat: when one is wanted, and which spectators may see."""

from contextlib import AbstractContextManager, suppress

from winkeye.hall.storage.games import StoredGame
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.mat_pictures import Consent
from winkeye.hall.tables.display import Display, Snapshot
from winkeye.hall.tables.server_time import server_time_s
from winkeye.readings.open_doubts import position_step
from winkeye.recorder.live.camera_reports import Basis
from winkeye.rules.errors import WinkeyeError

# Once a game is over the camera reports no more of it, so a later picture may be of winks that have been moved.
LAST_PICTURE_WITHIN_S = 5.0


class RealMat:
    """`lock` is the table's."""

    def __init__(self, lock: AbstractContextManager[object], log: Log, display: Display, stored: StoredGame) -> None:
        self._lock, self._pictures, self._display = lock, log.mat_pictures, display
        self._seen_s = -LAST_PICTURE_WITHIN_S
        self._load(stored)

    def allow(self, shown: bool) -> Snapshot:
        """Turning it off hides all the table's games. Turning it on brings back only the one that is being played."""
        with self._lock:
            stored = self._display.stored
            if not shown:
                self._pictures.forbid(stored.table)
            else:
                self._pictures.allow(stored.table)
                if not stored.game.state.is_over:
                    self._pictures.show(stored.id)
            return self._reload()

    def set_consent(self, game_id: int, consent: Consent) -> None:
        """For any game of this table's."""
        with self._lock:
            changes = {"shown": self._pictures.show, "hidden": self._pictures.hide, "deleted": self._pictures.delete}
            changes[consent](game_id)
            self._reload()

    def wants_picture(self) -> bool:
        return self._event_to_picture() is not None

    def keep(self, basis: Basis | None, jpeg: bytes) -> None:
        """The mat as it lay when the game stood at `basis`. On a full disk it is done without."""
        with self._lock, suppress(WinkeyeError):
            event, stored = self._event_to_picture(), self._display.stored
            if event is not None and basis == (stored.id, stored.game.event_count):
                self._pictures.keep(stored.id, event, jpeg)
                self._reload()

    def note_report(self) -> None:
        """The camera has just changed the game."""
        self._seen_s = server_time_s()

    def note_new_game(self, _: StoredGame) -> None:
        """Called before the game is shown."""
        self._is_withdrawn = False
        if self._display.pictured:
            self._display.pictured = set()

    def _reload(self) -> Snapshot:
        self._load(self._display.stored)
        self._display.refresh()
        return self._display.snapshot

    def _load(self, stored: StoredGame) -> None:
        self._is_withdrawn = self._pictures.consent(stored.id) in ("hidden", "deleted")
        is_allowed = self._pictures.are_allowed(stored.table)
        self._display.pictured = set(self._pictures.shown(stored.id)) if is_allowed else None

    def _event_to_picture(self) -> int | None:
        game, pictured = self._display.stored.game, self._display.pictured
        if pictured is None or self._is_withdrawn:
            return None
        if game.state.is_over and server_time_s() > self._seen_s + LAST_PICTURE_WITHIN_S:
            return None
        step = position_step(game)
        return step.index if step and step.index not in pictured and not game.state.mat_cleared else None
