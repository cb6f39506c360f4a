"""What a spectator sees at one table."""

import json
import re
from contextlib import closing
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.pages.looking import PILE, centre, confirm, expect_tiddlies, press, saved, wink
from tests.pages.rig import PHONE, PageServer
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, position, shot


def test_shots_arrive_from_the_demo(visit):
    with closing(PageServer("demo")) as demo:
        page = visit(f"{demo.url}/tables/1", motion="no-preference")
        expect(page.locator(".status")).to_have_text("Live")
        expect(page.locator(".commentary .number").filter(has_text="2").first).to_be_visible()
        expect(page.locator(".felt .trace").first).to_be_attached()
        expect(page.locator(".score")).to_be_visible()


def test_a_table_has_no_score_until_it_is_seen(server, visit):
    page = visit(f"{server.url}/tables/1")
    expect(page.locator(".status")).to_have_text("Not yet seen")
    expect(page.locator(".score, .tiddlies")).to_have_count(0)
    expect(page.get_by_role("button", name="Edit winks")).to_have_count(0)

    server.play(shot("blue-1"))
    expect(page.locator(".score")).to_have_text("5–2")
    expect(page.locator(".turn")).to_contain_text("Green to playAway 1")


def test_counts_in_doubt_are_provisional_live_and_in_the_replay(server, visit):
    server.play(shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]))
    page = visit(f"{server.url}/tables/1")
    expect(page.locator(".total")).to_contain_text("Provisional")
    expect(page.locator(".tally[data-doubt]")).to_have_text(["10 to 1"])

    server.play(shot("blue-1", "green-1", "green-2"))
    expect(page.locator(".total")).not_to_contain_text("Provisional")
    press(page, "One shot back")
    expect(page.locator(".total")).to_contain_text("Provisional")


def test_tapping_a_wink_says_what_a_shot_from_it_may_touch(server, visit):
    server.play({"type": "shot", "position": PILE})
    page = visit(f"{server.url}/tables/1", screen=PHONE)
    expect(page.get_by_role("button", name="Blue on green; green on red")).to_be_visible()

    page.touchscreen.tap(*centre(wink(page, "blue-1")))
    expect(page.locator(".inspector")).to_contain_text("It is on large green, which the squidger may go on to touch")
    wink(page, "red-1").press("Enter")
    expect(page.locator(".inspector")).to_contain_text("covered by large green, so it can’t be played")


def test_winks_with_no_known_place_and_cycles_are_drawn_apart_and_named(server, visit):
    ring = ["blue-1", "green-1", "red-1"]
    winks = [{"id": each, "state": "squopped"} for each in ring]
    winks += [{"id": "yellow-1", "state": "free"}, {"id": "yellow-2", "state": "unseen"}]
    squops = [{"over": over, "under": under} for over, under in zip(ring, [*ring[1:], ring[0]], strict=True)]
    server.play({"type": "correction", "position": {"winks": winks, "squops": squops}})
    page = visit(f"{server.url}/tables/1")

    expect(wink(page, "yellow-2")).to_have_accessible_name("Large yellow, not seen")
    drawn = page.locator(".felt .wink").evaluate_all("winks => winks.map(wink => wink.getAttribute('transform'))")
    assert len(set(drawn)) == 24
    assert "NaN" not in page.locator("main").inner_html()
    expect(page.locator(".felt .wink text")).to_have_count(24)


def test_the_view_closes_in_on_a_pile_and_opens_to_the_whole_mat(server, visit):
    server.play({"type": "shot", "position": PILE})
    page = visit(f"{server.url}/tables/1", screen=PHONE)
    expect(wink(page, "yellow-1")).to_be_in_viewport()
    expect(wink(page, "red-6")).not_to_be_in_viewport()
    press(page, "Blue on green")
    expect(wink(page, "yellow-1")).not_to_be_in_viewport()
    press(page, "Whole mat")
    expect(wink(page, "red-6")).to_be_in_viewport()


def test_the_chart_replays_the_game_while_play_goes_on(server, visit):
    server.play(shot("blue-1"), shot("blue-1", "green-1"))
    page = visit(f"{server.url}/tables/1")
    page.get_by_role("slider").press("Home")
    expect(page.locator(".status")).to_have_text("Replay")
    expect_tiddlies(page, 1, 0, 0, 0)

    server.play(shot("blue-1", "green-1", "red-1"))
    expect(page.locator(".commentary li")).to_have_count(3)
    expect_tiddlies(page, 1, 0, 0, 0)
    press(page, "Back to now")
    expect_tiddlies(page, 1, 1, 1, 0)


