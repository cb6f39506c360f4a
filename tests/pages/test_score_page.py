"""Scoring a photo at /score."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.pages.looking import edit, press, saved, show_reading, take_the_guesses, wink
from tests.pages.rig import PHONE
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, jpeg_of, position
from winkeye.rules.formats.position_json import position_from_json


@pytest.fixture
def page(server, visit):
    return visit(f"{server.url}/score", screen=PHONE)


def upload(page, photo):
    page.get_by_label("Choose a photo").set_input_files(photo)


def tap_corners(page, pixels, width_px):
    picker = page.locator(".corner-picker")
    box = picker.bounding_box()
    for column, row in pixels:
        picker.tap(position={"x": column * box["width"] / width_px, "y": row * box["width"] / width_px})


def test_the_pot_is_one_question_whose_answer_outlasts_a_reload(page, samples):
    expect(page.locator(".tips")).to_contain_text("all four corners")
    upload(page, samples / "hidden-in-pot.jpg")
    question = page.locator(".question").filter(has_text="in the pot?")
    expect(question.get_by_role("img", name="enlarged")).to_be_visible()
    expect(page.locator(".tally[data-doubt]").first).to_be_visible()
    guessed = page.locator(".tiddlies").all_text_contents()

    question.locator("[value='1']").first.check()
    take_the_guesses(page)
    question.get_by_role("button").click()
    expect(question).to_have_count(0)
    answered = page.locator(".tiddlies").all_text_contents()
    assert answered != guessed

    page.reload()
    expect(page.locator(".tiddlies")).to_have_text(answered)
    expect(question).to_have_count(0)
    press(page, "Take back a change")
    expect(page.locator(".tiddlies")).to_have_text(guessed)


def test_a_failed_upload_loses_no_edit_and_the_report_holds_both(page, samples):
    photo = samples / "overhead-1080p.jpg"
    upload(page, photo)
    press(page, "Correct the winks")
    edit(page, "red-1", "In the pot")
    expect(wink(page, "red-1")).to_have_attribute("data-state", "potted")
    press(page, "Done")

    press(page, "Another photo")
    upload(page, {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"no picture"})
    expect(page.locator(".alarms")).to_contain_text("notes.jpg")
    page.route("**/api/score?*", lambda route: route.abort(), times=1)
    press(page, "Try that photo again")
    expect(page.locator(".alarms")).to_contain_text("Check your Wi-Fi")
    press(page, "Back to the last photo")

    with zipfile.ZipFile(saved(page, "Save a report")) as report:
        assert report.read("photo.jpg") == photo.read_bytes()
        read, corrected = (json.loads(report.read(name)) for name in ("as-read.json", "corrected.json"))
    assert [position_from_json(each).wink("red-1").state == "potted" for each in (read, corrected)] == [False, True]


def test_with_no_mat_found_corners_are_asked_for_and_a_line_of_them_is_refused(page):
    upload(page, {"name": "wall.jpg", "mimeType": "image/jpeg", "buffer": jpeg_of(120, (1600, 900))})
    expect(page.get_by_role("dialog", name="No mat was found")).to_be_visible()
    tap_corners(page, [(200 + 400 * n, 450) for n in range(4)], 1600)
    press(page, "Read the mat")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("corners")
    expect(page.locator(".handle")).to_have_count(4)


def test_corners_tapped_in_any_order_give_the_same_counts(page, samples):
    truth = json.loads((samples / "overhead-1080p.json").read_bytes())
    upload(page, samples / "overhead-1080p.jpg")
    expect(page.locator(".score")).to_be_visible()
    found = page.locator(".tiddlies").all_text_contents()

    press(page, "Mark the corners")
    tap_corners(page, [truth["corners_px"][n] for n in (2, 0, 3, 1)], truth["size"][0])
    press(page, "Read the mat")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".tiddlies")).to_have_text(found)


def test_a_close_up_has_a_provisional_score_until_its_pot_and_the_rest_are_counted(page, samples):
    truth = json.loads((samples / "close-up.json").read_bytes())
    upload(page, samples / "close-up.jpg")
    expect(page.locator(".total")).to_contain_text("Provisional")
    expect(page.locator(".pot-card").get_by_role("button")).to_be_disabled()
    for colour in ("blue", "green", "red", "yellow"):
        potted = sum(each["colour"] == colour and each["state"] == "potted" for each in truth["winks"])
        page.locator(".pot-card").get_by_role("group", name=colour).get_by_label(str(potted)).check()
    page.locator(".pot-card").get_by_role("button").click()
    expect(page.locator(".pot-card")).to_have_count(0)
    expect(page.locator(".total")).to_contain_text("Provisional")
    question = page.locator(".question", has_text="doesn't show every wink")
    expect(question.get_by_role("button", name="That’s right")).to_be_disabled()
    take_the_guesses(page)
    question.get_by_role("button", name="That’s right").click()
    expect(question).to_have_count(0)
    expect(page.locator(".score")).to_have_count(1)


def test_a_pot_out_is_scored_from_the_order_of_finishing(server, page):
    show_reading(page, server, position("blue-1", potted=[f"green-{number}" for number in range(1, 7)]))
    press(page, "Give the order")
    for place, colour in (("First", "green"), ("Second", "red"), ("Third", "blue")):
        page.get_by_label(place).select_option(colour)
    press(page, "Give the score")
    expect(page.locator(".score")).to_have_text("2*–5*")
    page.locator(".given").get_by_role("button", name="Take back").click()
    expect(page.locator(".score")).to_have_count(0)


def test_marking_a_close_ups_corners_warns_starts_again_and_can_be_cancelled(server, page):
    reply = show_reading(page, server, position("blue-1", "green-1") | {"doubts": [SQUOP_IN_DOUBT], "whole_mat": False})
    press(page, "Blue on green")
    press(page, "It shows the whole mat")
    expect(page.get_by_role("dialog")).to_contain_text("drops your answers")
    tap_corners(page, [(160, 90)], 320)
    press(page, "Start again")
    expect(page.locator(".handle")).to_have_count(0)

    press(page, "Give me four corners")
    held = []
    page.route("**/api/score?*", lambda route: held.append(route))
    with page.expect_request("**/api/score?*"):
        press(page, "Read the mat")
    with page.expect_event("requestfailed"):
        press(page, "Cancel")
    for route in held:
        route.fulfill(json=reply)
    page.reload()
    expect(page.locator(".given")).to_contain_text("Blue on green")
