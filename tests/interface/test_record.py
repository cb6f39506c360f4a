import json

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from winkeye.cli import app
from winkeye.commands.demo import VIDEO
from winkeye.rules.errors import WinkeyeError


def record(*arguments):
    return CliRunner().invoke(app, ["record", *map(str, arguments)])


@pytest.fixture(scope="module")
def cut_short(tmp_path_factory):
    """The squidge-off and the first few shots, from a file that was only partly copied."""
    path = tmp_path_factory.mktemp("video") / "partly copied.mp4"
    whole = VIDEO.read_bytes()
    path.write_bytes(whole[: len(whole) // 7])
    return path


def test_a_video_that_is_cut_short_gives_its_shots_and_says_so(cut_short):
    result = record("--json", cut_short)
    game = json.loads(result.stdout)
    colours = [event["colour"] for event in game["events"] if event["type"] == "shot"]
    assert (result.exit_code, game["first"], colours[:2]) == (0, "green", ["green", "red"])
    assert "cut short" in result.stderr


def test_the_shots_are_listed_in_a_table(cut_short):
    assert "Green brings in" in record(cut_short).stdout


@pytest.mark.parametrize("content", [None, b"", b"not a video"])
def test_an_unreadable_video_is_a_clear_error(tmp_path, content):
    path = tmp_path / "game.mp4"
    if content is not None:
        path.write_bytes(content)
    result = record("--json", path)
    assert (result.exit_code, json.loads(result.stdout)["error"]["code"]) == (1, "unreadable_video")
    assert "game.mp4" in result.stderr


def test_a_video_with_no_mat_is_refused(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "wall.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (320, 240))
    for _ in range(5):
        writer.write(np.full((240, 320, 3), 150, np.uint8))
    writer.release()
    result = record("--json", tmp_path / "wall.avi")
    assert (result.exit_code, json.loads(result.stdout)["error"]["code"]) == (1, "no_mat")


def test_an_unknown_starter_is_refused():
    assert record("--first", "mauve", VIDEO).exit_code == 2


def test_the_mats_size_reaches_the_recording(monkeypatch):
    def stop(_, mat):
        raise WinkeyeError("stopped", f"{mat.length_mm:g} by {mat.width_mm:g}")

    monkeypatch.setattr("winkeye.recorder.watching.recording.Recording", stop)
    assert "1500 by 900" in record("--mat", "90x150cm", VIDEO).stderr
