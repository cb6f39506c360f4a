"""Frames in, events out: the eye observes, and the follower weighs what it saw."""

import math
from collections.abc import Sequence
from dataclasses import replace

from winkeye.calibration.geometry import Calibration, Image
from winkeye.following.follower import Follower
from winkeye.following.scoresheet import NextGame
from winkeye.readings.observations import Lapse, Observation
from winkeye.recorder.watching.outputs import Check, Output, Seen, Status
from winkeye.recorder.watching.snapshots import picture_of
from winkeye.recorder.watching.status import NO_POT, TROUBLES, status_words
from winkeye.recorder.watching.verdict import checks
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point
from winkeye.rules.play.game import Game
from winkeye.vision.pipeline import read_calibrated
from winkeye.vision.threads import one_thread
from winkeye.vision.tracking.eye import Eye, Visibility
from winkeye.vision.tracking.quality import quality_of

# In this time even a rolling wink moves enough to be seen to, so two frames this far apart that agree are still.
LOOK_EVERY_S = 0.18
# A change to a still mat will be there to see later, so this only adds to the delay.
CALM_LOOK_EVERY_S = 0.48
# While a player is over the mat, little can be read.
BUSY_LOOK_EVERY_S, AN_ARM_MM2 = 0.38, 60_000.0
VERDICT_EVERY_S = 5.0


class FrameFollower:
    def __init__(
        self, calibration: Calibration | None, corners_px: Sequence[Point] | None, mat: Mat = TOURNAMENT_MAT
    ) -> None:
        self.observation: Observation | None = None
        self._eye, self._follower = Eye(calibration, corners_px, mat), Follower(mat)
        self._looked_s = self._judged_s = -math.inf
        self._has_leapt = False
        self._reported: Calibration | None = None
        self._checks: tuple[Check, ...] = ()
        self._status: Status | None = None

    def wants(self, time_s: float) -> bool:
        reader = self._eye.reader
        moving_mm2 = reader.moving_mm2 if reader and not self._follower.is_shot_pending else 1.0
        pause_s = LOOK_EVERY_S if moving_mm2 < AN_ARM_MM2 else BUSY_LOOK_EVERY_S
        return time_s - self._looked_s >= (pause_s if moving_mm2 else CALM_LOOK_EVERY_S)

    def sync(self, game: Game) -> None:
        self._follower.sync(game)

    def rewind(self) -> None:
        self._follower.rewind()

    def note_a_leap(self) -> None:
        self._has_leapt = True

    def see(self, frame: Image, time_s: float) -> Sequence[Output]:
        self.observation = None
        if not self.wants(time_s):
            return ()
        self._looked_s, eye = time_s, self._eye
        with one_thread():
            outputs = self._follow(seen, frame) if (seen := eye.see(frame, time_s)) else []
        if eye.mosaic and eye.calibration and eye.calibration is not self._reported:
            self._reported = eye.calibration
            outputs.append(self._reported)
        if (status := self._present_status()) != self._status:
            self._status = status
            outputs.append(status)
        return outputs

    def _follow(self, observation: Observation, frame: Image) -> list[Output]:
        mosaic, follower = self._eye.mosaic, self._follower
        assert mosaic
        calibration, is_good = mosaic.thumbnail.calibration, self._eye.visibility is Visibility.GOOD
        if self._has_leapt and is_good:
            observation, self._has_leapt = replace(observation, lapse=Lapse.LEAP), False
        if follower.wants_reading(observation) and is_good:
            observation = replace(observation, reading=read_calibrated(frame, calibration))
        self.observation, before = observation, follower.game.state.position
        outputs: list[Output] = []
        for news in follower.see(observation):
            if isinstance(news, NextGame):
                outputs.append(news)
            elif after := getattr(news.event, "position", None):
                pot_mm = observation.pot.base_mm
                outputs.append(Seen(news.event, picture_of(frame, calibration, pot_mm, before, after)))
                before = after if news.step else before
            else:
                outputs.append(Seen(news.event))
        if is_good and observation.time_s - self._judged_s >= VERDICT_EVERY_S and (position := follower.position):
            self._checks, self._judged_s = checks(quality_of(mosaic), position), observation.time_s
        return outputs

    def _present_status(self) -> Status:
        eye, follower = self._eye, self._follower
        if trouble := TROUBLES.get(eye.visibility):
            return Status(trouble, eye.visibility is Visibility.NO_COLOUR, checks=self._checks)
        if eye.mosaic is None or eye.mosaic.is_pot_missing or (words := status_words(follower)) is None:
            return Status(NO_POT, sees_mat=True, checks=self._checks)
        return Status(words, True, follower.is_shot_pending, self._checks)
