"""What the pot shows, against what a hypothesis has put into it."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from winkeye.following import costs
from winkeye.following.layout import RADII_MM, WINKS, Layout, Where
from winkeye.readings.observations import Observation
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, Colour

# A fifth of a small wink's face. From one look to the next, what shows of a colour varies by less. In a pot of that
# colour it varies by the second.
_PLAIN_MM2, _PLAIN_IF_BLENDED_MM2 = 40.0, 75.0
# With this much of the floor in view, a wink that lands in the pot shows.
_FLOOR_IN_VIEW = 0.85
# Two parts of the mat may be read this far apart in time, though they changed together.
_AT_ONCE_S = 0.5
# No fingertip stays in the pot for this long.
_LASTING_S = 1.0
# Half a wink's face tells as much as a whole one.
_MOST_STEPS = 2.5
# A wink that seems to overlap the pot's base by more than this can't be lying flat beside it.
_LEANING_MM = 3.0


@dataclass(frozen=True)
class Growth:
    """More of a colour shows, though none of it was potted."""

    since_s: float
    shown_mm2: float
    cost: float


@dataclass(frozen=True)
class PotAccount:
    shown_mm2: tuple[float, ...] = (0.0,) * len(Colour)
    """What was showing of each colour when the pot last agreed with the hypothesis."""
    awaited: tuple[Colour, ...] = ()
    """The colours that it has potted since, in order."""
    unexplained: Mapping[Colour, Growth] = field(default_factory=dict)
    held: frozenset[Colour] = frozenset()
    """The colours that it had potted before. A knock or a newcomer may bare more of them."""

    @classmethod
    def of(cls, layout: Layout, observation: Observation) -> "PotAccount":
        return cls(observation.pot.shown_mm2, held=frozenset(WINKS[n].colour for n in layout.numbers(Where.POT)))

    @property
    def cost(self) -> float:
        return sum(growth.cost for growth in self.unexplained.values())

    def is_explained(self, colour: Colour, potted: Collection[Colour]) -> bool:
        """Whether more of a colour may show because these have just gone in."""
        return colour in potted or (bool(potted) and colour in self.held)

    def with_potted(self, potted: Sequence[tuple[Colour, float]], now_s: float) -> tuple["PotAccount", float]:
        """Each is a colour, and when that wink was last known to be outside. Older growth can't be its doing,
        and is paid for now, since the newcomer may cover it."""

        def is_older(colour: Colour, growth: Growth) -> bool:
            seen_s = min((its_s for its, its_s in potted if its is colour), default=now_s - _AT_ONCE_S)
            return bool(potted) and growth.since_s < seen_s - _AT_ONCE_S

        older = {colour: growth for colour, growth in self.unexplained.items() if is_older(colour, growth)}
        shown_mm2 = (older[c].shown_mm2 if c in older else mm2 for c, mm2 in zip(Colour, self.shown_mm2, strict=True))
        colours = [colour for colour, _ in potted]
        rest = {c: each for c, each in self.unexplained.items() if c not in older and not self.is_explained(c, colours)}
        account = PotAccount(tuple(shown_mm2), (*self.awaited, *colours), rest, self.held)
        return account, sum(growth.cost for growth in older.values())

    def after(self, layout: Layout, observation: Observation) -> tuple["PotAccount", float]:
        """The account once the pot has been looked into, and the cost of what should have shown there and didn't."""
        pot = observation.pot
        if observation.is_pot_hidden or (pot.shown_mm2 == self.shown_mm2 and not self.awaited and not self.unexplained):
            return self, 0.0
        areas_mm2, grown = dict(zip(Colour, zip(self.shown_mm2, pot.shown_mm2, strict=True), strict=True)), {}
        leaning = set(_leaning(layout))
        for colour in (each for each in Colour if each not in leaning and not self.is_explained(each, self.awaited)):
            if cost := self.proof_of(colour, observation):
                was = self.unexplained.get(colour, Growth(observation.time_s, areas_mm2[colour][1], cost))
                grown[colour] = replace(was, cost=max(was.cost, cost))
        cost = sum(self.cost_of_potting(colour, observation, colour is self.awaited[-1]) for colour in self.awaited)
        for growth in (each for c, each in self.unexplained.items() if c not in (*grown, *self.awaited, *leaning)):
            # It was no trick of the light if a newcomer has covered it, or it was plain and lasted.
            has_lasted = growth.cost == costs.NEW_COLOUR_SHOWS and observation.time_s - growth.since_s > _LASTING_S
            cost += growth.cost * bool(grown or self.awaited or has_lasted)
        # While a newcomer may yet be proposed, what it would have covered is remembered too.
        is_fresh = not self.awaited and any(observation.time_s - each.since_s < _LASTING_S for each in grown.values())
        shown_mm2 = tuple(was if is_fresh or colour in grown else now for colour, (was, now) in areas_mm2.items())
        return PotAccount(shown_mm2, (), grown, self.held.union(self.awaited)), cost

    def cost_of_potting(self, colour: Colour, observation: Observation, is_on_top: bool = True) -> float:
        pot, number = observation.pot, list(Colour).index(colour)
        if observation.is_pot_hidden or self.proof_of(colour, observation):
            return 0.0
        if colour is pot.blends_in or pot.floor_seen < _FLOOR_IN_VIEW or not is_on_top:
            return costs.BLENDS_IN
        if any(was - now > _PLAIN_MM2 / 2 for was, now in zip(self.shown_mm2, pot.shown_mm2, strict=True)):
            # Something has covered what was there.
            return costs.BLENDS_IN if colour in self.held else costs.NOT_IN_THE_POT / 2
        return costs.ON_ITS_LIKE if pot.shown_mm2[number] > _PLAIN_MM2 / 2 else costs.NOT_IN_THE_POT

    def proof_of(self, colour: Colour, observation: Observation) -> float:
        """What it would cost for no wink of this colour to have just been potted."""
        pot, number = observation.pot, list(Colour).index(colour)
        was_mm2, now_mm2 = self.shown_mm2[number], pot.shown_mm2[number]
        if colour is pot.blends_in:
            # It may show best by what it covers.
            now_mm2 += sum(max(was - now, 0) for was, now in zip(self.shown_mm2, pot.shown_mm2, strict=True))
            now_mm2 -= max(was_mm2 - pot.shown_mm2[number], 0)
        plain_mm2 = _PLAIN_IF_BLENDED_MM2 if colour is pot.blends_in else _PLAIN_MM2
        if now_mm2 - was_mm2 <= plain_mm2:
            return 0.0
        is_new = colour not in (*self.held, pot.blends_in) and was_mm2 < _PLAIN_MM2 / 2 < now_mm2 / 4
        return (
            costs.NEW_COLOUR_SHOWS if is_new else costs.MORE_SHOWS * min((now_mm2 - was_mm2) / plain_mm2, _MOST_STEPS)
        )


def _leaning(layout: Layout) -> Iterator[Colour]:
    """Of the winks that are propped against the pot, and may show through its wall."""
    for wink, place, radius_mm in zip(WINKS, layout.places, RADII_MM, strict=True):
        if place.seen and place.mm:
            gap_mm = math.dist(place.mm, layout.origin_mm) - POT_BASE_RADIUS_MM - radius_mm
            if gap_mm < -_LEANING_MM:
                yield wink.colour
