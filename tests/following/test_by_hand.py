from dataclasses import replace

from tests.following.match import MAT, Match
from training.simulation.table import at_home
from winkeye.rules.equipment import Colour
from winkeye.rules.play.events import Call, Correction, End, SetTurn, Undo
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import Ending, Phase
from winkeye.rules.position import Position, State


def test_a_corrected_squop_holds_until_those_winks_move(midgame):
    midgame.play({"blue-1": (112, -66)})
    blue, green = midgame.wink_at(112, -66).id, midgame.wink_at(120, -80).id
    midgame.enter(Call(time_s=midgame.time_s, over=green, under=blue))
    midgame.wait(20)
    midgame.play({"green-3": (139, -92)})
    assert midgame.game.state.position.follow_through(green) == [blue]
    midgame.restart()
    assert midgame.game.state.position.follow_through(green) == [blue]
    midgame.play({"blue-1": (60, 130)})
    assert midgame.game.state.position.wink(blue).state is State.FREE


def test_a_wink_that_a_person_pots_stays_potted_though_it_shows(midgame):
    position, red = midgame.game.state.position, midgame.wink_at(-90, -70)
    winks = (replace(wink, state=State.POTTED, mm=None) if wink is red else wink for wink in position.winks)
    midgame.enter(Correction(time_s=midgame.time_s, position=Position.of(winks, ())))
    midgame.play({"blue-1": (-70, -55)})
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 2, 4, 2])


def test_an_undone_shot_is_not_reported_again_and_nor_is_putting_it_back(midgame):
    midgame.play({"blue-1": (60, 130)})
    midgame.enter(Undo(time_s=midgame.time_s, event=midgame.game.event_count - 1))
    midgame.wait(20)
    midgame.play({"blue-1": (104, 63)})
    assert (midgame.shots, midgame.game.state.to_play) == ([], Colour.BLUE)
    midgame.play({"blue-1": (112, -70)})
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 1, 2, 2])


def test_putting_back_an_illegal_shot_takes_it_back(midgame):
    midgame.play({"red-1": (-104, 70)})
    midgame.play({"red-1": (-87, -72)})
    assert (midgame.shots, midgame.tiddlies, midgame.game.state.to_play) == ([], [2, 2, 2, 2], Colour.BLUE)


def test_fiddling_with_unplayed_winks_is_no_shot(midgame):
    before = midgame.game
    midgame.play({"blue-4": (428, 172)})
    midgame.play({"blue-5": (425, 200), "blue-6": (400, 200)})
    assert midgame.game is before
    midgame.play({"blue-5": (60, 130)})
    assert (midgame.shots[0].off_mat, midgame.tiddlies) == ((), [3, 2, 2, 2])


def test_desquopping_after_a_pot_out_is_no_shot(new_match):
    blues = {f"blue-{number}": (40 * number - 100, 130) for number in range(1, 7)}
    midgame = new_match(Game.new(first=Colour.RED), Match.MIDGAME | blues)
    midgame.play({"red-1": (112, -70)})
    midgame.play({"yellow-1": (-130, 20)})
    for number in range(1, 7):
        midgame.play({f"blue-{number}": "pot"})
    assert midgame.game.state.must_desquop
    midgame.play({"red-1": (125, -45)})
    assert (len(midgame.shots), midgame.game.state.must_desquop) == (8, False)


def piled(match):
    match.play({"blue-1": (112, -70)})
    match.play({"green-3": (-100, -62)})
    return match.game.state.position


def test_piles_taken_apart_are_asked_about_and_yes_ends_the_game(midgame):
    position = piled(midgame)
    midgame.play({"blue-1": (150, -30), "green-3": (-140, -30)})
    assert (midgame.game.state.position, midgame.doubts[0].kind) == (position, "final")
    midgame.answer("final", 0)
    midgame.wait()
    assert (midgame.game.state.is_over, midgame.tiddlies) == (True, [2, 1, 1, 2])


def test_piles_taken_apart_are_adopted_if_play_goes_on(midgame):
    piled(midgame)
    midgame.play({"blue-1": (150, -30), "green-3": (-140, -30)})
    midgame.answer("final", 1)
    midgame.play({"red-1": (-50, -120)})
    assert (midgame.colours, midgame.tiddlies, midgame.doubts) == (["blue", "green", "red"], [2, 2, 2, 2], ())


def test_a_pile_taken_apart_after_a_last_pass_is_not_a_shot(midgame):
    position = piled(midgame)
    midgame.enter(SetTurn(time_s=midgame.time_s, colour=Colour.BLUE, round=5))
    midgame.play({"green-3": (-140, -30)})
    assert (midgame.game.state.tiddlies[Colour.RED], midgame.doubts[0].kind) == (1, "final")
    assert len(midgame.game.state.position.squops) == len(position.squops)


def test_an_emptied_pot_keeps_the_position(midgame):
    midgame.play({"blue-1": "pot"})
    midgame.play({"blue-3": "pot"})
    midgame.play({"blue-1": (60, 130), "blue-3": (90, 140)})
    assert (midgame.tiddlies, midgame.doubts[0].kind) == ([6, 2, 2, 2], "final")


