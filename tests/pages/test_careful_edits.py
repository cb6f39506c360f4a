"""Corrections by a finger on a small screen, with real touch events."""

import zipfile
from contextlib import closing

import cv2
import pytest
from playwright.sync_api import expect

from tests.pages.looking import PILE, centre, expect_tiddlies, saved, show_reading, state_of, wink
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, MjpegCamera, jpeg_of, position, shot

SIZES = [(320, 568), (390, 720), (844, 390)]
GREEN_OUT = [f"green-{number}" for number in range(1, 7)]


@pytest.fixture(params=SIZES, ids=str)
def touch(request, visit):
    """Opens an address as the scorer."""
    width, height = request.param
    screen = {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}
    return lambda url: visit(url, scorer=True, screen=screen)


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).first.tap()


def edit(page, wink_id, action, other=None):
    page.locator(f".roster [data-key={wink_id}]").tap()
    tap(page, action)
    if other:
        page.locator(f".roster [data-key={other}]").tap()


def two_fingers(page, start, end):
    """Each is a place for both fingers. The first lands and slips before the second comes."""
    expect(page.locator(".shield")).to_have_count(0)
    session = page.context.new_cdp_session(page)

    def send(kind, *places):
        points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(places)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    send("touchStart", start[0])
    send("touchMove", (start[0][0] + 20, start[0][1]))
    send("touchStart", (start[0][0] + 20, start[0][1]), start[1])
    send("touchMove", *start)
    send("touchMove", *end)
    # Fingers that lift while moving start a fling, and the next tap would only stop that.
    page.wait_for_timeout(200)
    send("touchMove", *end)
    send("touchEnd")


def pinch_out(page, x, y):
    two_fingers(page, [(x, y), (x + 60, y)], [(x - 30, y), (x + 90, y)])


def frame(drawing):
    return [float(part) for part in drawing.get_attribute("viewBox").split()]


def replay(page, words):
    page.locator(".commentary button", has_text=words).first.tap()


