import pytest

from tests.rules.table import BLUE, GREEN, RED, YELLOW, GameByHand, position
from winkeye.rules.play.events import Call, SetTurn

PILES = "b1>g r1>y"
GREEN_FREED = position("g1", squops="b1>g23456 r1>y")


def squopped_up(free="b2 r23", **more):
    table = GameByHand()
    table.shot(position(free, squops=PILES, **more))
    return table


def standing(state):
    return state.to_play, state.free_turns, state.must_free


def test_there_is_a_free_turn_for_each_wink_in_play_and_in_no_pile():
    table = squopped_up(potted="r4")
    assert standing(table.state) == (RED, 3, False)
    assert [standing(table.shot()) for _ in range(3)] == [(BLUE, 2, False), (RED, 1, False), (BLUE, 0, True)]


def test_a_side_with_an_unplayed_wink_is_not_squopped_up():
    assert standing(GameByHand().shot(position(squops="b1>g r1>y12345"))) == (RED, None, False)


def test_the_turn_in_progress_is_not_a_free_turn():
    table = squopped_up("r2", potted="b2")
    assert standing(table.state) == (BLUE, 1, False)
    assert standing(table.shot()) == (RED, 1, False)


def test_the_count_is_fixed_at_the_moment_of_squopping_up():
    assert squopped_up().shot(position("b2345 r23", squops=PILES)).free_turns == 2


def test_extra_shots_are_part_of_one_free_turn():
    assert standing(squopped_up().shot(position("b2 r3", "r2", PILES))) == (RED, 3, False)


def test_passed_and_lost_turns_are_free_turns():
    table = squopped_up("b23 r23")
    table.shot(off="r2")
    assert standing(table.passes()) == (BLUE, 1, False)


def test_the_duty_to_free_waits_for_a_playable_turn():
    table = GameByHand()
    assert standing(table.shot(position(squops="b1>g b1>y b1>r"))) == (BLUE, 0, True)
    assert table.flags == []


def test_freeing_early_ends_the_free_turns():
    table = squopped_up()
    assert standing(table.shot(GREEN_FREED)) == (BLUE, None, False)
    assert table.order(2) == "bg"


def test_potting_out_counts_as_freeing():
    table = GameByHand()
    table.shot(position(potted="r12345", squops="b1>g b2>y"))
    state = table.shot(position(potted="r", squops="b1>g b2>y"))
    assert (state.phase, standing(state), table.flags) == ("pot_out", (YELLOW, None, False), [])


@pytest.mark.parametrize("fail", [GameByHand.shot, GameByHand.passes])
def test_after_a_failure_to_free_the_next_colour_nominates_and_the_count_restarts(fail):
    table = squopped_up(free="")
    assert standing(fail(table)) == (YELLOW, 0, False)
    assert table.flags == ["failure_to_free"]
    assert standing(table.shot(position("r23", squops=PILES), colour=RED)) == (BLUE, 2, False)
    assert table.flags == []


def test_potting_the_nominated_colour_earns_a_shot():
    table = squopped_up(free="")
    table.shot()
    assert table.shot(position(potted="r2", squops=PILES), colour=RED).to_play is YELLOW


def test_freeing_on_an_extra_shot_is_in_time():
    table = squopped_up(free="")
    assert standing(table.shot(position(potted="r2", squops=PILES))) == (RED, 0, True)
    table.shot(position("y1", "r2", "b1>g r1>y23456"))
    assert (table.state.to_play, table.flags) == (YELLOW, [])


def test_squopping_a_freed_side_up_before_its_shot_is_a_failure_to_free():
    table = squopped_up()
    table.shot(GREEN_FREED)
    assert table.shot(position("b2 r23", squops=PILES)).to_play is GREEN
    assert table.flags == ["failure_to_free"]


def test_a_side_that_has_had_its_shot_can_be_squopped_up_again():
    table = squopped_up()
    table.shot(GREEN_FREED)
    table.order(2)
    assert standing(table.shot(position("b2", squops=PILES))) == (BLUE, 1, False)


def test_free_turns_use_up_rounds():
    table = squopped_up()
    table.time_up()
    table.order(2)
    assert (table.state.round, table.state.free_turns) == (1, 1)


def test_a_call_can_squop_a_side_up():
    table = GameByHand()
    table.shot(position("r23 g1", squops="b1>g23456 r1>y"))
    assert standing(table.add(Call, over="blue-1", under="green-1")) == (RED, 2, False)


def test_the_scorer_can_set_the_free_turns():
    assert standing(squopped_up().add(SetTurn, colour=BLUE, free_turns=0)) == (BLUE, 0, True)
