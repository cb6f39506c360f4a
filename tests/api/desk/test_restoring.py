import json
import random
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.api.results import code
from tests.api.test_tournaments import make, ok
from tests.recorder.stand_ins import eventually, shot
from winkeye.api.published_pages import page_files
from winkeye.hall.publishing.publisher import publish
from winkeye.hall.storage import backups
from winkeye.hall.storage.schema import FILE_NAME
from winkeye.hall.tables.hall import Hall
from winkeye.hall.tables.reports import basis_of
from winkeye.rules.errors import WinkeyeError

RESULT = {"type": "result", "score": "5-2"}
PICTURE = b"a picture with a hand in it" * 400


@pytest.fixture(autouse=True)
def no_camera_process(monkeypatch):
    monkeypatch.setattr("winkeye.hall.tables.camera.Camera._keep_running", lambda _: None)


def begin(scorer, name="Ann", table=1):
    heading = {"first": "blue", "players": {"blue": name, "green": "Bo"}}
    return ok(scorer.post(f"/api/tables/{table}/games", json=heading))["game_id"]


def pictured_game(scorer, desk, name="Ann", table=1):
    game = begin(scorer, name, table)
    ok(scorer.put(f"/api/tables/{table}/real-mat", json={"shown": True}))
    ok(scorer.post(f"/api/tables/{table}/events", json=shot("blue-1")))
    present = desk.hall.tables[table]
    present.real_mat.keep(basis_of(present.stored), PICTURE)
    ok(scorer.post(f"/api/tables/{table}/events", json=RESULT))
    return game


def is_shown(client, game):
    return client.get(f"/api/games/{game}/real-mat/0").status_code == 200


def saved(scorer):
    return scorer.get("/api/desk/backup").content


def restore(scorer, backup):
    return ok(scorer.post("/api/desk/restore", content=backup))


