"""Following a report's frames again, and saying where that differs from the game as the scorer left it."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import zip_longest

from winkeye.following.replaying import Replay
from winkeye.readings.observation_json import observation_from_json
from winkeye.readings.observations import Observation
from winkeye.readings.results import result_of
from winkeye.recorder.cameras.video import VideoFrame
from winkeye.recorder.keeping.reports import KeptFrame, SavedReport, is_a_persons
from winkeye.recorder.watching.frame_follower import FrameFollower
from winkeye.recorder.watching.recording import Recording
from winkeye.rules.equipment import Colour
from winkeye.rules.errors import WinkeyeError
from winkeye.rules.play.events import End, Pass, Pause, Resume, Start
from winkeye.rules.play.game import Game, replay
from winkeye.rules.play.state import GameState
from winkeye.rules.words.notation import score_text

# What no camera can see, and so is no correction of it.
_UNSEEN = (Start, Pass, Pause, Resume, End)
# One shot's time differs by less than this between two runs, and no two shots are this close.
_SAME_SHOT_S = 1.2


class SecondRun(Recording):
    """It begins from the game as it stood at the first frame, and is told nothing that the scorer corrected.

    It follows the report's observations, which takes seconds. With none, or to `reread`, it reads the frames again.
    """

    def __init__(self, report: SavedReport, reread: bool = False) -> None:
        super().__init__()
        record, known = report.game.record, report.frames[0].events
        self.sheet.game = replay(replace(record, first=report.game.heading.first, events=record.events[:known]))
        self.unread = 0
        self._report, self._size_px = report, (0, 0)
        self._is_rereading = reread or not any(frame.observation for frame in report.frames)
        self._replay = Replay(self.sheet)
        self._observed: Observation | None = None
        self._told = deque(
            step.recorded
            for step in report.game.history()
            if step.index >= known and isinstance(step.recorded, _UNSEEN) and is_a_persons(step.recorded)
        )

    def follow(self) -> Iterator[KeptFrame]:
        """Gives each frame once it is done. Afterwards `game` is how they were followed."""
        for frame in self._report.frames:
            self._hear_until(frame.time_s)
            if (calibration := frame.calibration) and calibration.mat:
                self.follower, self._size_px = FrameFollower(calibration, None, calibration.mat), calibration.size_px
                self.follower.sync(self.game)
                self._replay, self._observed = Replay(self.sheet, calibration.mat), None
            self._reread(frame) if self._is_rereading else self._observe(frame)
            if self.sheet.finished:
                self.sheet.game = self.sheet.finished[0]
                return
            yield frame
        self._hear_until(self._report.game.time_s)

    def _observe(self, frame: KeptFrame) -> None:
        if frame.observation:
            self._observed = observation_from_json(frame.observation, self._observed)
            self._replay.see(replace(self._observed, time_s=frame.time_s))

    def _reread(self, frame: KeptFrame) -> None:
        time_s = max(frame.time_s, self.game.time_s)
        if not self.follower.wants(time_s):
            return
        if (image := self._report.image(frame)) is None or image.shape[1::-1] != self._size_px:
            self.unread += 1
        else:
            self.see(VideoFrame(time_s, lambda: image))

    def _hear_until(self, time_s: float) -> None:
        while self._told and self._told[0].time_s <= time_s:
            event = self._told.popleft()
            # This run's game may have gone another way, in which the event makes no sense.
            with suppress(WinkeyeError):
                self.sheet.write([event], max(event.time_s, self.game.time_s))
                self.follower.sync(self.game)
                self._replay.follower.sync(self.game)


@dataclass(frozen=True)
class Difference:
    shot: int | None
    """Its number in the corrected game."""
    time_s: float
    message: str


@dataclass(frozen=True)
class _Outcome:
    number: int
    time_s: float
    colour: Colour
    state: GameState
    """The last before the next shot, so with whatever was corrected in between."""


def differences(corrected: Game, again: Game, last_frame_s: float = math.inf) -> list[Difference]:
    played, theirs = _outcomes(corrected), _outcomes(again)
    ours = [one for one in played if one.time_s < last_frame_s + _SAME_SHOT_S]
    # A shot that was entered by hand has a later time, and is paired by its place between the others.
    twins = [next((one.number for one in ours if abs(one.time_s - each.time_s) < _SAME_SHOT_S), 0) for each in theirs]
    runs = SequenceMatcher(None, [one.number for one in ours], twins, autojunk=False).get_opcodes()
    pairs = [pair for _, a, b, c, d in runs for pair in zip_longest(ours[a:b], theirs[c:d])]
    found = [difference for pair in pairs if (difference := _difference(*pair))]
    if later := played[len(ours) :]:
        message = f"The frames end before shot {later[0].number}, so the rest of the game isn't compared."
        found.append(Difference(later[0].number, later[0].time_s, message))
    elif (result := result_of(corrected)) and result != (other := result_of(again)):
        told = score_text(other) if other else "not reached"
        found.append(Difference(None, corrected.time_s, f"The result is {told}, and should be {score_text(result)}."))
    return found


def _outcomes(game: Game) -> list[_Outcome]:
    outcomes: list[_Outcome] = []
    for step in game.history():
        if step.shot:
            outcomes.append(_Outcome(step.shot.number, step.event.happened_s, step.shot.colour, step.state))
        elif outcomes:
            outcomes[-1] = replace(outcomes[-1], state=step.state)
    return outcomes


def _difference(right: _Outcome | None, seen: _Outcome | None) -> Difference | None:
    if right is None:
        assert seen
        return Difference(None, seen.time_s, f"Shot {seen.number} above, by {seen.colour}, wasn't played.")
    if seen is None:
        return Difference(right.number, right.time_s, f"Shot {right.number}, by {right.colour}, is missed.")
    faults = [
        f"{subject} {words(seen)}, and should be {words(right)}"
        for subject, words in (("the colour is", _colour), ("the tiddlies are", _tiddlies), ("the squops are", _squops))
        if words(seen) != words(right)
    ]
    return Difference(right.number, right.time_s, f"Shot {right.number}: {'; '.join(faults)}.") if faults else None


def _colour(outcome: _Outcome) -> str:
    return outcome.colour


def _tiddlies(outcome: _Outcome) -> str:
    return " ".join(f"{colour[0].upper()}{count}" for colour, count in outcome.state.tiddlies.items())


def _squops(outcome: _Outcome) -> str:
    """By colour alone, since two runs may number a colour's winks differently."""
    position = outcome.state.position
    named = (f"{position.wink(each.over).colour} on {position.wink(each.under).colour}" for each in position.squops)
    return ", ".join(sorted(named)) or "none"
