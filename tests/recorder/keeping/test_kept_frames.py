import shutil
from types import SimpleNamespace

import pytest

from tests.vision.tracking.stage import TABLE, Stage, calibration
from winkeye.hall.storage.games import StoredGame
from winkeye.recorder.keeping import kept_frames
from winkeye.recorder.keeping.cropping import BLANK_LEVEL, Cropper, Judged
from winkeye.recorder.keeping.kept_frames import KeptFrames
from winkeye.rules.play.game import Game
from winkeye.vision.decode import decode_photo


def test_a_frame_is_blank_beyond_the_mat_and_is_a_repeat_until_a_wink_moves_a_millimetre():
    stage, cropper, view = Stage(), Cropper(), calibration()
    stage.move("yellow-3", (100, 50))
    first, second = (cropper.cropped(stage.frame(), view, time_s) for time_s in (0.0, 0.5))
    assert (first.jpeg == second.jpeg, first.is_first, second.is_first) == (True, True, False)
    stage.move("yellow-3", (101, 50))
    assert cropper.cropped(stage.frame(), view, 1.0).jpeg != first.jpeg
    row = decode_photo(first.jpeg, "The frame")[330].tolist()
    assert [*row[10], *row[80]] == pytest.approx([BLANK_LEVEL] * 3 + [*TABLE], abs=8)


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr(kept_frames, "MOST_BYTES", 50_000)
    monkeypatch.setattr(kept_frames, "LEAST_FREE_BYTES", 1)
    kept = KeptFrames(tmp_path, 1)
    kept.turn(True)
    return kept


def add(kept, game_id, frames):
    for number in range(frames):
        stored = StoredGame(game_id, 1, "2027-01-02T10:00", Game.new())
        kept.add(Judged(bytes([number]) * 10_000, 0.0, calibration(), False), stored, number)


def test_the_oldest_games_make_room_and_a_game_that_fills_the_allowance_keeps_its_beginning(kept):
    for game_id in (9, 10, 11):
        add(kept, game_id, 2)
    assert ([game.id for game in kept.games()], kept.trouble) == ([11, 10], None)
    add(kept, 12, 9)
    [game] = kept.games()
    assert (game.id, 40_000 < game.bytes <= 50_000) == (12, True)
    assert "later ones aren't kept" in kept.trouble


def test_frames_never_take_the_last_of_the_disk_or_stop_the_camera(kept, monkeypatch, tmp_path):
    with monkeypatch.context() as full:
        full.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        add(kept, 1, 1)
    assert (kept.games(), "The disk has under" in kept.trouble) == ([], True)
    shutil.rmtree(tmp_path / "kept")
    add(kept, 1, 1)
    assert "Scoring goes on" in kept.trouble
