import numpy as np
import pytest

from tests.vision.tracking.stage import FELT, POT, SHADES, Stage, calibration
from winkeye.recorder.live.mat_pictures import BEYOND_THE_MAT, LONGEST_WAIT_S, ClearPicture
from winkeye.vision.decode import decode_photo


def colour_at(jpeg, x_mm, y_mm):
    picture = decode_photo(jpeg, "The mat")
    assert picture.shape[:2] == (450, 900)
    return pytest.approx(picture[225 - y_mm, 450 + x_mm].astype(np.float64), abs=15)


def test_the_picture_waits_for_a_hand_to_go_and_is_centred_on_the_pot():
    stage, picture = Stage(pot_mm=(40, 0), hand_mm=(200, 60)), ClearPicture()
    stage.move("blue-1", (140, 80))
    assert picture.see(stage.frame(), calibration(), 0.0) is None
    stage.hand_mm = None
    jpeg = picture.see(stage.frame(), calibration(), 0.5)
    assert colour_at(jpeg, 100, 80) == SHADES["blue"]
    assert colour_at(jpeg, 0, 0) == 0.85 * np.array(POT)
    assert colour_at(jpeg, 160, 150) == FELT
    assert colour_at(jpeg, 440, 0) == [BEYOND_THE_MAT] * 3


def test_while_someone_leans_on_the_mat_the_clearest_frame_does():
    stage, picture = Stage(hand_mm=(200, 150)), ClearPicture()
    assert picture.see(stage.frame(), calibration(), 0.0) is None
    stage.hand_mm = (-200, 20)
    assert colour_at(picture.see(stage.frame(), calibration(), LONGEST_WAIT_S), -200, 60) == FELT
