import pytest

from tests.rules.table import BLUE, GREEN, RED, YELLOW, GameByHand, position
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.clock import Mode
from winkeye.rules.play.events import Call, Correction, Pause, Resume, SetTurn, Start, Tick
from winkeye.rules.squidge_off import squidge_off_leaders


def test_the_squidge_off_is_measured_from_the_near_edge():
    assert squidge_off_leaders(position(b3=(50, 0), g1=(0, 52), r3=(90, 0))) == (GREEN,)


def test_a_potted_wink_wins_the_squidge_off():
    assert squidge_off_leaders(position(potted="y3", b1=(30, 0))) == (YELLOW,)


def test_only_tied_colours_play_the_squidge_off_again():
    tied = squidge_off_leaders(position(potted="g3 y3", b1=(30, 0)))
    assert tied == (GREEN, YELLOW)
    assert squidge_off_leaders(position(b1=(30, 0), g3=(80, 0), y3=(70, 0)), among=tied) == (YELLOW,)


def test_distances_too_close_to_measure_are_tied():
    assert squidge_off_leaders(position(b3=(50, 0), r3=(0, 50.4)), tolerance_mm=0.5) == (BLUE, RED)


def test_play_waits_for_the_winner_of_the_squidge_off():
    table = GameByHand(first=None)
    assert (table.state.phase, table.state.to_play) == ("squidge_off", None)
    with pytest.raises(WinkeyeError, match="squidge-off"):
        table.shot()
    table.add(Start, first=RED)
    assert table.order(5) == "rybgr"
    assert table.game.record.first is RED


def test_a_game_in_play_cannot_start_again():
    table = GameByHand()
    table.shot()
    with pytest.raises(WinkeyeError, match="play has begun"):
        table.add(Start, first=RED)


def test_each_own_wink_potted_earns_a_shot():
    table = GameByHand()
    table.shot(position(potted="b12"))
    assert table.order(3) == "bbg"


def test_potting_a_partners_wink_earns_no_extra_shot():
    state = GameByHand().shot(position(potted="r1"))
    assert (state.to_play, state.tiddlies[RED]) == (GREEN, 3)


def test_a_pass_gives_up_one_shot():
    table = GameByHand()
    table.shot(position(potted="b12"))
    assert [table.passes().to_play for _ in range(2)] == [BLUE, GREEN]


def test_sending_any_number_of_own_winks_off_costs_one_shot():
    table = GameByHand()
    table.shot(position("b12"), off="b12")
    assert table.order(7) == "grygryb"


def test_sending_another_colour_off_costs_nothing():
    table = GameByHand()
    table.shot(position("b1 r1 g1"), off="r1 g1")
    assert table.order(4) == "gryb"


def test_going_off_costs_the_extra_shot_if_one_is_due():
    table = GameByHand()
    table.shot(position("b2", potted="b1"), off="b2")
    assert table.order(4) == "gryb"


def test_play_goes_on_when_every_colour_has_gone_off():
    table = GameByHand()
    for wink in ("b1", "g1", "r1", "y1"):
        table.shot(position("b1 g1 r1 y1"), off=wink)
    assert table.order(4) == "bgry"


def test_a_colour_with_nothing_to_play_is_passed_over():
    assert GameByHand().shot(position(squops="b1>g")).to_play is RED


def test_being_passed_over_uses_up_a_lost_shot():
    table = GameByHand()
    table.shot(position("b"), off="b1")
    table.shot(position(squops="g1>b"))
    assert table.order(2) == "ry"
    table.shot(position("b g1"))
    assert table.order(3) == "ryb"


def test_an_extra_shot_with_nothing_to_play_is_lost():
    assert GameByHand().shot(position(potted="b1", squops="g1>b23456")).to_play is GREEN


def test_play_goes_on_from_a_colour_that_played_out_of_turn():
    table = GameByHand()
    assert table.shot(colour=RED).to_play is YELLOW
    assert table.flags == ["out_of_turn"]


def test_playing_a_lost_shot_is_flagged_and_skips_no_round():
    table = GameByHand(first=RED)
    table.order(2)
    table.time_up()
    table.shot(position("b1"), off="b1")
    table.order(3)
    state = table.shot(colour=BLUE)
    assert (state.to_play, state.round, table.flags) == (GREEN, 1, ["out_of_turn"])


