import json

import psutil
import pytest

from tests.recorder.stand_ins import calibration_for, eventually, position, shot
from winkeye.hall.tables import camera as camera_module
from winkeye.hall.tables import table_clock
from winkeye.hall.tables.headings import new_heading
from winkeye.hall.tables.time_calls import call_time
from winkeye.recorder.cameras.addresses import parse_source
from winkeye.recorder.live.camera_reports import Link
from winkeye.recorder.live.setup import Corners, Setup
from winkeye.recorder.mat_size import mat_of
from winkeye.rules.equipment import Mat
from winkeye.rules.formats.event_json import event_from_json
from winkeye.rules.position import State

CORNERS = [(20, 20), (300, 20), (300, 160), (20, 160)]


@pytest.fixture
def hall(open_hall, mjpeg, script, monkeypatch):
    monkeypatch.setattr(camera_module, "RESTART_AFTER_S", 0.05)
    hall = open_hall(parse_source(mjpeg.address), tables=1)
    hall.tables[1].begin(new_heading({"mode": "singles", "first": "blue", "players": {"blue": "Ann"}}))
    eventually(lambda: state(hall)["view"]["kind"] == "live")
    return hall


def state(hall):
    return json.loads(hall.tables[1].snapshot.json)


def types(hall):
    return [event.type for event in hall.tables[1].stored.game.record.events]


def enter(hall, event, table=1):
    hall.tables[table].edit(lambda _, now_s: [event_from_json(event, now_s)])


def test_a_camera_records_a_shot_with_its_picture_then_readies_the_next_game(hall, script):
    script.tell("shot", "blue-3")
    eventually(lambda: script.heard("knows") == "1")
    stored = hall.tables[1].stored
    [event] = stored.game.record.events
    assert 0 <= event.played_s <= event.time_s
    assert hall.log.picture(stored.id, 0).area.right == 320
    script.tell("next")
    eventually(lambda: state(hall)["game_id"] != stored.id)
    assert (state(hall)["mode"], state(hall)["phase"], state(hall)["players"]) == (
        "singles",
        "squidge_off",
        {"blue": "Ann"},
    )
    assert [summary.id for summary in hall.log.summaries()] == [stored.id]


def test_a_shot_seen_during_a_correction_does_not_overwrite_it_but_survives_a_pause(hall, script):
    def while_the_camera_looks(event):
        script.tell("wait")
        script.tell("shot", "blue-3")
        eventually(lambda: script.take("looking"))
        enter(hall, event)
        script.take("wait")

    while_the_camera_looks({"type": "correction", "position": position("red-1")})
    eventually(lambda: script.take("rewound") and eventually(lambda: script.heard("knows") == "1"))
    assert types(hall) == ["correction"]
    assert hall.tables[1].stored.game.state.position.wink("red-1").state is State.FREE
    while_the_camera_looks({"type": "pause"})
    eventually(lambda: script.heard("knows") == "3")
    assert (types(hall), script.heard("rewound")) == (["correction", "pause", "shot"], False)


def test_time_up_is_held_back_while_a_shot_is_pending(hall, script, monkeypatch):
    table = hall.tables[1]
    enter(hall, shot("blue-1"))
    script.tell("pending")
    eventually(lambda: table.camera.status.shot_pending)
    just_up_s = table.clock.zero_s + table.stored.game.state.time_up_s + 1
    monkeypatch.setattr(table_clock, "server_time_s", lambda: just_up_s)
    call_time(table)
    assert types(hall) == ["shot"]
    script.take("pending")
    eventually(lambda: types(hall) == ["shot", "tick"])


def test_a_frame_that_raises_is_reported_and_play_goes_on(hall, script):
    script.tell("raise")
    assert "couldn't be read" in eventually(lambda: state(hall)["camera"]["trouble"])
    script.take("raise")
    script.tell("shot", "blue-3")
    eventually(lambda: types(hall) == ["shot"] and state(hall)["camera"]["trouble"] is None)


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_a_process_that_dies_or_hangs_is_started_again_and_stops_no_other_table(hall, script, monkeypatch, fault):
    script.take("began")
    script.tell(fault)
    eventually(lambda: not script.heard(fault))
    enter(hall, {"type": "start", "first": "red"}, table=2)
    if fault == "hang":
        hall.cameras[1]._heard_s -= camera_module.HUNG_AFTER_S
    eventually(lambda: script.heard("began"))
    script.tell("shot", "blue-3")
    eventually(lambda: types(hall) == ["shot"])
    assert hall.tables[2].stored.game.state.to_play == "red"


