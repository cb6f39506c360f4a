"""Follows a series of observations, such as a kept report's or a simulated game's, with no pictures."""

from winkeye.following.follower import Follower
from winkeye.following.scoresheet import NextGame, Scoresheet
from winkeye.readings.observations import Observation
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat


class Replay:
    def __init__(self, sheet: Scoresheet, mat: Mat = TOURNAMENT_MAT) -> None:
        self.sheet, self.follower = sheet, Follower(mat)
        self.follower.sync(sheet.game)

    def see(self, observation: Observation) -> None:
        before, time_s = self.sheet.game, max(observation.time_s, self.sheet.game.time_s)
        news = self.follower.see(observation)
        self.sheet.write((each if isinstance(each, NextGame) else each.event for each in news), time_s)
        self.sheet.call_time(time_s, self.follower.is_shot_pending)
        if self.sheet.game is not before:
            self.follower.sync(self.sheet.game)
