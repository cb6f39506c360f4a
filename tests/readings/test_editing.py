import pytest

from tests.recorder.stand_ins import SQUOP_IN_DOUBT, position
from winkeye.hall.tables.evidence import pot_pixel
from winkeye.readings.editing import Action, Edit, edited
from winkeye.readings.reading_json import reading_from_json
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.position_json import position_from_json
from winkeye.rules.position import FULL_SET, State

BLUE_ON_GREEN = {
    "winks": [
        {"id": "blue-1", "state": "free", "mm": [100, 0]},
        {"id": "green-1", "state": "squopped", "mm": [115, 0]},
        {"id": "red-1", "state": "free", "mm": [200, 0]},
    ],
    "squops": [{"over": "blue-1", "under": "green-1"}],
}


def after(reading, *changes):
    return edited(reading_from_json(reading), [Edit(Action(action), *rest) for action, *rest in changes])


def squops(reading):
    return {(squop.over, squop.under) for squop in reading.position.squops}


def pot_in_doubt():
    """Blues 5 and 6, and red 6, are each in the pot or else free."""

    def answer(label, **states):
        winks = [{"id": name.replace("_", "-"), "state": state} for name, state in states.items()]
        return {"label": label, "likelihood": 0.5, "winks": winks, "squops": [], "apart": []}

    blue = [
        answer("2", blue_5="potted", blue_6="potted"),
        answer("1", blue_5="potted", blue_6="free"),
        answer("0", blue_5="free", blue_6="free"),
    ]
    red = [answer("1", red_6="potted"), answer("0", red_6="free")]
    winks = ["blue-5", "blue-6", "red-6"]
    choices = [{"label": "Blue", "answers": blue}, {"label": "Red", "answers": red}]
    return position(potted=winks) | {"doubts": [{"kind": "pot", "winks": winks, "message": "?", "choices": choices}]}


def test_a_moved_wink_leaves_its_pile_and_lands_on_top():
    assert squops(after(BLUE_ON_GREEN, ("move", "green-1", (210, 0)))) == {("green-1", "red-1")}


def test_a_nudged_wink_keeps_its_place_in_the_pile():
    assert squops(after(BLUE_ON_GREEN, ("move", "green-1", (112, 2)))) == {("blue-1", "green-1")}


def test_a_wink_dropped_in_the_pot_is_potted_and_frees_what_it_covered():
    result = after(BLUE_ON_GREEN, ("move", "blue-1", (3, 4))).position
    assert [result.wink(each).state for each in ("blue-1", "green-1")] == [State.POTTED, State.FREE]


def test_an_unplayed_wink_is_in_play_only_once_moved_past_the_baseline():
    states = [after(BLUE_ON_GREEN, ("move", "red-3", mm)).position.wink("red-3").state for mm in ((890, 430), (0, 90))]
    assert states == [State.UNPLAYED, State.FREE]


def test_a_wink_put_under_a_distant_one_loses_its_place_and_its_old_pile():
    result = after(BLUE_ON_GREEN, ("under", "blue-1", None, "red-1"))
    assert squops(result) == {("red-1", "blue-1")}
    assert result.position.wink("blue-1").mm is None


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (("over", "green-1", None, "blue-1"), {("green-1", "blue-1")}),
        (("apart", "green-1", None, "blue-1"), set()),
        (("free", "green-1"), set()),
        (("unplay", "blue-1"), set()),
    ],
)
def test_an_edit_answers_the_question_about_its_winks(change, left):
    result = after(BLUE_ON_GREEN | {"doubts": [SQUOP_IN_DOUBT]}, change)
    assert (squops(result), result.doubts) == (left, ())


@pytest.mark.parametrize("change", [("pot", "red-1"), ("under", "red-3", None, "blue-1")])
def test_an_edit_leaves_other_questions_open(change):
    assert not after(BLUE_ON_GREEN | {"doubts": [SQUOP_IN_DOUBT]}, change).certain


def test_finding_one_wink_leaves_the_rest_of_the_pot_in_doubt():
    result = after(pot_in_doubt(), ("free", "blue-6"))
    assert [choice.label for choice in result.doubts[0].choices] == ["Red"]
    assert result.tiddly_range["blue"] == (1, 4)
    assert result.settled(0, [0]).position.wink("blue-6").state is State.FREE


def test_a_close_up_is_whole_once_every_wink_is_accounted_for():
    winks = [{"id": each, "state": "unseen" if each in ("red-5", "red-6") else "free"} for each in FULL_SET]
    close_up = {"winks": winks, "whole_mat": False}
    assert not after(close_up, ("pot", "red-5")).whole_mat
    assert after(close_up, ("pot", "red-5"), ("unplay", "red-6")).certain


@pytest.mark.parametrize(
    "change", [("pot", "pink-1"), ("move", "blue-1"), ("over", "blue-1"), ("over", "blue-1", None, "blue-1")]
)
def test_a_change_that_means_nothing_is_refused(change):
    with pytest.raises(WinkeyeError) as refusal:
        after(BLUE_ON_GREEN, change)
    assert refusal.value.code == "bad_request"


def test_the_pot_is_found_in_the_picture_from_the_winks_round_it():
    places = {"blue-1": (50, 0), "red-1": (0, 80), "green-1": (-40, -40)}
    winks = [
        {"id": each, "state": "free", "mm": [x, y], "pixel": [900 + 2 * x, 500 - 2 * y]}
        for each, (x, y) in places.items()
    ]
    assert pot_pixel(position_from_json({"winks": winks})) == (900, 500)
    assert pot_pixel(position_from_json({"winks": winks[:2]})) is None
