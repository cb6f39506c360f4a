"""The camera's process: hand the newest frame to the follower, and report to the server."""

import logging
import pkgutil
import time
from dataclasses import replace

from winkeye.calibration.geometry import Calibration
from winkeye.following.scoresheet import NextGame
from winkeye.recorder.cameras.addresses import Source, SourceKind
from winkeye.recorder.cameras.devices import keep_list_fresh
from winkeye.recorder.cameras.feed import Feed, Frame
from winkeye.recorder.cameras.phones import PhoneFeed
from winkeye.recorder.keeping.cropping import Cropper
from winkeye.recorder.live.camera_reports import Basis, CameraState, Link, Reply, Report
from winkeye.recorder.live.mat_pictures import ClearPicture
from winkeye.recorder.live.setup import Setup
from winkeye.recorder.processes import Pipe
from winkeye.recorder.watching.outputs import Seen, Status, Watcher
from winkeye.rules.play.game import Game
from winkeye.vision.draw.marked_up import jpeg

REPORT_EVERY_S = 0.2
OFFLINE_AFTER_S = 3.0
# Well past the time-outs that network cameras are opened with. A USB driver has none.
DRIVER_HUNG_S = 30.0
# One bad frame is skipped. This many in a row mean that the follower's memory is at fault.
FAULTS_BEFORE_STARTING_AFRESH = 10


def watch(pipe: Pipe, source: Source, follower_name: str) -> None:
    """Returns if the driver hangs, which ends the process so that the server starts another."""
    feed = PhoneFeed() if source.kind is SourceKind.PHONE else Feed(source)
    watcher = _Watcher(source, feed, follower_name)
    report = Report(CameraState(source.label))
    while feed.has_ended or time.monotonic() - feed.progress_s < DRIVER_HUNG_S:
        pipe.send(report)
        reply: Reply = pipe.recv()
        if source.kind is SourceKind.USB and feed.trouble:
            keep_list_fresh()
        try:
            report = watcher.step(reply)
        except Exception as error:  # The process's outermost guard.
            if not watcher.faults:
                logging.getLogger(__name__).exception("A frame from %s couldn't be read", source.label)
            report = watcher.after_fault(error)
        if newest := feed.newest:
            report = replace(report, jpegs={most_px: jpeg(newest.image, most_px) for most_px in reply.wants_jpegs})


class _Watcher:
    def __init__(self, source: Source, feed: Feed | PhoneFeed, follower_name: str) -> None:
        self._source, self._feed, self._follower_name = source, feed, follower_name
        self._setup = Setup()
        self._basis: Basis | None = None
        self._game = Game.new()
        self._follower: Watcher | None = None
        self._frame: Frame | None = None
        self._status: Status | None = None
        self._fault: str | None = None
        self._cropper, self._clear_picture = Cropper(), ClearPicture()
        self.faults = 0

    def step(self, reply: Reply) -> Report:
        self._heed(reply)
        last, frame = self._frame, self._feed.frame_after(self._frame, REPORT_EVERY_S)
        if frame is None:
            return Report(self._state(), self._basis)
        self._frame = frame
        if self._follower is None or (last and last.image.shape != frame.image.shape):
            self._follower = None
            self._follower = self._new_follower(frame)
        if last and frame.leaps > last.leaps:
            self._follower.note_a_leap()
        changes: list[Seen | NextGame] = []
        calibration, is_judged = None, self._follower.wants(frame.time_s)
        for output in self._follower.see(frame.image, frame.time_s):
            if isinstance(output, Status):
                self._status = output
            elif isinstance(output, Calibration):
                calibration, self._setup = output, replace(self._setup, calibration=output)
            else:
                changes.append(output)
        self._fault, self.faults = None, 0
        report = Report(self._state(), self._basis, time.monotonic(), tuple(changes), calibration)
        return self._with_pictures(report, frame, reply, self._follower) if is_judged else report

    def after_fault(self, error: Exception) -> Report:
        self.faults += 1
        self._fault = (
            f"The camera's picture couldn't be read ({type(error).__name__}), so the next is being tried. "
            "If this lasts, enter shots by hand and report the error that the server printed."
        )
        if self.faults % FAULTS_BEFORE_STARTING_AFRESH == 0:
            self._follower = None
        return Report(self._state(), self._basis)

    def _with_pictures(self, report: Report, frame: Frame, reply: Reply, follower: Watcher) -> Report:
        """Only while the mat is seen, since otherwise they might be of the room."""
        status, calibration = self._status, self._setup.fitting(frame.mode.size_px).calibration
        if not (status and status.sees_mat and calibration and calibration.mat):
            return report
        if reply.wants_judged:
            judged, observation = self._cropper.cropped(frame.image, calibration, frame.time_s), follower.observation
            report = replace(report, judged=replace(judged, observation=observation))
        if reply.wants_mat and not (report.changes or status.shot_pending):
            report = replace(report, mat_jpeg=self._clear_picture.see(frame.image, calibration, frame.time_s))
        return report

    def _heed(self, reply: Reply) -> None:
        if isinstance(self._feed, PhoneFeed):
            self._feed.take(reply.posted)
        if reply.game or not reply.wants_mat:
            self._clear_picture = ClearPicture()
        if reply.setup:
            self._setup, self._follower = reply.setup, None
        if reply.game:
            self._basis, self._game = reply.game
            # A follower that fails part way through this is left with an old game, so it is dropped.
            follower, self._follower = self._follower, None
            if follower:
                if reply.refused:
                    follower.rewind()
                follower.sync(self._game)
            self._follower = follower

    def _new_follower(self, frame: Frame) -> Watcher:
        setup = self._setup.fitting(frame.mode.size_px)
        make: type[Watcher] = pkgutil.resolve_name(self._follower_name)
        follower = make(setup.calibration, setup.corners.pixels if setup.corners else None, setup.mat)
        follower.sync(self._game)
        self._status, self._cropper, self._clear_picture = None, Cropper(), ClearPicture()
        return follower

    def _state(self) -> CameraState:
        feed, label, frame = self._feed, self._source.label, self._feed.newest
        mode = frame.mode if frame else None
        if feed.has_ended:
            return CameraState(label, Link.ENDED, mode, feed.trouble)
        if feed.trouble or (frame and time.monotonic() - feed.progress_s > OFFLINE_AFTER_S):
            stalled = f"{label} has stopped sending pictures. Check its cable or its network."
            return CameraState(label, Link.OFFLINE, mode, feed.trouble or stalled)
        if mode is None:
            return CameraState(label)
        trouble = self._fault or self._setup.misfit(mode.size_px)
        return CameraState(label, Link.ONLINE, mode, trouble, None if self._fault else self._status)
