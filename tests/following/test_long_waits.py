"""What hides a wink for longer than is worth filming. tests/recorder/watching shows that the pictures tell of it."""

EVEN = [2, 2, 2, 2]


def test_a_hand_that_rests_on_winks_for_a_minute_changes_nothing(midgame):
    before = midgame.game
    midgame.reach((-232, -5), 60)
    midgame.withdraw()
    assert midgame.game is before


def test_play_goes_on_while_a_squidger_hides_a_wink_and_the_status_says_so(midgame):
    midgame.stage.squidgers = [((248, -58), 19)]
    midgame.wait(30)
    assert midgame.shots == []
    assert "small green is hidden" in midgame.words
    midgame.play({"blue-1": (60, 130)})
    assert midgame.tiddlies == EVEN
    midgame.stage.squidgers = []
    midgame.wait(3)
    assert midgame.colours == ["blue"]
    assert midgame.tiddlies == EVEN
    assert midgame.words == "Following play."
