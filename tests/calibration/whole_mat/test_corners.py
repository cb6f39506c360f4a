import itertools

import numpy as np
import pytest

from tests.calibration.studio import Shoot, camera, corner_error_mm
from winkeye.calibration.whole_mat.corners import corners_px, from_corners
from winkeye.rules.errors import WinkeyeError

BLANK = np.full((720, 1280, 3), 200, np.uint8)


def test_corners_in_any_order_give_one_calibration():
    true = camera(tilt=20)
    views = [from_corners(BLANK, order) for order in itertools.permutations(corners_px(true))]
    assert all(np.allclose(view.homography, true.homography) for view in views)


def test_the_long_sides_are_told_apart_even_when_they_look_shorter():
    true = camera(tilt=65, bearing=90, distance_mm=3000)
    corners = corners_px(true)
    assert np.hypot(*(corners[1] - corners[0])) < np.hypot(*(corners[2] - corners[1]))
    assert from_corners(BLANK, corners).to_mm(true.to_pixels((500, 100)))[0] == pytest.approx((-500, -100), abs=0.1)


def test_rough_taps_snap_to_the_edges_and_learn_the_lens():
    true = camera(k1=-0.08)
    found = from_corners(Shoot(true).photo(), corners_px(true) + np.array([(9, -7), (-8, -6), (5, 10), (-10, 4)]))
    assert corner_error_mm(found, true) < 2
    assert found.lens.k1 == pytest.approx(-0.08, abs=0.01)


def test_corners_far_from_any_edge_are_taken_as_given():
    corners = corners_px(camera(distance_mm=2600))
    assert corners_px(from_corners(Shoot(camera()).photo(), corners)) == pytest.approx(corners)


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ([(100, 100), (400, 100), (700, 100), (1000, 100)], "in a line"),
        ([(100, 100), (500, 102), (900, 100), (500, 600)], "in a line"),
        ([(100, 100), (100, 100), (900, 600), (100, 600)], "the same"),
        ([(100, 100), (900, 100), (500, 300), (500, 650)], "inside the triangle"),
        ([(100, 100), (900, 100), (900, 600)], "four corners"),
        ([(100, 100), (9000, 100), (900, 600), (100, 600)], "outside the picture"),
        ([(100, 100), (np.nan, 100), (900, 600), (100, 600)], "outside the picture"),
    ],
)
def test_impossible_corners_are_refused(corners, cause):
    with pytest.raises(WinkeyeError, match=cause) as refusal:
        from_corners(BLANK, corners)
    assert refusal.value.code == "bad_corners"
