import csv
import io
import re
from collections import Counter
from itertools import combinations

import pytest

from tests.api.results import code
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, eventually, shot
from winkeye.following.scoresheet import NextGame
from winkeye.hall.tables.reports import accept, basis_of
from winkeye.recorder.live.camera_reports import CameraState, Report
from winkeye.recorder.watching.outputs import Seen
from winkeye.rules.formats.event_json import event_from_json

FOUR = [["Ann"], ["Bo"], ["Cy"], ["Di"]]
ONE = "/api/tournaments/1"


def ok(reply):
    assert reply.is_success, reply.text
    return reply.json()


def make(scorer, entrants=FOUR, format="all_play_all", **more):
    return ok(scorer.post("/api/tournaments", json={"name": "Cup", "format": format, "entrants": entrants} | more))


def begin(scorer, fixture, table=None):
    return scorer.post(f"/api/tables/{table or fixture['table']}/games", json={"fixture": fixture["id"]})


def play(scorer, fixture, score="5-2"):
    """The side whose name comes first in the alphabet gets the first number."""
    ok(begin(scorer, fixture))
    score = score if fixture["blue_red"] < fixture["green_yellow"] else score[::-1]
    return ok(scorer.post(f"/api/tables/{fixture['table']}/events", json={"type": "result", "score": score}))


def points(scorer, address=ONE):
    return {" & ".join(row["players"]): row["points"] for row in ok(scorer.get(address))["standings"]}


def sheet(scorer, address):
    return list(csv.DictReader(io.StringIO(scorer.get(address).content.decode("utf-8-sig"))))


def test_a_tournament_is_made_once_and_gets_the_tables_that_it_needs(scorer):
    body = {"name": "Pairs", "format": "all_play_all", "entrants": [[f"A{n}", f"B{n}"] for n in range(12)], "tables": 6}
    made = [ok(scorer.post("/api/tournaments", json=body, headers={"Idempotency-Key": key})) for key in "aab"]
    assert [(each["id"], each["name"]) for each in made] == [(1, "Pairs"), (1, "Pairs"), (2, "Pairs (2)")]
    assert len({fixture["id"] for each in made for fixture in each["fixtures"]}) == 132
    assert [state["next_fixture"]["round"] for state in ok(scorer.get("/api/tables"))] == [1] * 6


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"entrants": [["Ann", "Bo"], ["Cy", " ANN"]]}, "more than once: Ann"),
        ({"entrants": [["Ann"]]}, "2 to 64"),
        ({"entrants": [["Ann"], [" "]]}, "blank"),
        ({"format": "match"}, "between two"),
        ({"format": "individual_pairs", "entrants": FOUR[:2]}, "3 to 32"),
    ],
)
def test_an_impossible_tournament_is_refused(scorer, change, cause):
    reply = scorer.post("/api/tournaments", json={"name": "Cup", "format": "all_play_all", "entrants": FOUR} | change)
    assert cause in reply.json()["error"]["message"]


def test_a_fixture_has_at_most_one_result(scorer):
    fixture = make(scorer)["fixtures"][0]
    assert ok(begin(scorer, fixture))["game_id"] == ok(begin(scorer, fixture))["game_id"]
    first = f"/api/games/{play(scorer, fixture)['game_id']}"
    assert code(begin(scorer, fixture, 2)) == "fixture_taken"
    assert code(scorer.put(f"/api/fixtures/{fixture['id']}/forfeit", json={"side": "blue_red"})) == "fixture_taken"
    ok(scorer.patch(first, json={"void": True}))
    play(scorer, fixture, "6-1")
    assert code(scorer.patch(first, json={"void": False})) == "fixture_taken"
    assert sorted(points(scorer).values()) == ["0", "0", "1", "6"]
    assert ok(scorer.get("/api/standings?match=Cup"))["games"] == 1


def test_a_fixture_changes_table_until_its_clock_starts(scorer):
    one, other, *_ = make(scorer)["fixtures"]
    ok(begin(scorer, one))
    ok(scorer.patch(f"/api/fixtures/{one['id']}", json={"table": 2}))
    states = ok(scorer.get("/api/tables"))
    assert [(state["players"], state["next_fixture"]["id"]) for state in states] == [({}, other["id"]), ({}, one["id"])]
    assert code(scorer.patch(f"/api/fixtures/{one['id']}", json={"table": 22})) == "not_found"
    assert "another game" in scorer.patch(f"/api/fixtures/{one['id']}", json={"round": 2}).text
    ok(begin(scorer, one, 1))
    ok(begin(scorer, one, 2))
    ok(scorer.post("/api/tables/2/events", json={"type": "start", "first": "red"}))
    assert [code(begin(scorer, one, 1)), code(begin(scorer, other, 2))] == ["fixture_taken"] * 2