def automatic_backup(desk, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(backups, "newest_backup", lambda _: None)
        backups.back_up_if_due(desk.folder)


def kept(scorer):
    return {each["name"] for each in ok(scorer.get("/api/desk"))["backups"]}


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_restored_no_backup_goes_no_id_is_reused_and_nothing_withdrawn_returns(
    scorer, spectator, desk, monkeypatch, seed
):
    chance, names, tables, withdrawn, dead_keys = random.Random(seed), {}, {}, set(), set()
    ok(scorer.put("/api/tables/2/camera", json={"source": "phone"}))
    for _ in range(backups.AUTOMATIC_KEPT):
        automatic_backup(desk, monkeypatch)
    steps = ["play"] * 3 + ["blank", "hide", "delete", "switch off", "cancel", "back up", "restore", "restore"]
    for number, step in enumerate(["play", *chance.sample(steps * 3, 3 * len(steps))]):
        table, here = chance.choice([1, 2]), [each["id"] for each in ok(scorer.get("/api/games"))["games"]]
        if step == "play":
            game = pictured_game(scorer, desk, f"Player {number}", table)
            assert game not in names
            tables[game] = table
        elif step == "blank" and not (state := ok(scorer.get(f"/api/tables/{table}")))["players"]:
            ok(scorer.patch(f"/api/games/{state['game_id']}", json={"players": {"blue": f"Player {number}"}}))
        elif step == "hide" and here:
            ok(scorer.put(f"/api/games/{(game := chance.choice(here))}/real-mat", json={"shown": False}))
            withdrawn.add(game)
        elif step == "delete" and here:
            ok(scorer.delete(f"/api/games/{(game := chance.choice(here))}/real-mat"))
            withdrawn.add(game)
        elif step == "switch off":
            ok(scorer.put(f"/api/tables/{table}/real-mat", json={"shown": False}))
            withdrawn |= {game for game in tables if tables[game] == table}
        elif step == "cancel":
            dead_keys.add(ok(scorer.get("/api/tables/2/camera/link"))["key"])
            ok(scorer.delete("/api/tables/2/camera/link"))
        elif step == "back up":
            automatic_backup(desk, monkeypatch)
        elif step == "restore":
            before = kept(scorer)
            ok(scorer.post("/api/desk/restore", params={"kept": chance.choice(sorted(before))}))
            backups.back_up_if_due(desk.folder)
            assert kept(scorer) > before
        for game in ok(scorer.get("/api/games"))["games"]:
            assert names.setdefault(game["id"], game["players"]) == game["players"]
            if game["id"] in tables:
                assert is_shown(spectator, game["id"]) == (game["id"] not in withdrawn)
        assert ok(scorer.get("/api/tables/2/camera/link"))["key"] not in dead_keys


def test_a_backup_says_what_it_holds_and_what_would_be_lost(scorer, desk, monkeypatch):
    first = begin(scorer)
    automatic_backup(desk, monkeypatch)
    ok(scorer.post("/api/tables/1/events", json=RESULT))
    second = begin(scorer, "Cy")
    make(scorer)
    [backup] = ok(scorer.get("/api/desk"))["backups"]
    assert backup["games"] == 1
    preview = ok(scorer.post("/api/desk/restore/preview", params={"kept": backup["name"]}))
    assert [game["id"] for game in preview["lost"]["newest"]] == [second]
    assert [game["id"] for game in preview["changed"]["newest"]] == [first]
    assert preview["tournaments_lost"] == 1
    assert ok(scorer.get("/api/games"))["total"] == 2


def test_no_tournament_or_fixture_takes_the_id_of_a_replaced_one(scorer):
    backup, old = saved(scorer), make(scorer)
    restore(scorer, backup)
    new = make(scorer)
    assert new["id"] > old["id"]
    assert new["fixtures"][0]["id"] > old["fixtures"][-1]["id"]


def test_a_backup_that_is_copied_in_by_hand_brings_back_no_id_or_picture(scorer, desk):
    game, backup = pictured_game(scorer, desk), saved(scorer)
    ok(scorer.put(f"/api/games/{game}/real-mat", json={"shown": False}))
    newest = begin(scorer)
    desk.hall.close()
    (desk.folder / FILE_NAME).write_bytes(backup)
    with closing(Hall(desk.folder)) as hall:
        assert hall.log.mat_pictures.shown(game) == []
        with hall.log.transaction():
            assert hall.log.add_game(1, None)[0] > newest


def test_consent_that_was_given_afresh_is_in_later_backups(scorer, desk):
    game = pictured_game(scorer, desk)
    for shown in (False, True):
        ok(scorer.put(f"/api/games/{game}/real-mat", json={"shown": shown}))
    restore(scorer, saved(scorer))
    assert is_shown(scorer, game)


def test_a_write_from_a_page_that_was_open_before_a_restore_is_refused(scorer, game):
    known = {"Winkeye-Restores": scorer.get(game).headers["Winkeye-Restores"]}
    ok(scorer.patch(game, json={"match": "Plate"}, headers=known))
    restore(scorer, saved(scorer))
    assert code(scorer.patch(game, json={"void": True}, headers=known)) == "restored"
    assert int(scorer.get(game, headers=known).headers["Winkeye-Restores"]) > int(known["Winkeye-Restores"])


@pytest.mark.parametrize("failing", ["back_up_before_restoring", "restore"])
def test_a_restore_that_fails_leaves_the_clocks_running(scorer, game, monkeypatch, failing):
    def fail(*_):
        raise WinkeyeError("storage_failed", "The disk is full.")

    ok(scorer.post("/api/tables/1/events", json=shot("blue-1")))
    monkeypatch.setattr(f"winkeye.hall.desk.desk.{failing}", fail)
    assert code(scorer.post("/api/desk/restore", content=saved(scorer))) == "storage_failed"
    assert ok(scorer.get("/api/tables/1"))["clock"]["running"]


def test_a_write_that_meets_the_closed_database_is_not_told_to_free_space(scorer, game, desk):
    desk.hall.close()
    assert code(scorer.post("/api/tables/1/events", json=RESULT)) == "busy"


def test_a_restore_waits_for_an_import(scorer, desk, monkeypatch):
    monkeypatch.setattr(desk.importer, "_import", lambda *_: go_on.wait(20))
    go_on = threading.Event()
    ok(scorer.post("/api/desk/imports", content=b"{}"))
    refusal = scorer.post("/api/desk/restore", content=saved(scorer))
    go_on.set()
    assert code(refusal) == "import_running"


def test_a_backup_replaces_only_another_backup(hall, tmp_path):
    (thesis := tmp_path / "thesis.docx").write_bytes(b"Chapter 1")
    with closing(sqlite3.connect(other := tmp_path / "accounts.sqlite3")) as connection:
        connection.execute("CREATE TABLE sums (a)")
    for path in (thesis, other):
        before = path.read_bytes()
        with pytest.raises(WinkeyeError, match="can't replace"):
            backups.back_up(hall.database.folder, path)
        assert path.read_bytes() == before
    for _ in range(2):
        assert backups.back_up(hall.database.folder, tmp_path / "games #1?.sqlite3") == 0


def test_new_players_and_a_retired_table_show_no_earlier_pictures(scorer, spectator, desk):
    first = pictured_game(scorer, desk)
    for shown in (False, True):
        ok(scorer.put("/api/tables/1/real-mat", json={"shown": shown}))
    second = pictured_game(scorer, desk, "Cy")
    assert not is_shown(spectator, first)
    assert is_shown(spectator, second)
    ok(scorer.delete("/api/desk/tables/1"))
    assert not is_shown(spectator, second)


def test_deleted_pictures_are_in_no_file_of_the_data_folder_or_of_a_published_one(
    scorer, spectator, desk, monkeypatch, tmp_path
):
    game, site = pictured_game(scorer, desk), tmp_path / "site"
    automatic_backup(desk, monkeypatch)
    publish(desk.folder, site, page_files, pictures=True)
    assert len(list(site.rglob("*.jpg"))) == 1
    assert spectator.delete(f"/api/games/{game}/real-mat").status_code == 401
    assert ok(scorer.delete(f"/api/games/{game}/real-mat")) == {"consent": "deleted", "pictures": 0}
    eventually(lambda: "upload it again" in "".join(ok(scorer.get("/api/desk"))["notices"]))
    assert json.loads((site / "api/tables/1.json").read_bytes())["mat_picture"] is None
    assert not desk.hall.tables[1].real_mat.wants_picture()
    desk.hall.close()
    files = [path for folder in (desk.folder, site) for path in folder.rglob("*") if path.is_file()]
    assert [path for path in files if PICTURE[:54] in path.read_bytes()] == []


def test_a_folder_that_was_out_of_reach_is_swept_once_it_is_back(scorer, desk, tmp_path):
    game, site = pictured_game(scorer, desk), tmp_path / "site"
    publish(desk.folder, site, page_files, pictures=True)
    shutil.move(site, tmp_path / "away")
    ok(scorer.put(f"/api/games/{game}/real-mat", json={"shown": False}))
    shutil.move(tmp_path / "away", site)
    assert eventually(lambda: not list(site.rglob("*.jpg")))


def test_nothing_is_published_into_the_scratch_space(desk):
    with pytest.raises(WinkeyeError, match="inside the data folder"):
        publish(desk.folder, desk.scratch / "site", page_files)


def test_a_game_that_was_left_empty_is_listed_nowhere_even_after_a_restart(scorer, desk):
    empty = begin(scorer)
    ok(scorer.patch(f"/api/games/{empty}", json={"match": "Cup"}))
    present = begin(scorer, "Cy")
    assert [game["id"] for game in ok(scorer.get("/api/games"))["games"]] == [present]
    assert desk.hall.log.in_need_of_repair() == []
