import pytest

from tests.recorder.stand_ins import jpeg_of, shot
from winkeye.hall.tables.reports import basis_of


@pytest.fixture
def table(hall):
    return hall.tables[1]


def allow(client, shown=True):
    return client.put("/api/tables/1/real-mat", json={"shown": shown})


def pictured_shot(scorer, table, level):
    scorer.post("/api/tables/1/events", json=shot("blue-1"))
    table.real_mat.keep(basis_of(table.stored), jpeg_of(level))


def test_no_picture_is_wanted_or_kept_until_the_scorer_allows_it(scorer, spectator, game, table):
    pictured_shot(scorer, table, 10)
    assert (table.real_mat.wants_picture(), allow(spectator).status_code) == (False, 401)
    assert allow(scorer).json()["shows_mat"]
    assert (table.real_mat.wants_picture(), spectator.get(f"{game}/real-mat").json()) == (True, [])


def test_each_shot_has_its_picture_and_the_table_shows_the_newest_that_stands(scorer, spectator, game, table):
    allow(scorer)
    for level in (10, 20):
        pictured_shot(scorer, table, level)
    assert not table.real_mat.wants_picture()
    assert [spectator.get(f"{game}/real-mat/{event}").content for event in (0, 1)] == [jpeg_of(10), jpeg_of(20)]
    assert spectator.get("/api/tables/1").json()["mat_picture"] == 1
    assert scorer.post("/api/tables/1/events", json={"type": "undo", "event": 1}).json()["mat_picture"] == 0
    assert scorer.post("/api/tables/1/games", json={}).json()["mat_picture"] is None


def test_a_picture_from_before_the_last_change_is_dropped(scorer, game, table):
    allow(scorer)
    scorer.post("/api/tables/1/events", json=shot("blue-1"))
    basis = basis_of(table.stored)
    scorer.post("/api/tables/1/events", json=shot("blue-1", "green-1"))
    table.real_mat.keep(basis, jpeg_of(10))
    assert (table.real_mat.wants_picture(), scorer.get(f"{game}/real-mat").json()) == (True, [])


def test_switching_off_hides_past_games_pictures_and_new_players_dont_bring_them_back(scorer, spectator, game, table):
    allow(scorer)
    pictured_shot(scorer, table, 10)
    scorer.post("/api/tables/1/games", json={})
    for shown, events, status in ((True, [0], 200), (False, [], 404), (True, [], 404)):
        allow(scorer, shown)
        assert spectator.get(f"{game}/real-mat").json() == events
        assert spectator.get(f"{game}/real-mat/0").status_code == status
