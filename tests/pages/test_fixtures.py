"""Fixtures at the organiser's desk and on the players' timers, and the hall's page on a small projector."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.pages.looking import confirm, press, saved
from tests.pages.rig import PHONE, PageServer
from tests.recorder.stand_ins import shot

START, RESULT = {"type": "start", "first": "blue"}, {"type": "result", "score": "5-2"}
NOTE_STRIKES = """() => {
  window.strikes = new Map();
  const { start, stop } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) {
    strikes.set(this, at - this.context.currentTime);
    start.call(this, at);
  };
  OscillatorNode.prototype.stop = function (at) { if (!at) strikes.delete(this); stop.call(this, at); };
}"""


@pytest.fixture(scope="module")
def venue(browser, tmp_path_factory):
    with closing(PageServer("serve", "--tables", 8, "--data", tmp_path_factory.mktemp("data"))) as running:
        yield running


@pytest.fixture
def draw(venue):
    """Makes the only open tournament, in a hall whose first two tables are empty."""

    def make(entrants=(["Ann"], ["Bo"], ["Cy"], ["Di"]), **plan):
        for earlier in venue.request("GET", "/api/tournaments"):
            venue.request("PATCH", f"/api/tournaments/{earlier['id']}", json={"closed": True})
        for table in (1, 2):
            venue.request("POST", f"/api/tables/{table}/games", json={})
        plan = {"name": "Cup", "format": "all_play_all", "entrants": entrants, "tables": 2} | plan
        return venue.request("POST", "/api/tournaments", json=plan)

    return make


@pytest.fixture
def timer(venue, visit):
    return lambda: visit(venue.request("GET", "/api/links")[0]["url"], screen=PHONE)


def begin(venue, fixture, *events):
    state = venue.request("POST", f"/api/tables/{fixture['table']}/games", json={"fixture": fixture["id"]})
    return venue.play(*events, table=fixture["table"]) if events else state


def test_a_fresh_timers_limit_and_result_are_its_fixtures_and_the_next_round_waits(venue, draw, timer):
    first, other, *_ = draw()["fixtures"]
    phone = timer()
    press(phone, "Time limit")
    phone.get_by_label("Minutes").fill("10")
    confirm(phone, "Set the limit")
    expect(phone.get_by_role("timer")).to_contain_text("10:00")
    press(phone, "Type result")
    confirm(phone, "5–2")
    confirm(phone, "Save the result")
    expect(phone.locator(".waits")).to_contain_text("must first play round 1 at table 2")
    assert venue.state()["fixture"].items() >= {"id": first["id"], "status": "played"}.items()
    assert venue.state()["clock"]["limit_s"] == 600
    begin(venue, other, RESULT)
    expect(phone.get_by_role("button", name="Start this fixture")).to_be_visible()


def test_undo_and_new_game_say_what_they_lose_and_a_fixture_can_be_given_back(venue, draw, timer):
    begin(venue, draw()["fixtures"][0], START)
    phone = timer()
    press(phone, "Stop the clock")
    expect(phone.get_by_role("timer")).to_contain_text("paused")
    press(phone, "Undo")
    expect(phone.get_by_role("dialog")).to_contain_text("This wipes the clock")
    phone.goto(f"{venue.url}/tables/1")
    press(phone, "New game")
    expect(phone.get_by_role("dialog")).to_contain_text("It will go back to be played again")
    phone.goto(f"{venue.url}/tables/1/timer")
    press(phone, "Give the fixture back")
    confirm(phone, "Give it back")
    expect(phone.get_by_role("button", name="Start this fixture")).to_be_visible()


def test_the_organiser_settles_fixtures_while_their_table_is_busy(venue, draw, visit, timer):
    made = draw(tables=1)
    venue.begin(3, players={})
    stored = venue.play({"type": "result", "score": "7-0"}, table=3)["game_id"]
    playing = begin(venue, made["fixtures"][0], START)
    desk = visit(f"{venue.url}/tournaments/{made['id']}", scorer=True)
    rows = desk.locator(".round li")
    rows.nth(1).get_by_role("button").click()
    for verb in ("Type result", "6–1", "Save the result"):
        confirm(desk, verb)
    expect(rows.nth(1).locator(".result")).to_have_text("6–1")
    rows.nth(2).get_by_role("button").click()
    confirm(desk, "Use a stored game")
    desk.get_by_label("The game", exact=True).select_option(str(stored))
    desk.get_by_label("Who had blue and red?").select_option("no")
    confirm(desk, "Use this game")
    expect(rows.nth(2).locator(".result")).to_have_text("7–0")
    assert venue.state()["fixture"] == playing["fixture"]

    phone, leaver = timer(), made["fixtures"][0]["blue_red"][0]
    press(desk, "Withdrawal")
    desk.get_by_label("Who is leaving?").select_option(leaver)
    confirm(desk, "Withdraw them")
    expect(rows.first).to_contain_text(f"{leaver} withdrew")
    expect(phone.get_by_role("button", name="Start this fixture")).to_be_visible()
    assert saved(desk, "Save for Excel").read_bytes().startswith(b"PK")


def test_struck_out_games_are_marked_and_individual_pairs_cross_table_is_explained(venue, draw, visit):
    made = draw()
    leaver = begin(venue, made["fixtures"][0], RESULT)["players"]["blue"]
    venue.request("POST", f"/api/tournaments/{made['id']}/withdrawals", json={"player": leaver, "strike": True})
    page = visit(f"{venue.url}/tournaments/{made['id']}")
    expect(page.locator(".round li").first).to_contain_text("Struck out")
    page.goto(venue.url)
    expect(page.locator(".games li")).to_contain_text(["struck out"])
    page.goto(f"{venue.url}/tournaments/{draw(format='individual_pairs')['id']}")
    expect(page.locator(".cross-table")).to_contain_text("twice the total")


def test_a_finalist_and_their_timer_are_led_on_and_the_final_is_not_drawn_twice(venue, draw, visit, timer):
    made = draw([["Ann"], ["Bo"]])
    begin(venue, made["fixtures"][0], RESULT)
    final = {"name": "The final", "format": "match", "games": 1, "top": 2, "tables": [2]}
    venue.request("POST", f"/api/tournaments/{made['id']}/stages", json=final)
    expect(timer().get_by_role("link", name="Next stage: The final")).to_be_visible()
    page = visit(f"{venue.url}/tournaments/{made['id']}", scorer=True)
    press(page, "Next stage")
    expect(page.get_by_role("dialog")).to_contain_text("The final has been drawn")
    page = visit(f"{venue.url}/tournaments/{made['id']}", screen=PHONE)
    page.get_by_label("Show the games of").select_option("Bo")
    page.get_by_role("link", name="See your next game").click()
    expect(page.locator(".next-game")).to_contain_text("Next: table 2")


def test_the_organiser_chooses_columns_and_lines_and_a_late_rating_goes_by_the_field(venue, visit):
    desk = visit(f"{venue.url}/tournaments", scorer=True)
    desk.get_by_label("Name", exact=True).fill("Rated")
    desk.get_by_label("Entrants").fill("Saturday singles\nAnn Lee,York,1400\nBo Chan,Ely,2300\nCy Dunn,Ely,1500")
    expect(desk.locator(".understood")).to_contain_text("Say what each column holds")
    desk.get_by_label("Ann Lee, Bo Chan").select_option("name")
    desk.get_by_label("York, Ely").select_option("other")
    expect(desk.locator(".understood")).to_contain_text("“Saturday singles”, is left out")
    press(desk, "Leave out Cy Dunn")
    expect(desk.locator(".understood")).to_contain_text("Understood: 2 entrants")
    press(desk, "Make the draw")
    press(desk, "Late entry")
    desk.get_by_label("Player or pair").fill("Di Eve (2400)")
    confirm(desk, "Add to the draw")
    expect(desk.locator(".standings tbody tr")).to_have_count(3)
    handicaps = venue.request("GET", desk.url.replace("/tournaments", "/api/tournaments"))["handicaps"]
    assert handicaps == {"Ann Lee": 0, "Bo Chan": 7, "Di Eve": 7}


def test_the_bell_is_set_ahead_and_the_timer_says_when_the_screen_may_lock(venue, draw, timer):
    begin(venue, draw()["fixtures"][0])
    phone = timer()
    # Loopback counts as secure, and a hall's plain HTTP doesn't.
    phone.add_init_script("delete Navigator.prototype.wakeLock")
    phone.reload()
    phone.evaluate(NOTE_STRIKES)
    press(phone, "Blue (")
    expect(phone.locator(".silence")).to_contain_text("can’t keep the screen on")
    ahead_s = phone.evaluate("[...strikes.values()]")
    assert len(ahead_s) == 3
    assert min(ahead_s) > 1000
    press(phone, "Stop the clock")
    expect(phone.locator(".silence")).to_be_hidden()
    assert phone.evaluate("strikes.size") == 0


def test_the_screen_is_kept_on_where_it_can_be_and_again_after_the_page_was_hidden(venue, draw, timer):
    begin(venue, draw()["fixtures"][0])
    phone = timer()
    phone.evaluate("() => { window.locks = []; navigator.wakeLock.request = async () => locks[locks.push({}) - 1]; }")
    press(phone, "Blue (")
    expect(phone.get_by_role("timer")).to_contain_text("left")
    expect(phone.locator(".silence")).to_be_hidden()
    phone.evaluate("() => { locks[0].released = true; document.dispatchEvent(new Event('visibilitychange')); }")
    assert phone.evaluate("locks.length") == 2


def test_eight_tables_and_the_standings_fit_a_small_projector(venue, draw, visit):
    made = draw([[f"Alexandra Smith {n}", f"Benedict Jones {n}"] for n in range(16)], tables=8)
    for fixture in made["fixtures"][:8]:
        begin(venue, fixture, *([START, shot("blue-1")], [RESULT], [START])[fixture["table"] % 3])
    page = visit(venue.url)
    expect(page.locator(".standings tbody tr")).to_have_count(16)
    for width, height in ((1024, 768), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        boxes = [each.bounding_box() for each in page.locator(".table-card, #standings").all()]
        assert len(boxes) == 9
        assert max(box["y"] + box["height"] for box in boxes) <= height
        assert max(box["x"] + box["width"] for box in boxes) <= width
