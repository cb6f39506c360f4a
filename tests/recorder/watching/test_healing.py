"""A misreading is put right when the evidence arrives, and a game is neither split nor invented."""

import pytest

from tests.vision.tracking.stage import Stage, at_home, home_mm
from winkeye.rules.equipment import Colour
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import Phase

SQUIDGE_OFF = {"blue-3": (100, 60), "green-3": (50, -40), "red-3": (-90, -70), "yellow-3": (-110, 80)}


def test_a_wink_thought_potted_that_turns_up_was_never_potted(midgame):
    midgame.play({"blue-1": None})
    midgame.play({"green-1": (60, -140)})
    assert (midgame.tiddlies[0], midgame.flags) == (4, ["out_of_turn"])
    midgame.stage.move("blue-1", (-20, 120))
    midgame.wait()
    assert (midgame.colours, midgame.tiddlies, midgame.flags, midgame.doubts) == (["blue", "green"], [2] * 4, [], ())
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


def test_a_swaying_camera_sees_a_shot_and_nothing_else(midgame):
    for step in range(12):
        midgame.stage.shift_px = (4 * (step % 3) - 4, 3 * (step % 4) - 5)
        midgame.stage.move("blue-1", (100, 60) if step < 6 else (112, -70))
        midgame.wait(0.4)
    assert (midgame.colours, midgame.tiddlies, len(midgame.calibrations)) == (["blue"], [2, 1, 2, 2], 1)


def test_a_camera_that_has_lost_the_mat_says_so(midgame):
    midgame.stage.shift_px = (900, 500)
    midgame.wait(3)
    assert (midgame.status.sees_mat, "moving too much" in midgame.status.words) == (False, True)


def test_a_camera_that_is_moved_finds_the_mat_again_with_the_pot_off_centre(new_match):
    match = new_match(Game.new(first=Colour.BLUE), stage=Stage(pot_mm=(90, 0)))
    match.stage.shift_px = (-95, 90)
    match.wait(4)
    match.play({"blue-1": (-100, 60)})
    assert (match.colours, match.tiddlies, len(match.calibrations)) == (["blue"], [1, 0, 0, 0], 2)


def test_the_squidge_off_survives_a_missed_shot(new_match):
    match = new_match(Game.new())
    for name in ("blue-3", "red-3", "yellow-3"):
        match.play({name: SQUIDGE_OFF[name]})
    match.stage.winks = at_home()
    match.wait(2)
    match.play({"green-1": (100, 60)})
    assert (match.past, match.game.state.first, match.colours, match.flags) == ([], Colour.GREEN, ["green"], [])


def test_a_new_game_waits_for_the_last_ones_winks_to_be_cleared(midgame):
    midgame.play({"blue-1": (112, -70)})
    midgame.game = Game.new()
    midgame.follower.sync(midgame.game)
    midgame.play({"red-1": (-50, -120)})
    assert (midgame.game.event_count, "back in their corners" in midgame.status.words) == (0, True)
    midgame.stage.winks = at_home()
    midgame.wait(2)
    assert (midgame.past, midgame.game.state.phase, midgame.tiddlies) == ([], Phase.SQUIDGE_OFF, [0] * 4)


def test_playing_with_leftover_winks_is_no_game(new_match):
    match = new_match(Game.new(), stage=Stage(at_home() | SQUIDGE_OFF | {"red-1": (-200, 0)}))
    match.play({"red-1": (-150, -100)})
    match.stage.winks = {name: home_mm(name) for name in match.stage.winks}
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
def seems_potted(midgame):
    """A blue is in the pot, and a second vanishes. The pot is jogged, which looks like one landing on the first."""
    midgame.play({"blue-1": "pot"})
    midgame.stage.pot_mm = (1.2, 0.6)
    midgame.play({"blue-3": None})
    assert (midgame.tiddlies[0], midgame.doubts) == (6, ())
    return midgame


def test_a_pot_that_barely_shows_is_borne_out_by_the_extra_shot(seems_potted):
    seems_potted.play({"blue-4": (60, 140)})
    seems_potted.play({"green-1": (60, -140)})
    assert (seems_potted.tiddlies[0], seems_potted.flags, seems_potted.doubts) == (7, [], ())


def test_a_pot_that_barely_shows_is_doubted_if_no_extra_shot_is_taken(seems_potted):
    seems_potted.play({"green-1": (60, -140)})
    seems_potted.stage.pot_mm = (0, 0)
    seems_potted.play({"red-1": (-60, -140)})
    assert [doubt.kind for doubt in seems_potted.doubts] == ["hidden"]


def test_a_wink_that_seemed_to_join_its_colour_in_the_pot_may_turn_up(seems_potted):
    seems_potted.stage.move("blue-3", (-20, 120))
    seems_potted.wait(2)
    assert (seems_potted.colours, seems_potted.tiddlies[0], seems_potted.doubts) == (["blue"] * 2, 4, ())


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
