from copy import deepcopy

import pytest

from tests.following.match import Match
from tests.vision.tracking.stage import Stage, at_home, calibration
from winkeye.calibration.geometry import Calibration
from winkeye.recorder.watching.frame_follower import FrameFollower
from winkeye.recorder.watching.outputs import Seen, Status
from winkeye.rules.equipment import Colour
from winkeye.rules.play.game import Game


class FilmedMatch(Match):
    def __init__(self, game, frames_per_s=5, stage=None):
        self.pictures, self.calibrations, self.status = [], [], None
        super().__init__(game, stage or Stage(), frames_per_s)

    def new_follower(self):
        return FrameFollower(calibration(), None, calibration().mat)

    def look(self):
        frame = self.stage.frame() if self.follower.wants(self.time_s) else None
        for output in self.follower.see(frame, self.time_s):
            if isinstance(output, Seen):
                self.pictures.append(output.picture)
                yield output.event
            elif isinstance(output, Calibration):
                self.calibrations.append(output)
            elif isinstance(output, Status):
                self.status = output
            else:
                yield output


@pytest.fixture
def new_match():
    return FilmedMatch


@pytest.fixture(scope="session")
def first_look_at_a_midgame():
    """Reading a whole mat costs more than most of the tests that start from one."""
    return FilmedMatch(Game.new(first=Colour.BLUE), stage=Stage(at_home() | Match.MIDGAME))


@pytest.fixture
def midgame(first_look_at_a_midgame):
    return deepcopy(first_look_at_a_midgame)
