from dataclasses import replace

from winkeye.readings.editing import Action, Edit, edited
from winkeye.readings.open_doubts import is_provisional, present_reading, settling, with_doubts
from winkeye.readings.reading import Reading
from winkeye.readings.reading_json import reading_from_json, reading_to_json
from winkeye.rules.doubts import NONE_OF_THESE, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.equipment import Colour
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.events import Call, Shot
from winkeye.rules.play.game import Game
from winkeye.rules.position import FULL_SET, Position, Squop, State


def wink(wink_id, state="free", mm=None):
    return replace(FULL_SET[wink_id], state=State(state), mm=mm, seen=mm is not None)


def position(*winks, squops=()):
    return Position.of((FULL_SET | {each.id: each for each in winks}).values(), [Squop(*pair) for pair in squops])


def counting(kind, **answers):
    choices = tuple(Choice((*each, NONE_OF_THESE), colour.capitalize()) for colour, each in answers.items())
    ids = dict.fromkeys(w.id for each in answers.values() for answer in each for w in answer.winks)
    return Doubt(kind, tuple(ids), f"How many {' and '.join(answers)} winks?", choices)


def potted_or_free(wink_id):
    return [Answer("1", (wink(wink_id, "potted"),)), Answer("0", (wink(wink_id),))]


def which_on_top(one, other):
    answers = (Answer("Small blue is on top", squops=(Squop(one, other),)), Answer("No", squops=(Squop(other, one),)))
    return Doubt(DoubtKind.ORDER, (one, other), "Is small blue on top?", (Choice(answers),))


def answered(reading, kind, *picks):
    return reading.settled([doubt.kind for doubt in reading.doubts].index(kind), picks)


def labels(reading):
    return [[a.label for a in choice.answers if not a.none] for doubt in reading.doubts for choice in doubt.choices]


DISC, RED = wink("blue-3", mm=(100, 0)), wink("red-3", mm=(110, 0))
PILE = position(DISC, RED, wink("green-3", "potted"), squops=[("blue-3", "red-3")])
AS_GREEN = Answer("Green", (wink("green-3", mm=DISC.mm), wink("blue-3", "unseen")), (Squop("green-3", "red-3"),))
BLUE_OR_GREEN = Doubt(DoubtKind.COLOUR, ("blue-3", "green-3"), "?", (Choice((Answer("Blue", (DISC,)), AS_GREEN)),))
RED_IN_THE_POT = Reading(
    position(wink("red-6", "potted"), wink("green-6", "potted"), RED),
    (counting(DoubtKind.POT, green=potted_or_free("green-6"), red=potted_or_free("red-6")),),
)


def test_a_move_that_changes_no_squop_answers_nothing():
    reading = Reading(PILE, (BLUE_OR_GREEN, which_on_top("blue-3", "red-3")))
    nudged = edited(reading, [Edit(Action.MOVE, "blue-3", (100.5, 0))])
    assert {doubt.kind for doubt in nudged.doubts} == {"colour", "order"}
    assert answered(nudged, "colour", 1).position.wink("green-3").mm == (100.5, 0)


def test_a_move_that_parts_two_winks_says_that_neither_is_on_top():
    reading = Reading(PILE, (which_on_top("blue-3", "red-3"),))
    assert edited(reading, [Edit(Action.MOVE, "red-3", (200, 0))]).certain


def test_offering_none_of_these_widens_no_range():
    assert RED_IN_THE_POT.tiddly_range["red"] == (2, 4)


def test_none_of_these_is_read_from_its_label_and_mark_alone():
    data = reading_to_json(RED_IN_THE_POT)
    assert reading_from_json(data) == RED_IN_THE_POT
    data["doubts"][0]["choices"][0]["answers"][-1] = {"label": "None of these", "none": True}
    assert reading_from_json(data) == RED_IN_THE_POT


def close_up():
    ways = [(wink("red-5", one), wink("red-6", other)) for one, other in (("free", "unplayed"), ("free", "free"))]
    doubt = counting(DoubtKind.OUT_OF_VIEW, red=[Answer("?", winks) for winks in ways])
    return Reading(position(*ways[0]), (doubt,), whole_mat=False)


def test_a_close_up_is_certain_once_its_question_accounts_for_every_wink():
    assert [close_up().settled(0, [pick]).certain for pick in range(3)] == [True, True, False]
    placing = [Edit(Action.POT, "red-5"), Edit(Action.FREE, "red-6")]
    assert edited(close_up().settled(0, [2]), placing).certain
    assert edited(close_up(), placing).certain


def shot_with(reading):
    return Game.new(Mode.PAIRS, Colour.BLUE).after(with_doubts(Shot(time_s=1, position=reading.position), reading))


def test_a_table_stays_provisional_after_none_of_these():
    game = shot_with(RED_IN_THE_POT)
    assert [is_provisional(game.after(*settling(game, 0, [0, pick]))) for pick in (1, 2)] == [False, True]


def test_a_count_of_the_pot_that_a_later_pot_has_overtaken_leaves_its_winks_in_doubt():
    reading = edited(RED_IN_THE_POT, [Edit(Action.POT, "red-3")])
    assert [choice.label for doubt in reading.doubts for choice in doubt.choices] == ["Green"]
    assert reading.tiddly_range["red"] == (3, 6)


def test_a_shot_closes_the_question_about_a_pair_that_it_moved():
    after = position(DISC, wink("red-3", mm=(0, 90)), wink("green-3", "potted"))
    assert Reading(PILE, (which_on_top("blue-3", "red-3"),)).updated(after, moved={"red-3"}).certain


def test_none_of_these_leaves_its_winks_open_until_they_are_placed():
    reading = RED_IN_THE_POT.settled(0, [1, 2])
    assert reading.tiddly_range["red"] == (1, 4)
    assert edited(reading, [Edit(Action.UNPLAY, "red-6")]).certain


def test_none_of_these_frees_no_wink_under_the_pair():
    pile = position(DISC, RED, wink("green-3", mm=(118, 0)), squops=[("blue-3", "red-3"), ("red-3", "green-3")])
    asked = which_on_top("blue-3", "red-3")
    asked = replace(asked, choices=(Choice((*asked.choices[0].answers, NONE_OF_THESE)),))
    assert Reading(pile, (asked,)).settled(0, [2]).position == pile


def test_an_umpires_call_closes_the_question_about_that_pair_only():
    game = shot_with(Reading(PILE, (*RED_IN_THE_POT.doubts, which_on_top("blue-3", "red-3"))))
    reading = present_reading(game.after(Call(time_s=2, over="red-3", under="blue-3")))
    assert [doubt.kind for doubt in reading.doubts] == ["pot"]


def test_an_answer_may_lead_to_another_question():
    where = Choice((Answer("Free", (wink("red-6"),)), Answer("Not played", (wink("red-6", "unplayed"),))), "Where?")
    answers = (Answer("1", (wink("red-6", "potted"),)), Answer("0", (wink("red-6"),), then=(where,)))
    reading = Reading(RED_IN_THE_POT.position, (Doubt(DoubtKind.POT, ("red-6",), "?", (Choice(answers),)),))
    assert labels(reading_from_json(reading_to_json(reading)).settled(0, [1])) == [["Free", "Not played"]]
