import pytest

from tests.rules.table import BLUE, GREEN, RED, YELLOW, GameByHand, position
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import event_from_json, event_to_json
from winkeye.rules.play.events import Author, Correction, End, Result, SetTurn, Tick, Undo
from winkeye.rules.words.narration import describe_state
from winkeye.rules.words.notation import parse_score, score_text


def finishing(order):
    """ "g br" is green, then blue and red on one shot."""
    table, out = GameByHand(), ""
    for colours in order.split():
        out += colours
        table.shot(position(potted=" ".join(out)))
    return table


def places(*colours):
    return tuple(frozenset({colour}) for colour in colours)


@pytest.mark.parametrize(
    ("order", "score"),
    [
        ("g r y", "1*–6*"),
        ("g r b", "2*–5*"),
        ("b r", "7*–0*"),
        ("br", "7*–0*"),
        ("b gr y", "6½*–½*"),
        ("bg r", "5*–2*"),
        ("bg ry", "3½*–3½*"),
        ("bgr", "5⅔*–1⅓*"),
    ],
)
def test_a_pot_out_scores_by_order_of_finishing_and_transfers_a_point(order, score):
    state = finishing(order).state
    assert (state.ending, score_text(state.score)) == ("pot_out", score)


def test_a_pot_out_has_no_score_and_no_clock_until_a_side_has_finished():
    table = finishing("g")
    state = table.add(Tick, at=9000)
    assert (state.phase, state.round, state.score) == ("pot_out", None, None)
    assert table.order(30) == "ryb" * 10


def test_a_pot_out_on_the_last_shot_of_round_5_plays_on():
    table = GameByHand()
    table.add(SetTurn, colour=BLUE, round=5)
    assert table.shot(position(potted="r")).phase == "pot_out"


def test_squops_stop_nobody_after_a_pot_out_and_undoing_them_is_no_shot():
    table = GameByHand()
    state = table.shot(position(potted="b", squops="r1>g"))
    assert (state.to_play, state.must_desquop) == (GREEN, True)
    state = table.add(Correction, position=position("r1 g", "b"), by=Author.CAMERA)
    assert (state.to_play, state.must_desquop) == (GREEN, False)


def test_a_pot_out_that_was_misread_can_be_corrected():
    assert finishing("g").add(Correction, position=position("g1", "g23456")).phase == "timed"


def test_with_no_playable_wink_the_game_is_scored_on_tiddlies():
    state = GameByHand().shot(position(potted="y123", squops="b1>g g1>r r1>b r2>y456"))
    assert (state.ending, score_text(state.score)) == ("no_playable_wink", "2–5")


def test_sweeping_the_mat_after_the_last_shot_leaves_the_result():
    table = finishing("b r")
    table.shot(position())
    state = table.add(Correction, position=position(), by=Author.CAMERA)
    assert (score_text(state.score), state.tiddlies[BLUE], table.flags) == ("7*–0*", 18, ["no_effect"])


def test_a_game_ended_by_hand_can_be_corrected_and_reopened():
    table = GameByHand()
    table.shot(position("b1"))
    assert score_text(table.add(End).score) == "5–2"
    state = table.add(Correction, position=position("g1"))
    assert (state.ending, score_text(state.score)) == ("by_hand", "2–5")
    assert table.add(Undo, event=1).to_play is GREEN


def test_a_final_photo_of_a_pot_out_needs_the_order_of_finishing():
    table, final = GameByHand(first=None), position(potted="g r y")
    with pytest.raises(WinkeyeError, match="finishing_order"):
        table.add(End, position=final)
    assert score_text(table.add(End, position=final, finishing_order=places(GREEN, RED, YELLOW)).score) == "1*–6*"
    assert score_text(table.add(End, finishing_order=places(RED, GREEN)).score) == "5*–2*"


def test_colours_still_playing_rank_by_tiddlies_if_a_pot_out_is_cut_short():
    assert score_text(GameByHand().add(End, position=position("g1", "b y1")).score) == "5*–2*"


def test_a_correction_that_hides_the_order_of_finishing_is_flagged():
    table = GameByHand()
    table.add(Correction, position=position(potted="b g"))
    assert table.flags == ["finishing_order_unknown"]


def test_the_last_typed_result_stands():
    table = finishing("b r")
    table.add(Result, score=parse_score("4-3"))
    state = table.add(Result, score=parse_score("1*-6*"))
    assert (state.ending, state.points, score_text(state.score)) == ("typed_result", None, "1*–6*")


def test_a_cleared_mat_ends_a_game_only_while_a_shot_stands():
    table = GameByHand()
    table.shot(position("b1"))
    assert describe_state(table.add(End, by=Author.CAMERA)).startswith("Game over when the mat was cleared")
    assert not table.add(Undo, event=0).is_over


def test_a_cleared_mat_leaves_a_typed_result_alone():
    table = GameByHand()
    table.shot(position("b1"))
    table.add(Result, score=parse_score("3-4"))
    assert score_text(table.add(End, by=Author.CAMERA).score) == "3–4"


@pytest.mark.parametrize("more", [{}, {"by": "camera"}, {"by": "person"}, {"by": {"name": "Ann"}}])
def test_an_end_is_written_as_it_was_read(more):
    data = {"type": "end", "time_s": 1.0, **more}
    end = event_from_json(data)
    assert (event_to_json(end), end.by is Author.CAMERA) == (data, more == {"by": "camera"})
