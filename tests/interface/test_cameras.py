import pytest
from typer.testing import CliRunner

from tests.recorder.direct_show import DirectShow, Webcam
from winkeye.cli import app


@pytest.mark.parametrize(
    ("cameras", "words"),
    [
        ([], ["No camera found"]),
        ([Webcam("Built in", 1), Webcam("BRIO", 2)], ["--camera 1", "BRIO", "160 × 90"]),
        ([Webcam("BRIO", 2, is_busy=True)], ["--camera 0", "BRIO", "close other programs"]),
    ],
)
def test_cameras_lists_what_is_plugged_in(monkeypatch, cameras, words):
    DirectShow(monkeypatch).cameras += cameras
    result = CliRunner().invoke(app, ["cameras"])
    assert result.exit_code == 0
    assert all(word in result.output for word in words)
