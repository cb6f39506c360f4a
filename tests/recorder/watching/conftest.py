from dataclasses import replace

import pytest

from tests.vision.tracking.stage import Stage, calibration, home_mm
from winkeye.calibration.geometry import Calibration
from winkeye.readings.open_doubts import present_reading, settling
from winkeye.recorder.watching.follower import Follower
from winkeye.recorder.watching.outputs import NextGame, Seen
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.play.events import Shot
from winkeye.rules.play.game import Game, replay


class Match:
    """Plays on a stage, and keeps what the follower reports as a table would."""

    def __init__(self, game, frames_per_s=5, stage=None):
        self.stage, self.game, self.frames_per_s = stage or Stage(), game, frames_per_s
        self.time_s, self.past, self.pictures, self.calibrations, self.status = 0.0, [], [], [], None
        self.restart()

    def restart(self):
        self.follower = Follower(calibration(), None)
        self.follower.sync(self.game)
        self.wait()

    def wait(self, seconds=1.0):
        for _ in range(round(seconds * self.frames_per_s)):
            self.time_s = round(self.time_s + 1 / self.frames_per_s, 4)
            before = self.game
            for output in self.follower.see(self.stage.frame(), self.time_s):
                if isinstance(output, Seen):
                    self.game = self.game.after(replace(output.event, time_s=self.time_s))
                    self.pictures.append(output.picture)
                elif isinstance(output, NextGame):
                    self.past.append(self.game)
                    self.game = Game.new(self.game.heading.mode)
                elif isinstance(output, Calibration):
                    self.calibrations.append(output)
                else:
                    self.status = output
            if self.game is not before:
                self.follower.sync(self.game)

    def reach(self, mm, seconds=0.6):
        self.stage.hand_mm = mm
        self.wait(seconds)

    def withdraw(self):
        self.reach(None, 1.0)

    def play(self, moves):
        """Each wink goes to a place, to "pot" or "home", or with None off the mat."""
        self.reach(self.stage.winks.get(next(iter(moves)), (0, 0)))
        for name, to in moves.items():
            self.stage.pot(name) if to == "pot" else self.stage.move(name, home_mm(name) if to == "home" else to)
        self.withdraw()

    def enter(self, event):
        """As a person would, through the stored form."""
        self.game = replay(record_from_json(record_to_json(self.game.after(event).record)))
        self.follower.sync(self.game)

    def answer(self, kind, pick):
        [event] = settling(self.game, [doubt.kind for doubt in self.doubts].index(kind), [pick])
        self.enter(event)

    def wink_at(self, x, y):
        placed = (wink for wink in self.game.state.position.winks if wink.mm)
        return min(placed, key=lambda wink: (wink.mm[0] - x) ** 2 + (wink.mm[1] - y) ** 2)

    @property
    def shots(self):
        return [step.event for step in self.game.history() if isinstance(step.event, Shot)]

    @property
    def colours(self):
        return [shot.colour.value for shot in self.shots]

    @property
    def tiddlies(self):
        return list(self.game.state.tiddlies.values())

    @property
    def doubts(self):
        return present_reading(self.game).doubts

    @property
    def flags(self):
        return [flag.kind.value for flag in self.game.state.flags]


@pytest.fixture
def new_match():
    return Match


@pytest.fixture
def match():
    """Blue is to start."""
    return Match(Game.new(first=Colour.BLUE))


@pytest.fixture
def midgame():
    """Each colour has two winks in play, all free, and blue is to play."""
    stage = Stage()
    stage.winks |= {"blue-1": (100, 60), "green-1": (120, -80), "red-1": (-90, -70), "yellow-1": (-110, 80)}
    stage.winks |= {"blue-3": (230, 110), "green-3": (250, -60), "red-3": (-240, -100), "yellow-3": (-230, 50)}
    return Match(Game.new(first=Colour.BLUE), stage=stage)
