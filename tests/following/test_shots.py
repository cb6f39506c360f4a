from dataclasses import replace
from functools import partial

import pytest

from tests.following.match import Match
from training.simulation.camera import Camera
from training.simulation.reader_errors import FLAWLESS
from winkeye.following.beam import Beam
from winkeye.following.doubts import doubts_of
from winkeye.following.layout import NUMBERS, Place, Where
from winkeye.following.shots import turn_cost
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.play.game import Game, replay
from winkeye.rules.position import State


def test_a_wink_keeps_its_id(midgame):
    wink = midgame.wink_at(230, 110)
    midgame.play({"blue-3": (60, 120)})
    assert midgame.wink_at(60, 120).id == wink.id


def test_a_wink_that_is_covered_completely_is_still_there(midgame):
    under = midgame.wink_at(250, -60).id
    midgame.play({"blue-1": (251, -60)})
    assert midgame.game.state.position.wink(under).state is State.SQUOPPED
    assert (midgame.tiddlies, midgame.doubts) == ([2, 1, 2, 2], ())
    midgame.play({"blue-1": (60, 120)})
    assert midgame.game.state.position.wink(under).state is State.FREE


def test_the_wink_that_lands_on_its_own_colour_is_on_top(midgame):
    over, under = midgame.wink_at(230, 110).id, midgame.wink_at(100, 60).id
    midgame.play({"blue-3": (110, 64)})
    assert [(squop.over, squop.under) for squop in midgame.game.state.position.squops] == [(over, under)]


def test_winks_that_just_touch_are_a_doubt_that_one_tap_settles(midgame):
    midgame.play({"blue-3": (101.1, -80)})
    labels = [answer.label for answer in midgame.doubts[0].answers]
    midgame.answer("close_call", labels.index("They are apart"))
    midgame.play({"green-3": (200, -150)})
    assert (midgame.tiddlies, midgame.doubts) == ([2, 2, 2, 2], ())


def test_a_wink_that_knocks_another_along_lands_on_top_of_it(midgame):
    midgame.camera.errors = replace(FLAWLESS, order_odds=(0.0,))
    midgame.play({"green-1": (125, -80), "blue-1": (112, -80)})
    assert midgame.tiddlies == [2, 1, 2, 2]


def test_a_pot_earns_another_shot(midgame):
    midgame.play({"blue-1": "pot"})
    assert (midgame.tiddlies, midgame.game.state.to_play, midgame.doubts) == ([4, 2, 2, 2], Colour.BLUE, ())


def test_a_shot_is_given_to_the_colour_in_turn_when_several_move(midgame):
    midgame.play({"blue-1": (122, -60), "green-1": (150, -120)})
    assert midgame.colours == ["blue"]


def test_a_shot_out_of_turn_is_flagged_and_play_goes_on_from_it(midgame):
    midgame.play({"red-1": (-50, -120)})
    assert midgame.flags == ["out_of_turn"]
    midgame.play({"yellow-1": (-60, 120)})
    reloaded = replay(record_from_json(record_to_json(midgame.game.record)))
    assert (midgame.colours, midgame.flags, reloaded.state.to_play) == (["red", "yellow"], [], Colour.BLUE)


@pytest.mark.parametrize("away_s", [2, 25])
@pytest.mark.parametrize("name", ["blue-1", "blue-2"])
def test_a_wink_sent_off_and_put_back_is_one_shot(midgame, name, away_s):
    midgame.play({name: None})
    midgame.wait(away_s)
    midgame.play({name: (20, 203)})
    [shot] = midgame.shots
    assert shot.off_mat == (midgame.wink_at(20, 203).id,)
    assert not midgame.doubts


def test_a_wink_that_stops_behind_a_baseline_has_gone_off(midgame):
    midgame.play({"blue-1": (-345, 210)})
    midgame.play({"blue-1": (-290, 195)})
    [shot] = midgame.shots
    assert shot.off_mat == (midgame.wink_at(-290, 195).id,)


def test_a_wink_that_leaves_no_trace_is_a_doubt_once_play_goes_on(midgame):
    midgame.play({"blue-1": None})
    assert midgame.follower.is_shot_pending
    midgame.play({"green-1": (60, -140)})
    assert midgame.colours == ["blue", "green"]
    assert [doubt.kind for doubt in midgame.doubts] == ["hidden"]


def test_a_shot_is_seen_while_a_player_leans_on_the_mat(midgame):
    midgame.reach((-235, 70), 3)
    midgame.stage.move("blue-1", (60, 130))
    midgame.wait()
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 2, 2, 2])
    midgame.withdraw()
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 2, 2, 2])


@pytest.mark.parametrize("to", [(60, -130), "pot"])
def test_a_hand_that_stays_where_it_played_makes_one_shot(midgame, to):
    midgame.reach((100, 60), 20)
    midgame.stage.pot("blue-1") if to == "pot" else midgame.stage.move("blue-1", to)
    midgame.wait(20)
    midgame.withdraw()
    assert (midgame.colours, midgame.tiddlies, midgame.doubts) == (["blue"], [4 if to == "pot" else 2, 2, 2, 2], ())


def test_a_nudge_of_under_three_millimetres_that_makes_a_squop_is_a_shot(new_match):
    match = new_match(Game.new(first=Colour.BLUE), Match.MIDGAME | {"blue-1": (97, -80)})
    match.play({"blue-1": (99.6, -80)})
    match.wait(1)
    assert match.colours == ["blue"]
    assert match.tiddlies == [2, 1, 2, 2]


