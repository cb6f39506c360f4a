"""Results and names, given by a hurried scorer and by two at once."""

import pytest
from playwright.sync_api import expect

from tests.pages.looking import centre, confirm, drag, edit, expect_tiddlies, press
from tests.pages.rig import PHONE
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, jpeg_of, position, shot

PASS = {"type": "pass"}


@pytest.fixture
def page(server, visit):
    return visit(f"{server.url}/tables/1", scorer=True, screen=PHONE)


def refusal(page):
    return page.get_by_role("dialog").get_by_role("alert")


def test_rounds_with_no_camera_end_by_asking_for_the_result(server, page):
    server.play({"type": "turn", "colour": "blue", "round": 5}, PASS)
    expect(page.locator(".status")).to_have_text("Over, with no result")
    expect(page.locator(".score")).to_have_count(0)
    press(page, "Give the result")
    page.get_by_label("Result", exact=True).fill("6.5-0.5")
    confirm(page, "Save the result")
    expect(refusal(page)).to_contain_text("6½–½ isn’t a result that a game normally gives")
    for colour, tiddlies in {"Blue": 7, "Green": 5, "Red": 3, "Yellow": 13}.items():
        page.get_by_label(f"{colour}’s tiddlies").fill(str(tiddlies))
    expect(page.locator(".worked")).to_contain_text("2–5")
    confirm(page, "Save the result")
    expect(page.locator(".total")).to_have_text("Final score2–5")


def test_a_pot_out_is_asked_about_before_its_order_which_must_fit(server, page):
    server.play(shot("blue-1"))
    expect_tiddlies(page, 1, 0, 0, 0)
    press(page, "End game")
    expect(page.get_by_label("First")).to_be_hidden()
    page.get_by_role("radio", name="Yes").check()
    page.get_by_label("First").select_option("red")
    confirm(page, "End the game")
    expect(refusal(page)).to_contain_text("don't show that red has potted out")
    page.get_by_role("radio", name="No").check()
    confirm(page, "End the game")
    expect(page.locator(".total")).to_have_text("Final score5–2")


def test_a_close_up_has_no_result_on_its_games_page_which_voids_and_corrects_it(server, page):
    game = server.play({"type": "end", "position": position("blue-1"), "whole_mat": False})["game_id"]
    expect(page.locator(".calls")).to_contain_text("Mark the corners")
    page.goto(f"{server.url}/games/{game}")
    expect(page.locator(".status")).to_have_text("Over, with no result")
    expect(page.get_by_role("button", name="Confirm the result")).to_have_count(0)
    press(page, "Correct the result")
    confirm(page, "3–4")
    confirm(page, "Save the result")
    expect(page.locator(".score")).to_have_text("3–4")
    expect(page.locator(".veil")).to_be_hidden()
    press(page, "Void")
    confirm(page, "Void the game")
    expect(page.locator(".total")).to_have_text("Void")
    press(page, "Restore the game")
    expect(page.locator(".score")).to_have_text("3–4")
    press(page, "Names")
    page.get_by_label("Game", exact=True).select_option("three")
    page.get_by_label("Squidge-off won by").select_option("red")
    confirm(page, "Save the names")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert (server.state()["mode"], server.state()["first"]) == ("three", "red")


def test_a_lone_players_new_name_makes_no_pair_and_reverts_nobodys_change(server, page):
    game = server.begin(players={"blue": "A", "red": "A", "green": "C", "yellow": "C"})["game_id"]
    expect(page.locator(".side h3")).to_have_text(["A", "C"])
    press(page, "Names")
    page.get_by_role("combobox", name="Blue").fill("B")
    server.request("PATCH", f"/api/games/{game}", json={"players": {"blue": "E", "green": "D", "yellow": "D"}})
    confirm(page, "Save the names")
    expect(refusal(page)).to_contain_text("blue: E")
    confirm(page, "Save the names")
    expect(page.locator(".side h3")).to_have_text(["B", "D"])


def test_a_form_that_is_sent_again_reaches_no_other_shot_or_game(server, page):
    server.play(shot("blue-1"))
    press(page, "Undo")
    server.play(shot("blue-1", "green-1"))
    for _ in range(2):
        with page.expect_response("**/events"):
            confirm(page, "Take it back")
        expect(page.locator("dialog form:not([aria-busy])")).to_contain_text("Cancel, and look again")
    assert server.state()["event_count"] == 2

    confirm(page, "Cancel")
    press(page, "Use a photo")
    page.get_by_label("Photo", exact=True).set_input_files({"name": "a.jpg", "mimeType": "", "buffer": jpeg_of(9)})
    server.begin()
    for _ in range(2):
        with page.expect_response("**/photos?*"):
            confirm(page, "Read the photo")
        expect(page.locator("dialog form:not([aria-busy])")).to_contain_text("a new game has begun")
    assert server.state()["event_count"] == 0


