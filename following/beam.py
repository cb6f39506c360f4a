"""The few likeliest hypotheses. Each observation updates them, extends them by what could have happened, and prunes."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from winkeye.following import costs
from winkeye.following.hypotheses import Hypothesis, Stage
from winkeye.following.layout import Where
from winkeye.following.proposals import arrival_cost, proposals, residue
from winkeye.following.shots import STORY_WINDOW
from winkeye.following.stories import going_home, histories
from winkeye.following.tracks import View
from winkeye.rules.play.game import Game

_MOST_HYPOTHESES, _MOST_ALIKE = 8, 4
# One that is this much costlier than the leader has less than a ten-thousandth of its weight.
_WINDOW = 10.0
# The best hypothesis of each other stage is kept within this, since a few shots can decide between stages.
_STAGE_WINDOW = 18.0
# So many of the leaders have their last change open to another telling, and for this long.
_MOST_REOPENED, _REOPENED_S = 3, 40.0
# One that is dropped sooner after it was made was only a passing thought.
_CONSIDERED_S = 3.0
# A dropped hypothesis would have had to explain each later shot too, and one in this many does as well as the leader.
_BORNE_OUT = 1 / 2
# With nothing new in view, only the passing of time can change a cost.
_REST_S = 1.0


class Beam:
    def __init__(self, hypotheses: Iterable[Hypothesis]) -> None:
        self.hypotheses = list(hypotheses)
        """The likeliest first."""
        self.dropped: dict[int, float] = {}
        """By wink, the weight of the hypotheses that had it worth something else, and that there was no room for."""
        self._advanced_s, self._shots = -math.inf, 0
        self._explained: set[object] = set()

    @property
    def leader(self) -> Hypothesis:
        return self.hypotheses[0]

    def weights(self) -> list[float]:
        odds = [math.exp(costs.SHARPNESS * (self.leader.cost - each.cost)) for each in self.hypotheses]
        return [each / sum(odds) for each in odds]

    def change_each(self, change: Callable[[Hypothesis], Hypothesis], view: View) -> None:
        self._prune([replace(change(each), parent=None).updated(view) for each in self.hypotheses], view)
        self._explained = set()

    def advance(self, view: View, game: Game, told_shots: int) -> None:
        if not view.has_news and view.time_s - self._advanced_s < _REST_S:
            return
        self._advanced_s = view.time_s
        parents: dict[object, Hypothesis] = {}
        live = []
        for rank, each in enumerate(self.hypotheses):
            if each.parent and rank < _MOST_REOPENED and view.time_s - each.made_s < _REOPENED_S:
                if (key := id(each.parent.last)) not in parents:
                    parents[key] = each.parent.updated(view)
                each = replace(each, parent=parents[key])
            elif each.parent and view.time_s - each.made_s >= _REOPENED_S:
                each = replace(each, parent=None)
            live.append(each.updated(view))
        pool, explained = [*live, *parents.values()], set[object]()
        for each in sorted(pool, key=lambda each: each.cost):
            if unexplained := residue(each, view):
                explained.add(task := (each.last.time_s, each.outcome, unexplained, view.latest.is_pot_hidden))
                pool += () if task in self._explained else _extended(each, view, game, told_shots, pool)
        self._explained = explained
        self._prune(pool, view)

    def _prune(self, pool: list[Hypothesis], view: View) -> None:
        """Of those that come to the same thing, the likeliest stands for all."""
        by_outcome: dict[object, Hypothesis] = {}
        ranked = sorted(pool, key=lambda each: round(each.cost, 6))
        for each in ranked:
            if each.cost < ranked[0].cost + _STAGE_WINDOW:
                by_outcome.setdefault(each.outcome, each)
        ranked = list(by_outcome.values())
        close = [each for each in ranked if each.cost < ranked[0].cost + _WINDOW]
        # Many tellings of the same counts mustn't crowd out the best one of other counts.
        tellings = Counter[object]()
        crowding = {}
        for each in close:
            crowding[each] = tellings[each.layout.tiddlies] >= _MOST_ALIKE
            tellings[each.layout.tiddlies] += 1
        close.sort(key=crowding.__getitem__)
        kept = close[:_MOST_HYPOTHESES]
        for stage in {*Stage} - {each.last.stage for each in kept}:
            kept += [each for each in ranked if each.last.stage is stage][:1]
        self.hypotheses = sorted(kept, key=lambda each: round(each.cost, 6))
        self._add_up(close[_MOST_HYPOTHESES:], view)

    def _add_up(self, dropped: list[Hypothesis], view: View) -> None:
        leader = self.leader
        unseen = {
            n for n, place in enumerate(leader.layout.places) if place.where is not Where.CORNER and not place.seen
        }
        fading, self._shots = _BORNE_OUT ** max(leader.shots - self._shots, 0), leader.shots
        self.dropped = {number: fading * weight for number, weight in self.dropped.items() if number in unseen}
        for each in dropped:
            if view.time_s - each.made_s > _CONSIDERED_S and each.layout.tiddlies != leader.layout.tiddlies:
                mine, its = leader.layout.position.winks, each.layout.position.winks
                for number in (number for number in unseen if mine[number].state is not its[number].state):
                    self.dropped[number] = self.dropped.get(number, 0.0) + costs.chance(leader.cost - each.cost)


def _extended(
    hypothesis: Hypothesis, view: View, game: Game, told_shots: int, pool: list[Hypothesis]
) -> Iterator[Hypothesis]:
    so_far, layout = hypothesis.settled_cost + hypothesis.change_cost, hypothesis.layout
    stage = hypothesis.last.stage

    def budget(stage: Stage) -> float:
        """What a prior may cost, for the hypothesis to be kept."""
        in_stage = min((each.cost for each in pool if each.last.stage is stage), default=math.inf)
        best = min(each.cost for each in pool)
        return min(max(best + _WINDOW, in_stage), best + _STAGE_WINDOW) - so_far

    for moves, leftover in proposals(hypothesis, view) if budget(stage) > costs.SHOT else ():
        arrivals = sum(arrival_cost(number, place) for number, place in moves.items())
        budgets = {each: budget(each) - arrivals - leftover for each in Stage}
        if budgets[stage] < 0:
            continue
        tellings = histories(hypothesis, moves, view, game, told_shots, budgets[Stage.PLAY])
        affordable = sorted((t for t in tellings if t.cost < budgets[t.steps[-1].stage]), key=lambda each: each.cost)
        stages: set[Stage] = set()
        for rank, each in enumerate(affordable):
            if each.steps[-1].stage not in stages or (rank < 3 and each.cost < affordable[0].cost + STORY_WINDOW):
                stages.add(each.steps[-1].stage)
                yield hypothesis.followed_by(each.steps, moves, arrivals + each.cost, view)
    still_out = sum(track.surprise > 0 for track in hypothesis.fit.matches.values())
    if not layout.is_home and still_out <= 1 and still_out < len(layout.places) - len(layout.numbers(Where.CORNER)):
        for each, moves in going_home(hypothesis, view, game):
            yield hypothesis.followed_by(each.steps, moves, each.cost, view)
