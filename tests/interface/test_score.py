import importlib
import json
import shutil
import subprocess
import sys

import PIL.Image
import pytest
from typer.testing import CliRunner

import winkeye
from winkeye.cli import app


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def score_json(*words):
    result = run("score", "--json", *words)
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def true_tiddlies(photo):
    return json.loads(photo.with_suffix(".json").read_bytes())["tiddlies"]


@pytest.fixture
def photo(samples):
    return samples / "overhead-1080p.jpg"


@pytest.mark.parametrize("name", ["overhead-4k", "overhead-1080p", "club-set"])
def test_a_plain_photo_is_scored_right_and_for_certain(samples, name):
    status, (reading,) = score_json(photo := samples / f"{name}.jpg")
    assert (status, reading["source"], reading["certain"]) == (0, str(photo), True)
    assert reading["tiddlies"] == true_tiddlies(photo)
    assert len({wink["id"] for wink in reading["winks"]}) == 24


def test_a_close_up_is_not_certain_and_asks_about_every_wink_that_it_leaves_out(samples):
    _, (reading,) = score_json(samples / "close-up.jpg")
    assert not reading["certain"]
    assert not reading["whole_mat"]
    asked = {wink for doubt in reading["doubts"] if doubt["kind"] in ("pot", "out_of_view") for wink in doubt["winks"]}
    assert asked >= {wink["id"] for wink in reading["winks"] if not wink["seen"]} > set()


def test_bad_files_get_their_codes_and_the_rest_are_still_read(photo, tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "cut.jpg").write_bytes(photo.read_bytes()[:50_000])
    (tmp_path / "notes.png").write_text("not a picture")
    (tmp_path / "position.json").write_text('{"winks": [{"id": "blue-1", "state": "squopped"}]}')
    PIL.Image.new("RGB", (800, 600), "grey").save(tmp_path / "wall.jpg")
    PIL.Image.new("1", (12_000, 11_000)).save(tmp_path / "huge.png")
    names = ["empty.jpg", "cut.jpg", "notes.png", "absent.jpg", "position.json", "wall.jpg", "huge.png"]
    status, lines = score_json(*(tmp_path / name for name in names), photo)
    assert status == 1
    codes = [line["error"]["code"] for line in lines[:-1]]
    assert codes == ["unreadable_image"] * 4 + ["bad_position", "no_mat", "too_large"]
    assert lines[-1]["tiddlies"] == true_tiddlies(photo)


def test_a_mat_whose_pot_is_behind_a_hand_is_read_with_doubt(photo, tmp_path):
    picture = PIL.Image.open(photo)
    pot = winkeye.read_photo(photo).position.winks
    column, row = min(pot, key=lambda wink: wink.mm[0] ** 2 + wink.mm[1] ** 2).pixel
    picture.paste((190, 120, 85), (int(column) - 60, 0, int(column) + 60, int(row) + 60))
    picture.save(tmp_path / "hand.png")
    status, (reading,) = score_json(tmp_path / "hand.png")
    assert (status, reading["certain"]) == (0, False)
    assert all(low <= true_tiddlies(photo)[colour] <= high for colour, (low, high) in reading["tiddly_range"].items())


def test_a_typed_position_is_scored_however_it_was_saved(tmp_path):
    winks = [{"id": "Blue-1", "state": "Potted"}, {"id": "red-3", "state": "free"}, {"id": "green-2", "state": "free"}]
    (tmp_path / "typed.JSON").write_text(json.dumps({"winks": winks}), encoding="utf-16")
    status, (reading,) = score_json(tmp_path / "typed.JSON")
    assert (status, reading["score"]["text"]) == (0, "5½–1½")


def test_the_table_names_the_file_as_text_and_gives_the_score(photo, tmp_path):
    shutil.copy(photo, named := tmp_path / "[red]é.png")
    result = run("score", named)
    assert "[red]é.png" in result.stdout
    assert "Blue/red 4–3 green/yellow. Certain." in result.stdout


def test_drawings_of_photos_with_one_name_do_not_overwrite_each_other(photo, tmp_path):
    assert run("score", photo, photo, "--draw", tmp_path / "marked", "--explain", tmp_path / "stages").exit_code == 0
    marked = sorted((tmp_path / "marked").iterdir())
    assert [PIL.Image.open(path).width > 1600 for path in marked] == [True, True]
    assert len(list((tmp_path / "stages").iterdir())) == 14


def test_a_saved_calibration_gives_the_same_counts(photo, tmp_path):
    assert run("calibrate", photo, "--out", tmp_path / "table.json").exit_code == 0
    assert winkeye.read_photo(photo, calibration=tmp_path / "table.json").tiddlies == true_tiddlies(photo)


def test_a_scale_that_makes_a_busy_picture_into_a_mat_is_refused(tmp_path):
    PIL.Image.merge("RGB", [PIL.Image.effect_noise((60, 60), 90) for _ in "RGB"]).resize((900, 900)).save(
        tmp_path / "busy.png"
    )
    status, (line,) = score_json(tmp_path / "busy.png", "--px-per-mm", 1, "--any-set")
    assert status == 1 or line["winks"] == []


@pytest.mark.parametrize(
    ("name", "change", "options"),
    [
        ("photo.heic", None, {"quality": 70, "enc_params": {"preset": "ultrafast"}}),
        ("photo.webp", None, {"quality": 90}),
        ("progressive.jpg", None, {"progressive": True}),
        ("cmyk.jpg", lambda picture: picture.convert("CMYK"), {"quality": 90}),
        ("alpha.png", lambda picture: picture.convert("RGBA"), {"compress_level": 1}),
        ("mirrored.tiff", lambda picture: picture.transpose(PIL.Image.Transpose.TRANSPOSE), {}),
        ("messaged.jpg", lambda picture: picture.resize((1600, 900)), {"quality": 70}),
        ("50-megapixels.jpg", lambda picture: picture.resize((9440, 5310)), {}),
    ],
)
def test_the_same_position_reads_the_same_as_any_ordinary_file(photo, tmp_path, name, change, options):
    importlib.import_module("winkeye.vision.decode")  # It teaches Pillow HEIC.

    picture = PIL.Image.open(photo)
    (change(picture) if change else picture).save(tmp_path / name, **options)
    assert winkeye.read_photo(tmp_path / name).tiddlies == true_tiddlies(photo)


@pytest.mark.parametrize("words", [["--help"], ["replay", "tests/released/0.1/exported-game.json"]])
def test_help_and_replay_do_not_import_opencv(samples, words):
    command = [sys.executable, "-X", "importtime", "-m", "winkeye", *words]
    result = subprocess.run(command, capture_output=True, cwd=samples.parent, check=True)
    assert b"typer" in result.stderr
    assert b"cv2" not in result.stderr


def test_the_mats_size_reaches_the_reader_from_the_command_and_from_python(photo, monkeypatch):
    def stop(path, name, options):
        raise winkeye.WinkeyeError("stopped", f"{options.mat.length_mm:g} by {options.mat.width_mm:g}")

    monkeypatch.setattr("winkeye.vision.pipeline.read_photo", stop)
    assert "1500 by 900" in run("score", "--mat", "90x150cm", photo).stderr
    with pytest.raises(winkeye.WinkeyeError, match=r"1524 by 914\.4"):
        winkeye.read_photo(photo, mat="5x3ft")
