"""The questions about winks that weren't seen. The first answer of each choice is the best guess."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import inf, prod

from winkeye.readings.labels import whereabouts_label
from winkeye.readings.reading import Reading
from winkeye.rules.doubts import NONE_OF_THESE, Answer, Choice, Doubt, DoubtKind
from winkeye.rules.equipment import Colour
from winkeye.rules.position import Position, Squop, State, Wink
from winkeye.rules.scoring import TIDDLIES_FOR
from winkeye.vision.inventory.missing import NEGLIGIBLE, NEGLIGIBLE_AFTER_LOOKING, Absentee, Whereabouts, supposed
from winkeye.vision.inventory.questions import named

# A hurried player reads no more than this.
_MOST_ANSWERS = 4
_WORTH_OFFERING = 0.03
# Of the winks that a picture leaves out.
_SHARES_OUT_OF_VIEW = {State.FREE: 0.5, State.UNPLAYED: 0.35, State.SQUOPPED: 0.15}


def missing_doubts(absentees: Sequence[Absentee], position: Position, is_close_up: bool) -> list[Doubt]:
    """`position` has each absentee in its likeliest place.

    An unlikely answer is left to "None of these", unless that would make the score or the counts seem certain.
    """
    brief, full = (_doubts(absentees, position, is_close_up, least) for least in (_WORTH_OFFERING, NEGLIGIBLE))
    sureness = {(one.certain, one.score_certain) for one in (Reading(position, tuple(each)) for each in (brief, full))}
    return brief if len(sureness) == 1 else full


def _doubts(absentees: Sequence[Absentee], position: Position, is_close_up: bool, least: float) -> list[Doubt]:
    one_by_one, hidden, choices = [], [], {}
    for colour in Colour:
        mine = [one for one in absentees if one.wink.colour is colour]
        if any(one.likelihood(State.UNSEEN) > _WORTH_OFFERING for one in mine):
            one_by_one += mine
        elif not any(one.likelihood(State.POTTED) for one in mine):
            hidden += [
                _hidden_doubt(one) for one in mine if len({TIDDLIES_FOR.get(p.wink.state, 0) for p in one.places}) > 1
            ]
        else:
            choices[colour] = Choice((*_counts(mine, position, least), NONE_OF_THESE), colour.capitalize())
    doubts = [*hidden, *([_out_of_view_doubt(one_by_one, position, is_close_up)] if one_by_one else [])]
    # A player who looks in the pot for one colour may as well check those that were only deduced.
    if any(len(choice.answers) > 2 for choice in choices.values()):
        *others, last = choices
        listed = " and ".join(filter(None, (", ".join(others), last)))
        message = f"How many {listed} winks are in the pot? Some that can't be seen might be hidden on the mat instead."
        asked = tuple(one.wink.id for one in absentees if one.wink.colour in choices)
        doubts.append(Doubt(DoubtKind.POT, asked, message, tuple(choices.values())))
    return doubts


def _answer(label: str, places: Sequence[Whereabouts], likelihood: float) -> Answer:
    squops = tuple(squop for place in places for squop in place.squops)
    return Answer(label, tuple(place.wink for place in places), squops, likelihood=likelihood)


def _hidden_doubt(one: Absentee) -> Doubt:
    answers = (_answer(place.words.capitalize(), [place], place.likelihood) for place in one.places)
    message = f"A {named(one.wink)} can't be seen, and the pot looks empty. Where is it?"
    return Doubt(DoubtKind.HIDDEN, (one.wink.id,), message, (Choice((*answers, NONE_OF_THESE)),))


def _counts(mine: Sequence[Absentee], position: Position, least: float) -> list[Answer]:
    """An answer for each likely way that a colour's absentees may be, in order of the number potted."""
    ways: dict[tuple[State, ...], list[tuple[float, tuple[Whereabouts, ...]]]] = {}
    for places in product(*(one.places for one in mine)):
        # Squopped or not played, a wink is worth nothing, so nobody is asked which.
        worth = tuple(sorted(p.wink.state if p.wink.state is not State.UNPLAYED else State.SQUOPPED for p in places))
        ways.setdefault(worth, []).append((prod(place.likelihood for place in places), places))
    totals = {states: sum(likelihood for likelihood, _ in alike) for states, alike in ways.items()}
    best = max(totals, key=lambda states: totals[states])
    offered = sorted(
        (states for states in totals if states == best or totals[states] > least), key=lambda states: -totals[states]
    )[:_MOST_ANSWERS]
    offered += _rivals_for_a_count(totals, offered)[: _MOST_ANSWERS + 1 - len(offered)]
    potted = {wink.id for wink in position.winks_of(mine[0].wink.colour) if wink.state is State.POTTED}
    surely = len(potted - {one.wink.id for one in mine})
    answers = []
    for states in sorted(offered, key=lambda states: (states != best, -states.count(State.POTTED), -totals[states])):
        places, count = max(ways[states], key=lambda way: way[0])[1], states.count(State.POTTED)
        outside, label = [place for place in places if place.wink.state is not State.POTTED], str(surely + count)
        if len(outside) == 1:
            label += f" (one is {outside[0].words})"
        elif outside:
            label += f" ({whereabouts_label(place.wink for place in outside)})"
        answers.append(_answer(label, places, totals[states]))
    return answers


