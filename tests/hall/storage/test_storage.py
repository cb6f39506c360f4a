import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import ANY

import pytest

from tests.recorder.stand_ins import eventually, shot
from winkeye.hall.storage.schema import FILE_NAME, SCHEMA_VERSION
from winkeye.hall.tables import hall as hall_module
from winkeye.hall.tables import table_clock
from winkeye.hall.tables.headings import new_heading
from winkeye.hall.tables.server_time import server_time_s
from winkeye.hall.tournaments.standings import standings_of
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import event_from_json
from winkeye.rules.formats.record_json import record_from_json, record_to_json
from winkeye.rules.play.game import replay

RELEASED = Path(__file__).parents[2] / "released"


def play(table, event):
    return json.loads(table.edit(lambda _, now_s: [event_from_json(event, now_s)]).json)


def begin(hall, number=1):
    hall.tables[number].begin(new_heading({"first": "blue", "players": {"blue": "Ann"}}))
    return hall.tables[number]


def test_a_restart_resumes_each_game_as_a_pause_which_a_shot_ends(open_hall):
    hall = open_hall(tables=2)
    before = play(begin(hall, 2), shot("blue-1"))
    hall.close()
    table = open_hall().tables[2]
    after = json.loads(table.snapshot.json)
    assert (after["position"], after["players"], after["to_play"]) == (before["position"], {"blue": "Ann"}, "green")
    assert after["clock"]["paused"]
    assert after["version"] > before["version"]
    assert play(table, shot("blue-1", "green-1"))["clock"]["running"]


def test_a_second_server_on_the_same_data_is_refused(open_hall):
    table = begin(open_hall())
    play(table, shot("blue-1"))
    with pytest.raises(WinkeyeError) as refusal:
        open_hall()
    assert refusal.value.code == "data_in_use"
    assert play(table, {"type": "pass"})["event_count"] == 2


def test_a_full_disk_refuses_the_event_says_so_and_loses_nothing(open_hall):
    hall = open_hall()
    table = begin(hall)
    play(table, shot("blue-1"))
    hall.database.run("PRAGMA max_page_count = 1")
    with pytest.raises(WinkeyeError) as refusal:
        play(table, shot("blue-1", "green-1", note="x" * 50_000))
    state = json.loads(table.snapshot.json)
    assert (refusal.value.code, state["event_count"]) == ("storage_failed", 1)
    assert "disk is full" in state["trouble"]
    hall.database.run("PRAGMA max_page_count = 1000000")
    assert play(table, shot("blue-1", "green-1"))["trouble"] is None
    assert hall.log.load(table.stored.id).game.record == table.stored.game.record


def test_a_jump_of_the_system_clock_leaves_the_games_clock_alone(open_hall, monkeypatch):
    table = begin(open_hall())
    play(table, shot("blue-1"))
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert play(table, {"type": "pass"})["phase"] == "timed"


def test_time_is_called_with_an_event(open_hall, monkeypatch):
    table = begin(open_hall())
    play(table, shot("blue-1"))
    monkeypatch.setattr(table_clock, "server_time_s", lambda: server_time_s() + 25 * 60)
    eventually(lambda: table.stored.game.state.round == 0)
    assert [event.type for event in table.stored.game.record.events] == ["shot", "tick"]


def test_a_shot_costs_the_same_however_many_games_are_stored(open_hall, monkeypatch):
    monkeypatch.setattr(hall_module, "KEEP_SAFE_EVERY_S", 3600)
    monkeypatch.setattr(hall_module, "BACK_UP_EVERY_S", 3600)
    hall = open_hall()

    def steps_for_a_shot():
        table, steps = begin(hall), []
        hall.database._connection.set_progress_handler(lambda: steps.append(1), 1)
        play(table, shot("blue-1"))
        hall.database._connection.set_progress_handler(None, 1)
        return len(steps)

    steps_for_a_shot()
    with_few = steps_for_a_shot()
    with hall.database.transaction():
        for _ in range(1000):
            hall.log.begin(1, new_heading({}), listed=True)
    steps_for_a_shot()
    assert steps_for_a_shot() <= with_few + 10


def test_the_log_is_append_only_and_fully_synced(open_hall):
    hall = open_hall()
    play(begin(hall), shot("blue-1"))
    assert [hall.database.run(f"PRAGMA {name}")[0][0] for name in ("journal_mode", "synchronous")] == ["wal", 2]
    with pytest.raises(WinkeyeError, match="append-only"):
        hall.database.run("DELETE FROM events")


@pytest.mark.parametrize("code", ["newer_data", "bad_data"])
def test_a_newer_or_damaged_database_is_refused_and_left_as_it_is(open_hall, tmp_path, code):
    path = tmp_path / "data" / FILE_NAME
    path.parent.mkdir()
    if code == "newer_data":
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    else:
        path.write_bytes(b"not a database" * 100)
    before = path.read_bytes()
    with pytest.raises(WinkeyeError) as refusal:
        open_hall()
    assert (refusal.value.code, path.read_bytes()) == (code, before)


def test_a_game_that_cannot_be_read_stops_no_table(open_hall):
    hall = open_hall(tables=2)
    hall.database.run("INSERT INTO events VALUES (?, 0, '{}')", begin(hall).stored.id)
    hall.close()
    hall = open_hall()
    assert "can't be read" in hall.tables[1].display.trouble
    assert play(begin(hall, 2), shot("blue-1"))["to_play"] == "green"


def test_the_database_and_the_record_of_version_0_1_still_open(open_hall, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(RELEASED / "0.1" / FILE_NAME, tmp_path / "data")
    exported = json.loads((RELEASED / "0.1" / "exported-game.json").read_text("utf-8"))
    hall = open_hall()
    [_, summary] = hall.log.summaries("Club night")
    assert record_to_json(hall.game(summary.id).game.record) == exported | {"format": 3, "uid": ANY}
    assert replay(record_from_json(exported)).state.score == summary.result
    assert json.loads(hall.tables[2].snapshot.json)["doubts"][0]["kind"] == "close_call"
    assert hall.log.handicaps("club night") == {"Blue": 2}
    rows = standings_of(hall.summaries("Club night"), "Club night", {}, handicapped=False)["standings"]
    assert [(row["player"], row["points"]) for row in rows] == [("Green", "5"), ("Blue", "2")]
