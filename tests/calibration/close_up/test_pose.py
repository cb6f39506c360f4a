import cv2
import numpy as np
import pytest

from tests.calibration.studio import WINKS, Shoot, camera
from winkeye.calibration.close_up.pose import close_up, top_down
from winkeye.rules.errors import WinkeyeError
from winkeye.vision.decode import decode_photo


@pytest.mark.parametrize(("tilt", "bearing"), [(0, 0), (12, 200), (25, 70), (42, 0), (47, 130), (55, 270)])
def test_the_pot_and_winks_give_scale_and_lean(tilt, bearing):
    true = camera(tilt, bearing, distance_mm=420, size_px=(1280, 960), aim_mm=(15, -10))
    found = close_up(Shoot(true).photo())
    assert found.mat is None
    places = np.array(WINKS)[:, :2]
    for step in np.eye(2):
        lengths = np.hypot(*(found.to_mm(true.to_pixels(places + step)) - found.to_mm(true.to_pixels(places))).T)
        assert lengths == pytest.approx(1, abs=0.015)
    rim_px = found.to_pixels(found.to_mm(true.to_pixels((0, 0))), 38)
    assert rim_px == pytest.approx(true.to_pixels((0, 0), 38), abs=3)


def test_a_black_border_changes_nothing():
    true = camera(10, distance_mm=420, size_px=(1000, 750))
    framed = cv2.copyMakeBorder(Shoot(true).photo(), 200, 200, 300, 300, cv2.BORDER_CONSTANT)
    assert close_up(framed).px_per_mm() == pytest.approx(true.px_per_mm(), rel=0.015)


def test_winks_without_a_pot_give_no_scale():
    assert close_up(Shoot(camera(distance_mm=420), has_pot=False).photo()) is None


@pytest.mark.parametrize("shape", [(1, 1), (2, 5000), (40, 40), (480, 640)])
def test_blank_and_noisy_pictures_give_no_scale(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert close_up(noise) is close_up(noise * 0) is None


def test_photos_of_other_things_give_no_scale(shared):
    for path in [shared / "real" / "no-game.jpg", *(shared / "formats").glob("*.*g")]:
        assert close_up(decode_photo(path, path.name)) is None, path.name


def test_a_top_down_picture_has_its_origin_in_the_middle_and_y_upwards():
    view = top_down((201, 101), 2)
    assert view.to_mm([(100, 50), (120, 40)]) == pytest.approx(np.array([(0, 0), (10, 5)]))
    assert view.to_pixels((10, 5), 38)[0] == pytest.approx((120, 40), abs=0.01)


@pytest.mark.parametrize("scale", [0, -2, 1e-9, 1e9, float("nan"), float("inf")])
def test_a_senseless_scale_is_refused(scale):
    with pytest.raises(WinkeyeError, match="no usable scale"):
        top_down((100, 100), scale)
