"""Notes on shots, and the diagrams that carry them."""

import io
from xml.etree import ElementTree

import pytest
from PIL import Image

import winkeye
from tests.recorder.stand_ins import SQUOP_IN_DOUBT, position, shot

MARKUP = "</text><script>alert(1)</script> &amp;"


@pytest.fixture
def played(scorer, game):
    for event in (shot("blue-1"), shot("blue-1", "green-1", doubts=[SQUOP_IN_DOUBT])):
        scorer.post("/api/tables/1/events", json=event).raise_for_status()
    return game


def notes(client, game):
    return [step["note"] for step in client.get(f"{game}/history").json()["steps"]]


def words_in(reply):
    return " ".join(ElementTree.fromstring(reply.raise_for_status().content).itertext())


def test_a_note_is_in_the_history_the_state_and_the_record_until_it_is_removed(scorer, spectator, played):
    note = {"text": "A fine start", "star": True}
    assert notes(spectator, played) == [None, None]
    scorer.put(f"{played}/notes/0", json=note | {"text": " A fine\nstart "}).raise_for_status()
    assert notes(spectator, played) == [note, None]
    assert spectator.get("/api/tables/1").json()["last_note"] == note | {"event": 0, "shot": 1}
    record = winkeye.record_from_json(spectator.get(played).json())
    assert winkeye.record_to_json(record)["notes"] == [note | {"event": 0}]

    scorer.put(f"{played}/notes/0", json={"text": "", "star": False}).raise_for_status()
    assert notes(spectator, played) == [None, None]
    assert "notes" not in spectator.get(played).json()


def test_a_note_is_stored_outlasts_a_change_of_names_and_is_not_what_undo_takes_back(scorer, hall, played):
    scorer.put(f"{played}/notes/0", json={"star": True})
    state = scorer.get("/api/tables/1").json()
    assert state["last_event"]["event"] == 1
    scorer.patch(played, json={"players": {"blue": "Cy"}}).raise_for_status()
    assert hall.log.load(state["game_id"]).game.heading.notes[0].star


def test_the_game_after_a_warm_up_has_none_of_its_notes(scorer, hall, played):
    scorer.put(f"{played}/notes/0", json={"star": True})
    table = hall.tables[1]
    with table.saving():
        assert table.programme.following(table.stored).game.heading.notes == {}


@pytest.mark.parametrize(("event", "note", "status"), [(9, {"text": "No such"}, 404), (0, {"text": "x" * 201}, 422)])
def test_a_bad_note_is_refused(scorer, played, event, note, status):
    assert scorer.put(f"{played}/notes/{event}", json=note).status_code == status


def test_only_the_scorer_writes_notes(spectator, played):
    assert spectator.put(f"{played}/notes/0", json={"text": "Boo"}).status_code == 401


def test_an_older_records_own_notes_are_kept_under_another_name():
    record = winkeye.record_from_json({"format": 2, "mode": "pairs", "events": [], "notes": "A wet day"})
    assert winkeye.record_to_json(record)["format_2_notes"] == "A wet day"


def test_a_diagram_gives_the_shot_the_turn_the_players_and_the_note_as_text(scorer, spectator, played):
    scorer.put(f"{played}/notes/0", json={"text": f"{MARKUP}\0", "star": True})
    words = words_in(spectator.get(f"{played}/diagram.svg?event=0&crop=mat&style=print"))
    for part in ("Shot 1: Blue brings in a large wink ★", MARKUP, "Green to play", "Blue, Ann: 1 tiddly", "Yellow, Bo"):
        assert part in words


def test_a_diagram_says_what_is_in_doubt(spectator, played):
    words = words_in(spectator.get(f"{played}/diagram.svg"))
    assert "(provisional)" in words
    assert "1 tiddly (or 0 to 1)" in words


def test_a_typed_results_diagram_claims_no_counts(scorer, game):
    scorer.post("/api/tables/1/events", json={"type": "result", "score": "5-2"})
    words = words_in(scorer.get(f"{game}/diagram.svg"))
    assert "Blue/red 5–2" in words
    assert "tiddlies" not in words


def test_a_printed_diagram_is_grey_and_8_cm_wide(spectator, played):
    picture = Image.open(io.BytesIO(spectator.get(f"{played}/diagram.png?style=print").content))
    assert picture.width == round(80 / 25.4 * 600)
    assert picture.getchannel("R") == picture.getchannel("G") == picture.getchannel("B")


def test_any_position_and_a_game_with_no_events_can_be_drawn(spectator, game):
    assert "Blue: 1 tiddly" in words_in(spectator.post("/api/score/diagram.svg", json={"reading": position("blue-1")}))
    assert "Blue to play" in words_in(spectator.get(f"{game}/diagram.svg"))
    assert spectator.get(f"{game}/diagram.svg?event=3").status_code == 404
