from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.calibration.studio import Shoot, camera, corner_error_mm
from winkeye.calibration.whole_mat.find_mat import mat_candidates
from winkeye.calibration.whole_mat.knocks import has_moved, refit

ARM = ((200, 700), (100, 150))
STILL = Shoot(camera(k1=-0.04), margin_mm=(30, 30))


@pytest.fixture(scope="module")
def before():
    return mat_candidates(STILL.photo())[0]


def test_light_arms_and_compression_are_no_movement(before):
    photo = STILL.photo()
    frames = [
        *(cv2.transform(photo, np.diag(gains)) for gains in [(0.5, 0.5, 0.5), (1.3, 1.3, 1.3), (1.15, 1, 0.8)]),
        cv2.imdecode(cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], 1),
        replace(STILL, arm=ARM).photo(),
        replace(STILL, sun=((-1200, 100), (1200, 130))).photo(),
        photo * 0,
    ]
    assert [has_moved(frame, before) for frame in frames] == [False] * len(frames)


@pytest.mark.parametrize(
    "knock",
    [{"aim_mm": aim} for aim in [(3, 0), (7, 0), (0, 10), (30, 0), (-45, 40), (150, 0)]] + [{"roll": 1.5}],
    ids=str,
)
def test_a_knock_is_noticed_and_followed_with_an_arm_over_the_mat(before, knock):
    true = camera(k1=-0.04, **knock)
    frame = replace(STILL, view=true, arm=ARM).photo()
    assert has_moved(frame, before)
    after = refit(frame, before)
    assert corner_error_mm(after, true) < 2
    assert not has_moved(frame, after)


@pytest.mark.parametrize("aim_mm", [(20, 0), (200, 0)])
def test_the_same_end_stays_positive(before, aim_mm):
    turned = replace(before, homography=before.homography * (-1, -1, 1))
    true = camera(k1=-0.04, aim_mm=aim_mm)
    after = refit(replace(STILL, view=true).photo(), turned)
    assert after.to_mm(true.to_pixels((500, 200)))[0] == pytest.approx((-500, -200), abs=2)


def test_a_covered_camera_gives_no_fit(before):
    assert refit(np.zeros((720, 1280, 3), np.uint8), before) is None