def test_a_correction_is_no_shot():
    state = GameByHand().add(Correction, position=position(potted="b1"))
    assert (state.to_play, state.turn.shots, state.tiddlies[BLUE], state.clock.has_started) == (BLUE, 1, 3, False)


def test_an_umpires_call_gives_back_a_turn_that_was_passed_over():
    table = GameByHand()
    table.shot(position(squops="b1>g"))
    state = table.add(Call, over="blue-1", under="green-2", squopped=False)
    assert (state.to_play, state.tiddlies[GREEN]) == (GREEN, 1)


def test_an_umpire_can_turn_a_squop_over():
    table = GameByHand()
    table.shot(position(squops="b1>g1"))
    assert table.add(Call, over="green-1", under="blue-1").position == position(squops="g1>b1")


def test_a_call_on_a_wink_that_is_not_in_play_is_flagged():
    table = GameByHand()
    assert not table.add(Call, over="green-1", under="blue-1").position.squops
    assert table.flags == ["no_effect"]


def test_the_scorer_can_say_whose_turn_and_which_round_it_is():
    table = GameByHand()
    assert table.add(SetTurn, colour=YELLOW, shots=2, round=3).round == 3
    assert table.order(3) == "yyb"


@pytest.mark.parametrize(("mode", "minutes"), [(Mode.PAIRS, 25), (Mode.SINGLES, 20), (Mode.THREE, 22.5)])
def test_the_time_limit_runs_from_the_first_shot(mode, minutes):
    table = GameByHand(mode=mode)
    table.shot(at=100)
    assert table.add(Tick, at=99.9 + 60 * minutes).phase == "timed"
    assert table.add(Tick, at=100 + 60 * minutes).phase == "rounds"


def test_a_start_event_starts_the_clock():
    table = GameByHand()
    table.add(Start, at=10)
    assert table.shot(at=40).clock.elapsed_s == 30


@pytest.mark.parametrize("ending", [lambda table: table.add(Resume, at=5000), lambda table: table.shot(at=5000)])
def test_a_pause_lasts_until_a_resume_or_a_shot(ending):
    table = GameByHand()
    table.shot(at=0)
    assert table.add(Pause, at=100).time_up_s is None
    state = ending(table)
    assert (state.phase, state.clock.elapsed_s, state.time_up_s) == ("timed", 100, 6400)


def test_the_rules_go_by_when_the_winks_moved():
    table = GameByHand(first=GREEN)
    table.order(4)
    assert table.shot(played_s=1500, at=1503).phase == "timed"
    state = table.add(Tick)
    assert (state.to_play, state.round) == (RED, 0)


@pytest.mark.parametrize(("before", "round_0"), [(4, "b"), (1, "gryb"), (3, "yb")])
def test_round_0_and_five_more_end_with_the_squidge_off_winner(before, round_0):
    table = GameByHand()
    table.order(before)
    assert table.time_up().round == 0
    assert table.order(len(round_0)) == round_0
    for number in range(1, 6):
        assert (table.state.round, table.order(4)) == (number, "gryb")
    assert (table.state.ending, table.state.to_play, table.state.round) == ("rounds", None, None)


def test_the_last_turn_includes_its_extra_shots():
    table = GameByHand()
    table.add(SetTurn, colour=BLUE, round=5)
    assert table.shot(position(potted="b1")).round == 5
    assert table.shot().is_over


def test_rounds_still_end_when_the_squidge_off_winner_cannot_play():
    table = GameByHand()
    table.shot(position(squops="g1>b"))
    table.time_up()
    assert table.order(18) == "gry" * 6
    assert table.state.is_over


def test_an_unseen_pass_still_ends_a_round():
    table = GameByHand()
    table.add(SetTurn, colour=BLUE, round=2)
    assert table.shot(colour=GREEN).round == 3


def test_a_shot_that_moves_only_another_colours_free_wink_is_flagged():
    table = GameByHand()
    table.shot(position(b1=(100, 0)))
    table.shot(position(b1=(200, 0)))
    assert table.flags == ["other_colour_moved"]
    table.shot(position(b1=(300, 0), r1=(50, 50)))
    assert table.flags == []
