"""The public names' examples, and editing and drawing from Python."""

import doctest
import json
import shutil
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import winkeye
from tests.recorder.stand_ins import position
from winkeye.cli import app


@pytest.mark.parametrize("name", winkeye.__all__)
def test_each_public_name_has_an_example_that_works(name, tmp_path, monkeypatch, samples):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "position.json").write_text(json.dumps(position("blue-1")))
    (tmp_path / "game.json").write_text(json.dumps(winkeye.record_to_json(winkeye.Record())))
    shutil.copy(samples / "hidden-in-pot.jpg", "mat.jpg")
    public, runner = getattr(winkeye, name), doctest.DocTestRunner()
    assert ">>> " in public.__doc__
    for test in doctest.DocTestFinder().find(public, name, globs={"winkeye": winkeye}):
        assert runner.run(test).failed == 0


def test_bytes_are_read_as_a_photo():
    with pytest.raises(winkeye.WinkeyeError, match="The photo"):
        winkeye.read_photo(b"not a picture")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"action": "flick", "wink": "blue-1"}, "one of move"),
        ({"action": "pot", "wink": "pink-1"}, "names no wink"),
        ({"action": "move", "wink": "blue-1", "mm": [1]}, "two numbers"),
        ({"action": "move", "wink": "blue-1", "mm": [5000, 0]}, "off the mat"),
    ],
)
def test_a_bad_edit_is_explained(change, words):
    with pytest.raises(winkeye.WinkeyeError, match=words):
        winkeye.reading_from_json(position("blue-1")).edited([change])


def test_a_wink_that_is_moved_on_to_another_squops_it():
    reading = winkeye.reading_from_json(position("blue-1", "green-1"))
    edited = reading.edited([{"action": "move", "wink": "green-1", "mm": (110, 50)}])
    assert edited.position.wink("blue-1").state == "squopped"


def test_an_unknown_style_is_explained():
    with pytest.raises(winkeye.WinkeyeError, match="colour, print"):
        winkeye.draw_position(winkeye.position_from_json(position()), style="grey")


def test_score_draws_a_saved_position(tmp_path):
    (tmp_path / "late.json").write_text(json.dumps(position("blue-1", potted=["red-1"])))
    assert CliRunner().invoke(app, ["score", str(tmp_path / "late.json"), "--draw", str(tmp_path)]).exit_code == 0
    assert "Red: 3 tiddlies; 1 potted" in ElementTree.parse(tmp_path / "late.svg").getroot().itertext()
