"""A misreading is put right when the evidence arrives, and a game is neither split nor invented."""

from dataclasses import replace
from itertools import product

import pytest

from tests.following.match import MAT, Match
from training.simulation.table import at_home
from winkeye.readings.open_doubts import is_provisional
from winkeye.rules.equipment import Colour
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import Phase

SQUIDGE_OFF = {"blue-3": (100, 60), "green-3": (50, -40), "red-3": (-90, -70), "yellow-3": (-110, 80)}


def test_a_wink_that_vanishes_is_not_potted_on_trust(midgame):
    midgame.play({"blue-1": None})
    midgame.play({"green-1": (60, -140)})
    assert midgame.tiddlies[0] == 1
    assert is_provisional(midgame.game)


def test_a_wink_that_vanished_and_turns_up_was_there_all_along(midgame):
    midgame.stage.squidgers = [((-20, 120), 19)]
    midgame.play({"blue-1": (-20, 120)})
    midgame.play({"green-1": (60, -140)})
    midgame.stage.squidgers = []
    midgame.wait(2)
    assert midgame.colours == ["blue", "green"]
    assert not midgame.doubts
    assert midgame.shots[0].position.wink(midgame.wink_at(-20, 120).id).in_play


def test_two_shots_with_no_clear_view_between_are_told_apart_by_colour(midgame):
    midgame.play({"blue-1": (20, 130), "green-3": (-104, 70)})
    assert (midgame.colours, midgame.flags) == (["blue", "green"], [])
    assert [len(shot.position.squops) for shot in midgame.shots] == [0, 1]


def test_a_wink_moved_six_millimetres_is_a_shot(midgame):
    midgame.play({"blue-1": (106, 60)})
    assert midgame.colours == ["blue"]


def test_a_pot_that_is_put_down_a_little_off_moves_no_wink(midgame):
    midgame.stage.pot_mm = (6, 0)
    midgame.play({"blue-1": "pot"})
    [step] = [step for step in midgame.game.history() if step.shot]
    assert (midgame.tiddlies, midgame.wink_at(114, -80).mm) == ([4, 2, 2, 2], pytest.approx((114, -80), abs=1))
    assert step.shot.before.wink(midgame.wink_at(114, -80).id).mm == midgame.wink_at(114, -80).mm


def test_the_squidge_off_survives_a_missed_shot(new_match):
    match = new_match(Game.new())
    for name in ("blue-3", "red-3", "yellow-3"):
        match.play({name: SQUIDGE_OFF[name]})
    match.stage.winks = at_home(MAT)
    match.wait(2)
    match.play({"green-1": (100, 60)})
    assert (match.past, match.game.state.first, match.colours, match.flags) == ([], Colour.GREEN, ["green"], [])


def test_a_new_game_waits_for_the_last_ones_winks_to_be_cleared(midgame):
    midgame.play({"blue-1": (112, -70)})
    midgame.game = Game.new()
    midgame.follower.sync(midgame.game)
    midgame.play({"red-1": (-50, -120)})
    assert (midgame.game.event_count, "back in their corners" in midgame.words) == (0, True)
    midgame.stage.winks = at_home(MAT)
    midgame.wait(2)
    assert (midgame.past, midgame.game.state.phase, midgame.tiddlies) == ([], Phase.SQUIDGE_OFF, [0] * 4)


def test_playing_with_leftover_winks_is_no_game(new_match):
    match = new_match(Game.new(), SQUIDGE_OFF | {"red-1": (-200, 0)})
    match.play({"red-1": (-150, -100)})
    match.stage.winks = at_home(MAT)
    match.wait(2)
    assert (match.past, match.shots, match.game.state.phase) == ([], [], Phase.SQUIDGE_OFF)


def test_a_wink_that_seems_a_little_off_after_a_gap_has_not_been_played(midgame):
    midgame.stage.move("red-1", (-85, -70))
    midgame.time_s += 5
    midgame.wait(2)
    assert midgame.colours == []
    assert midgame.wink_at(-85, -70).mm == pytest.approx((-85, -70), abs=1)


def test_a_wink_that_is_placed_better_at_a_second_look_has_not_been_played_again(midgame):
    midgame.play({"blue-1": (20, 130)})
    midgame.wait(3)
    midgame.stage.move("blue-1", (27, 130))
    midgame.wait(2)
    assert (midgame.colours, midgame.wink_at(27, 130).mm) == (["blue"], pytest.approx((27, 130), abs=1))


