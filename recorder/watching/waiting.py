"""How long a change is held back, for the rest of its story to come into view."""

from dataclasses import dataclass

from winkeye.recorder.watching import signs
from winkeye.recorder.watching.scorer import Scorer
from winkeye.rules.position import State
from winkeye.vision.tracking.change import Change
from winkeye.vision.tracking.mosaic import Mosaic

# Long enough to pick a wink up off the floor. After it, the shot is published with a doubt, and amended later.
LONGEST_WAIT_S = 10.0
# A player who has played stands back within this.
STANDING_BACK_S = 3.0
# Hands always rest somewhere along the edges, where few winks land.
_LITTLE_HIDDEN = 0.08


@dataclass(frozen=True)
class Held:
    change: Change
    since_s: float
    hidden: frozenset[str]
    """The winks that have been hidden ever since, and so may have moved with it."""


def longest_wait_s(change: Change, scorer: Scorer, mosaic: Mosaic) -> float:
    """Nothing, unless a wink has left and not arrived, or may have come from under a hand, or is to be put back."""
    state, outside = scorer.game.state, out_of_the_field(change)
    if scorer.is_after_squidge_off and all(change.before.wink(wink_id).in_play for wink_id in outside):
        outside = frozenset()
    if outside:
        is_in_pot = all(change.position.wink(wink_id).state is State.POTTED for wink_id in outside)
        if change.lost and not _is_searched(mosaic):
            return 3 * LONGEST_WAIT_S
        return 0.0 if is_in_pot or signs.is_clearing_up(change, state) else LONGEST_WAIT_S
    return STANDING_BACK_S if change.unconfirmed or change.has_new_stray else 0.0


def out_of_the_field(change: Change) -> frozenset[str]:
    behind = {wink_id for wink_id in change.moved if change.position.wink(wink_id).state is State.UNPLAYED}
    return change.lost & (change.moved | change.turned_up) | behind


def gone_off(change: Change, mosaic: Mosaic) -> frozenset[str]:
    """Winks that lie behind a baseline, or were nowhere on a clear mat."""
    return out_of_the_field(change) - change.lost | (change.lost if _is_searched(mosaic) else frozenset())


def _is_searched(mosaic: Mosaic) -> bool:
    return mosaic.unsearched_chance < _LITTLE_HIDDEN and mosaic.has_searched_pot


def is_overtaken(held: Held, now: Change) -> bool:
    """Whether play has gone on, with the held change still unexplained."""
    is_unexplained = out_of_the_field(held.change) & out_of_the_field(now)
    is_more = now.moved - held.change.moved - out_of_the_field(now) - held.hidden
    return bool(is_unexplained and is_more) and signs.has_really_moved(now) and len(now.lost) <= len(held.change.lost)
