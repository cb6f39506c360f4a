import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.recorder.stand_ins import jpeg_of, shot
from winkeye.api.published_pages import page_files
from winkeye.hall.publishing.folder import Folder
from winkeye.hall.publishing.publisher import Publisher, keep_published, publish
from winkeye.hall.storage.schema import FILE_NAME
from winkeye.hall.tables.presence import note_presence
from winkeye.hall.tables.reports import basis_of
from winkeye.recorder.live.camera_reports import CameraState, Link
from winkeye.recorder.watching.outputs import Status
from winkeye.rules.errors import WinkeyeError

RESULT = {"type": "result", "score": "5-2"}


@pytest.fixture
def data(hall):
    return hall.database.folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "site"


def play(scorer, *events):
    for event in events:
        scorer.post("/api/tables/1/events", json=event).raise_for_status()


def read(out, name):
    return json.loads((out / f"{name.lstrip('/')}.json").read_bytes())


def files(out):
    return {path.relative_to(out).as_posix(): path for path in out.rglob("*") if path.is_file()}


def test_the_files_are_the_servers_own_replies(scorer, game, data, out):
    play(scorer, shot("blue-1"), RESULT)
    scorer.post("/api/tournaments", json={"name": "Open", "format": "all_play_all", "entrants": [["Ann"], ["Cy"]]})
    assert publish(data, out, page_files) == 1
    names = {kind: dict(pairs) for kind, pairs in read(out, "api/file-names").items()}
    same = [game, f"{game}/real-mat", "/api/names", "/api/equipment", "/api/tournaments", "/api/tournaments/1"]
    for name, path in {
        **dict(zip(same, same, strict=True)),
        f"{game}/history": f"{game}/history?positions=true",
        f"api/players/{names['players']['Ann']}": "/api/players/Ann",
        f"api/matches/{names['matches']['Cup']}/standings": "/api/standings?match=Cup",
        "api/matches/all/standings-handicapped": "/api/standings?handicapped=true",
    }.items():
        assert read(out, name) == scorer.get(path).json(), name
    assert (out / "api/matches/all/results.csv").read_bytes() == scorer.get("/api/results.csv").content


def test_a_watched_table_is_live_and_says_nothing_of_its_camera(scorer, game, hall, data, out, settings):
    publisher, table = Publisher(data, Folder(out, data), page_files, pictures=False), hall.tables[1]
    play(scorer, shot("blue-1"))
    table.display.set_camera(
        CameraState("cam.test", Link.ONLINE, trouble="cam.test is slow", status=Status("On", True))
    )
    note_presence(data, [table])
    publisher.update(watching=True)
    state = read(out, "api/tables/1")
    assert (state["view"]["kind"], state["clock"]["running"]) == ("live", True)
    ours = scorer.get("/api/tables/1").json()["clock"]
    assert state["clock"]["at_server_time_s"] == pytest.approx(ours["at_server_time_s"], abs=0.2)
    everything = b"".join(path.read_bytes() for path in files(out).values())
    assert [secret for secret in ("cam.test", settings.token, str(data)) if secret.encode() in everything] == []

    publisher.update(watching=False)
    state = read(out, "api/tables/1")
    assert (state["view"]["kind"], state["clock"]["running"], state["watched_at_s"]) == ("entered", False, None)


def test_a_shot_replaces_only_its_own_files_and_each_whole_with_a_later_time(scorer, game, data, out):
    publisher = Publisher(data, Folder(out, data), page_files, pictures=False)
    play(scorer, shot("blue-1"))
    publisher.update(watching=False)
    before = {name: path.stat() for name, path in files(out).items()}
    play(scorer, shot("blue-1", "green-1"))
    publisher.update(watching=False)
    after = {name: path.stat() for name, path in files(out).items()}
    changed = [name for name in after if after[name].st_mtime != before[name].st_mtime]
    assert {Path(name).name for name in changed} == {"1.json", "3.json", "history.json", "games.json", "tables.json"}
    for name in changed:
        assert after[name].st_ino != before[name].st_ino and int(after[name].st_mtime) > int(before[name].st_mtime)


