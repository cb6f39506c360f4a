"""Where one hypothesis has all 24 winks, hidden ones included, with the odds of who is on whom."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import cached_property, lru_cache

from winkeye.following import costs
from winkeye.following.tracks import PooledOdds, Track
from winkeye.rules.equipment import Colour, Point
from winkeye.rules.position import FULL_SET, Position, Squop, State, Wink

# Winks go by their places in this list.
WINKS = tuple(FULL_SET.values())
NUMBERS = {wink.id: number for number, wink in enumerate(WINKS)}
RADII_MM = tuple(wink.size.radius_mm for wink in WINKS)
OF_COLOUR = {colour: [n for n, wink in enumerate(WINKS) if wink.colour is colour] for colour in Colour}

Pair = tuple[int, int]
"""The lower number first."""

# Winks with a wider gap than this are plainly apart.
_CLEAR_GAP_MM = 3.0
# A wink slips off a rounded edge that it overlaps by less than this, so many come to rest edge to edge.
_LEAST_LEDGE_MM = 0.35
# A pile that is moved whole keeps its shape to within this.
_SAME_SHAPE_MM = 4.0
# The log odds that winks which a shot has shuffled are still the same way up, and winks that it has moved together.
_STILL_IN_ORDER, _WHOLE_AND_IN_ORDER = 2.0, 3.0
_SUREST = 20.0
# How far off a wink may be that was supposed to lie somewhere, or that a person drew there.
SUPPOSED_ERROR_MM = 6.0


class Where(IntEnum):
    CORNER = auto()
    MAT = auto()
    POT = auto()
    LOST = auto()
    """Off the mat, or somewhere that hasn't been seen."""


Outline = tuple[tuple[Where, ...], frozenset[Pair]]
"""All that the rules need of a layout: where each wink is, roughly, and who is on whom."""


@dataclass(frozen=True, slots=True)
class Place:
    where: Where
    mm: Point | None = None
    """From the middle of the mat."""
    error_mm: float = SUPPOSED_ERROR_MM
    track: Track | None = None
    """The disc that it was last seen as."""
    seen: bool = False
    proof: float = 0.0
    """What it would cost for it never to have been here, beyond the usual."""
    is_ruled: bool = False
    """A person has put it here, which holds until it moves."""

    @property
    def seen_s(self) -> float:
        """When it was last plainly there."""
        return self.track.seen_s if self.track and self.track.odds > 0 else -math.inf

    @classmethod
    def at(cls, track: Track) -> "Place":
        return cls(Where.MAT, track.disc.mm, track.error_mm, track, seen=True)


CORNER, POT, LOST = Place(Where.CORNER), Place(Where.POT), Place(Where.LOST)
_STATES = {Where.CORNER: State.UNPLAYED, Where.MAT: State.FREE, Where.POT: State.POTTED, Where.LOST: State.UNSEEN}


@dataclass(frozen=True, slots=True)
class Contact:
    """Two winks that may overlap. Orders are the log odds that the first of the pair is on top."""

    prior_order: float = 0.0
    order_looks: PooledOdds = field(default_factory=PooledOdds)
    touch_looks: PooledOdds | None = None
    ruled_touch: float | None = None

    @property
    def order(self) -> float:
        return self.prior_order + costs.ORDER_WEIGHT * self.order_looks.odds * (self.ruled_touch is None)

    @property
    def discord(self) -> float:
        """The cost of their being seen the other way up from how they came together."""
        seen = costs.ORDER_WEIGHT * self.order_looks.odds
        is_contrary = seen * self.prior_order < 0 and self.ruled_touch is None
        beyond_a_shuffle = max(min(abs(seen), abs(self.prior_order)) - _STILL_IN_ORDER, 0)
        return min(beyond_a_shuffle, costs.MOST_FOR_AN_ORDER) * is_contrary

    @classmethod
    def ruled(cls, first_is_over: bool | None) -> "Contact":
        """None for winks that are apart."""
        return cls(_SUREST if first_is_over else -_SUREST, ruled_touch=-_SUREST if first_is_over is None else _SUREST)


