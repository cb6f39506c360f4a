import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.api.results import code
from tests.api.test_tournaments import make, ok
from tests.recorder.stand_ins import eventually, shot
from winkeye.api.desk.files import plain_name
from winkeye.api.desk.reach import Reach
from winkeye.api.serving import network
from winkeye.api.serving.network import Network
from winkeye.hall.desk.notes import LastSettings
from winkeye.hall.tables.hall import Hall

RELEASED = Path(__file__).parents[2] / "released" / "0.1" / "winkeye.sqlite3"


def numbers(client):
    return [state["table"] for state in ok(client.get("/api/tables"))]


def test_every_route_of_the_desk_needs_the_token_and_a_tables_link_is_not_enough(scorer, spectator):
    paths = ok(spectator.get("/openapi.json"))["paths"]
    routes = [(method, re.sub(r"{\w+}", "1", path)) for path in paths if "/desk" in path for method in paths[path]]
    key = ok(scorer.get("/api/links"))[0]["key"]
    assert len(routes) > 12
    for headers in ({}, {"Authorization": f"Bearer {key}"}):
        assert {spectator.request(*route, headers=headers).status_code for route in routes} == {401}


def test_a_retired_table_keeps_its_games_stays_retired_and_comes_back_as_it_was(scorer, game, desk):
    ok(scorer.post("/api/tables/1/events", json=shot("blue-1")))
    for _ in range(2):
        assert ok(scorer.delete("/api/desk/tables/1"))["next_table"] == 1
    assert (numbers(scorer), scorer.get("/api/tables/1").status_code) == ([2], 404)
    assert code(scorer.delete("/api/desk/tables/2")) == "table_needed"
    ok(scorer.patch(game, json={"match": "Plate"}))
    ok(scorer.patch("/api/players/Ann", json={"name": "Anne"}))
    for number in (1, 3, 3):
        ok(scorer.put(f"/api/desk/tables/{number}"))
    state = ok(scorer.get("/api/tables/1"))
    assert (state["match"], state["players"]["blue"], state["clock"]["paused"]) == ("Plate", "Anne", True)
    ok(scorer.delete("/api/desk/tables/2"))
    desk.hall.close()
    with closing(Hall(desk.folder)) as hall:
        assert list(hall.tables) == [1, 3]


def test_a_draw_brings_a_retired_table_back_and_keeps_it(scorer):
    ok(scorer.put("/api/desk/tables/3"))
    ok(scorer.delete("/api/desk/tables/2"))
    make(scorer, [[name] for name in "ABCDEF"], tables=3)
    eventually(lambda: numbers(scorer) == [1, 2, 3])
    assert code(scorer.delete("/api/desk/tables/2")) == "table_needed"


def test_a_restored_backup_replaces_everything_and_can_be_undone(scorer, game, desk):
    backup = scorer.get("/api/desk/backup")
    assert backup.headers["cache-control"] == "no-store"
    ok(scorer.post("/api/tables/1/events", json={"type": "result", "score": "5-2"}))
    ok(scorer.put("/api/desk/tables/3"))
    version = ok(scorer.get("/api/tables/1"))["version"]

    assert "before-restore-1.sqlite3" in ok(scorer.post("/api/desk/restore", content=backup.content))["restored"]
    state = ok(scorer.get("/api/tables/1"))
    assert (numbers(scorer), state["result"], state["players"]["blue"]) == ([1, 2], None, "Ann")
    assert state["version"] > version
    assert ok(scorer.get("/api/standings"))["standings"] == []

    ok(scorer.post("/api/desk/restore?kept=before-restore-1.sqlite3"))
    assert (numbers(scorer), ok(scorer.get("/api/tables/1"))["result"]["text"]) == ([1, 2, 3], "5–2")
    assert ok(scorer.post("/api/desk/restore", content=RELEASED.read_bytes()))["games"] > 0
    assert list((desk.folder / "scratch").iterdir()) == []


