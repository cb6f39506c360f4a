import json

import pytest

from tests.api.results import agreed_result
from tests.api.test_tournaments import ok
from tests.recorder.stand_ins import eventually, shot
from winkeye.commands.hosting import VIDEO
from winkeye.hall.importing.records import records_in
from winkeye.rules.errors import WinkeyeError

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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_records_are_read_as_windows_saves_them(tmp_path, encoding):
    (path := tmp_path / "game.json").write_text(json.dumps(RECORD, indent=2, ensure_ascii=False) * 2, encoding)
    assert [arrival.game.heading.players["blue"] for arrival in records_in(path)] == ["Zoë"] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (json.dumps(RECORD) + "\n" + json.dumps(RECORD)[:-9], "line 2"),
        (json.dumps(RECORD | {"format": 99}), "newer"),
        (json.dumps(RECORD | {"players": {"blue": "Bo", "green": "bo"}}), "both sides"),
        (json.dumps(RECORD | {"match": "a\nb"}), "hidden character"),
        ("[" * 100_000, "can't be read"),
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