@dataclass(frozen=True, eq=False)
class Layout:
    origin_mm: Point
    """Where the pot stands, which a position's places are measured from."""
    places: tuple[Place, ...] = (CORNER,) * len(WINKS)
    contacts: Mapping[Pair, Contact] = field(default_factory=dict)

    @classmethod
    def of(cls, position: Position, origin_mm: Point) -> "Layout":
        """A recorded position, taken at its word."""
        position = position.completed()
        places = tuple(place_in(position, wink.id, origin_mm) for wink in WINKS)
        near = cls(origin_mm).moved(dict(enumerate(places))).contacts
        return cls(origin_mm, places, dict.fromkeys(near, Contact.ruled(None)) | ruled_squops(position))

    def numbers(self, where: Where) -> list[int]:
        return [number for number, place in enumerate(self.places) if place.where is where]

    @property
    def is_home(self) -> bool:
        return all(place.where is Where.CORNER for place in self.places)

    def overlap_mm(self, pair: Pair) -> float | None:
        one, other = self.places[pair[0]].mm, self.places[pair[1]].mm
        return RADII_MM[pair[0]] + RADII_MM[pair[1]] - math.dist(one, other) if one and other else None

    def error_mm(self, pair: Pair) -> float:
        return math.hypot(self.places[pair[0]].error_mm, self.places[pair[1]].error_mm)

    @cached_property
    def touches(self) -> dict[Pair, float]:
        """The log odds that each pair overlaps: from where each wink was best seen, and from looks at the two."""
        touches = {}
        for pair, contact in self.contacts.items():
            ledge_mm = (self.overlap_mm(pair) or 0) - _LEAST_LEDGE_MM
            measured = max(-_SUREST, min(3 * ledge_mm / self.error_mm(pair), _SUREST))
            looks = contact.touch_looks
            touches[pair] = contact.ruled_touch or (costs.TOUCH_WEIGHT * (measured + looks.odds) if looks else measured)
        return touches

    @cached_property
    def squops(self) -> frozenset[Pair]:
        """The likeliest, with the upper wink first."""
        touching = (pair for pair, touch in self.touches.items() if touch > 0)
        return frozenset(pair if self.contacts[pair].order >= 0 else pair[::-1] for pair in touching)

    @cached_property
    def playable_chances(self) -> list[float]:
        chances = [float(place.where is not Where.POT) for place in self.places]
        for (first, second), touch in self.touches.items():
            first_is_over = costs.chance(self.contacts[first, second].order)
            chances[second] *= 1 - costs.chance(touch) * first_is_over
            chances[first] *= 1 - costs.chance(touch) * (1 - first_is_over)
        return chances

    @cached_property
    def tiddlies(self) -> tuple[int, ...]:
        covered = {under for _, under in self.squops}
        worth = [
            3 * (p.where is Where.POT) + (p.where is Where.MAT and n not in covered) for n, p in enumerate(self.places)
        ]
        return tuple(sum(worth[number] for number in numbers) for numbers in OF_COLOUR.values())

    @cached_property
    def outline(self) -> Outline:
        return tuple(place.where for place in self.places), self.squops

    @cached_property
    def has_potted_out(self) -> bool:
        return any(all(self.places[n].where is Where.POT for n in numbers) for numbers in OF_COLOUR.values())

    @cached_property
    def position(self) -> Position:
        overlaps = ((pair, max(self.overlap_mm(pair) or 0.0, 0.0)) for pair in sorted(self.squops))
        squops = [Squop(WINKS[over].id, WINKS[under].id, overlap_mm) for (over, under), overlap_mm in overlaps]
        covered = {under for _, under in self.squops}
        return Position(
            tuple(self.wink_at(n, place, n in covered) for n, place in enumerate(self.places)), tuple(squops)
        )

    def wink_at(self, number: int, place: Place, is_covered: bool = False) -> Wink:
        wink, state = WINKS[number], State.SQUOPPED if is_covered else _STATES[place.where]
        mm = place.mm and (place.mm[0] - self.origin_mm[0], place.mm[1] - self.origin_mm[1])
        return Wink(
            wink.id, wink.colour, wink.size, state, place.seen, mm, place.track.disc.pixel if place.track else None
        )

    def neighbours(self, number: int) -> Iterator[int]:
        """Those that overlap it, or nearly do."""
        return (sum(pair) - number for pair in self.contacts if number in pair)

    def pile_of(self, numbers: Collection[int]) -> set[int]:
        pile = list(numbers)
        for number in pile:
            pile += [other for other in self.neighbours(number) if other not in pile]
        return set(pile)

    def moved(self, moves: Mapping[int, Place], lands: bool = True) -> "Layout":
        """A wink that `lands` is on top of what it meets. If it doesn't, it has only been placed better."""
        places = tuple(moves.get(number, place) for number, place in enumerate(self.places))
        after = Layout(self.origin_mm, places)
        contacts = {pair: contact for pair, contact in self.contacts.items() if moves.keys().isdisjoint(pair)}
        on_mat = [(number, place.mm) for number, place in enumerate(places) if place.mm]
        for number, mm in (each for each in on_mat if each[0] in moves):
            reach_mm = RADII_MM[number] + _CLEAR_GAP_MM
            for other in (n for n, its in on_mat if math.dist(mm, its) < reach_mm + RADII_MM[n] and n != number):
                pair = min(number, other), max(number, other)
                contacts[pair] = (
                    self._contact_after(after, pair, moves) if lands else self.contacts.get(pair, Contact())
                )
        return Layout(self.origin_mm, places, contacts)

    def _contact_after(self, after: "Layout", pair: Pair, movers: Collection[int]) -> Contact:
        first, second = (after.places[number] for number in pair)
        if first.mm == second.mm and first.seen != second.seen:
            # One is supposed to be there because the other would hide it.
            return Contact(_SUREST if first.seen else -_SUREST)
        ends = ((self.places[number].mm, after.places[number].mm) for number in pair)
        shifts = [(now[0] - was[0], now[1] - was[1]) if was and now else (math.inf, 0) for was, now in ends]
        if self.touches.get(pair, 0) <= 0:
            # The one that came from afar lands on one that lay there, even if it knocks that one along.
            came = [n in movers and math.hypot(*mm) > RADII_MM[n] for n, mm in zip(pair, shifts, strict=True)]
            came = came if any(came) else [number in movers for number in pair]
            return Contact(costs.LANDS_ON_TOP * (came[0] - came[1]))
        order, is_whole = self.contacts[pair].order, math.dist(*shifts) < _SAME_SHAPE_MM
        both_moved = _WHOLE_AND_IN_ORDER if is_whole else _STILL_IN_ORDER
        most = both_moved if all(number in movers for number in pair) else costs.LANDS_ON_TOP
        return Contact(max(-most, min(order, most)))


