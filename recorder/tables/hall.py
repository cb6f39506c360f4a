"""Every table that a server runs, with its camera."""

import threading
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import psutil

from winkeye.recorder.cameras.addresses import Source, SourceKind
from winkeye.recorder.cameras.capture import CaptureMode, probe, usb_cameras
from winkeye.recorder.cameras.seam import FOLLOWER
from winkeye.recorder.cameras.setups import Setups
from winkeye.recorder.storage.database import Database
from winkeye.recorder.storage.games import StoredGame
from winkeye.recorder.storage.log import Log
from winkeye.recorder.tables.camera import Camera
from winkeye.recorder.tables.table import Snapshot, Table, TableEdit
from winkeye.recorder.workers import Workers
from winkeye.rules.errors import WinkeyeError

# Versions change with a camera's status, which isn't stored, so each run of the server has a block of its own.
VERSIONS_PER_RUN = 10**9
ROUNDS_EVERY_S = 0.2
MOST_PHOTO_WORKERS = 3
LONGEST_PHOTO_S = 120.0
LONGEST_PROBE_S = 45.0


class Hall:
    """`cameras` are for tables 1, 2 and so on, and `plain_tables` more follow. Tables of earlier runs come back too."""

    def __init__(
        self, folder: Path, cameras: Sequence[Source] = (), plain_tables: int = 0, follower_name: str = FOLLOWER
    ) -> None:
        self.database = Database(folder)
        self.log = Log(self.database)
        self.on_change: Callable[[Snapshot], object] | None = None
        self.photo_workers = Workers(
            max(1, min(MOST_PHOTO_WORKERS, (psutil.cpu_count() or 1) // 2)),
            LONGEST_PHOTO_S,
            WinkeyeError("reading_failed", "Reading that photo failed or took too long. Take another, and send that."),
        )
        self._prober = Workers(
            1, LONGEST_PROBE_S, WinkeyeError("no_camera", "A camera's driver isn't answering. Plug it in again.")
        )
        self._setups, self._follower_name = Setups(self.database), follower_name
        self._choosing = threading.Lock()
        self._closed = threading.Event()

        with self.database.transaction():
            [(run,)] = self.database.run("INSERT INTO runs VALUES (NULL) RETURNING id")
            self._setups.add_tables(max(1, len(cameras) + plain_tables))
            for number, source in self._setups.sources().items():
                if number <= len(cameras):
                    self._setups.choose(number, cameras[number - 1])
                elif source in cameras:
                    self._setups.choose(number, None)
        sources = self._setups.sources()
        version = (run - 1) * VERSIONS_PER_RUN
        self.tables = {number: Table(number, self.database, version, self._publish) for number in sources}
        self.cameras = {number: self._start(number, source) for number, source in sources.items() if source}
        self._rounds = threading.Thread(target=self._do_rounds, name="rounds", daemon=True)
        self._rounds.start()

    def table(self, name: str) -> Table:
        for number, table in self.tables.items():
            if str(number) == name:
                return table
        raise WinkeyeError(
            "not_found", f"There is no such table. Give 1 to {len(self.tables)}, or add more with `serve --tables`."
        )

    def game(self, game_id: int) -> StoredGame:
        present = self._table_of(game_id).stored
        return present if present.id == game_id else self.log.load(game_id)

    def edit_game(self, game_id: int, edit: TableEdit, revisions: Collection[int] | None = None) -> StoredGame:
        return self._table_of(game_id).edit_game(game_id, edit, revisions)

    def camera(self, table: Table) -> Camera:
        if camera := self.cameras.get(table.number):
            return camera
        raise WinkeyeError("not_found", f"Table {table.number} has no camera. Choose one in its set-up.")

    def usb_cameras(self) -> list[tuple[Source, CaptureMode | None, int | None]]:
        """Each with its mode and the table that is using it."""
        used = [
            (camera.source, number) for number, camera in self.cameras.items() if camera.source.kind is SourceKind.USB
        ]
        free = self._prober.call(usb_cameras, frozenset(source for source, _ in used))
        return [
            *((source, self.tables[number].camera_mode, number) for source, number in used),
            *((source, mode, None) for source, mode in free.items()),
        ]

    def choose_camera(self, table: Table, source: Source | None) -> None:
        """A camera that gives no picture is refused, and the table keeps the one that it has."""
        with self._choosing:
            users = [number for number, camera in self.cameras.items() if camera.source == source]
            if table.number in users:
                return
            if users:
                raise WinkeyeError("camera_in_use", f"Table {users[0]} has that camera. Take it off that table first.")
            if source:
                self._prober.call(probe, source)
            self._setups.choose(table.number, source)
            # Other threads read the dictionary, so it is replaced and never changed.
            cameras = dict(self.cameras)
            if old := cameras.pop(table.number, None):
                old.close()
                table.set_camera(None)
            self.cameras = cameras | ({table.number: self._start(table.number, source)} if source else {})

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        self._rounds.join()
        self.photo_workers.close()
        self._prober.close()
        for camera in self.cameras.values():
            camera.close()
        for table in self.tables.values():
            table.close()
        self.database.close()

    def _start(self, number: int, source: Source) -> Camera:
        return Camera(self.tables[number], source, self._setups, self._follower_name)

    def _table_of(self, game_id: int) -> Table:
        return self.tables[self.log.table_and_date(game_id)[0]]

    def _publish(self, snapshot: Snapshot) -> None:
        if on_change := self.on_change:
            on_change(snapshot)

    def _do_rounds(self) -> None:
        while not self._closed.wait(ROUNDS_EVERY_S):
            for table in self.tables.values():
                table.call_time()
            for camera in self.cameras.values():
                camera.end_if_hung()