def _rivals_for_a_count(
    totals: Mapping[tuple[State, ...], float], offered: Sequence[tuple[State, ...]]
) -> list[tuple[State, ...]]:
    """A player answers by the number in the pot, which mustn't make a fact of a guess at where the rest are."""
    guesses = {states.count(State.POTTED): totals[states] for states in reversed(offered)}
    rivals = (
        s
        for s in totals
        if s not in offered and totals[s] > NEGLIGIBLE_AFTER_LOOKING * guesses.get(s.count(State.POTTED), inf)
    )
    return sorted(rivals, key=lambda states: -totals[states])


def _out_of_view_doubt(absentees: Sequence[Absentee], position: Position, is_close_up: bool) -> Doubt:
    in_play = [wink for wink in position.winks if wink.in_play and wink.mm]
    outermost = max(in_play, key=lambda wink: abs(complex(*wink.mm or ())), default=None)
    choices = tuple(_state_choice(one, outermost, is_close_up) for one in absentees)
    message = "The picture doesn't show these winks. Is each potted, free, squopped or not played?"
    return Doubt(DoubtKind.OUT_OF_VIEW, tuple(one.wink.id for one in absentees), message, choices)


def _state_choice(one: Absentee, outermost: Wink | None, is_close_up: bool) -> Choice:
    """A squop needs a wink on top. Where that is out of view too, the nearest to being so stands in for it."""
    known, unseen = {place.wink.state: place for place in one.places}, one.likelihood(State.UNSEEN)
    answers = []
    for state in (State.POTTED, State.FREE, State.SQUOPPED, State.UNPLAYED):
        wink = supposed(one.wink, state)
        is_under = state is State.SQUOPPED and outermost and outermost.id != wink.id
        squops = (Squop(outermost.id, wink.id),) if outermost and is_under else ()
        place = known.get(state, Whereabouts("", wink, squops, 0.0))
        likelihood = place.likelihood + unseen * _SHARES_OUT_OF_VIEW.get(state, 0)
        if likelihood and (place.squops or state is not State.SQUOPPED):
            answers.append(_answer(whereabouts_label([wink]).removeprefix("1 ").capitalize(), [place], likelihood))
    best = max(answers, key=lambda answer: answer.likelihood)
    if unseen > 0.5 and not is_close_up:
        # A hurried tap on the best guess mustn't turn what is behind an arm into a fact.
        best = _answer("I can't tell", [known[State.UNSEEN]], 0.0)
    ordered = (best, *(answer for answer in answers if answer is not best), NONE_OF_THESE)
    return Choice(ordered, named(one.wink).capitalize())
