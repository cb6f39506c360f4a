"""Setting up a camera, with a network camera on loopback that shows a render."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.pages.looking import press
from tests.recorder.stand_ins import PASSWORD, MjpegCamera


def test_only_the_scorer_is_offered_the_set_up(server, visit):
    page = visit(f"{server.url}/tables/1/setup")
    expect(page.locator(".alarm")).to_contain_text("Only the scorer")


def test_a_camera_is_chosen_judged_corrected_and_missed_when_it_stalls(own_server, visit, samples):
    with closing(MjpegCamera()) as camera:
        camera.jpeg = (samples / "overhead-1080p.jpg").read_bytes()
        page = visit(f"{own_server.url}/tables/1/setup", scorer=True)
        page.get_by_label("network camera’s address").fill(camera.address)
        press(page, "Use this address")
        expect(page.locator(".camera-choice")).to_contain_text("1920 × 1080")
        expect(page.locator(".checks b")).to_have_text(["Resolution", "Focus", "Light", "Glare", "Colours", "Winks"])
        expect(page.get_by_label("network camera’s address")).to_have_value("")
        assert PASSWORD not in page.content()

        expect(page.locator(".corner-picker image")).to_have_attribute("width", "1920")
        found = own_server.request("GET", "/api/tables/1/camera")["outline"]
        page.get_by_role("button", name="Corner 1").press("ArrowRight")
        press(page, "Use these corners")
        expect(page.get_by_role("button", name="Use these corners")).to_have_count(0)
        corners = own_server.request("GET", "/api/tables/1/camera")["corners"]
        assert sorted(map(sum, corners)) == pytest.approx(sorted(map(sum, found)), abs=5)

        page.goto(f"{own_server.url}/tables/1")
        expect(page.locator(".status")).to_have_text("Live")
        camera.flowing.clear()
        expect(page.locator(".status")).to_contain_text("Not live")
        expect(page.locator(".alarms .alarm")).to_be_visible()
        camera.flowing.set()
        expect(page.locator(".status")).to_have_text("Live")


def test_a_table_is_given_another_size_of_mat(server, visit):
    page = visit(f"{server.url}/tables/2/setup", scorer=True)
    for typed, shown in (("150 x 90 cm", "1500 × 900 mm"), ("", "1828.8 × 914.4 mm")):
        page.get_by_label("The mat’s size").fill(typed)
        press(page, "Use this size")
        expect(page.locator(".mat-size")).to_contain_text(shown)
