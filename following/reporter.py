"""Decides when the leader is worth reporting, and keeps track of what the record has been told."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from winkeye.following import costs
from winkeye.following.beam import Beam
from winkeye.following.doubts import asks_if_final, doubts_of, final_doubt
from winkeye.following.hypotheses import Hypothesis, Kind, Stage, Step
from winkeye.following.layout import WINKS, Place, Where
from winkeye.following.opening import is_practice
from winkeye.following.reporting import News, Told, brought_up_to_date, is_same_step, reportable, with_doubts
from winkeye.following.scoresheet import NextGame
from winkeye.following.tracks import View
from winkeye.readings.open_doubts import position_step, present_reading
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import Doubt, DoubtKind
from winkeye.rules.movement import moves
from winkeye.rules.play import events
from winkeye.rules.play.game import Game
from winkeye.rules.position import Position

# The lead must pass by this much before the record is changed, so that the score doesn't flicker.
_MARGIN = 0.7
# To put in an earlier shot than this, or take one out, would shift too many that have their times, pictures and notes.
_DEEPEST_REWRITE = 4
# With this share of the weight agreeing on what happened, there is nothing to wait for.
_AGREED = 0.85
# How long a change waits: for a second look, for a player to stand back, to be sure that it lasts, and for a wink to
# be picked up off the floor.
_SECOND_LOOK_S, _STANDING_BACK_S, _LASTING_S, _FETCHING_S = 0.7, 3.0, 1.3, 10.0
# A new disc this near to a hand may be a pattern on its sleeve.
_BY_A_HAND_MM = 80.0
_DRASTIC = (Kind.GAP, Kind.HOME, Kind.CLEARING, Kind.PUT_BACK)
_CLOCKWORK = (events.Tick, events.Pause, events.Resume)
_CLOCK_IN_DOUBT = Doubt(DoubtKind.CLOCK, (), "The video's time leapt, so the clock may be wrong. Check the time left.")


@dataclass(frozen=True)
class Reporter:
    game: Game
    """As last recorded."""
    told: tuple[Told, ...] = ()
    unrecorded: tuple[News, ...] = ()
    """Given out since then."""
    inherited: Reading | None = None
    """A photo's doubts, or those that were open before the follower began. They stay until their winks move."""
    own_doubts: frozenset[tuple[str, frozenset[str]]] = field(default_factory=frozenset)
    waiting_since_s: float | None = None
    unsettled_since_s: float | None = None
    is_starting_afresh: bool = False
    is_clock_in_doubt: bool = False
    is_told_final: bool = False
    """A person has said that the game was over when the winks were moved."""

    @property
    def shots(self) -> int:
        return sum(each.step.kind is Kind.SHOT for each in self.told)

    def starting_from(self, first: Step, reading: Reading | None) -> "Reporter":
        """The event that gave the recorded position may be amended, unless it was a person's."""
        step = position_step(self.game)
        is_the_cameras = step and (step.shot or getattr(step.event, "by", None) is events.Author.CAMERA)
        told = Told(first, step.index if step and is_the_cameras else None)
        doubts = reading.doubts if reading else ()
        others = tuple(d for d in doubts if _key(d) not in self.own_doubts and d.kind not in _ABOUT_THE_GAME)
        inherited = replace(reading, doubts=others) if reading and others else None
        is_clock_in_doubt = any(doubt.kind == DoubtKind.CLOCK for doubt in doubts)
        return Reporter(self.game, (told,), (), inherited, self.own_doubts, is_clock_in_doubt=is_clock_in_doubt)

    def doubting_the_clock(self) -> "Reporter":
        return replace(self, is_clock_in_doubt=True)

    def synced(self, game: Game) -> tuple["Reporter", Game, bool]:
        """Also gives the game as the camera's own events left it, and whether a person has changed it since."""
        new = list(islice(game.steps_back(), game.event_count - self.game.event_count))[::-1]
        awaited, indexes, expected = list(self.unrecorded), {}, self.game
        for step in new:
            if awaited and type(awaited[0].event) is type(step.recorded):
                indexes[awaited.pop(0).step] = step.index
            elif not isinstance(step.recorded, _CLOCKWORK):
                break
            expected = expected.after(step.recorded)
        told = tuple(Told(each.step, indexes.get(each.step, each.event)) for each in self.told)
        synced = replace(self, game=game, told=told, unrecorded=(), is_starting_afresh=False)
        return synced, expected, expected.event_count < game.event_count

    def after(self, beam: Beam, view: View, at_once: bool = False) -> tuple["Reporter", Sequence[News | NextGame]]:
        if self.is_told_final and not self.game.state.is_over:
            ending = (News(events.End(time_s=view.time_s, by=events.Author.CAMERA)),)
            return replace(self, unrecorded=ending, is_told_final=False), ending
        leader = self._chosen(beam)
        if not self._is_behind(leader):
            return replace(self, waiting_since_s=None)._with_doubts_changed(leader, beam, view)
        since_s = view.time_s if self.waiting_since_s is None else self.waiting_since_s
        if not at_once and view.time_s - since_s < self._patience_s(leader, beam, view):
            return replace(self, waiting_since_s=since_s), ()
        reporter, steps = replace(self, waiting_since_s=None), reportable(leader.history)
        homes = [index for index, step in enumerate(steps) if step.kind is Kind.HOME]
        if homes:
            return reporter._starting_afresh(steps[homes[-1] :], view)
        if leader.last.stage is Stage.CLEARING:
            return reporter._asking_if_final(leader.layout.position, view.time_s)
        position = with_corners(leader.last, view)
        told, news = brought_up_to_date(self.told, steps, position, view.time_s)
        reporter, doubts = replace(reporter, told=tuple(told))._doubts(leader, position, beam, view)
        news = [*news[:-1], *(with_doubts(each, doubts) for each in news[-1:])]
        return replace(reporter, unrecorded=tuple(news)), news

    def in_keeping(self, hypothesis: Hypothesis) -> Hypothesis:
        """With the record's older shots in place of its own, if it would have others. What they led to is its own."""
        settled = [each.step for each in self.told[:-_DEEPEST_REWRITE]]
        if self._rewrites(hypothesis) <= _DEEPEST_REWRITE or settled[-1].stage is not Stage.PLAY:
            return hypothesis
        since = [step for step in hypothesis.history if step.time_s > settled[-1].time_s]
        is_same_game = since and all(step.stage is Stage.PLAY for step in since)
        return replace(hypothesis, history=(*settled, *since)) if is_same_game else hypothesis

    def _chosen(self, beam: Beam) -> Hypothesis:
        """Counts are as likely as all the hypotheses that give them. The best of those stands for the likeliest,
        and has to be better by a margin for each step of the record that it would rewrite."""
        weights, options = defaultdict[object, float](float), defaultdict[object, list[Hypothesis]](list)
        for each, weight in zip(beam.hypotheses, beam.weights(), strict=True):
            weights[each.last.stage, each.layout.tiddlies] += weight
            options[each.last.stage, each.layout.tiddlies].append(each)
        changes = {each: max(self._rewrites(each), self._is_behind(each)) for each in beam.hypotheses}
        ranked = []
        for counts, alike in options.items():
            best = min(alike, key=lambda each: each.cost + _MARGIN * changes[each])
            ranked.append((_MARGIN * min(changes[best], 2) - math.log(weights[counts]) / costs.SHARPNESS, best))
        return min(ranked, key=lambda each: each[0])[1]

    def _rewrites(self, hypothesis: Hypothesis) -> int:
        """How many of the steps that were told come at or after the first that it has another way."""
        pairs = zip(self.told, reportable(hypothesis.history), strict=False)
        same = takewhile(lambda pair: (pair[0].step.kind, pair[0].step.colour) == (pair[1].kind, pair[1].colour), pairs)
        return len(self.told) - len(list(same))

    def _is_behind(self, hypothesis: Hypothesis) -> bool:
        steps = reportable(hypothesis.history)
        if hypothesis.last.stage is Stage.CLEARING and not any(step.kind is Kind.HOME for step in steps):
            is_asking = asks_if_final(present_reading(self.game))
            return bool(self.game.state.last_shot) and not self.game.state.is_over and not is_asking
        pairs = zip(reversed(self.told), reversed(steps), strict=False)
        return len(steps) != len(self.told) or not all(is_same_step(told.step, step) for told, step in pairs)

    def _patience_s(self, leader: Hypothesis, beam: Beam, view: View) -> float:
        new = leader.history[len(self.told) :]
        is_by_a_hand = any(to.mm and view.is_hidden(to.mm, _BY_A_HAND_MM) for to in leader.moves.values())
        if leader.shots < self.shots or any(step.kind in _DRASTIC for step in new):
            return _STANDING_BACK_S if is_by_a_hand else _LASTING_S
        weighed = list(zip(beam.hypotheses, beam.weights(), strict=True))
        if _has_lost_a_wink(leader) and sum(weight for each, weight in weighed if _has_lost_a_wink(each)) > 1 / 2:
            return _FETCHING_S
        if leader.pot.awaited or is_by_a_hand:
            return _STANDING_BACK_S

        def gist(each: Hypothesis) -> object:
            return each.last.stage, each.shots, each.last.colour, each.layout.tiddlies

        return (
            0.0 if sum(weight for each, weight in weighed if gist(each) == gist(leader)) > _AGREED else _SECOND_LOOK_S
        )

    def _doubts(self, leader: Hypothesis, position: Position, beam: Beam, view: View) -> tuple["Reporter", list[Doubt]]:
        if leader.last.stage is not Stage.PLAY and not self.inherited:
            return self, []
        inherited, was = self.inherited, {_key(doubt): doubt for doubt in present_reading(self.game).doubts}
        if inherited and (
            moved := [
                wink.id
                for wink, _ in moves(inherited.position, position)
                if _is_more_than_covered(wink.id, inherited.position, position)
            ]
        ):
            inherited = inherited.updated(position, moved=moved)
        own = doubts_of(leader, beam, view, {winks for _, winks in was}) if leader.last.stage is Stage.PLAY else []
        doubts = {_key(doubt): doubt for doubt in (*own, *(inherited.doubts if inherited else ()))}
        doubts |= {_key(_CLOCK_IN_DOUBT): _CLOCK_IN_DOUBT} if self.is_clock_in_doubt else {}
        is_new_shot = self.told[-1].event is None
        raised = [doubt for doubt in was.values() if is_new_shot or doubt.is_repeat]
        marked = [replace(doubt, is_repeat=any(_is_alike(doubt, old) for old in raised)) for doubt in doubts.values()]
        reporter = replace(self, inherited=inherited, own_doubts=frozenset(map(_key, own)))
        return reporter, list(Reading(position, tuple(marked)).in_order().doubts) if len(marked) > 1 else marked

    def _with_doubts_changed(self, leader: Hypothesis, beam: Beam, view: View) -> tuple["Reporter", Sequence[News]]:
        """Nothing has moved, but a clearer view may have raised a doubt or settled one."""
        step = position_step(self.game)
        if step is None or leader.last.stage is not Stage.PLAY or self.unrecorded or self.game.state.is_over:
            return self, ()
        reporter, doubts = self._doubts(leader, self.game.state.position, beam, view)
        were = present_reading(self.game).doubts
        if all(any(_is_alike(a, b) for b in those) for these, those in ((doubts, were), (were, doubts)) for a in these):
            return replace(self, unsettled_since_s=None), ()
        since_s = view.time_s if self.unsettled_since_s is None else self.unsettled_since_s
        if view.time_s - since_s < _SECOND_LOOK_S:
            return replace(self, unsettled_since_s=since_s), ()
        news = (with_doubts(News(events.Amend(time_s=view.time_s, event=step.index)), doubts),)
        return replace(reporter, unrecorded=news, unsettled_since_s=None), news

    def _asking_if_final(self, otherwise: Position | None, now_s: float) -> tuple["Reporter", list[News]]:
        step, reading = position_step(self.game), present_reading(self.game)
        if step is None or asks_if_final(reading):
            return self, []
        doubts = (final_doubt(reading.position, otherwise), *reading.doubts)
        news = [News(events.Amend(time_s=now_s, event=step.index, doubts=doubts))]
        return replace(self, unrecorded=tuple(news)), news

    def _starting_afresh(self, steps: Sequence[Step], view: View) -> tuple["Reporter", Sequence[News | NextGame]]:
        """The winks are back in their corners, after practice that is taken back or a game that is closed."""
        game, now_s = self.game, view.time_s
        closing: list[News | NextGame]
        if is_practice(game):
            played = (step for step in reversed(game.history()) if step.shot or _is_a_cameras_start(step.event))
            closing = [News(events.Undo(time_s=now_s, event=step.index)) for step in played]
        else:
            ending = [News(events.End(time_s=now_s, by=events.Author.CAMERA))]
            closing = [*(() if game.state.is_over else self._asking_if_final(None, now_s)[1] + ending), NextGame()]
            game = Game.new(game.heading.mode)
        home = Told(replace(steps[0], kind=Kind.GIVEN))
        steps = [home.step, *(steps[1:] or [replace(steps[0], kind=Kind.BY_HAND)])]
        told, news = brought_up_to_date([home], steps, with_corners(steps[-1], view), now_s)
        unrecorded = [each for each in closing if isinstance(each, News) and game is self.game]
        return Reporter(game, tuple(told), (*unrecorded, *news), is_starting_afresh=True), [*closing, *news]


