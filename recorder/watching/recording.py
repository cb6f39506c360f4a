"""Follow a video file as a live table would, with the video's time for a clock."""

from collections.abc import Callable

from winkeye.following.scoresheet import NextGame, Scoresheet
from winkeye.recorder.cameras.video import Video, VideoFrame
from winkeye.recorder.pictures import Picture
from winkeye.recorder.watching.frame_follower import FrameFollower
from winkeye.recorder.watching.outputs import Seen, Status
from winkeye.rules.equipment import TOURNAMENT_MAT, Colour, Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.game import Game
from winkeye.vision.threads import one_thread


class Recording:
    def __init__(self, first: Colour | None = None, mat: Mat = TOURNAMENT_MAT) -> None:
        self.sheet = Scoresheet(Game.new(first=first))
        self.pictures: dict[int, Picture] = {}
        """Of this game's events, by index. The next game gets a dictionary of its own."""
        self.follower = FrameFollower(None, None, mat)
        self.follower.sync(self.game)
        self._has_seen_mat = self._is_shot_pending = False
        self._leaps = 0

    @property
    def game(self) -> Game:
        return self.sheet.game

    @one_thread()
    def games_in(self, video: Video, name: str, tell: Callable[[float], None]) -> list[tuple[Game, dict[int, Picture]]]:
        """Those that have a shot, with their pictures. `tell` is given each frame's time. `name` is for errors."""
        games = []
        for frame in video:
            pictures = self.pictures
            games += [(game, pictures) for game in self.see(frame)]
            tell(frame.time_s)
        if not self._has_seen_mat:
            remedy = "Film the pot and all four corners from above."
            raise WinkeyeError("no_mat", f"No mat with a pot on it found in {name}. {remedy}")
        return [*games, (self.game, self.pictures)] if self.game.state.last_shot else games

    def see(self, frame: VideoFrame) -> list[Game]:
        """Returns the game that this frame put an end to, if any."""
        sheet, follower, time_s = self.sheet, self.follower, round(frame.time_s, 3)
        before, finished = sheet.game, len(sheet.finished)
        if frame.leaps > self._leaps:
            self._leaps = frame.leaps
            follower.note_a_leap()
        for output in follower.see(frame.image(), time_s) if follower.wants(time_s) else ():
            if isinstance(output, Seen):
                self.pictures |= {sheet.game.event_count: output.picture} if output.picture else {}
                sheet.write([output.event], time_s)
            elif isinstance(output, NextGame):
                sheet.write([output], time_s)
                self.pictures = {}
            elif isinstance(output, Status):
                self._is_shot_pending = output.shot_pending
                self._has_seen_mat |= output.sees_mat
        sheet.call_time(time_s, self._is_shot_pending)
        if sheet.game is not before:
            follower.sync(sheet.game)
        return sheet.finished[finished:]
