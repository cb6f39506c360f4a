"""How well a layout fits the view, and what it learns from it."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from winkeye.following import costs
from winkeye.following.layout import OF_COLOUR, RADII_MM, WINKS, Layout, Place, Where
from winkeye.following.tracks import PooledOdds, Track, View
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, POT_RIM_RADIUS_MM, Size

_GATE_MM = 4.0
# A sliver that is read with the wrong size shares an arc with the true wink, and not its centre.
_WRONG_SIZE_ERROR_MM = 2.0
# Against its own colour, a part of a wink's face is worth this much of the same against felt.
_AGAINST_ITS_LIKE = 0.3
# A sliver that is thinner than this is lost in the blur of an edge.
_LEAST_SLIVER_MM = 1.0
# The reader loses even a plain wink in a crowd now and then.
_MOST_FOR_A_MISS_IN_A_PILE = 5.5
# A disc that the reader judged not to be there still makes up this much of a miss, or more if it was in two minds.
_HINT_SHARE = 0.5
# By then a shot has been proposed for a disc that is a little off, if there was one.
SETTLES_S = 3.0
# The cost of a shift that is settled at once, and of one that readings seldom show by chance.
_SLIGHT, _BEYOND_SCATTER = 0.7, 2.5
_FACE = np.sqrt((np.arange(40) + 0.5) / 40) * np.exp(2.39996j * np.arange(40))


@dataclass(frozen=True)
class Fit:
    matches: dict[int, Track] = field(default_factory=dict)
    shifts: dict[int, float] = field(default_factory=dict)
    """The cost of each match with a disc that the wink hasn't been seen as before."""
    misses: dict[int, float] = field(default_factory=dict)
    strays: dict[Track, float] = field(default_factory=dict)
    """Discs in the field that are no wink of the layout's."""
    crowded_corners: float = 0.0

    @property
    def cost(self) -> float:
        return sum(self.shifts.values()) + sum(self.misses.values()) + sum(self.strays.values()) + self.crowded_corners


def fit_of(layout: Layout, view: View, before: Fit, moved: Collection[int], excused: Collection[Track]) -> Fit:
    """What is hidden costs what it did `before`, so that a passing hand favours no hypothesis."""
    fit = Fit(crowded_corners=_crowding(layout, view))
    taken = set()
    for cost, number, track in sorted(_pairings(layout, view), key=lambda each: each[0] - each[2].surprise):
        if number not in fit.matches and track not in taken:
            fit.matches[number] = track
            taken.add(track)
            if track is not layout.places[number].track:
                fit.shifts[number] = cost
    for number, place in enumerate(layout.places):
        match = fit.matches.get(number)
        if place.mm is None or place.is_ruled or (match and match.odds > 0):
            continue
        if not view.is_hidden(place.mm, RADII_MM[number]):
            cost = miss_cost(layout, number, view)
            fit.misses[number] = min(_HINT_SHARE * cost, 1 - costs.DISC_WEIGHT * match.odds) if match else cost
        elif number in before.misses and number not in moved:
            fit.misses[number] = before.misses[number]
    spare = (track for track in view.tracks if not (track.in_corner or track in taken or track in excused))
    fit.strays.update((t, t.surprise) for t in spare if t.odds > 0 and (not t.is_hidden or t in before.strays))
    return fit


def miss_cost(layout: Layout, number: int, view: View) -> float:
    """A hidden wink costs by how little room there is to hide it."""
    place, pot = layout.places[number], view.latest.pot
    assert place.mm
    covers = [(pot.base_mm, POT_BASE_RADIUS_MM), (pot.rim_mm, POT_RIM_RADIUS_MM), *view.latest.squidgers]
    neighbours, likes = list(layout.neighbours(number)), []
    for other in neighbours:
        if (mm := layout.places[other].mm) and (other, number) in layout.squops:
            covers.append((mm, RADII_MM[other]))
        elif mm and layout.places[other].seen and WINKS[other].colour is WINKS[number].colour:
            likes.append((mm, RADII_MM[other]))
    # A place that is only supposed may be a little towards whatever hides it best.
    offsets = np.array([complex(*mm) - complex(*place.mm) for mm, _ in (*covers, *likes)])
    slides = np.append(offsets * np.minimum(place.error_mm / (np.abs(offsets) + 1e-9), 1), 0)
    radii_mm = np.array([radius_mm for _, radius_mm in (*covers, *likes)]) + min(place.error_mm, _LEAST_SLIVER_MM)
    is_behind = np.abs(slides[:, None, None] + RADII_MM[number] * _FACE[:, None] - offsets) < radii_mm
    hides = np.array([1] * len(covers) + [1 - _AGAINST_ITS_LIKE] * len(likes))
    showing = 1 - (is_behind * hides).max(axis=2).mean(axis=1).max()
    is_by_pot = math.dist(place.mm, pot.rim_mm) < POT_RIM_RADIUS_MM + RADII_MM[number]
    is_camouflaged = (is_by_pot and pot.blends_in is WINKS[number].colour) or any(
        WINKS[other].colour is WINKS[number].colour and (other, number) in layout.squops for other in neighbours
    )
    cost = costs.of_a_miss(float(showing) * (0.5 if is_camouflaged else 1))
    return min(cost, _MOST_FOR_A_MISS_IN_A_PILE) if len(neighbours) > 1 or is_by_pot else cost