def test_pictures_need_both_the_option_and_the_scorers_leave(scorer, game, hall, data, out):
    def pictures(**options):
        publish(data, out, page_files, **options)
        return [path.read_bytes() for path in out.rglob("*.jpg")], read(out, "api/tables/1")["mat_picture"]

    table = hall.tables[1]
    table.real_mat.allow(True)
    play(scorer, shot("blue-1"))
    table.real_mat.keep(basis_of(table.stored), jpeg_of(10))
    assert pictures(pictures=True) == ([jpeg_of(10)], 0)
    assert pictures() == ([], None)
    watcher = Publisher(data, Folder(out, data), page_files, pictures=True)
    for shown in (True, False):
        table.real_mat.allow(shown)
        watcher.update(watching=True)
        assert len(list(out.rglob("*.jpg"))) == shown


def test_a_corrected_name_leaves_no_trace_and_the_hosts_own_files_stay(scorer, game, data, out):
    play(scorer, RESULT)
    scorer.patch("/api/players/Ann", json={"name": "Misspelt"})
    publish(data, out, page_files)
    (out / "CNAME").write_text("winks.example.org")
    scorer.patch("/api/players/Misspelt", json={"name": "Anne"})
    publish(data, out, page_files)
    assert [name for name, path in files(out).items() if b"Misspelt" in path.read_bytes()] == []
    assert (out / "CNAME").exists()


def test_a_site_has_a_page_for_what_is_missing_unless_the_host_has_its_own(data, out):
    publish(data, out, page_files)
    assert "no such table" in (out / "404.html").read_text("utf-8")
    (out / "404.html").write_text("The club's own")
    publish(data, out, page_files)
    assert (out / "404.html").read_text() == "The club's own"


def test_a_wrong_folder_is_refused_and_left_as_it_was(data, out, tmp_path):
    out.mkdir()
    (out / "index.html").write_text("The club's own")
    for source, target, words in (
        (data, out, "other files"),
        (data, data, "token"),
        (data, tmp_path, "token"),
        (data, out / "index.html", "can't be saved"),
        (tmp_path / "nowhere", out / "new", "no games"),
    ):
        with pytest.raises(WinkeyeError, match=words):
            publish(source, target, page_files)
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("index.html", "The club's own")]


def test_watching_outlasts_a_failure_keeps_others_out_and_ends_tidily(scorer, game, data, out):
    def tell(words):
        told.append(words)
        if len(told) == 1:
            with pytest.raises(WinkeyeError, match="Another winkeye"):
                publish(data, out, page_files)
            obstacle.mkdir()
            play(scorer, shot("blue-1"))
        elif len(told) == 2:
            obstacle.rmdir()
        else:
            raise KeyboardInterrupt

    told, obstacle = [], out / "api" / ".tables.json.part"
    with pytest.raises(KeyboardInterrupt):
        keep_published(data, out, page_files, tell=tell)
    assert "Trying again" in told[1]
    assert [read(out, "api/tables")[0][key] for key in ("event_count", "watched_at_s")] == [1, None]


def test_a_damaged_game_keeps_its_result_and_has_no_replay(scorer, game, data, out):
    play(scorer, shot("blue-1"), RESULT)
    with closing(sqlite3.connect(data / FILE_NAME)) as connection:
        connection.executescript("DROP TRIGGER no_update_events; UPDATE events SET event = '{' WHERE number = 1")
    publish(data, out, page_files)
    history = read(out, f"{game}/history")
    assert (history["game"]["result"]["text"], history["steps"], "damaged" in history["damage"]) == ("5–2", [], True)


def test_the_games_of_version_0_1_are_published(tmp_path, out):
    (old := tmp_path / "old").mkdir()
    shutil.copy(Path(__file__).parents[2] / "released" / "0.1" / FILE_NAME, old)
    assert publish(old, out, page_files) == len(read(out, "api/matches/all/games")["games"]) > 0
