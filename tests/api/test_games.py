import csv
import io

from tests.recorder.stand_ins import SQUOP_IN_DOUBT, eventually, shot


def finish(scorer, score, **heading):
    game_id = scorer.post("/api/tables/2/games", json=heading).json()["game_id"]
    assert (
        scorer.post("/api/tables/2/events", json={"type": "result", "score": score}).json()["view"]["kind"] == "final"
    )
    return f"/api/games/{game_id}"


def points(client, **query):
    return {row["player"]: row["text"] for row in client.get("/api/standings", params=query).json()["standings"]}


def test_standings_go_by_match_and_leave_out_unnamed_and_unfinished_games(scorer, spectator, game):
    finish(scorer, "5-2", match="Cup", players={"blue": "Ann", "green": "Bo"})
    finish(scorer, "4 1/2-2 1/2", match="cup ", players={"blue": "Bo", "green": "Ann"})
    finish(scorer, "7-0", match="League", players={"blue": "Ann", "green": "Cy"})
    warm_up = finish(scorer, "7-0", match="Cup")
    assert points(spectator, match="Cup") == {"Ann": "7½", "Bo": "6½"}
    assert points(spectator)["Ann"] == "14½"
    scorer.patch(warm_up, json={"players": {"red": "Bo", "yellow": "Ann"}})
    assert points(spectator, match="Cup")["Bo"] == "13½"
    assert spectator.get("/api/names").json() == {"players": ["Bo", "Ann", "Cy"], "matches": ["Cup", "League"]}


def test_handicaps_are_kept_for_a_match_and_are_optional(scorer):
    finish(scorer, "3-4", match="Cup", players={"blue": "Ann", "red": "Bo", "green": "Cy"})
    scorer.put("/api/handicaps?match=Cup", json={"handicaps": {"Ann": 2, "Bo": 5, "Cy": 6}})
    assert points(scorer, match="Cup", handicapped=True) == {"Ann": "4¼", "Bo": "4¼", "Cy": "2¾"}
    assert points(scorer, match="Cup")["Cy"] == "4"


def test_a_past_games_name_and_result_can_be_corrected_but_not_over_anothers_edit(scorer):
    past = finish(scorer, "5-2", match="Cup", players={"blue": "Anm", "green": "Bo"})
    present = scorer.post("/api/tables/2/games", json={}).json()
    headers = {"If-Match": scorer.get(past).headers["etag"]}
    assert scorer.patch(past, json={"players": {"Blue": "Ann"}}, headers=headers).json()["match"] == "Cup"
    result = {"type": "result", "score": "1*-6*"}
    assert scorer.post(f"{past}/events", json=result, headers=headers).status_code == 412
    assert scorer.post(f"{past}/events", json=result).json()["result"]["text"] == "1*–6*"
    assert points(scorer) == {"Bo": "6", "Ann": "1"}
    eventually(lambda: scorer.get("/api/tables/2").json()["last_game"]["result"]["text"] == "1*–6*")
    now = scorer.get("/api/tables/2").json()
    assert now == present | {"version": now["version"], "last_game": now["last_game"]}


def test_naming_the_present_game_shows_on_its_table(scorer, game):
    scorer.patch(game, json={"players": {"red": "Cy", "yellow": ""}})
    assert scorer.get("/api/tables/1").json()["players"] == {"blue": "Ann", "green": "Bo", "red": "Cy"}


def test_a_result_with_open_doubts_is_provisional_until_it_is_confirmed(scorer, game):
    scorer.post("/api/tables/1/events", json=shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]))
    score = scorer.post("/api/tables/1/events", json={"type": "end"}).json()["score"]
    scorer.post("/api/tables/1/games", json={})
    assert scorer.get("/api/standings").json()["provisional_games"] == 1
    summary = scorer.post(f"{game}/confirm").json()
    assert (summary["provisional"], summary["result"]["text"]) == (False, score["text"])


def test_games_are_paged_newest_first(scorer):
    games = [finish(scorer, "4-3") for _ in range(3)]
    page = scorer.get("/api/games?limit=2&offset=1").json()
    assert ([f"/api/games/{game['id']}" for game in page["games"]], page["total"]) == (games[1::-1], 3)
    assert [scorer.get(f"/api/games/{unknown}").status_code for unknown in (99, 10**30, "x")] == [404] * 3


def test_names_stay_text_in_a_spreadsheet_and_out_of_headers(scorer):
    names = {"blue": "=1+1", "green": 'Zoë, "Z"; X-Header: 1'}
    game = finish(scorer, "4 2/3-2 1/3", match="@cup", players=names)
    [row] = csv.DictReader(io.StringIO(scorer.get("/api/results.csv").content.decode("utf-8-sig"), newline=""))
    assert (row["blue"], row["green"], row["match"], row["blue_red"]) == ("'=1+1", names["green"], "'@cup", "4.66667")
    download = scorer.get(f"{game}?download=true")
    assert download.json()["players"] == names
    assert "Z" not in download.headers["content-disposition"]


def test_a_name_that_is_too_long_is_refused(scorer):
    assert scorer.post("/api/tables/1/games", json={"players": {"blue": "x" * 201}}).status_code == 422


def test_a_result_with_winks_out_of_sight_is_provisional_until_confirmed(scorer, game):
    winks = [{"id": "blue-1", "state": "free"}, {"id": "red-1", "state": "unseen"}]
    scorer.post("/api/tables/1/events", json={"type": "shot", "position": {"winks": winks}})
    assert scorer.post("/api/tables/1/events", json={"type": "end"}).json()["provisional"]
    assert [step["provisional"] for step in scorer.get(f"{game}/history").json()["steps"]] == [True, True]
    assert not scorer.post(f"{game}/confirm").json()["provisional"]
    assert [step["provisional"] for step in scorer.get(f"{game}/history").json()["steps"]] == [False, False]
