"""Observations in, a game's events out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from winkeye.following import costs
from winkeye.following.beam import Beam
from winkeye.following.doubts import asks_if_final
from winkeye.following.hypotheses import Hypothesis, Kind, Stage, Step
from winkeye.following.layout import WINKS, Layout, Where
from winkeye.following.overruling import Ruling, given
from winkeye.following.pot import PotAccount
from winkeye.following.reporter import Reporter, with_corners
from winkeye.following.reporting import News, is_same_position
from winkeye.following.scoresheet import NextGame
from winkeye.following.tracks import View, is_in_play
from winkeye.readings.observations import Lapse, Observation
from winkeye.readings.open_doubts import position_step, present_reading
from winkeye.readings.reading import Reading
from winkeye.rules.equipment import TOURNAMENT_MAT, Mat, Point
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import Phase
from winkeye.rules.position import Position, Wink

# The pot's place repeats to well within this.
_POT_MOVED_MM = 2.0
# A leader that fits this badly, as three plain winks out of place do, for this long, has lost the game.
_HOPELESS, _HOPELESS_S = 25.0, 8.0
# The reader's log odds for a disc that is more than a mark on the felt.
_PLAIN_ODDS = 3.0


@dataclass(frozen=True)
class _Memory:
    view: View
    beam: Beam


class Follower:
    def __init__(self, mat: Mat = TOURNAMENT_MAT) -> None:
        self._mat = mat
        self._memory: _Memory | None = None
        self._reporter = self._before = Reporter(Game.new())
        self._fitted_s = -math.inf

    @property
    def game(self) -> Game:
        return self._reporter.game

    @property
    def leader(self) -> Hypothesis | None:
        return self._memory.beam.leader if self._memory else None

    @property
    def position(self) -> Position | None:
        """The likeliest, whether or not it has been reported."""
        return with_corners(self._memory.beam.leader.last, self._memory.view) if self._memory else None

    @property
    def under_squidgers(self) -> list[Wink]:
        if self._memory is None:
            return []
        squidgers, places = self._memory.view.latest.squidgers, self._memory.beam.leader.layout.places
        unseen = ((wink, place.mm) for wink, place in zip(WINKS, places, strict=True) if place.mm and not place.seen)
        return [wink for wink, mm in unseen if any(math.dist(mm, at) < radius_mm for at, radius_mm in squidgers)]

    @property
    def is_shot_pending(self) -> bool:
        return self._reporter.waiting_since_s is not None

    def wants_reading(self, observation: Observation) -> bool:
        """Whether it should come with the mat read as a photo: to begin in mid-game, or because nothing fits."""
        if self._memory:
            return self._memory.view.time_s - self._fitted_s > _HOPELESS_S
        discs = (disc for disc in observation.discs if disc.odds > _PLAIN_ODDS)
        return not self._is_recorded and any(is_in_play(disc, self._mat) for disc in discs)

    @property
    def _is_recorded(self) -> bool:
        state = self.game.state
        return bool(state.last_shot) or any(wink.mm and wink.in_play for wink in state.position.winks)

    def sync(self, game: Game) -> None:
        """The game as recorded: before the first observation, and after every change, the follower's own included."""
        was = self._reporter
        is_another = game.event_count < was.game.event_count or (
            game.heading.first != was.game.heading.first and not game.event_count
        )
        if self._memory is None or is_another:
            self._reporter = Reporter(game)
            self._begin_another(was.game, game)
            return
        self._reporter, expected, is_overruled = was.synced(game)
        view, beam = self._memory.view, self._memory.beam
        if is_overruled:
            self._overrule(expected, game)
        elif was.is_starting_afresh:
            # What went before the winks were last put back is no longer open to doubt.
            beam.hypotheses = [replace(beam.leader, history=tuple(each.step for each in self._reporter.told))]
            beam.change_each(lambda each: each, view)

    def rewind(self) -> None:
        """The last events weren't recorded. A `sync` follows, and they are given again if they still hold."""
        self._reporter = self._before

    def see(self, observation: Observation) -> Sequence[News | NextGame]:
        self._before = self._reporter
        if self._memory is None:
            return self._first_sight(observation)
        view, beam = self._memory.view, self._memory.beam
        reading = observation.reading if self.wants_reading(observation) else None
        view.take(observation)
        if reading:
            self._start_again(reading)
        if math.dist(observation.pot.base_mm, beam.leader.layout.origin_mm) > _POT_MOVED_MM:
            beam.change_each(
                lambda each: _followed_by(each, Kind.BY_HAND, replace(each.layout, origin_mm=observation.pot.base_mm)),
                view,
            )
        if observation.lapse is Lapse.LEAP and beam.leader.last.stage is Stage.PLAY:
            beam.change_each(lambda each: _followed_by(each, Kind.GAP, each.layout), view)
            self._reporter = self._reporter.doubting_the_clock()
        beam.advance(view, self.game, self._reporter.shots)
        is_playing = beam.leader.last.stage is Stage.PLAY and not self.game.state.is_over
        if beam.leader.fit.cost < _HOPELESS or observation.lapse or not is_playing:
            self._fitted_s = view.time_s
        beam.hypotheses = [self._reporter.in_keeping(each) for each in beam.hypotheses]
        self._reporter, news = self._reporter.after(beam, view)
        return news

    def _first_sight(self, observation: Observation) -> Sequence[News | NextGame]:
        """A recorded position is taken up. With none, the mat is read as a photo, unless nothing is in play."""
        view, state, origin_mm = View(self._mat, observation), self.game.state, observation.pot.base_mm
        view.take(replace(observation, lapse=Lapse.BLINK))
        is_recorded, is_bare = self._is_recorded, not self.wants_reading(observation)
        if not (is_bare or observation.reading):
            return ()
        first = given(self.game, _layout_of(present_reading(self.game), origin_mm), observation.time_s)
        start = Hypothesis((first,), pot=PotAccount.of(first.layout, observation))
        self._reporter = self._before = self._reporter.starting_from(first, present_reading(self.game))
        if not is_recorded:
            view.lapse_s, reading = -math.inf, None if is_bare else observation.reading
            layout = _layout_of(reading, origin_mm) if reading else Layout(origin_mm)
            kind = Kind.GAP if reading and state.phase is not Phase.SQUIDGE_OFF else Kind.BY_HAND
            start = replace(_followed_by(start, kind, layout), pot=PotAccount.of(layout, observation))
            self._reporter = self._before = replace(self._reporter, inherited=reading)
        self._memory, self._fitted_s = _Memory(view, Beam([start.updated(view)])), observation.time_s
        self._memory.beam.advance(view, self.game, 0)
        self._reporter, news = self._reporter.after(self._memory.beam, view, at_once=not is_recorded)
        return news

    def _start_again(self, reading: Reading) -> None:
        """No hypothesis fits what is in plain view, so a photo's reading of the mat takes their place."""
        assert self._memory
        view, beam = self._memory.view, self._memory.beam
        fresh = _followed_by(beam.leader, Kind.GAP, _layout_of(reading, view.latest.pot.base_mm))
        fresh = Hypothesis(fresh.history, pot=PotAccount.of(fresh.layout, view.latest)).updated(view)
        beam.hypotheses, self._fitted_s = [replace(fresh, excused=frozenset(fresh.fit.strays))], view.time_s
        self._reporter = self._before = replace(self._reporter, inherited=reading)

    def _begin_another(self, last: Game, game: Game) -> None:
        """A person has begun a new game, which waits until the last one's winks are back in their corners."""
        if self._memory is None or position_step(game):
            self._memory = None
            return
        view, beam = self._memory.view, self._memory.beam
        leader = beam.leader
        first = given(game, leader.layout, view.time_s)
        if not leader.layout.is_home and (last.state.last_shot or leader.last.stage is Stage.CLEARING):
            first = replace(first, stage=Stage.CLEARING)
        beam.hypotheses = [replace(leader, history=(first,), moves={}, parent=None)]
        self._reporter = self._reporter.starting_from(first, None)

    def _overrule(self, expected: Game, game: Game) -> None:
        assert self._memory
        view, beam = self._memory.view, self._memory.beam
        told, now = self._reporter.told[-1].step, present_reading(game)
        ruling = Ruling.between(was := present_reading(expected), now)
        is_final = asks_if_final(was) and not asks_if_final(now) and is_same_position(was.position, now.position)
        is_cleared = beam.leader.last.stage is given(game, told.layout, 0).stage is Stage.CLEARING
        if is_final or is_cleared:
            # The mat no longer shows the position that the person is speaking of.
            first = replace(given(game, beam.leader.layout, view.time_s), stage=Stage.CLEARING)
            beam.hypotheses = [replace(beam.leader, history=(first,), moves={}, parent=None)]
        else:
            reported = replace(beam.leader, history=(told,), fit=beam.leader.fit)
            in_step = [
                each
                for each in beam.hypotheses
                if each.last.time_s == told.time_s
                or (each.shots == self._reporter.shots and each.last.stage is told.stage)
            ]
            agreeing = [each for each in in_step if ruling.allows(each)]
            beam.hypotheses = agreeing or in_step[:1] or [reported]
            if beam.leader.last.stage is Stage.CLEARING:
                beam.hypotheses = [reported]
            beam.change_each(lambda each: ruling.applied_to(each, game, view), view)
            first = replace(beam.leader.last, layout=Layout.of(now.position, told.layout.origin_mm))
        beam.dropped = {number: weight for number, weight in beam.dropped.items() if number not in ruling.winks}
        self._reporter = replace(self._reporter.starting_from(first, now), is_told_final=is_final)


