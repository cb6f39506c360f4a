"""What a table shows to the pages, under a version that rises with every change."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass

from winkeye.hall.storage.games import StoredGame
from winkeye.hall.storage.log import RESULTS, Log
from winkeye.hall.tables.table_json import Showing, camera_to_json, sees_mat, table_to_json
from winkeye.hall.tournaments.programme import Billing, Programme
from winkeye.recorder.cameras.capture import CaptureMode
from winkeye.recorder.live.camera_reports import CameraState
from winkeye.rules.equipment import Mat
from winkeye.rules.errors import WinkeyeError


@dataclass(frozen=True)
class Snapshot:
    """A table's state, serialised once for everyone who asks."""

    table: int
    version: int
    json: bytes


class Display:
    """It has nothing to show until it is given a game. `lock` is the table's."""

    def __init__(
        self,
        lock: AbstractContextManager[object],
        log: Log,
        programme: Programme,
        mat: Mat,
        version: int,
        publish: Callable[[Snapshot], None],
    ) -> None:
        self.mat, self.version = mat, version
        self.camera: CameraState | None = None
        self.pictured: set[int] | None = None
        """The events with a picture of the whole mat. None unless the scorer allows them."""
        self._lock, self._log, self._programme, self._publish = lock, log, programme, publish
        self._billed: tuple[tuple[int, int] | None, Billing] = None, Billing()

    @property
    def camera_mode(self) -> CaptureMode | None:
        return camera.mode if (camera := self.camera) else None

    def set_game(self, stored: StoredGame, zero_s: float, trouble: str | None = None) -> None:
        """`zero_s` is the server's time when the game's was 0."""
        with self._lock:
            self.stored, self._zero_s, self.trouble = stored, zero_s, trouble
            self.game_version = self.version + 1
            """The first version with the game as it now is."""
            self.refresh()

    def set_camera(self, camera: CameraState | None) -> None:
        with self._lock:
            before, self.camera = self.camera, camera
            if camera_to_json(before) != camera_to_json(camera):
                self.refresh()

    def set_mat(self, mat: Mat) -> None:
        with self._lock:
            self.mat = mat
            self.refresh()

    def set_trouble(self, trouble: str) -> None:
        with self._lock:
            if trouble != self.trouble:
                self.trouble = trouble
                self.refresh()

    def follow_programme(self) -> None:
        """A result at another table may change this one's next fixture, or its match's total."""
        with self._lock:
            if self._billed[1] != self._billing():
                self.refresh()

    def refresh(self) -> None:
        with self._lock:
            self.version += 1
            self.showing = Showing(
                self.stored,
                self.version,
                self._zero_s,
                self.camera,
                self.trouble,
                self.mat,
                self._billing(),
                sees_mat(self.camera),
                self.pictured,
            )
            state = json.dumps(table_to_json(self.showing), separators=(",", ":"))
            self.snapshot = Snapshot(self.stored.table, self.version, state.encode())
            self._publish(self.snapshot)

    def _billing(self) -> Billing:
        """If the database can't be read, the last one stays up."""
        if (basis := (self.stored.id, self._log.changes[RESULTS])) != self._billed[0]:
            with suppress(WinkeyeError):
                self._billed = basis, self._programme.billing(self.stored)
        return self._billed[1]