@pytest.mark.parametrize("arrives", [True, False])
def test_a_shot_whose_reply_is_lost_is_saved_once(server, page, arrives):
    def lose(route):
        if arrives:
            route.fetch()
        route.abort()

    press(page, "Edit winks")
    edit(page, "blue-1", "Free")
    page.route("**/events", lose, times=1)
    press(page, "Save as blue’s shot")
    if not arrives:
        expect(page.locator(".editor")).to_contain_text("may or may not be saved")
        page.reload()
    expect(page.locator(".turn")).to_contain_text("Green to play")
    expect(page.locator(".editor")).to_be_hidden()
    assert server.state()["event_count"] == 1


def test_a_double_tap_passes_one_colour_and_answers_one_question_which_can_be_taken_back(server, page):
    # The page's timers are held, so that the second tap comes after the reply yet no later than a finger's would.
    def tap_twice(name, done):
        place = centre(page.get_by_role("button", name=name).first)
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
        page.touchscreen.tap(*place)
        expect(done).to_be_visible()
        page.touchscreen.tap(*place)
        page.clock.resume()
        expect(page.locator(".shield")).to_have_count(0)

    page.clock.install()
    tap_twice("Pass", page.get_by_text("Green to play"))
    second = SQUOP_IN_DOUBT | {"kind": "hidden", "winks": ["red-1"], "message": "Is red there?"}
    second["choices"] = [{"answers": [{**SQUOP_IN_DOUBT["choices"][0]["answers"][0], "apart": []}]}]
    server.play(shot("blue-1", "green-1", "red-1", doubts=[SQUOP_IN_DOUBT, second]))
    tap_twice("Apart", page.locator(".given li"))
    assert server.state()["event_count"] == 3

    press(page, "Apart")
    expect(page.locator(".given li span")).to_have_text(["Is blue on green? Apart", "Is red there? Apart"])
    press(page, "Take back from here")
    expect(page.locator(".question")).to_have_count(2)


def test_whose_turn_keeps_two_shots_and_leaves_the_rounds(server, page):
    server.play({"type": "turn", "colour": "blue", "shots": 2, "round": 1})
    expect(page.get_by_role("timer")).to_contain_text("Round 1")
    press(page, "Whose turn")
    page.get_by_label("Round", exact=True).select_option("")
    confirm(page, "Set the turn")
    expect(page.get_by_role("timer")).to_contain_text("25:00")
    expect(page.locator(".stake")).to_have_text("2 shots")


def test_any_shot_can_be_replayed_for_a_foul_and_undo_reverses_only_that(server, page):
    server.play(shot("blue-1"), shot("blue-1", "green-1"))
    expect_tiddlies(page, 1, 1, 0, 0)
    press(page, "Foul")
    page.get_by_role("radio", name="Replay it").check()
    confirm(page, "Save the ruling")
    expect_tiddlies(page, 1, 0, 0, 0)
    press(page, "Undo")
    confirm(page, "Take it back")
    expect_tiddlies(page, 1, 1, 0, 0)


def test_a_wink_that_is_dragged_behind_a_baseline_is_asked_about(server, visit):
    server.play(shot("blue-1"))
    page = visit(f"{server.url}/tables/1", scorer=True)
    press(page, "Edit winks")
    press(page, "Whole mat")
    drag(page, "blue-1", "red-1")
    page.get_by_role("radio", name="it went off").check()
    confirm(page, "Move the wink")
    press(page, "Save as how the last shot ended")
    expect(page.locator(".stake")).to_have_text("Misses a shot: blue")


def test_the_first_edit_of_a_game_fits_any_phone(page):
    for width, height in ((390, 720), (320, 568), (720, 390), (932, 430)):
        page.set_viewport_size({"width": width, "height": height})
        press(page, "Edit winks")
        assert page.locator(".felt rect").first.bounding_box()["width"] > 240
        edit(page, "blue-1", "Free")
        for part in (".score", ".felt", ".way >> nth=-1", "text=Discard"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        press(page, "Discard")
