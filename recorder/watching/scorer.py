"""Turns each change on the mat into events, as a scorer watching the table would."""

from dataclasses import dataclass, replace

from winkeye.readings.open_doubts import position_step, present_reading, with_doubts
from winkeye.recorder.watching import signs
from winkeye.recorder.watching.amending import amendments
from winkeye.recorder.watching.corrections import is_same_position, pairs
from winkeye.recorder.watching.opening import Opening
from winkeye.recorder.watching.outputs import NextGame, Seen
from winkeye.recorder.watching.shots import Moment, part_of, shot_of, taken_in_turn, worth_asking
from winkeye.recorder.watching.snapshots import picture_of
from winkeye.rules.doubts import Answer, Choice, Doubt, DoubtKind
from winkeye.rules.play.events import Amend, Author, Correction, Decision, End, Event, Ruling, Shot, Start, Undo
from winkeye.rules.play.flags import FlagKind
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import Phase
from winkeye.rules.position import Position, State
from winkeye.vision.tracking.change import Change

# Nobody lines up and plays a shot this soon after the last, so what moves then is still a part of it.
QUICKEST_SHOT_S = 1.0
# One after another, this many changes like shots show that the players weren't clearing up after all.
SHOTS_TO_RESUME = 3
# No more shots than this, among winks that were already lying about, are only somebody playing with them.
MOST_IDLE_SHOTS = 3