def test_after_an_undo_a_watcher_sees_what_a_newcomer_sees(server, visit):
    server.play(shot("blue-1"))
    watcher = visit(f"{server.url}/tables/1")
    expect(watcher.locator(".commentary li")).to_contain_text(["Blue"])
    server.play(shot("blue-1", "green-1"), shot("blue-1", "green-1", "red-1"))
    expect(watcher.locator(".commentary li")).to_have_count(3)
    server.play({"type": "undo", "event": 2})
    newcomer = visit(f"{server.url}/tables/1")

    for page in (watcher, newcomer):
        expect(page.locator(".commentary li")).to_have_count(2)
    for part in (".scores", ".felt", ".turn", ".commentary", ".plot svg"):
        assert watcher.locator(part).inner_html() == newcomer.locator(part).inner_html()


def test_free_turns_rounds_and_threats_are_announced(server, visit):
    greens, yellows, blues = ([f"{colour}-{n}" for n in range(1, 7)] for colour in ("green", "yellow", "blue"))
    up = position(*blues, "green-1", "yellow-1", potted=greens[1:] + yellows[1:])
    for under, over in zip(up["winks"][6:8], blues, strict=False):
        under["state"] = "squopped"
        up["squops"].append({"over": over, "under": under["id"]})
    server.play({"type": "correction", "position": up}, {"type": "turn", "colour": "blue", "round": 2, "free_turns": 3})
    page = visit(f"{server.url}/tables/1")
    stakes = ["Green and yellow are squopped up", "3 free turns left", "Pot-out threat: blue"]
    expect(page.locator(".stake")).to_have_text(stakes)
    expect(page.get_by_role("timer")).to_have_text("Round 2 of 5")


def test_the_overlay_is_transparent_and_follows_the_game(server, visit):
    page = visit(f"{server.url}/tables/1/overlay")
    server.play({"type": "shot", "position": PILE})
    expect_tiddlies(page, 1, 0, 0, 4)
    expect(page.locator(".side h3")).to_have_text(["Home 1 & Home 2", "Away 1 & Away 2"])
    expect(wink(page, "blue-1")).to_be_visible()
    for part in ("html", "body", "main"):
        expect(page.locator(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_names_stay_text_in_pages_and_exports(server, visit):
    name = '=<img src=x onerror="alert(1)"></text><script>&amp;'
    server.begin(players={"blue": name, "green": "Away 1"}, match=name)
    game = server.play({"type": "shot", "position": PILE}, {"type": "end"})["game_id"]

    page = visit(f"{server.url}/")
    expect(page.locator(".standings")).to_contain_text(name)
    assert "'=<img" in saved(page, "Save results").read_text(encoding="utf-8-sig")
    for path in ("/", "/tables/1/overlay", f"/games/{game}", "/tables/1"):
        page.goto(server.url + path)
        expect(page.locator(".side h3").first).to_have_text(name)
        expect(page.locator("body script, img[src=x]")).to_have_count(0)

    press(page, "Save diagram")
    page.get_by_label("SVG").check()
    with page.expect_download() as download:
        confirm(page, "Save")
    drawing = ElementTree.parse(download.value.path()).getroot()
    assert name in " ".join(filter(None, (part.text for part in drawing.iter())))
    assert not [part for part in drawing.iter() if re.search("script|img", part.tag)]
    assert sum(part.get("class") == "wink" for part in drawing.iter()) == 5
    assert json.loads(saved(page, "Save game").read_bytes())["players"]["blue"] == name


def test_no_page_is_wider_than_a_small_phone(server, visit):
    long = "W" * 200
    server.begin(players={"blue": long, "green": "M" * 200}, match=long)
    game = server.play(shot("blue-1"), shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]), {"type": "end"})["game_id"]
    page = visit(f"{server.url}/score", scorer=True, screen=PHONE)
    drawn = {
        "/": ".standings td",
        "/tables/1": ".question",
        f"/games/{game}": ".score",
        "/tables/1/setup": ".verdict .hint",
        "/score": ".tips",
        "/docs": "summary:has-text('/stream')",
    }
    for path, last in drawn.items():
        page.goto(server.url + path)
        expect(page.locator(last).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_a_step_that_cannot_be_fetched_is_not_drawn_and_back_to_now_brings_everything_back(server, visit):
    server.play(*[shot("blue-1")] * 12)
    page = visit(f"{server.url}/tables/1", screen=PHONE)
    expect(page.locator(".commentary li")).to_have_count(12)
    press(page, "Whole mat")
    page.route("**/history?*", lambda route: route.abort())
    page.get_by_role("slider").press("Home")
    expect(page.locator(".veil")).to_contain_text("check your Wi-Fi")
    expect(page.locator(".commentary ol")).not_to_have_js_property("scrollTop", 0)
    press(page, "Back to now")
    expect(page.locator(".commentary ol")).to_have_js_property("scrollTop", 0)
    expect(page.locator(".mat[data-chosen]")).to_have_count(0)
