from dataclasses import replace

import numpy as np
import pytest

from tests.following.match import MAT, Match
from training.simulation.camera import Camera
from training.simulation.reader_errors import FLAWLESS
from training.simulation.table import Table, at_home
from winkeye.following.follower import Follower
from winkeye.following.scoresheet import NextGame
from winkeye.readings.reading import Reading
from winkeye.recorder.watching.status import status_words
from winkeye.rules.equipment import Colour
from winkeye.rules.play.game import Game


class ObservedMatch(Match):
    """With a flawless camera, and no pictures."""

    def __init__(self, game, winks=None, pot_colour=None):
        self.camera = Camera(FLAWLESS, np.random.default_rng(0), pot_colour)
        super().__init__(game, Table(MAT, at_home(MAT) | (winks or {})))

    def new_follower(self):
        return Follower(MAT)

    def look(self):
        observation = self.camera.observe(self.stage, self.time_s)
        if self.follower.wants_reading(observation):
            observation = replace(observation, reading=Reading(self.stage.position()))
        return [each if isinstance(each, NextGame) else each.event for each in self.follower.see(observation)]

    @property
    def words(self):
        return status_words(self.follower)


@pytest.fixture
def new_match():
    return ObservedMatch


@pytest.fixture
def match():
    """Blue is to start."""
    return ObservedMatch(Game.new(first=Colour.BLUE))


@pytest.fixture
def midgame():
    return ObservedMatch(Game.new(first=Colour.BLUE), Match.MIDGAME)
