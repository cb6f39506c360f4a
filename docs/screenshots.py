"""Makes the screenshots in docs/images from the real pages, showing the demo's video and the sample renders.

Run it from the top of the checkout, with Chromium on PATH: `python -m docs.screenshots`. It takes two minutes.
With the argument `tournament` it makes only that page's, which need no video.
"""

import io
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import PIL.Image
import segno
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.pages.rig import LAPTOP, PHONE, PROJECTOR, TOKEN, PageServer, launch
from winkeye.commands.demo import VIDEO

IMAGES = Path(__file__).parent / "images"
SAMPLES = Path(__file__).parent.parent / "sample_images"
MATCH = "Club night"
ENTRY_LIST = "Ann & Bo\nCy and Di\n\nEd/Flo\nGus & Hal\nIvy & Jo\nKit & Lou\nMo & Ned"
PATIENCE_MS = 180_000
# By then the demo's game has piles.
SHOT = 14
SHARP_PHONE = PHONE | {"viewport": {"width": 390, "height": 800}, "device_scale_factor": 1.5}


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, closing(launch(playwright)) as browser:
        with TemporaryDirectory() as data, closing(PageServer("serve", "--tables", 3, "--data", data)) as server:
            shoot_a_tournament(browser, server)
        if sys.argv[1:] == ["tournament"]:
            return
        with (
            TemporaryDirectory() as data,
            closing(PageServer("serve", "--camera", VIDEO, "--tables", 3, "--data", data)) as server,
        ):
            fill_the_hall(server)
            shoot_live_pages(browser, server)
            shoot_a_photo_being_scored(browser, server)


def shoot_a_tournament(browser: Browser, server: PageServer) -> None:
    desk = visit(browser, server, "/tournaments", LAPTOP | {"viewport": {"width": 1100, "height": 1000}}, scorer=True)
    desk.get_by_label("Name", exact=True).fill("Winter pairs")
    desk.get_by_label("Entrants").fill(ENTRY_LIST)
    expect(desk.locator(".understood table")).to_be_visible()
    save("entrants", picture(desk))
    desk.get_by_role("button", name="Make the draw").click()
    expect(desk.locator(".round").first).to_be_visible()
    scores = ("5-2", "1*-6*", "4.5-2.5", "3-4", "6-1", "4-3", None)
    for fixture, score in zip(server.request("GET", "/api/tournaments/1")["fixtures"], scores, strict=False):
        server.request("POST", f"/api/tables/{fixture['table']}/games", json={"fixture": fixture["id"]})
        server.play(
            {"type": "result", "score": score} if score else {"type": "start", "first": "red"}, table=fixture["table"]
        )
    desk.set_viewport_size(LAPTOP["viewport"])
    expect(desk.get_by_role("link", name="In play")).to_be_visible()
    save("tournament", picture(desk))
    desk.close()

    phone = visit(browser, server, f"/join?key={server.request('GET', '/api/links')[0]['key']}", SHARP_PHONE)
    phone.get_by_role("button", name="Time this shot").click()
    timing = picture(phone)
    server.play({"type": "turn", "colour": "green", "round": 3})
    expect(phone.get_by_role("button", name="Green has played")).to_be_visible()
    counting = picture(phone)
    server.play(*[{"type": "pass", "played": True}] * 10)
    expect(phone.get_by_text("What was the result?")).to_be_visible()
    save("timer", side_by_side(timing, counting, picture(phone)))
    phone.close()


def players(table: int) -> dict[str, str]:
    first, second = 2 * table - 1, 2 * table
    return {"blue": f"Home {first}", "red": f"Home {second}", "green": f"Away {first}", "yellow": f"Away {second}"}


def fill_the_hall(server: PageServer) -> None:
    server.request("PATCH", f"/api/games/{server.state()['game_id']}", json={"players": players(1), "match": MATCH})
    photos = {2: ("overhead-4k.jpg", "correction"), 3: ("hidden-in-pot.jpg", "final"), 4: ("club-set.jpg", "final")}
    for (table, (photo, use)), earlier in zip(photos.items(), ("5-2", "1*-6*", "4.5-2.5"), strict=True):
        server.begin(table, players=players(table), match=MATCH)
        server.play({"type": "result", "score": earlier}, table=table)
        server.begin(table, players=players(table), match=MATCH)
        server.play({"type": "start"}, table=table)
        server.request("POST", f"/api/tables/{table}/photos?as={use}", files={"photo": (SAMPLES / photo).read_bytes()})


