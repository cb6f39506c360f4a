import doctest
import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import winkeye
from winkeye.cli import app
from winkeye.rules.formats.event_json import EVENT_TYPES
from winkeye.rules.play.flags import FlagKind

DOCS = Path(__file__).parents[2] / "docs"
FORMATS = (DOCS / "formats.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```json\n(.*?)```", FORMATS, re.DOTALL)
POSITION = next(text for text in EXAMPLES if text.startswith('{"winks"'))
RECORD = next(text for text in EXAMPLES if text.startswith('{"format"'))


@pytest.fixture
def replay(tmp_path):
    def run(content, *options):
        path = tmp_path / "game.json"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return CliRunner().invoke(app, ["replay", str(path), *options])

    return run


def test_the_table_tells_each_shot_and_how_the_game_stands(replay):
    result = replay(RECORD)
    assert result.exit_code == 0
    assert "Red squops large green" in result.stdout
    assert "Blue to play. Blue/red 5–2 green/yellow if it ended now." in result.stdout


def test_json_is_the_state_after_the_last_event(replay):
    state = json.loads(replay(RECORD, "--json").stdout)
    assert (state["phase"], state["to_play"], state["round"], state["free_turns"]) == ("timed", "blue", None, None)
    assert state["score"] == {"blue_red": "5", "green_yellow": "2", "text": "5–2"}
    assert len(state["position"]["winks"]) == 24


def test_history_has_a_row_for_each_event_that_stands(replay):
    rows = json.loads(replay(RECORD, "--json", "--history").stdout)["history"]
    assert [row["text"] for row in rows] == ["Green brings in a large wink", "Red squops large green", "Yellow passes"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_from_a_windows_editor_reads_like_a_clean_one(replay, encoding):
    typed = RECORD.replace("green", "Green").replace("\n", "\r\n").encode(encoding)
    assert replay(typed, "--json").stdout == replay(RECORD, "--json").stdout


def test_names_are_printed_as_plain_text(replay):
    record = json.loads(RECORD) | {"players": {"blue": "[bold]A\x1b"}}
    assert "blue: [bold]A\n" in replay(json.dumps(record)).stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "line 1"),
        (RECORD[:90], "not valid JSON"),
        (RECORD + RECORD, "one game"),
        (POSITION, "field format"),
        (b"\xff\xd8\xff\xe0", "UTF-8"),
        ("[" * 200_000, "nested"),
        ("9" * 5000, "number"),
    ],
    ids=["empty", "cut short", "two games", "a position", "a photo", "deep", "long number"],
)
def test_a_bad_file_gives_an_error_object_and_status_1(replay, content, cause):
    result = replay(content, "--json")
    error = json.loads(result.stdout)["error"]
    assert (result.exit_code, error["code"]) == (1, "bad_record")
    assert cause in error["message"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(winkeye.WinkeyeError, match=r"none\.json can't be opened"):
        winkeye.read_record(tmp_path / "none.json")


def test_the_manuals_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_text(RECORD, encoding="utf-8")
    Path("position.json").write_text(POSITION, encoding="utf-8")
    failed, attempted = doctest.testfile(str(DOCS / "rules.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_the_manual_covers_every_event_flag_and_field_of_a_state():
    names = [*EVENT_TYPES, *FlagKind, *winkeye.state_to_json(winkeye.Game.new().state)]
    assert [name for name in names if f"`{name}`" not in FORMATS] == []
