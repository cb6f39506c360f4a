"""All that could have made some moves: shots, practice, a hand, clearing up, or an earlier misreading."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from winkeye.following import costs
from winkeye.following.hypotheses import Hypothesis, Kind, Moves, Stage, Step, moved_s
from winkeye.following.layout import CORNER, WINKS, Layout, Place, Where, outlined
from winkeye.following.opening import is_practice, practice_cost, squidge_off_winner
from winkeye.following.shots import STORY_WINDOW, Story, due_after, is_by_the_edge, shots_for, span_of
from winkeye.following.tracks import View
from winkeye.rules.play import turns
from winkeye.rules.play.game import Game
from winkeye.rules.play.state import Phase
from winkeye.rules.play.turns import Turn

# A hand puts a wink where it should be to within this.
_HAND_ERROR_MM = 10.0
# Clear of a large pile, which is as far as a hand takes a wink to undo a squop.
_LONGEST_PARTING_MM = 80.0
# With fewer out than this, a bare mat is likelier to be a wink that went off than the end of some practice.
_LEAST_PRACTICE = 2
# A wink that rolls has stopped by then.
_COMING_TO_REST_S = 2.0


@dataclass(frozen=True)
class History:
    cost: float
    steps: tuple[Step, ...]


def histories(
    hypothesis: Hypothesis, moves: Moves, view: View, game: Game, told_shots: int, budget: float
) -> Iterator[History]:
    """`told_shots` is how many of the leader's shots are in the recorded `game`."""
    history, last = hypothesis.history, hypothesis.last
    if last.stage is Stage.CLEARING:
        yield History(
            _clearing_cost(last, moves, view),
            (*history[: -1 if last.kind is Kind.CLEARING else None], _by_hand(Kind.CLEARING, last, moves, view)),
        )
        return
    if last.stage is Stage.BEFORE:
        yield from _before_a_game(history, moves, view, budget)
        return
    is_latest = hypothesis.shots >= told_shots
    if game.state.is_over and is_latest:
        yield History(_clearing_cost(last, moves, view), (*history, _by_hand(Kind.CLEARING, last, moves, view)))
    misreadings = {number: _misreading_cost(history, number, moves, view) for number in moves}
    supposed = {number for number, cost in misreadings.items() if cost < costs.SEEN_WRONGLY}
    for misread in dict.fromkeys((frozenset[int](), frozenset(supposed), frozenset(moves))):
        cost = sum(misreadings[number] for number in misread)
        if misread and cost + costs.SHOT * (len(misread) < len(moves)) > budget:
            continue
        past = _put_right(history, {number: moves[number] for number in misread}, view)
        rest = {n: to for n, to in moves.items() if n not in misread}
        if not rest:
            yield History(cost, past)
        elif not (game.state.is_over and is_latest):
            for each in _in_play(past, rest, view, game, is_latest, budget - cost):
                yield History(cost + each.cost, each.steps)
                budget = min(budget, cost + each.cost + STORY_WINDOW) if each.steps[-1].stage is Stage.PLAY else budget


def going_home(hypothesis: Hypothesis, view: View, game: Game) -> Iterator[tuple[History, Moves]]:
    """Every wink is back in its corner: the end of a warm-up, of a squidge-off or of a game."""
    last = hypothesis.last
    moves = {number: CORNER for number, place in enumerate(last.layout.places) if place.where is not Where.CORNER}
    cost = costs.GOING_HOME
    if last.stage is Stage.PLAY and not game.state.is_over:
        cost = costs.PRACTICE_CLEARED if is_practice(game) and len(moves) >= _LEAST_PRACTICE else costs.GAME_ABANDONED
    cost += _homecoming_cost(last, moves, view)
    home = Step(Kind.HOME, Stage.BEFORE, Layout(last.layout.origin_mm), view.time_s, moved=frozenset(moves))
    if (first := game.heading.first) and is_practice(game):
        yield History(cost, (*hypothesis.history, replace(home, stage=Stage.PLAY, due=Turn(first, first)))), moves
        return
    winner = squidge_off_winner(hypothesis.history) if is_practice(game) else None
    yield History(cost + costs.ANOTHER_WARM_UP * bool(winner), (*hypothesis.history, home)), moves
    if winner:
        start = Step(Kind.START, Stage.PLAY, home.layout, view.time_s, Turn(winner, winner), colour=winner)
        yield History(cost, (*hypothesis.history, home, start)), moves


