from functools import reduce

from benchmarks.players import read_truth
from tests.hall.players.test_truth import events_of
from tests.rules.table import BLUE, RED, position
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import PlayedShot
from winkeye.rules.play.turning_points import weight


def test_a_commentators_three_shots_weigh_most(shared):
    game = reduce(Game.after, events_of(read_truth(shared / "games" / "game-hall.json")), Game.new(first=RED))
    shots = sorted((step.shot for step in game.history() if step.shot), key=weight)
    assert {shot.number for shot in shots[-3:]} == {30, 31, 33}


def test_a_bring_in_weighs_nothing_though_it_changes_the_score():
    assert weight(PlayedShot(1, 0, BLUE, position(), position("b1"))) == 0


def test_the_same_squop_weighs_more_later():
    early, late = (weight(PlayedShot(n, n, BLUE, position("b1 g1"), position(squops="b1>g1"))) for n in (5, 50))
    assert 0 < early < late
