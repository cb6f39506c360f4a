"""Plays on a stage or a simulated table, and keeps what a follower reports as a live table would."""

from typing import ClassVar

from training.simulation.table import home_mm
from winkeye.following.scoresheet import Scoresheet
from winkeye.readings.open_doubts import present_reading, settling
from winkeye.rules.equipment import Mat
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.play.events import Shot
from winkeye.rules.play.game import replay

MAT = Mat(900.0, 450.0)


class Match:
    """A subclass gives `new_follower`, and `look`, which returns the follower's news."""

    # Each colour has two winks in play, all free.
    MIDGAME: ClassVar = {"blue-1": (100, 60), "green-1": (120, -80), "red-1": (-90, -70), "yellow-1": (-110, 80)} | {
        "blue-3": (230, 110),
        "green-3": (250, -60),
        "red-3": (-240, -100),
        "yellow-3": (-230, 50),
    }

    def __init__(self, game, stage, frames_per_s=5):
        self.sheet, self.stage, self.frames_per_s, self.time_s = Scoresheet(game), stage, frames_per_s, 0.0
        self.restart()

    @property
    def game(self):
        return self.sheet.game

    @game.setter
    def game(self, game):
        self.sheet.game = game

    @property
    def past(self):
        return self.sheet.finished

    def restart(self):
        self.follower = self.new_follower()
        self.follower.sync(self.game)
        self.wait()

    def wait(self, seconds=1.0):
        for _ in range(round(seconds * self.frames_per_s)):
            self.time_s, before = round(self.time_s + 1 / self.frames_per_s, 4), self.game
            self.sheet.write(self.look(), self.time_s)
            if self.game is not before:
                self.follower.sync(self.game)

    def reach(self, mm, seconds=0.6):
        self.stage.hand_mm = mm
        self.wait(seconds)

    def withdraw(self):
        self.reach(None, 1.6)

    def play(self, moves):
        """Each wink goes to a place, to "pot" or "home", or with None off the mat."""
        self.reach(self.stage.winks.get(next(iter(moves)), (0, 0)))
        for name, to in moves.items():
            self.stage.pot(name) if to == "pot" else self.stage.move(name, home_mm(name, MAT) if to == "home" else to)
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
