"""What needs pixels to show. The rest of following is tested on observations, in tests/following."""

import io
import math

import PIL.Image
import pytest

from tests.vision.tracking.stage import Stage
from winkeye.rules.equipment import Colour
from winkeye.rules.play.game import Game
from winkeye.vision.tracking import rereading


@pytest.mark.parametrize("frames_per_s", [2, 5, 30])
def test_shots_are_seen_at_any_frame_rate(new_match, frames_per_s):
    match = new_match(Game.new(first=Colour.BLUE), frames_per_s)
    match.play({"blue-1": (100, 60)})
    match.play({"green-3": (108, 52)})
    assert match.colours == ["blue", "green"]
    assert match.tiddlies == [0, 1, 0, 0]
    assert match.wink_at(100, 60).mm == pytest.approx((100, 60), abs=0.7)
    assert not match.doubts


def test_two_winks_a_millimetre_apart_and_lit_from_the_side_are_no_squop(midgame):
    midgame.stage.shadow_mm = (2.5, 0)
    midgame.wait()
    midgame.play({"blue-3": (100, -80)})
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 2, 2, 2])


def test_a_wink_put_from_the_rim_into_the_pot_is_one_shot(midgame):
    midgame.stage.move("blue-1", None)
    midgame.stage.on_rim = "blue-1"
    midgame.wait()
    midgame.stage.on_rim = None
    midgame.play({"blue-1": "pot"})
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [4, 2, 2, 2])


def test_a_shot_is_seen_while_a_player_fidgets(midgame):
    midgame.stage.move("blue-1", (60, 130))
    for step in range(20):
        midgame.reach((-200 + 15 * math.sin(2 * step), 170), 0.2)
    assert midgame.colours == ["blue"]


def test_each_shot_has_a_picture_of_where_it_went(midgame):
    midgame.play({"blue-1": (60, 130)})
    picture = midgame.pictures[-1]
    assert picture.area.holds([midgame.wink_at(60, 130).pixel])
    assert max(PIL.Image.open(io.BytesIO(picture.jpeg)).size) < 300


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


def test_a_wink_is_read_at_once_though_its_pile_seems_to_reach_onto_bare_felt(midgame, monkeypatch):
    """As when the pot's shadow is taken for a squidger."""
    places = rereading._places
    monkeypatch.setattr(rereading, "_places", lambda group: [(mm, radius + 22) for mm, radius in places(group)])
    midgame.stage.move("blue-1", (20, 150))
    midgame.wait(2)
    assert midgame.colours == ["blue"]
