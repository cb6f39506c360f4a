"""Correcting past shots, replacing a typed result, and reporting a misreading."""

import io
import json
import zipfile
from importlib.metadata import version

import pytest

from tests.recorder.stand_ins import SQUOP_IN_DOUBT, position, shot
from winkeye.hall.tables.filing import Filing, Use
from winkeye.readings.reading_json import reading_from_json
from winkeye.recorder.mat_size import parse_mat
from winkeye.rules.equipment import TOURNAMENT_MAT


def test_a_past_games_question_is_answered_once_for_all_its_shots(scorer, spectator, game):
    for winks in (["blue-1", "green-1"], ["blue-1", "green-1", "red-1"]):
        scorer.post("/api/tables/1/events", json=shot(*winks, doubts=[SQUOP_IN_DOUBT]))
    scorer.post("/api/tables/1/games", json={})
    assert scorer.get(f"{game}/events/0").json()["reading"]["doubts"][0]["message"] == "Is blue on green?"
    assert spectator.post(f"{game}/events/0/doubts/0", json={"picks": [1]}).status_code == 401

    scorer.post(f"{game}/events/0/doubts/0", json={"picks": [1]})
    steps = scorer.get(f"{game}/history").json()["steps"]
    assert [step["tiddlies"]["green"] for step in steps] == [0, 0]
    assert not any(step["provisional"] for step in steps)
    assert scorer.get(f"{game}/events/9").status_code == 404


def test_a_photo_of_how_the_game_stands_replaces_a_typed_result(scorer, hall, game):
    scorer.post("/api/tables/1/events", json={"type": "result", "score": "1-6"})
    hall.tables[1].edit(Filing(reading_from_json(position("blue-1")), Use.CORRECTION).events)
    assert scorer.get("/api/tables/1").json()["result"]["text"] == "5–2"


def test_a_report_holds_the_photos_the_readings_the_mat_and_the_version(spectator):
    files = [("photo", ("IMG.HEIC", b"one")), ("photo", ("../b", b"two"))]
    form = {"as_read": '{"winks": []}', "corrected": "{}", "mat": "5 x 3"}
    with zipfile.ZipFile(io.BytesIO(spectator.post("/api/score/report", data=form, files=files).content)) as report:
        assert report.namelist() == ["photo.heic", "photo-2", "as-read.json", "corrected.json", "about.json"]
        assert json.loads(report.read("as-read.json")) == {"winks": [], "source": "photo.heic"}
        about = json.loads(report.read("about.json"))
    assert about["winkeye"] == version("winkeye")
    assert about["mat"] == {"length_mm": 1524, "width_mm": 914.4}
    assert spectator.post("/api/score/report", data=form | {"corrected": "{"}, files=files).status_code == 422


@pytest.mark.parametrize("typed", ["6 x 3", "3×6", "1828.8x914.4"])
def test_a_mats_size_with_no_unit_is_in_feet_or_millimetres(typed):
    assert parse_mat(typed) == TOURNAMENT_MAT
