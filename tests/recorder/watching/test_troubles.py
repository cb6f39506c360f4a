import pytest

from tests.vision.tracking.stage import FELT, SHADES, Stage
from winkeye.recorder.watching.frame_follower import FrameFollower
from winkeye.recorder.watching.outputs import Seen
from winkeye.rules.equipment import Colour
from winkeye.rules.play.game import Game

EVEN = [2, 2, 2, 2]


@pytest.mark.parametrize("sleeve", [(40, 50, 110), SHADES["red"], (235, 235, 230), FELT])
@pytest.mark.parametrize("seconds", [1.6, pytest.param(40, marks=pytest.mark.slow)])
def test_a_hand_that_hides_winks_and_moves_none_changes_nothing(midgame, sleeve, seconds):
    before = midgame.game
    midgame.stage.sleeve = sleeve
    midgame.reach((-232, -5), seconds)
    midgame.reach((235, 5), seconds)
    midgame.withdraw()
    assert midgame.game is before


@pytest.mark.parametrize("gain", [(1.3, 1.3, 1.3), (0.7, 0.7, 0.7), (1.1, 0.95, 0.7)])
def test_a_change_of_light_is_no_shot(midgame, gain):
    before = midgame.game
    midgame.stage.gain = gain
    midgame.wait(4)
    assert midgame.game is before
    midgame.play({"blue-1": (112, -70)})
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 1, 2, 2])


@pytest.mark.parametrize("colour", [SHADES["green"], (20, 20, 20), (240, 240, 240)])
def test_a_squidger_that_hides_a_wink_is_no_shot_and_the_status_says_so(midgame, colour):
    midgame.stage.others = [((248, -58), 19, colour)]
    midgame.wait(3)
    assert midgame.shots == []
    assert midgame.tiddlies == EVEN
    assert "small green is hidden" in midgame.status.words
    midgame.stage.others = []
    midgame.wait(2)
    assert midgame.shots == []
    assert midgame.tiddlies == EVEN
    assert midgame.status.words == "Following play."


def test_a_knocked_camera_is_fitted_again_with_no_shot(midgame):
    midgame.wait(20)
    assert len(midgame.calibrations) == 1
    before = midgame.game
    midgame.stage.shift_px = (12, -9)
    midgame.wait(3)
    assert (len(midgame.calibrations), midgame.game) == (2, before)
    midgame.play({"blue-1": (112, -70)})
    assert midgame.wink_at(112, -70).mm == pytest.approx((112, -70), abs=1)
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 1, 2, 2])


def test_a_lens_that_is_covered_for_a_while_changes_nothing(midgame):
    before = midgame.game
    midgame.stage.gain = (0.02, 0.02, 0.02)
    midgame.wait(30)
    midgame.stage.gain = (1, 1, 1)
    midgame.wait(4)
    assert midgame.game is before
    midgame.play({"blue-1": (112, -70)})
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 1, 2, 2])


def test_a_refused_shot_is_reported_again(midgame):
    follower, stage = midgame.follower, midgame.stage
    stage.move("blue-1", (112, -70))
    for _ in range(10):
        midgame.time_s += 0.2
        if any(isinstance(output, Seen) for output in follower.see(stage.frame(), midgame.time_s)):
            break
    follower.rewind()
    follower.sync(midgame.game)
    midgame.wait()
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 1, 2, 2])


def test_with_no_mat_in_view_the_status_says_what_to_do():
    [status] = FrameFollower(None, None).see(Stage(gain=(0, 0, 0)).frame(), 0.0)
    assert not status.sees_mat
    assert "four corners" in status.words


@pytest.mark.parametrize(
    ("stage", "faults"),
    [
        (Stage(), []),
        (Stage(blur_px=2.2), ["focus"]),
        (Stage(gain=(0.33, 0.33, 0.33)), ["light"]),
        (Stage(gain=(1.45, 1.45, 1.45)), ["glare"]),
        (Stage(is_swapped=True), ["colours", "winks"]),
        (Stage({name: mm for name, mm in Stage().winks.items() if name != "red-4"}), ["winks"]),
    ],
)
def test_the_verdict_names_what_is_wrong_with_the_set_up(new_match, stage, faults):
    checks = new_match(Game.new(first=Colour.BLUE), stage=stage).status.checks
    assert [check.name for check in checks if not check.ok] == faults