def test_two_shots_close_together_are_two(new_match):
    match = new_match(Game.new(first=Colour.BLUE), Match.MIDGAME | {"blue-1": (90, -40)})
    match.play({"blue-1": (70, -50), "green-1": (150, -95)})
    match.play({"red-1": (-50, -120)})
    assert match.colours == ["blue", "green", "red"]


def test_a_wink_under_the_lip_of_a_pot_of_its_colour_is_not_lost(new_match):
    match = new_match(Game.new(first=Colour.RED), Match.MIDGAME, pot_colour=Colour.RED)
    match.play({"red-3": (27, 0)})
    match.play({"yellow-1": (-60, 120)})
    assert match.tiddlies == [2, 2, 2, 2]


def test_an_unanswered_close_call_asks_for_attention_once(midgame):
    midgame.play({"blue-3": (101.1, -80)})
    assert [doubt.is_repeat for doubt in midgame.doubts] == [False]
    midgame.play({"green-3": (200, -150)})
    assert [doubt.is_repeat for doubt in midgame.doubts] == [True]


def test_a_hurried_bring_in_after_an_unseen_pot_is_not_taken_for_the_potted_wink(new_match):
    match = new_match(Game.new(first=Colour.BLUE), Match.MIDGAME, pot_colour=Colour.BLUE)
    match.reach((230, 110))
    match.stage.pot("blue-3")
    match.reach(None, 1.6)
    match.play({"blue-4": (-40, 150)})
    assert match.colours == ["blue", "blue"]
    assert match.tiddlies == [5, 2, 2, 2]


def test_a_large_wink_that_lands_squarely_on_a_small_one_of_its_colour_squops_it(midgame):
    midgame.play({"blue-1": (230.5, 110)})
    midgame.wait(3)
    assert midgame.colours == ["blue"]
    assert midgame.tiddlies == [1, 2, 2, 2]


def test_a_spot_on_a_sleeve_is_not_the_wink_that_the_hand_is_on(midgame):
    midgame.reach((230, 110))
    for away_mm in range(60, 140, 10):
        midgame.stage.strangers = {"blue-3": (230 - away_mm, 110)} if away_mm < 100 else {}
        midgame.wait(0.4)
    midgame.withdraw()
    assert not any(type(event).__name__ == "Shot" for event in midgame.game.record.events)


def test_a_fingertip_that_rests_on_the_edge_is_no_bring_in(midgame):
    midgame.stage.strangers = {"blue-4": (150, 221)}
    midgame.wait(5)
    assert not midgame.shots


def test_a_pass_is_not_explained_by_putting_shots_in_another_order(midgame):
    for moves in ({"blue-1": (60, 140)}, {"red-1": (-60, -140)}, {"green-1": (60, -140)}):
        midgame.play(moves)
        midgame.wait(3)
    assert midgame.colours == ["blue", "red", "green"]


def test_a_colour_that_has_passed_is_likelier_to_pass_again(midgame):
    def cost_of_skipping_green():
        return turn_cost(midgame.follower.leader.last, Colour.RED)

    midgame.play({"blue-1": (60, 140)})
    at_first = cost_of_skipping_green()
    for moves in ({"red-1": (-60, -140)}, {"yellow-1": (-60, 140)}, {"blue-1": (160, 140)}):
        midgame.play(moves)
    assert cost_of_skipping_green() < at_first - 1


def with_the_pot_showing(match, **areas_mm2):
    observe = partial(Camera.observe, match.camera)

    def observed(table, time_s):
        seen = observe(table, time_s)
        return replace(seen, pot=replace(seen.pot, shown_mm2=tuple(areas_mm2.get(each, 0.0) for each in Colour)))

    match.camera.observe = observed


def test_a_wink_that_shows_through_the_pots_wall_is_no_sign_of_a_pot(midgame):
    midgame.reach((100, 60))
    midgame.stage.move("blue-1", (22, 0))
    with_the_pot_showing(midgame, blue=120.0)
    midgame.withdraw()
    assert midgame.follower.leader.pot.cost == 0
    assert midgame.tiddlies == [2, 2, 2, 2]


def test_a_potted_wink_may_show_only_by_stirring_the_others(midgame):
    midgame.play({"blue-1": "pot"})
    midgame.play({"blue-3": (200, 160)})
    midgame.play({"green-1": "pot"})
    with_the_pot_showing(midgame, blue=40.0, green=380.0)
    midgame.play({"green-3": (200, -160)})
    midgame.wait(3)
    midgame.reach((-90, -70))
    midgame.stage.pot("red-1")
    with_the_pot_showing(midgame, blue=300.0, green=100.0)
    midgame.withdraw()
    midgame.wait(1)
    assert midgame.tiddlies == [4, 4, 4, 2]


def test_a_doubt_about_a_wink_that_was_never_made_out_outlasts_the_next_shot(midgame):
    midgame.play({"blue-1": (60, 140)})
    beam = midgame.follower._memory.beam
    number = NUMBERS[midgame.wink_at(-230, 50).id]
    supposed = beam.leader.layout.moved({number: Place(Where.MAT, (-300, 150))}, lands=False)
    fit = replace(beam.leader.fit, misses={number: 2.0})
    just_made = replace(beam.leader.with_layout(supposed), fit=fit, made_s=midgame.time_s)
    doubts = doubts_of(just_made, Beam([just_made]), midgame.follower._memory.view, set())
    assert ["can't make out" in doubt.message for doubt in doubts] == [True]
