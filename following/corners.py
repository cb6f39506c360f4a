"""What the corners show, against what a hypothesis has taken from them.

A heap hides any number of unplayed winks, so a corner tells something only when it shows fewer than it did.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from winkeye.following import costs
from winkeye.following.layout import OF_COLOUR, WINKS, Layout, Where
from winkeye.following.tracks import View
from winkeye.rules.equipment import Colour


@dataclass(frozen=True)
class Shortfall:
    """A wink has gone from a corner, though none was played from it."""

    since_s: float
    cost: float


@dataclass(frozen=True)
class CornerAccount:
    expected: Mapping[Colour, int] = field(default_factory=dict)
    """How many discs of each colour should show."""
    unexplained: Mapping[Colour, Shortfall] = field(default_factory=dict)
    surplus_s: Mapping[Colour, float] = field(default_factory=dict)
    """Since when a corner has plainly shown more winks than are unplayed. Infinite once a person has looked."""

    @property
    def cost(self) -> float:
        return sum(shortfall.cost for shortfall in self.unexplained.values())

    def with_played(self, colours: Iterable[Colour]) -> "CornerAccount":
        played = Counter(colours)
        rest = {colour: shortfall for colour, shortfall in self.unexplained.items() if colour not in played}
        return replace(self, expected=Counter(self.expected) - played, unexplained=rest)

    def overruled(self, colours: Collection[Colour]) -> "CornerAccount":
        surplus_s = {colour: math.inf if colour in colours else its_s for colour, its_s in self.surplus_s.items()}
        return replace(self.with_played([*colours] * len(WINKS)), surplus_s=surplus_s)

    def after(self, layout: Layout, view: View) -> "CornerAccount":
        expected, unexplained, surplus_s = dict(self.expected), dict(self.unexplained), dict(self.surplus_s)
        for colour, discs in view.waiting.items():
            plain = sum(track.surprise > costs.MOST_FOR_A_TWIN for track in discs)
            unplayed, since_s = len(_unplayed(layout, colour)), surplus_s.pop(colour, view.time_s)
            if plain > unplayed:
                surplus_s[colour] = since_s
            expected[colour] = min(max(expected.get(colour, 0), plain), unplayed)
            was = unexplained.pop(colour, Shortfall(view.time_s, 0.0))
            if len(discs) < expected[colour]:
                is_heap = any(track.is_covered or track.is_twin for track in discs)
                cost = costs.INTO_A_HEAP if is_heap else costs.STACKED_OR_HELD if discs else costs.CORNER_LEFT_BARE
                unexplained[colour] = replace(was, cost=cost)
        return CornerAccount(expected, unexplained, surplus_s)


def gone_from_corner(colour: Colour, layout: Layout, view: View) -> list[int]:
    """The unplayed wink whose size is the least in evidence, if there is one."""
    unplayed = _unplayed(layout, colour)
    spare = Counter(WINKS[number].size for number in unplayed)
    spare.subtract(track.disc.size for track in view.tracks if track.in_corner and track.disc.colour is colour)
    return sorted(unplayed, key=lambda number: -spare[WINKS[number].size])[:1]


def _unplayed(layout: Layout, colour: Colour) -> list[int]:
    return [number for number in OF_COLOUR[colour] if layout.places[number].where is Where.CORNER]
