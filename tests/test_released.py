"""What 0.2 stored opens whole. Its database has three games at three tables, two of them pictured fixtures."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from winkeye.calibration.file import calibration_from_json, calibration_to_json
from winkeye.cli import app
from winkeye.hall.desk.notes import LastSettings
from winkeye.hall.storage.schema import FILE_NAME
from winkeye.hall.tables.hall import Hall
from winkeye.recorder.keeping.reports import SavedReport, corrections_in
from winkeye.rules.formats.record_json import FORMAT, record_from_json, record_to_json

RELEASED = Path(__file__).parent / "released" / "0.2"


def read(name):
    return json.loads((RELEASED / name).read_bytes())


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    shutil.copy(RELEASED / FILE_NAME, folder := tmp_path_factory.mktemp("data"))
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr("winkeye.hall.tables.camera.Camera._keep_running", lambda _: None)
        with closing(Hall(folder)) as opened:
            yield opened


@pytest.mark.parametrize(
    "table", ["games", "headings", "events", "pictures", "mat_pictures", "handicaps", "fixtures", "fixture_games"]
)
def test_the_database_keeps_every_row(hall, table):
    with closing(sqlite3.connect(f"{(RELEASED / FILE_NAME).as_uri()}?immutable=1", uri=True)) as released:
        rows = released.execute(f"SELECT * FROM {table}").fetchall()
    assert rows
    assert hall.database.read(f"SELECT * FROM {table}") == rows


def test_the_database_needs_no_repair(hall):
    assert hall.notices() == []
    assert hall.database.read("PRAGMA foreign_key_check") == []


def test_the_tournament_has_its_results_and_its_forfeit(hall):
    points = {row.players[0]: row.points for row in hall.tournaments.one(1).standings}
    assert points == {"Bo": 10, "Ann": 5, "Cy": 2, "Di": 2}


def test_pictures_that_were_hidden_stay_so(hall):
    assert {game: hall.log.mat_pictures.shown(game) for game in (4, 5)} == {4: [0], 5: []}


def test_the_table_keeps_its_phone(hall):
    assert hall.cameras[1].inbox


def test_the_record_opens_and_is_the_databases(hall):
    record = read("exported-game.json")
    assert record_to_json(record_from_json(record)) == record | {"format": FORMAT}
    assert hall.game(6).game.record.events == record_from_json(record).events


def test_the_settings_open():
    assert LastSettings.read(RELEASED).model_dump().items() >= read("settings.json").items()


def test_the_calibration_opens():
    written = calibration_to_json(calibration_from_json(stored := read("calibration.json")))
    assert json.loads(json.dumps(written)).items() >= stored.items()


def test_the_report_opens_with_its_frames_and_its_correction():
    with zipfile.ZipFile(RELEASED / "report.zip") as archive:
        report = SavedReport(archive, "report.zip")
        assert len({frame.picture for frame in report.frames if report.image(frame) is not None}) == 3
    assert len(corrections_in(report.game)) == 1


def test_the_report_is_followed_again_from_its_frames():
    printed = json.loads(CliRunner().invoke(app, ["record", "--json", str(RELEASED / "report.zip")]).stdout)
    assert [event["colour"] for event in printed["events"] if event["type"] == "shot"] == ["blue"]
    assert [each["message"] for each in printed["differences"]] == ["Shot 1: the colour is blue, and should be red."]
