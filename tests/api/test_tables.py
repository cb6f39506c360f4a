import json
from dataclasses import asdict, fields

import pytest
from pydantic import TypeAdapter

from tests.recorder.stand_ins import SQUOP_IN_DOUBT, position, shot
from winkeye.api import limits
from winkeye.api.routes.games import GamesPageJson
from winkeye.hall.tables.history import HistoryJson
from winkeye.hall.tables.table_json import TableStateJson
from winkeye.recorder.live.camera_reports import CameraState
from winkeye.rules.formats.event_json import EVENT_TYPES
from winkeye.rules.formats.record_json import RecordJson, record_from_json
from winkeye.rules.formats.state_json import state_to_json
from winkeye.rules.play.game import replay

TABLE, EVENTS = "/api/tables/1", "/api/tables/1/events"


def test_a_table_that_has_not_been_seen_has_no_score_to_show(spectator):
    first, second = spectator.get("/api/tables").json()
    assert (first["table"], second["table"], first["phase"]) == (1, 2, "squidge_off")
    assert first["view"] == {"kind": "not_seen", "photo_at": None, "has_score": False}
    assert spectator.get("/api/games").json()["games"] == []


@pytest.mark.parametrize("table", ["3", "0", "01", "-1", "one", "9" * 5000])
@pytest.mark.parametrize("path", ["/api/tables/{}", "/api/tables/{}/stream", "/tables/{}", "/tables/{}/overlay"])
def test_an_unknown_table_is_not_found(spectator, path, table):
    reply = spectator.get(path.format(table))
    assert (reply.status_code, reply.json()["error"]["code"]) == (404, "not_found")


def test_a_shot_out_of_turn_is_recorded_flagged_exported_and_replayed(scorer, game):
    state = scorer.post(EVENTS, json=shot("red-1", colour="red")).json()
    assert (state["flags"][0]["kind"], state["to_play"]) == ("out_of_turn", "yellow")
    assert state["last_shot"]["commentary"] == "Red brings in a large wink"
    assert scorer.get(TABLE).json() == state
    replayed = state_to_json(replay(record_from_json(scorer.get(game).json())).state)
    del state["clock"]["at_server_time_s"]
    assert json.loads(json.dumps(replayed)).items() <= state.items()


def test_replies_fit_the_shapes_that_describe_them(scorer, game):
    state = scorer.post(EVENTS, json=shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT])).json()
    replies = {
        TableStateJson: state,
        HistoryJson: scorer.get(f"{game}/history?positions=true").json(),
        RecordJson: scorer.get(game).json(),
        GamesPageJson: scorer.get("/api/games").json(),
    }
    for shape, reply in replies.items():
        described = TypeAdapter(shape).validate_python(reply)
        assert (
            json.loads(json.dumps(described, default=asdict)) == reply or shape is RecordJson
        )  # Its events may hold anything.
    assert (replies[RecordJson]["match"], replies[GamesPageJson]["total"]) == ("Cup", 1)


def test_every_field_of_every_event_is_described(spectator):
    described = spectator.get("/openapi.json").json()["components"]["schemas"]["Event"]["properties"]
    assert {spec.name for kind in EVENT_TYPES.values() for spec in fields(kind)} - described.keys() == {"extras"}


def test_an_unchanged_state_is_not_sent_again(scorer, game):
    etag = scorer.get(TABLE).headers["etag"]
    assert scorer.get(TABLE, headers={"If-None-Match": f"W/{etag}"}).status_code == 304
    scorer.post(EVENTS, json={"type": "pass"})
    assert scorer.get(TABLE, headers={"If-None-Match": etag}).status_code == 200


def test_the_second_of_two_edits_to_the_same_state_is_refused(scorer, game):
    headers = {"If-Match": scorer.get(TABLE).headers["etag"]}
    first = scorer.post(EVENTS, json=shot("blue-1"), headers=headers)
    second = scorer.post(EVENTS, json=shot("blue-2"), headers=headers)
    assert (first.status_code, second.status_code, second.json()["error"]["code"]) == (200, 412, "stale")
    assert scorer.post(f"{TABLE}/games", json={}, headers=headers).status_code == 412
    assert scorer.post(EVENTS, json={"type": "pass"}, headers={"If-Match": "nonsense"}).status_code == 412
    assert scorer.get(TABLE).json() == first.json()


