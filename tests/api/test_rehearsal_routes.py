"""A rehearsal records no game, and ends by itself."""

import io
import json
import zipfile

import pytest

from tests.recorder.stand_ins import eventually
from winkeye.hall.tables import rehearsal

REHEARSAL = "/api/tables/1/camera/rehearsal"


@pytest.fixture
def table(scorer, game, mjpeg):
    scorer.put("/api/tables/1/camera", json={"source": mjpeg.address})

    def state():
        return scorer.get("/api/tables/1").json()

    eventually(lambda: state()["view"]["kind"] == "live")
    return state


def test_a_rehearsal_records_nothing_reports_its_steps_and_lets_play_begin(scorer, table, script, mjpeg):
    scorer.post(REHEARSAL)
    eventually(lambda: "rehearsed" in (table()["camera"]["trouble"] or ""))
    script.tell("shot", "blue-1")
    eventually(lambda: script.heard("rewound"))
    assert table()["event_count"] == 0

    mjpeg.level = 20
    eventually(lambda: scorer.post(f"{REHEARSAL}/steps/pot").json()["steps"][2]["cause"] == "light")
    with zipfile.ZipFile(io.BytesIO(scorer.get(f"{REHEARSAL}/report").content)) as report:
        assert set(report.namelist()) == {"pot.jpg", "pot.json", "about.json"}
        assert json.loads(report.read("pot.json"))["cause"] == "light"

    script.take("began")
    scorer.delete(REHEARSAL)
    eventually(lambda: script.heard("began"))
    script.tell("shot", "blue-1")
    eventually(lambda: table()["last_shot"])
    assert "in play" in scorer.post(REHEARSAL).json()["error"]["message"]


def test_a_rehearsal_that_nobody_watches_ends(monkeypatch):
    monkeypatch.setattr(rehearsal, "ENDS_UNWATCHED_S", 0)
    forgotten = rehearsal.Rehearsal()
    monkeypatch.undo()
    forgotten.keep_on()
    assert not forgotten.is_on


def test_only_the_scorer_sees_what_the_camera_reads(spectator):
    assert spectator.get("/api/tables/1/camera/reading").status_code == 401
