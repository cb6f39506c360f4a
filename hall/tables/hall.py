"""Every table that a server runs, with its camera."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from winkeye.hall.storage.backups import back_up_if_due
from winkeye.hall.storage.database import Database
from winkeye.hall.storage.games import StoredGame, Summary
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.repairs import repair
from winkeye.hall.storage.setups import Setups
from winkeye.hall.storage.tournaments import Tournaments
from winkeye.hall.tables.camera import Camera
from winkeye.hall.tables.display import Snapshot
from winkeye.hall.tables.intents import UNCONDITIONAL, Intent
from winkeye.hall.tables.presence import PRESENCE_EVERY_S, note_presence
from winkeye.hall.tables.table import Table, TableEdit
from winkeye.hall.tables.time_calls import call_time, pause_clock, running_time
from winkeye.hall.tournaments.programme import Programme
from winkeye.recorder.cameras.addresses import Source, SourceKind
from winkeye.recorder.cameras.capture import CaptureMode, probe, usb_cameras
from winkeye.recorder.watching.outputs import FOLLOWER
from winkeye.recorder.workers import SCORERS_PRIORITY, Workers
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat
from winkeye.rules.errors import WinkeyeError

# Versions change with a camera's status, which isn't stored, so each run of the server has a block of its own.
VERSIONS_PER_RUN = 10**9
ROUNDS_EVERY_S = 0.2
# The most that a crash gives back to a clock, and that a plain copy of the database's file is behind.
KEEP_SAFE_EVERY_S = 2.0
# How often it is asked whether a backup is due.
BACK_UP_EVERY_S = 20.0
MOST_PHOTO_WORKERS = 3
LONGEST_PHOTO_S = 120.0
LONGEST_PROBE_S = 45.0
# A table's present game is its newest, so imported games are filed under a number of their own.
IMPORTED = 0


class Hall:
    """`cameras` are for tables 1, 2 and so on, and `plain_tables` more follow. Tables of earlier runs come back too.

    `tables` are those in use. `all_tables` has the retired and `IMPORTED` too, whose games can still be corrected.
    """

    def __init__(
        self, folder: Path, cameras: Sequence[Source] = (), plain_tables: int = 0, follower_name: str = FOLLOWER
    ) -> None:
        self.database = Database(folder)
        self.log = Log(self.database)
        self.tournaments = Tournaments(self.database, self.log)
        self._programme = Programme(self.log, self.tournaments)
        self.on_change: Callable[[Snapshot], object] | None = None
        size = max(1, min(MOST_PHOTO_WORKERS, (psutil.cpu_count() or 1) // 2))
        failure = WinkeyeError(
            "reading_failed", "Reading that photo failed or took too long. Take another, and send that."
        )
        self.photo_workers = Workers(size, LONGEST_PHOTO_S, failure)
        # The scorer's own, so that a table never waits for a spectator's slow photo.
        self.scorers_workers = Workers(size, LONGEST_PHOTO_S, failure, SCORERS_PRIORITY)
        self._prober = Workers(
            1, LONGEST_PROBE_S, WinkeyeError("no_camera", "A camera's driver isn't answering. Plug it in again.")
        )
        self._setups, self._follower_name = Setups(self.database), follower_name
        self._choosing, self._arranging = threading.Lock(), threading.RLock()
        self._closed = threading.Event()

        with self.database.transaction():
            [(run,)] = self.database.run("INSERT INTO runs VALUES (NULL) RETURNING id")
            self._setups.add_tables(max(1, len(cameras) + plain_tables))
            self.database.run("UPDATE tables SET retired = NULL WHERE number <= ?", len(cameras) + plain_tables)
            for number, source in self._setups.sources().items():
                if number <= len(cameras):
                    self._setups.choose(number, cameras[number - 1])
                elif source in cameras:
                    self._setups.choose(number, None)
            for game_id in self.log.in_need_of_repair():
                repair(self.log, game_id)
        sources = self._setups.sources()
        self._first_version = (run - 1) * VERSIONS_PER_RUN
        self.all_tables = {n: self._open(n) for n in [*[IMPORTED] * bool(self.log.newest_game(IMPORTED)), *sources]}
        self.tables = self._in_use()
        self.cameras = {number: self._start(number, source) for number, source in sources.items() if source}
        self._backup_trouble: str | None = None
        self._faults: dict[str, str] = {}
        self._keep_safe()
        chores = {self._do_rounds: ROUNDS_EVERY_S, self._keep_safe: KEEP_SAFE_EVERY_S, self._back_up: BACK_UP_EVERY_S}
        chores[lambda: note_presence(folder, self.tables.values())] = PRESENCE_EVERY_S
        self._chores = [threading.Thread(target=self._repeat, args=each, daemon=True) for each in chores.items()]
        for chore in self._chores:
            chore.start()

    def notices(self) -> list[str]:
        """Damage that has been found, why backups are failing, and faults in the hall's own work."""
        games: dict[int, str] = {}
        with suppress(WinkeyeError):
            games = self.log.damage()
        troubles = (*self.tournaments.notices, self._backup_trouble, *self._faults.copy().values())
        return [*filter(None, (self.database.notice, *games.values(), *troubles))]

    def table(self, name: str) -> Table:
        for number, table in self.tables.items():
            if str(number) == name:
                return table
        numbers = ", ".join(map(str, self.tables))
        raise WinkeyeError("not_found", f"There is no such table. Give one of {numbers}, or add another at the desk.")

    def add_tables(self, count: int) -> None:
        """Until there are this many, counting the retired."""
        with self._arranging:
            if new := [number for number in range(1, count + 1) if number not in self.all_tables]:
                self._setups.add_tables(count)
                self.all_tables = self.all_tables | {number: self._open(number) for number in new}
                self._rearrange()

    def use_table(self, number: int) -> None:
        """A new table, or one that was retired."""
        with self._arranging:
            self.add_tables(number)
            self.database.run("UPDATE tables SET retired = NULL WHERE number = ?", number)
            self._rearrange()

    def retire_table(self, table: Table) -> None:
        """Its clock is paused and its camera is let go. Its games stay, and their pictures of the mat are hidden."""
        with self._choosing, self._arranging:
            if list(self.tables) == [table.number]:
                raise WinkeyeError("table_needed", "That is the only table. Add another before you retire it.")
            is_playing = self._programme.standing_for(table.stored) and not table.stored.game.state.is_over
            if is_playing or table.number in self._tables_in_the_draw():
                raise WinkeyeError(
                    "table_needed",
                    f"Table {table.number} has a fixture to play. Finish it, or change the tables on its "
                    "tournament's page, or close the tournament.",
                )
            self._change_camera(table, None)
            pause_clock(table)
            table.real_mat.allow(False)
            self.database.run("UPDATE tables SET retired = 1 WHERE number = ?", table.number)
            self._rearrange()

    def imports_table(self) -> Table:
        with self._arranging:
            if IMPORTED not in self.all_tables:
                self.all_tables = {IMPORTED: self._open(IMPORTED)} | self.all_tables
            return self.all_tables[IMPORTED]

    def game(self, game_id: int) -> StoredGame:
        return self.table_of(game_id).game(game_id)

    def summaries(self, match: str | None = None, limit: int = -1, offset: int = 0) -> list[Summary]:
        """Newest first. One that is damaged is worked out again."""
        try:
            return self.log.summaries(match, limit, offset)
        except WinkeyeError as error:
            if error.code != "damaged_game":
                raise
        for game_id in self.log.in_need_of_repair():
            self.table_of(game_id).repair(game_id)
        return self.log.summaries(match, limit, offset)

    def edit_game(self, game_id: int, edit: TableEdit, intent: Intent = UNCONDITIONAL) -> StoredGame:
        return self.table_of(game_id).edit_game(game_id, edit, intent)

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
            *((source, self.tables[number].display.camera_mode, number) for source, number in used),
            *((source, mode, None) for source, mode in free.items()),
        ]

    def choose_camera(self, table: Table, source: Source | None) -> None:
        """A camera that gives no picture is refused, and the table keeps the one that it has."""
        with self._choosing:
            self.table(str(table.number))  # It may have been retired meanwhile.
            users = [number for number, camera in self.cameras.items() if camera.source == source]
            if table.number in users:
                return
            if users:
                raise WinkeyeError("camera_in_use", f"Table {users[0]} has that camera. Take it off that table first.")
            if source and source.kind is not SourceKind.PHONE:
                self._prober.call(probe, source)
            self._change_camera(table, source)

    def set_mat(self, table: Table, mat: Mat) -> None:
        with self._choosing:
            if camera := self.cameras.get(table.number):
                camera.set_mat(mat)
            else:
                self._setups.set_mat(table.number, mat)
            table.display.set_mat(mat)

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        for chore in self._chores:
            chore.join()
        for workers in (self.photo_workers, self.scorers_workers, self._prober):
            workers.close()
        for camera in self.cameras.values():
            camera.close()
        for table in self.all_tables.values():
            pause_clock(table)
        self.database.close()

    def _open(self, number: int) -> Table:
        mat = TOURNAMENT_MAT if number == IMPORTED else self._setups.load(number).mat
        return Table(number, self.log, self._programme, mat, self._first_version, self._publish)

    def _in_use(self) -> dict[int, Table]:
        rows = self.database.run("SELECT number FROM tables WHERE retired IS NULL ORDER BY number")
        return {number: self.all_tables[number] for (number,) in rows}

    def _rearrange(self) -> None:
        before, self.tables = self.tables, self._in_use()
        for table in (table for number, table in self.tables.items() if number not in before):
            with table.held():
                self._publish(table.snapshot)

    def _tables_in_the_draw(self) -> set[int]:
        return {fixture.table for progress in self.tournaments.all() for fixture in progress.to_come}

    def _change_camera(self, table: Table, source: Source | None) -> None:
        self._setups.choose(table.number, source)
        # Other threads read the dictionary, so it is replaced and never changed.
        cameras = dict(self.cameras)
        if old := cameras.pop(table.number, None):
            old.close()
            table.display.set_camera(None)
        self.cameras = cameras | ({table.number: self._start(table.number, source)} if source else {})

    def _start(self, number: int, source: Source) -> Camera:
        return Camera(self.tables[number], source, self._setups, self._follower_name)

    def table_of(self, game_id: int) -> Table:
        return self.all_tables[self.log.table_and_date(game_id)[0]]

    def _publish(self, snapshot: Snapshot) -> None:
        if (on_change := self.on_change) and snapshot.table in self.tables:
            on_change(snapshot)

    def _repeat(self, chore: Callable[[], None], every_s: float) -> None:
        while not self._closed.wait(every_s):
            with self._surviving("winkeye's work in the background"):
                chore()

    @contextmanager
    def _surviving(self, work: str) -> Iterator[None]:
        """A fault is printed once and kept as a notice, and the work is tried again next time."""
        try:
            yield
        except Exception as error:
            notice = f"There was a fault in {work} ({type(error).__name__}). Report the error that the server printed."
            if self._faults.get(work) != notice:
                logging.getLogger(__name__).exception(notice)
            self._faults[work] = notice

    def _do_rounds(self) -> None:
        for table in self.tables.values():
            with self._surviving(f"table {table.number}'s clock"):
                call_time(table)
                table.display.follow_programme()
        for camera in self.cameras.values():
            camera.end_if_hung()
        if retired := self.all_tables.keys() - self.tables.keys() - {IMPORTED}:
            for number in retired & self._tables_in_the_draw():
                self.use_table(number)

    def _keep_safe(self) -> None:
        """On a full disk it is the next write that says so."""
        times_s = {game: time_s for table in self.tables.values() for game, time_s in running_time(table).items()}
        with suppress(WinkeyeError):
            if times_s:
                self.log.note_times(times_s)
            self.database.checkpoint()

    def _back_up(self) -> None:
        try:
            if self.log.count():
                back_up_if_due(self.database.folder)
            self._backup_trouble = None
        except WinkeyeError as error:
            self._backup_trouble = error.message
