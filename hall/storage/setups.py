"""Each table's camera, and where the mat is in its picture, kept across restarts."""

import json
from contextlib import suppress
from dataclasses import asdict, replace

from winkeye.calibration.file import calibration_from_json, calibration_to_json
from winkeye.hall.storage.database import Database
from winkeye.hall.storage.withdrawals import Withdrawal, Withdrawn
from winkeye.recorder.cameras.addresses import Source, SourceKind, parse_source, unknown_usb_source, usb_source
from winkeye.recorder.cameras.devices import plugged_in
from winkeye.recorder.live.setup import Corners, Setup
from winkeye.recorder.mat_size import mat_text, parse_mat
from winkeye.rules.equipment import Mat
from winkeye.rules.errors import WinkeyeError


class Setups:
    def __init__(self, database: Database) -> None:
        self._run, self._withdraw, self.folder = database.run, database.withdraw, database.folder

    def add_tables(self, count: int) -> None:
        """At least as many as have games."""
        [(used,)] = self._run("SELECT coalesce(max(table_number), 0) FROM games")
        for number in range(1, max(count, used) + 1):
            self._run("INSERT OR IGNORE INTO tables (number) VALUES (?)", number)

    def sources(self) -> dict[int, Source | None]:
        """A camera that is stored by its number, as 0.1 stored them all, is stored by its name from now on."""
        stored = dict(self._run("SELECT number, camera FROM tables ORDER BY number"))
        sources = {table: parse_source(camera) if camera else None for table, camera in stored.items()}
        for table, source in sources.items():
            if source and stored[table].isdigit() and source.target != stored[table]:
                if source.target in stored.values():
                    # The number has passed to another table's camera.
                    sources[table] = unknown_usb_source(int(stored[table]))
                else:
                    self._run("UPDATE tables SET camera = ? WHERE number = ?", source.target, table)
        return sources

    def choose(self, table: int, source: Source | None) -> None:
        """Another camera sees the mat somewhere else. A number that no camera has is taken to mean the missing one."""
        if source and source.target.isdigit() and self._has_unplugged_camera(table):
            return
        # `--camera phone` at each start mustn't cancel the link that the phone has.
        is_phone = source and source.kind is SourceKind.PHONE
        for (phone,) in self._run("SELECT camera FROM tables WHERE number = ? AND camera LIKE 'phone:%'", table):
            if is_phone:
                return
            self._withdraw(Withdrawal(Withdrawn.PHONE_LINK, phone))
        self._run(
            "UPDATE tables SET camera = ?1, corners = NULL, calibration = NULL WHERE number = ?2 AND camera IS NOT ?1",
            source.target if source else None,
            table,
        )

    def _has_unplugged_camera(self, table: int) -> bool:
        named = self._run("SELECT camera FROM tables WHERE number = ? AND camera LIKE 'usb:%'", table)
        return any(parse_source(camera) not in map(usb_source, plugged_in().values()) for (camera,) in named)

    def load(self, table: int) -> Setup:
        [row] = self._run("SELECT corners, calibration, mat FROM tables WHERE number = ?", table)
        (corners, calibration, mat), setup = row, Setup()
        # Without what can't be read, the follower finds the mat again.
        with suppress(WinkeyeError, ValueError, TypeError, KeyError):
            setup = Setup(mat=parse_mat(mat))
            if corners and (given := json.loads(corners)):
                setup = replace(setup, corners=Corners(tuple(map(tuple, given["pixels"])), tuple(given["size_px"])))
            if calibration:
                setup = replace(setup, calibration=calibration_from_json(json.loads(calibration)))
        return setup

    def set_mat(self, table: int, mat: Mat) -> None:
        """The corners are where they were, but the scale is not."""
        self._run("UPDATE tables SET mat = ?, calibration = NULL WHERE number = ?", mat_text(mat), table)

    def save(self, table: int, source: Source, setup: Setup) -> None:
        """Does nothing if the table has been given another camera meanwhile."""
        self._run(
            "UPDATE tables SET corners = ?, calibration = ? WHERE number = ? AND camera = ?",
            setup.corners and json.dumps(asdict(setup.corners)),
            setup.calibration and json.dumps(calibration_to_json(setup.calibration)),
            table,
            source.target,
        )
