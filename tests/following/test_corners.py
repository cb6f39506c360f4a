"""A corner that shows fewer or more winks than are unplayed is evidence."""

import pytest

from tests.following.match import MAT, Match
from training.simulation.table import home_mm
from winkeye.rules.equipment import Colour
from winkeye.rules.play.game import Game


@pytest.fixture
def blue_pot(new_match):
    """Nothing shows of a blue that goes into it."""
    match = new_match(Game.new(first=Colour.BLUE), Match.MIDGAME, pot_colour=Colour.BLUE)
    match.camera.observe = blind_to_the_pot(match.camera.observe)
    return match


def blind_to_the_pot(observe):
    def observe_an_empty_pot(table, time_s):
        emptied = table.copy()
        emptied.potted = {}
        return observe(emptied, time_s)

    return observe_an_empty_pot


def test_a_wink_potted_from_its_corner_into_a_pot_of_its_colour_is_counted_with_a_doubt(blue_pot):
    blue_pot.play({"blue-4": "pot"})
    blue_pot.play({"blue-1": (60, 140)})
    blue_pot.play({"green-1": (60, -140)})
    assert blue_pot.colours == ["blue", "blue", "green"]
    assert blue_pot.tiddlies == [5, 2, 2, 2]
    assert blue_pot.doubts


def test_an_unplayed_wink_that_is_held_for_a_while_is_no_shot(blue_pot):
    blue_pot.play({"blue-4": None})
    blue_pot.wait(4)
    blue_pot.play({"blue-4": "home"})
    assert not blue_pot.shots
    assert not blue_pot.doubts


def test_an_unplayed_wink_that_stays_away_is_asked_about(midgame):
    midgame.play({"red-4": None})
    midgame.play({"blue-1": (60, 140)})
    midgame.wait(8)
    assert midgame.tiddlies == [2, 2, 2, 2]
    assert ["fewer red winks" in doubt.message for doubt in midgame.doubts] == [True]


def test_a_wink_too_many_in_a_corner_is_asked_about(midgame):
    midgame.play({"blue-1": (60, 140)})
    midgame.stage.strangers = {"red-3": home_mm("red-3", MAT)}
    midgame.wait(10)
    assert ["more red winks" in doubt.message for doubt in midgame.doubts] == [True]