def test_sides_may_change_colours_but_not_players(scorer):
    fixture = make(scorer, FOUR[:2])["fixtures"][0]
    game = f"/api/games/{play(scorer, fixture)['game_id']}"
    assert code(scorer.patch(game, json={"players": {"blue": "Cy"}})) == "bad_game"
    ok(scorer.patch(game, json={"players": {"blue": "Bo", "red": "Bo", "green": "Ann", "yellow": "Ann"}}))
    assert points(scorer) == {"Bo": "5", "Ann": "2"}


def test_a_scorecards_rows_stay_put_and_it_gives_the_total_if_the_game_ended_now(scorer):
    fixtures = make(scorer, FOUR[:2], "match", games=3)["fixtures"]
    play(scorer, fixtures[0], "1-6")
    begin(scorer, fixtures[1])
    potted = {"type": "shot", "colour": "blue", "position": {"winks": [{"id": "blue-1", "state": "potted"}]}}
    ok(scorer.post("/api/tables/1/events", json={"type": "start", "first": "blue"}))
    state = ok(scorer.post("/api/tables/1/events", json=potted))
    assert state["players"]["blue"] == "Bo"
    assert state["scorecard"]["rows"] == [
        {"players": ["Ann"], "points": ["1", None, None], "total": "1", "if_ended_now": "3"},
        {"players": ["Bo"], "points": ["6", None, None], "total": "6", "if_ended_now": "11"},
    ]
    assert [game["status"] for game in ok(scorer.get(ONE))["scorecard"]["games"]] == ["played", "playing", "waiting"]


def test_a_match_keeps_its_total_through_changes_of_colour_and_stops_once_won(scorer):
    fixtures = make(scorer, FOUR[:2], "match", games=7)["fixtures"]
    for fixture, score in zip(fixtures, ("6-1", "3-4", "5-2"), strict=False):
        state = play(scorer, fixture, score)
    assert state["match_line"] == "After game 3 of 7: Ann leads 14–7, 11 points from winning"
    assert ok(begin(scorer, fixtures[3]))["match_line"] == "Game 4 of 7: Ann leads 14–7, 11 points from winning"
    play(scorer, fixtures[3], "7-0")
    assert ok(scorer.post(f"{ONE}/withdrawals", json={"player": "Ann"}))["winner"] == ["Bo"]
    ok(scorer.post(f"{ONE}/entrants", json={"players": ["Ann"]}))
    assert ok(scorer.get(ONE))["winner"] is None
    state = play(scorer, fixtures[4], "4-3")
    assert (state["match_line"], state["next_fixture"]) == ("Ann won the match 25–10", None)
    assert ok(scorer.get(ONE))["winner"] == ["Ann"]


def test_nobody_wins_on_a_provisional_result(scorer):
    ok(begin(scorer, make(scorer, FOUR[:2])["fixtures"][0]))
    for event in ({"type": "start", "first": "blue"}, shot("blue-1", "green-1", "red-1", doubts=[SQUOP_IN_DOUBT])):
        ok(scorer.post("/api/tables/1/events", json=event))
    game_id = ok(scorer.post("/api/tables/1/events", json={"type": "end"}))["game_id"]
    assert ok(scorer.get(ONE)).items() >= {"winner": None, "provisional_games": 1}.items()
    ok(scorer.post(f"/api/games/{game_id}/confirm"))
    assert ok(scorer.get(ONE))["winner"] == ["Ann"]


def test_a_camera_takes_up_each_fixture_and_keeps_it_through_a_warm_up(scorer, hall):
    fixtures = make(scorer, FOUR[:3], tables=1)["fixtures"]

    def sees(*changes):
        changes = tuple(Seen(event_from_json(each, 0)) if isinstance(each, dict) else each for each in changes)
        assert accept(hall.tables[1], Report(CameraState("0"), basis_of(hall.tables[1].stored), changes=changes))
        return ok(scorer.get("/api/tables/1"))["fixture"]["id"]

    start = {"type": "start", "first": "blue"}
    assert sees(start, shot("blue-1")) == sees(NextGame()) == fixtures[0]["id"]
    assert sees(start, shot("blue-1"), {"type": "end", "by": "camera"}, NextGame()) == fixtures[1]["id"]
    assert [each["status"] for each in ok(scorer.get(ONE))["fixtures"]] == ["played", "playing", "waiting"]


