from hypothesis import given
from hypothesis import strategies as st

from tests.rules.table import BLUE, GREEN, RED, YELLOW, GameByHand, position
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.state_json import state_to_json
from winkeye.rules.needs import need_of
from winkeye.rules.scoring import points_on_tiddlies, score_of
from winkeye.rules.sides import Side
from winkeye.rules.words.notation import score_text


def needs(*counts):
    found = [need_of(side, dict(zip(Colour, counts, strict=True))) for side in Side]
    return [need and (need.tiddlies, {c: score_text(score) for c, score in need.ways.items()}) for need in found]


def test_a_side_needs_to_draw_level_with_an_opponent_or_to_break_a_tie():
    assert needs(9, 5, 3, 1) == [(2, {RED: "5½–1½"}), (2, {YELLOW: "4½–2½"})]
    assert needs(4, 4, 4, 4) == [(1, {BLUE: "5–2", RED: "5–2"}), (1, {GREEN: "2–5", YELLOW: "2–5"})]


def test_passing_a_partner_is_no_gain_and_the_top_two_need_nothing():
    assert needs(9, 2, 8, 1) == [None, (6, {GREEN: "5½–1½"})]


def test_no_colour_is_asked_for_more_tiddlies_than_it_can_have():
    assert needs(16, 16, 16, 16) == [None, None]


@given(st.tuples(*[st.integers(0, 15)] * 4), st.sampled_from(Side))
def test_no_smaller_gain_helps_however_the_partners_share_it(counts, side):
    tiddlies, (one, other) = dict(zip(Colour, counts, strict=True)), side.colours
    need = need_of(side, tiddlies)
    for total in range(need.tiddlies if need else 6):
        for share in range(total + 1):
            gained = tiddlies | {one: tiddlies[one] + share, other: tiddlies[other] + total - share}
            assert score_of(points_on_tiddlies(gained)) == score_of(points_on_tiddlies(tiddlies))


def test_nothing_is_needed_before_the_first_wink_or_after_a_pot_out():
    game = GameByHand()
    assert state_to_json(game.state)["needs"] is None
    assert state_to_json(game.shot(position("b1")))["needs"]["green_yellow"]["tiddlies"] == 1
    assert state_to_json(game.shot(position(potted="g")))["needs"] is None
