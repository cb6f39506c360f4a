import json

import cv2
import numpy as np
import PIL.Image
import pytest
from typer.testing import CliRunner

from tests.calibration.studio import Shoot, camera, corner_error_mm
from winkeye.calibration.file import load_calibration
from winkeye.calibration.whole_mat.corners import corners_px
from winkeye.cli import app
from winkeye.rules.equipment import Mat

CORNERS = "100,100 500,100 500,300 100,300"


@pytest.fixture
def calibrate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PIL.Image.new("RGB", (640, 480), "grey").save("blank.png")
    return lambda *words: CliRunner().invoke(app, ["calibrate", *map(str, words), "--out", "table.json"])


@pytest.mark.parametrize("source", ["mat.jpg", "mat.avi"])
def test_the_mat_in_a_photo_or_a_video_that_opens_on_black_is_saved(calibrate, tmp_path, source):
    frame = Shoot(camera()).photo()[..., ::-1].copy()
    cv2.imwrite("mat.jpg", frame)
    video = cv2.VideoWriter("mat.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, (1280, 720))
    for each in [np.zeros_like(frame)] * 10 + [frame]:
        video.write(each)
    video.release()
    assert calibrate(source).exit_code == 0
    assert corner_error_mm(load_calibration(tmp_path / "table.json"), camera()) < 2


@pytest.mark.parametrize(
    "words",
    [
        ["blank.png", "--corners", *CORNERS.split()],
        ["--corners", *CORNERS.split(), "blank.png"],
        ["blank.png", "--corners", CORNERS],
        ["blank.png", "--corners", CORNERS.replace(" ", ",")],
        ["blank.png", "--corners", *CORNERS.replace(",", " ").split()],
        ["blank.png", "--corners", "(500, 300); (100, 100); (500.0, 100); (100, 300)"],
        ["blank.png", *(f"--corners={corner}" for corner in CORNERS.split())],
    ],
)
def test_corners_may_be_typed_in_many_ways(calibrate, tmp_path, words):
    assert CORNERS in calibrate(*words).stdout
    assert corners_px(load_calibration(tmp_path / "table.json"))[2] == pytest.approx(np.array([500, 300]))


@pytest.mark.parametrize("size", ["1800x900", "900X1800", "180 × 90 cm", "1.8mx0.9m"])
def test_a_mats_size_may_be_typed_in_many_ways(calibrate, tmp_path, size):
    calibrate("blank.png", "--corners", CORNERS, "--mat", size)
    assert load_calibration(tmp_path / "table.json").mat == Mat(1800, 900)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["blank.png"], "No mat"),
        (["gone.jpg"], "no file gone.jpg"),
        ([__file__], "neither a photo nor a video"),
        (["table.json"], "overwrite"),
        (["blank.png", "--corners", "1,2", "3,4"], "eight numbers"),
        (["blank.png", "--corners", "0,0 100,100 200,200 300,300"], "in a line"),
        (["blank.png", "--mat", "60x30"], "6x3ft"),
        (["blank.png", "--lens", "blank.png", "blank.png"], "found in 0 of the photos"),
    ],
)
def test_a_refusal_names_its_cause_and_saves_nothing(calibrate, tmp_path, words, cause):
    result = calibrate(*words)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert not (tmp_path / "table.json").exists()


def test_a_cloth_with_no_game_is_refused(calibrate, shared):
    assert "No mat" in calibrate(shared / "real" / "no-game.jpg").stderr


def test_chessboard_photos_give_the_published_focal_length(calibrate, shared, tmp_path):
    calibrate("blank.png", "--corners", *CORNERS.split(), "--lens", *sorted((shared / "lens").glob("*.jpg")))
    assert json.loads((tmp_path / "table.json").read_bytes())["focal_px"] == pytest.approx(535.9, rel=0.01)