def _before_a_game(history: tuple[Step, ...], moves: Moves, view: View, budget: float) -> Iterator[History]:
    """Players may skip the squidge-off, and a camera may be started after it. Then the first seen to play starts."""
    last = history[-1]
    step = _by_hand(Kind.PRACTICE, last, moves, view)
    if not step.layout.is_home:
        returned = {number: to for number, to in moves.items() if to.where is Where.CORNER}
        yield History(
            practice_cost(history, moves) + _homecoming_cost(last, returned, view) + _apart(last, moves, view),
            (*history, step),
        )
    unready = costs.NOT_ALL_HOME if last.kind is Kind.PRACTICE else costs.NO_SQUIDGE_OFF * last.layout.is_home
    for story in shots_for(replace(last, is_turn_known=False), moves, view, budget - unready + costs.UNKNOWN_TURN)[:2]:
        start = _start_for(story, last)
        cost = story.cost - costs.UNKNOWN_TURN + unready
        yield History(cost, (*history, replace(start, time_s=story.steps[0].time_s), *story.steps))


def _start_for(story: Story, last: Step) -> Step:
    first = story.steps[0].colour
    assert first
    return Step(Kind.START, Stage.PLAY, last.layout, last.time_s, Turn(first, first), colour=first)


def _in_play(
    history: tuple[Step, ...], moves: Moves, view: View, game: Game, is_latest: bool, budget: float
) -> Iterator[History]:
    last, state = history[-1], game.state
    in_rounds = is_latest and state.phase is Phase.ROUNDS and state.due
    for story in shots_for(last, moves, view, budget):
        colour = story.steps[0].colour
        if not (in_rounds and colour and turns.out_of_turn(in_rounds, colour, state.position).is_past_last_round):
            yield History(story.cost, history + story.steps)
    if last.kind is Kind.START:
        for story in shots_for(replace(last, due=None), moves, view, budget)[:1]:
            cost = story.cost - costs.UNKNOWN_TURN + costs.WRONG_WINNER
            yield History(cost, (*history[:-1], _start_for(story, last), *story.steps))

    by_hand, is_unwatched = _by_hand(Kind.BY_HAND, last, moves, view), view.lapse_s >= last.time_s
    apart = _apart(last, moves, view)
    if (cost := _hand_cost(last.layout, by_hand.layout, moves, is_unwatched)) < math.inf:
        yield History(cost + apart, (*history, by_hand))
    if len(history) > 1 and last.kind is Kind.SHOT and _is_put_back(history[-2].layout, last.layout, by_hand.layout):
        yield History(costs.PUT_BACK, (*history, replace(by_hand, kind=Kind.PUT_BACK, due=history[-2].due)))
    gap = (costs.GAP_IN_THE_FRAMES if is_unwatched else costs.GAP) + costs.EACH_UNSEEN_MOVE * len(moves)
    # However much was missed, no shot takes a wink out of the pot or back to its corner.
    undone = (last.layout.places[n].where is Where.POT or to.where is Where.CORNER for n, to in moves.items())
    gap += sum(undone) * costs.SEEN_WRONGLY
    yield History(gap + apart, (*history, replace(by_hand, kind=Kind.GAP, is_turn_known=False)))
    if state.last_shot:
        early = costs.CLEARING_IN_THE_ROUNDS if state.phase is Phase.ROUNDS else costs.CLEARING_EARLY
        yield History(early + _clearing_cost(last, moves, view), (*history, _by_hand(Kind.CLEARING, last, moves, view)))


def _apart(last: Step, moves: Moves, view: View) -> float:
    """That the moves are one act, though some were seen to be over before others began."""
    spans = [span_of(last, number, place, view) for number, place in moves.items()]
    return costs.UNCHANGED_PIXELS * (max(s.after_s for s in spans) > min(s.by_s for s in spans) + _COMING_TO_REST_S / 2)


def _by_hand(kind: Kind, last: Step, moves: Moves, view: View) -> Step:
    layout = last.layout.moved(moves)
    by_s = min(span_of(last, number, place, view).by_s for number, place in moves.items())
    stage = Stage.CLEARING if kind is Kind.CLEARING else last.stage
    due = turns.after_correction(last.due, outlined(layout.outline)) if last.due and stage is Stage.PLAY else None
    return Step(kind, stage, layout, max(by_s, last.time_s + 1e-3), due, last.is_turn_known, moved=frozenset(moves))


