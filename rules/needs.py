"""What each side needs: the fewest more tiddlies that would raise its points."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from winkeye.rules.equipment import WINKS_PER_COLOUR, Colour
from winkeye.rules.position import State
from winkeye.rules.scoring import TIDDLIES_FOR, Score, points_on_tiddlies, score_of
from winkeye.rules.sides import Side

# With one more wink in the pot, a colour has potted out and tiddlies no longer count.
MOST_TIDDLIES = (WINKS_PER_COLOUR - 1) * TIDDLIES_FOR[State.POTTED] + TIDDLIES_FOR[State.FREE]


@dataclass(frozen=True)
class Need:
    tiddlies: int
    ways: Mapping[Colour, Score]
    """Each colour that could gain them, with the score if it did."""


def need_of(side: Side, tiddlies: Mapping[Colour, int]) -> Need | None:
    """None if no gain would help. The other three colours are taken to stay as they are."""
    return _need(side, tuple(tiddlies[colour] for colour in Colour))


@lru_cache(4096)
def _need(side: Side, counts: tuple[int, ...]) -> Need | None:
    tiddlies = dict(zip(Colour, counts, strict=True))
    now = score_of(points_on_tiddlies(tiddlies)).of(side)
    for gain in range(1, MOST_TIDDLIES + 1):
        scores = {
            colour: score_of(points_on_tiddlies(tiddlies | {colour: tiddlies[colour] + gain}))
            for colour in side.colours
            if tiddlies[colour] + gain <= MOST_TIDDLIES
        }
        if ways := {colour: score for colour, score in scores.items() if score.of(side) > now}:
            return Need(gain, ways)
    return None
