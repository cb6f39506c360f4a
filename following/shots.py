"""Some moves as one shot, or as a few with no clear view between them, and how unlikely each telling is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from winkeye.following import costs
from winkeye.following.hypotheses import Kind, Moves, Stage, Step
from winkeye.following.layout import OF_COLOUR, RADII_MM, WINKS, Layout, Outline, Place, Where, outlined
from winkeye.following.tracks import View
from winkeye.rules.equipment import POT_RIM_RADIUS_MM, PUT_BACK_MM, Colour, Point
from winkeye.rules.play import turns
from winkeye.rules.play.turns import Turn
from winkeye.rules.sides import next_colour

# More than this can't all have been played while the mat stayed hidden.
_MOST_UNSEEN_SHOTS = 3
# A wink slides this far beyond whatever it strikes. Further off than the second, it struck nothing.
_SLIDE_MM, _NEARBY_MM = 25.0, 60.0
# A pile that is moved whole keeps its shape. Winks that shift against each other by this much have gone their own ways.
_RESHAPED_MM = 10.0
# Most winks are potted from within this.
_MIDDLE_MM = 250.0
# One wink hides another whose centre is this near to its own.
_SQUARELY_MM = 4.0
# A wink that went off is put back 22 mm inside the edge, or a little further to keep clear of others.
_PUT_BACK_WITHIN_MM, _HAND_ERROR_MM = 60.0, 6.0
# Nobody lines up and plays a shot sooner after the last, or fetches a wink from the floor sooner than the second.
_QUICKEST_SHOT_S, _FETCHING_S = 1.0, 2.0
# A telling that costs this much more than the best is dropped.
STORY_WINDOW, _MOST_TRIED = 5.0, 4


@dataclass(frozen=True)
class Story:
    """The steps that would follow some last one, and their prior."""

    cost: float
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Span:
    """When a wink moved: after it was last seen not to have, and by when it was seen to have gone."""

    after_s: float
    by_s: float

    def is_after(self, gone_s: float) -> bool:
        """Whether the wink was still there once others had gone."""
        return self.after_s >= gone_s + _QUICKEST_SHOT_S / 2


def span_of(last: Step, number: int, now: Place, view: View) -> Span:
    """A disc that went from view before the last step was only covered."""
    was = last.layout.places[number]
    gone_s = was.track.gone_s if was.track and (was.track.gone_s or 0) > last.time_s else None
    by_s = min(gone_s or view.time_s, now.track.first_s if now.track else view.time_s)
    return Span(min(max(was.seen_s, now.track.bare_s if now.track else -math.inf), by_s), by_s)


def shots_for(last: Step, moves: Moves, view: View, budget: float, most: int = _MOST_UNSEEN_SHOTS) -> list[Story]:
    """The likeliest first, and none that costs more than the `budget`."""
    layout = last.layout
    spans = {number: span_of(last, number, place, view) for number, place in moves.items()}
    on_top = {over for over, under in layout.squops if under in moves}
    landings = {number: _landing_cost(layout, number, moves) for number in moves}
    firsts = []
    for played in moves.keys() | on_top:
        play = costs.SHOT + turn_cost(last, WINKS[played].colour) + _play_cost(last, played, moves)
        struck = _struck(played, layout, moves, spans, view) if play + sum(landings.values()) < budget else {}
        near = {number for number, cost in struck.items() if cost < costs.NEARBY}
        for group in {frozenset(struck), frozenset(near), frozenset({played} & struck.keys())} - {frozenset()}:
            rest = moves.keys() - group
            if not rest or (most > 1 and view.lapse_s < last.time_s):
                cost = play + sum(struck[number] + landings[number] for number in group)
                cost += _out_of_order([spans[number] for number in group], [spans[number] for number in rest])
                at_least = cost + sum(landings[number] + costs.IN_ITS_PILE for number in rest) + costs.SHOT * bool(rest)
                firsts.append((at_least, cost, played, sorted(group)))
    stories: list[Story] = []
    for at_least, cost, played, numbers in sorted(firsts)[:_MOST_TRIED]:
        if at_least > budget:
            break
        later_moves = {number: place for number, place in moves.items() if number not in numbers}
        for first in _one_shot(last, played, {number: moves[number] for number in numbers}, spans, view):
            left = budget - cost - first.cost
            later = shots_for(first.steps[0], later_moves, view, left, most - 1) if later_moves else [Story(0.0, ())]
            stories += [Story(cost + first.cost + each.cost, first.steps + each.steps) for each in later[:1]]
            budget = min(
                budget, *(story.cost + STORY_WINDOW * (most == _MOST_UNSEEN_SHOTS) for story in stories), math.inf
            )
    return sorted((story for story in stories if story.cost <= budget), key=lambda story: story.cost)


def _out_of_order(first: list[Span], later: list[Span]) -> float:
    """That some winks moved first, though they were still there once others had gone."""
    gone_s = min((span.by_s for span in later), default=math.inf)
    return costs.OUT_OF_REACH * any(span.is_after(gone_s) for span in first)


def turn_cost(last: Step, colour: Colour) -> float:
    """Players do pass and play out of turn, so whose turn it is counts as evidence and not as proof."""
    if last.due is None or not last.is_turn_known:
        return costs.UNKNOWN_TURN
    if last.due.nominating:
        return 0.0
    cost = sum(
        costs.of(cannot_play, costs.PASS_AGAIN if skipped in last.passing else costs.PASS)
        for skipped, cannot_play in _skipped(last, colour)
    )
    # The camera may have taken a wink that stopped by the edge for one that went off.
    return min(cost + costs.PASS * (colour in last.due.losing_a_shot), costs.OUT_OF_TURN)


def _skipped(last: Step, colour: Colour) -> Iterator[tuple[Colour, float]]:
    """The colours that were due before this one, each with the chance that it had no wink to play."""
    if last.due and last.is_turn_known and not last.due.nominating:
        due, chances = last.due.colour, last.layout.playable_chances
        while due is not colour:
            if due not in last.due.losing_a_shot:
                yield due, math.prod(1 - chances[number] for number in OF_COLOUR[due])
            due = next_colour(due)


def is_by_the_edge(mm: Point | None, view: View) -> bool:
    return bool(mm and _inside_mm(mm, view) < _PUT_BACK_WITHIN_MM)


def _inside_mm(mm: Point, view: View) -> float:
    return min(view.mat.inside_edge_mm(mm), -view.mat.behind_baseline_mm(mm))


def due_after(last: Step, colour: Colour, layout: Layout, off_mat: frozenset[int]) -> Turn:
    return _due_after(last.due or Turn(colour, colour), colour, last.layout.outline, layout.outline, off_mat)


@lru_cache(1024)
def _due_after(due: Turn, colour: Colour, was: Outline, now: Outline, off_mat: frozenset[int]) -> Turn:
    before = outlined(was)
    turn = turns.next_playable(due, before)
    if colour is not turn.colour and not turn.nominating:
        turn = turns.out_of_turn(due, colour, before)
    return turns.after_shot(turn, colour, before, outlined(now), [WINKS[number].id for number in off_mat])


def _play_cost(last: Step, played: int, moves: Moves) -> float:
    layout = last.layout
    # Once play has gone on without a wink, it is no stranger that it goes on again.
    is_untidy = not last.moved.isdisjoint(layout.numbers(Where.LOST)) or (layout.squops and layout.has_potted_out)
    cost = costs.of(layout.playable_chances[played], costs.SQUOPPED_WINK_PLAYED)
    return cost + costs.BEFORE_PUTTING_RIGHT * bool(is_untidy) + costs.PLAYED_WINK_STAYS * (played not in moves)


def _struck(played: int, layout: Layout, moves: Moves, spans: dict[int, Span], view: View) -> dict[int, float]:
    """What it costs for each wink to have moved in this shot, which may move its pile and whatever it lands on."""
    pile, pot_mm = layout.pile_of([played]), view.latest.pot.base_mm

    def gap_mm(striker: int, other: int) -> float:
        to, target = moves[striker], layout.places[other].mm
        end, radius_mm = (pot_mm, POT_RIM_RADIUS_MM) if to.where is Where.POT else (to.mm, RADII_MM[striker])
        return math.dist(end, target) - radius_mm - RADII_MM[other] if end and target else math.inf

    flying = pile & moves.keys()
    hit = layout.pile_of([n for n in layout.numbers(Where.MAT) if any(gap_mm(s, n) < _SLIDE_MM for s in flying)])
    by_s, struck = min(spans[number].by_s for number in flying), {}
    for number in moves:
        start, origin = layout.places[number].mm, layout.places[played].mm
        from_mm = math.dist(start, origin) if start and origin else math.inf
        if number in pile:
            cost = min(abs(_shift(layout, number, moves) - _shift(layout, played, moves)) / _RESHAPED_MM, 1)
            cost = costs.IN_ITS_PILE * (number != played) * (1 if math.isnan(cost) else cost)
        elif number in hit:
            cost = costs.WHERE_IT_LANDED
        else:
            is_near = min(from_mm, *(gap_mm(striker, number) for striker in flying)) < _NEARBY_MM
            cost = costs.NEARBY if is_near else costs.OUT_OF_REACH
        cost += costs.KNOCKED_INTO_THE_POT * (number != played and moves[number].where is Where.POT)
        struck[number] = cost + costs.UNCHANGED_PIXELS * spans[number].is_after(by_s)
    return struck


def _shift(layout: Layout, number: int, moves: Moves) -> complex:
    was, now = layout.places[number].mm, moves.get(number, layout.places[number]).mm
    return complex(*now) - complex(*was) if was and now else complex(math.nan)


def _one_shot(last: Step, played: int, moves: Moves, spans: dict[int, Span], view: View) -> Iterator[Story]:
    was, colour = last.layout.places, WINKS[played].colour
    by_s, after_s = min(spans[n].by_s for n in moves), max(spans[n].after_s for n in moves)
    cost = _shortness(was, moves)
    if last.kind is Kind.SHOT:
        is_unparted = -math.inf < after_s < last.time_s or by_s < last.time_s + _QUICKEST_SHOT_S
        cost += costs.NO_CLEAR_VIEW_BETWEEN * is_unparted
        cost += costs.TOO_SOON * (last.time_s <= after_s and by_s < last.time_s + _QUICKEST_SHOT_S)
    layout = last.layout.moved(moves)
    gone = frozenset(number for number, place in moves.items() if place.where in (Where.LOST, Where.CORNER))
    edged = [n for n, place in moves.items() if is_by_the_edge(place.mm, view) and not is_by_the_edge(was[n].mm, view)]
    options = {gone: costs.ENDS_BY_THE_EDGE * bool(edged)}
    # A wink that was seen nowhere for a while was being fetched, and so is put back by the edge.
    landed = (number for number, to in moves.items() if not is_by_the_edge(to.mm, view))
    cost += costs.of_an_absence(max((_absence_s(moves[number], spans[number]) for number in landed), default=0.0))
    for number in edged[:1]:
        track = moves[number].track
        was_away = track and track.first_s - spans[number].by_s >= _FETCHING_S
        # Nothing shows when an unplayed wink leaves its heap.
        is_in_place = abs(_inside_mm(moves[number].mm or (0, 0), view) - PUT_BACK_MM) < _HAND_ERROR_MM
        unseen = costs.AS_IF_PUT_BACK if is_in_place else costs.ENDS_BY_THE_EDGE
        options[gone | {number}] = 0.0 if was_away else unseen + 0.5 * bool(was[number].mm)
    passing = last.passing.union(each for each, cannot_play in _skipped(last, colour) if cannot_play < 0.5) - {colour}
    step = Step(Kind.SHOT, Stage.PLAY, layout, max(by_s, last.time_s + 1e-3), colour=colour, moved=frozenset(moves))
    for off_mat, more in options.items():
        due = due_after(last, colour, layout, off_mat)
        yield Story(cost + more, (replace(step, due=due, off_mat=off_mat, passing=passing),))


def _absence_s(to: Place, span: Span) -> float:
    """For how long a wink had left one place, and was seen not to have reached the next."""
    if to.track is None:
        return 0.0
    from_s, until_s = to.track.still_s
    return max(to.track.bare_s, until_s if from_s < span.by_s - _QUICKEST_SHOT_S / 2 else -math.inf) - span.by_s


def _landing_cost(layout: Layout, number: int, moves: Moves) -> float:
    was, now = layout.places[number], moves[number]
    if was.where in (Where.POT, Where.LOST):
        return costs.OUT_OF_REACH
    if now.where is Where.POT:
        return costs.POT_FROM_A_CORNER if was.where is Where.CORNER else costs.POT
    if now.where is Where.CORNER:
        return costs.OUT_OF_REACH
    if now.mm is None:
        return costs.OFF_FROM_THE_MIDDLE * bool(was.mm and math.dist(was.mm, layout.origin_mm) < _MIDDLE_MM)
    if now.track:
        likes = (layout.places[other] for other in OF_COLOUR[WINKS[number].colour] if other not in moves)
        is_on_its_like = any(each.seen and each.mm and math.dist(each.mm, now.mm) < _SQUARELY_MM for each in likes)
        return costs.SQUARELY_ON_ITS_LIKE * is_on_its_like
    return carried_to(layout, number, moves).get(now.mm, costs.TUCKED_AWAY)


def carried_to(layout: Layout, number: int, moves: Moves) -> dict[Point, float]:
    """Where a wink would be had it gone with a neighbour, as they lay or wholly beneath it, and what each costs."""
    was, places = layout.places[number].mm, {}
    for other in (each for each in layout.neighbours(number) if each in moves and moves[each].track):
        start, end = layout.places[other].mm, moves[other].mm
        if was and start and end:
            places[end] = costs.CARRIED if math.dist(was, start) < _SQUARELY_MM else costs.SLID_BENEATH
            places[end[0] + was[0] - start[0], end[1] + was[1] - start[1]] = costs.CARRIED
    return places


def _shortness(was: tuple[Place, ...], moves: Moves) -> float:
    ends = [(was[number].mm, place.mm) for number, place in moves.items()]
    furthest_mm = max(math.dist(start, end) if start and end else math.inf for start, end in ends)
    return next((cost for within_mm, cost in costs.SHORT_MOVES if furthest_mm < within_mm), 0.0)