@pytest.mark.parametrize(("strike", "total"), [(False, 14 + 5 + 2), (True, 7)])
def test_a_withdrawal_forfeits_the_rest_at_the_opponents_average_or_strikes_everything_out(scorer, strike, total):
    first_round = make(scorer)["fixtures"][:2]
    for fixture in first_round:
        play(scorer, fixture)
    after = ok(scorer.post(f"{ONE}/withdrawals", json={"player": "di", "strike": strike}))
    assert sum(map(int, points(scorer).values())) == total
    assert not any("Di" in each["blue_red"] + each["green_yellow"] for each in after["fixtures"] if not each["score"])
    back = ok(scorer.post(f"{ONE}/entrants", json={"players": ["Di"]}))
    assert Counter(each["status"] for each in back["fixtures"]) == {"played": 2, "waiting": 4}


def test_a_late_entrant_meets_everyone_and_played_games_stand(scorer):
    played = play(scorer, make(scorer)["fixtures"][0])["fixture"]
    fixtures = ok(scorer.post(f"{ONE}/entrants", json={"players": ["Ed"]}))["fixtures"]
    seats = [(each["round"], name) for each in fixtures for name in each["blue_red"] + each["green_yellow"]]
    assert (played in fixtures, len(set(seats))) == (True, len(seats))
    met = sorted(tuple(sorted(each["blue_red"] + each["green_yellow"])) for each in fixtures)
    assert met == list(combinations(["Ann", "Bo", "Cy", "Di", "Ed"], 2))


def test_in_individual_pairs_a_leavers_partners_play_alone_and_a_newcomer_repeats_no_partnership(scorer):
    play(scorer, make(scorer, format="individual_pairs")["fixtures"][0])
    assert sorted(points(scorer).values()) == ["2", "2", "5", "5"]
    fixtures = ok(scorer.post(f"{ONE}/entrants", json={"players": ["Ed"]}))["fixtures"]
    sides = [frozenset(each[side]) for each in fixtures for side in ("blue_red", "green_yellow")]
    assert (len(set(sides)), any("Ed" in side for side in sides)) == (len(sides), True)
    fixtures = ok(scorer.post(f"{ONE}/withdrawals", json={"player": "Ed"}))["fixtures"]
    short = next(each for each in fixtures if len(each["blue_red"] + each["green_yellow"]) == 3)
    assert ok(begin(scorer, short))["mode"] == "three"


def test_the_next_stage_takes_the_leaders_and_may_keep_their_games(scorer):
    final = {"name": "Final", "format": "match", "games": 1, "top": 2, "keep_games": True}
    fixtures = make(scorer)["fixtures"]
    assert "no confirmed result" in scorer.post(f"{ONE}/stages", json=final).text
    for fixture in fixtures:
        play(scorer, fixture)
    assert [row["against"] for row in ok(scorer.get(ONE))["standings"]][1] == [["2"], [], ["5"], ["5"]]
    assert ",".join(sheet(scorer, f"{ONE}/standings.csv")[1].values()) == "2,Bo,3,12,4,no,2,,5,5"
    assert [row["status"] for row in sheet(scorer, f"{ONE}/draw.csv")] == ["played"] * 6
    play(scorer, ok(scorer.post(f"{ONE}/stages", json=final))["fixtures"][0], "1-6")
    assert points(scorer, "/api/tournaments/2") == {"Bo": "8", "Ann": "6"}


def test_a_name_is_corrected_once_and_keeps_its_handicap(scorer):
    made = make(scorer, [["Ann", "B/o"], ["Cy"]], handicaps={"Ann": 2, "B/o": 5})
    assert made["without_handicap"] == ["Cy"]
    ok(scorer.put("/api/handicaps?match=Cup", json={"handicaps": {"Ann": 2, "B/o": 5, "Cy": 6}}))
    play(scorer, made["fixtures"][0], "3-4")
    assert ok(scorer.patch("/api/players/b%2Fo", json={"name": "Bo"})).items() >= {"games": 1, "lost": 1}.items()
    assert points(scorer) == {"Ann & Bo": "17/4", "Cy": "11/4"}
    assert ok(scorer.get("/api/tables/1"))["players"]["red"] == "Bo"
    (row,) = sheet(scorer, "/api/results.csv")
    assert (row["red"], row["blue_red"], row["blue_red_adjusted"]) == ("Bo", "3", "4.25")
    assert code(scorer.patch("/api/players/Bo", json={"name": "Cy", "merge": True})) == "bad_tournament"
    assert code(scorer.get("/api/players/B%2Fo")) == "not_found"