def test_the_editor_changes_only_what_a_finger_means(server, touch):
    server.play({"type": "shot", "position": PILE})
    page = touch(f"{server.url}/tables/1")
    tap(page, "Edit winks")
    felt, undo = page.locator(".felt"), page.get_by_role("button", name="Take back a change")
    expect(page.locator(".prompt").first).to_be_attached()
    wide = frame(felt)
    x, y = centre(wink(page, "blue-1"))
    pinch_out(page, x, y)
    close = frame(felt)
    assert close[2] < 0.7 * wide[2]
    two_fingers(page, [(x, y), (x + 60, y)], [(x - 40, y), (x + 20, y)])
    assert frame(felt)[0] > close[0]
    expect(undo).to_be_disabled()

    edit(page, "green-1", "Free")
    expect(page.locator(".news:visible")).to_contain_text("Green 0 → 1.")
    expect_tiddlies(page, 1, 1, 0, 4)
    edit(page, "red-1", "Under…", "yellow-3")
    expect(page.locator(".editor:visible").get_by_role("alert").first).to_contain_text("is in the pot")

    before = frame(felt)
    waiting = page.get_by_role("button", name="Not played yet: 4 small red")
    expect(waiting).to_be_in_viewport(ratio=1)
    waiting.tap()
    assert frame(felt) == before
    tap(page, "In the pot")
    expect_tiddlies(page, 1, 1, 3, 4)
    expect(page.locator(".editor:visible .problem:visible")).to_have_count(0)
    for part in (".score", ".felt", ".way >> nth=-1", "text=Redo", "text=Discard"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    place = centre(undo)
    page.touchscreen.tap(*place)
    page.touchscreen.tap(*place)
    expect(page.locator(".shield")).to_have_count(0)
    expect_tiddlies(page, 1, 1, 0, 4)
    tap(page, "Redo")
    expect_tiddlies(page, 1, 1, 3, 4)
    expect(page.locator(".editor:visible .prompt")).to_be_focused()


def test_an_earlier_shot_is_answered_corrected_and_ruled_on_while_the_live_game_is_safe(server, touch):
    doubted = {"doubts": [SQUOP_IN_DOUBT]}
    server.play(shot("blue-1"), shot("blue-1", "green-1", **doubted), shot("blue-1", "green-1", "red-1", **doubted))
    server.play({"type": "pass"})
    page = touch(f"{server.url}/tables/1")
    replay(page, "Green")
    expect(page.locator(".quick button")).to_have_text(["Go to this shot", "Return to the live game"])
    tap(page, "Go to this shot")
    expect(page.get_by_role("button", name="Rule on it")).to_be_in_viewport(ratio=1)
    page.locator(".past-shot").get_by_role("button", name="Apart").tap()
    expect(page.locator(".question")).to_have_count(0)

    tap(page, "Correct it")
    edit(page, "green-1", "In the pot")
    page.get_by_role("button", name="Save shot 2").tap()
    expect(page.locator(".editor:visible")).to_have_count(0)
    expect_tiddlies(page, 1, 3, 0, 0)
    assert state_of(server.state(), "green-1") == "potted"

    page.goto(f"{server.url}/games/{server.state()['game_id']}")
    replay(page, "Red")
    tap(page, "Rule on it")
    page.get_by_role("radio", name="Replay it").tap()
    tap(page, "Save the ruling")
    expect_tiddlies(page, 1, 3, 0, 0)
    expect(page.locator(".commentary li").first).to_contain_text("Yellow passes")
    tap(page, "Take back the last change")
    tap(page, "Take it back")
    expect_tiddlies(page, 1, 3, 1, 0)


def count_of_the_pot(colour, likelihoods):
    def answer(count):
        states = ["potted"] * count + ["unplayed"] * (6 - count)
        winks = [{"id": f"{colour}-{n}", "state": state} for n, state in enumerate(states, 1)]
        return {"label": str(count), "likelihood": likelihoods.get(count, 0), "winks": winks, "squops": [], "apart": []}

    return {"label": colour.capitalize(), "answers": sorted(map(answer, range(7)), key=lambda a: -a["likelihood"])}


def test_a_photos_pot_is_one_card_and_back_stays_on_the_page(server, touch):
    page = touch(f"{server.url}/score")
    odds = {"blue": {1: 0.98}, "green": {0: 0.9, 2: 0.1}, "red": {0: 1}, "yellow": {0: 1}}
    choices = [count_of_the_pot(*each) for each in odds.items()]
    pot = {"kind": "pot", "winks": ["blue-1"], "message": "How many are in the pot?", "choices": choices}
    reply = show_reading(page, server, position(potted=["blue-1"]) | {"doubts": [pot]})
    blue, green = (page.get_by_role("group", name=name, exact=True) for name in ("Blue", "Green"))
    expect(blue.locator("label")).to_have_text(list("0123456"))
    expect(blue.get_by_label("1")).to_be_checked()
    expect(page.get_by_role("button", name="That’s right")).to_be_disabled()

    page.route("**/api/score?*", lambda route: route.fulfill(json=reply), times=1)
    photo = {"name": "pot.jpg", "mimeType": "image/jpeg", "buffer": jpeg_of(9)}
    with page.expect_response("**/api/score?*"):
        page.get_by_label("Add a photo from over the pot").set_input_files(photo)
    expect(page.locator(".sending")).to_be_hidden()

    green.get_by_label("2").tap()
    tap(page, "That’s right")
    expect(page.locator(".state-of-play")).to_contain_text("Green 0 → 6")
    expect(page.locator(".score")).to_be_in_viewport()

    tap(page, "Correct the winks")
    page.go_back()
    expect(page.locator(".editor")).to_be_hidden()
    expect(page.locator(".age")).to_be_hidden()
    page.go_back()
    tap(page, "Back to the last photo")
    expect(page.locator(".age")).to_contain_text("This is an earlier photo")

    tap(page, "Mark the corners")
    expect(page.get_by_text("drops your answers")).to_be_in_viewport(ratio=1)
    picker = page.locator(".corner-picker")
    pinch_out(page, *centre(picker))
    assert frame(picker)[2] < 320
    expect(page.locator(".handle")).to_have_count(0)


def test_an_order_of_finishing_has_no_gap_and_outlasts_an_edit(server, touch):
    page = touch(f"{server.url}/score")
    show_reading(page, server, position("blue-1", potted=GREEN_OUT))
    tap(page, "Give the order")
    page.get_by_label("Second").select_option("red")
    tap(page, "Give the score")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_have_text("Say which colour was first.")
    page.get_by_label("First").select_option("green")
    page.get_by_label("Second").select_option("")
    tap(page, "Give the score")
    expect(page.locator(".state-of-play")).to_contain_text("ranked by their tiddlies")
    expect(page.locator(".score")).to_have_text("1½*–5½*")

    tap(page, "Correct the winks")
    edit(page, "yellow-1", "In the pot")
    expect(page.locator(".score")).to_have_text("0*–7*")
    edit(page, "green-1", "Free")
    tap(page, "Done")
    expect(page.locator(".given")).to_be_hidden()


def test_a_question_that_cannot_change_the_points_waits_to_be_asked_for(server, touch):
    page = touch(f"{server.url}/score")
    reply = show_reading(page, server, position("blue-1", "green-1") | {"doubts": [SQUOP_IN_DOUBT]})
    tap(page, "Another photo")
    reply["doubts"][0]["changes_points"] = False
    page.route("**/api/score?*", lambda route: route.fulfill(json=reply), times=1)
    page.get_by_label("Choose a photo").set_input_files({"name": "a.jpg", "mimeType": "", "buffer": jpeg_of(9)})
    expect(page.get_by_text("Make the counts exact")).to_be_visible()
    expect(page.locator(".question")).to_be_hidden()
    page.get_by_text("Make the counts exact").tap()
    expect(page.locator(".question .meant")).to_have_count(2)


def test_a_repeated_question_is_folded_away_until_the_game_is_over(server, touch):
    server.play(shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]))
    page = touch(f"{server.url}/tables/1")
    expect(page.locator(".questions:visible h2")).to_have_text("1 question for you")

    def repeated(route):
        reply = route.fetch()
        state = reply.json() if reply.status == 200 else None
        route.fulfill(
            response=reply, json=state and state | {"doubts": [d | {"is_repeat": True} for d in state["doubts"]]}
        )

    page.route("**/api/tables/1/stream", lambda route: route.abort())
    page.route("**/api/tables/1", repeated)
    page.reload()
    expect(page.locator(".questions:visible h2")).to_have_text("Doubts that can wait")
    expect(page.locator(".question")).to_be_hidden()
    page.locator("summary:visible", has_text="Still open from earlier shots").tap()
    expect(page.get_by_role("button", name="Apart")).to_be_visible()
    server.play({"type": "end"})
    expect(page.locator(".questions:visible h2")).to_have_text("1 question for you")
    page.unroute_all(behavior="ignoreErrors")


