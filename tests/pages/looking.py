"""Finding things on the pages, and positions to put on them."""

import base64

from playwright.sync_api import expect

from tests.recorder.stand_ins import jpeg_of


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def confirm(page, verb):
    page.get_by_role("dialog").get_by_role("button", name=verb).click()


def take_the_guesses(page):
    """On a card of several rows, for those with nothing chosen."""
    rows = page.locator(".question fieldset:visible")
    expect(rows.first).to_be_visible()
    for row in rows.all():
        if not row.locator(":checked").count():
            row.locator("[value='0']").check()


def wink(page, wink_id):
    return page.locator(f".felt [data-key={wink_id}]")


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, wink_id, onto):
    page.mouse.move(*centre(wink(page, wink_id)))
    page.mouse.down()
    page.mouse.move(*centre(wink(page, onto)), steps=3)
    page.mouse.up()


def expect_tiddlies(page, blue, green, red, yellow):
    expect(page.locator(".tiddlies")).to_have_text([str(count) for count in (blue, red, green, yellow)])


def edit(page, wink_id, action, other=None):
    """With the editor open."""
    page.locator(f".roster [data-key={wink_id}]").click()
    page.get_by_role("button", name=action, exact=True).click()
    if other:
        page.locator(f".roster [data-key={other}]").click()


def state_of(state, wink_id):
    return next(each["state"] for each in state["position"]["winks"] if each["id"] == wink_id)


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_text(name).click()
    return download.value.path()


def show_reading(page, server, reading):
    """On /score, as if a photo had been read that way. Returns the server's reply."""
    whole_set = server.request("POST", "/api/score/edit", json={"reading": reading, "changes": [_NO_CHANGE]})
    jpeg = jpeg_of(200)
    picture = {"jpeg": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}", "width_px": 320, "height_px": 180}
    reply = whole_set | {"picture": picture, "px_per_mm": 1}
    page.route("**/api/score?*", lambda route: route.fulfill(json=reply), times=1)
    page.get_by_label("Choose a photo").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg})
    return reply


# An edit lists all 24 winks.
_NO_CHANGE = {"action": "apart", "wink": "yellow-5", "other": "yellow-6"}

PILE = {
    "winks": [
        {"id": "blue-1", "state": "free", "mm": [60, 40]},
        {"id": "green-1", "state": "squopped", "mm": [75, 40]},
        {"id": "red-1", "state": "squopped", "mm": [90, 40]},
        {"id": "yellow-1", "state": "free", "mm": [-70, -30]},
        {"id": "yellow-3", "state": "potted"},
    ],
    "squops": [{"over": "blue-1", "under": "green-1"}, {"over": "green-1", "under": "red-1"}],
}
