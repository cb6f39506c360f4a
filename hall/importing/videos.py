"""The games in a video."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import inf

from winkeye.recorder.cameras.video import Video
from winkeye.recorder.mat_size import with_mat
from winkeye.recorder.pictures import Picture
from winkeye.recorder.watching.recording import Recording
from winkeye.rules.equipment import Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.game import Game, replay
from winkeye.rules.play.record import Record


def games_in(
    video: Video, heading: Record, mat: Mat, tell: Callable[[float], None]
) -> tuple[list[tuple[Game, Mapping[int, Picture]]], list[str]]:
    """The games that have a shot, and what to tell the scorer. `tell` is given the share that has been followed."""
    recording = Recording(heading.first, mat)
    recording.sheet.game = Game(replace(heading, players={}, match=None))
    games = recording.games_in(video, "the video", lambda time_s: tell(min(1.0, time_s / (video.duration_s or inf))))
    if not games:
        raise WinkeyeError("no_shot", "No shot was seen. If the video begins after the squidge-off, say who won it.")
    notes = [video.cut_short] if video.cut_short else []
    if len(games) > 1 and heading.players:
        notes.append("The video has more than one game, so give each its names on its own page.")
    players = heading.players if len(games) == 1 else {}
    named: list[tuple[Game, Mapping[int, Picture]]] = []
    for game, pictures in games:
        events = (with_mat(replace(each, extras={**each.extras, "via": "camera"}), mat) for each in game.record.events)
        record = replace(game.heading, players=players, match=heading.match, events=tuple(events))
        named.append((replay(record), pictures))
    return named, notes