def test_the_result_stands_when_the_mat_is_swept_and_the_next_game_is_ready(midgame):
    piled(midgame)
    midgame.enter(End(time_s=midgame.time_s))
    result = midgame.game.state.score
    midgame.play({"blue-1": None, "green-1": None, "red-1": (200, 0)})
    midgame.stage.winks = at_home(MAT)
    midgame.wait(3)
    [past] = midgame.past
    assert (past.state.score, midgame.game.state.phase) == (result, Phase.SQUIDGE_OFF)


def test_a_game_that_is_swept_away_unfinished_ends_with_a_question(midgame):
    piled(midgame)
    midgame.play({"red-3": (-200, -120)})
    midgame.play({"yellow-3": (-200, 120)})
    position = midgame.game.state.position
    midgame.stage.winks = at_home(MAT)
    midgame.wait(3)
    midgame.game = midgame.past[0]
    assert (midgame.game.state.ending, midgame.game.state.position) == (Ending.MAT_CLEARED, position)
    assert midgame.doubts[0].kind == "final"


SQUIDGE_OFF = {"blue-3": (100, 60), "green-3": (50, -40), "red-3": (-90, -70), "yellow-3": (-110, 80)}


def test_the_squidge_off_names_who_starts_and_has_no_shots(new_match):
    match = new_match(Game.new())
    for name, mm in SQUIDGE_OFF.items():
        match.play({name: mm})
    for name in SQUIDGE_OFF:
        assert match.game.state.phase is Phase.SQUIDGE_OFF
        match.play({name: "home"})
    assert (match.game.state.to_play, match.game.state.clock.is_running, match.shots) == (Colour.GREEN, True, [])


def test_tied_colours_play_the_squidge_off_again(new_match):
    match = new_match(Game.new())
    for name, mm in (SQUIDGE_OFF | {"red-3": (-40, -50), "red-4": (-150, 0), "green-4": (200, 0)}).items():
        match.play({name: mm})
    match.stage.winks = at_home(MAT)
    match.wait(3)
    assert (match.game.state.to_play, match.shots) == (Colour.RED, [])


def test_a_game_with_no_squidge_off_loses_none_of_its_shots(new_match):
    match = new_match(Game.new())
    for name, mm in (SQUIDGE_OFF | {"blue-4": (200, 100)}).items():
        match.play({name: mm})
    assert match.colours == ["blue", "green", "red", "yellow", "blue"]


def test_a_camera_started_in_mid_game_follows_from_the_first_shot_it_sees(new_match):
    match = new_match(Game.new(), SQUIDGE_OFF | {"red-1": (-200, 0), "blue-1": (200, 0)})
    match.play({"red-1": (-104, 72)})
    assert (match.colours, match.tiddlies, match.game.state.to_play) == (["red"], [2, 1, 2, 0], Colour.YELLOW)


def test_a_first_shot_that_goes_off_does_not_end_the_game(match):
    match.play({"blue-1": (100, 60)})
    match.wait(3)
    match.play({"blue-1": None})
    match.wait(20)
    assert not match.past
    assert match.doubts


def test_a_pile_parted_by_hand_is_not_a_certain_shot(midgame):
    piled(midgame)
    midgame.play({"blue-1": (150, -30)})
    midgame.wait(2)
    assert midgame.doubts


def test_a_game_that_the_scorer_ended_with_a_doubt_open_is_not_rewritten(midgame):
    midgame.play({"blue-3": (101.1, -80)})
    midgame.enter(End(time_s=midgame.time_s))
    ended = midgame.game
    assert midgame.doubts
    midgame.play({"blue-3": "pot"})
    midgame.play({"green-1": (-100, 70)})
    assert midgame.game is ended


def test_a_warm_up_is_no_game(new_match):
    match = new_match(Game.new())
    for number, name in enumerate(["red-1", "red-2", "blue-4", "yellow-3", "green-5", "blue-1"]):
        match.play({name: (60 * number - 150, 70)})
    match.stage.winks = at_home(MAT)
    match.wait(3)
    assert (match.past, match.shots) == ([], [])


def test_naming_the_starter_does_not_make_shots_of_a_squidge_off(new_match):
    match = new_match(Game.new(first=Colour.GREEN))
    for name, mm in SQUIDGE_OFF.items():
        match.play({name: mm})
    match.stage.winks = at_home(MAT)
    match.wait(3)
    match.play({"green-1": (100, 60)})
    assert match.past == []
    assert match.colours == ["green"]
    assert match.flags == []


def test_the_starters_second_shot_may_move_a_wink_in_play_with_no_squidge_off(new_match):
    match = new_match(Game.new())
    for name, mm in SQUIDGE_OFF.items():
        match.play({name: mm})
    match.play({"blue-3": (56, -34)})
    match.wait(1)
    assert match.colours == ["blue", "green", "red", "yellow", "blue"]
