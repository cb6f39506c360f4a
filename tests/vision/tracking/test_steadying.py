import cv2

from tests.calibration import studio
from tests.calibration.studio import Shoot, camera
from winkeye.vision.tracking.steadying import Steadier


def test_a_faint_mat_is_held_steady_once_its_winks_have_gone(monkeypatch):
    monkeypatch.setattr(studio, "WINKS", ())
    scene = Shoot(camera(), table=(184, 180, 170), margin_mm=(200, 200), has_pot=False)
    bare = scene.photo()
    for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1)):
        ends = scene.view.to_pixels([(x * 794, y * 457), (x * 914, y * 217)]).round().astype(int).tolist()
        cv2.line(bare, *ends, (180, 177, 168), 1, cv2.LINE_AA)
    in_play = bare.copy()
    for pixel in scene.view.to_pixels([(x, 200) for x in range(-600, 600, 150)]).round().astype(int).tolist():
        cv2.circle(in_play, pixel, 6, (20, 30, 110), cv2.FILLED, cv2.LINE_AA)
    assert Steadier(in_play, scene.view).steadied(bare)
