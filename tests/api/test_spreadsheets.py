import csv
import io

import pytest
from openpyxl import load_workbook

from tests.api.test_fixtures import RESULT, add, friendly
from tests.api.test_tournaments import FOUR, ONE, make, ok, play, sheet

SLY = "a;=1+1;"


def workbook(client, address):
    book = load_workbook(io.BytesIO(client.get(address).content))
    assert {cell.data_type for each in book for row in each.rows for cell in row} <= {"s", "n"}
    return {each.title: list(each.values) for each in book}


def test_a_workbook_has_numbers_as_numbers_and_names_as_text(scorer, spectator):
    fixture = make(scorer, [["=1+1"], ["007"]])["fixtures"][0]
    ok(scorer.post(f"/api/fixtures/{fixture['id']}/result", json={"score": "4½-2½"}))
    book = workbook(spectator, f"{ONE}/results.xlsx")
    assert list(book) == ["Standings", "Cross-table", "Draw", "Games"]
    assert book["Standings"][1:] == [(1, "=1+1", 1, 4.5, 4.5, "no"), (2, "007", 1, 2.5, 2.5, "no")]
    assert book["Cross-table"][1] == ("=1+1", None, 4.5)
    assert workbook(spectator, "/api/results.xlsx")["Games"] == book["Games"]


@pytest.mark.parametrize("address", [f"{ONE}/standings.csv", f"{ONE}/draw.csv", "/api/results.csv"])
def test_no_name_is_a_formula_wherever_a_csv_is_split(scorer, address):
    play(scorer, make(scorer, [[SLY], ['@b;"-2']])["fixtures"][0])
    text = scorer.get(address).content.decode("utf-8-sig")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_struck_out_games_are_marked_and_count_for_nobody(scorer):
    fixture = make(scorer)["fixtures"][0]
    play(scorer, fixture)
    ok(scorer.post(f"{ONE}/withdrawals", json={"player": fixture["blue_red"][0], "strike": True}))
    assert sheet(scorer, f"{ONE}/draw.csv")[0].items() >= {"status": "struck_out", "blue_red_adjusted": ""}.items()
    assert [row["match"] for row in sheet(scorer, "/api/results.csv")] == ["Cup (struck out)"]
    assert ok(scorer.get("/api/standings?match=Cup"))["games"] == 0


def test_a_tournaments_games_are_its_fixtures_and_those_that_it_kept(scorer):
    game = play(scorer, make(scorer, FOUR[:2])["fixtures"][0])["game_id"]
    ok(scorer.patch(f"/api/games/{game}", json={"match": "Misspelt"}))
    ok(friendly(scorer, match="Cup"))
    ok(add(scorer, RESULT))
    ok(scorer.post(f"{ONE}/stages", json={"name": "F", "format": "match", "games": 1, "top": 2, "keep_games": True}))
    for match in ("Cup", "F"):
        assert [row["game"] for row in sheet(scorer, f"/api/results.csv?match={match}")] == [str(game)]
    assert [row["status"] for row in sheet(scorer, "/api/tournaments/2/draw.csv")] == ["kept", "waiting"]
