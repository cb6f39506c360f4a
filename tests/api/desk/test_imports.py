import json

import pytest

from tests.api.results import agreed_result
from tests.api.test_tournaments import make, ok
from tests.recorder.stand_ins import eventually, shot
from winkeye.commands.hosting import VIDEO
from winkeye.hall.importing.adding import add_game
from winkeye.hall.importing.reading import arrival_of, records_in
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.formats.record_json import record_from_json
from winkeye.rules.play.game import replay

RECORD = {
    "format": 1,
    "mode": "singles",
    "first": "blue",
    "players": {"blue": "Zoë", "red": "Zoë", "green": "Bo", "yellow": "Bo"},
    "match": "Away",
    "events": [shot("blue-1", time_s=5), {"type": "result", "score": "5-2", "time_s": 60}],
}


def finished(scorer):
    def jobs():
        imports = ok(scorer.get("/api/desk"))["imports"]
        return all(job["stage"] in ("done", "failed") for job in imports) and imports

    return eventually(jobs)


def test_a_record_counts_once_and_disturbs_no_table(scorer, game):
    ok(scorer.post("/api/tables/1/events", json=shot("blue-2")))
    here, tables = ok(scorer.get(game)), ok(scorer.get("/api/tables"))
    unfinished = RECORD | {"match": "Other", "events": [shot("blue-3", time_s=9)]}
    lines = "\n".join(map(json.dumps, (RECORD, unfinished, RECORD | {"match": "Renamed"}, here)))
    ok(scorer.post("/api/desk/imports?name=games.json", content=lines))
    [job] = finished(scorer)
    first, second, again, own = job["games"]
    assert (again, f"/api/games/{own}") == (first, game)
    assert [note.split(",")[0].split(".")[0] for note in job["notes"]] == [
        f"Game {second} has no result yet",
        f"That is game {first}",
        f"That is game {own}",
    ]
    assert agreed_result(scorer, first) == "5–2"
    assert ok(scorer.get("/api/tables")) == tables
    ok(scorer.patch("/api/players/Zoë", json={"name": "Zoe"}))
    assert ok(scorer.post(f"/api/games/{second}/events", json={"type": "result", "score": "1-6"}))["table"] == 0
    assert {row["player"]: row["points"] for row in ok(scorer.get("/api/standings"))["standings"]} == {
        "Zoe": "6",
        "Bo": "8",
    }


def test_the_server_replays_no_game_to_import_it(scorer, hall, monkeypatch):
    loaded = []
    hall.imports_table()
    monkeypatch.setattr(hall.log, "what_is_left", loaded.append)
    ok(scorer.post("/api/desk/imports", content=json.dumps(RECORD)))
    assert finished(scorer)[0]["stage"] == "done"
    assert loaded == []


def add(hall, record):
    game_id, notes = add_game(hall, arrival_of(replay(record_from_json(record)), {}))
    return game_id, " ".join(notes)


def results(hall):
    return [(game.players["blue"], str(game.result.blue_red)) for game in hall.summaries() if game.result]


def with_events(record, *events):
    return record | {"events": [*record["events"], *events]}


TYPED = RECORD | {"format": 3, "events": RECORD["events"][1:]}
CORRECTION = {"type": "result", "score": "6-1", "time_s": 70}


@pytest.mark.parametrize("record", [TYPED | {"uid": "a"}, TYPED, RECORD])
def test_a_corrected_copy_brings_its_game_up_to_date_and_the_older_copy_changes_nothing(hall, record):
    first, _ = add(hall, record)
    assert add(hall, with_events(record, CORRECTION))[0] == first
    assert "was kept" in add(hall, record)[1]
    assert results(hall) == [("Zoë", "6")]
    assert hall.log.in_need_of_repair() == []


def test_a_copy_with_corrected_names_is_the_same_game(hall):
    for name in ("Zoë", "Zoe"):
        add(hall, TYPED | {"uid": "a", "players": {"blue": name, "green": "Bo"}})
    assert results(hall) == [("Zoe", "5")]


def test_a_copy_brings_the_notes_that_were_written_since_and_an_older_one_takes_none_away(hall):
    plain = RECORD | {"format": 3, "uid": "a-game"}
    for record in (plain, plain | {"notes": [{"event": 0, "text": "A fine start"}]}, plain):
        add(hall, record)
    [summary] = hall.summaries()
    assert hall.game(summary.id).game.heading.notes[0].text == "A fine start"


def test_two_games_with_the_same_names_and_score_both_count(scorer, hall):
    for _ in range(2):
        ok(scorer.post("/api/tables/1/games", json={"players": RECORD["players"]}))
        state = ok(scorer.post("/api/tables/1/events", json=TYPED["events"][0]))
        record = ok(scorer.get(f"/api/games/{state['game_id']}"))
        assert add(hall, record)[0] == state["game_id"]
        add(hall, record | {"uid": record["uid"][::-1]})
    assert results(hall) == [("Zoë", "5")] * 4


