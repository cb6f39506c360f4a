import numpy as np
import pytest

from winkeye.calibration.palette import TO_LUMA_CHROMA, colour_like, learn_palette

# Navy, teal, maroon, crimson and amber, against felt.
TOURNAMENT_SET = np.array([(25, 35, 110), (20, 65, 55), (115, 35, 70), (150, 30, 55), (215, 140, 30)]) / 200


def shades(rgbs):
    return (np.array(rgbs) @ TO_LUMA_CHROMA.T).astype(np.float32)


def test_each_wink_is_nearest_to_its_own_colour():
    rows = np.array([0, 1, 2, 2, 3])
    palette = learn_palette(shades(TOURNAMENT_SET), rows, np.ones(5, np.float32))
    assert palette.distances(shades(TOURNAMENT_SET)).argmin(axis=0).tolist() == rows.tolist()


def test_a_misnamed_wink_does_not_shift_a_colour():
    navy, teal = TOURNAMENT_SET[:2]
    faces = shades([navy, 1.05 * navy, 0.95 * navy, teal, teal, 1.1 * teal])
    palette = learn_palette(faces, np.array([0, 0, 0, 0, 1, 1]), np.ones(6, np.float32))
    assert palette.shades[0] == pytest.approx(faces[0], abs=0.005)
    assert palette.distances(faces[3:4]).argmin() == 1


def test_a_pot_is_like_the_winks_of_its_hue_and_a_white_one_like_none():
    names = [colour_like(rgb) for rgb in (*TOURNAMENT_SET, np.full(3, 1.1))]
    assert names == ["blue", "green", "red", "red", "yellow", None]


def test_a_dark_green_is_green_and_black_is_no_colour():
    assert colour_like(np.array([0.01, 0.07, 0.01])) == "green"
    assert colour_like(np.array([0.04, 0.06, 0.06])) is None
