import colorsys

import numpy as np
import pytest

from winkeye.calibration.light import felt_tint
from winkeye.calibration.palette import TO_LUMA_CHROMA, learn_palette


def names(rgbs, felt=(200, 200, 200)):
    shades = (np.array(rgbs) / felt @ TO_LUMA_CHROMA.T).astype(np.float32)
    palette = learn_palette(shades, np.ones(len(rgbs), np.float32), felt_tint(np.array(felt, np.float32)))
    return [palette.name(row) for row in palette.distances(shades).argmin(axis=0)]


def of_hue(degrees):
    return 255 * np.array(colorsys.hsv_to_rgb(degrees / 360, 0.8, 0.6))


def test_a_tournament_sets_maroon_amber_and_teal_are_red_yellow_and_green():
    rgbs = [(25, 35, 110), (20, 65, 55), (115, 35, 70), (150, 30, 55), (215, 140, 30)]
    assert names(rgbs) == ["blue", "green", "red", "red", "yellow"]


def test_teal_beside_sky_blue_is_green():
    assert names([of_hue(184), of_hue(202)]) == ["green", "blue"]


def test_a_colour_that_no_wink_has_gets_no_name():
    assert names([of_hue(225), of_hue(290)]) == ["blue", None]


@pytest.mark.parametrize(
    ("felt", "lamp"), [((200, 165, 110), (1, 0.83, 0.55)), ((60, 130, 70), (1, 1, 1))], ids=["amber lamp", "blanket"]
)
def test_the_light_and_the_mats_own_colour_change_no_name(felt, lamp):
    rgbs = np.array([of_hue(hue) for hue in (222, 150, 355, 52)]) * lamp
    assert names(rgbs, felt) == ["blue", "green", "red", "yellow"]