@lru_cache(512)
def outlined(outline: Outline) -> Position:
    wheres, squops = outline
    covered = {under for _, under in squops}
    winks = (_bare(n, State.SQUOPPED if n in covered else _STATES[where]) for n, where in enumerate(wheres))
    return Position(tuple(winks), tuple(Squop(WINKS[over].id, WINKS[under].id) for over, under in sorted(squops)))


@lru_cache(len(WINKS) * len(State))
def _bare(number: int, state: State) -> Wink:
    return replace(WINKS[number], state=state)


def place_in(position: Position, wink_id: str, origin_mm: Point) -> Place:
    """A wink with no place of its own is taken to lie where the one on it does."""
    wink = position.wink(wink_id)
    if not wink.in_play:
        return {State.POTTED: POT, State.UNPLAYED: CORNER}.get(wink.state, LOST)
    covers = (position.wink(squop.over).mm for squop in position.squops if squop.under == wink_id)
    mm = wink.mm or next(filter(None, covers), None)
    error_mm = 1.0 if wink.mm and wink.pixel else SUPPOSED_ERROR_MM
    return Place(Where.MAT, mm and (mm[0] + origin_mm[0], mm[1] + origin_mm[1]), error_mm, seen=wink.seen)


def ruled_squops(position: Position) -> dict[Pair, Contact]:
    pairs = ((NUMBERS[squop.over], NUMBERS[squop.under]) for squop in position.squops)
    return {(min(pair), max(pair)): Contact.ruled(pair[0] < pair[1]) for pair in pairs}
