"""A person's correction goes into the camera's memory, where it holds until those winks move."""

import math
from dataclasses import replace

from winkeye.readings.reading import Reading
from winkeye.rules.doubts import CONTACT_KINDS
from winkeye.rules.position import Position, State, Wink
from winkeye.vision.tracking.memory import Memory

# A position is rounded when it is stored.
_ROUNDING_MM = 0.2


def corrected(memory: Memory, was: Reading, now: Reading) -> Memory:
    """`was` is the game as the camera left it, and `now` as it has been made since."""
    changed = _differing(was.position, now.position)
    winks = [
        _merged(mine, now.position.wink(mine.id), memory) if mine.id in changed else mine
        for mine in memory.position.winks
    ]
    restated = {frozenset(pair) for pair in pairs(was.position) ^ pairs(now.position)}
    squops = [squop for squop in memory.position.squops if frozenset((squop.over, squop.under)) not in restated]
    squops += [squop for squop in now.position.squops if frozenset((squop.over, squop.under)) in restated]

    asked, still_asked = ({(doubt.kind, doubt.winks): doubt for doubt in each.doubts} for each in (was, now))
    doubts = {
        (doubt.kind, doubt.winks): doubt
        for doubt in memory.reading.doubts
        if (doubt.kind, doubt.winks) not in asked.keys() - still_asked and frozenset(doubt.winks) not in restated
    }
    doubts |= {key: doubt for key, doubt in still_asked.items() if key not in asked and doubt.winks}
    answered = {wink for key in asked.keys() - still_asked if key[0] in CONTACT_KINDS for wink in key[1]}
    ruled = memory.ruled.union(changed, answered, *restated)
    return replace(memory, reading=Reading(Position.of(winks, squops), tuple(doubts.values())), ruled=ruled)


def is_same_position(one: Position, other: Position) -> bool:
    return not _differing(one, other) and pairs(one) == pairs(other)


def pairs(position: Position) -> set[tuple[str, str]]:
    return {(squop.over, squop.under) for squop in position.squops}


def _differing(one: Position, other: Position) -> set[str]:
    def differs(was: Wink, now: Wink) -> bool:
        if was.state is not now.state and not (was.in_play and now.in_play):
            return True
        return now.mm is not None and (was.mm is None or math.dist(was.mm, now.mm) > _ROUNDING_MM)

    return {wink.id for wink in other.winks if differs(one.wink(wink.id), wink)}


def _merged(mine: Wink, theirs: Wink, memory: Memory) -> Wink:
    if theirs.state in (State.POTTED, State.UNSEEN) or theirs.mm is None:
        return replace(theirs, mm=None, pixel=None)
    return memory.with_pixels(replace(mine, state=theirs.state, seen=theirs.seen, mm=theirs.mm))
