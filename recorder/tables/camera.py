"""The server's end of a camera: it keeps the camera's process running, and passes its reports to the table."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from winkeye.calibration.whole_mat.corners import checked_corners
from winkeye.recorder.cameras.addresses import Source
from winkeye.recorder.cameras.camera_process import watch
from winkeye.recorder.cameras.camera_reports import CameraState, Link, Reply, Report
from winkeye.recorder.cameras.setups import Corners, Setup, Setups
from winkeye.recorder.processes import PIPE_BROKEN, Child
from winkeye.recorder.tables.table import Table
from winkeye.rules.equipment import Mat, Point
from winkeye.rules.errors import WinkeyeError

# Long enough to find the mat and read all of a 4K frame on a busy laptop.
HUNG_AFTER_S = 60.0
RESTART_AFTER_S = 1.0
PICTURE_WAIT_S = 10.0


class Camera:
    def __init__(self, table: Table, source: Source, setups: Setups, follower_name: str) -> None:
        self.source = source
        self.setup = setups.load(table.number)
        self._table, self._setups, self._follower_name = table, setups, follower_name
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._child: Child | None = None
        self._heard_s = time.monotonic()
        self._setup_is_new = True
        self._wants_jpeg = False
        self._jpeg: bytes | None = None
        table.set_camera(CameraState(source.label))
        self._thread = threading.Thread(target=self._keep_running, name=f"camera {table.number}", daemon=True)
        self._thread.start()

    def picture(self) -> bytes:
        """The newest frame, as a JPEG."""
        state = self._table.camera
        with self._changed:
            last, self._wants_jpeg = self._jpeg, True
            if state and state.link is not Link.OFFLINE:
                self._changed.wait_for(lambda: self._jpeg is not last or self._closed.is_set(), PICTURE_WAIT_S)
            if self._jpeg is None or self._jpeg is last:
                raise self._offline()
            return self._jpeg

    def set_corners(self, pixels: Sequence[Point] | None) -> None:
        """With None, the mat is looked for afresh."""
        corners, mode = None, self._table.camera_mode
        if pixels is not None:
            if mode is None:
                raise self._offline()
            clockwise = checked_corners(pixels, mode.size_px)
            corners = Corners(tuple((column, row) for column, row in clockwise.tolist()), mode.size_px)
        with self._changed:
            setup = Setup(corners, mat=self.setup.mat)
            self._setups.save(self._table.number, self.source, setup)
            self.setup, self._setup_is_new = setup, True

    def set_mat(self, mat: Mat) -> None:
        with self._changed:
            self._setups.set_mat(self._table.number, mat)
            self.setup, self._setup_is_new = Setup(self.setup.corners, mat=mat), True

    def end_if_hung(self) -> None:
        with self._changed:
            if self._child and time.monotonic() - self._heard_s > HUNG_AFTER_S:
                self._child.kill()

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
            if self._child:
                self._child.kill()
        self._thread.join(2)

    def _offline(self) -> WinkeyeError:
        return WinkeyeError("camera_offline", f"{self.source.label} is sending no picture. Check that it is on.")

    def _keep_running(self) -> None:
        while True:
            with suppress(*PIPE_BROKEN):
                self._run_once()
            if not self._closed.is_set():
                trouble = f"{self.source.label} stopped answering, and is being started again."
                self._table.set_camera(CameraState(self.source.label, Link.OFFLINE, trouble=trouble))
            if self._closed.wait(RESTART_AFTER_S):
                return

    def _run_once(self) -> None:
        child = Child(watch, self.source, self._follower_name)
        with self._changed:
            self._child, self._heard_s, self._setup_is_new = child, time.monotonic(), True
        try:
            while not self._closed.is_set():
                child.pipe.send(self._reply_to(child.pipe.recv()))
        finally:
            child.close()

    def _reply_to(self, report: Report) -> Reply:
        refused = bool(report.changes) and not self._table.accept(report)
        self._table.set_camera(report.state)
        basis, game = self._table.basis_and_game()
        with self._changed:
            self._heard_s = time.monotonic()
            if report.jpeg:
                self._jpeg, self._wants_jpeg = report.jpeg, False
                self._changed.notify_all()
            if report.calibration and not self._setup_is_new:
                self.setup = replace(self.setup, calibration=report.calibration)
                # With the disk full it is still used, and after a restart the mat is found again.
                with suppress(WinkeyeError):
                    self._setups.save(self._table.number, self.source, self.setup)
            setup, self._setup_is_new = self.setup if self._setup_is_new else None, False
            is_behind = bool(report.changes) or report.basis != basis
            return Reply(refused, (basis, game) if is_behind else None, setup, self._wants_jpeg)
