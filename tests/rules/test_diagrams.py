import random
from xml.etree import ElementTree

import pytest

import winkeye
from tests.rules.table import position
from winkeye.rules.position import FULL_SET


def scattered(seed):
    dice = random.Random(seed)
    places = {
        f"{each[0]}{each[-1]}": (dice.gauss(0, 250), dice.uniform(-400, 400)) for each in FULL_SET if each[0] != "y"
    }
    return position(potted="y12", squops="b1>g1 g1>r1 r1>b1 y3>b2", **places)


def winks_in(svg):
    return [part for part in ElementTree.fromstring(svg).iter() if part.get("class") == "wink"]


@pytest.mark.parametrize("seed", range(8))
def test_every_wink_in_play_or_potted_is_drawn_once_however_far_it_is(seed):
    assert len(winks_in(winkeye.draw_position(scattered(seed)))) == 21


@pytest.mark.parametrize("seed", range(8))
def test_no_wink_on_the_mat_is_under_2_mm_across_on_the_paper(seed):
    # The pot's two are shrunk to fit it.
    radii = sorted(float(wink[0][0].get("r")) for wink in winks_in(winkeye.draw_position(scattered(seed), "mat")))
    assert radii[2] >= 1


def test_a_wink_with_no_known_place_is_counted_and_not_given_one():
    svg = winkeye.draw_position(position("b1"))
    assert "1 with no known place" in svg
    assert winks_in(svg) == []
