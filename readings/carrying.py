"""Carries a change to one position of a game on to another, as a three-way merge does for text.

Each event gives the whole position, so a wink that was misread once is wrong in every event until it next moves.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from winkeye.readings.reading import Reading
from winkeye.rules.doubts import Doubt
from winkeye.rules.movement import LEAST_MOVE_MM, distance_mm
from winkeye.rules.position import Position, Squop, Wink

Pair = frozenset[str]
Question = tuple[str, frozenset[str]]


@dataclass(frozen=True)
class Difference:
    """How one position differs from another, beyond a camera's scatter."""

    one: Position
    other: Position

    @cached_property
    def winks(self) -> frozenset[str]:
        """Those that lie elsewhere."""
        were = {wink.id: wink for wink in self.one.winks}
        return frozenset(now.id for now in self.other.winks if _lies_elsewhere(were[now.id], now))

    @cached_property
    def pairs(self) -> frozenset[Pair]:
        """Those that are stacked otherwise."""
        return frozenset(map(frozenset, _stacked(self.one) ^ _stacked(self.other)))

    @cached_property
    def located(self) -> frozenset[str]:
        """The winks that the other position has news of: those that moved, and those that something landed on."""
        return self.winks.union(*(_stacked(self.other) - _stacked(self.one)))

    def bears_on(self, doubt: Doubt) -> bool:
        return not self.winks.isdisjoint(doubt.winks)


def carried(was: Reading, now: Reading, neighbour: Reading) -> Reading:
    """The neighbour, with what has changed from `was` to `now`, except where it has news of its own."""
    change, news = Difference(was.position, now.position), Difference(was.position, neighbour.position)
    winks = change.winks - news.located
    pairs = {pair for pair in change.pairs - news.pairs if pair.isdisjoint(news.winks)}
    position = Position.of(
        (now.position.wink(wink.id) if wink.id in winks else wink for wink in neighbour.position.winks),
        [
            *(squop for squop in neighbour.position.squops if _pair(squop) not in pairs),
            *(squop for squop in now.position.squops if _pair(squop) in pairs),
        ],
    )
    if was.evidence and neighbour.evidence:
        # A photo's doubts come from its evidence, which now holds the change.
        weighed = replace(now, doubts=tuple(doubt for doubt in now.doubts if doubt.evidence))
        listed = (
            replace(each, doubts=tuple(d for d in each.doubts if not d.evidence)) for each in (was, now, neighbour)
        )
        merged = carried(*listed)
        asked_now = weighed.updated(merged.position, moved=news.winks, called=news.pairs).doubts
        return replace(merged, doubts=(*asked_now, *merged.doubts), whole_mat=now.whole_mat or merged.whole_mat)
    asked, still_asked, own = (by_question(each.doubts) for each in (was, now, neighbour))
    changed = {key for key in asked.keys() | still_asked.keys() if asked.get(key) != still_asked.get(key)}
    shared = {key for key in changed & asked.keys() & own.keys() if not news.bears_on(own[key])}
    fresh = {key for key in changed - asked.keys() - own.keys() if not news.bears_on(still_asked[key])}
    rest = replace(neighbour, doubts=tuple(doubt for doubt in neighbour.doubts if question(doubt) not in shared))
    if winks or pairs:
        rest = rest.updated(position, placed=winks, called=pairs)
    taken = (doubt for key, doubt in still_asked.items() if key in shared | fresh)
    return replace(rest, doubts=(*rest.doubts, *taken))


def question(doubt: Doubt) -> Question:
    """What stays the same from shot to shot, while the odds of its answers change."""
    return doubt.kind, frozenset(doubt.winks)


def by_question(doubts: Iterable[Doubt]) -> dict[Question, Doubt]:
    return {question(doubt): doubt for doubt in doubts}


def _lies_elsewhere(was: Wink, now: Wink) -> bool:
    if not (was.in_play and now.in_play):
        return was.state is not now.state
    apart_mm = distance_mm(was, now)
    return was.mm != now.mm if apart_mm is None else apart_mm >= LEAST_MOVE_MM


def _stacked(position: Position) -> set[tuple[str, str]]:
    return {(squop.over, squop.under) for squop in position.squops}


def _pair(squop: Squop) -> Pair:
    return frozenset((squop.over, squop.under))
