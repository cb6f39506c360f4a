"""Running a game from a table's page."""

import re

from playwright.sync_api import expect

from tests.pages.looking import PILE, centre, confirm, drag, edit, expect_tiddlies, press, state_of, wink
from tests.pages.rig import PHONE
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, position, shot


def test_a_game_is_run_from_a_phone(server, visit):
    page = visit(f"{server.url}/tables/1", scorer=True, screen=PHONE)
    press(page, "New game")
    expect(page.locator("#players-used option[value='Home 2']")).to_be_attached()
    page.get_by_role("combobox", name="Blue").fill("Home 5")
    page.get_by_role("combobox", name="Green").fill("Away 5")
    confirm(page, "Start the game")
    page.locator(".calls").get_by_role("button", name="Red").click()
    expect(page.locator(".turn")).to_have_text("Red won the squidge-off")
    expect(page.locator(".side h3")).to_have_text(["Home 5", "Away 5"])

    press(page, "Pause")
    expect(page.get_by_role("timer")).to_contain_text("paused")
    press(page, "Pass")
    expect(page.locator(".turn")).to_contain_text("Yellow to play")
    press(page, "Undo")
    confirm(page, "Take it back")
    expect(page.locator(".turn")).to_have_text("Red won the squidge-off")
    press(page, "Whose turn")
    page.get_by_role("radio", name="Green").check()
    confirm(page, "Set the turn")
    expect(page.locator(".turn")).to_contain_text("Green to play")
    press(page, "End game")
    confirm(page, "5½–1½")
    confirm(page, "Save the result")
    expect(page.locator(".total")).to_have_text("Final score5½–1½")


def test_a_correction_reaches_a_second_browser(server, visit):
    server.play({"type": "shot", "position": PILE})
    scorer, spectator = (visit(f"{server.url}/tables/1", scorer=is_scorer) for is_scorer in (True, False))
    press(scorer, "Edit winks")
    edit(scorer, "green-1", "On top of…", "blue-1")
    expect_tiddlies(scorer, 0, 1, 0, 4)
    expect(scorer.locator(".total")).to_contain_text("Not saved yet")
    expect_tiddlies(spectator, 1, 0, 0, 4)

    press(scorer, "Save the position")
    expect_tiddlies(spectator, 0, 1, 0, 4)
    expect(scorer.locator(".editor")).to_be_hidden()


def test_a_wink_is_moved_by_dragging_and_by_the_keyboard(server, visit):
    server.play({"type": "shot", "position": PILE})
    page = visit(f"{server.url}/tables/1", scorer=True)
    press(page, "Edit winks")
    drag(page, "blue-1", "yellow-1")
    expect_tiddlies(page, 1, 1, 0, 3)

    wink(page, "blue-1").focus()
    for _ in range(3):
        page.keyboard.press("Shift+ArrowUp")
    expect_tiddlies(page, 1, 1, 0, 4)
    press(page, "Save the position")
    expect(page.locator(".editor")).to_be_hidden()
    x, y = server.state()["position"]["winks"][0]["mm"]
    assert (round(x / 10), round(y / 10)) == (-7, 0)


def test_a_hidden_wink_is_placed_by_touch(server, visit):
    server.play({"type": "shot", "position": PILE})
    page = visit(f"{server.url}/tables/1", scorer=True, screen=PHONE)
    press(page, "Edit winks")
    edit(page, "yellow-3", "Move to…")
    page.touchscreen.tap(*centre(wink(page, "yellow-1")))
    expect_tiddlies(page, 1, 0, 0, 1)
    press(page, "Apart from large yellow")
    expect_tiddlies(page, 1, 0, 0, 2)
    press(page, "Take back a change")
    expect_tiddlies(page, 1, 0, 0, 1)
    press(page, "Discard")
    expect_tiddlies(page, 1, 0, 0, 4)


def test_a_misread_pot_earns_its_extra_shot(server, visit):
    server.play(shot("blue-1"))
    page = visit(f"{server.url}/tables/1", scorer=True)
    press(page, "Edit winks")
    edit(page, "blue-1", "In the pot")
    press(page, "Save as how the last shot ended")
    expect(page.locator(".turn")).to_contain_text("Blue to play")


def test_an_edit_never_overwrites_a_shot_and_is_not_lost_to_one(server, visit):
    server.play(shot("blue-1"))
    page = visit(f"{server.url}/tables/1", scorer=True)
    press(page, "Edit winks")
    edit(page, "blue-1", "In the pot")
    expect_tiddlies(page, 3, 0, 0, 0)

    def after_a_shot(route):
        server.play(shot("blue-1", "green-1"))
        route.continue_()

    page.route("**/events", after_a_shot, times=1)
    press(page, "Save the position")
    expect(page.locator(".editor")).to_contain_text("The game changed while you were editing")
    assert [state_of(server.state(), each) for each in ("blue-1", "green-1")] == ["free", "free"]

    page.reload()
    press(page, "Carry my changes over")
    press(page, "Save the position")
    expect(page.locator(".editor")).to_be_hidden()
    assert [state_of(server.state(), each) for each in ("blue-1", "green-1")] == ["potted", "free"]


