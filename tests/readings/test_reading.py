import json
from dataclasses import replace

import pytest

from winkeye.readings.reading import Reading
from winkeye.readings.reading_json import reading_from_json, reading_to_json
from winkeye.rules.doubts import Answer, Choice, Doubt
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.position import FULL_SET, Position, Squop, State


def position(free="", potted="", squops=()):
    states = dict.fromkeys(free.split(), State.FREE) | dict.fromkeys(potted.split(), State.POTTED)
    return Position.of((replace(wink, state=states.get(wink.id, wink.state)) for wink in FULL_SET.values()), squops)


def close_call(over, under):
    answers = (Answer("On", squops=(Squop(over, under),)), Answer("Apart", apart=((over, under),)))
    return Doubt("close_call", (over, under), f"Is {over} on {under}?", (Choice(answers),))


def doubted(free, potted, *pairs):
    return Reading(position(free, potted, [Squop(*pair) for pair in pairs]), tuple(close_call(*pair) for pair in pairs))


def test_a_wink_under_two_close_calls_is_free_only_if_both_go_its_way():
    reading = doubted("blue-1 red-1 green-1", "", ("blue-1", "green-1"), ("red-1", "green-1"))
    assert reading.tiddly_range["green"] == (0, 1)
    assert all(map(reading.changes_counts, reading.doubts))
    assert reading.settled(0, [0]).certain
    assert reading.settled(0, [1]).settled(0, [1]).tiddlies["green"] == 1


def test_the_score_can_be_certain_while_a_count_is_not():
    reading = doubted("blue-1 yellow-1", "yellow-2 yellow-3 red-1", ("blue-1", "yellow-1"))
    assert (reading.certain, reading.score_certain) == (False, True)


def test_the_question_that_decides_the_score_comes_first():
    reading = doubted(
        "blue-1 yellow-1 red-1 green-1", "yellow-2 red-2 red-3 red-4", ("green-1", "red-1"), ("yellow-1", "blue-1")
    )
    assert not reading.score_certain
    assert reading.in_order().doubts[0].winks == ("yellow-1", "blue-1")


def test_a_part_of_the_mat_is_never_certain():
    assert not Reading(position("blue-1"), whole_mat=False).certain


def test_a_saved_reading_keeps_its_doubts():
    reading = doubted("blue-1 green-1", "", ("blue-1", "green-1"))
    assert reading_from_json(json.loads(json.dumps(reading_to_json(reading)))) == reading


@pytest.mark.parametrize(("index", "picks"), [(1, [0]), (0, [2]), (0, []), (-1, [0])])
def test_an_answer_that_was_not_offered_is_refused(index, picks):
    with pytest.raises(WinkeyeError) as refusal:
        doubted("blue-1 green-1", "", ("blue-1", "green-1")).settled(index, picks)
    assert refusal.value.code == "bad_answer"


def test_a_wink_supposed_to_be_under_a_pile_is_freed_by_an_answer_that_puts_it_elsewhere():
    buried = position("blue-1 red-3", squops=[Squop("blue-1", "red-3")])
    answers = (
        Answer("Under blue", (buried.wink("red-3"),), buried.squops),
        Answer("Free", (replace(buried.wink("red-3"), state=State.FREE),)),
    )
    reading = Reading(buried, (Doubt("hidden", ("red-3",), "Where is red?", (Choice(answers),)),))
    assert reading.tiddly_range["red"] == (0, 1)
    assert [reading.settled(0, [pick]).tiddlies["red"] for pick in (0, 1)] == [0, 1]
