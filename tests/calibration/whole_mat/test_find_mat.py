import json

import cv2
import numpy as np
import pytest

from tests.calibration.studio import Shoot, camera, corner_error_mm
from winkeye.calibration.whole_mat import outlines
from winkeye.calibration.whole_mat.centre_pot import has_pot
from winkeye.calibration.whole_mat.corners import corners_px
from winkeye.calibration.whole_mat.find_mat import mat_candidates
from winkeye.calibration.whole_mat.sides import edges_near
from winkeye.rules.equipment import Mat
from winkeye.vision.decode import decode_photo

SCENES = {
    "overhead": Shoot(camera()),
    "wide lens": Shoot(camera(k1=-0.15, distance_mm=1400)),
    "from the side": Shoot(camera(tilt=45, distance_mm=2100)),
    "from the end, portrait": Shoot(camera(tilt=45, bearing=90, distance_mm=2100, size_px=(960, 1280))),
    "from the end, landscape": Shoot(camera(tilt=42, bearing=90, distance_mm=2200, size_px=(1280, 960))),
    "from a corner": Shoot(camera(tilt=35, bearing=40, distance_mm=2400, size_px=(1280, 960))),
    "off centre": Shoot(camera(distance_mm=2400, aim_mm=(-300, 450), size_px=(1280, 960))),
    "table of nearly the same colour": Shoot(camera(), table=(194, 190, 180), margin_mm=(80, 40)),
    "table a little larger": Shoot(camera(), table=(170, 160, 140), margin_mm=(14, 8)),
    "mat as wide as the table": Shoot(camera(), margin_mm=(120, 0)),
    "green blanket": Shoot(camera(), felt=(40, 110, 70)),
    "arm over a side": Shoot(camera(), arm=((200, 700), (100, 150))),
    "arm over a corner": Shoot(camera(), arm=((1100, 560), (600, 300))),
    "corner out of frame": Shoot(camera(roll=11, distance_mm=1480, aim_mm=(0, 30))),
    "sun across it": Shoot(camera(), sun=((-200, -700), (700, 700))),
    "smaller mat": Shoot(camera(mat=Mat(1200, 800), distance_mm=1500)),
}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_the_first_candidate_is_the_mat(scene):
    photo = scene.photo()
    found = mat_candidates(photo, scene.view.mat)[0]
    assert corner_error_mm(found, scene.view) < 2.5
    assert has_pot(photo, found)


def test_a_faint_mat_is_found_though_the_first_guess_at_the_lens_is_wrong(monkeypatch):
    monkeypatch.setattr(outlines, "straightening_k1", lambda *_: -0.17)
    scene = SCENES["table of nearly the same colour"]
    assert corner_error_mm(mat_candidates(scene.photo())[0], scene.view) < 2.5


def test_unplayed_winks_that_line_up_are_no_edge():
    scene = Shoot(camera(), lined_up=tuple((-865, end * y) for end in (1, -1) for y in range(250, 450, 6)))
    edges = edges_near(scene.photo(), scene.view, scene.view.mat, 3, 100, 30, 10)
    assert edges[0].middle_mm == pytest.approx(0, abs=3)


def test_the_lens_and_the_cameras_place_are_recovered():
    true = camera(tilt=30, distance_mm=1900, k1=-0.06)
    found = mat_candidates(Shoot(true).photo())[0]
    assert found.lens.k1 == pytest.approx(-0.06, abs=0.005)
    assert found.camera_mm == pytest.approx(true.camera_mm, abs=30)


@pytest.mark.parametrize("roll", [0, 90, 180, 270])
def test_x_points_right_or_up_and_y_a_quarter_turn_anticlockwise(roll):
    found = mat_candidates(Shoot(camera(roll=roll, size_px=(1000, 1000), distance_mm=2000)).photo())[0]
    origin, x, y = found.to_pixels([(0, 0), (1, 0), (0, 1)])
    directions = np.round(np.array([x - origin, y - origin]) / found.px_per_mm()).tolist()
    assert directions == ([[0, -1], [-1, 0]] if roll % 180 else [[1, 0], [0, -1]])


def test_a_mat_without_a_pot_is_found_but_has_no_pot():
    photo = Shoot(camera(), has_pot=False).photo()
    assert not has_pot(photo, mat_candidates(photo)[0])


def test_a_close_up_has_no_mat():
    assert mat_candidates(Shoot(camera(distance_mm=450)).photo()) == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 5000), (40, 40), (480, 640)])
def test_blank_and_noisy_pictures_of_any_shape_have_no_mat(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert mat_candidates(noise) == mat_candidates(noise * 0) == []


@pytest.mark.parametrize(
    ("name", "quality"),
    [
        *((name, 95) for name in ["1080p-10", "1080p-11", "4k-11", "hard-08", "hard-09", "hard-11"]),
        *((name, 50) for name in ["1080p-06", "1080p-07", "club-07", "club-11"]),
    ],
)
def test_faint_edges_narrow_tables_and_jpeg_blocks_do_not_mislead(shared, name, quality):
    path = shared / "scenes" / f"{name}.jpg"
    photo = cv2.imdecode(cv2.imencode(".jpg", decode_photo(path, name), [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 1)
    found = mat_candidates(photo)[0]
    true_mm = found.to_mm(json.loads(path.with_suffix(".json").read_bytes())["corners_px"])
    assert np.abs(true_mm - found.to_mm(corners_px(found))).max() < 6
