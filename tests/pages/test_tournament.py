"""A whole tournament, from the pasted list to the winner, as its organiser and players run it."""

import threading
from collections import Counter
from contextlib import closing
from fractions import Fraction

import pytest
import uvicorn
from playwright.sync_api import expect

from tests.pages.looking import confirm, press
from tests.pages.rig import PHONE, PROJECTOR, TOKEN
from tests.recorder.conftest import mjpeg, open_hall, script
from tests.recorder.stand_ins import eventually
from winkeye.api.app import create_app
from winkeye.api.serving.network import listen
from winkeye.api.site import Settings
from winkeye.recorder.cameras.addresses import parse_source
from winkeye.rules.words.notation import parse_points

__all__ = ["mjpeg", "open_hall", "script"]

ENTRY_LIST = "Player 1\tPlayer 2\n\nAnn\tBo\nCy\tDi\nEd\tFlo\nGuss\tHal\n<i>Ivy\tJo\n"


class ScriptedServer:
    """In this process, so that its camera can be a scripted one and a restart costs no imports."""

    def __init__(self, open_hall):
        self._open_hall, self.port = open_hall, 0
        self.start()

    def start(self):
        listener = listen("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        app = create_app(self._open_hall(), Settings(TOKEN, self.url))
        self._server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=0))
        self._thread = threading.Thread(target=self._server.run, args=([listener],))
        self._thread.start()
        eventually(lambda: self._server.started)

    def close(self):
        self._server.should_exit = True
        self._thread.join()


@pytest.fixture
def venue(browser, open_hall, mjpeg):
    """Table 1 has a camera, and table 2 has none."""
    with closing(ScriptedServer(lambda: open_hall(parse_source(mjpeg.address), tables=1))) as server:
        yield server


def sides(page, selector):
    expect(page.locator(selector).first).not_to_contain_text("Blue & red")
    return [side.evaluate("side => side.lastChild.textContent") for side in page.locator(selector).all()]


def test_a_whole_tournament_ends_with_the_standings_that_were_played(venue, visit, script, samples):
    totals = Counter()

    def credit(teams, *points):
        totals.update({team.replace("Guss", "Gus"): Fraction(each) for team, each in zip(teams, points, strict=True)})

    desk = visit(f"{venue.url}/tournaments", scorer=True)
    desk.get_by_label("Name", exact=True).fill("Pairs")
    desk.get_by_label("Entrants").fill(ENTRY_LIST + "ann\tKit")
    expect(desk.locator(".understood")).to_contain_text("Entered more than once: Ann")
    desk.get_by_label("Entrants").fill(ENTRY_LIST)
    expect(desk.locator(".understood")).to_contain_text("Understood: 5 pairs")
    desk.get_by_role("button", name="Make the draw").dblclick()
    expect(desk.get_by_text("Bye: ")).to_have_count(5)

    def play_under_the_camera(round_, wink, *points):
        expect(camera.locator(".billing")).to_contain_text(f"Round {round_}")
        camera.locator(".calls").get_by_role("button", name="Blue").click()
        eventually(lambda: script.heard("knows") == "1")
        script.tell("shot", wink)
        expect(camera.locator(".commentary .number").get_by_text("1", exact=True)).to_be_attached()
        credit(sides(camera, ".side h3"), *points)
        press(camera, "End game")
        confirm(camera, "End the game")
        expect(camera.locator(".status")).to_contain_text("Final")
        eventually(lambda: script.heard("knows") == "3")

    camera = visit(f"{venue.url}/tables/1", scorer=True)
    press(camera, "Start this fixture")
    play_under_the_camera(1, "blue-1", 5, 2)

    # The players of table 2 have only its link.
    phone = visit(desk.request.get(f"{venue.url}/api/links").json()[1]["url"], screen=PHONE)
    phone.get_by_role("button", name="Start this fixture").dblclick()
    press(phone, "Time limit")
    phone.get_by_label("Minutes").fill("0.01")
    confirm(phone, "Set the limit")
    press(phone, "Yellow (")
    expect(phone.get_by_text("Who is playing?")).to_be_visible()
    press(phone, "Red (")
    phone.get_by_role("button", name="Red has played").dblclick()
    expect(phone.locator(".face")).to_contain_text("round 0")
    press(phone, "Yellow has played")
    expect(phone.locator(".face")).to_contain_text("Round 1")
    for _ in range(20):
        assert phone.request.post(f"{venue.url}/api/tables/2/events", data={"type": "pass", "played": True}).ok
    press(phone, "Photograph the mat")
    phone.get_by_label("Photo", exact=True).set_input_files(samples / "overhead-1080p.jpg")
    confirm(phone, "Read the photo")
    credit(sides(phone, ".pair h3"), *map(parse_points, phone.locator(".score").inner_text().split("–")))
    game_id = phone.request.get(f"{venue.url}/api/tables/2").json()["game_id"]
    assert phone.request.post(f"{venue.url}/api/games/{game_id}/confirm").ok

    # The camera takes up its next fixture by itself.
    script.tell("next")
    play_under_the_camera(2, "green-1", 2, 5)
    camera.close()

    # Another phone's tap gets there first.
    phone.route(
        "**/games",
        lambda route: (desk.request.post(route.request.url, data=route.request.post_data), route.continue_()),
    )
    with phone.expect_response("**/games") as refused:
        press(phone, "Start this fixture")
    expect(phone.locator(".billing")).to_contain_text("Round 2")
    expect(phone.locator("[aria-busy]")).to_have_count(0)
    assert (refused.value.status, phone.locator(".problem").inner_text()) == (412, "")
    teams = sides(phone, ".pair h3")

    venue.close()
    expect(phone.locator(".alarms")).to_contain_text("Out of date")
    venue.start()
    expect(phone.locator(".alarms")).to_be_hidden()
    press(phone, "Type result")
    press(phone, "4⅔–2⅓")
    confirm(phone, "Save the result")
    expect(phone.locator(".score")).to_have_text("4⅔–2⅓")
    credit(teams, "14/3", "7/3")
    phone.close()

    press(desk, "Correct a name")
    desk.get_by_label("Player", exact=True).select_option("Guss")
    desk.get_by_label("The right name").fill("Gus")
    confirm(desk, "Correct the name")
    unplayed = desk.locator(".round li:is([data-status=waiting], [data-status=playing])")
    for left, score in zip(range(6, 0, -1), (None, "7–0", "1–6", "5½–1½", "3–4", "7–0"), strict=True):
        expect(unplayed).to_have_count(left)
        teams = unplayed.first.locator(".home, .away").all_inner_texts()
        unplayed.first.get_by_role("button").click()
        if score:
            confirm(desk, "Type result")
            confirm(desk, score)
            confirm(desk, "Save the result")
            credit(teams, *map(parse_points, score.split("–")))
        else:
            confirm(desk, "Forfeit")
            desk.get_by_role("radio").first.check()
            desk.get_by_label("Points for their opponents").fill("4")
            confirm(desk, "Save the forfeit")
            credit(teams, 0, 4)
    expect(unplayed).to_have_count(0)

    desk.get_by_label("Show the games of").select_option("Gus")
    expect(desk.locator(".next-game")).to_contain_text("no more games")
    desk.set_viewport_size(PROJECTOR["viewport"])
    desk.goto(venue.url)
    expect(desk.locator(".verdict")).to_contain_text(totals.most_common(1)[0][0])
    rows = [row.locator("td").all_inner_texts() for row in desk.locator(".standings tbody tr").all()]
    assert {team: (games, parse_points(total)) for _, team, games, _, total in rows} == {
        team: ("4", total) for team, total in totals.items()
    }
