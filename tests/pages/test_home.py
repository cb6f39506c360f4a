"""The hall's page, and past games."""

from playwright.sync_api import expect

from tests.pages.looking import expect_tiddlies, press
from tests.pages.rig import PROJECTOR
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, shot

WHOLLY_IN_VIEW = """rows => rows.flatMap((row, n) => {
  const [own, box] = [row, row.closest(".stack")].map((each) => each.getBoundingClientRect());
  return own.top >= box.top && own.bottom <= box.bottom + 1 ? [n] : [];
})"""
SINGLES = {"blue": "Home 7", "red": "Home 7", "green": "Away 7", "yellow": "Away 7"}


def test_every_table_is_followed_beside_a_qr_code(server, visit):
    server.begin(2)
    page = visit(f"{server.url}/")
    expect(page.locator(".table-card .status")).to_have_text(["Not yet seen"] * 2)
    server.play(shot("blue-1"), table=2)
    expect(page.get_by_role("article", name="Table 2").locator(".score")).to_have_text("5–2")
    expect(page.get_by_role("article", name="Table 1").locator(".score")).to_have_count(0)
    expect(page.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)


def test_standings_follow_a_matchs_results_with_or_without_handicaps(server, visit):
    server.begin(players=SINGLES, match="Handicap cup")
    page = visit(f"{server.url}/", scorer=True)
    page.get_by_label("Match or tournament").select_option("Handicap cup")
    server.play({"type": "result", "score": "3-4"})
    rows = page.locator(".standings tbody tr")
    expect(rows).to_have_text(["1Away 714", "2Home 713"])

    press(page, "Set handicaps")
    page.get_by_label("Away 7").fill("2")
    page.get_by_label("Home 7").fill("0")
    press(page, "Save the handicaps")
    expect(rows).to_have_text(["1Home 714", "2Away 713"])
    page.get_by_label("With handicaps").uncheck()
    expect(rows).to_have_text(["1Away 714", "2Home 713"])


def test_a_past_game_is_replayed_confirmed_and_corrected(server, visit):
    server.begin(players=SINGLES, match="Last week")
    server.play(shot("blue-1"), shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]), {"type": "end"})
    server.begin()
    page = visit(f"{server.url}/?match=Last+week", scorer=True)
    expect(page.locator(".standings")).to_contain_text("Includes 1 provisional result")
    page.locator(".games li").filter(has_text="Provisional").click()

    page.get_by_role("slider").press("Home")
    expect_tiddlies(page, 1, 0, 0, 0)
    press(page, "To the end")
    press(page, "Confirm the result")
    expect(page.locator(".status")).to_have_text("Final")
    press(page, "Correct the result")
    page.get_by_label("Result", exact=True).fill("4.5-2.5")
    press(page, "Save the result")
    expect(page.locator(".score")).to_have_text("4½–2½")
    press(page, "Names")
    page.get_by_role("combobox", name="Red").fill("Home 8")
    press(page, "Save the names")
    expect(page.locator(".side h3").first).to_have_text("Home 7 & Home 8")


def test_a_wrong_address_gets_a_page(server, visit):
    page = visit(f"{server.url}/scorer?token=wrong")
    expect(page.get_by_role("heading")).to_contain_text("isn’t the scorer’s link")
    for path in ("/tables/99", "/games/99999"):
        assert page.goto(server.url + path).status == 404
        expect(page.get_by_role("link", name="All tables and games")).to_be_visible()


def test_a_games_page_retries_and_follows_play(server, visit):
    game = server.play(shot("blue-1"))["game_id"]
    page = visit(f"{server.url}/docs")
    page.clock.install()
    page.route("**/history?*", lambda route: route.abort(), times=1)
    page.goto(f"{server.url}/games/{game}")
    expect(page.locator(".alarms")).to_contain_text("Trying again")
    page.clock.fast_forward(2000)
    expect_tiddlies(page, 1, 0, 0, 0)
    server.play(shot("blue-1", "green-1"))
    page.clock.fast_forward(2000)
    expect_tiddlies(page, 1, 1, 0, 0)


def test_a_projector_turns_the_pages_of_long_standings_and_cuts_no_name_short(server, visit):
    for n in range(12):
        players = {colour: f"{colour} player {n:02} of a long list" for colour in ("blue", "green", "red", "yellow")}
        server.begin(players=players, match="Long list")
        server.play({"type": "result", "score": "5-2"})
    page = visit(f"{server.url}/docs", screen=PROJECTOR)
    page.clock.install()
    page.goto(f"{server.url}/?match=Long+list")
    rows = page.locator(".standings tbody tr")
    expect(rows).to_have_count(48)
    seen = set()
    for _ in range(8):
        seen.update(rows.evaluate_all(WHOLLY_IN_VIEW))
        page.clock.fast_forward(8000)
    assert seen == set(range(48))
    assert page.locator(".side h3").evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")
