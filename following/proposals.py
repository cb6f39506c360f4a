"""Which winks may have gone where, to turn a hypothesis's layout into what is now in view."""

import heapq
import math
from collections.abc import Iterator, Set
from itertools import count

from winkeye.following import costs
from winkeye.following.corners import gone_from_corner
from winkeye.following.hypotheses import Hypothesis, Moves, Stage, unchanged_cost
from winkeye.following.layout import CORNER, LOST, OF_COLOUR, POT, RADII_MM, WINKS, Layout, Place, Where
from winkeye.following.likelihood import SETTLES_S, miss_cost
from winkeye.following.shots import carried_to
from winkeye.following.tracks import Track, View
from winkeye.rules.equipment import POT_BASE_RADIUS_MM, Colour, Size

_MOST_ARRIVALS, _MOST_PROPOSALS = 5, 7
# A proposal whose rough cost is this much above the best is not worth telling as a story.
_WINDOW = 7.0
_EACH_MOVE = 1.2
_WORTH_EXPLAINING = 1.0
_ROUGH_COSTS = {Where.CORNER: 0.0, Where.MAT: 0.0, Where.LOST: 0.0, Where.POT: costs.NEVER_POTTED}

Rough = tuple[float, dict[int, Place]]


def residue(hypothesis: Hypothesis, view: View) -> frozenset[object]:
    """What the hypothesis leaves unexplained. While that stays the same, so do the proposals."""
    fit = hypothesis.fit
    missed = [(number, round(cost)) for number, cost in fit.misses.items() if cost > _WORTH_EXPLAINING]
    discs = [(track, track.disc.key) for track in _new_discs(hypothesis, view) if track.odds > 0]
    return frozenset((*missed, *discs, *hypothesis.pot.unexplained, *hypothesis.corners.unexplained.items()))


def proposals(hypothesis: Hypothesis, view: View) -> list[tuple[Moves, float]]:
    """First each new disc is given a wink, and then each wink that has vanished is given somewhere to be.

    With each comes the cost of the discs that it still leaves unexplained.
    """
    arrivals: list[Rough] = [(0.0, {})]
    for track in _pressing(_new_discs(hypothesis, view), hypothesis):
        sources = sorted(_sources(track, hypothesis, view))
        unexplained = hypothesis.fit.strays.get(track, 0.0) + _shift_at(track, hypothesis)
        grown = [(cost + unexplained, moves) for cost, moves in arrivals]
        for cost, moves in arrivals:
            spare = _one_of_each_kind([(c, n) for c, n in sources if n not in moves], hypothesis.layout)
            grown += [(cost + more, moves | {number: Place.at(track)}) for more, number in spare[:3]]
        arrivals = _best(grown, _MOST_ARRIVALS)
    best = _best(list(_with_vanished(arrivals, hypothesis, view)), _MOST_PROPOSALS)
    return [(moves, _left_over(hypothesis, moves)) for _, moves in best if moves]


def _left_over(hypothesis: Hypothesis, moves: Moves) -> float:
    taken = {place.track for place in moves.values()}
    return sum(cost for track, cost in hypothesis.fit.strays.items() if track not in taken)


def _new_discs(hypothesis: Hypothesis, view: View) -> list[Track]:
    """Strays, discs that are a little off the wink that they were matched to, and faint ones that have just come."""
    fit, taken = hypothesis.fit, set(hypothesis.fit.matches.values())
    shifted = [fit.matches[number] for number, cost in fit.shifts.items() if cost > _WORTH_EXPLAINING]
    faint = (t for t in view.tracks if t.odds <= 0 and not t.in_corner and t.first_s > hypothesis.last.time_s)
    wanted = {WINKS[number].colour for number, cost in fit.misses.items() if cost > _WORTH_EXPLAINING}
    wanted |= hypothesis.corners.unexplained.keys()
    hints = [track for track in faint if track.disc.colour in wanted and track not in taken]
    return sorted((t for t in (*fit.strays, *shifted, *hints) if not t.is_hidden), key=lambda track: -track.odds)


def _pressing(discs: list[Track], hypothesis: Hypothesis) -> list[Track]:
    """An old stray has had its explanations, which would crowd out those of what is new. It waits until they are told,
    unless a wink that it could be has gone missing."""
    missing = {WINKS[number].colour for number, cost in hypothesis.fit.misses.items() if cost > _WINDOW / 2}
    return [t for t in discs if t.first_s > hypothesis.last.time_s or t.disc.colour in missing] or discs


