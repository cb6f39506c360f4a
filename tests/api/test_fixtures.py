"""Fixtures and tables: results that need no table, who may start what, and what a table's link may change."""

import pytest

from tests.api.results import code
from tests.api.test_tournaments import FOUR, ONE, begin, make, ok, play, points

START, RESULT = {"type": "start", "first": "blue"}, {"type": "result", "score": "5-2"}


@pytest.fixture
def link(scorer, spectator):
    """Table 1's."""
    spectator.headers["Authorization"] = f"Bearer {ok(scorer.get('/api/links'))[0]['key']}"
    return spectator


def state(client, table=1):
    return ok(client.get(f"/api/tables/{table}"))


def add(client, event, table=1):
    return client.post(f"/api/tables/{table}/events", json=event)


def type_result(scorer, fixture, score="5-2", headers=None, **more):
    return scorer.post(f"/api/fixtures/{fixture['id']}/result", json={"score": score, **more}, headers=headers)


def now(scorer, fixture):
    return next(each for each in ok(scorer.get(ONE))["fixtures"] if each["id"] == fixture["id"])


def friendly(client, blue="Ann", green="Bo", table=1, **more):
    body = {"players": {"blue": blue, "red": blue, "green": green, "yellow": green}, **more}
    return client.post(f"/api/tables/{table}/games", json=body)


@pytest.mark.parametrize("event", [START, {"type": "end"}])
def test_a_typed_result_leaves_the_game_at_its_table_alone(scorer, event):
    first, _, later, *_ = make(scorer, tables=1)["fixtures"]
    ok(begin(scorer, first))
    before = ok(add(scorer, event))
    for _ in range(2):
        ok(type_result(scorer, later, headers={"Idempotency-Key": "once"}))
    assert state(scorer)["fixture"] == before["fixture"]
    assert now(scorer, later).items() >= {"status": "played", "table": 1}.items()
    assert code(type_result(scorer, later, "6-1")) == "fixture_taken"


def test_a_typed_result_goes_into_the_fixtures_own_game(scorer):
    fixture = make(scorer)["fixtures"][0]
    ok(begin(scorer, fixture))
    ok(add(scorer, START))
    assert code(type_result(scorer, fixture, blue_red=fixture["green_yellow"])) == "fixture_taken"
    ok(type_result(scorer, fixture, blue_red=fixture["blue_red"]))
    assert state(scorer)["result"]["text"] == "5–2"


def test_a_paper_result_counts_though_it_is_typed_after_a_withdrawal(scorer):
    fixture = make(scorer, format="individual_pairs")["fixtures"][1]
    leaver = fixture["blue_red"][0]
    ok(type_result(scorer, ok(scorer.get(ONE))["fixtures"][0], "3½-3½"))
    ok(scorer.post(f"{ONE}/withdrawals", json={"player": leaver}))
    ok(type_result(scorer, fixture, as_drawn=True))
    assert points(scorer)[leaver] == "17/2"


def test_a_stored_game_settles_a_fixture_once(scorer):
    ok(scorer.post("/api/tables/2/games", json={}))
    game = ok(add(scorer, RESULT, 2))["game_id"]
    one, other, *_ = make(scorer)["fixtures"]
    ok(begin(scorer, one))
    ok(scorer.patch(f"/api/games/{ok(add(scorer, START))['game_id']}", json={"void": True}))
    address = f"/api/fixtures/{one['id']}/game"
    assert "who had blue and red" in scorer.post(address, json={"game": game}).text
    ok(scorer.post(address, json={"game": game, "swapped": True}))
    assert points(scorer)[one["green_yellow"][0]] == "5"
    assert code(scorer.post(f"/api/fixtures/{other['id']}/game", json={"game": game})) == "fixture_taken"
    assert code(scorer.patch(f"/api/games/{state(scorer)['game_id']}", json={"void": False})) == "fixture_taken"


def test_a_stored_games_names_say_who_had_which_colours(scorer):
    ok(friendly(scorer, "bo", "Anne"))
    game = ok(add(scorer, RESULT))["game_id"]
    ok(scorer.post(f"/api/fixtures/{make(scorer, FOUR[:2])['fixtures'][0]['id']}/game", json={"game": game}))
    assert points(scorer) == {"Bo": "5", "Ann": "2"}


def test_a_time_limit_set_at_an_empty_table_is_its_fixtures(scorer, link):
    fixture = make(scorer)["fixtures"][0]
    ok(link.patch(f"/api/games/{state(link)['game_id']}", json={"limit_s": 600}))
    assert ok(begin(link, fixture))["clock"]["limit_s"] == 600


def test_nobody_is_started_at_two_tables_or_before_their_earlier_round(scorer, link):
    here, there, *later = make(scorer)["fixtures"]
    second = next(each for each in later if each["table"] == 1)
    play(link, here)
    assert "must first play round 1 at table 2" in state(link)["next_waits"]
    assert "must first play round 1 at table 2" in begin(link, second).text
    ok(begin(scorer, there))
    assert "must first finish at table 2" in begin(scorer, second).text
    ok(add(scorer, RESULT, 2))
    assert ok(begin(link, second))["fixture"]["round"] == 2


