import numpy as np
import pytest

from tests.vision.heaps import Disc, Drawing, large, random_game, small, with_the_rest
from winkeye.rules.position import State


def at(reading, disc):
    near = [w for w in reading.position.winks if w.mm and np.hypot(w.mm[0] - disc.x, w.mm[1] - disc.y) < 1]
    assert [(wink.colour, wink.size) for wink in near] == [disc.sort]
    return near[0]


def squops(reading):
    return {(squop.over, squop.under) for squop in reading.position.squops}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "pair",
    [
        (large("blue", 80, 20), small("green", 92, 24)),
        (small("yellow", 80, 20), large("red", 95, 28)),
        (small("green", 80, 20), small("green", 89, 25)),
        (small("red", 80, 20), large("blue", 86.5, 20)),
    ],
    ids=["plain", "by the edge", "one colour", "sliver"],
)
def test_the_wink_on_top_squops_the_other(pair, seed):
    reading = with_the_rest(pair, seed=seed).read()
    under, over = (at(reading, disc) for disc in pair)
    assert squops(reading) == {(over.id, under.id)}


def test_a_squop_by_a_small_overlap_does_not_disturb_the_rest_of_the_pile():
    chain = [large("blue", 80, -20), small("green", 80, -8), small("red", 84, 6), small("yellow", 95, 9)]
    reading = with_the_rest(chain).read()
    ids = [at(reading, disc).id for disc in chain]
    assert squops(reading) == set(zip(ids[1:], ids, strict=False))


@pytest.mark.parametrize("shadow_mm", [(1.8, 0), (-1.8, 0), (0, 1.8)])
def test_two_winks_a_millimetre_apart_lit_from_the_side_are_no_squop(shadow_mm):
    reading = with_the_rest([small("green", 80, 20), large("blue", 100, 20)], shadow_mm=shadow_mm).read()
    assert squops(reading) == set()
    assert (reading.tiddlies["green"], reading.tiddlies["blue"]) == (1, 1)


def test_winks_that_just_touch_are_a_close_call_that_one_answer_settles():
    reading = with_the_rest([small("yellow", 80, 20), small("red", 95.9, 20)]).read()
    (doubt,) = reading.doubts
    assert (doubt.kind, reading.certain, reading.tiddly_range["yellow"]) == ("close_call", False, (0, 1))
    labels = [answer.label for answer in doubt.choices[0].answers]
    settled = reading.settled(0, [labels.index("Small red is on top")])
    assert settled.certain
    assert (settled.tiddlies["yellow"], settled.tiddlies["red"]) == (0, 1)


@pytest.mark.parametrize(
    "squidger", [Disc("red", 12.7, -90, 40), Disc("black", 19, -90, 40), Disc("blue", 25, -90, 40)]
)
def test_a_squidger_is_no_wink(squidger):
    drawing = with_the_rest([squidger, small("red", 70, 0)])
    reading = drawing.read()
    assert reading.certain
    assert reading.tiddlies == drawing.tiddlies


def test_a_pen_a_stain_and_fluff_are_no_winks():
    marks = [
        ((-150, 60), (-60, 110), 9, (0.1, 0.1, 0.16)),
        ((90, -90), (95, -88), 25, (0.74, 0.7, 0.62)),
        ((40, 90), (43, 92), 2, (0.2, 0.3, 0.7)),
    ]
    drawing = with_the_rest([small("blue", 70, 0)], extras=marks)
    reading = drawing.read()
    assert reading.tiddlies == drawing.tiddlies
    assert sum(wink.in_play for wink in reading.position.winks) == 1


def test_a_seventh_red_is_never_counted_and_a_doubt_names_it():
    reds = [large("red", -60, 60), large("red", 60, 60), *(small("red", x, -70) for x in range(-80, 120, 40))]
    reading = with_the_rest(reds).read()
    assert len(reading.position.winks_of("red")) == 6
    assert not reading.certain
    [doubt] = reading.doubts
    assert doubt.kind == "extra_disc"
    assert "more red discs" in doubt.message


def test_any_set_counts_every_disc_and_deduces_none():
    reading = Drawing([large("red", x, 70) for x in range(-140, 140, 35)]).read(any_set=True)
    assert len({wink.id for wink in reading.position.winks}) == 8
    assert {wink.state for wink in reading.position.winks} == {State.FREE}
    assert not reading.certain


def test_fresh_games_in_random_shades_are_read_right_or_doubted():
    games = [random_game(seed) for seed in range(6)]
    readings = [game.read() for game in games]
    for game, reading in zip(games, readings, strict=True):
        assert all(low <= game.tiddlies[colour] <= high for colour, (low, high) in reading.tiddly_range.items())
    assert sum(game.tiddlies == reading.tiddlies for game, reading in zip(games, readings, strict=True)) >= 5
    assert np.mean([sum(high - low for low, high in one.tiddly_range.values()) for one in readings]) <= 4