def test_a_file_that_is_no_whole_backup_changes_nothing(scorer, game, tmp_path):
    whole, before = scorer.get("/api/desk/backup").content, ok(scorer.get("/api/tables"))
    with closing(sqlite3.connect(other := tmp_path / "other")) as connection:
        connection.executescript("CREATE TABLE summaries (a); PRAGMA user_version = 3")
    newer = whole[:60] + (99).to_bytes(4) + whole[64:]
    files = (b"", b"Not a database", whole[: len(whole) // 2], other.read_bytes(), newer)
    assert [code(scorer.post("/api/desk/restore", content=each)) for each in files] == [
        *["bad_backup"] * 4,
        "newer_data",
    ]
    assert code(scorer.post("/api/desk/restore?kept=../token")) == "not_found"
    assert ok(scorer.get("/api/tables")) == before


def test_an_upload_never_fills_the_disk(scorer, desk, monkeypatch):
    monkeypatch.setattr("winkeye.api.desk.files.SPARE_BYTES", 2**60)
    assert code(scorer.post("/api/desk/imports", content=b"video")) == "storage_failed"
    assert list((desk.folder / "scratch").iterdir()) == []


@pytest.mark.parametrize(
    ("name", "plain"),
    [("../../token", "_.._token"), ("C:\\a.mp4", "C__a.mp4"), ("NUL.mp4", "_NUL.mp4"), ("..", "_"), ("é 1.mov",) * 2],
)
def test_a_files_name_leads_nowhere_else(name, plain):
    assert plain_name(name) == plain


def test_a_public_address_is_used_and_remembered(scorer, spectator, desk):
    old_code = spectator.get("/api/qr.svg").content
    assert code(scorer.patch("/api/desk", json={"public_url": "winks.test"})) == "bad_url"
    ok(scorer.patch("/api/desk", json={"public_url": " https://Winks.test/ "}))
    session = ok(spectator.get("/api/session"))
    assert (session["url"], session["may_upload"]) == ("https://winks.test", False)
    assert spectator.get("/api/qr.svg").content != old_code
    assert LastSettings.read(desk.folder).public_url == "https://winks.test"
    ok(scorer.patch("/api/desk", json={"public_url": ""}))
    assert ok(spectator.get("/api/session"))["may_upload"]


def test_the_laptop_is_kept_awake_only_during_play(scorer, monkeypatch):
    def becomes(state):
        return eventually(lambda: ok(scorer.get("/api/desk"))["awake"] == state)

    monkeypatch.setattr("winkeye.hall.desk.awake.LULL_S", 0)
    assert becomes("not_needed")
    ok(scorer.post("/api/tables/1/events", json={"type": "start", "first": "red"}))
    assert becomes("kept")
    ok(scorer.post("/api/tables/1/events", json={"type": "pause"}))
    assert becomes("not_needed")
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    ok(scorer.post("/api/tables/1/events", json={"type": "resume"}))
    assert becomes("failed")


WIFI, HOTSPOT = Network("Wi-Fi", "192.168.1.9", False), Network("Wi-Fi", "10.0.0.2", False)
VPN = Network("nordlynx", "10.5.0.2", True)


@pytest.fixture
def reach(monkeypatch):
    monkeypatch.setattr("winkeye.api.serving.network.networks", lambda: [WIFI, VPN])
    return Reach("0.0.0.0", 8000, None)


def test_only_another_device_in_the_hall_counts_as_a_phone(reach):
    for theirs, ours in ("203.0.113.5", "127.0.0.1"), ("192.168.1.9",) * 2, ("192.168.1.20", "192.168.1.9"):
        reach.note_visitor({"client": (theirs, 50000), "server": (ours, 8000)})
    assert reach.phones == {"192.168.1.20"}


def test_a_drop_of_the_wifi_moves_no_code_and_a_new_network_does(reach):
    for networks in ([], [VPN], [HOTSPOT, WIFI, VPN]):
        reach.note_networks(networks)
        assert VPN.address not in reach.url
    assert reach.url == "http://192.168.1.9:8000"
    assert reach.moved_at is None
    reach.note_networks([HOTSPOT, VPN])
    assert reach.url == "http://10.0.0.2:8000"
    assert reach.moved_at


def test_a_start_with_only_a_vpn_takes_the_wifi_when_it_comes(monkeypatch):
    monkeypatch.setattr("winkeye.api.serving.network.networks", lambda: [VPN])
    (reach := Reach("0.0.0.0", 8000, None)).note_networks([WIFI, VPN])
    assert reach.url == "http://192.168.1.9:8000"


def test_the_hall_uses_the_chosen_network_even_with_a_public_address(reach, scorer, reception, desk):
    reception.reach = reach
    assert code(scorer.patch("/api/desk", json={"hall_address": "10.9.9.9"})) == "bad_address"
    ok(scorer.patch("/api/desk", json={"hall_address": VPN.address, "public_url": "https://winks.test"}))
    assert ok(scorer.get("/api/links"))[0]["url"].startswith("http://10.5.0.2:8000/join")
    assert LastSettings.read(desk.folder).hall_address == VPN.address
    assert ok(scorer.patch("/api/desk", json={"hall_address": None}))["hall_urls"][0] == "http://192.168.1.9:8000"


def test_the_demo_opens_to_phones_with_the_desk_and_keeps_its_port(scorer, reception, monkeypatch):
    async def open_up(_server, _may_join):
        reception.reach.host = "0.0.0.0"

    asked, listen = [], network.listen
    monkeypatch.setattr("winkeye.hall.tables.camera.Camera._keep_running", lambda _: None)
    monkeypatch.setattr(network, "listen", lambda host, port: asked.append(host) or listen("127.0.0.1", port))
    monkeypatch.setattr(reception.reach, "let_phones_join", open_up)
    reception.server = None
    port = ok(scorer.post("/api/desk/demo"))["demo_port"]
    assert ok(scorer.patch("/api/desk", json={"lan": True}))["demo_port"] == port
    assert asked == ["127.0.0.1", "0.0.0.0"]