def test_a_change_in_the_cameras_status_makes_no_edit_stale(scorer, hall, game):
    etag = scorer.get(TABLE).headers["etag"]
    hall.tables[1].display.set_camera(CameraState("Camera 0"))
    assert scorer.get(TABLE).headers["etag"] != etag
    assert scorer.post(EVENTS, json={"type": "pass"}, headers={"If-Match": etag}).status_code == 200


def test_a_records_own_times_are_kept_and_time_goes_on_from_them(scorer, game):
    scorer.post(EVENTS, json=shot("blue-1", time_s=5000))
    assert scorer.post(EVENTS, json={"type": "pass", "time_s": 6600}).json()["phase"] == "rounds"
    assert scorer.post(EVENTS, json={"type": "pass", "time_s": 1}).status_code == 200
    assert [event["time_s"] for event in scorer.get(game).json()["events"]] == [5000, 6600, 6600]


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ('{"type": "dance"}', 422, "bad_event"),
        ('{"type": "undo", "event": 7}', 422, "bad_event"),
        ('{"type": "pass", "time_s": NaN}', 422, "bad_event"),
        ('{"type": "pass", "\\ud800": "\\ud800"}', 422, "bad_event"),
        ('{"type": "shot", "position": {"winks": [{"id": "blue-1", "state": "squopped"}]}}', 422, "bad_position"),
        (json.dumps(shot("blue-1", doubts=[{"kind": 3}])), 422, "bad_event"),
        ("{", 422, "bad_json"),
        ("[" * 100_000, 422, "bad_json"),
        (b"\xff\xfe\xfd", 422, "bad_json"),
        (" " * (limits.MOST_JSON_BYTES + 1), 413, "too_large"),
        ([b" " * limits.MOST_JSON_BYTES, b"{}"], 413, "too_large"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_event_is_explained_and_changes_nothing(scorer, game, body, status, code):
    before = scorer.get(TABLE).json()
    reply = scorer.post(EVENTS, content=iter(body) if isinstance(body, list) else body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)
    assert scorer.get(TABLE).json() == before


def test_settling_a_doubt_changes_the_counts_and_can_be_undone(scorer, game):
    state = scorer.post(EVENTS, json=shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT])).json()
    assert (state["provisional"], state["tiddly_range"]["green"]) == (True, [0, 1])
    assert scorer.post(f"{TABLE}/doubts/0", json={"picks": [2]}).json()["error"]["code"] == "bad_answer"
    settled = scorer.post(f"{TABLE}/doubts/0", json={"picks": [1]}).json()
    assert (settled["provisional"], settled["tiddlies"]["green"], settled["to_play"]) == (False, 0, "green")
    assert scorer.post(EVENTS, json={"type": "undo", "event": 1}).json()["doubts"] == state["doubts"]


@pytest.mark.parametrize(
    "event",
    [
        {"type": "call", "over": "green-1", "under": "blue-1"},
        {"type": "correction", "position": position("blue-1")},
        {"type": "result", "score": "5-2"},
    ],
)
def test_a_persons_word_closes_a_doubt(scorer, game, event):
    scorer.post(EVENTS, json=shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT]))
    assert scorer.post(EVENTS, json=event).json()["doubts"] == []


def test_a_full_disk_is_a_507_and_shows_in_health(scorer, hall, game):
    hall.database.run("PRAGMA max_page_count = 1")
    assert scorer.post(EVENTS, json={"type": "pass", "note": "x" * 50_000}).status_code == 507
    health = scorer.get("/api/health").json()
    assert (health["status"], health["tables"][1]["trouble"]) == ("trouble", None)


def test_errors_outside_any_route_have_the_same_shape(spectator):
    replies = spectator.get("/api/nothing"), spectator.delete(TABLE), spectator.get("/api/games?limit=0")
    assert [reply.json()["error"]["code"] for reply in replies] == ["not_found", "method_not_allowed", "bad_request"]
