"""Several photos of one position, by `score --together` and by a repeated `photo`."""

import json
from dataclasses import replace

import PIL.Image
import PIL.ImageOps
import pytest
from typer.testing import CliRunner

from tests.api.conftest import hall, open_hall, scorer, script, settings
from tests.vision.heaps import large, small, with_the_rest
from winkeye.cli import app

__all__ = ["hall", "open_hall", "scorer", "script", "settings"]

PLAYED = [large("blue", 80, 20), small("green", 92, 24), small("red", -70, -40), large("yellow", -40, 90)]
WHOLE = with_the_rest([*PLAYED, small("green", 130, -90)], px_per_mm=1.2)
ARM = ((150, -210), (128, -85), 70, (0.75, 0.5, 0.38))
MAT = "64x40cm"


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """An arm hides a green in one. Another is from the far side, and in the last that green has been played."""
    pictures = {
        "arm": replace(WHOLE, extras=[ARM]).photo(),
        "opposite": WHOLE.photo()[::-1, ::-1],
        "later": with_the_rest([*PLAYED, small("green", -130, -110)], px_per_mm=1.2).photo(),
    }
    folder = tmp_path_factory.mktemp("photos")
    for name, picture in pictures.items():
        photo = PIL.ImageOps.expand(PIL.Image.fromarray(picture), 60, (120, 75, 40))
        photo.save(folder / f"{name}.jpg", quality=95)
    return lambda *names: [folder / f"{name}.jpg" for name in names]


def by_command(paths):
    return json.loads(CliRunner().invoke(app, ["score", "--json", "--together", "--mat", MAT, *map(str, paths)]).stdout)


def by_upload(client, paths):
    files = [("photo", (path.name, path.read_bytes())) for path in paths]
    return client.post("/api/score", files=files, data={"mat": MAT}).json()


def test_a_second_photo_settles_what_the_first_hides(photos):
    alone, both = by_command(photos("arm")), by_command(paths := photos("arm", "opposite"))
    assert not alone["certain"]
    assert both["certain"]
    assert both["tiddlies"] == WHOLE.tiddlies
    assert both["source"] == str(paths[0])
    [hidden] = [
        wink for wink in both["winks"] if wink["colour"] == "green" and wink["state"] == "free" and wink["mm"][1] < -50
    ]
    assert hidden["pixel"] == pytest.approx(WHOLE.calibration.to_pixels((130, -90))[0] + 60, abs=3)


def test_photos_of_different_positions_are_refused_by_name(photos):
    error = by_command(photos("opposite", "later"))["error"]
    assert error["code"] == "different_positions"
    assert "opposite.jpg has a small green where" in error["message"]


def test_five_photos_are_refused_unread(tmp_path):
    assert by_command([tmp_path / "absent.jpg"] * 5)["error"]["code"] == "too_many_photos"


def test_a_repeated_upload_is_read_as_one_position_or_refused(scorer, photos):
    both = by_upload(scorer, photos("arm", "opposite"))
    assert both["certain"]
    assert both["tiddlies"] == WHOLE.tiddlies
    assert by_upload(scorer, photos("opposite", "later"))["error"]["code"] == "different_positions"
