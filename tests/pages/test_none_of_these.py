"""A question with no true answer leads to the editor. The reading is made by hand, so that no photo is read."""

import pytest
from playwright.sync_api import expect

from tests.pages.looking import PILE, edit, press, show_reading, state_of, take_the_guesses
from tests.pages.rig import PHONE


def whereabouts(wink_id):
    def answer(label, state):
        return {
            "label": label,
            "likelihood": 0.5,
            "winks": [{"id": wink_id, "state": state}],
            "squops": [],
            "apart": [],
        }

    answers = [answer("1 not played", "unplayed"), answer("1 free", "free"), {"label": "None of these", "none": True}]
    return {"label": wink_id.split("-")[0].capitalize(), "answers": answers}


OUT_OF_VIEW = {
    "kind": "out_of_view",
    "winks": ["blue-6", "red-6"],
    "message": "Where are the blue and red winks that aren't in the photo?",
    "choices": [whereabouts("blue-6"), whereabouts("red-6")],
}
CLOSE_UP = {"doubts": [OUT_OF_VIEW], "whole_mat": False}


@pytest.fixture
def close_up(server, visit):
    """/score, once a close-up has been sent."""
    whole_set = server.play({"type": "correction", "position": PILE})["position"]
    page = visit(f"{server.url}/score", screen=PHONE)
    show_reading(page, server, whole_set | CLOSE_UP)
    return page


def answer_none_for_red(page):
    page.get_by_role("radio", name="1 free").first.check()
    page.get_by_role("radio", name="None of these").last.check()
    press(page, "That’s right")
    expect(page.locator(".editor:visible")).to_be_visible()


def test_a_close_ups_score_is_provisional_until_its_question_is_answered(close_up):
    expect(close_up.locator(".score")).to_be_visible()
    expect(close_up.locator(".total")).to_contain_text("Provisional")
    take_the_guesses(close_up)
    press(close_up, "That’s right")
    expect(close_up.locator(".state-of-play")).to_contain_text("All 24 winks are accounted for")
    expect(close_up.locator(".total")).not_to_contain_text("Provisional")


def test_none_of_these_leaves_a_photo_provisional_until_the_winks_are_placed(close_up):
    answer_none_for_red(close_up)
    expect(close_up.locator(".total")).to_contain_text("Provisional")
    edit(close_up, "red-6", "In the pot")
    expect(close_up.locator(".state-of-play")).to_contain_text("All 24 winks are accounted for")


def test_none_of_these_opens_the_editor_at_a_table(server, visit):
    server.play({"type": "correction", "position": PILE, **CLOSE_UP})
    page = visit(f"{server.url}/tables/1", scorer=True)
    answer_none_for_red(page)
    assert server.state()["provisional"]
    edit(page, "red-6", "In the pot")
    press(page, "Save the position")
    expect(page.locator(".editor")).to_be_hidden()
    state = server.state()
    assert (state_of(state, "blue-6"), state_of(state, "red-6"), state["provisional"]) == ("free", "potted", False)


def test_an_answer_that_leaves_something_open_brings_up_the_next_question(server, visit):
    where = whereabouts("blue-6") | {"label": "Where is the blue that can't be seen?"}
    counts = [where["answers"][0] | {"label": "0", "then": [where]}, where["answers"][-1]]
    pot = {
        "kind": "pot",
        "winks": ["blue-6"],
        "message": "How many?",
        "choices": [{"label": "Blue", "answers": counts}],
    }
    server.play({"type": "correction", "position": PILE, "doubts": [pot]})
    page = visit(f"{server.url}/tables/1", screen=PHONE, scorer=True)
    press(page, "0 best guess")
    expect(page.locator(".question")).to_contain_text("Where is the blue that can't be seen?")
    assert server.state()["provisional"]
    press(page, "1 free")
    expect(page.locator(".question")).to_have_count(0)
    assert (state_of(server.state(), "blue-6"), server.state()["provisional"]) == ("free", False)
