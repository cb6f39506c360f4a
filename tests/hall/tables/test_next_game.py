"""What a camera's reports do to the names and results at a table."""

import json

import pytest

from tests.recorder.stand_ins import SQUOP_IN_DOUBT, shot
from winkeye.following.scoresheet import NextGame
from winkeye.hall.tables.headings import new_heading
from winkeye.hall.tables.reports import accept, basis_of
from winkeye.readings.open_doubts import settling
from winkeye.recorder.live.camera_reports import CameraState, Report
from winkeye.recorder.watching.outputs import Seen
from winkeye.rules.formats.event_json import event_from_json

PLAYERS = {"blue": "Ann", "green": "Bo"}
CLEARED = {"type": "end", "by": "camera"}


@pytest.fixture
def hall(open_hall):
    hall = open_hall()
    hall.tables[1].begin(new_heading({"mode": "singles", "first": "blue", "players": PLAYERS, "match": "Cup"}))
    return hall


def sees(hall, *changes):
    table = hall.tables[1]
    changes = tuple(Seen(event_from_json(each, 0)) if isinstance(each, dict) else each for each in changes)
    assert accept(table, Report(CameraState("Camera 0"), basis_of(table.stored), changes=changes))
    return json.loads(table.snapshot.json)


@pytest.mark.parametrize("then", [[], [{"type": "undo", "event": 0}, CLEARED], [CLEARED, {"type": "undo", "event": 0}]])
def test_names_wait_for_the_game_that_is_really_played(hall, then):
    state = sees(hall, shot("blue-1"), *then, NextGame())
    assert (state["players"], state["mode"], state["match"], state["last_shot"]) == (PLAYERS, "singles", "Cup", None)
    assert [summary.result for summary in hall.log.summaries()] == [None]


def test_a_cleared_mats_result_is_provisional_until_every_doubt_is_answered(hall):
    final = {"kind": "final", "message": "Was that the end?"}
    state = sees(hall, shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]), CLEARED | {"doubts": [final]})
    assert (state["ending"], [doubt["kind"] for doubt in state["doubts"]]) == ("mat_cleared", ["final", "close_call"])
    for picks in ([], [1]):
        assert hall.log.summaries()[0].provisional
        hall.tables[1].edit(lambda game, _, picks=picks: settling(game, 0, picks))
    assert not hall.log.summaries()[0].provisional
    assert sees(hall, NextGame())["players"] == {}
