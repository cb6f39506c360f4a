"""What a count of the pot leaves open is asked next. The odds are made by hand, so that no photo is read."""

from dataclasses import replace

import pytest

from winkeye.readings.reading import Reading
from winkeye.readings.reading_json import reading_from_json, reading_to_json
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.position import FULL_SET, Position, Squop, State
from winkeye.vision.inventory.missing import Whereabouts, absentee, supposed
from winkeye.vision.inventory.missing_questions import missing_doubts
from winkeye.vision.inventory.unseen_on_top import asking_what_is_on_top

YELLOW = replace(FULL_SET["yellow-1"], state=State.FREE, seen=True, mm=(60.0, 0.0))
RED = replace(FULL_SET["red-3"], state=State.FREE, seen=True, mm=(0.0, 35.0))


def missing(wink_id, potted, under=0.0, free=0.0):
    wink = FULL_SET[wink_id]
    places = [
        Whereabouts("under large yellow", supposed(wink, State.SQUOPPED), (Squop(YELLOW.id, wink_id),), under),
        Whereabouts("free, behind the pot", supposed(wink, State.FREE), (), free),
    ]
    return absentee(wink, potted, places)


def read(*absentees, suspects=None):
    guesses = [one.places[0] for one in absentees]
    winks = FULL_SET | {wink.id: wink for wink in (YELLOW, RED, *(place.wink for place in guesses))}
    position = Position.of(winks.values(), [squop for place in guesses for squop in place.squops])
    doubts = missing_doubts(absentees, position, is_close_up=False)
    for choice in (choice for doubt in doubts for choice in doubt.choices):
        position = choice.answers[0].applied_to(position)
    return Reading(position, tuple(asking_what_is_on_top(doubts, position, suspects or {})))


def offered(reading):
    return {choice.label: [a.label for a in choice.answers if not a.none] for choice in reading.doubts[0].choices}


def answered(reading, *labels):
    return reading.settled(
        0, [each.index(label) for each, label in zip(offered(reading).values(), labels, strict=True)]
    )


# Only the small one fits under the yellow, and only the large one may be behind the pot.
TWO_GREENS = (missing("green-2", 0.6, free=0.4), missing("green-6", 0.6, under=0.3, free=0.1))


def test_a_few_ways_are_offered_at_once_so_that_one_tap_is_enough():
    reading = read(missing("green-6", 0.5, under=0.3, free=0.2))
    assert offered(reading) == {"Green": ["1", "0 (one is under large yellow)", "0 (one is free, behind the pot)"]}
    assert answered(reading, "0 (one is under large yellow)").certain


def test_counting_the_pot_does_not_settle_where_the_rest_are():
    reading = read(*TWO_GREENS)
    assert offered(reading) == {"Green": ["2", "1", "0"]}
    assert answered(reading, "2").certain
    counted = answered(reading, "1")
    assert not counted.certain
    assert offered(counted) == {
        "Where is the green that can't be seen?": ["Free, behind the pot", "Under large yellow"]
    }


@pytest.mark.parametrize(("where", "tiddlies"), [("Free, behind the pot", 4), ("Under large yellow", 3)])
def test_the_count_holds_whichever_wink_proves_to_be_on_the_mat(where, tiddlies):
    reading = answered(answered(read(*TWO_GREENS), "1"), where)
    assert (reading.tiddlies["green"], reading.certain) == (tiddlies, True)


def test_the_best_guess_is_the_likeliest_score_though_another_count_is_likelier():
    assert read(missing("green-6", 0.4, under=0.3, free=0.3)).tiddlies["green"] == 3


def test_a_wink_that_looks_covered_is_asked_about_only_if_some_wink_is_unseen_on_the_mat():
    reading = read(missing("green-6", 0.7, free=0.3), suspects={RED: 0.4})
    assert reading.tiddly_range["red"] == (0, 1)
    assert answered(reading, "1").certain
    on_the_mat = answered(reading, "0 (one is free, behind the pot)")
    assert offered(on_the_mat) == {"Is another wink on the small red that is marked?": ["No", "Yes"]}
    outcomes = [answered(on_the_mat, label) for label in ("No", "Yes")]
    assert [(each.tiddlies["red"], each.certain) for each in outcomes] == [(1, True), (0, True)]


@pytest.mark.parametrize("where", ["Free, behind the pot", "Under large yellow"])
def test_a_wink_said_to_be_covered_is_squopped_whichever_wink_is_on_the_mat(where):
    reading = answered(answered(read(*TWO_GREENS, suspects={RED: 0.4}), "1"), where, "Yes")
    assert (reading.tiddlies["red"], reading.certain) == (0, True)


def test_a_shot_that_moves_the_covered_wink_closes_what_would_have_been_asked_about_it():
    reading = read(missing("green-6", 0.7, free=0.3), suspects={RED: 0.4})
    assert reading.updated(reading.position, moved=[RED.id]).tiddly_range["red"] == (1, 1)


def test_a_saved_reading_keeps_what_is_asked_next():
    reading = read(*TWO_GREENS, suspects={RED: 0.4})
    saved = reading_from_json(reading_to_json(reading, ""))
    assert saved.tiddly_range == reading.tiddly_range
    assert offered(answered(saved, "1")) == offered(answered(reading, "1"))


def test_an_answer_that_follows_another_cannot_lead_to_a_third():
    saved = reading_to_json(read(*TWO_GREENS), "")
    (choice,) = saved["doubts"][0]["choices"][0]["answers"][1]["then"]
    choice["answers"][0]["then"] = [{"label": "", "answers": [choice["answers"][1]]}]
    with pytest.raises(WinkeyeError, match="can't lead to a third"):
        reading_from_json(saved)
