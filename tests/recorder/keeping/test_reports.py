"""A short game is filmed with its frames kept, saved as a report, and followed again by `winkeye record`."""

import json
import zipfile
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from tests.recorder.stand_ins import position
from tests.recorder.watching.conftest import FilmedMatch
from tests.vision.tracking.stage import Stage, calibration
from winkeye.cli import app
from winkeye.hall.storage.games import StoredGame
from winkeye.recorder.keeping.cropping import Cropper
from winkeye.recorder.keeping.kept_frames import INDEX, KeptFrames
from winkeye.recorder.keeping.reports import report_of
from winkeye.recorder.keeping.second_run import differences
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.record_json import record_from_json
from winkeye.rules.play.events import Amend, Pass
from winkeye.rules.play.game import Game, replay


class KeptMatch(FilmedMatch):
    def __init__(self, kept_frames):
        self.kept_frames, self.cropper, self.view = kept_frames, Cropper(), calibration()
        super().__init__(Game.new(first=Colour.BLUE), stage=Stage())

    @property
    def stored(self):
        return StoredGame(1, 1, "2027-01-02T10:00", self.game)

    def look(self):
        news = list(super().look())
        if observation := self.follower.observation:
            judged = self.cropper.cropped(self.stage.frame(), self.view, self.time_s)
            self.kept_frames.add(replace(judged, observation=observation), self.stored, self.time_s)
        return news

    def enter(self, event):
        self.game = replay(replace(self.game.record, events=tuple(map(self._marked, self.game.record.events))))
        super().enter(replace(event, extras={"via": "scorer"}))

    def _marked(self, event):
        return replace(event, extras={"via": "camera", **event.extras})


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Blue plays, green passes, red plays, and the scorer gives that last shot to yellow."""
    kept_frames = KeptFrames(folder := tmp_path_factory.mktemp("kept"), 1)
    kept_frames.turn(True)
    match = KeptMatch(kept_frames)
    match.wait()
    match.play({"blue-1": (100, 60)})
    match.enter(Pass(time_s=match.time_s))
    # A crash cuts a line short.
    with (kept_frames.folder_of(match.stored) / INDEX).open("a") as index:
        index.write('\n{"time_s": 3')
    match.play({"red-1": (-90, -70)})
    match.enter(Amend(time_s=match.time_s, event=match.game.state.last_shot.event, colour=Colour.YELLOW))
    (path := folder / "report.zip").write_bytes(b"".join(report_of(match.stored, kept_frames.folder_of(match.stored))))
    return path


def record(*arguments):
    return CliRunner().invoke(app, ["record", *map(str, arguments)])


def changed(report, to, change, folder=""):
    with zipfile.ZipFile(report) as old, zipfile.ZipFile(to, "w") as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(folder + name, data)
    return to


def damaged(name, data):
    return data[:99] if ".jpg" in name else data


def as_format_1(name, data):
    if name != "report.json":
        return data
    contents = json.loads(data)
    frames = [{key: value for key, value in each.items() if key != "observation"} for each in contents["frames"]]
    return json.dumps(contents | {"format": 1, "frames": frames})


def assert_followed_again(result):
    printed = json.loads(result.stdout)
    told = [(event["type"], event.get("colour")) for event in printed["events"] if event["type"] in ("shot", "pass")]
    assert told == [("shot", "blue"), ("pass", None), ("shot", "red")]
    assert [each["message"] for each in printed["differences"]] == ["Shot 2: the colour is red, and should be yellow."]
    assert printed["differences"][0]["shot"] == 2


@pytest.mark.parametrize("options", [[], ["--reread"]], ids=["observations", "frames"])
def test_a_report_is_followed_again_with_its_passes_and_without_its_corrections(report, options):
    assert_followed_again(record("--json", *options, report))


def test_a_report_holds_each_frames_observation(report):
    with zipfile.ZipFile(report) as archive:
        contents = json.loads(archive.read("report.json"))
    assert contents["format"] == 2
    assert {"observation" in frame for frame in contents["frames"]} == {True}


def test_the_observations_alone_give_the_cameras_shots_at_their_times_and_places(report, tmp_path):
    def shots(record):
        return [(each["time_s"], each["position"]) for each in record["events"] if each["type"] == "shot"]

    result = record("--json", changed(report, tmp_path / "r.zip", damaged))
    assert_followed_again(result)
    with zipfile.ZipFile(report) as archive:
        assert shots(json.loads(result.stdout)) == shots(json.loads(archive.read("record.json")))


def test_a_report_in_format_1_is_followed_from_its_frames(report, tmp_path):
    assert_followed_again(record("--json", changed(report, tmp_path / "r.zip", as_format_1)))


def test_a_report_packed_again_in_a_folder_opens_and_its_damaged_frames_are_counted(report, tmp_path):
    result = record("--reread", changed(report, tmp_path / "r.zip", damaged, "r/"))
    assert "Damaged frames in r.zip" in result.stderr
    assert "Corrections by the scorer: 1. Differences from the corrected game: 2." in result.stdout
    assert "! Shot 1, by blue, is missed." in result.stdout


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (lambda _: None, "is not a report"),
        (lambda data: data[:50], "is not a report"),
        (lambda data: data.replace(b'{"format": 2', b'{"format": 3', 1), "newer winkeye"),
        (lambda _: b'{"format": 1, "frames": []}', "a list of frames"),
    ],
)
def test_a_file_that_is_no_report_is_refused(report, tmp_path, contents, words):
    path = changed(report, tmp_path / "r.zip", lambda name, data: contents(data) if name == "report.json" else data)
    error = json.loads(record("--json", path).stdout)["error"]
    assert error["code"] == "bad_report"
    assert words in error["message"]


def test_half_a_report_is_refused(report, tmp_path):
    (half := tmp_path / "half.zip").write_bytes(report.read_bytes()[:20_000])
    assert "cut short" in json.loads(record("--json", half).stdout)["error"]["message"]


def game_of(*shots, ending=()):
    events = [{"type": "shot", "time_s": time_s, "position": position(*free)} for time_s, *free in shots]
    return replay(record_from_json({"format": 1, "mode": "pairs", "first": "blue", "events": [*events, *ending]}))


def test_shots_are_paired_by_their_times_and_one_entered_late_by_its_place():
    one, two, three = (10, "blue-1"), (20, "blue-1", "green-1"), (30, "blue-1", "green-1", "red-1")
    corrected = game_of(one, (27, *two[1:]), three)
    assert differences(corrected, game_of(one, two, three)) == []
    assert [each.message for each in differences(game_of(one), game_of(one, two))] == [
        "Shot 2 above, by green, wasn't played."
    ]
    assert [each.message for each in differences(corrected, game_of(one), last_frame_s=15)] == [
        "The frames end before shot 2, so the rest of the game isn't compared."
    ]
    typed = game_of(one, two, ending=[{"type": "result", "time_s": 40, "score": "5-2"}])
    assert [each.message for each in differences(typed, game_of(one, (20.4, "blue-1", "green-1", "green-2")))] == [
        "Shot 2: the tiddlies are B1 G2 R0 Y0, and should be B1 G1 R0 Y0.",
        "The result is not reached, and should be 5–2.",
    ]
