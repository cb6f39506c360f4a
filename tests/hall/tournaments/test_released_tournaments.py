"""Tournaments that winkeye 0.2 stored, with the standings that it gave for them."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from winkeye.hall.storage.database import Database
from winkeye.hall.storage.log import Log
from winkeye.hall.storage.schema import FILE_NAME
from winkeye.hall.storage.tournaments import Tournaments
from winkeye.rules.tournaments.changes import entering_late
from winkeye.rules.words.match_line import match_line

HERE = Path(__file__).parent


@pytest.fixture
def database(tmp_path):
    shutil.copy(HERE / "release-0.2.sqlite3", tmp_path / FILE_NAME)
    with closing(Database(tmp_path)) as opened:
        yield opened


@pytest.fixture
def stored(database):
    return Tournaments(database, Log(database))


def standings(stored):
    return {
        str(each.tournament.id): [[row.place, list(row.players), row.games, str(row.points)] for row in each.standings]
        for each in stored.all()
    }


def test_they_have_the_same_standings_before_and_after_they_are_saved_again(database, stored):
    expected = json.loads((HERE / "release-0.2-standings.json").read_text())
    assert standings(stored) == expected
    with database.transaction():
        for progress in stored.all():
            stored.save(progress.tournament)
    assert standings(stored) == expected


def test_a_final_is_still_the_next_stage(stored):
    assert [stage.name for stage in stored.one(1).next_stages] == ["Final"]


def test_an_abandoned_match_says_what_was_played_and_can_go_on(database, stored):
    assert match_line(stored.one(5)) == "Ann won the match, as Bo withdrew when 8½–5½ up"
    with database.transaction():
        stored.save(entering_late(stored.one(5), ("Bo",)))
    assert len(stored.one(5).to_come) == 5