def test_a_withdrawal_in_mid_game_forfeits_it_and_frees_the_table(scorer):
    fixture = make(scorer, tables=1)["fixtures"][0]
    ok(begin(scorer, fixture))
    ok(add(scorer, START))
    ok(scorer.post(f"{ONE}/withdrawals", json={"player": fixture["blue_red"][0]}))
    ok(begin(scorer, state(scorer)["next_fixture"]))
    assert now(scorer, fixture)["forfeited_by"] == "blue_red"


def test_the_next_stage_is_drawn_twice_only_when_that_is_asked_for(scorer):
    final = {"name": "Final", "format": "match", "games": 1, "top": 2}
    play(scorer, make(scorer, FOUR[:2])["fixtures"][0])
    ok(scorer.post(f"{ONE}/stages", json=final))
    assert state(scorer)["next_stage"]["name"] == "Final"
    assert code(scorer.post(f"{ONE}/stages", json=final)) == "stage_drawn"
    ok(scorer.post(f"{ONE}/stages", json=final | {"again": True}))
    assert [stage["name"] for stage in ok(scorer.get(ONE))["next_stages"]] == ["Final", "Final (2)"]


def test_a_correction_reaches_a_final_that_kept_the_game(scorer):
    game = play(scorer, make(scorer, FOUR[:2])["fixtures"][0])["game_id"]
    ok(scorer.post(f"{ONE}/stages", json={"name": "F", "format": "match", "games": 1, "top": 2, "keep_games": True}))
    ok(scorer.post(f"/api/games/{game}/events", json={"type": "result", "score": "7-0"}))
    assert sorted(points(scorer, "/api/tournaments/2").values()) == ["0", "7"]


@pytest.mark.parametrize("who", ["link", "scorer"])
def test_renaming_in_a_friendly_game_changes_no_tournament(scorer, who, request):
    client = request.getfixturevalue(who)
    fixtures = make(scorer, handicaps={"Ann": 7, "Bo": 1})["fixtures"]
    play(scorer, next(each for each in fixtures if {*each["blue_red"], *each["green_yellow"]} == {"Bo", "Cy"}))
    before = ok(scorer.get(ONE))
    game = ok(friendly(client, "Ann", "Flo"))["game_id"]
    ok(client.patch(f"/api/games/{game}", json={"players": {"blue": "Cy", "red": "Cy"}}))
    assert ok(scorer.get(ONE)) == before


def test_a_link_cannot_undo_the_organisers_correction(scorer, link):
    fixture = make(scorer)["fixtures"][0]
    game = f"/api/games/{play(link, fixture)['game_id']}"
    ok(add(link, {"type": "result", "score": "4-3"}))
    ok(scorer.post(f"{game}/events", json={"type": "result", "score": "1-6"}))
    (home,), (away,) = fixture["blue_red"], fixture["green_yellow"]
    for attempt in (
        add(link, {"type": "undo", "event": state(link)["last_event"]["event"]}),
        add(link, RESULT),
        link.patch(game, json={"void": True}),
        link.patch(game, json={"players": {"blue": away, "red": away, "green": home, "yellow": home}}),
    ):
        assert code(attempt) == "organiser_only"
    assert state(link)["result"]["text"] == "1–6"


def test_a_link_cannot_restore_a_game_that_the_organiser_voided(scorer, link):
    game = f"/api/games/{play(link, make(scorer)['fixtures'][0])['game_id']}"
    ok(scorer.patch(game, json={"void": True}))
    assert code(link.patch(game, json={"void": False})) == "organiser_only"


def test_a_link_puts_no_game_into_another_events_results(scorer, link):
    make(scorer)
    ok(friendly(scorer, table=2, match="League"))
    game = f"/api/games/{ok(friendly(link, match='Ours'))['game_id']}"
    for match in ("cup", "League"):
        assert code(friendly(link, match=match)) == "organiser_only"
        assert code(link.patch(game, json={"match": match})) == "organiser_only"
    assert ok(friendly(link, match="Ours"))["match"] == "Ours"


def test_a_name_is_one_player_however_its_accents_and_apostrophes_are_encoded(scorer):
    for name in ("Zoë O'Neil", "Zoe\u0308 O’Neil"):
        ok(friendly(scorer, name))
        ok(add(scorer, RESULT))
    assert [row["games"] for row in ok(scorer.get("/api/standings"))["standings"]] == [2, 2]


def test_a_late_entrants_rating_goes_by_the_fields_mean(scorer):
    field = ok(scorer.post("/api/entrants", json={"text": "Ann (1400)\nBo (1850)\nCy (2300)"}))
    make(scorer, field["entrants"], handicaps=field["handicaps"], mean_rating=field["mean_rating"])
    assert ok(scorer.post("/api/entrants", json={"text": "Di (2400)", "tournament": 1}))["handicaps"] == {"Di": 7}
    assert code(scorer.post("/api/entrants", json={"text": "Di (2400)"})) == "bad_entrants"


def test_the_draw_takes_what_the_preview_did_and_the_preview_says_what_it_would_not(scorer):
    text = "\u202aAnn\u202c\u2066 Lee\x7f\nBo\u009b Chan & Cy\u2028Di"
    assert (
        "are a pair" in ok(scorer.post("/api/entrants", json={"text": text, "format": "individual_pairs"}))["problem"]
    )
    understood = ok(scorer.post("/api/entrants", json={"text": text, "format": "all_play_all"}))
    assert make(scorer, understood["entrants"])["entrants"] == [["Ann Lee"], ["Bo Chan", "Cy"], ["Di"]]
