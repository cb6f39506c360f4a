"""Lasting ids. Winks of one colour and size look alike, so each takes the id of the likeliest in the last position."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from scipy.optimize import linear_sum_assignment

from winkeye.readings.reading import Reading
from winkeye.rules.doubts import Answer, Choice, Doubt
from winkeye.rules.equipment import Colour, Size
from winkeye.rules.evidence import Candidate
from winkeye.rules.position import FULL_SET, Position, Squop, State, Wink

# Costs are square roots of millimetres, so that one wink moving far is likelier than several moving a little.
UNPLACED_SAME_STATE = 3.0
UNPLACED_NEW_STATE = 30.0
BACK_BEHIND_BASELINE = 30.0
OUT_OF_THE_POT = 100.0


def matched(reading: Reading, last: Position) -> Reading:
    """The reading of a tournament set, with its winks renamed in its squops and doubts too."""
    return _renamed(reading, _best_ids(reading.position, last)[1])


def matched_from_either_end(reading: Reading, last: Position) -> Reading:
    """For a photo, which may have been taken from the other side of the table."""
    turned = _with_winks(reading, _turned, lambda text: text)
    return matched(min(reading, turned, key=lambda each: _best_ids(each.position, last)[0]), last)


def _best_ids(now: Position, last: Position) -> tuple[float, dict[str, str]]:
    last, total, ids = last.completed(), 0.0, {}
    for colour in Colour:
        for size in Size:
            new, old = ([wink for wink in each.winks_of(colour) if wink.size is size] for each in (now, last))
            if new:
                costs = [[_cost(was, wink) for was in old] for wink in new]
                for row, column in zip(*linear_sum_assignment(costs), strict=True):
                    ids[new[row].id] = old[column].id
                    total += costs[row][column]
    return total, ids


def _cost(was: Wink, now: Wink) -> float:
    if was.state is State.POTTED:
        return 0.0 if now.state is State.POTTED else OUT_OF_THE_POT
    if was.mm and now.mm and now.state is not State.POTTED:
        cost = math.sqrt(math.dist(was.mm, now.mm))
    else:
        cost = UNPLACED_SAME_STATE if was.state is now.state else UNPLACED_NEW_STATE
    return cost + BACK_BEHIND_BASELINE * (was.in_play and now.state is State.UNPLAYED)


def _turned(wink: Wink) -> Wink:
    return replace(wink, mm=(-wink.mm[0], -wink.mm[1])) if wink.mm else wink


def _renamed(reading: Reading, ids: Mapping[str, str]) -> Reading:
    def rename(text: str) -> str:
        return re.sub(r"\b[a-z]+-[0-9]+\b", lambda found: ids.get(found[0], found[0]), text)

    reading = _with_winks(reading, lambda wink: replace(wink, id=rename(wink.id)), rename)
    winks = tuple(sorted(reading.position.winks, key=lambda wink: wink.id))
    return replace(reading, position=replace(reading.position, winks=winks))


def _with_winks(reading: Reading, change: Callable[[Wink], Wink], rename: Callable[[str], str]) -> Reading:
    def squop(old: Squop) -> Squop:
        return replace(old, over=rename(old.over), under=rename(old.under))

    def answer(old: Answer) -> Answer:
        apart = tuple((rename(one), rename(other)) for one, other in old.apart)
        winks, squops = tuple(map(change, old.winks)), tuple(map(squop, old.squops))
        return replace(old, label=rename(old.label), winks=winks, squops=squops, apart=apart, then=choices(old.then))

    def choices(old: Sequence[Choice]) -> tuple[Choice, ...]:
        return tuple(replace(choice, answers=tuple(map(answer, choice.answers))) for choice in old)

    def doubt(old: Doubt) -> Doubt:
        winks, message = tuple(map(rename, old.winks)), rename(old.message)
        return replace(
            old, winks=winks, message=message, choices=choices(old.choices), evidence=old.evidence and evidence
        )

    def candidate(old: Candidate) -> Candidate:
        placed = change(replace(FULL_SET["blue-1"], mm=old.mm))
        return replace(old, mm=placed.mm, wink=old.wink and rename(old.wink))

    evidence = reading.evidence
    evidence = evidence and replace(evidence, candidates=tuple(map(candidate, evidence.candidates)))

    position = Position(tuple(map(change, reading.position.winks)), tuple(map(squop, reading.position.squops)))
    return replace(reading, position=position, doubts=tuple(map(doubt, reading.doubts)))
