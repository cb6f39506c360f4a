"""Follow a video file as a live table would, with the video's time for a clock."""

from collections.abc import Callable
from dataclasses import replace

from winkeye.recorder.cameras.video import Video, VideoFrame
from winkeye.recorder.pictures import Picture
from winkeye.recorder.watching.follower import Follower
from winkeye.recorder.watching.outputs import LONGEST_HOLD_S, NextGame, Seen, Status
from winkeye.rules.equipment import TOURNAMENT_MAT, Colour, Mat
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import Event, Tick
from winkeye.rules.play.game import Game
from winkeye.vision.threads import one_thread


class Recording:
    def __init__(self, first: Colour | None = None, mat: Mat = TOURNAMENT_MAT) -> None:
        self.game = Game.new(first=first)
        self.pictures: dict[int, Picture] = {}
        """Of this game's events, by index. The next game gets a dictionary of its own."""
        self._has_seen_mat = False
        self._follower = Follower(None, None, mat)
        self._follower.sync(self.game)
        self._is_shot_pending = False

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
        before, time_s, done = self.game, round(frame.time_s, 3), []
        for output in self._follower.see(frame.image(), time_s) if self._follower.wants(time_s) else ():
            if isinstance(output, Seen):
                if output.picture:
                    self.pictures[self.game.event_count] = output.picture
                self._add(output.event, time_s)
            elif isinstance(output, NextGame):
                done += [self.game] if self.game.state.last_shot else []
                self.game, self.pictures = Game.new(self.game.heading.mode), {}
            elif isinstance(output, Status):
                self._is_shot_pending = output.shot_pending
                self._has_seen_mat |= output.sees_mat
        due_s = self.game.state.time_up_s
        if due_s is not None and time_s >= due_s + LONGEST_HOLD_S * self._is_shot_pending:
            self._add(Tick(time_s=time_s), time_s)
        if self.game is not before:
            self._follower.sync(self.game)
        return done

    def _add(self, event: Event, time_s: float) -> None:
        self.game = self.game.after(replace(event, time_s=time_s))
