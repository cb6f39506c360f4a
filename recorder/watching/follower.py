"""Frames in, events out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from winkeye.calibration.geometry import Calibration, Image
from winkeye.readings.open_doubts import position_step, present_reading
from winkeye.readings.reading import Reading
from winkeye.recorder.watching import signs
from winkeye.recorder.watching.corrections import corrected
from winkeye.recorder.watching.outputs import Check, Output, Status
from winkeye.recorder.watching.scorer import Scorer
from winkeye.recorder.watching.shots import Moment
from winkeye.recorder.watching.status import NO_POT, TROUBLES, status_words
from winkeye.recorder.watching.verdict import checks
from winkeye.recorder.watching.waiting import Held, gone_off, is_overtaken, longest_wait_s
from winkeye.rules.equipment import POT_RIM_RADIUS_MM, TOURNAMENT_MAT, Mat, Point
from winkeye.rules.play.game import Game
from winkeye.rules.position import OPENING_POSITION
from winkeye.vision.threads import one_thread
from winkeye.vision.tracking.change import (
    Change,
    change_since,
    gathered_up,
    made_sure,
    never_put_back,
    no_longer_trusted,
)
from winkeye.vision.tracking.eye import Eye, Sight
from winkeye.vision.tracking.first_sight import at_home, first_sight, is_cleared, is_ready_to_start
from winkeye.vision.tracking.memory import Memory
from winkeye.vision.tracking.mosaic import Mosaic
from winkeye.vision.tracking.quality import quality_of

# In this time even a rolling wink moves enough to be seen to, so two frames this far apart that agree are still.
GLANCE_EVERY_S = 0.18
# A change to a still mat will be there to see later, so this only adds to the delay.
CALM_GLANCE_EVERY_S = 0.48
# While a player is over the mat, little can be read.
BUSY_GLANCE_EVERY_S, AN_ARM_MM2 = 0.38, 60_000.0
# With no frame for longer than this, a quick player could have had a shot unseen.
LONGEST_BLINK_S = 2.0
# By then the hand and its shadow have gone, and the camera has focused again.
SECOND_LOOK_S = 1.2
# The pot's place repeats to well within this.
POT_MOVED_MM = 2.0
VERDICT_EVERY_S = 5.0


@dataclass(frozen=True)
class Knowledge:
    """All that a refused report must take back."""

    scorer: Scorer
    memory: Memory | None = None
    held: Held | None = None
    went_off: frozenset[str] = frozenset()
    hidden_since_shot: frozenset[str] = frozenset()
    was_watched: bool = True
    awaits_clearing: bool = False
    """The scorer has begun a new game, and the last one's winks are still on the mat."""