def test_a_finished_copy_takes_the_place_of_one_that_was_imported_in_play(hall):
    whole = RECORD | {"format": 3, "uid": "a"}
    first, _ = add(hall, whole | {"events": whole["events"][:1]})
    add(hall, whole)
    assert hall.game(first).game.heading.void
    assert results(hall) == [("Zoë", "5")]
    assert hall.log.in_need_of_repair() == []


def test_a_correction_made_here_is_not_lost_to_an_import(scorer, hall):
    hall.imports_table()
    game, _ = add(hall, record := TYPED | {"uid": "a"})
    ok(scorer.post(f"/api/games/{game}/events", json={"type": "result", "score": "4-3"}))
    assert "void that one first" in add(hall, with_events(record, CORRECTION))[1]
    assert results(hall) == [("Zoë", "4")]


def test_a_game_that_names_a_tournament_says_that_it_doesnt_count_there(scorer, hall):
    make(scorer)
    assert "doesn't count in the tournament Cup" in add(hall, RECORD | {"match": "cup"})[1]


def test_in_singles_one_name_has_both_colours_shots(scorer, hall):
    hall.imports_table()
    winks = ["blue-1", "green-1", "red-1", "yellow-1"]
    events = [*(shot(*winks[:n], time_s=n) for n in range(1, 5)), CORRECTION]
    add(hall, RECORD | {"players": {"blue": "Zoë", "green": "Bo"}, "events": events})
    assert ok(scorer.get("/api/players/Zoë"))["figures"]["shots"] == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_records_are_read_as_windows_saves_them(tmp_path, encoding):
    (path := tmp_path / "game.json").write_text(json.dumps(RECORD, indent=2, ensure_ascii=False) * 2, encoding)
    assert [arrival.summary.players["blue"] for arrival in records_in(path)] == ["Zoë"] * 2


def test_a_game_with_a_long_note_on_every_shot_is_imported(tmp_path):
    events = [{"type": "tick", "time_s": n} for n in range(120)]
    notes = [{"event": n, "text": "é" * 200} for n in range(120)]
    (path := tmp_path / "game.json").write_text(json.dumps(RECORD | {"format": 3, "events": events, "notes": notes}))
    [arrival] = records_in(path)
    assert len(json.loads(arrival.heading)["notes"]) == 120


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (json.dumps(RECORD) + "\n" + json.dumps(RECORD)[:-9], "line 2"),
        (json.dumps(RECORD | {"format": 99}), "newer"),
        (json.dumps(RECORD | {"players": {"blue": "Bo", "green": "bo"}}), "both sides"),
        (json.dumps(RECORD | {"match": "a\nb"}), "hidden character"),
        ("[" * 100_000, "can't be read"),
        (json.dumps(RECORD | {"extra": [[]] * 1_100_000}), "over 4 MB"),
        (json.dumps(RECORD | {"extra": "a" * 5_000_000}), "over 4 MB"),
        (json.dumps(RECORD | {"extra": [[]] * 10_000}), "besides its events"),
        (json.dumps(RECORD | {"events": [CORRECTION | {"extra": [[]] * 1000}] * 201}), "400,000 values"),
        (json.dumps(RECORD | {"events": [{"type": "tick", "time_s": 1}] * 5001}), "5,000 events"),
        (json.dumps(RECORD | {"events": [CORRECTION | {"extra": [[]] * 20_000}]}), "event of over 64 KB"),
        ("{}" * 1001, "1,000 games"),
    ],
    ids=lambda text: text[:16],
)
def test_a_file_with_a_bad_record_is_refused_whole(tmp_path, text, cause):
    (path := tmp_path / "game.json").write_text(text)
    with pytest.raises(WinkeyeError, match=cause):
        records_in(path)


@pytest.mark.slow
def test_a_video_is_followed_with_its_progress_shown_and_another_can_be_given_up(scorer, desk):
    heading = json.dumps({"mode": "singles", "players": RECORD["players"]})
    for name, content in ("a.mp4", VIDEO.read_bytes()), ("b.mp4", b"Not a video"), ("c.mp4", VIDEO.read_bytes()):
        ok(scorer.post("/api/desk/imports", params={"name": name, "game": heading}, content=content))
    eventually(lambda: 0 < (ok(scorer.get("/api/desk"))["imports"][0]["share"] or 0) < 1)
    ok(scorer.delete("/api/desk/imports/1"))
    for tenths in range(10):
        eventually(lambda tenths=tenths: (desk.importer.imports[3].share or 0) > tenths / 10)
    bad, good = finished(scorer)
    assert (bad["stage"], "b.mp4" in bad["notes"][0]) == ("failed", True)
    [summary] = ok(scorer.get("/api/games"))["games"]
    assert (good["games"], summary["mode"], summary["players"]) == ([summary["id"]], "singles", RECORD["players"])
    assert summary["shots"] > 5
    assert desk.hall.log.pictured_events(summary["id"])
    assert list((desk.folder / "scratch").iterdir()) == []
