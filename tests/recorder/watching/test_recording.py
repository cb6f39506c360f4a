import json
import subprocess
import sys
from dataclasses import replace
from itertools import takewhile

import pytest

from winkeye.commands.demo import VIDEO
from winkeye.recorder.cameras.video import Video, VideoFrame
from winkeye.recorder.watching.recording import Recording
from winkeye.rules.equipment import Colour
from winkeye.rules.formats.record_json import record_to_json
from winkeye.rules.play.events import Tick
from winkeye.rules.play.state import Phase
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "first"), [("game-1080p", Colour.BLUE), ("game-4k", Colour.YELLOW), ("game-rough", None)]
)
def test_every_shot_of_a_rendered_game_is_seen_and_nearly_all_are_exact(shared, name, first):
    game, *later = followed(Video(shared / "games" / f"{name}.mp4"), first)
    figures = graded(game, shared, name)
    assert (figures["seen"], figures["invented"], figures["undone"]) == (figures["shots"], 0, 0)
    assert min(figures["right_colour"], figures["exact"]) >= 0.97 * figures["shots"]
    assert figures["delay_s"] <= 1
    if first is None:
        assert (game.state.first, game.state.score.blue_red, game.state.score.green_yellow) == (Colour.GREEN, 2, 5)
        assert [each.state.phase for each in later] == [Phase.SQUIDGE_OFF]


@pytest.mark.slow
def test_a_game_with_four_people_round_the_table_is_one_game_with_every_count_right(shared):
    [game] = followed(Video(shared / "games" / "game-sheen.mp4"))
    figures = graded(game, shared, "game-sheen")
    assert (game.state.first, figures["exact"], figures["invented"]) == (Colour.RED, figures["shots"], 0)


@pytest.mark.parametrize("name", ["dark-start", "focus-hunting", "swaying"])
@pytest.mark.slow
def test_an_awkward_camera_misses_no_shot(shared, name):
    [game] = followed(Video(shared / "awkward" / f"{name}.mp4"), Colour.BLUE)
    figures = graded(game, shared, name, "awkward")
    assert (figures["exact"], figures["invented"]) == (figures["shots"], 0)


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
