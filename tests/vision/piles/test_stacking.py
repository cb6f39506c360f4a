import numpy as np
import pytest

from winkeye.rules.equipment import Colour
from winkeye.vision.mat.inspection import Detection
from winkeye.vision.model import channels
from winkeye.vision.model.networks import judged
from winkeye.vision.piles.discs import CENTRE, COLUMNS, RADIUS, Discs
from winkeye.vision.piles.stacking import acyclic

BLUE, RED = (-0.8, -0.6, -0.1), (0.0, -0.85, -0.8)


def orders_in_a_heap_of_three(first_on_third):
    """The first is plainly on the second, and the second on the third."""
    discs = Discs.none()
    for centre in ((0, 0), (9, 0), (4, 8)):
        values = np.zeros(COLUMNS, np.float32)
        values[CENTRE], values[RADIUS] = centre, 8
        discs = discs.adding(values, Detection(np.array(centre), 8, Colour.RED, 1), False)
    margins = np.array([(0, 9, first_on_third), (0, 0, 9), (0, 0, 0)], float)
    return np.sign(acyclic(discs, margins - margins.T)[np.triu_indices(3, 1)]).tolist()


def test_a_faint_order_gives_way_to_the_rest_of_the_pile():
    assert orders_in_a_heap_of_three(first_on_third=-0.5) == [1, 1, 1]


def test_a_cycle_that_is_plain_to_see_is_kept():
    assert orders_in_a_heap_of_three(first_on_third=-9) == [1, -1, 1]


def judged_pair(apart_mm, degrees, red_first):
    """Small red is drawn over small blue."""
    step = apart_mm * channels.FINDER_PX_PER_MM * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    blue, red = channels.Marked(50 - step / 2, 8, 0), channels.Marked(50 + step / 2, 8, 2)
    shades, pixels = np.zeros((100, 100, 3), np.float32), np.indices((100, 100)).T
    for wink, shade in ((blue, BLUE), (red, RED)):
        cover = np.clip(8.5 * channels.FINDER_PX_PER_MM - np.linalg.norm(pixels - wink.pixel, axis=-1), 0, 1)
        shades += cover[..., None] * (shade - shades)
    pair = (red, blue) if red_first else (blue, red)
    return judged(channels.pair_input(shades, np.zeros(2), *pair)[None])[0, channels.RELATION].argmax()


@pytest.mark.parametrize("degrees", [0, 70, 200])
def test_the_judge_tells_who_is_on_top_whichever_way_a_pair_is_shown(degrees):
    assert [judged_pair(10, degrees, red_first) for red_first in (True, False)] == [1, 2]
    assert judged_pair(19, degrees, red_first=True) == 0
