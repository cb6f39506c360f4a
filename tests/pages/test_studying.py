"""A game on a phone, with its notes, its overlay and its match."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.looking import PILE, confirm, expect_tiddlies, press, wink
from tests.pages.rig import PHONE, PROJECTOR
from tests.recorder.stand_ins import position, shot

MARKUP = '<img src=x onerror="alert(1)"> &amp;'


@pytest.mark.parametrize(("width", "height"), [(390, 720), (844, 390)])
def test_the_score_the_mat_the_shot_and_its_buttons_are_on_screen_together(server, visit, width, height):
    def expect_together():
        for part in (".score", ".stage .mat", ".last-shot .said", "[aria-label='One shot back']"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("scrollY") == 0

    game = server.play({"type": "shot", "position": PILE}, shot("blue-1"), shot("blue-1", "green-1"))["game_id"]
    page = visit(f"{server.url}/tables/1", screen=PHONE | {"viewport": {"width": width, "height": height}})
    expect_together()
    press(page, "One shot back")
    expect_tiddlies(page, 1, 0, 0, 0)
    expect_together()
    page.goto(f"{server.url}/games/{game}#event-0")
    expect_together()
    wink(page, "blue-1").press("Enter")
    expect(page.locator(".inspector")).to_be_in_viewport(ratio=0.99)


def test_a_distant_wink_is_pointed_to_and_zoom_goes_to_the_chosen_one(server, visit):
    far = position("blue-1", "green-1")
    far["winks"][1]["mm"] = [-700, 0]
    server.play({"type": "shot", "position": far})
    page = visit(f"{server.url}/tables/1", screen=PHONE)
    expect(page.locator(".pointer")).to_have_count(1)
    wink(page, "blue-1").press("Enter")
    for _ in range(4):
        press(page, "Zoom in")
    expect(wink(page, "blue-1")).to_be_in_viewport()
    page.locator(".pointer").tap()
    expect(page.locator(".inspector")).to_contain_text("70 cm from the pot")
    expect(wink(page, "green-1")).to_be_in_viewport()


def test_arrow_keys_step_and_the_address_leads_to_the_shot_even_once_the_table_has_moved_on(server, visit):
    game = server.play(shot("blue-1"), shot("blue-1", "green-1"), shot("blue-1", "green-1", "red-1"))["game_id"]
    page = visit(f"{server.url}/tables/1")
    expect(page.locator(".commentary li")).to_have_count(3)
    for key in ("ArrowLeft", "ArrowLeft", "ArrowRight"):
        page.keyboard.press(key)
    expect(page).to_have_url(address := f"{server.url}/tables/1#game-{game}-event-1")
    page.reload()
    expect_tiddlies(page, 1, 1, 0, 0)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"2[45]:\d\d left"))
    server.begin()
    expect(page).to_have_url(f"{server.url}/tables/1")
    page.goto(address)
    expect(page).to_have_url(f"{server.url}/games/{game}#event-1")
    expect_tiddlies(page, 1, 1, 0, 0)


def test_a_note_stays_text_and_stays_with_its_shot_while_play_goes_on(server, visit):
    game = server.play(shot("blue-1"))["game_id"]
    scorer, overlay = visit(f"{server.url}/tables/1", scorer=True), visit(f"{server.url}/tables/1/overlay")
    press(scorer, "Note")
    scorer.get_by_label("One line").fill(MARKUP)
    scorer.get_by_label("Star it").check()
    server.play(shot("blue-1", "green-1"))
    confirm(scorer, "Save")
    expect(scorer.locator(".commentary .said").last).to_have_text(f"Blue brings in a large wink ★{MARKUP}")
    expect(overlay.locator(".shot p")).to_contain_text(["Shot 2: Green brings in", f"Shot 1 ★: {MARKUP}"])
    for page in (scorer, overlay):
        expect(page.locator("main img")).to_have_count(0)
    overlay.goto(f"{server.url}/api/games/{game}/diagram.svg?event=0")
    expect(overlay.locator("text", has_text=MARKUP)).to_have_count(1)


def test_a_cameras_correction_has_a_line_only_if_it_changes_a_count(server, visit):
    seen = {"type": "correction", "by": "camera"}
    page = visit(f"{server.url}/tables/1")
    server.play(
        shot("blue-1"), seen | {"position": position("blue-1")}, seen | {"position": position("blue-1", "red-1")}
    )
    expect(page.locator(".commentary .said")).to_have_text(
        ["On a second look, red has 1, not 0", "Blue brings in a large wink"]
    )


def test_the_overlay_keeps_out_of_the_corners_and_is_directed_by_its_address(server, visit):
    page = visit(f"{server.url}/tables/1/overlay", screen=PROJECTOR)
    expect(page.locator(".bug")).to_be_visible()
    expect(page.locator(".mat")).to_be_hidden()
    server.play(shot("blue-1"))
    expect(page.locator(".mat")).to_be_visible()
    bug, mat = (page.locator(part).bounding_box() for part in (".bug", ".mat"))
    assert min(bug["x"], 1920 - mat["x"] - mat["width"]) > 1920 / 6

    page.goto(f"{page.url}?parts=score&corner=top-left&size=50&delay=soon")
    expect(page.locator(".problem")).to_have_text("For delay, give a number from 0 to 600.")
    expect(page.locator(".score")).to_be_visible()
    expect(page.locator(".mat, .turn, .shot")).to_have_count(0)
    small = page.locator(".bug").bounding_box()
    assert small["width"] == pytest.approx(bug["width"] / 2, abs=2)
    assert max(small["x"], small["y"]) < 20


def test_a_delayed_overlay_gives_nothing_away(server, visit):
    server.play(shot("blue-1"))
    page = visit(f"{server.url}/docs")
    page.clock.install()
    with page.expect_response("**/api/tables/1"):
        page.goto(f"{server.url}/tables/1/overlay?delay=600")
    page.wait_for_timeout(1000)
    expect(page.locator("main")).to_be_hidden()
    page.clock.fast_forward(600_000)
    expect_tiddlies(page, 1, 0, 0, 0)


def test_a_matchs_games_are_numbered_and_linked_by_its_scorecard(own_server, visit):
    plan = {"name": "Final", "format": "match", "games": 3, "entrants": [["Ann"], ["Bo"]]}
    first, second, _ = own_server.request("POST", "/api/tournaments", json=plan)["fixtures"]
    own_server.request("POST", "/api/tables/1/games", json={"fixture": first["id"]})
    own_server.play({"type": "result", "score": "6*-1*"})
    page = visit(f"{own_server.url}/tables/1/overlay")
    expect(page.locator(".scorecard tbody tr")).to_have_text(["Ann6*6", "Bo1*1"])
    own_server.request("POST", "/api/tables/1/games", json={"fixture": second["id"], "first": "blue"})
    own_server.play(shot("blue-1"))
    expect(page.locator(".scorecard")).to_have_count(0)

    page.goto(f"{own_server.url}/tournaments/1")
    expect(page.locator(".scorecard td:last-child")).to_have_text(["8", "6"])
    page.get_by_role("link", name="Game 1").click()
    expect(page.locator("h1")).to_have_text("Game 1 of 3")
    page.get_by_role("link", name="Final").click()
    expect(page.locator("h1")).to_have_text("Final")

    games = []
    for _ in range(2):
        own_server.begin(match="Friendly")
        games.append(own_server.play(shot("blue-1"))["game_id"])
    page.goto(f"{own_server.url}/games/{games[1]}")
    expect(page.locator("h1")).to_have_text("Game 2 of 2")
    page.get_by_role("link", name="The game before").click()
    expect(page).to_have_url(f"{own_server.url}/games/{games[0]}")
