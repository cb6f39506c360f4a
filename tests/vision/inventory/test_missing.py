from dataclasses import replace

import cv2

from tests.vision.heaps import Disc, large, small, with_the_rest
from winkeye.rules.position import State
from winkeye.vision.pipeline import Options, read_image

LONE_SMALLS = [small("green", 70, 30), small("red", -80, -20)]
PILE = [large("green", 80, 20), large("yellow", 90, 26), large("red", 88, 12)]
ARM = ((120, 210), (90, 20), 70, (0.75, 0.5, 0.38))


def potted(reading):
    return sorted((wink.colour, wink.seen) for wink in reading.position.winks if wink.state is State.POTTED)


def test_a_wink_seen_in_the_pot_is_potted_for_certain():
    reading = with_the_rest(PILE, potted=[small("blue", 2, 3)]).read()
    assert potted(reading) == [("blue", True)]
    assert reading.tiddly_range["blue"] == (3, 3)


def test_a_missing_wink_that_nothing_on_the_mat_could_hide_is_taken_to_be_potted():
    reading = with_the_rest(LONE_SMALLS, potted=[large("blue", 0, 0), large("yellow", 0, 0)]).read()
    assert potted(reading) == [("blue", False), ("yellow", True)]


def test_a_missing_wink_is_not_certainly_potted_while_a_pile_could_hide_it():
    reading = with_the_rest(PILE, potted=[small("blue", 0, 0), large("yellow", 0, 0)]).read()
    assert reading.tiddly_range["blue"] == (0, 3)
    assert reading.doubts[0].kind == "pot"


def test_a_missing_wink_is_under_the_pile_when_the_pot_is_empty():
    reading = with_the_rest([small("blue", 86, 19), *PILE]).read()
    (hidden,) = [wink for wink in reading.position.winks if not wink.seen]
    assert (hidden.colour, hidden.state, hidden.mm) == ("blue", State.SQUOPPED, None)
    assert not reading.certain


def test_a_wink_behind_an_arm_is_unseen_and_the_arm_is_no_wink():
    reading = with_the_rest([large("blue", 95, 60), *LONE_SMALLS[1:]], extras=[ARM]).read()
    assert [wink.colour for wink in reading.position.winks if wink.state is State.UNSEEN] == ["blue"]
    assert reading.tiddlies == {"blue": 0, "green": 0, "red": 1, "yellow": 0}
    assert not reading.certain


def test_a_wink_under_a_squidger_is_not_taken_for_potted():
    reading = with_the_rest([large("green", -90, 40), Disc("black", 20, -90, 42)]).read()
    assert reading.tiddlies["green"] == 1


def test_a_wink_on_the_baseline_may_or_may_not_have_been_played():
    reading = with_the_rest([small("yellow", 200, 190.0 - 3), small("green", 262, 90)]).read()
    assert [len(doubt.choices) for doubt in reading.doubts if doubt.kind == "baseline"] == [2]
    assert reading.tiddly_range["yellow"] == (0, 1)


def test_a_bare_hand_in_a_sleeve_as_pale_as_the_felt_is_no_heap_of_winks():
    hand = ((100, 70), (100, -20), 70, (0.8, 0.5, 0.35))
    reading = with_the_rest([large("blue", 100, 30)], extras=[hand]).read()
    assert [wink.colour for wink in reading.position.winks if wink.state is not State.UNPLAYED] == ["blue"]
    assert not reading.certain


def test_winks_in_a_corner_that_is_out_of_the_picture_are_not_taken_for_potted():
    drawing = with_the_rest([])
    photo = drawing.photo()[:, :-120]
    reading = read_image(photo, "cut", Options(replace(drawing.calibration, size_px=photo.shape[1::-1]))).reading
    assert set(reading.tiddlies.values()) == {0}
    assert not reading.certain


def test_a_wink_washed_out_by_glare_is_not_certainly_potted():
    drawing = with_the_rest([], potted=[large("yellow", 0, 0)], lacking=[("green", "large")])
    photo = drawing.photo()
    column, row = drawing.calibration.to_pixels((90, 40))[0].round().astype(int).tolist()
    felt = photo[row, column].copy()
    cv2.circle(photo, (column, row), 18, (0.88 * felt).tolist(), cv2.FILLED)
    cv2.circle(photo, (column, row), 17, (0.65 * felt).tolist(), 3)
    reading = read_image(photo, "glare", Options(drawing.calibration)).reading
    assert reading.tiddlies["green"] == 1
    assert not reading.certain


def test_a_colour_in_the_pot_with_all_six_on_the_mat_is_in_doubt():
    drawing = with_the_rest([small("blue", 70, 30)])
    drawing.potted.append(small("blue", 2, 3))
    reading = drawing.read()
    assert len(reading.position.winks_of("blue")) == 6
    assert not reading.certain


def test_a_wink_under_something_that_looks_like_felt_is_not_taken_for_potted():
    reading = with_the_rest([], lacking=[("green", "large")]).read()
    assert reading.tiddlies["green"] < 3
    assert not reading.certain
