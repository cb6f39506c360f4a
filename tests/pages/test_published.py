"""The same pages from the server, and from a plain file server's subfolder."""

import re
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.pages.looking import confirm, edit, expect_tiddlies, press, saved
from tests.pages.rig import PHONE, PageServer
from tests.recorder.stand_ins import position, shot
from winkeye.api.published_pages import page_files
from winkeye.hall.publishing.folder import Folder
from winkeye.hall.publishing.publisher import Publisher, publish

NAME, CUP = '<img src=x onerror="alert(1)"> É/?#%&', "<b>Cup</b> & 100%"
POT = {"type": "shot", "colour": "blue", "position": position("green-1", potted=["blue-1"])}


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send_error(self, code, *_):
        self.server.failed.append(self.path)
        super().send_error(code)


@pytest.fixture(scope="module")
def club(browser, tmp_path_factory):
    """A tournament with one game played."""
    data, root = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("host")
    with (
        closing(PageServer("serve", "--data", data)) as server,
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=root)) as host,
    ):
        plan = {"name": CUP, "format": "all_play_all", "entrants": [[NAME], ["Bo"], ["Cy"]]}
        fixtures = server.request("POST", "/api/tournaments", json=plan)["fixtures"]
        fixture = next(each for each in fixtures if [NAME] in (each["blue_red"], each["green_yellow"]))
        state = server.request("POST", "/api/tables/1/games", json={"fixture": fixture["id"], "first": "blue"})
        other = next(name for name in state["players"].values() if name != NAME)
        players = {"blue": NAME, "red": NAME, "green": other, "yellow": other}
        server.request("PATCH", f"/api/games/{state['game_id']}", json={"players": players})
        server.play(shot("blue-1"), shot("blue-1", "green-1"), POT, {"type": "result", "score": "6-1"})
        server.request("PUT", f"/api/games/{state['game_id']}/notes/2", json={"text": NAME, "star": True})
        publisher = Publisher(data, Folder(root / "club" / "winks", data), page_files, pictures=True)
        publisher.update(watching=True)
        host.failed = []
        threading.Thread(target=host.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{host.server_port}/club/winks"
        yield SimpleNamespace(
            game=state["game_id"],
            server=server,
            publisher=publisher,
            failed=host.failed,
            site=site,
            live=server.url,
            root=root,
        )
        host.shutdown()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


@pytest.mark.parametrize("where", ["live", "site"])
def test_a_visitor_goes_from_the_standings_to_a_player_and_one_of_their_shots(club, visit, where):
    page = visit(f"{getattr(club, where)}/", screen=PHONE)
    page.locator(".standings").get_by_role("link", name=NAME).click()
    expect(page.locator("h1")).to_have_text(NAME)
    expect(page.locator(".totals dd")).to_have_text(["1", "1", "0", "0", "6", "6.00"])
    page.get_by_text("10 to 20 cm").first.click()
    page.locator("details[open]").get_by_role("link", name="Blue pots").click()
    expect(page.locator(".commentary [aria-current]")).to_contain_text("Blue pots")
    expect(page.locator(".name small")).to_have_text(["1st, 4 pts", "=3rd, ½ pts", "2nd, 2 pts", "=3rd, ½ pts"])
    assert b'"events"' in saved(page, "Save game").read_bytes()
    follow(page, "winkeye")
    follow(page, "Tournaments")
    follow(page, CUP)
    expect(page.locator("h1")).to_have_text(CUP)
    assert NAME[-5:] in saved(page, "Save standings").read_text("utf-8")
    follow(page, "winkeye")
    page.get_by_label("Match or tournament").select_option("")
    expect(page.locator(".standings")).to_contain_text("1 game")
    page.reload()
    assert CUP in saved(page, "Save results").read_text("utf-8")
    follow(page, "Players")
    expect(page.locator(".everyone a")).to_have_text([NAME, "Bo", "Cy"])
    assert (club.failed, page.locator("main img").count()) == ([], 0)


def test_the_site_has_notes_as_text_and_an_analysis_board_that_needs_no_server(club, visit):
    page = visit(f"{club.site}/game.html?id={club.game}#event-2")
    expect(page.locator(".last-shot .said")).to_contain_text(f"Blue pots ★{NAME}")
    expect(page.locator("main img")).to_have_count(0)
    assert NAME in "".join(ElementTree.parse(saved(page, "Save diagram")).getroot().itertext())
    follow(page, "Try a shot")
    edit(page, "green-1", "In the pot")
    expect_tiddlies(page, 3, 3, 0, 0)
    assert club.failed == []


def test_a_watched_table_keeps_up_and_says_when_the_site_has_stopped(club, visit):
    page = visit(f"{club.site}/")
    follow(page, "Table 1")
    club.server.begin()
    club.server.play(shot("blue-1"))
    club.publisher.update(watching=True)
    expect(page.locator(".score")).to_have_text("5–2")
    expect(page.locator(".commentary")).to_contain_text("Blue brings in")
    page.clock.set_fixed_time(page.evaluate("Date.now()") / 1000 + 600)
    expect(page.locator(".status")).to_have_text("Out of date")
    assert club.failed == []


@pytest.mark.parametrize("address", ["{live}/players/Nobody", "{site}/players.html?id=Nobody"])
def test_an_unknown_player_leads_to_the_list(club, visit, address):
    page = visit(address.format(**vars(club)))
    expect(page.locator(".problem")).to_contain_text("There is no player called Nobody")
    expect(page.get_by_role("link", name="Bo")).to_be_visible()


def pictured_shots(server, game):
    """The squidge-off has pictures too, but no lines in the commentary."""
    pictured = server.request("GET", f"/api/games/{game}/real-mat")
    events = server.request("GET", f"/api/games/{game}")["events"]
    return [index for index in pictured if events[index]["type"] == "shot"]


def test_the_real_mat_shows_live_in_replays_and_on_the_site_while_the_scorer_allows_it(club, visit, tmp_path):
    def expect_picture(page, words):
        expect(page.locator(".real-mat")).to_contain_text(re.compile(f"{words}.* Hands may show"))
        href = page.locator(".real-mat a").get_attribute("href")
        load = "async src => { const each = Object.assign(new Image(), {src}); await each.decode(); return each.width }"
        assert page.evaluate(load, href) > 1800
        return href

    with closing(PageServer("serve", "--camera", files("winkeye") / "demo.mp4", "--data", tmp_path)) as server:
        scorer, page = visit(f"{server.url}/tables/1", scorer=True), visit(f"{server.url}/tables/1", screen=PHONE)
        press(scorer, "Show real mat")
        expect(scorer.get_by_role("dialog")).to_contain_text("hands may show")
        confirm(scorer, "Show it")
        game = server.state()["game_id"]
        while len(events := pictured_shots(server, game)) < 3:
            assert server.state()["camera"]["state"] != "ended"
            page.wait_for_timeout(500)
        expect_picture(page, "The latest clear picture")
        page.locator(f".commentary [data-key='{events[1]}']").click()
        assert expect_picture(page, "As it was then.").endswith(f"/{events[1]}")

        publish(tmp_path, club.root / "club" / "pictured", page_files, pictures=True)
        replay = visit(f"{club.site}/../pictured/game.html?id={game}#event-{events[1]}")
        assert expect_picture(replay, "As it was then.").endswith(f"/{events[1]}.jpg")
        assert club.failed == []

        press(scorer, "Hide real mat")
        confirm(scorer, "Hide it")
        expect(page.locator(".real-mat")).to_be_hidden()
        press(scorer, "Delete the pictures")
        confirm(scorer, "Delete them")
        expect(scorer.locator(".real-mat")).to_be_hidden()


@pytest.mark.parametrize(("name", "words"), [("table", "isn’t in use"), ("tournament", "no such page")])
def test_a_table_or_tournament_that_the_site_lacks_says_so(club, visit, name, words):
    expect(visit(f"{club.site}/{name}.html?id=99").locator("body")).to_contain_text(words)
