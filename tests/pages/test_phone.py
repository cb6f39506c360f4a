"""Chromium as a table's camera, over HTTPS and past its own warning, with a video as its fake camera."""

import time
from contextlib import closing, contextmanager

from playwright.sync_api import expect

from benchmarks.phone import DEMO, FakeCamera, go_past_the_warning, phone_with
from tests.pages.looking import confirm, press
from winkeye.recorder.cameras.video import Video

LOW_BATTERY = "navigator.getBattery = async () => ({ level: 0.1, charging: false })"
FRAME_S = 0.2


class Studio:
    """Each picture stays before the camera until the phone has had a reply, so a busy machine loses none."""

    def __init__(self, camera, phone, image):
        self.camera, self.phone, self.image, self._replies = camera, phone, image, 0
        phone.on("response", self._count)

    def _count(self, response):
        self._replies += "/frames" in response.url

    def play(self, image):
        self.image, replies, due = image, self._replies, time.monotonic() + FRAME_S
        self.hold_until(lambda: self._replies > replies and time.monotonic() >= due, 20)

    def hold_until(self, check, every_ms=200):
        deadline, shown = time.monotonic() + 120, 0
        while not (shown and check()):
            assert time.monotonic() < deadline, "never happened"
            if time.monotonic() - shown > 0.3:
                self.camera.show(self.image)
                shown = time.monotonic()
            self.phone.wait_for_timeout(every_ms)

    def hold_until_shown(self, page, text):
        self.hold_until(page.get_by_text(text).count)


@contextmanager
def studio_for(browser, folder):
    with closing(iter(Video(DEMO))) as frames:
        image = next(frames).image()
    with phone_with(browser.browser_type, camera := FakeCamera(folder / "camera.y4m", image)) as phone:
        yield Studio(camera, phone, image)


def link_from(setup):
    press(setup, "Use a phone")
    return setup.get_by_role("link", name="Open the link here").get_attribute("href")


def test_a_phone_is_aimed_warns_of_its_battery_outlasts_a_restart_and_is_cancelled(
    browser, own_server, visit, tmp_path
):
    setup = visit(f"{own_server.url}/tables/1/setup", scorer=True)
    with studio_for(browser, tmp_path) as studio:
        phone = studio.phone
        phone.add_init_script(LOW_BATTERY)
        go_past_the_warning(phone, link_from(setup))
        studio.hold_until_shown(phone, "Resolution")
        assert phone.url.startswith("https://")
        assert len(phone.locator(".viewfinder polygon").get_attribute("points").split()) == 4
        studio.hold_until_shown(setup, "battery is low")

        # Turned over by a knock, the phone turns its video, and the page turns it back.
        outline = own_server.request("GET", "/api/tables/1/camera")["outline"]
        phone.evaluate("Object.defineProperty(window, 'orientation', { value: 180 }) && 0")
        studio.image = studio.image[::-1, ::-1].copy()
        for _ in range(15):
            studio.play(studio.image)
        assert own_server.request("GET", "/api/tables/1/camera")["outline"] == outline
        assert own_server.state()["view"]["kind"] == "live"

        own_server.kill()
        studio.hold_until_shown(phone, "isn’t answering")
        own_server.start()
        studio.hold_until(lambda: own_server.state()["view"]["kind"] == "live")

        press(setup, "Cancel this link")
        confirm(setup, "Make a new link")
        studio.hold_until_shown(phone, "has been cancelled")
        expect(setup.locator(".alarm").first).to_contain_text("isn't sending pictures yet")


def test_a_phone_follows_the_demo_to_its_result_through_a_lost_connection(browser, own_server, visit, tmp_path):
    setup = visit(f"{own_server.url}/tables/1/setup", scorer=True)
    link = link_from(setup)
    setup.close()
    with studio_for(browser, tmp_path) as studio:
        go_past_the_warning(studio.phone, link)
        studio.hold_until_shown(studio.phone, "Resolution")
        for number, frame in enumerate(Video(DEMO)):
            studio.play(frame.image())
            if number == 500:
                studio.phone.context.set_offline(True)
                studio.hold_until(lambda: own_server.state()["camera"]["state"] == "offline")
                expect(studio.phone.locator(".alarm").first).to_contain_text("isn’t answering")
                studio.phone.context.set_offline(False)
        studio.hold_until(lambda: own_server.state()["phase"] == "over")
    state = own_server.state()
    assert (state["result"]["text"], state["last_shot"]["number"]) == ("2*–5*", 71)
