"""From a photo to its score, with the real reader behind the pages."""

import json
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.pages.looking import confirm, edit, expect_tiddlies, press, wink
from tests.pages.rig import PHONE

SMALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 720}}
COLOURS = ("blue", "green", "red", "yellow")
PHOTO, CLOSE_UP, ANOTHER = "night/night-03.jpg", "night/close/night-03.jpg", "night/close/night-04.jpg"
TALL_PILES = "hall/hall-00.jpg"


@pytest.fixture
def truth(shared):
    return json.loads((shared / PHOTO).with_suffix(".json").read_bytes())


@pytest.fixture
def page(server, visit):
    return visit(f"{server.url}/score", screen=SMALL_PHONE)


def read(page, photo):
    with page.expect_response("**/api/score?*") as reply:
        page.get_by_label("Choose a photo").set_input_files(photo)
    expect(page.locator(".pot-card")).to_be_visible()
    return reply.value.json()


def count_the_pot(page, truth):
    card = page.locator(".pot-card")
    potted = Counter(each["colour"] for each in truth["winks"] if each["state"] == "potted")
    for colour in COLOURS:
        card.get_by_role("group", name=colour).get_by_label(str(potted[colour])).check()
    card.get_by_role("button").click()
    expect(card).to_have_count(0)


def expect_the_true_score(page, truth):
    expect_tiddlies(page, **truth["tiddlies"])
    expect(page.locator(".score")).to_have_text("4–3")
    expect(page.locator(".total")).not_to_contain_text("Provisional")


def test_the_pots_card_fits_the_first_screen_and_chooses_only_what_is_nearly_sure(page, shared):
    reading = read(page, shared / PHOTO)
    for colour, choice in zip(COLOURS, reading["doubts"][0]["choices"], strict=True):
        row = page.locator(".pot-card").get_by_role("group", name=colour)
        expect(row.locator(".option")).to_have_text(list("0123456"))
        sure = [each["label"] for each in choice["answers"] if each["likelihood"] >= 0.97]
        expect(row.locator(".option:has(:checked)")).to_have_text(sure)
    expect(page.locator(".pot-card").get_by_role("button")).to_be_disabled()
    expect(page.locator(".pot-card").get_by_role("button")).to_be_in_viewport(ratio=0.5)


def test_each_row_rings_its_own_winks_and_one_that_is_nearly_sure_is_folded(page, shared):
    reading = read(page, shared / TALL_PILES)
    pixels = {each["id"]: each["pixel"] for each in reading["winks"]}
    rows = [row for doubt in reading["doubts"][1:] if len(doubt["choices"]) > 1 for row in doubt["choices"]]
    pairs = [row for row in rows if row["about"]["topic"] == "pair"]
    assert len(pairs) > 1
    drawn = page.locator(".choice, .nearly-sure").evaluate_all(
        """rows => rows.map(row => ({
            label: row.querySelector("legend").textContent,
            rings: [...row.querySelectorAll(".meant")].map(ring => ["cx", "cy"].map(axis => +ring.getAttribute(axis))),
            folded: row.open === false,
        }))"""
    )
    for row in pairs:
        [meant] = [pair for each in row["answers"] for pair in each["apart"]]
        [shown] = [each for each in drawn if sorted(each["rings"]) == sorted(map(pixels.get, meant))]
        assert shown["label"] == row["label"]
        assert shown["folded"] == any(each["likelihood"] >= 0.97 for each in row["answers"])


def test_a_second_photo_is_read_with_the_first_and_one_of_another_position_loses_nothing(page, shared, truth):
    read(page, shared / PHOTO)
    blues = page.locator(".pot-card").get_by_role("group", name="blue")
    blues.get_by_label("3").check()
    page.get_by_label("Add a photo from over the pot").set_input_files(shared / ANOTHER)
    expect(page.locator(".alarms")).to_contain_text("different positions")
    expect(page.locator(".alarms")).to_be_in_viewport()
    expect(blues.get_by_label("3")).to_be_checked()

    page.get_by_label("Add a photo from over the pot").set_input_files(shared / CLOSE_UP)
    expect(page.locator(".state-of-play .worked")).to_have_text("2 photos were read as one.")
    count_the_pot(page, truth)
    expect_the_true_score(page, truth)


def test_the_reading_goes_back_whole_after_an_undo_a_redo_an_edit_and_a_reload(page, shared, truth):
    reading = read(page, shared / PHOTO)
    count_the_pot(page, truth)
    answered = page.locator(".tiddlies").all_text_contents()
    press(page, "Take back a change")
    expect(page.locator(".pot-card")).to_be_visible()
    press(page, "Redo")
    expect(page.locator(".tiddlies")).to_have_text(answered)
    press(page, "Take back a change")

    doubted = {each for doubt in reading["doubts"] for each in doubt["winks"]}
    piled = {squop[end] for squop in reading["squops"] for end in ("over", "under")}
    lone = next(each["id"] for each in reading["winks"] if each["mm"] and each["id"] not in doubted | piled)
    press(page, "Correct the winks")
    with page.expect_request("**/api/score/edit") as editing:
        edit(page, lone, "In the pot")
    assert editing.value.post_data_json["reading"]["doubts"] == reading["doubts"]
    expect(wink(page, lone)).to_have_attribute("data-state", "potted")
    press(page, "Take back a change")
    expect(wink(page, lone)).to_have_attribute("data-state", "free")
    press(page, "Done")

    page.reload()
    with page.expect_request("**/api/score/settle") as settling:
        count_the_pot(page, truth)
    assert settling.value.post_data_json["reading"]["doubts"] == reading["doubts"]
    expect(page.locator(".tiddlies")).to_have_text(answered)


def at_a_table(server, visit, path):
    page = visit(f"{server.url}/tables/1", scorer=True, screen=SMALL_PHONE)
    press(page, "Use a photo")
    page.get_by_role("dialog").get_by_label("Photo", exact=True).set_input_files(path)
    confirm(page, "Read the photo")
    expect(page.locator(".pot-card")).to_be_visible()
    return page


def test_at_a_table_each_row_has_its_own_picture(server, visit, shared):
    page = at_a_table(server, visit, shared / TALL_PILES)
    sources = [each.get_attribute("src") for each in page.locator(".question :is(.choice, .nearly-sure) img").all()]
    assert len({page.request.get(server.url + source).body() for source in sources}) > len(sources) / 2


def test_a_table_takes_two_photos_and_a_count_of_the_pot(server, visit, shared, truth):
    page = at_a_table(server, visit, shared / PHOTO)
    photo = page.get_by_role("dialog").get_by_label("Photo", exact=True)
    before = server.state()["doubts"]
    press(page, "Add a photo from over the pot")
    photo.set_input_files(shared / ANOTHER)
    confirm(page, "Read them together")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("different positions")
    assert server.state()["doubts"] == before

    photo.set_input_files(shared / CLOSE_UP)
    confirm(page, "Read them together")
    expect(page.get_by_role("dialog")).to_have_count(0)
    count_the_pot(page, truth)
    expect_the_true_score(page, truth)
