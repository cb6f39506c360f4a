"""Damaged rows and pages, crashes, backups and upgrades."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.recorder.stand_ins import shot
from winkeye.cli import app
from winkeye.hall.storage.backups import AUTOMATIC_KEPT, back_up_if_due
from winkeye.hall.storage.schema import FILE_NAME, SCHEMA_VERSION
from winkeye.hall.tables.headings import new_heading
from winkeye.hall.tables.intents import Intent
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.event_json import event_from_json
from winkeye.rules.words.notation import score_text

SHOTS = [shot("blue-1"), shot("blue-1", "green-1"), shot("blue-1", "green-1", "red-1")]
END = {"type": "end"}
RELEASED = Path(__file__).parents[2] / "released" / "0.1" / FILE_NAME


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / FILE_NAME


def play(hall, *events):
    """A new game at table 1."""
    table = hall.tables[1]
    table.begin(new_heading({"first": "blue", "players": {"blue": "Ann", "green": "Bo"}}))
    for event in events:
        table.edit(lambda _, now_s, event=event: [event_from_json(event, now_s)])
    return table.stored.id


def sql(path, *statements):
    """As a failing disk would, with no regard for the triggers."""
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        for (trigger,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            connection.execute(f"DROP TRIGGER {trigger}")
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def results(hall):
    return [summary.result and score_text(summary.result) for summary in hall.summaries()]


def test_an_event_cut_short_is_set_aside_and_named_and_play_goes_on(open_hall, path):
    game_id = play(hall := open_hall(), *SHOTS)
    hall.close()
    sql(path, "UPDATE events SET event = substr(event, 1, 40) WHERE number = 1")
    for _ in range(2):
        with closing(open_hall()) as hall:
            state = json.loads(hall.tables[1].snapshot.json)
            assert f"game {game_id} can't be read, and is set aside: event 1." in state["trouble"]
            assert (state["game_id"], state["tiddlies"]["red"], state["flags"][-1]["kind"]) == (game_id, 1, "gap")
            assert (hall.notices(), state["event_count"]) == ([state["trouble"]], 5)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET event = '[' WHERE number = 2",
        "UPDATE events SET event = CAST(x'fffe' AS TEXT) WHERE number = 3",
        "DELETE FROM events WHERE number > 1",
        "UPDATE headings SET heading = '7' WHERE game = 2",
        "UPDATE summaries SET summary = '{\"id' WHERE game = 2",
        "UPDATE summaries SET summary = '{}' WHERE game = 2",
    ],
)
@pytest.mark.parametrize("restart", [False, True])
def test_a_past_games_result_outlives_damage(open_hall, path, damage, restart):
    game_id = play(hall := open_hall(), *SHOTS, END)
    play(hall)
    if restart or damage.startswith("DELETE"):
        hall.close()
        sql(path, damage)
        hall = open_hall()
    else:
        sql(path, damage)
    game = hall.game(game_id).game
    assert (score_text(game.state.score), game.heading.players["blue"]) == ("4⅔–2⅓", "Ann")
    assert results(hall) == [None, "4⅔–2⅓"]


def test_a_result_that_nothing_vouches_for_is_void(open_hall, path):
    play(hall := open_hall(), *SHOTS, END)
    hall.close()
    sql(path, "UPDATE events SET event = '' WHERE number = 2", "UPDATE summaries SET summary = ''")
    hall = open_hall()
    assert (results(hall), "void" in hall.notices()[0]) == ([None], True)


@pytest.mark.parametrize("table", ["events", "games", "summaries", "headings"])
@pytest.mark.parametrize("has_backup", [False, True])
def test_a_bad_page_is_named_as_damage_and_the_file_is_rebuilt(open_hall, path, table, has_backup):
    game_id = play(hall := open_hall(), *SHOTS, END)
    if has_backup:
        back_up_if_due(path.parent)
    hall.close()
    [(page, size)] = sql(
        path, f"SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = '{table}'"
    )
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    damaged = path.read_bytes()
    hall = open_hall()
    assert ("damaged-1.sqlite3" in hall.notices()[0], (path.parent / "damaged-1.sqlite3").read_bytes()) == (
        True,
        damaged,
    )
    assert results(hall) == ["4⅔–2⅓"]
    assert (hall.game(game_id).game.state.last_shot is not None) == (has_backup or table != "events")


def test_damage_that_is_met_while_serving_is_not_blamed_on_a_full_disk(open_hall, path):
    play(hall := open_hall(), *SHOTS)
    hall.database.run("PRAGMA wal_checkpoint(TRUNCATE)")
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * (path.stat().st_size - 4096))
    with pytest.raises(WinkeyeError, match="damaged"):
        hall.summaries()


def test_a_copy_of_the_file_has_the_games_and_the_clock_as_a_crash_would_leave_them(open_hall, path):
    hall = open_hall()
    play(hall, *SHOTS)
    once = Intent(key="once")
    hall.tables[1].edit(lambda _, now_s: [event_from_json({"type": "pass"}, now_s)], once)
    hall.tables[1].clock.zero_s -= 300
    hall._keep_safe()
    copy = path.read_bytes()
    hall.close()
    path.write_bytes(copy)
    table = open_hall().tables[1]
    clock = table.stored.game.state.clock
    assert (clock.elapsed_s > 299, clock.is_running, table.is_wanted(once)) == (True, False, False)


def test_a_backup_taken_while_serving_is_restored(open_hall, path, tmp_path):
    play(hall := open_hall(), *SHOTS, END)

    def backup(out, data=path.parent):
        return CliRunner().invoke(app, ["backup", "--data", str(data), "--out", str(out)])

    assert "1 game." in backup(tmp_path / "copy").stdout
    assert "can't replace" in backup(path).stderr
    assert "folder exists" in backup(tmp_path / "nowhere" / "copy").stderr
    assert "no games" in backup(tmp_path / "copy", tmp_path).stderr
    play(hall)
    hall.close()
    shutil.copy(tmp_path / "copy", path)
    assert results(open_hall()) == ["4⅔–2⅓"]


def test_a_few_automatic_backups_are_kept_an_hour_apart(open_hall, path):
    play(open_hall(), END)
    for _ in range(AUTOMATIC_KEPT + 2):
        back_up_if_due(path.parent)
        back_up_if_due(path.parent)
        for each in (path.parent / "backups").iterdir():
            os.utime(each, (0, 0))
    assert sorted(int(each.name.split("-")[1]) for each in (path.parent / "backups").iterdir()) == [3, 4, 5, 6, 7]


def test_version_0_1_is_backed_up_then_migrated_and_loses_its_false_results(open_hall, path):
    path.parent.mkdir()
    shutil.copy(RELEASED, path)
    tie = {"blue_red": "7/2", "green_yellow": "7/2", "text": "", "pot_out": False}
    summary = json.loads(sql(path, "SELECT summary FROM summaries")[0][0]) | {"id": 99, "revision": 1, "result": tie}
    before = sql(
        path,
        "INSERT INTO games VALUES (99, 1, '2026-01-01')",
        """INSERT INTO headings VALUES (NULL, 99, '{"format": 1, "mode": "pairs", "events": []}')""",
        """INSERT INTO events VALUES (99, 0, '{"type": "end", "time_s": 0}')""",
        f"INSERT INTO summaries VALUES (99, '', '{json.dumps(summary)}')",
        "SELECT json_extract(summary, '$.result.text') FROM summaries WHERE game < 99 ORDER BY game DESC",
    )
    hall = open_hall()
    assert (results(hall), hall.notices()) == ([None, *(text for (text,) in before)], [])
    assert hall.database.run("PRAGMA user_version") == [(SCHEMA_VERSION,)]
    [backup] = (path.parent / "backups").glob("before-*")
    assert sql(backup, "PRAGMA user_version") == [(1,)]
