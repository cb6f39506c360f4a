import json
from pathlib import Path

import pytest

from tests.calibration.studio import camera
from winkeye.calibration.close_up.pose import top_down
from winkeye.calibration.file import (
    calibration_from_json,
    calibration_to_json,
    fitted_to,
    load_calibration,
    save_calibration,
)
from winkeye.rules.errors import WinkeyeError

RELEASED = Path(__file__).parents[1] / "released" / "0.1" / "calibration.json"
VIEW = camera(tilt=20, k1=-0.05)


@pytest.mark.parametrize("view", [VIEW, top_down((300, 200), 2)])
def test_a_saved_calibration_loads_unchanged(tmp_path, view):
    save_calibration(view, tmp_path / "table.json")
    assert calibration_to_json(load_calibration(tmp_path / "table.json")) == calibration_to_json(view)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_format_1_still_means_the_same(tmp_path, encoding):
    (tmp_path / "table.json").write_text(RELEASED.read_text("utf-8"), encoding)
    view = load_calibration(tmp_path / "table.json")
    assert view.to_pixels((800, -400), 38)[0] == pytest.approx((1685.25, 908.19), abs=0.01)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "newer winkeye"),
        ({"size_px": [0, 720]}, "size_px"),
        ({"mat_mm": [6, 3]}, "mat_mm"),
        ({"homography": [[1, 2, 3]] * 3}, "no view of a mat"),
        ({"homography": [[1, 0, 0], [0, 1, 0], [0, 0, float("nan")]]}, r"homography\[2\]\[2\]"),
        ({"camera_mm": [0, 0, 0]}, "camera_mm"),
        ({"lens": None}, "lens: missing"),
        ({"lens": {"centre_px": [640, 360], "unit_px": 700, "k1": -9, "k2": 0}}, "no view of a mat"),
    ],
)
def test_a_wrong_field_is_named(change, cause):
    with pytest.raises(WinkeyeError, match=cause) as refusal:
        calibration_from_json(calibration_to_json(VIEW) | change)
    assert refusal.value.code == "bad_calibration"


@pytest.mark.parametrize("content", [None, b"", b"\xff\xd8\xff\xe0", b"[]", json.dumps({"winks": []}).encode()])
def test_other_files_are_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "table.json").write_bytes(content)
    with pytest.raises(WinkeyeError, match=r"table\.json") as refusal:
        load_calibration(tmp_path / "table.json")
    assert refusal.value.code == "bad_calibration"


def test_a_calibration_follows_the_resolution():
    larger = camera(tilt=20, k1=-0.05, size_px=(3840, 2160))
    assert fitted_to(VIEW, (3840, 2160)).to_pixels((900, 450), 38) == pytest.approx(larger.to_pixels((900, 450), 38))
    assert fitted_to(VIEW, (854, 480)).size_px == (854, 480)


@pytest.mark.parametrize("size_px", [(640, 480), (720, 1280), (1280, 800)])
def test_a_picture_of_another_shape_is_refused(size_px):
    with pytest.raises(WinkeyeError, match="another shape"):
        fitted_to(VIEW, size_px)
