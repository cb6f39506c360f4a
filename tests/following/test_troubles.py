EVEN = [2, 2, 2, 2]


def test_two_shots_whose_frames_are_missing_are_adopted_and_flagged(midgame):
    midgame.stage.move("blue-1", (112, -70))
    midgame.stage.move("green-3", (90, -30))
    midgame.time_s += 30
    midgame.wait(2)
    assert (midgame.shots, midgame.flags, midgame.tiddlies) == ([], ["gap"], [2, 1, 2, 2])


def test_a_seventh_red_is_named_and_never_counted(midgame):
    midgame.stage.strangers = {"red-4": (-150, 0)}
    midgame.wait(4)
    [doubt] = [doubt for doubt in midgame.doubts if doubt.kind == "extra_disc"]
    assert (midgame.shots, midgame.tiddlies, "small red" in doubt.message) == ([], EVEN, True)
    midgame.stage.strangers = {}
    midgame.wait(2)
    assert not midgame.doubts


def test_a_wink_knocked_out_of_the_pot_stays_potted(midgame):
    midgame.play({"blue-1": "pot"})
    midgame.play({"blue-1": (60, 10)})
    midgame.wait(3)
    assert midgame.tiddlies[0] == 4
    assert midgame.doubts
    midgame.play({"blue-1": "pot"})
    assert midgame.tiddlies[0] == 4
    assert not midgame.doubts


def test_a_restart_remembers_covered_and_potted_winks(midgame):
    midgame.play({"blue-3": "pot"})
    midgame.play({"blue-1": (251, -60)})
    before = midgame.game
    midgame.restart()
    assert midgame.game is before
    midgame.play({"green-1": (60, -140)})
    assert (midgame.colours, midgame.tiddlies) == (["blue", "blue", "green"], [4, 1, 2, 2])


def test_a_shot_played_during_a_restart_is_recorded(midgame):
    midgame.stage.move("blue-1", (112, -70))
    midgame.restart()
    assert (midgame.colours, midgame.tiddlies) == (["blue"], [2, 1, 2, 2])