def test_two_spellings_are_merged_only_when_that_is_asked_for(scorer):
    for name in ("Anne", "Ann"):
        ok(scorer.post("/api/tables/1/games", json={"players": {"blue": name, "green": "Bo"}}))
        ok(scorer.post("/api/tables/1/events", json={"type": "result", "score": "5-2"}))
    assert code(scorer.patch("/api/players/Anne", json={"name": "Ann"})) == "name_in_use"
    assert code(scorer.patch("/api/players/Anne", json={"name": "Bo", "merge": True})) == "bad_game"
    assert ok(scorer.patch("/api/players/Anne", json={"name": "Ann", "merge": True}))["points"] == "10"


def test_handicaps_outlast_choosing_a_match_and_correcting_a_game(scorer, game):
    ok(scorer.put("/api/handicaps", json={"handicaps": {"Ann": 4, "Bo": 2}}))
    ok(scorer.post("/api/tables/1/events", json={"type": "result", "score": "5-2"}))
    ok(scorer.patch(game, json={"players": {"blue": "Anne", "red": "Anne"}}))
    table = ok(scorer.get("/api/standings?match=Cup&handicapped=true"))
    assert ([row["points"] for row in table["standings"]], table["without_handicap"]) == (["4", "3"], [])


def test_a_game_takes_any_time_limit_and_keeps_it_in_its_record(scorer):
    state = ok(scorer.post("/api/tables/1/games", json={"limit_s": 600}))
    record = ok(scorer.get(f"/api/games/{state['game_id']}"))
    assert (state["clock"]["limit_s"], record["limit_s"], record["format"]) == (600, 600, 3)
    assert code(scorer.post("/api/tables/1/games", json={"limit_s": 0})) == "bad_game"


def test_a_tables_link_changes_its_present_game_and_is_refused_everywhere_else(scorer, spectator):
    here, elsewhere, *_ = make(scorer)["fixtures"]
    link = ok(scorer.get("/api/links"))[0]
    assert spectator.get(f"/join?key={link['key']}", follow_redirects=False).headers["location"] == "/tables/1/timer"
    assert code(spectator.get(f"/join?key={link['key'].replace('-1-', '-2-')}")) == "bad_link"
    assert code(begin(spectator, elsewhere, 1)) == "unauthorised"
    present = play(spectator, here)["game_id"]
    ok(spectator.patch(f"/api/games/{present}", json={"first": "red"}))
    assert spectator.post("/api/tables/1/games", json={}, headers={"Origin": "http://other.test"}).status_code == 401

    # Game 1 is table 1's, but no longer its present one.
    guarded = {
        (method, re.sub(r"{\w+}", "1", path.replace("{table}", table)))
        for path, methods in ok(spectator.get("/openapi.json"))["paths"].items()
        for method in methods
        for table in "12"
        if (method != "get" and not path.startswith("/api/score")) or re.search("camera|picture|links", path)
    }
    own = {each for each in guarded if re.match("/api/tables/1/(games|events|photos|doubts|answers)", each[1])}
    assert len(guarded - own) > 25
    for headers in ({}, {"Authorization": f"Bearer {link['key']}"}):
        assert {spectator.request(*each, headers=headers).status_code for each in guarded - own} == {401}


def test_a_fault_in_one_tables_clock_is_reported_and_stops_no_other(scorer, hall, monkeypatch, caplog):
    monkeypatch.setattr(hall.tables[1].display, "follow_programme", lambda: 1 / 0)
    assert "table 1's clock" in eventually(hall.notices)[0]
    ok(scorer.post("/api/tables/2/games", json={"limit_s": 0.01}))
    ok(scorer.post("/api/tables/2/events", json={"type": "start", "first": "red"}))
    eventually(lambda: ok(scorer.get("/api/tables/2"))["phase"] == "rounds")
    assert caplog.text.count("Traceback") == 1