class Follower:
    def __init__(
        self, calibration: Calibration | None, corners_px: Sequence[Point] | None, mat: Mat = TOURNAMENT_MAT
    ) -> None:
        self._eye = Eye(calibration, corners_px, mat)
        self._known = self._known_before = Knowledge(Scorer(Game.new()))
        self._glanced_s = self._judged_s = -math.inf
        self._second_look_s = math.inf
        self._is_behind = True
        self._mosaic: Mosaic | None = None
        self._reported: Calibration | None = None
        self._under_things: frozenset[str] = frozenset()
        self._checks: tuple[Check, ...] = ()
        self._status: Status | None = None

    def wants(self, time_s: float) -> bool:
        """Whether `see` would look at a frame of this time. One that it wouldn't needn't be converted."""
        moving_mm2 = self._eye.reader.moving_mm2 if self._eye.reader and not self._known.held else 1.0
        pause_s = GLANCE_EVERY_S if moving_mm2 < AN_ARM_MM2 else BUSY_GLANCE_EVERY_S
        return time_s - self._glanced_s >= (pause_s if moving_mm2 else CALM_GLANCE_EVERY_S)

    def sync(self, game: Game) -> None:
        known = self._known
        last, memory = known.scorer.game, known.memory
        if memory is None or game.event_count < last.event_count or position_step(game) is None:
            was_played = known.awaits_clearing or (last.state.last_shot and game.event_count < last.event_count)
            awaits = bool(was_played and memory and not memory.is_home and position_step(game) is None)
            self._known = Knowledge(Scorer.joining(game), memory if awaits else None, awaits_clearing=awaits)
            self._is_behind = True
            return
        was, now = present_reading(last), present_reading(game)
        if not known.scorer.kept:
            memory = corrected(memory, was, now)
        self._known = replace(known, scorer=replace(known.scorer, game=game), memory=memory, awaits_clearing=False)
        if known.held and memory.ruled != (known.memory or memory).ruled:
            self._known, self._is_behind = replace(self._known, held=None), True

    def rewind(self) -> None:
        self._known, self._is_behind = self._known_before, True

    def see(self, frame: Image, time_s: float) -> Sequence[Output]:
        self._known_before = self._known
        if not self.wants(time_s):
            return ()
        is_after_a_gap, self._glanced_s = time_s - self._glanced_s > LONGEST_BLINK_S, time_s
        with one_thread():
            self._is_behind |= self._eye.see(frame, time_s, bool(self._known.held and self._known.held.change.lost))
            if is_after_a_gap or self._eye.sight is not Sight.GOOD:
                self._known = replace(self._known, was_watched=False)
            if (mosaic := self._eye.mosaic) and mosaic.in_pot and self._eye.sight is Sight.GOOD:
                self._think(mosaic, time_s)
        outputs: list[Output] = [*self._known.scorer.news]
        self._known = replace(self._known, scorer=replace(self._known.scorer, news=()))
        if self._eye.mosaic and self._eye.calibration and self._eye.calibration is not self._reported:
            self._reported = self._eye.calibration
            outputs.append(self._reported)
        if (status := self._present_status()) != self._status:
            self._status = status
            outputs.append(status)
        return outputs

    def _think(self, mosaic: Mosaic, time_s: float) -> None:
        known = self._known
        if known.memory and known.scorer.kept:
            as_seen = Change(known.memory.position, known.memory)
            self._known = known = replace(known, scorer=known.scorer.heeding_answer(as_seen, time_s))
        if self._is_behind or known.held:
            self._is_behind = False
            if memory := self._memory_for(mosaic, time_s):
                self._follow(memory, mosaic, time_s)
        memory = self._known.memory
        if memory and self._eye.reader and time_s >= self._second_look_s:
            self._second_look_s = math.inf
            for place_mm in memory.places_in_doubt:
                self._eye.reader.want(place_mm, POT_RIM_RADIUS_MM / 2)
        if memory and time_s - self._judged_s >= VERDICT_EVERY_S:
            self._checks, self._judged_s = checks(quality_of(mosaic), memory.position), time_s

    def _memory_for(self, mosaic: Mosaic, time_s: float) -> Memory | None:
        """Measured from where the pot now stands. None if it has only just been made, from the mosaic."""
        assert mosaic.in_pot and self._eye.calibration
        known, pot_mm, calibration = self._known, mosaic.in_pot.pot.base_mm, self._eye.calibration
        memory, state, is_new_view = known.memory, known.scorer.game.state, mosaic is not self._mosaic
        self._mosaic = mosaic
        if memory is None and not state.last_shot and not any(w.mm and w.in_play for w in state.position.winks):
            memory = first_sight(Memory(Reading(OPENING_POSITION), calibration, pot_mm), mosaic)
            self._known = Knowledge(known.scorer.at_first_sight(Change(memory.position, memory), time_s), memory)
            self._judged_s = -math.inf
            return None
        if memory is None:
            # Who is on whom may be a person's ruling, and nothing here says.
            piled = frozenset(wink.id for wink in state.position.winks if state.position.is_in_pile(wink))
            memory = Memory(present_reading(known.scorer.game), calibration, pot_mm, ruled=piled).seen_by(calibration)
            known = replace(known, was_watched=False)
        elif is_new_view:
            # Places are measured from the pot, so they still hold.
            memory = replace(memory, origin_mm=pot_mm, in_pot=None, picture=None, strays=()).seen_by(calibration)
        elif memory.calibration is not calibration:
            memory = memory.seen_by(calibration)
        elif math.dist(pot_mm, memory.origin_mm) > POT_MOVED_MM:
            memory = memory.measured_from(pot_mm)
            if not known.awaits_clearing:
                known = replace(known, scorer=known.scorer.remeasured(Change(memory.position, memory), time_s))
        self._known = replace(known, memory=memory)
        return memory

    def _follow(self, memory: Memory, mosaic: Mosaic, time_s: float) -> None:
        known = self._known
        state = known.scorer.game.state
        if known.awaits_clearing:
            if is_ready_to_start(memory, mosaic):
                self._known, self._is_behind = Knowledge(known.scorer), True
            return
        if (state.is_over or known.scorer.kept or not memory.is_home) and is_cleared(memory, mosaic):
            home = at_home(memory, mosaic)
            self._known = Knowledge(known.scorer.at_home(Change(memory.position, home), time_s), home)
            return
        if state.is_over and not memory.reading.doubts:
            return
        change = change_since(memory, mosaic)
        if known.held and is_overtaken(known.held, change):
            self._publish(replace(never_put_back(known.held.change), hidden=frozenset()), time_s)
            assert self._known.memory
            change, known = change_since(self._known.memory, mosaic), self._known
        change = replace(change, unconfirmed=change.unconfirmed - known.went_off)
        self._under_things = change.under_things
        since_s = known.held.since_s if known.held else time_s
        if change.lost and not (known.held and known.held.change.lost):
            mosaic.begin_search(time_s)
        if change.lost and self._eye.reader and mosaic.in_pot and not mosaic.has_searched_pot:
            self._eye.reader.want(mosaic.in_pot.pot.rim_mm, POT_RIM_RADIUS_MM / 2)
        if time_s - since_s < longest_wait_s(change, known.scorer, mosaic):
            held = Held(change, since_s, change.hidden & known.held.hidden if known.held else change.hidden)
            self._known = replace(known, held=held, went_off=known.went_off | gone_off(change, mosaic))
        else:
            self._publish(change, time_s)

    def _publish(self, change: Change, time_s: float) -> None:
        known = self._known
        if known.scorer.is_after_squidge_off:
            change = gathered_up(change)
        change = made_sure(change, signs.borne_out(change, known.scorer.game.state))
        if signs.is_another_shot(change, known.scorer.game.state):
            change = no_longer_trusted(change)
        played_s = known.held.since_s if known.held else time_s
        moment = Moment(time_s, played_s, known.went_off, known.hidden_since_shot, known.was_watched)
        scorer = known.scorer.after(change, moment)
        hidden = change.hidden if change.moved else change.hidden & known.hidden_since_shot
        went_off = frozenset() if change.moved else known.went_off | change.lost
        self._known = Knowledge(
            scorer, change.after, None, went_off, hidden, known.was_watched or not change.hidden or bool(change.moved)
        )
        if change.moved:
            self._second_look_s = time_s + SECOND_LOOK_S

    def _present_status(self) -> Status:
        known, mosaic = self._known, self._eye.mosaic
        if trouble := TROUBLES.get(self._eye.sight):
            return Status(trouble, checks=self._checks)
        if known.memory is None or mosaic is None or mosaic.is_pot_missing:
            return Status(NO_POT, sees_mat=True, checks=self._checks)
        lost = known.held.change.lost if known.held else frozenset()
        words = status_words(known.scorer, known.awaits_clearing, lost, self._under_things)
        return Status(words, True, known.held is not None, self._checks)