def test_a_second_scorer_is_told_of_the_first_ones_result(server, visit):
    page = visit(f"{server.url}/tables/1", scorer=True)
    press(page, "Type result")
    page.get_by_label("Result", exact=True).fill("4-3")
    server.play({"type": "result", "score": "1-6"})
    expect(page.locator(".score")).to_have_text("1–6")
    confirm(page, "Save the result")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("Nothing was saved.*1–6"))
    assert server.state()["score"]["text"] == "1–6"

    confirm(page, "Save the result")
    expect(page.locator(".score")).to_have_text("4–3")


def test_a_refused_result_is_explained_and_stays_typed(server, visit):
    page = visit(f"{server.url}/tables/1", scorer=True)
    press(page, "Type result")
    page.get_by_label("Result", exact=True).fill("5-3")
    confirm(page, "Save the result")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("add up to 7")
    expect(page.get_by_label("Result", exact=True)).to_have_value("5-3")

    page.get_by_label("Result", exact=True).fill("6-1")
    page.get_by_label("There was a pot-out").check()
    confirm(page, "Save the result")
    expect(page.locator(".score")).to_have_text("6*–1*")
    expect(page.locator(".tiddlies")).to_have_count(0)


def test_a_doubt_is_settled_with_one_tap(server, visit):
    server.play(shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]))
    page = visit(f"{server.url}/tables/1", scorer=True, screen=PHONE)
    page.get_by_role("button", name="Blue on green").tap()
    expect_tiddlies(page, 1, 0, 0, 0)
    expect(page.locator(".questions")).to_be_hidden()
    assert not server.state()["provisional"]


def test_a_shot_out_of_turn_is_accepted_and_stands_after_a_reload(server, visit):
    server.play(shot("red-1", colour="red"))
    page = visit(f"{server.url}/tables/1", scorer=True)
    expect(page.locator(".calls")).to_contain_text("It was blue's turn")
    press(page, "Let it stand")
    expect(page.locator(".calls")).to_be_hidden()
    page.reload()
    expect(page.locator(".turn")).to_contain_text("Yellow to play")


def test_a_wink_is_said_to_have_gone_off(server, visit):
    server.play(shot("blue-1"))
    page = visit(f"{server.url}/tables/1", scorer=True)
    press(page, "Last shot")
    page.get_by_label("Went off the mat").select_option("blue-1")
    confirm(page, "Save")
    expect(page.locator(".stake")).to_have_text("Misses a shot: blue")


def test_a_photo_is_filed_as_final_and_is_provisional_until_confirmed(server, visit, samples):
    page = visit(f"{server.url}/tables/1", scorer=True)
    press(page, "Use a photo")
    page.get_by_label("Photo", exact=True).set_input_files(samples / "hidden-in-pot.jpg")
    confirm(page, "Read the photo")
    expect(page.locator(".status")).to_have_text("Final, not confirmed")
    picture = page.locator(".question img").first
    assert picture.evaluate("async (img) => (await img.decode(), Math.max(img.naturalWidth, img.naturalHeight))") == 480

    press(page, "Confirm the result")
    expect(page.locator(".status")).to_have_text("Final")
    expect(page.locator("[data-doubt]")).to_have_count(0)


def test_a_game_is_ended_with_its_order_of_finishing(server, visit):
    out = [f"{colour}-{n}" for colour in ("green", "red") for n in range(1, 7)]
    server.play({"type": "correction", "position": position("yellow-1", potted=out)})
    page = visit(f"{server.url}/tables/1", scorer=True)
    expect(page.locator(".total")).to_have_text("Scored once the pot-out ends")
    press(page, "End game")
    for place, colour in (("First", "green"), ("Second", "red"), ("Third", "yellow")):
        page.get_by_label(place).select_option(colour)
    confirm(page, "End the game")
    expect(page.locator(".total")).to_have_text("Final score1*–6*")


def test_the_bell_sounds_once_when_time_is_up(server, visit):
    server.play(shot("blue-1"))
    page = visit(f"{server.url}/tables/1", scorer=True)
    # The bell is set ahead. A tone that is stopped with no time given has been called off.
    page.evaluate(
        """() => {
          window.strikes = new Set();
          OscillatorNode.prototype.start = function () { strikes.add(this); };
          OscillatorNode.prototype.stop = function (at) { if (at === undefined) strikes.delete(this); };
        }"""
    )
    page.get_by_role("timer").click()
    page.wait_for_function("() => strikes.size > 0")
    page.evaluate("() => { window.setAhead = [...strikes]; }")

    server.play({"type": "tick", "time_s": 3000})
    expect(page.get_by_role("timer")).to_contain_text("Time is up")
    server.play({"type": "pass"})
    expect(page.locator(".turn")).to_contain_text("Red to play")
    page.wait_for_function("() => !setAhead.some((tone) => strikes.has(tone))")
    assert page.evaluate("strikes.size") == 3
