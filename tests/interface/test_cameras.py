import pytest
from typer.testing import CliRunner

from winkeye.cli import app
from winkeye.recorder.cameras import capture
from winkeye.recorder.cameras.addresses import parse_source


@pytest.mark.parametrize(
    ("found", "words"),
    [
        ({}, ["No camera found"]),
        ({parse_source("2"): capture.CaptureMode(1920, 1080, 30)}, ["--camera 2", "1920 × 1080"]),
    ],
)
def test_cameras_lists_what_is_plugged_in(monkeypatch, found, words):
    monkeypatch.setattr(capture, "usb_cameras", lambda: found)
    result = CliRunner().invoke(app, ["cameras"])
    assert result.exit_code == 0
    assert all(word in result.output for word in words)
