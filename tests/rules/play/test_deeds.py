from tests.rules.table import BLUE, GREEN, RED, GameByHand, position
from winkeye.rules.play.deeds import deeds_in
from winkeye.rules.play.events import Correction, Pause, Resume, Undo


def deeds(game):
    return [each for _, _, each in deeds_in(game.game)]


def last(before, after, **fields):
    game = GameByHand()
    game.add(Correction, position=before)
    game.shot(after, **fields)
    return deeds(game)[-1]


def test_a_bring_in_is_measured_unless_it_went_off():
    assert last(position(), position(b1=(30, 40))).left_from_pot_mm == 50
    assert last(position(), position(potted="b1")).left_from_pot_mm == 0
    off = last(position(), position(b1=(30, 435)), off="b1")
    assert (off.left_from_pot_mm, off.sent_off, off.own_sent_off) == (None, 1, 1)


def test_only_a_pot_of_the_colour_played_counts_and_its_range_may_be_unknown():
    assert last(position(b1=(60, 80)), position(potted="b1")).pot_range_mm == 100
    assert not last(position(r1=(60, 80)), position(potted="r1")).potted
    assert not last(position(potted="b3", b4=(60, 80)), position(potted="b4", b3=(60, 80))).potted
    unknown = last(position("b1"), position(potted="b1"))
    assert (unknown.potted, unknown.pot_range_mm) == (True, None)


def test_only_a_new_squop_of_an_opponent_counts():
    for under, range_mm in (("g1", 40), ("r1", None)):
        before = position(b1=(100, 0), **{under: (60, 0)})
        assert last(before, position(squops=f"b1>{under}", b1=(65, 0), **{under: (60, 0)})).squop_range_mm == range_mm
    piles = [position(squops="b1>g1", b1=(x, 0), g1=(x + 5, 0)) for x in (60, 90)]
    assert not last(*piles).squopped


def test_no_time_is_given_across_a_pause_or_a_gap_or_for_a_shot_entered_by_hand():
    game = GameByHand()
    for at_s, between in ((10, ()), (25, (Pause, Resume)), (90, ()), (97, ())):
        game.shot(at=at_s, played_s=at_s)
        for kind in between:
            game.add(kind)
    game.add(Correction, position=position(), gap=True)
    game.shot(at=200, played_s=200)
    game.shot()
    assert [each.took_s for each in deeds(game)] == [None, 15, None, 7, None, None]


def test_a_shot_that_is_undone_is_nobodys():
    game = GameByHand()
    game.shot(), game.shot(), game.add(Undo, event=1)
    assert [each.taken_by for each in deeds(game)] == [BLUE]


def test_a_nominated_shot_is_the_nominating_players():
    game, tied_up = GameByHand(), {"squops": "b1>g123456 r1>y123456"}
    game.shot(position(**tied_up))
    while not game.state.turn.nominating:
        game.shot()
    nominator = game.state.to_play
    game.shot(colour=RED)
    assert deeds(game)[-1].taken_by is nominator and nominator in (GREEN, "yellow")