def test_a_stopped_process_is_not_live_long_before_it_is_ended(hall, script, monkeypatch):
    script.tell("pending")
    eventually(lambda: hall.tables[1].camera.status.shot_pending)
    process = psutil.Process(hall.cameras[1]._child._process.pid)
    process.suspend()
    with monkeypatch.context() as patch:
        patch.setattr(camera_module, "SILENT_AFTER_S", 0.3)
        eventually(lambda: state(hall)["camera"]["state"] == "offline")
    assert state(hall)["view"]["kind"] == "not_seen"
    assert "hasn't been read" in state(hall)["camera"]["trouble"]
    assert hall.tables[1].camera.status.shot_pending
    process.resume()
    eventually(lambda: state(hall)["view"]["kind"] == "live")
    assert hall.cameras[1]._child._process.pid == process.pid


def test_a_fault_in_the_supervising_thread_is_shown_and_logged_and_play_goes_on(hall, script, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(camera_module, "basis_of", lambda _: 1 / 0)
        eventually(lambda: "ZeroDivisionError" in (state(hall)["camera"]["trouble"] or ""))
    assert "Table 1's camera failed" in caplog.text
    script.tell("shot", "blue-3")
    eventually(lambda: types(hall) == ["shot"] and state(hall)["view"]["kind"] == "live")


def test_a_stalled_camera_is_shown_as_offline_until_it_returns(hall, mjpeg):
    mjpeg.flowing.clear()
    eventually(lambda: hall.tables[1].camera.link is Link.OFFLINE)
    assert state(hall)["view"]["kind"] == "not_seen"
    assert "s3cr" not in hall.tables[1].snapshot.json.decode()
    mjpeg.flowing.set()
    eventually(lambda: state(hall)["view"]["kind"] == "live")


def test_a_camera_with_its_corners_and_calibration_survives_a_restart(hall, open_hall, script):
    hall.cameras[1].set_corners(CORNERS)
    eventually(lambda: script.heard("began") == "calibration=False corners=4")
    script.tell("calibrate")
    eventually(lambda: hall.cameras[1].setup.calibration)
    hall.close()
    script.take("began")
    assert list(open_hall().tables) == [1, 2]
    assert eventually(lambda: script.heard("began")) == "calibration=True corners=4"


def test_a_calibration_is_in_place_before_the_status_that_came_with_it_is_shown(hall, script, monkeypatch):
    camera, steps = hall.cameras[1], []
    reply_to, set_camera = camera._reply_to, hall.tables[1].display.set_camera

    def noting_the_report(report):
        steps.append("calibrated" if report.calibration else "report")
        return reply_to(report)

    def noting_the_status(status):
        steps.append("outline" if camera.setup.calibration else "no outline")
        set_camera(status)

    monkeypatch.setattr(hall.tables[1].display, "set_camera", noting_the_status)
    monkeypatch.setattr(camera, "_reply_to", noting_the_report)
    eventually(lambda: "report" in steps)
    script.tell("calibrate")
    eventually(lambda: "outline" in steps)
    assert steps[steps.index("calibrated") + 1] == "outline"


def test_corners_and_a_calibration_for_another_shape_of_picture_are_refused():
    setup = Setup(Corners(tuple(CORNERS), (320, 180)), calibration_for((320, 180)))
    assert (setup.fitting((320, 180)), setup.misfit((320, 180))) == (setup, None)
    assert setup.fitting((320, 240)) == Setup()
    assert "320 × 240" in setup.misfit((320, 240))


def test_a_mats_size_reaches_the_follower_and_the_game_and_survives_a_restart(hall, open_hall, script):
    hall.set_mat(hall.tables[1], Mat(1500, 900))
    eventually(lambda: script.heard("mat") == "1500x900")
    script.tell("shot", "blue-3")
    eventually(lambda: types(hall) == ["shot"])
    assert mat_of(hall.tables[1].stored.game) == Mat(1500, 900)
    hall.close()
    assert state(open_hall())["mat"] == {"length_mm": 1500, "width_mm": 900}