def test_a_photo_is_added_to_a_tables_until_there_are_four_or_play_moves_on(server, touch):
    page = touch(f"{server.url}/tables/1")
    page.add_init_script(
        """const send = fetch;
        window.fetch = (url, options) => {
          if (options?.body instanceof FormData) window.sent = options.body.getAll("photo").map(({ name }) => name);
          return send(url, options);
        };"""
    )
    page.reload()
    read = shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]) | {"type": "correction"}
    page.route("**/photos?*", lambda route: route.fulfill(json=server.play(read)))

    def send(opener, name, verb):
        tap(page, opener)
        page.get_by_label("Photo", exact=True).set_input_files({"name": name, "mimeType": "", "buffer": jpeg_of(9)})
        tap(page, verb)
        expect(page.get_by_role("dialog")).to_have_count(0)

    add = "Add a photo from over the pot"
    send("Use a photo", "a", "Read the photo")
    for name in "bcd":
        send(add, name, "Read them together")
    assert page.evaluate("sent") == list("abcd")
    expect(page.get_by_role("button", name=add)).to_have_count(0)

    send("Use a photo", "e", "Read the photo")
    expect(page.get_by_role("button", name=add)).to_be_visible()
    server.play(read | {"type": "shot"})
    expect(page.get_by_role("button", name=add)).to_have_count(0)


def test_an_upload_is_cancelled_and_four_counts_give_the_score(server, touch):
    page = touch(f"{server.url}/score")
    page.route("**/api/score?*", lambda _: None)
    page.get_by_label("Choose a photo").set_input_files({"name": "a.jpg", "mimeType": "", "buffer": jpeg_of(9)})
    with page.expect_event("requestfailed"):
        tap(page, "Cancel")
    for colour, tiddlies in {"Blue": 7, "Green": 5, "Red": 3, "Yellow": 13}.items():
        page.get_by_label(f"{colour}’s tiddlies").fill(str(tiddlies))
    expect(page.locator(".typed-counts strong")).to_have_text("2–5")
    expect(page.locator(".alarms")).to_be_hidden()


def test_names_that_are_typed_as_play_begins_go_to_the_game_in_play(server, touch):
    game = server.begin(players={}, first=None)["game_id"]
    page = touch(f"{server.url}/tables/1")
    tap(page, "Set up the game")
    page.get_by_role("combobox", name="Blue").fill("Home 7")
    server.play({"type": "start", "first": "red"}, shot("red-1"))
    tap(page, "Start the game")
    expect(page.locator(".side h3").first).to_have_text("Home 7")
    assert server.state()["game_id"] == game