def _layout_of(reading: Reading, origin_mm: Point) -> Layout:
    """A wink that it only supposes to be potted or unplayed may cheaply turn up elsewhere."""
    layout, doubted = Layout.of(reading.position, origin_mm), {wink for doubt in reading.doubts for wink in doubt.winks}
    usual = {Where.POT: costs.NEVER_POTTED, Where.CORNER: costs.SEEN_WRONGLY}
    places = (
        replace(place, proof=costs.SUPPOSED_WRONGLY - usual[place.where])
        if wink.id in doubted and place.where in usual
        else place
        for wink, place in zip(WINKS, layout.places, strict=True)
    )
    return replace(layout, places=tuple(places))


def _followed_by(hypothesis: Hypothesis, kind: Kind, layout: Layout) -> Hypothesis:
    """By a step that the follower adds of its own accord."""
    last = hypothesis.last
    kind = Kind.CLEARING if last.stage is Stage.CLEARING else kind
    moved = frozenset(
        n for n, place in enumerate(layout.places) if place.where is not Where.CORNER and kind is Kind.GAP
    )
    step = Step(
        kind, last.stage, layout, last.time_s, last.due, last.is_turn_known and kind is not Kind.GAP, moved=moved
    )
    return replace(hypothesis, history=(*hypothesis.history, step), moves={})