_ABOUT_THE_GAME = (DoubtKind.FINAL, DoubtKind.CLOCK)


def _has_lost_a_wink(hypothesis: Hypothesis) -> bool:
    last = hypothesis.last
    return last.stage is Stage.PLAY and any(last.layout.places[number].where is Where.LOST for number in last.moved)


def _key(doubt: Doubt) -> tuple[str, frozenset[str]]:
    return doubt.kind, frozenset(doubt.winks)


def _is_alike(one: Doubt, other: Doubt) -> bool:
    """Rivals come and go, so a doubt about hidden winks may name some more or fewer."""
    is_hidden = one.kind == other.kind == DoubtKind.HIDDEN and bool(one.choices) == bool(other.choices)
    return _key(one) == _key(other) or (is_hidden and not set(one.winks).isdisjoint(other.winks))


def _is_a_cameras_start(event: events.Event) -> bool:
    return isinstance(event, events.Start) and event.position is not None


def _is_more_than_covered(wink_id: str, before: Position, after: Position) -> bool:
    return before.wink(wink_id).mm is not None or after.wink(wink_id).seen


def with_corners(step: Step, view: View) -> Position:
    """Unplayed winks aren't followed, since players heap and shuffle them. They are drawn wherever their like shows."""
    layout, winks = step.layout, list(step.layout.position.winks)
    waiting = sorted((t for t in view.tracks if t.in_corner and t.odds > 0), key=lambda track: -track.odds)
    for number in layout.numbers(Where.CORNER):
        wink = WINKS[number]
        if track := next((t for t in waiting if (t.disc.colour, t.disc.size) == (wink.colour, wink.size)), None):
            waiting.remove(track)
            winks[number] = layout.wink_at(number, replace(Place.at(track), where=Where.CORNER))
    return Position(tuple(winks), layout.position.squops)