def shoot_live_pages(browser: Browser, server: PageServer) -> None:
    setup = visit(browser, server, "/tables/1/setup", LAPTOP, scorer=True)
    expect(setup.locator(".checks li").first).to_be_visible()
    expect(setup.locator(".corner-picker image[href]")).to_be_visible()
    save("setup", picture(setup))
    setup.close()
    shoot_the_desk(browser, server)

    pages = {
        "table": visit(browser, server, "/tables/1", PROJECTOR),
        "hall": visit(browser, server, "/", PROJECTOR),
        "overlay": visit(browser, server, "/tables/1/overlay", PROJECTOR),
    }
    phones = [
        visit(browser, server, path, SHARP_PHONE, scorer)
        for path, scorer in (("/tables/1", False), ("/tables/3", True))
    ]
    expect(pages["table"].locator(".commentary .number").get_by_text(str(SHOT), exact=True)).to_be_attached()
    pictures = {name: picture(page) for name, page in pages.items()}
    watching = picture(phones[0])
    for name, each in pictures.items():
        save(name, each.crop(each.getbbox()))

    scorer = phones[1]
    scorer.locator(".questions").evaluate("questions => questions.scrollIntoView()")
    asking = picture(scorer)
    scorer.get_by_role("button", name="Edit winks").click()
    scorer.locator(".roster button", has_text="under").first.click()
    save("phones", side_by_side(watching, asking, picture(scorer)))


def shoot_the_desk(browser: Browser, server: PageServer) -> None:
    """With a hall's address and a laptop's folder, in place of this computer's."""
    url, folder = "http://192.168.1.20:8000", "~/.local/share/winkeye"
    hall = {"lan": True, "on_network": True, "hall_urls": [url], "phones": 3, "awake": "kept", "folder": folder}
    code = {"kind": "spectators", "url": f"{url}/", "qr": segno.make_qr(url).svg_data_uri(light="white", omitsize=True)}
    desk = visit(browser, server, "/", LAPTOP | {"viewport": {"width": 1280, "height": 640}}, scorer=True)
    desk.route("**/api/desk", lambda route: route.fulfill(json=server.request("GET", "/api/desk") | hall))
    desk.route("**/api/desk/codes", lambda route: route.fulfill(json=[code]))
    desk.goto(f"{server.url}/desk")
    expect(desk.get_by_text("Live", exact=True)).to_be_visible()
    save("desk", picture(desk))
    desk.close()


def shoot_a_photo_being_scored(browser: Browser, server: PageServer) -> None:
    page = visit(browser, server, "/score", LAPTOP)
    page.get_by_label("Choose a photo").set_input_files(SAMPLES / "hidden-in-pot.jpg")
    expect(page.locator(".question").first).to_be_visible()
    save("score", picture(page))


def visit(browser: Browser, server: PageServer, path: str, screen: dict[str, Any], scorer: bool = False) -> Page:
    page = browser.new_page(**screen, reduced_motion="reduce", locale="en-GB")
    page.set_default_timeout(PATIENCE_MS)
    if scorer:
        page.request.get(f"{server.url}/scorer?token={TOKEN}")
    page.goto(server.url + path)
    return page


def picture(page: Page) -> PIL.Image.Image:
    return PIL.Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA")


def side_by_side(*pictures: PIL.Image.Image) -> PIL.Image.Image:
    width, height = pictures[0].size
    step = round(width * 1.06)
    sheet = PIL.Image.new("RGBA", (step * (len(pictures) - 1) + width, height))
    for number, each in enumerate(pictures):
        sheet.paste(each, (number * step, 0))
    return sheet


def save(name: str, image: PIL.Image.Image) -> None:
    image.save(IMAGES / f"{name}.webp", quality=88, method=6)


if __name__ == "__main__":
    main()
