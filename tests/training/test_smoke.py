"""Each training command runs, on very little, and writes what winkeye can load."""

import json
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import cv2
import numpy as np
import pytest

from training import following_odds, photo_odds
from training.simulation import reader_errors
from winkeye.recorder.cameras.video import Video
from winkeye.vision.model import channels

pytestmark = pytest.mark.training

ROOT = Path(__file__).parents[2]
SHIPPED = ROOT / "vision" / "model"
INPUT_SHAPES = {
    "scout": (channels.INPUT_CHANNELS, 64, 96),
    "finder": (channels.FINDER_LEAN.stop, 64, 96),
    "judge": (channels.PAIR_CHANNELS, *channels.PAIR_SHAPE),
}


def run(module, *words):
    command = [sys.executable, "-m", f"training.{module}", *map(str, words)]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.fixture(scope="module")
def tiles(tmp_path_factory):
    run("tracing", folder := tmp_path_factory.mktemp("tiles"), 1, 2)
    return folder


def output_of(folder, name):
    network = cv2.dnn.readNetFromONNX(str(folder / f"{name}.onnx"))
    network.setInput(np.random.default_rng(0).random((1, *INPUT_SHAPES[name]), np.float32))
    return network.forward()


@pytest.mark.parametrize("name", ["scout", "finder"])
def test_a_new_network_runs_in_opencv_as_the_shipped_one_does(tiles, tmp_path, name):
    run("train", name, 1, "--tiles", tiles, "--out", tmp_path)
    output = output_of(tmp_path, name)
    assert output.shape == output_of(SHIPPED, name).shape
    assert np.isfinite(output).all()


def last_weights(path):
    import onnx  # Every run collects this file, and only training installs onnx.

    [weights] = (each for each in onnx.load(path).graph.initializer if each.name == "head.weight")
    return onnx.numpy_helper.to_array(weights)


def test_training_goes_on_from_shipped_weights(tiles, tmp_path):
    run("train", "judge", 1, "--tiles", tiles, "--out", tmp_path, "--start", SHIPPED / "judge.onnx")
    assert np.isfinite(output_of(tmp_path, "judge")).all()
    assert last_weights(tmp_path / "judge.onnx") == pytest.approx(last_weights(SHIPPED / "judge.onnx"), abs=1e-3)


def test_the_readers_odds_are_fitted(samples, tmp_path):
    pictures = [samples / f"{name}.jpg" for name in ("overhead-1080p", "hidden-in-pot", "club-set")]
    run("photo_odds", *pictures, "--out", tmp_path / "odds.json")
    fitted, shipped = (json.loads(path.read_bytes()) for path in (tmp_path / "odds.json", photo_odds.ODDS))
    assert {name: np.shape(each)[-1] for name, each in fitted.items()} == {
        name: np.shape(each)[-1] for name, each in shipped.items()
    }


def test_the_readers_errors_are_measured_in_a_video(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(following_odds, "Video", lambda path: takewhile(lambda frame: frame.time_s < 48, Video(path)))
    monkeypatch.setattr(reader_errors, "MEASURED", tmp_path / "errors.json")
    monkeypatch.setattr(sys, "argv", ["following_odds", "measure", str(shared / "games" / "game-1080p.mp4")])
    following_odds.main()
    assert reader_errors.ReaderErrors.load().found[-1] > 0.9


def test_a_simulated_game_is_followed_and_graded():
    printed = run("following_odds", "simulate", 0, 1)
    assert "'games': 1" in printed
    assert "SHARPNESS of" in printed