def _hand_cost(before: Layout, after: Layout, moves: Moves, is_unwatched: bool) -> float:
    """After a pot-out, winks are moved off each other at the same distance from the pot. Otherwise it is rare."""
    ends = [(number, before.places[number].mm, place.mm) for number, place in moves.items()]
    cost = 0.0 if before.has_potted_out else costs.PILE_PARTED
    for number, start, end in ends:
        if not (start and end):
            return math.inf
        distance_mm, outwards_mm = (
            math.dist(start, end),
            math.dist(start, before.origin_mm) - math.dist(end, before.origin_mm),
        )
        is_parted = any(number in pair for pair in before.contacts)
        is_parted &= not any(number in pair for pair in after.squops)
        if is_unwatched and distance_mm < _HAND_ERROR_MM:
            # A new calibration moves everything a little.
            cost = 0.0
        elif is_parted:
            cost += costs.DESQUOP + costs.ODD_DESQUOP * min(distance_mm // _LONGEST_PARTING_MM, 3) / 2
            cost += costs.ODD_DESQUOP * (abs(outwards_mm) > _HAND_ERROR_MM and before.has_potted_out)
        else:
            return math.inf
    return cost


def _is_put_back(before_shot: Layout, after_shot: Layout, now: Layout) -> bool:
    def is_near(one: Layout, other: Layout, within_mm: float) -> bool:
        return all(
            math.dist(a.mm, b.mm) < within_mm if a.mm and b.mm else a.where is b.where
            for a, b in zip(one.places, other.places, strict=True)
        )

    return (
        not now.is_home
        and is_near(before_shot, now, _HAND_ERROR_MM)
        and not is_near(after_shot, now, 2 * _HAND_ERROR_MM)
    )


def _clearing_cost(last: Step, moves: Moves, view: View) -> float:
    """Winks go to their corners, or are taken off a pile or out of the pot to be counted."""
    was, after = last.layout.places, last.layout.moved(moves)

    def is_like_play(number: int, to: Place) -> bool:
        if any(number in pair for pair in after.squops):
            return True
        if to.where is not Where.MAT or was[number].where is Where.POT:
            return to.where is Where.POT
        start = was[number].mm
        is_near = start and to.mm and math.dist(start, to.mm) < _LONGEST_PARTING_MM
        return not (is_near and any(number in pair for pair in last.layout.contacts))

    # To bring a wink in from its corner is the very opposite of clearing up.
    like_play = sum(is_like_play(n, to) * (1 + (was[n].where is Where.CORNER)) for n, to in moves.items())
    # Whoever gathers up winks seldom stands back with only one or two in hand.
    gathered = {number: to for number, to in moves.items() if to.where is Where.CORNER}
    in_hand = _homecoming_cost(last, gathered, view) / max(len(gathered), 1)
    return costs.SHOT + costs.EACH_CLEARING_MOVE * len(moves) + costs.LIKE_PLAY * like_play + in_hand


def _homecoming_cost(last: Step, moves: Moves, view: View) -> float:
    """A heap may hide a wink that comes back to it, and several that vanish at once can hardly be anywhere else."""
    colours = {WINKS[number].colour for number in moves}
    unseen = sum(view.came_home_s.get(each, -math.inf) <= last.time_s for each in colours)
    return costs.NO_NEW_WINK_IN_ITS_CORNER * unseen / max(len(colours), 1)


def _misreading_cost(history: Sequence[Step], number: int, moves: Moves, view: View) -> float:
    """That the wink has been where it now seems to be ever since it was last recorded as moving."""
    was, now = history[-1].layout.places[number], moves[number]
    at_rest_s = moved_s(history, number) + _COMING_TO_REST_S
    if now.track and now.track.bare_s > at_rest_s and not is_by_the_edge(now.mm, view):
        return costs.OUT_OF_REACH
    if was.where is Where.LOST:
        return 0.0 if is_by_the_edge(now.mm, view) else costs.SUPPOSED_WRONGLY / 2
    if was.where is Where.POT:
        return costs.NEVER_POTTED + was.proof
    if was.where is Where.MAT and now.track and not (was.track and was.track.odds > 0):
        is_far = was.mm and math.dist(was.mm, now.track.disc.mm) > _LONGEST_PARTING_MM
        return costs.SUPPOSED_WRONGLY + costs.FAR_FROM_WHERE_SUPPOSED * bool(is_far)
    if was.where is Where.MAT and now.where is Where.POT and not was.track:
        return costs.SUPPOSED_WRONGLY
    if was.track and now.where in (Where.POT, Where.CORNER):
        return costs.of_a_phantom(was.track.seen_s - was.track.first_s, was.track.surprise)
    return costs.SEEN_WRONGLY + min(was.proof, 0) + costs.SUPPOSED_WRONGLY * (now.where is Where.LOST)


def _put_right(history: Sequence[Step], moves: Moves, view: View) -> tuple[Step, ...]:
    """Each wink is given its true place, back to the step in which it last moved."""
    steps = list(history)
    for number, place in moves.items():
        moved_in = [index for index, step in enumerate(steps) if number in step.moved]
        was_waiting = steps[-1].layout.places[number].where is Where.CORNER
        for index in range(moved_in[-1] if moved_in and not was_waiting else len(steps) - 1, len(steps)):
            step = steps[index]
            step = replace(step, layout=step.layout.moved({number: place}, lands=not step.layout.places[number].mm))
            if number in step.moved and step.colour and step.kind is Kind.SHOT:
                went_off = steps[index].layout.places[number].mm is None and is_by_the_edge(place.mm, view)
                step = replace(step, off_mat=step.off_mat | {number} if went_off else step.off_mat - {number})
            if step.colour and step.kind is Kind.SHOT and index:
                step = replace(step, due=due_after(steps[index - 1], step.colour, step.layout, step.off_mat))
            steps[index] = step
    return tuple(steps)
