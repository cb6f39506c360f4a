"""Frames in, events out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from winkeye.calibration.geometry import Calibration, Image
from winkeye.calibration.whole_mat.knocks import has_moved
from winkeye.readings.open_doubts import position_step, present_reading
from winkeye.recorder.cameras.seam import Check, Output, Status
from winkeye.recorder.following import signs
from winkeye.recorder.following.corrections import corrected
from winkeye.recorder.following.scorer import Moment, Scorer
from winkeye.recorder.following.verdict import checks
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import Phase
from winkeye.rules.position import State
from winkeye.vision.inventory.questions import named
from winkeye.vision.pot.finding import find_pot
from winkeye.vision.threads import one_thread
from winkeye.vision.tracking import upkeep
from winkeye.vision.tracking.change import Change, change_since, never_put_back, surely_potted
from winkeye.vision.tracking.memory import Memory, first_sight
from winkeye.vision.tracking.quality import quality_of
from winkeye.vision.tracking.stillness import Stillness
from winkeye.vision.tracking.view import View, view_of

# In this time even a rolling wink moves enough to be seen to, so two frames this far apart that agree are still.
GLANCE_EVERY_S = 0.18
# A change to a still mat will be there to see later, so this only adds to the delay.
CALM_GLANCE_EVERY_S = 0.38
# Finding the mat takes a good part of a second.
SEARCH_EVERY_S = 2.0
# Long enough to pick a wink up off the floor. After it, the shot is published with a doubt, and amended later.
LONGEST_WAIT_S = 10.0
# With no frame for longer than this, a quick player could have had a shot unseen.
LONGEST_BLINK_S = 2.0

NO_MAT = "Looking for the mat. Get the pot and all four corners in the picture, or mark the corners."
NO_POT = "Waiting for a clear view of the pot."
BLIND = "The pot can't be seen. Check the light and the lens, and that the pot is on the mat."


@dataclass(frozen=True)
class Held:
    """A change that can't be explained yet."""

    change: Change
    since_s: float


@dataclass(frozen=True)
class Knowledge:
    """All that a refused report must take back."""

    scorer: Scorer
    memory: Memory | None = None
    held: Held | None = None
    went_off: frozenset[str] = frozenset()
    hidden_since_shot: frozenset[str] = frozenset()
    was_watched: bool = True


