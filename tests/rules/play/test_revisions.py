import pickle

import pytest

from tests.rules.table import BLUE, GREEN, RED, YELLOW, GameByHand, position
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Amend, Decision, Pause, Ruling, Start, Undo


def test_an_undo_can_be_undone_any_number_of_times():
    table = GameByHand()
    table.shot(position("b1"))
    assert [table.add(Undo, event=n).tiddlies[BLUE] for n in range(5)] == [0, 1, 0, 1, 0]


def test_an_event_undone_twice_needs_both_undos_undone():
    table = GameByHand()
    table.shot()
    assert [table.add(Undo, event=n).to_play for n in (0, 0, 1, 2)] == [BLUE, BLUE, BLUE, GREEN]


def test_amending_an_old_shot_changes_what_followed():
    table = GameByHand()
    table.shot(position("b1"))
    table.order(3)
    assert table.add(Amend, event=0, off_mat=("blue-1",)).to_play is GREEN
    assert table.add(Amend, event=0, off_mat=()).to_play is BLUE
    assert table.add(Undo, event=5).to_play is GREEN


def test_an_amend_of_an_amend_changes_the_shot():
    table = GameByHand()
    table.shot(extras={"doubts": [1], "picture": "a.jpg"})
    table.add(Amend, event=0, colour=GREEN)
    assert table.add(Amend, event=1, colour=RED, extras={"doubts": []}).to_play is YELLOW
    assert [step.event.extras for step in table.game.history()] == [{"doubts": [], "picture": "a.jpg"}]


def test_the_winner_of_the_squidge_off_can_be_amended():
    table = GameByHand(first=None)
    table.add(Start, first=BLUE)
    table.shot(colour=RED)
    assert (table.add(Amend, event=0, colour=RED).first, table.flags) == (RED, [])


def test_accepting_an_illegal_shot_clears_its_flag():
    table = GameByHand()
    table.shot(colour=RED)
    assert (table.add(Ruling, event=0, decision=Decision.ACCEPT).to_play, table.flags) == (YELLOW, [])


def test_a_replay_puts_the_winks_back_but_not_the_clock():
    table = GameByHand()
    table.shot(position("b1"), at=0)
    table.shot(position("b1 r1"), colour=RED, at=30)
    state = table.add(Ruling, event=1, decision=Decision.REPLAY)
    assert (state.to_play, state.position, state.clock.elapsed_s) == (GREEN, position("b1"), 30)


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        (Undo, {"event": 1}, "field event: 1 is not an earlier event"),
        (Undo, {"event": -1}, "field event: -1 is not an earlier event"),
        (Amend, {"event": 0, "colour": RED}, "field colour"),
        (Ruling, {"event": 0, "decision": Decision.ACCEPT}, "field event"),
        (Pause, {"at": 0.5}, "field time_s"),
    ],
)
def test_an_event_that_does_not_fit_is_refused(kind, fields, message):
    table = GameByHand()
    table.add(Pause)
    with pytest.raises(WinkeyeError, match=f"Event 1, {message}"):
        table.add(kind, **fields)
    assert table.game.event_count == 1


def test_a_long_game_can_be_sent_to_another_process():
    table = GameByHand()
    for _ in range(2000):
        table.add(Pause)
    assert pickle.loads(pickle.dumps(table.game)).record == table.game.record
