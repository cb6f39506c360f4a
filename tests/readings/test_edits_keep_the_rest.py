"""An edit or an answer changes only what it speaks of."""

import math
import random
from dataclasses import replace
from itertools import combinations

import pytest

from tests.readings.test_editing import BLUE_ON_GREEN, after, squops
from tests.recorder.stand_ins import SQUOP_IN_DOUBT
from winkeye.readings.editing import Action, Edit, edited
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import Answer, Choice, Doubt, DoubtKind
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.position import FULL_SET, Position, Squop, State


def place(dice):
    return dice.uniform(40, 130), dice.uniform(40, 130)


def overlaps(one, other):
    return one.mm and other.mm and math.dist(one.mm, other.mm) < one.size.radius_mm + other.size.radius_mm


def random_reading(dice):
    states = dice.choices([State.FREE, State.POTTED, State.UNPLAYED, State.UNSEEN], [8, 2, 1, 1], k=len(FULL_SET))
    winks = [
        replace(wink, state=state, seen=state is State.FREE, mm=place(dice) if state is State.FREE else None)
        for wink, state in zip(FULL_SET.values(), states, strict=True)
    ]
    touching = [Squop(a.id, b.id) for a, b in combinations(dice.sample(winks, len(winks)), 2) if overlaps(a, b)]
    doubts = []
    for squop in dice.sample(touching, min(3, len(touching))):
        pair = squop.over, squop.under
        other = dice.choice([Answer("Apart", apart=(pair,)), Answer("Under", squops=(Squop(*pair[::-1]),))])
        kind = DoubtKind.CLOSE_CALL if other.apart else DoubtKind.ORDER
        doubts.append(Doubt(kind, pair, "?", (Choice((Answer("On", squops=(squop,)), other)),)))
    for wink in [wink for wink in winks if wink.state is State.POTTED][:1]:
        answers = Answer("1", (wink,)), Answer("0", (replace(wink, state=State.FREE),))
        doubts.append(Doubt(DoubtKind.POT, (wink.id,), "?", (Choice(answers, wink.colour),)))
    return Reading(Position.of(winks, touching), tuple(doubts))


def random_step(dice, reading):
    """The reading after it, the winks that it names, and those that it puts elsewhere."""
    if reading.doubts and dice.random() < 0.2:
        doubt = reading.doubts[index := dice.randrange(len(reading.doubts))]
        picks = [dice.randrange(len(choice.answers)) for choice in doubt.choices]
        return reading.settled(index, picks), set(doubt.winks), set(doubt.winks) if doubt.kind == "pot" else set()
    action, (wink, other) = dice.choice(list(Action)), dice.sample(list(FULL_SET), 2)
    is_of_two = action in (Action.OVER, Action.UNDER, Action.APART)
    now = edited(reading, [Edit(action, wink, place(dice), other if is_of_two else None)])
    was, is_now = reading.position.wink(wink), now.position.wink(wink)
    named = {wink, other} if is_of_two else {wink}
    if action in (Action.MOVE, Action.OFF):  # A place names whatever lies there.
        named |= {each.id for each in now.position.winks if overlaps(each, is_now)}
    is_elsewhere = was.mm != is_now.mm or was.in_play != is_now.in_play or action is Action.FREE
    return now, named, {wink} if is_elsewhere else set()


@pytest.mark.parametrize("seed", range(20))
def test_a_wink_that_is_not_named_changes_only_if_one_on_it_goes_elsewhere(seed):
    dice = random.Random(seed)
    reading = random_reading(dice)
    for _ in range(15):
        try:
            now, named, gone = random_step(dice, reading)
        except WinkeyeError as refusal:
            assert "is in the pot" in refusal.message
            continue
        bared = {squop.under for squop in reading.position.squops if squop.over in gone}
        changed = {wink.id for wink in now.position.winks if wink.state is not reading.position.wink(wink.id).state}
        assert changed <= named | bared
        reading = now


def test_an_uncovered_wink_stays_on_what_it_is_on():
    covered = ("move", "red-1", (85, 0))
    assert len(squops(after(BLUE_ON_GREEN, covered))) == 2
    assert squops(after(BLUE_ON_GREEN, covered, ("uncover", "blue-1"))) == {("blue-1", "green-1")}


@pytest.mark.parametrize(("wink", "questions"), [("green-1", 0), ("blue-1", 1)])
def test_uncovering_answers_what_is_on_a_wink_but_not_what_is_under_it(wink, questions):
    apart = {"winks": [each | {"state": "free"} for each in BLUE_ON_GREEN["winks"]], "doubts": [SQUOP_IN_DOUBT]}
    assert len(after(apart, ("uncover", wink)).doubts) == questions


@pytest.mark.parametrize("action", ["over", "under"])
def test_a_potted_wink_is_not_taken_out_to_be_in_a_pile(action):
    with pytest.raises(WinkeyeError, match="large red is in the pot"):
        after(BLUE_ON_GREEN, ("pot", "red-1"), (action, "blue-1", None, "red-1"))


def test_a_nudge_keeps_apart_what_a_person_set_apart():
    assert not squops(after(BLUE_ON_GREEN, ("apart", "blue-1", None, "green-1"), ("move", "blue-1", (101, 0))))