def test_what_would_end_a_game_says_so_and_a_void_one_shows_it(server, touch, visit):
    game = server.play({"type": "start", "first": "blue"})["game_id"]
    page = touch(f"{server.url}/games/{game}")
    tap(page, "Correct the result")
    expect(page.get_by_role("dialog")).to_contain_text("Saving a result ends it")
    page.goto(f"{server.url}/tables/1")
    tap(page, "New game")
    expect(page.get_by_role("dialog")).to_contain_text("isn’t over")
    tap(page, "Cancel")

    server.request("PATCH", f"/api/games/{game}", json={"void": True})
    expect(page.get_by_role("button", name="Pass")).to_be_disabled()
    spectator = visit(f"{server.url}/tables/1")
    expect(spectator.locator(".status")).to_have_text("Void")
    expect(spectator.locator(".turn")).to_have_text("This game is void")


def test_a_result_stays_until_the_next_game_has_a_shot(server, visit):
    server.play({"type": "result", "score": "5-2"})
    server.begin()
    page = visit(f"{server.url}/tables/1")
    expect(page.locator(".last-result")).to_have_text("Last game: Home 1 & Home 2 5–2 Away 1 & Away 2")
    server.play(shot("blue-1"))
    expect(page.locator(".last-result")).to_have_count(0)


def test_a_doubt_that_could_not_change_the_score_says_so_in_the_replay_too(server, visit):
    lead = position("blue-1", "green-1", potted=["blue-2", "blue-3", "green-2", "red-1", "red-2", "red-3"])
    server.play({"type": "shot", "position": lead, "doubts": [SQUOP_IN_DOUBT]})
    page = visit(f"{server.url}/games/{server.state()['game_id']}")
    expect(page.locator(".total")).to_contain_text("The doubts can’t change it")


def test_after_a_restart_the_refusal_goes_and_the_scorer_is_asked_to_resume(own_server, touch):
    own_server.begin()
    own_server.play(shot("blue-1"))
    page = touch(f"{own_server.url}/tables/1")
    expect_tiddlies(page, 1, 0, 0, 0)
    own_server.interrupt()
    tap(page, "Pass")
    expect(page.locator(".quick")).to_contain_text("didn’t answer")
    own_server.start()
    tap(page, "Start the clock again")
    expect(page.get_by_role("timer")).to_contain_text("left")
    expect(page.locator(".quick .problem")).to_be_hidden()


def test_a_rehearsal_passes_on_a_render_and_blames_the_light_on_a_dark_one(own_server, touch, samples):
    image = cv2.imread(str(samples / "hidden-in-pot.jpg"))
    leaning = cv2.ellipse(image.copy(), (image.shape[1] // 3, 0), (260, 1400), 0, 0, 360, (110, 50, 40), -1)
    bright, dark, covered = (cv2.imencode(".jpg", each)[1].tobytes() for each in (image, image // 6, leaning))
    with closing(MjpegCamera()) as camera:
        camera.jpeg = dark
        own_server.request("PUT", "/api/tables/1/camera", json={"source": camera.address})
        page = touch(f"{own_server.url}/tables/1/setup")
        tap(page, "Rehearse for a minute")
        tap(page, "Check it")
        steps = page.locator(".rehearsal li")
        expect(steps.first).to_contain_text("too dark")
        # The camera may have given its first sight of the mat before the rehearsal began.
        before = own_server.state()["event_count"]
        with zipfile.ZipFile(saved(page, "Save a report of the rehearsal")) as report:
            assert "bring_in.jpg" in report.namelist()

        camera.jpeg = bright
        expect(page.locator(".marked [data-state=potted]").first).to_be_attached()
        expect(page.locator(".verdict li", has_text="Light")).to_have_attribute("data-ok", "")
        tap(page, "Check it again")
        expect(steps.first).to_contain_text("✓")
        for step in (1, 2):
            tap(page, "Check it")
            expect(steps.nth(step)).to_contain_text("✓")
        camera.jpeg = covered
        shown = page.locator(".marked image")
        for _ in range(2):
            expect(shown).not_to_have_attribute("href", shown.get_attribute("href"))
        tap(page, "Check it")
        expect(page.locator(".rehearsal")).to_contain_text("Every step passed")
        pinch_out(page, *centre(page.locator(".marked")))
        assert frame(page.locator(".marked"))[2] < image.shape[1]
        assert own_server.state()["event_count"] == before
        assert own_server.state()["last_shot"] is None
