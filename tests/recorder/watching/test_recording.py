import json
import subprocess
import sys
from dataclasses import replace
from itertools import takewhile

import pytest

from winkeye.commands.demo import VIDEO
from winkeye.readings.open_doubts import present_reading
from winkeye.recorder.cameras.video import Video, VideoFrame
from winkeye.recorder.watching.frame_follower import FrameFollower
from winkeye.recorder.watching.outputs import Status
from winkeye.recorder.watching.recording import Recording
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.record_json import record_to_json
from winkeye.rules.play.events import Tick
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import Phase
from winkeye.rules.words.notation import score_text
from winkeye.vision.threads import one_thread


def followed(frames, first=None):
    recording, games = Recording(first), []
    with one_thread():
        for frame in frames:
            games += recording.see(frame)
    return [*games, recording.game]


def graded(game, shared, name, folder="games"):
    command = [sys.executable, shared / "grade.py", "game", shared / folder / f"{name}.json", "--json"]
    record = json.dumps(record_to_json(game.record))
    return json.loads(subprocess.run(command, input=record, text=True, capture_output=True, check=True).stdout)["game"]


def assert_well_followed(figures):
    """What we would accept from any game."""
    assert figures["silent"] == 0
    assert figures["seen"] >= 0.99 * figures["shots"] > 0
    assert figures["right_colour"] >= 0.95 * figures["shots"]
    assert figures["exact"] >= 0.95 * figures["shots"]
    assert figures["invented"] <= 0.01 * figures["shots"]
    assert figures["delay_s"] <= 1


def truth_of(shared, name):
    return json.loads((shared / "games" / f"{name}.json").read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "told"),
    [("game-1080p", Colour.BLUE), ("game-4k", Colour.YELLOW), ("game-sheen", None), ("game-night", None)],
)
def test_a_rendered_game_is_followed_as_one_game(shared, name, told):
    [game] = followed(Video(shared / "games" / f"{name}.mp4"), told)
    assert game.state.first == truth_of(shared, name)["first"]
    assert_well_followed(graded(game, shared, name))


@pytest.mark.slow
def test_a_whole_game_ends_with_its_result_and_clearing_up_readies_the_next(shared):
    game, following = followed(Video(shared / "games" / "game-rough.mp4"))
    assert_well_followed(graded(game, shared, "game-rough"))
    assert game.state.first is Colour.GREEN
    assert score_text(game.state.score) == "2*–5*"
    assert following.state.phase is Phase.SQUIDGE_OFF


def awkward(shared, name):
    return Video(shared / "awkward" / name)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dark-start", "focus-hunting", "swaying", "old-frames"])
def test_an_awkward_camera_misses_no_shot(shared, name):
    [game] = followed(awkward(shared, f"{name}.mp4"), Colour.BLUE)
    figures = graded(game, shared, name, "awkward")
    assert figures["exact"] == figures["shots"]
    assert figures["invented"] == 0


@pytest.mark.slow
@pytest.mark.parametrize(("name", "has_leapt"), [("late-stamp.mp4", False), ("leap.mp4", True), ("joined.ts", True)])
def test_bad_time_stamps_lose_no_shot_and_a_leap_puts_the_clock_in_doubt(shared, name, has_leapt):
    [game] = followed(awkward(shared, name), Colour.BLUE)
    shots = json.loads((shared / "awkward" / name).with_suffix(".json").read_bytes())["shots"]
    assert [step.shot.colour for step in game.history() if step.shot] == [shot["colour"] for shot in shots]
    assert game.state.tiddlies == shots[-1]["tiddlies"]
    assert game.state.phase is Phase.TIMED
    assert any(doubt.kind == "clock" for doubt in present_reading(game).doubts) == has_leapt


@pytest.mark.slow
def test_a_camera_that_turns_pink_is_right_or_in_doubt(shared):
    [game] = followed(awkward(shared, "pink.mp4"), Colour.BLUE)
    assert graded(game, shared, "pink", "awkward")["silent"] == 0


def statuses(video):
    follower = FrameFollower(None, None)
    follower.sync(Game.new(first=Colour.BLUE))
    for frame in (frame for frame in video if follower.wants(frame.time_s)):
        yield from (each for each in follower.see(frame.image(), frame.time_s) if isinstance(each, Status))


@pytest.mark.slow
def test_a_camera_in_night_mode_says_that_the_colour_is_lost(shared):
    *earlier, last = (status.words for status in statuses(awkward(shared, "grey.mp4")))
    assert "Following play." in earlier
    assert "lost its colour" in last


@pytest.mark.slow
def test_the_first_verdict_notices_that_red_and_blue_are_exchanged(shared):
    first_seconds = takewhile(lambda frame: frame.time_s < 5, awkward(shared, "swapped.mp4"))
    verdict = next(status.checks for status in statuses(first_seconds) if status.checks)
    assert "colours" in [check.name for check in verdict if not check.ok]


def opening(seconds):
    return takewhile(lambda frame: frame.time_s < seconds, Video(VIDEO))


def test_a_video_cut_short_gives_the_same_events_up_to_the_cut():
    [shorter], [longer] = followed(opening(19.3)), followed(opening(23))
    assert 0 < shorter.state.last_shot.number < longer.state.last_shot.number
    assert shorter.record.events == longer.record.events[: shorter.event_count]


def test_time_is_called_when_it_is_up():
    def frames():
        for frame in opening(18):
            image = frame.image()
            yield replace(frame, image=lambda image=image: image)
        yield VideoFrame(1600.0, lambda: image)

    [game] = followed(frames())
    assert isinstance(game.last_step.event, Tick)
    assert game.state.phase is Phase.ROUNDS
