import json
from contextlib import closing
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import expect

from tests.api.desk.test_imports import RECORD
from tests.interface.desk_rig import WIFI, Laptop, needs_linux
from tests.pages.looking import confirm, press, saved
from tests.pages.rig import PHONE
from tests.recorder.stand_ins import MjpegCamera, eventually, shot

pytestmark = needs_linux


@pytest.fixture
def laptop(browser, tmp_path):
    with closing(Laptop(tmp_path)) as started:
        started.winkeye = started.start("desk", "--port", "0")
        [started.link] = started.opened(1)
        started.port = urlsplit(started.link).port
        yield started


def panel(page, name):
    return page.get_by_role("region", name=name)


def test_the_desk_takes_an_empty_folder_to_a_live_table_that_a_phone_can_open(laptop, visit, samples):
    url, desk = f"http://127.0.0.1:{laptop.port}", visit(laptop.link)
    spectator = visit(f"{url}/desk", screen=PHONE)
    expect(spectator.get_by_text("only for the scorer")).to_be_visible()
    spectator.goto(url)
    desk.get_by_role("button", name="Add a table").dblclick()
    expect(spectator.get_by_role("article")).to_have_count(2)

    with (
        closing(MjpegCamera()) as camera,
        httpx2.Client(base_url=f"http://{WIFI}:{laptop.port}", trust_env=False) as phone,
    ):
        camera.jpeg = (samples / "overhead-1080p.jpg").read_bytes()
        desk.get_by_label("Table 2").get_by_role("link", name="Choose a camera").click()
        desk.get_by_label("network camera’s address").fill(camera.address)
        press(desk, "Use this address")
        expect(spectator.get_by_label("Table 2").get_by_text("Live", exact=True)).to_be_visible()
        desk.goto(f"{url}/desk")
        expect(desk.get_by_label("Table 2").get_by_text("Live", exact=True)).to_be_visible()
        expect(desk.get_by_text("is being kept awake")).to_be_visible()

        with pytest.raises(httpx2.ConnectError):
            phone.get("/tables/2")
        desk.get_by_role("switch", name="Let phones join").dblclick()
        expect(desk.get_by_text("No phone has got through yet")).to_be_visible()
        link = desk.get_by_role("figure", name="Spectators").get_by_role("link").get_attribute("href")
        assert phone.get(f"{link}api/tables/2").json()["view"]["kind"] == "live"
        expect(desk.get_by_text("1 phone got through")).to_be_visible()

        with phone.stream("GET", "/api/stream") as stream:
            desk.get_by_role("switch").click()
            confirm(desk, "Shut them out")
            with pytest.raises(httpx2.TransportError):
                stream.read()
        expect(desk.get_by_role("switch")).not_to_be_checked()
        with pytest.raises(httpx2.ConnectError):
            phone.get("/tables/2")

    desk.get_by_label("Table 1").get_by_role("button", name="Retire").click()
    confirm(desk, "Retire it")
    expect(spectator.get_by_role("article")).to_have_count(1)
    press(desk, "Stop")
    confirm(desk, "Stop winkeye")
    expect(desk.get_by_text("winkeye has stopped")).to_be_visible()
    assert laptop.winkeye.wait(60) == 0


def test_a_game_is_imported_published_and_restored_and_the_demo_adds_none(laptop, visit, tmp_path):
    desk = visit(laptop.link)
    backups = panel(desk, "Back up")
    empty = saved(desk, "Save a backup")
    record = {"name": "<b>.json", "mimeType": "application/json", "buffer": json.dumps(RECORD).encode()}
    desk.get_by_label("Import a record or a video").set_input_files(record)
    expect(panel(desk, "Import").get_by_role("link", name="Game")).to_be_visible()

    press(desk, "Publish")
    desk.get_by_label("Folder on the laptop").fill("site")
    desk.get_by_label("Keep it up to date").check()
    confirm(desk, "Publish")
    expect(desk.get_by_text("whole path")).to_be_visible()
    desk.get_by_label("Folder on the laptop").fill(f'"{tmp_path / "site"}"')
    confirm(desk, "Publish")
    expect(desk.get_by_text("keeping it up to date")).to_be_visible()
    games = tmp_path / "site" / "api" / "matches" / "all" / "games.json"
    assert "Away" in games.read_text()

    with desk.expect_popup() as opening:
        press(desk, "Play the demo")
    expect(opening.value.get_by_text("Live", exact=True)).to_be_visible()
    demo = opening.value
    expect(demo.get_by_text("This is a demo")).to_be_visible()
    expect(demo.get_by_role("link", name="Back to the desk")).to_have_attribute("href", desk.url)
    address = demo.url
    with demo.expect_navigation():
        press(desk, "Play it again")
    assert demo.url == address
    press(desk, "Stop the demo")
    expect(desk.get_by_role("button", name="Play the demo")).to_be_visible()
    expect(backups).to_contain_text("1 game in")

    press(desk, "Restore")
    desk.get_by_label("The file").set_input_files(empty)
    expect(desk.get_by_role("dialog")).to_contain_text("You would lose 1 game: Zoë 5–2 Bo")
    confirm(desk, "Restore it")
    expect(backups).to_contain_text("0 games in")
    eventually(lambda: "Away" not in games.read_text())
    expect(desk.get_by_text("keeping it up to date")).to_be_visible()
    press(desk, "Stop publishing")
    expect(desk.get_by_role("button", name="Publish", exact=True)).to_be_visible()
    assert json.loads((tmp_path / "site" / "api" / "tables" / "1.json").read_text())["watched_at_s"] is None


def choose_backup(desk, backup):
    press(desk, "Restore")
    desk.get_by_label("The file").set_input_files(backup)
    confirm(desk, "Restore it")


def test_cancel_stops_a_restore_and_open_pages_catch_up_with_one_that_goes_ahead(own_server, visit):
    game = own_server.begin()["game_id"]
    desk = visit(f"{own_server.url}/desk", scorer=True)
    backup = saved(desk, "Save a backup")
    own_server.play(shot("blue-1"), {"type": "result", "score": "6-1"})
    page = visit(f"{own_server.url}/games/{game}", scorer=True)
    expect(page.locator(".status")).to_have_text("Final")

    choose_backup(desk, backup)
    confirm(desk, "Cancel")
    desk.wait_for_timeout(3500)
    assert own_server.request("GET", "/api/desk")["restored"] is None

    choose_backup(desk, backup)
    expect(desk.get_by_text("To undo that")).to_be_visible()
    expect(page.locator(".status")).to_have_text("Not finished")


def test_a_retired_tables_page_says_so_until_it_is_back(own_server, visit):
    own_server.request("PUT", "/api/desk/tables/2")
    page = visit(f"{own_server.url}/tables/2")
    expect(page.locator(".status")).to_be_visible()
    own_server.request("DELETE", "/api/desk/tables/2")
    expect(page.locator(".alarms")).to_contain_text("isn’t in use")
    own_server.request("PUT", "/api/desk/tables/2")
    expect(page.locator(".alarm")).to_have_count(0)