@pytest.fixture
def seems_potted(new_match):
    """A blue vanishes, and the pot is blue too."""
    match = new_match(Game.new(first=Colour.BLUE), Match.MIDGAME, pot_colour=Colour.BLUE)
    match.play({"blue-3": None})
    match.wait(2)
    return match


def test_a_wink_that_vanishes_by_a_pot_of_its_colour_is_in_doubt(seems_potted):
    assert [doubt.kind for doubt in seems_potted.doubts] == ["hidden"]


def test_a_pot_that_doesnt_show_is_borne_out_by_the_extra_shot(seems_potted):
    seems_potted.play({"blue-4": (60, 140)})
    seems_potted.play({"green-1": (60, -140)})
    assert seems_potted.tiddlies[0] == 5
    assert not seems_potted.doubts


def test_a_pot_that_doesnt_show_is_doubted_if_no_extra_shot_is_taken(seems_potted):
    seems_potted.play({"green-1": (60, -140)})
    seems_potted.play({"red-1": (-60, -140)})
    assert [doubt.kind for doubt in seems_potted.doubts] == ["hidden"]


def test_a_wink_thought_carried_off_under_another_amends_only_the_shot_that_lost_it(midgame):
    midgame.play({"blue-3": (200, 110)})
    midgame.play({"green-1": (200, 116)})
    midgame.play({"red-1": (-60, -140)})
    midgame.play({"yellow-1": (-60, 140)})
    midgame.play({"blue-1": (60, 140)})
    before = [shot.position for shot in midgame.shots]
    midgame.play({"green-1": (150, -20), "blue-3": None})
    midgame.stage.move("blue-3", (-150, -20))
    midgame.wait(2)
    assert [shot.position for shot in midgame.shots[:-1]] == before
    assert midgame.wink_at(-150, -20) in midgame.shots[-1].position.winks
    assert (midgame.tiddlies, midgame.doubts) == ([2] * 4, ())


@pytest.mark.parametrize(("missed", "shots"), [(1, 8), (7, 7)])
def test_only_recent_shots_are_shifted_to_take_one_out(midgame, missed, shots):
    for turn, colour in enumerate([*Colour] * 2):
        midgame.play({f"{colour}-3": (-280 + 70 * turn, 170)})
    leader = midgame.follower.leader
    spare = [step for step in leader.history if step.colour][missed - 1]
    rival = replace(leader, history=tuple(step for step in leader.history if step is not spare))
    assert midgame.follower._reporter.in_keeping(rival).shots == shots


def test_a_game_is_followed_though_a_wink_from_the_warm_up_never_went_back(new_match):
    match = new_match(Game.new())
    for name, mm in (("red-3", (0, -150)), ("red-4", (50, -150)), ("green-3", (100, -150)), ("red-5", (150, -150))):
        match.play({name: mm})
    match.play(dict.fromkeys(("red-3", "red-4", "red-5"), "home"))
    for turn, (number, colour) in enumerate(product((1, 2, 4), Colour)):
        match.play({f"{colour}-{number}": (-280 + 50 * turn, 120)})
    assert match.colours == [*Colour] * 3


def test_a_wink_that_vanished_is_not_under_one_that_lands_on_its_place_later(new_match):
    match = new_match(Game.new(first=Colour.BLUE), Match.MIDGAME | {"blue-3": (30, 0)}, pot_colour=Colour.BLUE)
    match.play({"blue-3": None})
    match.wait(2)
    match.play({"blue-4": (60, 140)})
    match.play({"green-1": (31, 0)})
    match.wait(2)
    assert match.tiddlies == [5, 2, 2, 2]


def test_play_that_goes_on_without_two_lost_winks_is_not_taken_for_clearing_up(midgame):
    midgame.wait(6)
    for name in ("blue-1", "green-1"):
        midgame.play({name: None})
        midgame.wait(3)
    for turn, name in enumerate(("red-4", "yellow-4", "blue-4", "green-4", "red-5", "yellow-5")):
        midgame.play({name: (-150 + 60 * turn, 170)})
        midgame.wait(2)
    assert midgame.colours[-6:] == ["red", "yellow", "blue", "green", "red", "yellow"]
    assert "final" not in [doubt.kind for doubt in midgame.doubts]