def learnt(layout: Layout, fit: Fit, view: View) -> tuple[Layout, Fit, float]:
    """With each wink where it has best been seen, and with the cost of the matches and orders that are now settled."""
    settled = {
        n for n, cost in fit.shifts.items() if cost < _SLIGHT or view.time_s - fit.matches[n].first_s > SETTLES_S
    }
    seen_as = {number: track for number, track in fit.matches.items() if number not in fit.shifts.keys() - settled}
    changes = {}
    for number, place in enumerate(layout.places):
        if number in seen_as:
            changes[number] = _seen(place, seen_as[number], WINKS[number].size)
        elif place.seen and number in fit.misses:
            changes[number] = replace(place, seen=False)
    changes = {number: place for number, place in changes.items() if place != layout.places[number]}
    layout, discord = _with_looks(layout.moved(changes, lands=False) if changes else layout, seen_as, view)
    shifts = {number: cost for number, cost in fit.shifts.items() if number not in settled}
    return layout, replace(fit, shifts=shifts), discord + sum(fit.shifts[number] for number in settled)


def _seen(place: Place, track: Track, size: Size) -> Place:
    """A wink's place is best known from when nothing covered it."""
    is_better = track.disc.size is size and track.odds > 0 and track.error_mm <= 1.2 * place.error_mm
    mm, error_mm = (track.disc.mm, track.error_mm) if is_better else (place.mm, place.error_mm)
    return Place(place.where, mm, error_mm, track, track.odds > 0, place.proof, place.is_ruled)


def _with_looks(layout: Layout, seen_as: dict[int, Track], view: View) -> tuple[Layout, float]:
    numbers, changes, discord = {track: number for number, track in seen_as.items()}, {}, 0.0
    for (over, under), (touch, order) in view.overlaps.items():
        if over not in numbers or under not in numbers or over.is_hidden or under.is_hidden:
            continue
        pair = min(numbers[over], numbers[under]), max(numbers[over], numbers[under])
        if contact := layout.contacts.get(pair):
            order_looks = contact.order_looks.with_look(max(order, 0) * (1 if numbers[over] == pair[0] else -1))
            touch_looks = (contact.touch_looks or PooledOdds()).with_look(touch)
            if (order_looks, touch_looks) != (contact.order_looks, contact.touch_looks):
                changes[pair] = replace(contact, order_looks=order_looks, touch_looks=touch_looks)
                discord += costs.chance(touch) * (changes[pair].discord - contact.discord)
    return replace(layout, contacts={**layout.contacts, **changes}) if changes else layout, discord


def _pairings(layout: Layout, view: View) -> list[tuple[float, int, Track]]:
    pairings = []
    for colour, numbers in OF_COLOUR.items():
        for number in numbers:
            place, size = layout.places[number], WINKS[number].size
            for track in view.by_colour[colour] if place.mm else ():
                assert place.mm
                if track is place.track:
                    pairings.append((-1.0, number, track))
                elif (distance_mm := math.dist(place.mm, track.disc.mm)) < _GATE_MM + 2 * place.error_mm:
                    resized_mm = _WRONG_SIZE_ERROR_MM * (track.disc.size is not size)
                    cost = costs.of_a_shift(distance_mm, math.hypot(place.error_mm, track.error_mm, resized_mm))
                    if cost > _BEYOND_SCATTER and not track.is_covered and place.track and place.track.gone_s:
                        cost += costs.CHANGED_PIXELS * view.has_changed(place.mm, size.radius_mm, place.track.seen_s)
                    pairings.append((cost + track.cost_as(colour, size), number, track))
    return pairings


def _crowding(layout: Layout, view: View) -> float:
    """Heaps hide unplayed winks, so only more discs than the layout has there tell against it."""
    cost = 0.0
    waiting = [track for track in view.tracks if track.in_corner and not track.is_hidden]
    for colour, numbers in OF_COLOUR.items():
        room = sum(layout.places[number].where in (Where.CORNER, Where.LOST) for number in numbers)
        mine = sorted((t.surprise / (1 + t.is_covered) for t in waiting if t.disc.colour is colour), reverse=True)
        cost += sum(mine[room:])
    return cost