@dataclass(frozen=True)
class Scorer:
    """Each method gives the next scorer, whose `news` has grown by what it has to report."""

    game: Game
    news: tuple[Seen | NextGame, ...] = ()
    opening: Opening | None = None
    kept: Position | None = None
    """The position from before the players seemed to clear up, while it is asked whether that was final."""
    shots_since_kept: int = 0
    last_shot_s: float = float("-inf")
    start_event: int | None = None
    """The start that named the winner of a squidge-off that was watched."""

    @classmethod
    def joining(cls, game: Game) -> "Scorer":
        position = game.state.position
        return cls(game, opening=Opening.joined_at(position), kept=position if _is_asking_if_final(game) else None)

    @property
    def is_after_squidge_off(self) -> bool:
        """Each colour that was seen to play has had its shot, and the winks are yet to go back."""
        return self.game.state.phase is Phase.SQUIDGE_OFF and self.opening is not None and bool(self.opening.leader)

    def at_first_sight(self, change: Change, now_s: float) -> "Scorer":
        """The game has no position yet."""
        if change.after.is_home:
            return self.at_home(change, now_s)
        scorer = replace(self, opening=Opening.joined_at(change.position))
        return scorer._corrected(change, now_s, gap=self.game.state.phase is not Phase.SQUIDGE_OFF)

    def at_home(self, change: Change, now_s: float) -> "Scorer":
        """Every wink is in its corner."""
        scorer, state = self, self.game.state
        winner = self.opening.leader if self.opening else None
        if not state.is_over and (winner or self._was_idle_play()):
            for step in reversed(self.game.history()):
                scorer = (
                    scorer._with(Undo(time_s=now_s, event=step.index))
                    if isinstance(step.event, Shot | Start)
                    else scorer
                )
        elif state.last_shot or state.is_over:
            if not state.is_over:
                scorer = scorer._asking_if_final(None, now_s)._with(End(time_s=now_s, by=Author.CAMERA))
            scorer = Scorer(Game.new(self.game.heading.mode), (*scorer.news, NextGame()))
        scorer = replace(scorer, opening=Opening(change.position), kept=None)
        if winner and scorer.game.heading.first is None:
            scorer = replace(scorer, start_event=scorer.game.event_count)
            return scorer._with(Start(time_s=now_s, first=winner, position=change.position), change)
        return scorer._corrected(change, now_s)

    def remeasured(self, change: Change, now_s: float) -> "Scorer":
        """The pot has been moved, and every place is measured from it."""
        return self if self.game.state.is_over or self.kept else self._corrected(change, now_s)

    def after(self, change: Change, moment: Moment) -> "Scorer":
        state, now_s = self.game.state, moment.now_s
        if self.kept:
            return self._while_kept(change, now_s)
        if not signs.has_really_moved(change) and not change.turned_up:
            return self._with_doubts_of(change, now_s)
        if state.is_over:
            # The shot that ended it may have been misread, but after it the winks are only being cleared up.
            in_doubt = {wink for doubt in present_reading(self.game).doubts for wink in doubt.winks}
            return self._amended(change, now_s) if not change.moved and change.turned_up <= in_doubt else self
        if not moment.was_watched and signs.is_measured_anew(change):
            return self._corrected(change, now_s)
        if state.phase is Phase.SQUIDGE_OFF:
            return self._in_squidge_off(change, moment)
        if signs.is_putting_back(change, state) and state.last_shot:
            ruling = Ruling(time_s=now_s, event=state.last_shot.event, decision=Decision.REPLAY)
            return self._with(ruling)._corrected(change, now_s)
        if change.moved and signs.is_desquopping(change, state):
            return self._corrected(change, now_s)
        if signs.is_clearing_up(change, state):
            return self._asking_if_final(change.position, now_s)
        if not change.moved and (late := signs.brought_in_unnoticed(change, state)):
            change = replace(change, moved=late, turned_up=change.turned_up - late)
        elif not change.moved or self._is_more_of_last_shot(change, moment):
            return self._amended(change, now_s)
        scorer = self
        if change.turned_up:
            scorer = self._amended(
                replace(part_of(change, change.turned_up), moved=frozenset(), turned_up=change.turned_up), now_s
            )
            change = replace(change, before=scorer.game.state.position, turned_up=frozenset())
        return scorer._played(change, moment)

    def _played(self, change: Change, moment: Moment) -> "Scorer":
        parts: list[Change] | None = [change]
        if not signs.is_one_shot(change, moment.was_watched):
            parts = taken_in_turn(change, self.game, moment) if moment.was_watched else None
        if parts is None:
            return replace(self, opening=None)._corrected(change, moment.now_s, gap=True)
        if len(parts) == 1 and (reordered := self._before_the_last_shot(change, moment)):
            return reordered
        scorer = self._with_starter_of(parts[0], moment.now_s)
        for part in parts:
            shot = shot_of(part, scorer.game.state, moment)
            scorer = replace(scorer, opening=scorer._opening_after(shot, part))._with(shot, part)
        return replace(scorer, last_shot_s=moment.played_s)

    def _with_starter_of(self, change: Change, now_s: float) -> "Scorer":
        """Whoever plays first won the squidge-off, whatever the camera made of it."""
        state = self.game.state
        colour = signs.colour_played(change, state)
        starts = (step for step in self.game.steps_back() if step.stands and step.index == self.start_event)
        if state.last_shot or colour is state.first or not (step := next(starts, None)):
            return self
        return self._with(Amend(time_s=now_s, event=step.index, colour=colour))

    def _before_the_last_shot(self, change: Change, moment: Moment) -> "Scorer | None":
        """A shot that was hidden until after the next had been seen, which then seemed to be out of turn."""
        state, step = self.game.state, position_step(self.game)
        if not (step and step.shot and change.moved & moment.was_hidden):
            return None
        if signs.colour_played(change, step.before) is not step.before.to_play or FlagKind.OUT_OF_TURN not in {
            f.kind for f in step.flags
        }:
            return None
        earlier = part_of(replace(change, before=step.before.position), change.moved)
        amend = Amend(
            time_s=moment.now_s, event=step.index, colour=step.before.to_play, position=earlier.position, off_mat=()
        )
        later = replace(shot_of(change, state, moment), colour=step.shot.colour, off_mat=step.shot.off_mat)
        return self._with(with_doubts(amend, earlier.after.reading))._with(later, change)

    def heeding_answer(self, as_seen: Change, now_s: float) -> "Scorer":
        """An answer to whether the kept position was final ends the game, or resumes it."""
        state = self.game.state
        if self.kept is None or _is_asking_if_final(self.game):
            return self
        scorer = replace(self, kept=None)
        if state.is_over:
            return scorer
        if is_same_position(state.position, self.kept):
            return scorer._with(End(time_s=now_s))
        return scorer._corrected(as_seen, now_s, gap=True)

    def _in_squidge_off(self, change: Change, moment: Moment) -> "Scorer":
        """Players may skip it, and a camera may be started after it. Then the first colour seen to play starts."""
        now_s, opening = moment.now_s, self.opening
        if change.after.is_home:
            return self.at_home(change, now_s)
        out = [wink for wink in change.position.winks if wink.in_play]
        is_brought_in = any(change.before.wink(wink_id).state is State.UNPLAYED for wink_id in change.moved)
        if (
            opening
            and opening.winner
            and len(out) == 1
            and out[0].id in change.moved
            and out[0].colour is opening.winner
        ):
            # The winner has played before the winks were seen back in their corners.
            shot = replace(shot_of(change, self.game.state, moment), colour=opening.winner, off_mat=())
            return self._starting(opening.home, (shot,), change, now_s)
        is_going_home = (
            all(i in change.lost or change.position.wink(i).state is State.UNPLAYED for i in change.moved)
            and not is_brought_in
        )
        is_by_hand = is_going_home or (opening and opening.winner and not is_brought_in)
        if is_by_hand or not signs.is_one_shot(change, moment.was_watched):
            return self._entering(change, moment)._corrected(change, now_s)
        shot = shot_of(change, self.game.state, moment)
        if further := self._opening_after(shot, change):
            return replace(self, opening=further)._corrected(change, now_s)
        if opening and len(opening.shots) >= len(opening.entries):
            return self._starting(opening.home, (*opening.shots, shot), change, now_s)
        return self._starting(change.before, (shot,), change, now_s)

    def _starting(self, position: Position, shots: tuple[Shot, ...], change: Change, now_s: float) -> "Scorer":
        start = Start(time_s=now_s, played_s=shots[0].played_s, first=shots[0].colour, position=position)
        scorer = replace(self, opening=None, last_shot_s=now_s)._with(start)
        for shot in shots:
            scorer = scorer._with(replace(shot, time_s=now_s), change if shot is shots[-1] else None)
        return scorer

    def _entering(self, change: Change, moment: Moment) -> "Scorer":
        """Squidge-off shots may come too quickly to be seen apart."""
        opening = self.opening
        for wink_id in sorted(change.moved):
            if opening and change.before.wink(wink_id).state is State.UNPLAYED:
                wink = change.position.wink(wink_id)
                opening = opening.after(replace(shot_of(change, self.game.state, moment), colour=wink.colour), wink)
        return replace(self, opening=opening)

    def _opening_after(self, shot: Shot, change: Change) -> Opening | None:
        played = [wink_id for wink_id in change.moved if change.before.wink(wink_id).state is State.UNPLAYED]
        return self.opening.after(shot, change.position.wink(played[0])) if self.opening and played else None

    def _while_kept(self, change: Change, now_s: float) -> "Scorer":
        if not signs.has_really_moved(change):
            return self
        is_like_a_shot = signs.is_one_shot(change) and not change.lost and not change.turned_up
        is_like_a_shot &= all(change.position.wink(wink_id).state is not State.UNPLAYED for wink_id in change.moved)
        is_like_a_shot &= len(change.position.squops) >= len(change.before.squops)
        shots = self.shots_since_kept + 1 if is_like_a_shot else 0
        if shots < SHOTS_TO_RESUME or self.game.state.phase is Phase.ROUNDS:
            return replace(self, shots_since_kept=shots)
        return replace(self, kept=None, shots_since_kept=0)._corrected(change, now_s, gap=True)

    def _asking_if_final(self, otherwise: Position | None, now_s: float) -> "Scorer":
        step, reading = position_step(self.game), present_reading(self.game)
        if self.kept or step is None:
            return self
        answers = [Answer("Yes, the game was over", likelihood=0.8)]
        if otherwise:
            apart = tuple((squop.over, squop.under) for squop in reading.position.squops)
            answers.append(Answer("No, play goes on", otherwise.winks, otherwise.squops, apart, likelihood=0.2))
        message = "The winks were moved by hand before the game seemed over. Was this position final?"
        doubts = (Doubt(DoubtKind.FINAL, (), message, (Choice(tuple(answers)),)), *reading.doubts)
        amend = with_doubts(Amend(time_s=now_s, event=step.index), replace(reading, doubts=doubts))
        return replace(self, kept=reading.position, shots_since_kept=0)._with(amend)

    def _is_more_of_last_shot(self, change: Change, moment: Moment) -> bool:
        state = self.game.state
        if state.last_shot is None:
            return False
        is_out_of_turn = signs.colour_played(change, state) is not state.to_play
        # A wink that has just landed in a pile may be placed better by a second look.
        played = signs.sent_by(state.last_shot)
        is_nudge = all(change.distance_mm(i) < signs.HAND_ERROR_MM / (1 if i in played else 2) for i in change.moved)
        is_put_back = all(wink_id in state.last_shot.off_mat for wink_id in change.moved) and all(
            not state.position.wink(wink_id).in_play for wink_id in change.moved
        )
        is_too_soon = moment.now_s - self.last_shot_s < QUICKEST_SHOT_S
        return is_put_back or (is_out_of_turn and (is_too_soon or is_nudge or change.moved <= moment.was_hidden))

    def _amended(self, change: Change, now_s: float) -> "Scorer":
        scorer = self
        for amend in amendments(self.game, change, now_s):
            scorer = scorer._with(amend)
        return self._corrected(change, now_s) if scorer is self else scorer

    def _was_idle_play(self) -> bool:
        shots = [step for step in self.game.history() if step.shot]
        return 0 < len(shots) <= MOST_IDLE_SHOTS and any(wink.in_play for wink in shots[0].before.position.winks)

    def _corrected(self, change: Change, now_s: float, gap: bool = False) -> "Scorer":
        event = Correction(time_s=now_s, position=change.position, by=Author.CAMERA, gap=gap)
        return self._with(with_doubts(event, worth_asking(change.after.reading)), change)

    def _with_doubts_of(self, change: Change, now_s: float) -> "Scorer":
        """Nothing moved, but a stray disc may have come or gone, or a clearer view have settled a doubt."""
        now, then = worth_asking(change.after.reading), present_reading(self.game)
        step = position_step(self.game)
        if step is None or now.tiddlies != then.tiddlies or pairs(now.position) != pairs(then.position):
            return self._amended(change, now_s)
        if {(doubt.kind, doubt.winks) for doubt in now.doubts} == {(doubt.kind, doubt.winks) for doubt in then.doubts}:
            return self
        return self._with(with_doubts(Amend(time_s=now_s, event=step.index), now))

    def _with(self, event: Event, pictured: Change | None = None) -> "Scorer":
        """The frames' clock isn't the game's, so no time passes in this copy of it. The recorded one soon follows."""
        game = self.game.after(replace(event, time_s=self.game.time_s, played_s=None))
        return replace(self, game=game, news=(*self.news, Seen(event, picture_of(pictured) if pictured else None)))


def _is_asking_if_final(game: Game) -> bool:
    return any(doubt.kind == DoubtKind.FINAL for doubt in present_reading(game).doubts)