def _shift_at(track: Track, hypothesis: Hypothesis) -> float:
    return sum(cost for number, cost in hypothesis.fit.shifts.items() if hypothesis.fit.matches[number] is track)


def _sources(track: Track, hypothesis: Hypothesis, view: View) -> Iterator[tuple[float, int]]:
    """Any wink of its colour may be the disc, but one that is plainly somewhere else."""
    fit, since_s = hypothesis.fit, hypothesis.last.time_s
    for colour in filter(None, (track.disc.colour, track.disc.next_colour)):
        for number in OF_COLOUR[colour]:
            place, match = hypothesis.layout.places[number], fit.matches.get(number)
            left_behind = match.surprise if match and not match.is_hidden and number not in fit.shifts else 0.0
            if left_behind > _WINDOW / 2:
                continue
            cost = left_behind + _EACH_MOVE + _ROUGH_COSTS[place.where] + track.cost_as(colour, WINKS[number].size)
            cost += unchanged_cost(number, place, since_s, view) / 2 + _faintness(track)
            yield cost - _relief(number, hypothesis), number


def _relief(number: int, hypothesis: Hypothesis) -> float:
    """What is saved if a missing wink turns up. Nothing, where a newcomer of another colour may be lying on it."""
    if number not in hypothesis.fit.misses:
        return 0.0
    mm, colour = hypothesis.layout.places[number].mm, WINKS[number].colour
    others = (track.disc for track in hypothesis.fit.strays if track.disc.colour is not colour)
    is_covered = mm and any(math.dist(mm, disc.mm) < disc.size.radius_mm / 2 for disc in others)
    return 0.0 if is_covered else hypothesis.fit.misses[number]


def _one_of_each_kind(sources: list[tuple[float, int]], layout: Layout) -> list[tuple[float, int]]:
    """Winks of a sort that wait in a corner are all alike. Of those in the pot, the least sure is the one."""
    kinds: dict[object, tuple[float, int]] = {}
    for cost, number in sorted(sources, key=lambda each: each[0] + layout.places[each[1]].proof):
        place, wink = layout.places[number], WINKS[number]
        kinds.setdefault(number if place.where is Where.MAT else (place.where, wink.colour, wink.size), (cost, number))
    return list(kinds.values())


def _with_vanished(arrivals: list[Rough], hypothesis: Hypothesis, view: View) -> Iterator[Rough]:
    """Best first. Moving one wink may bare another's place, so each choice is followed by a fresh look."""
    order, grown, since_s = count(), hypothesis.pot.unexplained, hypothesis.last.time_s
    # Those that arrived were given the worth of their own misses back, which are counted below instead.
    queue = [
        (cost + sum(_relief(n, hypothesis) for n in moves), next(order), moves, frozenset[int]())
        for cost, moves in arrivals
    ]
    heapq.heapify(queue)
    for _ in range(_MOST_PROPOSALS * (len(WINKS) if len(hypothesis.fit.misses) > 3 else 5)):
        if not queue:
            return
        cost, _, moves, decided = heapq.heappop(queue)
        layout = hypothesis.layout.moved(moves)
        vanished = _vanished(hypothesis, layout, moves, decided, view)
        potted = {WINKS[number].colour for number, place in moves.items() if place.where is Where.POT}
        if vanished:
            number = max(vanished, key=vanished.__getitem__)
            choices = [(vanished[number], {}), *_hiding_places(number, hypothesis, layout, moves, view)]
            # With many gone at once, which goes where hardly matters.
            for more, move in _best(choices, 1 if len(vanished) > 3 else len(choices)):
                heapq.heappush(queue, (cost + more, next(order), moves | move, decided | {number}))
            continue
        played = {WINKS[number].colour for number in moves if hypothesis.layout.places[number].where is Where.CORNER}
        short = {colour: each for colour, each in hypothesis.corners.unexplained.items() if colour not in played}
        in_pot = sum(each.cost for colour, each in grown.items() if not hypothesis.pot.is_explained(colour, potted))
        yield cost + in_pot + sum(each.cost for each in short.values()), moves
        for colour, shortfall in short.items():
            is_pressing = shortfall.cost > _WORTH_EXPLAINING and (not moves or shortfall.since_s > since_s)
            for number in gone_from_corner(colour, layout, view) if is_pressing else ():
                for more, move in _hiding_places(number, hypothesis, layout, moves, view):
                    if move[number] is not CORNER:
                        heapq.heappush(queue, (cost + more, next(order), moves | move, decided))
        for colour in (c for c in grown if c not in potted and not (moves and grown[c].since_s <= since_s)):
            for number in _out_of_sight(colour, hypothesis, view)[:3]:
                if number not in moves:
                    heapq.heappush(queue, (cost + _EACH_MOVE, next(order), moves | {number: POT}, decided))