class Follower:
    def __init__(
        self, calibration: Calibration | None, corners_px: Sequence[Point] | None, mat: Mat = TOURNAMENT_MAT
    ) -> None:
        self._calibration, self._corners_px, self._mat = calibration, corners_px, mat
        self._stillness: Stillness | None = None
        self._known = self._known_before = Knowledge(Scorer(Game.new()))
        self._glanced_s = self._searched_s = -math.inf
        self._waiting_since_s: float | None = None
        self._under_things: frozenset[str] = frozenset()
        self._is_blind = False
        self._checks: tuple[Check, ...] = ()
        self._status: Status | None = None

    def wants(self, time_s: float) -> bool:
        """Whether `see` would look at a frame of this time. One that it wouldn't needn't be converted."""
        is_calm = self._stillness is not None and not self._stillness.moving.any()
        return time_s - self._glanced_s >= (CALM_GLANCE_EVERY_S if is_calm else GLANCE_EVERY_S)

    def sync(self, game: Game) -> None:
        known = self._known
        last, memory = known.scorer.game, known.memory
        if memory is None or game.event_count < last.event_count or position_step(game) is None:
            self._known = Knowledge(Scorer.joining(game))
            self._stir()
            return
        was, now = present_reading(last), present_reading(game)
        if not known.scorer.kept:
            memory = corrected(memory, was, now)
        self._known = replace(known, scorer=replace(known.scorer, game=game), memory=memory)
        if known.held and was != now:
            self._known = replace(self._known, held=None)
            self._stir()

    def rewind(self) -> None:
        self._known = self._known_before
        self._stir()

    def see(self, frame: Image, time_s: float) -> Sequence[Output]:
        self._known_before = self._known
        if not self.wants(time_s):
            return ()
        if time_s - self._glanced_s > LONGEST_BLINK_S:
            self._known = replace(self._known, was_watched=False)
        self._glanced_s = time_s
        calibration = self._stillness and self._calibration
        with one_thread():
            self._glance(frame, time_s)
        outputs: list[Output] = [*self._known.scorer.news]
        self._known = replace(self._known, scorer=replace(self._known.scorer, news=()))
        if self._stillness and self._calibration and self._calibration is not calibration:
            outputs.append(self._calibration)
        if (status := self._present_status()) != self._status:
            self._status = status
            outputs.append(status)
        return outputs

    def _stir(self) -> None:
        if self._stillness:
            self._stillness.stir()

    def _glance(self, frame: Image, time_s: float) -> None:
        known = self._known
        if known.memory and known.scorer.kept:
            as_seen = Change(known.memory.position, known.memory)
            self._known = replace(known, scorer=known.scorer.heeding_answer(as_seen, time_s))
        if self._stillness is None and time_s - self._searched_s >= SEARCH_EVERY_S:
            self._searched_s = time_s
            if found := upkeep.locate(frame, self._calibration, self._corners_px, self._mat):
                self._calibration, self._stillness = found, Stillness(found, found.mat or TOURNAMENT_MAT)
        stillness, calibration = self._stillness, self._calibration
        if stillness is None or calibration is None:
            return
        stillness.watch(frame)
        if stillness.is_worth_a_look(time_s):
            stillness.looked(time_s)
            memory = self._known.memory
            is_same_camera = memory is not None and memory.view.survey.calibration is calibration
            view = view_of(frame, calibration, stillness, memory.view if memory and is_same_camera else None)
            if memory and is_same_camera:
                self._follow(memory, view, time_s)
            else:
                self._begin(view, time_s)
        held = self._known.held
        # A wink that is missing while a hand rests on the mat may be under it, for however long.
        if held and time_s - held.since_s >= LONGEST_WAIT_S and not (held.change.lost and held.change.has_hands):
            self._publish(held.change, time_s)

    def _begin(self, view: View, time_s: float) -> None:
        """The first look at a game, or the first from where the camera now is."""
        assert self._stillness
        if self._waiting_since_s is None:
            self._waiting_since_s = time_s
        is_worth_waiting = view.blocked.any() and time_s - self._waiting_since_s < SEARCH_EVERY_S
        pot = None if is_worth_waiting else find_pot(view.survey)
        if pot is None:
            if not is_worth_waiting and has_moved(view.survey.image, view.survey.calibration):
                self._stillness = None
            self._stir()
            return
        self._waiting_since_s = None
        known = self._known
        reading = present_reading(known.scorer.game)
        if known.memory:
            memory = upkeep.carried_over(known.memory, view, pot)
        elif any(wink.mm and wink.in_play for wink in reading.position.winks) or known.scorer.game.state.last_shot:
            memory = upkeep.resumed(reading, view, pot)
        else:
            memory = first_sight(view, pot)
            scorer = known.scorer.at_first_sight(Change(memory.position, memory), time_s)
            self._adopt(Knowledge(scorer, memory))
            return
        self._known = replace(known, memory=memory, held=None, was_watched=known.was_watched and bool(known.memory))
        self._follow(memory, view, time_s)

    def _follow(self, memory: Memory, view: View, time_s: float) -> None:
        survey = view.survey
        if upkeep.has_much_changed(memory, view) and has_moved(survey.image, survey.calibration):
            self._stillness, self._searched_s = None, -math.inf
            return
        self._is_blind = upkeep.is_blind(memory, view)
        if self._is_blind:
            self._known = replace(self._known, held=None, was_watched=False)
            return
        memory = upkeep.brought_up_to_date(memory, view)
        known = self._known = replace(self._known, memory=memory)
        if (home := self._back_home(memory, view)) is not None:
            self._adopt(Knowledge(known.scorer.at_home(Change(memory.position, home), time_s), home))
            return
        if known.scorer.game.state.is_over:
            return
        change = change_since(memory, view)
        if known.held and _is_overtaken(known.held.change, change):
            self._publish(replace(never_put_back(known.held.change), behind_hands=frozenset()), time_s)
            assert self._known.memory
            change = change_since(self._known.memory, view)
        self._under_things = change.under_things or frozenset(
            wink_id for wink_id in self._under_things if not change.position.wink(wink_id).seen
        )
        known = self._known
        if _is_unexplained(change, known.scorer):
            held = Held(change, known.held.since_s if known.held else time_s)
            self._known = replace(known, held=held, went_off=known.went_off | _out_of_the_field(change))
        else:
            self._publish(change, time_s)

    def _back_home(self, memory: Memory, view: View) -> Memory | None:
        scorer = self._known.scorer
        state = scorer.game.state
        if memory.is_home and not state.last_shot and scorer.opening and not scorer.opening.entries:
            return None
        home = upkeep.back_home(memory, view)
        if home is None or state.is_over or scorer.kept:
            return home
        # In the first few shots the field can be bare because the winks played are potted, or off the mat.
        out = [wink for wink in state.position.winks if wink.state is not State.UNPLAYED]
        is_whole = sum(wink.seen for wink in home.position.winks) + len(out) > len(state.position.winks)
        return home if is_whole or not out or len({wink.colour for wink in out if wink.in_play}) > 2 else None

    def _publish(self, change: Change, time_s: float) -> None:
        known = self._known
        change = surely_potted(change, signs.pots_claimed(change, known.scorer.game.state))
        played_s = known.held.since_s if known.held else time_s
        moment = Moment(time_s, played_s, known.went_off, known.hidden_since_shot, known.was_watched)
        scorer = known.scorer.after(change, moment)
        hidden = change.behind_hands if change.moved else change.behind_hands & known.hidden_since_shot
        went_off = frozenset() if change.moved else known.went_off | change.lost
        self._adopt(Knowledge(scorer, change.after, None, went_off, hidden), change.has_hands)

    def _adopt(self, known: Knowledge, has_hands: bool = False) -> None:
        assert self._stillness and known.memory
        self._known = known
        self._checks = checks(quality_of(known.memory), known.memory.position)
        self._stillness.settle(has_hands)

    def _present_status(self) -> Status:
        if self._stillness is None:
            return Status(NO_MAT)
        known = self._known
        if known.memory is None:
            return Status(NO_POT, sees_mat=True)
        if self._is_blind:
            return Status(BLIND, checks=self._checks)
        return Status(self._words(known, known.memory), True, known.held is not None, self._checks)

    def _words(self, known: Knowledge, memory: Memory) -> str:
        state = known.scorer.game.state
        if state.is_over:
            return "The game is over. The next is ready once the winks are back in their corners."
        if known.scorer.kept:
            return "The winks were moved by hand, so the position from before is kept."
        if known.held and known.held.change.lost:
            return f"A {named(memory.position.wink(min(known.held.change.lost)))} is out of sight. Waiting for it."
        if self._under_things:
            return f"A {named(memory.position.wink(min(self._under_things)))} is hidden by a squidger or the like."
        return "Watching the squidge-off." if state.phase is Phase.SQUIDGE_OFF else "Following play."


def _out_of_the_field(change: Change) -> frozenset[str]:
    behind = {wink_id for wink_id in change.moved if change.position.wink(wink_id).state is State.UNPLAYED}
    return change.lost & change.moved | behind


def _is_unexplained(change: Change, scorer: Scorer) -> bool:
    """A wink has left and not arrived, or arrived from under a hand, or lies behind a baseline to be put back."""
    if not change.has_hands and signs.is_clearing_up(change, scorer.game.state):
        return False
    hidden_colours = {change.position.wink(wink_id).colour for wink_id in change.behind_hands}
    may_be_hidden = any(change.position.wink(wink_id).colour in hidden_colours for wink_id in change.turned_up)
    return bool(_out_of_the_field(change) or change.unconfirmed or may_be_hidden)


def _is_overtaken(held: Change, now: Change) -> bool:
    """Whether play has gone on, with the held change still unexplained."""
    is_unexplained = _out_of_the_field(held) & _out_of_the_field(now) or held.unconfirmed & now.unconfirmed
    is_more = now.moved - held.moved - _out_of_the_field(now)
    return bool(is_unexplained and is_more) and signs.has_really_moved(now) and len(now.lost) <= len(held.lost)
