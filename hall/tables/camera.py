"""The server's end of a camera: it keeps the camera's process running, and passes its reports to the table."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from winkeye.calibration.whole_mat.corners import checked_corners
from winkeye.hall.storage.setups import Setups
from winkeye.hall.tables.rehearsal import NOTICE, Rehearsal
from winkeye.hall.tables.reports import accept, basis_of
from winkeye.hall.tables.table import Table
from winkeye.recorder.cameras.addresses import Source, SourceKind
from winkeye.recorder.cameras.phones import Inbox
from winkeye.recorder.keeping.kept_frames import KeptFrames
from winkeye.recorder.live.camera_process import REPORT_EVERY_S, watch
from winkeye.recorder.live.camera_reports import CameraState, Link, Reply, Report
from winkeye.recorder.live.setup import Corners, Setup
from winkeye.recorder.processes import PIPE_BROKEN, Child
from winkeye.recorder.watching.outputs import Status
from winkeye.rules.equipment import Mat, Point
from winkeye.rules.errors import WinkeyeError

# A process that has been silent for this long is stopped or far behind. Either way the table isn't live.
SILENT_AFTER_S = 5.0
# Long enough to find the mat and read all of a 4K frame on a busy laptop.
HUNG_AFTER_S = 60.0
RESTART_AFTER_S = 1.0
PICTURE_WAIT_S = 10.0
PICTURE_PX = 1920


class Camera:
    def __init__(self, table: Table, source: Source, setups: Setups, follower_name: str) -> None:
        self.source = source
        self.setup = setups.load(table.number)
        self.inbox = Inbox() if source.kind is SourceKind.PHONE else None
        self.kept_frames = KeptFrames(setups.folder, table.number)
        self._table, self._setups, self._follower_name = table, setups, follower_name
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._child: Child | None = None
        self._heard_s = time.monotonic()
        self._setup_is_new = True
        self._wants_jpegs = frozenset[int]()
        self._jpegs: dict[int, bytes] = {}
        self.rehearsal: Rehearsal | None = None
        self._was_rehearsing = False
        table.display.set_camera(CameraState(source.label))
        self._thread = threading.Thread(target=self._keep_running, name=f"camera {table.number}", daemon=True)
        self._thread.start()

    def picture(self, most_px: int = PICTURE_PX) -> bytes:
        """The newest frame, as a JPEG."""
        state = self._table.camera
        with self._changed:
            last, self._wants_jpegs = self._jpegs.get(most_px), self._wants_jpegs | {most_px}
            # An offline camera that has a status may be only busy.
            if state and (state.link is not Link.OFFLINE or state.status):
                self._changed.wait_for(
                    lambda: self._jpegs.get(most_px) is not last or self._closed.is_set(), PICTURE_WAIT_S
                )
            if self._jpegs.get(most_px) is last:
                raise self._offline()
            return self._jpegs[most_px]

    def set_corners(self, pixels: Sequence[Point] | None) -> None:
        """With None, the mat is looked for afresh."""
        corners, mode = None, self._table.display.camera_mode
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
        """Long before a silent process is ended, its table is shown as not live."""
        with self._changed:
            silent_s, state = time.monotonic() - self._heard_s, self._table.camera
            if self._child and silent_s > HUNG_AFTER_S:
                self._child.kill()
            elif silent_s > SILENT_AFTER_S and state and state.link is Link.ONLINE and not self._closed.is_set():
                self._table.display.set_camera(_gone_silent(state))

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
        trouble, last_fault = None, None
        while not self._closed.is_set():
            try:
                if trouble:
                    self._table.display.set_camera(CameraState(self.source.label, Link.OFFLINE, trouble=trouble))
                    if self._closed.wait(RESTART_AFTER_S):
                        return
                trouble = f"{self.source.label} stopped answering, and is being started again."
                with suppress(*PIPE_BROKEN):
                    self._run_once()
            except Exception as error:  # The thread's outermost guard.
                if type(error) is not last_fault:
                    logging.getLogger(__name__).exception("Table %d's camera failed", self._table.number)
                else:
                    # The fault may be in showing the trouble, before the usual wait.
                    self._closed.wait(RESTART_AFTER_S)
                last_fault = type(error)
                trouble = (
                    f"{self.source.label} met a fault ({last_fault.__name__}), and is being started again. "
                    "If this lasts, enter shots by hand and report the error that the server printed."
                )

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
        table, state = self._table, report.state
        # First, so that whoever is told that the mat is seen can have its outline.
        with self._changed:
            if report.calibration and not self._setup_is_new:
                self.setup = replace(self.setup, calibration=report.calibration)
                # With the disk full it is still used, and after a restart the mat is found again.
                with suppress(WinkeyeError):
                    self._setups.save(self._table.number, self.source, self.setup)
            is_rehearsing = bool(self.rehearsal and self.rehearsal.is_on)
            # The follower starts afresh after a rehearsal, and its last report of one is refused like the rest.
            is_ignored = is_rehearsing or self._was_rehearsing
            self._setup_is_new |= self._was_rehearsing and not is_rehearsing
            self._was_rehearsing = is_rehearsing
        if is_rehearsing:
            state = replace(state, trouble=state.trouble or NOTICE)
        if (judged := report.judged) and not is_ignored and not (stored := table.stored).game.state.is_over:
            with table.lock:
                now_s = table.clock.now_s()
            self.kept_frames.add(judged, stored, max(0.0, now_s - (time.monotonic() - judged.time_s)))
        refused = bool(report.changes) and (is_ignored or not accept(table, report))
        table.display.set_camera(replace(state, trouble=state.trouble or self.inbox.warning) if self.inbox else state)
        if report.mat_jpeg and report.basis:
            table.real_mat.keep(report.basis, report.mat_jpeg)
        posted = self.inbox.take(REPORT_EVERY_S) if self.inbox else None
        wants_mat, wants_judged = table.real_mat.wants_picture(), self.kept_frames.is_on
        stored = table.stored
        basis, game = basis_of(stored), stored.game
        with self._changed:
            self._heard_s = time.monotonic()
            if report.jpegs:
                self._jpegs.update(report.jpegs)
                self._wants_jpegs = self._wants_jpegs.difference(report.jpegs)
                self._changed.notify_all()
            setup, self._setup_is_new = self.setup if self._setup_is_new else None, False
            is_behind = bool(report.changes) or report.basis != basis
            news = (basis, game) if is_behind else None
            return Reply(refused, news, setup, self._wants_jpegs, wants_mat, wants_judged, posted)


def _gone_silent(state: CameraState) -> CameraState:
    """A shot that was being read still holds back the call of time."""
    status = Status("Waiting for the camera.", shot_pending=bool(state.status and state.status.shot_pending))
    trouble = f"{state.label} hasn't been read for several seconds. If this lasts, close the laptop's other programs."
    return replace(state, link=Link.OFFLINE, trouble=trouble, status=status)