def _vanished(hypothesis: Hypothesis, layout: Layout, moved: Moves, decided: Set[int], view: View) -> dict[int, float]:
    """The winks that don't show where they should, or once what was on them has gone, and what that costs."""
    misses = {
        number: hypothesis.fit.misses[number] if number in hypothesis.fit.matches else miss_cost(layout, number, view)
        for number in hypothesis.fit.misses.keys() - moved.keys() - decided
    }
    bared = {under for over, under in hypothesis.layout.squops if over in moved and under not in hypothesis.fit.matches}
    return {number: cost for number, cost in misses.items() if cost > _WORTH_EXPLAINING or number in bared}


def _hiding_places(number: int, hypothesis: Hypothesis, layout: Layout, moves: Moves, view: View) -> Iterator[Rough]:
    colour, was = WINKS[number].colour, hypothesis.layout
    leaving = _EACH_MOVE + unchanged_cost(number, was.places[number], hypothesis.last.time_s, view) / 2
    yield leaving + costs.POT + hypothesis.pot.cost_of_potting(colour, view.latest), {number: POT}
    if hypothesis.last.stage is not Stage.PLAY:
        yield leaving, {number: CORNER}
        return
    yield leaving + costs.OFF_THE_MAT, {number: LOST}
    yield leaving + costs.SEEN_WRONGLY / 2, {number: CORNER}
    carried = carried_to(was, number, moves)
    likes = [layout.places[other].mm for other in OF_COLOUR[colour] if other != number]
    for mm in filter(None, (*carried, *likes, *_round_the_pot(number, view))):
        if view.has_changed(mm, RADII_MM[number], max(hypothesis.last.time_s, view.time_s - 2 * SETTLES_S)):
            move = {number: Place(Where.MAT, mm)}
            cost = miss_cost(was.moved({**moves, **move}), number, view)
            yield leaving + carried.get(mm, costs.TUCKED_AWAY) + cost, move


def _round_the_pot(number: int, view: View) -> Iterator[tuple[float, float]]:
    """The place against the pot's base that its lip hides best."""
    pot = view.latest.pot
    angle = math.atan2(pot.rim_mm[1] - pot.base_mm[1], pot.rim_mm[0] - pot.base_mm[0])
    reach_mm = POT_BASE_RADIUS_MM + RADII_MM[number]
    yield pot.base_mm[0] + reach_mm * math.cos(angle), pot.base_mm[1] + reach_mm * math.sin(angle)


def _out_of_sight(colour: Colour, hypothesis: Hypothesis, view: View) -> list[int]:
    """Winks that could have gone into the pot with nothing to show where they were. The playable come first."""
    layout, fit = hypothesis.layout, hypothesis.fit

    def is_unseen(number: int) -> bool:
        match = fit.matches.get(number)
        return layout.places[number].where is not Where.POT and (not match or match.is_hidden or match.odds < 0)

    def rank(number: int) -> tuple[bool, float, bool]:
        in_corner = layout.places[number].where is Where.CORNER
        return in_corner, -round(layout.playable_chances[number], 1), WINKS[number].size is Size.LARGE

    unseen = sorted(filter(is_unseen, OF_COLOUR[colour]), key=rank)
    return [number for _, number in _one_of_each_kind([(float(n), each) for n, each in enumerate(unseen)], layout)]


def _faintness(track: Track) -> float:
    return max(-costs.DISC_WEIGHT * track.odds, 0.0) / 2


def arrival_cost(number: int, place: Place) -> float:
    """That the disc which a wink has been moved to has the wrong size or colour, or hardly shows."""
    track = place.track
    return track.cost_as(WINKS[number].colour, WINKS[number].size) + _faintness(track) if track else 0.0


def _best(options: list[Rough], most: int) -> list[Rough]:
    ranked = sorted(options, key=lambda each: each[0])[:most]
    return [each for each in ranked if each[0] <= ranked[0][0] + _WINDOW]
