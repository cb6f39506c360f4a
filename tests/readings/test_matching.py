from dataclasses import replace

from winkeye.readings.matching import matched, matched_from_either_end
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import Answer, Choice, Doubt
from winkeye.rules.position import FULL_SET, Position, Squop, State


def mat(places, squops=()):
    winks = [
        replace(FULL_SET[wink], state=State.FREE if mm else State.POTTED, mm=mm, seen=True)
        for wink, mm in places.items()
    ]
    return Position.of(winks, squops).completed()


def test_winks_that_stayed_keep_their_ids_when_one_jumps_over_them():
    last = mat({"red-3": (0, 100), "red-4": (50, 100), "red-5": (100, 100)})
    now = mat({"red-3": (50, 100), "red-4": (100, 100), "red-5": (150, 100)})
    position = matched(Reading(now), last).position
    assert [position.wink(f"red-{n}").mm for n in (3, 4, 5)] == [(150, 100), (50, 100), (100, 100)]


def test_a_potted_wink_stays_potted_and_the_one_that_vanished_joins_it():
    last = mat({"red-6": None, "red-4": (40, 0), "red-5": (300, 0)})
    position = matched(Reading(mat({"red-3": (300, 0), "red-4": None, "red-5": None})), last).position
    assert {wink.id for wink in position.winks if wink.state is State.POTTED} == {"red-4", "red-6"}


def test_squops_and_doubts_are_renamed_with_their_winks():
    last = mat({"red-6": (90, 0), "blue-2": (200, 0)})
    now = mat({"red-3": (90, 0), "blue-1": (100, 0)}, [Squop("blue-1", "red-3")])
    answers = (Answer("On", squops=now.squops), Answer("Apart", apart=(("blue-1", "red-3"),)))
    doubt = Doubt("close_call", ("blue-1", "red-3"), "Is blue-1 on red-3?", (Choice(answers),))
    reading = matched(Reading(now, (doubt,)), last)
    assert reading.position.squops == (Squop("blue-2", "red-6"),)
    assert (reading.doubts[0].winks, reading.doubts[0].message) == (("blue-2", "red-6"), "Is blue-2 on red-6?")
    assert reading.settled(0, [1]).position.squops == ()


def test_a_photo_from_the_other_side_is_turned_round():
    last = mat({"red-3": (90, 20), "red-4": (-300, 70), "blue-1": (10, 200)})
    now = mat({"red-3": (300, -70), "red-4": (-90, -20), "blue-1": (-10, -200)})
    assert set(matched_from_either_end(Reading(now), last).position.winks) == set(last.winks)
